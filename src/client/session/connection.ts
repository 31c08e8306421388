import type { Duplex } from 'node:stream';
import type { Method } from '../../protocol/calls.js';
import { NOTIFICATION, REPLY, REQUEST } from '../../protocol/codec.js';
import { frameIn } from '../../protocol/frames.js';
import { MessageReader, NO_LIMITS } from '../../protocol/framing.js';
import { MessageWriter } from '../../protocol/message-writer.js';
import { requireWellFormed } from '../../protocol/well-formed.js';
import { decodeMessage } from '../bulk-replies.js';
import { encodeMessage } from '../bulk-requests.js';
import { MarchfieldError } from '../errors.js';
import type { Link, LinkListener, PendingCall } from './link.js';

/** As much as the server takes in one read. Sent early, it is worked on while the caller makes more. */
const EARLY_WRITE_BYTES = 64 * 1024;
/** What the encoder writes for half of a surrogate pair, so that the server could not tell. */
const REPLACEMENT_CHARACTER = Buffer.from('\uFFFD');

/** With no `id` it is a notification. */
export function encodeCall(id: number | undefined, method: Method, params: unknown): Buffer {
  const args = params === undefined ? [] : [params];
  const bytes = encodeMessage(id === undefined ? [NOTIFICATION, method, args] : [REQUEST, id, method, args]);
  try {
    if (bytes.includes(REPLACEMENT_CHARACTER)) requireWellFormed(params, 'params');
  } catch (error) {
    throw MarchfieldError.parse((error as Error).message);
  }
  return bytes;
}

/** MessagePack-RPC on one stream. Calls that are made together go out in one write. */
export class Connection implements Link {
  readonly closed: Promise<void>;
  listener: LinkListener | undefined;
  readonly #stream: Duplex;
  readonly #screen: ((bytes: Buffer) => void) | undefined;
  readonly #reader = new MessageReader(NO_LIMITS);
  readonly #writer: MessageWriter;
  readonly #pending = new Map<number, PendingCall>();
  #lastId = 0;
  #flushScheduled = false;

  /** `screen` throws for a message that is not to be sent. */
  constructor(stream: Duplex, screen?: (bytes: Buffer) => void) {
    this.#stream = stream;
    this.#screen = screen;
    this.#writer = new MessageWriter(stream);
    this.closed = new Promise((resolve) => stream.once('close', () => resolve()));
    stream.on('data', (chunk: Buffer) => this.#receive(chunk));
    stream.on('error', (cause) => this.#disconnect(`the connection failed: ${cause.message}`, { cause }));
    stream.on('end', () => this.#disconnect('the server closed the connection'));
    stream.on('close', () => this.#disconnect('the connection closed'));
  }

  call(method: Method, params: unknown, pending?: PendingCall): void {
    if (pending) this.#lastId = (this.#lastId + 1) >>> 0;
    const bytes = encodeCall(pending && this.#lastId, method, params);
    this.#screen?.(bytes);
    this.send(bytes, this.#lastId, pending);
  }

  /** Sends a call that is already encoded. */
  send(bytes: Buffer, id: number, pending?: PendingCall): void {
    if (pending) this.#pending.set(id, pending);
    this.#writer.addEncoded(bytes);
    if (this.#writer.heldBytes >= EARLY_WRITE_BYTES) this.#writer.flush();
    else if (!this.#flushScheduled) this.#scheduleFlush();
  }

  close(): void {
    this.#writer.flush();
    this.#stream.end();
  }

  destroy(error: MarchfieldError): void {
    for (const call of this.#pending.values()) call.reject(error);
    this.#pending.clear();
    this.listener?.end(error);
    this.#stream.destroy();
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
        const message = decodeMessage(bytes);
        const frame = message[0] === NOTIFICATION && frameIn(message[1], message[2]);
        if (frame) this.listener?.frame(frame);
        else this.#settle(message);
      }
    } catch (cause) {
      this.#disconnect('the other end does not speak MessagePack-RPC; is this the HTTP port?', { cause });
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
    this.destroy(new MarchfieldError('disconnected', detail, options));
  }
}
