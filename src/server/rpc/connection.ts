import { performance } from 'node:perf_hooks';
import type { Readable, Writable } from 'node:stream';
import { CallError, quote } from '../../core/errors.js';
import type { Caller } from '../../engine/dispatch/caller.js';
import { isMethod } from '../../protocol/calls.js';
import { MessageWriter } from '../../protocol/message-writer.js';
import { requireUtf8 } from '../../protocol/well-formed.js';
import { type CallContext, toCallError } from '../service.js';
import { CallReader } from './call-reader.js';
import { CommittedOutput } from './committed-output.js';
import { type Incoming, idInHead, paramsOf, reply } from './message.js';
import { Pacer } from './pacer.js';
import { Pusher } from './pusher.js';
import { InputReservation, type Quota } from './quota.js';

/** How long one connection keeps the thread before timers and other clients get a turn: a tenth of a 20 Hz tick. */
const TURN_MS = 5;
/** Replies that the peer has not taken, past which its calls wait. Enough to keep a socket busy between turns. */
const UNSENT_BYTES = 1024 * 1024;
/** A socket that is closed with input unread is reset, which can cost the peer its last replies. */
export const LINGER_MS = 500;
/** Later ones are logged at debug level, so that a client with a bug in its loop cannot flood the log. */
const WARNED_NOTIFICATIONS = 10;

/** What a listener knows of a connection that it has let in. */
export interface ConnectionOptions {
  readonly isReadOnly?: boolean;
  /** What was read from it before. */
  readonly received?: Buffer;
  /** What its unfinished messages count against. */
  readonly inputQuota?: Quota;
}

/** MessagePack-RPC over a pair of streams, which for a socket are the same one. */
export class Connection {
  /** Resolves once both streams are closed: with the fault, if the peer's bytes were what ended it. */
  readonly closed: Promise<CallError | undefined>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #context: CallContext;
  readonly #reader: CallReader;
  readonly #writer: MessageWriter;
  readonly #pusher: Pusher;
  readonly #pacer = new Pacer();
  readonly #caller: Caller;
  readonly #isSocket: boolean;
  readonly #reservation: InputReservation | undefined;
  /** It goes from taking calls, to answering those that it took, to waiting for the peer to have the answers. */
  #state: 'open' | 'draining' | 'ending' | 'closed' = 'open';
  #inFlight = 0;
  #turnSpentMs = 0;
  #turnScheduled = false;
  #failedNotifications = 0;
  #fault: CallError | undefined;
  #messageDeadline: NodeJS.Timeout | undefined;
  #linger: NodeJS.Timeout | undefined;
  #resolveClosed!: (fault: CallError | undefined) => void;

