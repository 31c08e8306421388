// Plain MessagePack, as both ends of a connection write and read it.
import { Packr } from 'msgpackr';

export type { ErrorCode, ItemError } from '../core/errors.js';
export type { Limits } from '../core/limits.js';

/** The first element of a MessagePack-RPC message. */
export const REQUEST = 0;
export const REPLY = 1;
export const NOTIFICATION = 2;

/**
 * msgpackr goes on with buffers as large as the largest that it ever needed. Those last long enough to leave V8's young
 * generation, and then each 64 MiB of messages costs a full collection.
 */
const KEPT_BUFFER_BYTES = 512 * 1024;
const FRESH_BUFFER_BYTES = 64 * 1024;

// Without these options msgpackr writes extension types of its own, which no other library reads.
const packr = new Packr({
  useRecords: false,
  variableMapSize: true,
  encodeUndefinedAsNil: true,
  int64AsType: 'number',
});

/** Later calls write beyond the returned bytes, never over them. */
export function encode(value: unknown): Buffer {
  const bytes = packr.pack(value);
  if (bytes.buffer.byteLength > KEPT_BUFFER_BYTES) packr.useBuffer(Buffer.allocUnsafeSlow(FRESH_BUFFER_BYTES));
  return bytes;
}

/** Takes one whole value that a `ValueScanner` has passed. A bin in the result is a view of `bytes`. */
export function decode(bytes: Buffer): unknown {
  return packr.unpack(bytes);
}

/** Decodes values that lie one after another. If it throws, `take` has had those before the one at fault. */
export function decodeEach(bytes: Buffer, take: (value: unknown, start: number, end: number) => void): void {
  packr.unpackMultiple(bytes, take as (value: unknown) => void);
}
