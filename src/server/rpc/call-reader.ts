import { setImmediate as nextTurn } from 'node:timers/promises';
import { CallError } from '../../core/errors.js';
import { decodeEach } from '../../protocol/codec.js';
import { type MessageLimits, MessageReader } from '../../protocol/framing.js';
import { LONG } from '../../protocol/long-values.js';
import { decodeBulkRequest } from './bulk-queries.js';
import { decodeLongValue, HEAD_BYTES, type Incoming, readMessage, undecodable } from './message.js';

/** A hundred small calls or so: enough to share the decoder's set-up, and few enough to stay in the processor's cache. */
const RUN_BYTES = 8 * 1024;

/** Turns a stream of bytes into calls. A fault is thrown only after the calls before it have been handed out. */
export class CallReader {
  readonly #messages: MessageReader;
  #calls: Incoming[] = [];
  #handedOut = 0;
  #fault: { error: CallError; head: Buffer } | undefined;

  /** A message that is being decoded in time slices. The calls behind it wait. */
  #long: Buffer | undefined;
  readonly #wake: () => void;

  /** `wake` is called when a long message has been decoded. */
  constructor(limits: MessageLimits, wake: () => void) {
    this.#messages = new MessageReader(limits);
    this.#wake = wake;
  }

  get isDecoding(): boolean {
    return this.#long !== undefined;
  }

  get hasUnread(): boolean {
    return (
      this.#handedOut < this.#calls.length || this.#fault !== undefined || this.isDecoding || this.#messages.hasUnread
    );
  }

  get unfinishedBytes(): number {
    return this.#long?.length ?? this.#messages.unfinishedBytes;
  }

  push(chunk: Buffer): void {
    this.#messages.push(chunk);
  }

  next(): Incoming | undefined {
    if (this.#handedOut === this.#calls.length && this.#fault === undefined && !this.isDecoding) this.#decodeRun();
    if (this.#handedOut < this.#calls.length) return this.#calls[this.#handedOut++];
    if (this.#fault !== undefined) throw this.#fault.error;
    return undefined;
  }

  /** Drops all that is held, and returns the first bytes of the first message that was not handed out. */
  abandon(): Buffer {
    const head = this.#messages.abandon(HEAD_BYTES);
    return this.#fault?.head ?? this.#long?.subarray(0, HEAD_BYTES) ?? head;
  }

  #takeBulkRequest(run: Buffer): boolean {
    const message = decodeBulkRequest(run);
    if (message !== undefined) this.#calls.push(readMessage(message, run, 0, run.length));
    return message !== undefined;
  }

  #decodeRun(): void {
    this.#calls = [];
    this.#handedOut = 0;
    const run = this.#messages.nextRun(RUN_BYTES);
    if (run === undefined) return;
    if (run.length > LONG.bytes) return void this.#decodeLong(run);
    if (this.#takeBulkRequest(run)) return;
    let decodedBytes = 0;
    try {
      decodeEach(run, (message, start, end) => {
        this.#calls.push(readMessage(message as unknown[], run, start, end));
        decodedBytes = end;
      });
    } catch (error) {
      this.#fail(error, run.subarray(decodedBytes));
    }
  }

  async #decodeLong(run: Buffer): Promise<void> {
    this.#long = run;
    try {
      // Gathering its bytes has used up this turn.
      await nextTurn();
      if (!this.#takeBulkRequest(run))
        this.#calls.push(readMessage((await decodeLongValue(run)) as unknown[], run, 0, run.length));
    } catch (error) {
      this.#fail(error, run);
    }
    this.#long = undefined;
    this.#wake();
  }

  #fail(error: unknown, message: Buffer): void {
    this.#fault = {
      error: error instanceof CallError ? error : undecodable(error),
      head: message.subarray(0, HEAD_BYTES),
    };
  }
}
