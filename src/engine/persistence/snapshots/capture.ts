// Saves a world in two stages: a copy, which must fall between two changes, and its encoding, which need not.
import { Packr } from 'msgpackr';
import type { NumberArray } from '../../../core/arrays.js';
import { canonical } from '../../../core/canonical.js';
import { bytesOf, Deferred, type Steps } from '../../../core/saved.js';
import { decode, PLAIN } from '../../../protocol/codec.js';

const packr = new Packr(PLAIN);

export const packer = { pack: (value: unknown): Buffer => packr.pack(value), unpack: decode };

/** Deep enough to reach every long list and column. What lies deeper is encoded in one go. */
const LEVELS_TAKEN_APART = 5;
/** As many as have a header of one byte. */
const ITEMS_A_STEP = 15;
/** From this size, bytes are not copied once more to be encoded. */
const LARGE_BYTES = 0x1_0000;
const ALIGNMENT = 8;
const TAGS = { array: { short: 0x90, of16: 0xdc }, map: { short: 0x80, of16: 0xde } };
const BIN_32 = 0xc6;

/** A deferred part with its input copied. It gets its value when it is first encoded. */
class Pending {
  readonly steps: Steps<unknown>;
  value: unknown;

  constructor(steps: Steps<unknown>) {
    this.steps = steps;
  }
}

export class Capture {
  /** Of the large arrays, which is what the next capture of this world will want as its `buffer`. */
  copiedBytes = 0;
  private readonly buffer: ArrayBuffer | undefined;
  private readonly pending: Pending[] = [];
  private readonly value: unknown;

  /** With no `buffer`, arrays are not copied, and the world must stand still until all is encoded. */
  constructor(saved: unknown, buffer?: ArrayBuffer) {
    this.buffer = buffer;
    this.value = this.copy(saved);
  }

  /** Its MessagePack, in pieces. */
  *encode(): Steps<Uint8Array[]> {
    for (const part of this.pending) part.value = yield* part.steps;
    const pieces: Uint8Array[] = [];
    yield* encodeInto(pieces, this.value, 0);
    return pieces;
  }

  private copy(saved: unknown): unknown {
    return canonical(saved, (value) => {
      if (ArrayBuffer.isView(value)) return this.copyArray(value as NumberArray);
      if (!(value instanceof Deferred)) return undefined;
      const part = new Pending(value.from(this.copy(value.input)));
      this.pending.push(part);
      return part;
    });
  }

  private copyArray(array: NumberArray): NumberArray {
    const { buffer, copiedBytes: at } = this;
    if (buffer === undefined) return array;
    const Type = (Buffer.isBuffer(array) ? Uint8Array : array.constructor) as Uint8ArrayConstructor;
    if (array.byteLength < LARGE_BYTES) return new Type(array);
    this.copiedBytes += Math.ceil(array.byteLength / ALIGNMENT) * ALIGNMENT;
    const copy = this.copiedBytes <= buffer.byteLength ? new Type(buffer, at, array.length) : new Type(array.length);
    // `set` reads shared memory a word at a time, and this is a plain memcpy.
    Buffer.from(copy.buffer, copy.byteOffset, copy.byteLength).fill(bytesOf(array));
    return copy;
  }
}

function* encodeInto(pieces: Uint8Array[], given: unknown, level: number): Steps<void> {
  const value = given instanceof Pending ? given.value : given;
  if (value instanceof Uint8Array && value.length >= LARGE_BYTES) {
    pieces.push(sized(BIN_32, 4, value.length), value);
  } else if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || level === LEVELS_TAKEN_APART) {
    pieces.push(encodeWhole(value));
  } else if (!Array.isArray(value)) {
    const entries = Object.entries(value).filter(([, field]) => field !== undefined);
    pieces.push(headerOf(TAGS.map, entries.length));
    for (const [key, field] of entries.sort(([first], [second]) => (first < second ? -1 : 1))) {
      pieces.push(encodeWhole(key));
      yield* encodeInto(pieces, field, level + 1);
    }
  } else if (value.length <= ITEMS_A_STEP) {
    pieces.push(headerOf(TAGS.array, value.length));
    for (const item of value) yield* encodeInto(pieces, item, level + 1);
  } else {
    pieces.push(headerOf(TAGS.array, value.length));
    for (let first = 0; first < value.length; first += ITEMS_A_STEP) {
      yield;
      pieces.push(encodeWhole(value.slice(first, first + ITEMS_A_STEP)).subarray(1));
    }
  }
}

function encodeWhole(value: unknown): Buffer {
  return packer.pack(canonical(value, finished));
}

function finished(value: object): unknown {
  return value instanceof Pending ? canonical(value.value) : undefined;
}

function headerOf({ short, of16 }: (typeof TAGS)['map'], count: number): Uint8Array {
  if (count <= ITEMS_A_STEP) return Uint8Array.of(short | count);
  return count <= 0xffff ? sized(of16, 2, count) : sized(of16 + 1, 4, count);
}

function sized(tag: number, sizeBytes: number, size: number): Buffer {
  const header = Buffer.allocUnsafe(1 + sizeBytes);
  header[0] = tag;
  header.writeUIntBE(size, 1, sizeBytes);
  return header;
}
