import type { Duplex } from 'node:stream';
import type { Method, Params, Result } from '../protocol/calls.js';
import { decode, NOTIFICATION, REPLY, REQUEST } from '../protocol/codec.js';
import { FRAME_METHOD, type StreamFrame } from '../protocol/frames.js';
import { MessageReader, MessageWriter, NO_LIMITS } from '../protocol/framing.js';
import { MarchfieldError } from './errors.js';
import { type FrameListener, Subscription } from './subscription.js';

/** As much as the server takes in one read. Sent early, it is worked on while the caller makes more. */
const EARLY_WRITE_BYTES = 64 * 1024;

/** The params of a call, which may be left out where no key is required. */
export type ParamsArgument<Name extends Method> =
  Record<string, never> extends Params<Name> ? [params?: Params<Name>] : [params: Params<Name>];

interface PendingCall {
  resolve(result: unknown): void;
  reject(error: MarchfieldError): void;
}

/** One connection to a server. Calls need not wait for each other: those made together go out in one write. */
export class Client {
  /** Resolves when the connection has ended, for whatever reason. */
  readonly closed: Promise<void>;
  /** Gets the pushed frames that no mirror does: those of a plain `call('subscribe', …)`, as they came. */
  onFrame: ((frame: StreamFrame) => void) | undefined;
  readonly #stream: Duplex;
  readonly #reader = new MessageReader(NO_LIMITS);
  readonly #writer: MessageWriter;
  readonly #pending = new Map<number, PendingCall>();
  readonly #subscriptions = new Map<number, Subscription>();
  #lastId = 0;
  #flushScheduled = false;
  /** Why no further call can be made. */
  #ended: MarchfieldError | undefined;

  constructor(stream: Duplex) {
    this.#stream = stream;
    this.#writer = new MessageWriter(stream);
    this.closed = new Promise((resolve) => stream.once('close', () => resolve()));
    stream.on('data', (chunk: Buffer) => this.#receive(chunk));
    stream.on('error', (cause) => this.#disconnect(`the connection failed: ${cause.message}`, { cause }));
    stream.on('end', () => this.#disconnect('the server closed the connection'));
    stream.on('close', () => this.#disconnect('the connection closed'));
  }

  /** Rejects with a `MarchfieldError` if the server refuses the call or the connection ends first. */
  call<Name extends Method>(method: Name, ...[params]: ParamsArgument<Name>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => this.#request(method, params, { resolve, reject }));
  }

  /** Resolves with a mirror of the stream, once that shows the first keyframe. */
  subscribe(params: Params<'subscribe'>, listener?: FrameListener): Promise<Subscription> {
    return new Promise((resolve, reject) => {
      // Not after an await: the first frames may be in the same chunk as the reply.
      const open = (info: Result<'subscribe'>): void => {
        const subscription = new Subscription(this, info, listener);
        this.#subscriptions.set(subscription.id, subscription);
        void subscription.closed.then(() => this.#subscriptions.delete(subscription.id));
        const first = info.push ? subscription.nextKeyframe() : subscription.pull();
        first.then(() => (subscription.number > 0 ? resolve(subscription) : reject(this.#ended)), reject);
      };
      this.#request('subscribe', params, { resolve: open, reject });
    });
  }

  /** Makes a call that gets no reply, even if it fails. Throws if the connection has ended. */
  notify<Name extends Method>(method: Name, ...[params]: ParamsArgument<Name>): void {
    this.#send([NOTIFICATION, method, params === undefined ? [] : [params]]);
  }

  /** Takes no more calls, and ends the connection once those already made have been answered. */
  close(): Promise<void> {
    if (this.#ended === undefined) {
      this.#ended = new MarchfieldError('disconnected', 'the client is closed');
      this.#writer.flush();
      this.#stream.end();
    }
    return this.closed;
  }

  /** Ends the connection at once, and rejects the calls that are waiting. */
  destroy(): void {
    this.#disconnect('the client was destroyed');
  }

  #request(method: Method, params: unknown, pending: PendingCall): void {
    this.#lastId = (this.#lastId + 1) >>> 0;
    this.#send([REQUEST, this.#lastId, method, params === undefined ? [] : [params]]);
    this.#pending.set(this.#lastId, pending);
  }

  #send(message: unknown[]): void {
    if (this.#ended !== undefined) throw this.#ended;
    this.#writer.add(message);
    if (this.#writer.heldBytes >= EARLY_WRITE_BYTES) this.#writer.flush();
    else if (!this.#flushScheduled) this.#scheduleFlush();
  }

  #scheduleFlush(): void {
    this.#flushScheduled = true;
    process.nextTick(() => {
      this.#flushScheduled = false;
      if (this.#stream.writable) this.#writer.flush();
    });
  }

  #receive(chunk: Buffer): void {
    this.#reader.push(chunk);
    try {
      for (let bytes = this.#reader.next(); bytes !== undefined; bytes = this.#reader.next()) {
        const message = decode(bytes) as unknown[];
        if (message[0] === NOTIFICATION && message[1] === FRAME_METHOD) this.#deliver((message[2] as StreamFrame[])[0]);
        else this.#settle(message);
      }
    } catch (cause) {
      this.#disconnect('the other end does not speak MessagePack-RPC; is this the HTTP port?', { cause });
    }
  }

  #deliver(frame: StreamFrame): void {
    const subscription = this.#subscriptions.get(frame.subscription);
    try {
      if (subscription) subscription.apply(frame);
      else this.onFrame?.(frame);
    } catch (error) {
      // A listener's fault is thrown as from any event handler, and is not taken for one of the connection.
      process.nextTick(() => {
        throw error;
      });
    }
  }

  #settle([type, id, error, result]: unknown[]): void {
    const call = type === REPLY ? this.#pending.get(id as number) : undefined;
    if (call === undefined) return;
    this.#pending.delete(id as number);
    if (error === null) call.resolve(result);
    else call.reject(MarchfieldError.parse(String(error)));
  }

  #disconnect(detail: string, options?: ErrorOptions): void {
    const error = new MarchfieldError('disconnected', detail, options);
    this.#ended ??= error;
    for (const call of this.#pending.values()) call.reject(error);
    this.#pending.clear();
    for (const subscription of this.#subscriptions.values()) subscription.markClosed('disconnected');
    this.#stream.destroy();
  }
}
