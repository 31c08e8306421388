// MessagePack for values that take too long to read or write in one turn of the event loop.
import { createHash } from 'node:crypto';
import { isMap } from '../core/canonical.js';
import { LEVELS_IN_STEPS, type Steps } from '../core/steps.js';
import { type Decoder, encode, objectOf, WITH_NUMBERS } from './codec.js';
import { headerAt, INCOMPLETE, NO_LIMITS, ValueScanner } from './framing.js';
import { MAX_FIX_COUNT, TAGS } from './tags.js';

/** From about here, decoding, checking or encoding a value in one go would take over 10 ms. */
export const LONG = { bytes: 1024 * 1024, items: 16_384, binBytes: 16 * 1024 * 1024 };

/** About a millisecond of decoding, and of copying into fresh memory or hashing. */
export const DECODED_BYTES_PER_STEP = 64 * 1024;
const COPIED_BYTES_PER_STEP = 1024 * 1024;
/** From this size, bytes are not copied once more to be encoded. */
export const LARGE_BIN_BYTES = 0x1_0000;
const { FIXARRAY, ARRAY_16, FIXMAP, MAP_16, BIN_32 } = TAGS;

const scanner = new ValueScanner(NO_LIMITS);

/** Whether a call's params or result hold a long list or bin under one of their own keys. */
export function isLong(value: unknown): boolean {
  for (const key in value as object) {
    const field = (value as Record<string, unknown>)[key];
    if (Array.isArray(field) ? field.length > LONG.items : field instanceof Uint8Array && field.length > LONG.binBytes)
      return true;
  }
  return false;
}

/** Gives what the decoder does, for one whole value that a `ValueScanner` has passed. */
export function* decodeInSteps(bytes: Buffer, decoder = WITH_NUMBERS): Steps<unknown> {
  const values: unknown[] = [];
  yield* decodeValues(bytes, 0, 1, values, decoder);
  return values[0];
}

/** Adds `count` values that lie one after another to `values`, and returns where they end. */
function* decodeValues(
  bytes: Buffer,
  first: number,
  count: number,
  values: unknown[],
  decoder: Decoder,
): Steps<number> {
  let start = first;
  while (values.length < count) {
    yield;
    const window = bytes.subarray(start, start + DECODED_BYTES_PER_STEP);
    let end = 0;
    for (let left = count - values.length; left > 0; left--) {
      const further = scanner.peek(window, end);
      if (further === INCOMPLETE) break;
      end = further;
    }
    if (end > 0) decoder.each(window.subarray(0, end), (value) => void values.push(value));
    start = end > 0 ? start + end : yield* decodeLarge(bytes, start, values, decoder);
  }
  return start;
}

function* decodeLarge(bytes: Buffer, start: number, values: unknown[], decoder: Decoder): Steps<number> {
  const { holds, size, body } = headerAt(bytes, start);
  if (holds === 'bytes') {
    // A bin is not searched or copied, however large it is.
    values.push(
      bytes[start] === BIN_32 ? bytes.subarray(body, body + size) : decoder.one(bytes.subarray(start, body + size)),
    );
    return body + size;
  }
  const parts: unknown[] = [];
  const end = yield* decodeValues(bytes, body, holds === 'pairs' ? 2 * size : size, parts, decoder);
  values.push(holds === 'pairs' ? mapOf(parts) : parts);
  return end;
}

function mapOf(parts: unknown[]): object {
  return objectOf(Array.from({ length: parts.length / 2 }, (_, pair) => [parts[2 * pair], parts[2 * pair + 1]]));
}

/** How `encodeInSteps` writes a value. */
export interface Encoder {
  /** Encodes a part in one go. */
  pack(value: unknown): Buffer;
  entriesOf(map: object): [string, unknown][];
  /** What stands for a part, if it is not itself. */
  resolve?(value: unknown): unknown;
}

const AS_IT_IS: Encoder = { pack: encode, entriesOf: Object.entries };

/** The bytes that `encode` gives, in pieces. The value must not change meanwhile. */
export function* encodeInSteps(value: unknown, encoder = AS_IT_IS): Steps<Uint8Array[]> {
  const pieces: Uint8Array[] = [];
  yield* encodeInto(pieces, value, encoder, 0);
  return pieces;
}

function* encodeInto(pieces: Uint8Array[], given: unknown, encoder: Encoder, level: number): Steps<void> {
  const value = encoder.resolve?.(given) ?? given;
  if (value instanceof Uint8Array && value.length >= LARGE_BIN_BYTES) {
    pieces.push(sized(BIN_32, 4, value.length), value);
  } else if (level === LEVELS_IN_STEPS || !(Array.isArray(value) || isMap(value))) {
    pieces.push(encoder.pack(value));
  } else if (!Array.isArray(value)) {
    const entries = encoder.entriesOf(value);
    pieces.push(headerOf(FIXMAP, MAP_16, entries.length));
    for (const [key, field] of entries) {
      pieces.push(encoder.pack(key));
      yield* encodeInto(pieces, field, encoder, level + 1);
    }
  } else if (value.length <= MAX_FIX_COUNT) {
    pieces.push(headerOf(FIXARRAY, ARRAY_16, value.length));
    for (const item of value) yield* encodeInto(pieces, item, encoder, level + 1);
  } else {
    pieces.push(headerOf(FIXARRAY, ARRAY_16, value.length));
    for (let first = 0; first < value.length; first += MAX_FIX_COUNT) {
      yield;
      pieces.push(encoder.pack(value.slice(first, first + MAX_FIX_COUNT)).subarray(1));
    }
  }
}

export function* concatInSteps(pieces: readonly Uint8Array[]): Steps<Buffer> {
  const whole = Buffer.allocUnsafe(pieces.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += COPIED_BYTES_PER_STEP) {
      whole.set(piece.subarray(at, at + COPIED_BYTES_PER_STEP), end + at);
      yield;
    }
    end += piece.length;
  }
  return whole;
}

export function* encodeWholeInSteps(value: unknown): Steps<Buffer> {
  return yield* concatInSteps(yield* encodeInSteps(value));
}

/** SHA-256. */
export function* digestOf(pieces: readonly Uint8Array[]): Steps<Buffer> {
  const hash = createHash('sha256');
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += COPIED_BYTES_PER_STEP) {
      hash.update(piece.subarray(at, at + COPIED_BYTES_PER_STEP));
      yield;
    }
  }
  return hash.digest();
}

function headerOf(short: number, of16: number, count: number): Uint8Array {
  if (count <= MAX_FIX_COUNT) return Uint8Array.of(short | count);
  return count <= 0xffff ? sized(of16, 2, count) : sized(of16 + 1, 4, count);
}

function sized(tag: number, sizeBytes: number, size: number): Buffer {
  const header = Buffer.allocUnsafe(1 + sizeBytes);
  header[0] = tag;
  header.writeUIntBE(size, 1, sizeBytes);
  return header;
}
