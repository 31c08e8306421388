import type { Writable } from 'node:stream';
import type { Reader } from '../../engine/streams/reader.js';
import { encode, NOTIFICATION } from '../../protocol/codec.js';
import { notificationOf, type StreamFrame } from '../../protocol/frames.js';
import type { MessageWriter } from '../../protocol/message-writer.js';

/** So much is written at once. Less waits for the connection's turn, to share a system call with other worlds' frames. */
const EARLY_WRITE_BYTES = 64 * 1024;

export interface PushTarget {
  readonly output: Writable;
  /** Shared with the replies, so that both go out in the order made. */
  readonly writer: MessageWriter;
  readonly backlogBytes: number;
  readonly closed: Promise<unknown>;
  /** Asks for a turn, in which the writer is flushed and `resume` is called. */
  wake(): void;
}

/** Puts frames on one connection, as fast as the peer takes them and no faster. */
export class Pusher implements Reader {
  readonly closed: Promise<unknown>;
  /** How much was unsent after the latest frame. Calls do not wait for that, or a busy stream would shut them out. */
  allowanceBytes = 0;
  readonly #target: PushTarget;
  readonly #waiting = new Set<() => void>();
  readonly #starts = new Map<unknown, () => void>();

  constructor(target: PushTarget) {
    this.#target = target;
    this.closed = target.closed;
  }

  /** Nobody passes those who wait, or the first streams of a slow connection would take all of it. */
  get isWritable(): boolean {
    return this.#waiting.size === 0 && this.freeBytes > 0;
  }

  get freeBytes(): number {
    const { output, writer, backlogBytes } = this.#target;
    return output.writable ? backlogBytes - output.writableLength - writer.heldBytes : 0;
  }

  push(frame: StreamFrame): void {
    this.pushEncoded(encode([NOTIFICATION, ...notificationOf(frame)]));
  }

  pushEncoded(messages: Buffer): void {
    const { output, writer } = this.#target;
    writer.addEncoded(messages);
    if (writer.heldBytes >= EARLY_WRITE_BYTES) writer.flush();
    this.allowanceBytes = output.writableLength + writer.heldBytes;
    this.#target.wake();
  }

  whenWritable(resume: () => void): void {
    this.#waiting.add(resume);
    this.#target.wake();
  }

  afterReply(result: object, start: () => void): void {
    this.#starts.set(result, start);
  }

  replied(result: unknown): void {
    if (this.#starts.size === 0) return;
    this.#starts.get(result)?.();
    this.#starts.delete(result);
  }

  /** Serves the streams that wait, for as long as the backlog is under its limit. */
  resume(): void {
    const { output, writer } = this.#target;
    // What is held must not be what they wait for: a write that is done at once raises no 'drain'.
    if (this.#waiting.size > 0) writer.flush();
    if (output.writableLength === 0) this.allowanceBytes = 0;
    for (const resume of this.#waiting) {
      if (this.freeBytes <= 0) return;
      this.#waiting.delete(resume);
      resume();
    }
  }
}
