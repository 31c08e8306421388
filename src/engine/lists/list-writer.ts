import { grown } from '../../core/arrays.js';
import { MAX_FIX_COUNT, TAGS } from '../../protocol/tags.js';
import { InPlaceWriter } from '../streams/kernels/in-place-writer.js';

const { FIXARRAY, NIL, FLOAT_64, UINT_64, ARRAY_16, ARRAY_32 } = TAGS;
/** Enough for most slices of a list, so that it seldom grows. */
const FIRST_BYTES = 256 * 1024;

/** The most that one number takes. */
export const NUMBER_BYTES = 9;

/** Writes the items of a list of results from their numbers, just as `encode` would write their objects. */
export class ListWriter extends InPlaceWriter {
  private view!: DataView;

  constructor() {
    super();
    this.use(new Uint8Array(FIRST_BYTES));
  }

  /** Grows to hold so many more bytes. */
  reserve(bytes: number): void {
    if (this.end + bytes > this.bytes.length) this.use(grown(this.bytes, this.end + bytes));
  }

  /** Gives a copy of what has been written, and starts afresh. */
  take(): Buffer {
    const written = Buffer.allocUnsafe(this.end);
    written.set(this.bytes.subarray(0, this.end));
    this.end = 0;
    if (this.bytes.length > 4 * FIRST_BYTES) this.use(new Uint8Array(FIRST_BYTES));
    return written;
  }

  beginList(length: number): void {
    if (length <= MAX_FIX_COUNT) {
      this.bytes[this.end++] = FIXARRAY + length;
    } else if (length <= 0xffff) {
      this.bytes[this.end] = ARRAY_16;
      this.view.setUint16(this.end + 1, length);
      this.end += 3;
    } else {
      this.bytes[this.end] = ARRAY_32;
      this.view.setUint32(this.end + 1, length);
      this.end += 5;
    }
  }

  /** NaN stands for nil. */
  writeNumber(value: number): void {
    if ((value | 0) === value || value >>> 0 === value) this.writeInteger(value);
    else if (Number.isNaN(value)) this.bytes[this.end++] = NIL;
    else {
      this.bytes[this.end] = FLOAT_64;
      this.view.setFloat64(this.end + 1, value);
      this.end += NUMBER_BYTES;
    }
  }

  /** One that may pass 32 bits, and is still not to be written as a float. */
  writeCounter(value: number): void {
    if (value <= 0xffff_ffff) {
      this.writeInteger(value);
      return;
    }
    this.bytes[this.end] = UINT_64;
    this.view.setBigUint64(this.end + 1, BigInt(value));
    this.end += NUMBER_BYTES;
  }

  /** The item with this index, of those in `numbers` that have `size` numbers each. It is nil if they are NaN. */
  writeTuple(numbers: Float64Array | Uint32Array, index: number, size: number): void {
    if (Number.isNaN(numbers[index * size])) {
      this.bytes[this.end++] = NIL;
      return;
    }
    this.bytes[this.end++] = FIXARRAY + size;
    for (let at = index * size; at < (index + 1) * size; at++) this.writeNumber(numbers[at]);
  }

  private use(bytes: Uint8Array): void {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}
