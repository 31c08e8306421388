// Plain MessagePack, as both ends of a connection write and read it.
import { Packr, Unpackr } from 'msgpackr';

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

/** Without these msgpackr writes extension types of its own, which no other library reads, and calls a key `toJSON`. */
export const PLAIN = { useRecords: false, variableMapSize: true, useToJSON: false } as const;

const packr = new Packr({ ...PLAIN, encodeUndefinedAsNil: true });

/** msgpackr renames this key to `__proto_` in an object, and keeps it only in a `Map`, which is slower. */
const PROTO = Buffer.from('__proto__');

/** Later calls write beyond the returned bytes, never over them. */
export function encode(value: unknown): Buffer {
  const bytes = packr.pack(value);
  // Only a long value grows the buffer, and asking for that is slow.
  if (bytes.length > FRESH_BUFFER_BYTES && bytes.buffer.byteLength > KEPT_BUFFER_BYTES)
    packr.useBuffer(Buffer.allocUnsafeSlow(FRESH_BUFFER_BYTES));
  return bytes;
}

export interface Decoder {
  one: typeof decode;
  each: typeof decodeEach;
}

/** `int64AsType` says what a 64-bit integer becomes. */
function decoderFor(int64AsType: 'number' | 'bigint'): Decoder {
  const toObjects = new Unpackr({ ...PLAIN, int64AsType });
  const toMaps = new Unpackr({ ...PLAIN, int64AsType, mapsAsObjects: false });
  return {
    one: (bytes) => (bytes.includes(PROTO) ? withObjects(toMaps.unpack(bytes)) : toObjects.unpack(bytes)),
    each(bytes, take) {
      if (!bytes.includes(PROTO)) toObjects.unpackMultiple(bytes, take as (value: unknown) => void);
      else
        toMaps.unpackMultiple(bytes, (value, start, end) => take(withObjects(value), start as number, end as number));
    },
  };
}

function withObjects(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withObjects);
  if (!(value instanceof Map)) return value;
  return objectOf(Array.from(value, ([key, item]) => [key, withObjects(item)]));
}

export function objectOf(pairs: unknown[][]): object {
  if (pairs.some(([key]) => typeof key === 'object' && key !== null))
    throw new Error('a key of a map is neither text nor a number');
  return Object.fromEntries(pairs);
}

export const WITH_NUMBERS = decoderFor('number');
export const WITH_BIG_INTS = decoderFor('bigint');

/** Takes one whole value that a `ValueScanner` has passed. A bin in the result is a view of `bytes`. */
export function decode(bytes: Buffer): unknown {
  return WITH_NUMBERS.one(bytes);
}

/** For a result that will be encoded again. Its 64-bit integers stay integers, where numbers would become floats. */
export function decodeResult(bytes: Uint8Array): unknown {
  return WITH_BIG_INTS.one(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

/** Decodes values that lie one after another. If it throws, `take` has had those before the one at fault. */
export function decodeEach(bytes: Buffer, take: (value: unknown, start: number, end: number) => void): void {
  WITH_NUMBERS.each(bytes, take);
}
