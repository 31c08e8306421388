import { encode } from '../../../protocol/codec.js';
import { TAGS } from '../../../protocol/tags.js';

const { FIXMAP, FIXARRAY, FIXSTR, NIL, FALSE, TRUE, BIN_8, UINT_8, INT_8 } = TAGS;
const FIRST_WIDE_INTEGER = 0x80;
const LAST_SHORT_NEGATIVE = -0x20;
const FIRST_WIDE_CHARACTER = 0x80;
const MAX_FIXSTR_LENGTH = 31;

export function sizedBytes(value: number): number {
  return value < 0x100 ? 2 : value < 0x1_0000 ? 3 : 5;
}

export function countBytes(count: number): number {
  return count < FIRST_WIDE_INTEGER ? 1 : sizedBytes(count);
}

/**
 * Writes MessagePack in place, just as `encode` would, so that several threads can each write a part of one message.
 * What does not fit in `bytes` is lost, and still counted in `end`.
 */
export class InPlaceWriter {
  bytes: Uint8Array = new Uint8Array(0);
  end = 0;

  /** Of at most 15 pairs. */
  beginMap(size: number): void {
    this.bytes[this.end++] = FIXMAP + size;
  }

  /** Of at most 15 items. */
  beginArray(length: number): void {
    this.bytes[this.end++] = FIXARRAY + length;
  }

  /** Returns where its body goes. */
  skipBin(length: number): number {
    this.writeSized(BIN_8, length, length);
    this.end += length;
    return this.end - length;
  }

  writeBin(bytes: Uint8Array): void {
    const at = this.skipBin(bytes.length);
    if (this.end <= this.bytes.length) this.bytes.set(bytes, at);
  }

  writeText(text: string): void {
    const { bytes, end } = this;
    let bits = 0;
    for (let index = 0; index < text.length; index++) {
      bits |= text.charCodeAt(index);
      bytes[end + 1 + index] = text.charCodeAt(index);
    }
    bytes[end] = FIXSTR + text.length;
    if (bits < FIRST_WIDE_CHARACTER && text.length <= MAX_FIXSTR_LENGTH) this.end += 1 + text.length;
    else this.writeEncoded(text);
  }

  writePair(key: string, value: unknown): void {
    this.writeText(key);
    this.writeValue(value);
  }

  writeValue(value: unknown): void {
    if (typeof value === 'string') this.writeText(value);
    else if (typeof value === 'boolean') this.bytes[this.end++] = value ? TRUE : FALSE;
    else if (value === null) this.bytes[this.end++] = NIL;
    else if (typeof value !== 'number' || value >>> 0 !== value) this.writeEncoded(value);
    else this.writeInteger(value);
  }

  /** Of at most 32 bits, signed or not. */
  writeInteger(value: number): void {
    if (value >= FIRST_WIDE_INTEGER) this.writeSized(UINT_8, value, value);
    else if (value >= LAST_SHORT_NEGATIVE) this.bytes[this.end++] = value;
    else this.writeSized(INT_8, value, -2 * value - 1);
  }

  /** An object of at most 15 keys. */
  writeRecord(record: object): void {
    const begin = this.end++;
    let size = 0;
    for (const key in record) {
      this.writePair(key, (record as Record<string, unknown>)[key]);
      size++;
    }
    this.bytes[begin] = FIXMAP + size;
  }

  writeEncoded(value: unknown): void {
    const encoded = encode(value);
    if (this.end + encoded.length <= this.bytes.length) this.bytes.set(encoded, this.end);
    this.end += encoded.length;
  }

  /** Big-endian, in the 1, 2 or 4 bytes that `magnitude` needs. */
  private writeSized(firstTag: number, value: number, magnitude: number): void {
    const { bytes } = this;
    const length = sizedBytes(magnitude) - 1;
    bytes[this.end++] = firstTag + (length >> 1);
    for (let shift = 8 * length - 8; shift >= 0; shift -= 8) bytes[this.end++] = value >>> shift;
  }
}