  constructor(
    input: Readable,
    wire: Writable,
    context: CallContext,
    { isReadOnly, received, inputQuota }: ConnectionOptions = {},
  ) {
    const { commit } = context.service;
    const output = commit ? new CommittedOutput(wire, commit) : wire;
    this.#isSocket = (input as unknown) === wire;
    this.#input = input;
    this.#output = output;
    this.#context = context;
    this.#reader = new CallReader(context.limits, () => this.#scheduleTurn());
    this.#writer = new MessageWriter(output);
    this.closed = new Promise((resolve) => {
      this.#resolveClosed = resolve;
    });
    this.#pusher = new Pusher({
      output,
      writer: this.#writer,
      backlogBytes: context.limits.streamBacklogBytes,
      closed: this.closed,
      wake: () => this.#scheduleTurn(),
    });
    this.#caller = { reader: this.#pusher, isReadOnly, encoding: 'msgpack' };
    this.#reservation = inputQuota && new InputReservation(inputQuota, isReadOnly);
    input.on('data', (chunk: Buffer) => this.#receive(chunk));
    input.on('end', () => this.#advance());
    output.on('drain', () => this.#scheduleTurn());
    output.on('close', () => this.destroy());
    for (const stream of new Set([input, output])) stream.on('error', (error: Error) => this.#lose(error));
    if (received) this.#receive(received);
  }

  /** Takes no more calls, and closes once those in flight are answered. */
  drain(): void {
    if (this.#state !== 'open') return;
    this.#state = 'draining';
    this.#advance();
  }

  destroy(): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    clearTimeout(this.#linger);
    this.#reserveInput();
    this.#input.destroy();
    this.#output.destroy();
    this.#resolveClosed(this.#fault);
  }

  #lose(error: Error): void {
    this.#context.log.debug({ reason: error.message }, 'a connection was lost');
    this.destroy();
  }

  #receive(chunk: Buffer): void {
    if (this.#state !== 'open') return;
    this.#reader.push(chunk);
    this.#advance();
  }

  /** Does whatever can be done now. Every event leads here. */
  #advance(): void {
    if (this.#state === 'closed') return;
    this.#resumeStreams();
    this.#takeCalls();
    this.#reserveInput();
    if (this.#state === 'open' && this.#input.readableEnded && !this.#reader.hasUnread) this.#endInput();
    this.#writer.flush();
    this.#regulateInput();
    if (this.#state === 'draining' && this.#unanswered === 0) this.#endOutput();
  }

  /** Nobody above would catch a fault here, and a stream that has lost a frame cannot go on. */
  #resumeStreams(): void {
    try {
      this.#pusher.resume();
    } catch (error) {
      this.#context.log.error({ err: error }, 'a frame could not be made, and its connection is ended');
      this.#state = 'draining';
    }
  }

  get #unanswered(): number {
    return this.#inFlight + this.#pacer.waitingCount;
  }

  #takeCalls(): void {
    const turnBegan = performance.now() - this.#turnSpentMs;
    const begin = (call: Incoming): void => {
      this.#run(call);
      this.#turnSpentMs = performance.now() - turnBegan;
      this.#flushIfLarge();
    };
    this.#flushIfLarge();
    this.#pacer.release(() => this.#mayBeginCall(), begin);
    while (this.#mayTakeCall()) {
      const call = this.#nextCall();
      if (call === undefined) return;
      if (this.#pacer.admit(call)) begin(call);
    }
    if (this.#turnSpentMs >= TURN_MS) this.#scheduleTurn();
  }

  /** Large replies go out early, so that the next call waits if they back up. */
  #flushIfLarge(): void {
    if (this.#writer.heldBytes >= UNSENT_BYTES) this.#writer.flush();
  }

  #mayTakeCall(): boolean {
    return (
      this.#state === 'open' &&
      !this.#reader.isDecoding &&
      this.#unanswered < this.#context.limits.callsInFlight &&
      this.#mayBeginCall()
    );
  }

  #mayBeginCall(): boolean {
    return this.#turnSpentMs < TURN_MS && this.#output.writableLength < UNSENT_BYTES + this.#pusher.allowanceBytes;
  }

  #nextCall(): Incoming | undefined {
    try {
      return this.#reader.next();
    } catch (error) {
      this.#abandonInput(error);
      return undefined;
    }
  }

  /** A large message takes memory that all share, so it must fit the quota, and arrive within `messageSeconds`. */
  #reserveInput(): void {
    const reservation = this.#reservation;
    if (reservation === undefined) return;
    const heldBefore = reservation.heldBytes;
    try {
      reservation.resize(this.#state === 'open' ? this.#reader.unfinishedBytes : 0);
    } catch (error) {
      this.#abandonInput(error);
    }
    if (reservation.heldBytes < heldBefore) {
      clearTimeout(this.#messageDeadline);
      this.#messageDeadline = undefined;
    }
    if (reservation.heldBytes > 0)
      this.#messageDeadline ??= setTimeout(() => this.#endLateMessage(), 1000 * this.#context.limits.messageSeconds);
  }

  #endLateMessage(): void {
    const { counters, limits } = this.#context;
    counters.refusals.messageSeconds++;
    const detail = `the message took longer than the limit messageSeconds, which is ${limits.messageSeconds}`;
    this.#abandonInput(new CallError('tooLarge', detail));
    this.#advance();
  }

  #abandonInput(cause: unknown): void {
    this.#fault = toCallError(cause, this.#context.log);
    this.#refuseInput(this.#fault, this.#reader.abandon());
  }

  #run(call: Incoming): void {
    if (call.id === undefined && !isMethod(call.method)) {
      this.#context.counters.unknownNotifications++;
      return;
    }
    try {
      requireUtf8(call.bytes, call.start, call.end);
      const result = this.#context.service.call(call.method, paramsOf(call.args), this.#caller, call);
      if (result instanceof Promise) void this.#await(call, result);
      else this.#succeed(call, result);
    } catch (error) {
      this.#fail(call, error);
    }
  }

  async #await(call: Incoming, result: Promise<unknown>): Promise<void> {
    this.#inFlight++;
    const noteAnswered = this.#pacer.track(call);
    let replyBytes = 0;
    try {
      replyBytes = this.#succeed(call, await result);
    } catch (error) {
      this.#fail(call, error);
    }
    noteAnswered?.(replyBytes);
    this.#inFlight--;
    this.#scheduleTurn();
  }

  /** Returns the size of the reply. */
  #succeed(call: Incoming, result: unknown): number {
    const { id } = call;
    const bytes = id === undefined || this.#state === 'closed' ? 0 : this.#writer.add(reply(id, null, result));
    this.#pacer.noteResult(call, result);
    this.#pusher.replied(result);
    return bytes;
  }

  #fail({ id, method }: Incoming, cause: unknown): void {
    const { log, counters } = this.#context;
    const error = toCallError(cause, log);
    if (id !== undefined) {
      this.#writer.add(reply(id, error, null));
      return;
    }
    counters.failedNotifications++;
    const level = ++this.#failedNotifications <= WARNED_NOTIFICATIONS ? 'warn' : 'debug';
    log[level]({ error: error.message }, `the notification ${quote(method)} failed`);
  }

  #scheduleTurn(): void {
    if (this.#turnScheduled) return;
    this.#turnScheduled = true;
    setImmediate(() => {
      this.#turnScheduled = false;
      this.#turnSpentMs = 0;
      this.#advance();
    });
  }

  /** Backpressure: unread bytes slow the client. Once no more calls are taken, bytes are read and dropped. */
  #regulateInput(): void {
    if (this.#state === 'open' && !this.#mayTakeCall()) this.#input.pause();
    else if (this.#input.isPaused()) this.#input.resume();
  }

  #endInput(): void {
    const head = this.#reader.abandon();
    if (head.length > 0) this.#refuseInput(new CallError('badMessage', 'the input ended inside a message'), head);
    this.#state = 'draining';
  }

  #refuseInput(error: CallError, head: Buffer): void {
    this.#context.log.warn({ error: error.message }, 'ending a connection that sent a bad message');
    const id = idInHead(head);
    if (id !== undefined) this.#writer.add(reply(id, error, null));
    this.#state = 'draining';
  }

  #endOutput(): void {
    this.#state = 'ending';
    this.#output.end(() => {
      if (this.#state === 'closed' || !this.#isSocket || this.#input.readableEnded) this.destroy();
      else this.#linger = setTimeout(() => this.destroy(), LINGER_MS);
    });
  }
}
