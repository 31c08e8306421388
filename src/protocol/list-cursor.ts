// Reads the long lists of bulk calls, whose layout is known, several times as fast as a general decoder can. At anything
// that it does not expect it gives up, and the general decoder has the whole message.
import { decode } from './codec.js';
import { INCOMPLETE, NO_LIMITS, ValueScanner } from './framing.js';
import { TAGS } from './tags.js';

/** A shorter message is not worth the attempt. */
export const BULK_BYTES = 4096;

const { FIXMAP, FIXARRAY, FIXSTR, NIL, FALSE, TRUE, BIN_32, ARRAY_16, ARRAY_32, MAP_16 } = TAGS;
const { FLOAT_32, FLOAT_64, UINT_8, UINT_16, UINT_32, INT_8, INT_16, INT_32, NEGATIVE_FIXINT } = TAGS;

const UNEXPECTED = new Error('the message is not laid out as expected');
const scanner = new ValueScanner(NO_LIMITS);

/** A key or a word of under 32 ASCII characters, as it is on the wire. */
export function wordOf(text: string): Uint8Array {
  return Uint8Array.of(FIXSTR + text.length, ...Buffer.from(text));
}

/** Gives what `read` makes of a whole message that a scanner has passed, or undefined if it gave up. */
export function attempt<Value>(bytes: Buffer, read: (cursor: ListCursor) => Value): Value | undefined {
  try {
    return read(new ListCursor(bytes));
  } catch {
    return undefined;
  }
}

export function expect(isSo: boolean): asserts isSo {
  if (!isSo) throw UNEXPECTED;
}

export class ListCursor {
  at = 0;
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private lastWord: Uint8Array | undefined;
  private lastText = '';

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isAtList(): boolean {
    const tag = this.bytes[this.at];
    return (tag >= FIXARRAY && tag < FIXSTR) || tag === ARRAY_16 || tag === ARRAY_32;
  }

  /** Passes over the word, if it is next. */
  takes(word: Uint8Array): boolean {
    const { bytes, at } = this;
    for (let index = 0; index < word.length; index++) if (bytes[at + index] !== word[index]) return false;
    this.at = at + word.length;
    return true;
  }

  takesNil(): boolean {
    const isNil = this.bytes[this.at] === NIL;
    if (isNil) this.at++;
    return isNil;
  }

  key(word: Uint8Array): this {
    expect(this.takes(word));
    return this;
  }

  /** Returns the index of the one that is next. */
  oneOf(words: readonly Uint8Array[]): number {
    for (let index = 0; index < words.length; index++) if (this.takes(words[index])) return index;
    throw UNEXPECTED;
  }

  /** Reads the header of a map, and returns its count of pairs. */
  pairs(): number {
    const tag = this.bytes[this.at++];
    if (tag >= FIXMAP && tag < FIXARRAY) return tag - FIXMAP;
    expect(tag === MAP_16);
    return this.view.getUint16(this.skip(2));
  }

  /** Reads the header of an array, and returns its length. */
  items(): number {
    const tag = this.bytes[this.at++];
    if (tag >= FIXARRAY && tag < FIXSTR) return tag - FIXARRAY;
    expect(tag === ARRAY_16 || tag === ARRAY_32);
    return tag === ARRAY_16 ? this.view.getUint16(this.skip(2)) : this.view.getUint32(this.skip(4));
  }

  number(): number {
    if (this.bytes[this.at] !== FLOAT_64) return this.shortNumber();
    return this.view.getFloat64(this.skip(9) + 1);
  }

  /** Any but one of 64 bits. */
  shortNumber(): number {
    const { view } = this;
    const tag = this.bytes[this.at++];
    if (tag < FIXMAP) return tag;
    if (tag === UINT_16) return view.getUint16(this.skip(2));
    if (tag === UINT_8) return view.getUint8(this.skip(1));
    if (tag === UINT_32) return view.getUint32(this.skip(4));
    if (tag >= NEGATIVE_FIXINT) return tag - 0x100;
    if (tag === FLOAT_32) return view.getFloat32(this.skip(4));
    if (tag === INT_8) return view.getInt8(this.skip(1));
    if (tag === INT_16) return view.getInt16(this.skip(2));
    expect(tag === INT_32);
    return view.getInt32(this.skip(4));
  }

  boolean(): boolean {
    const tag = this.bytes[this.at++];
    expect(tag === TRUE || tag === FALSE);
    return tag === TRUE;
  }

  /** A bin of 64 KiB or more, as a view of the message, if one is next. */
  largeBin(): Buffer | undefined {
    if (this.bytes[this.at] !== BIN_32) return undefined;
    return this.bytes.subarray(this.skip(this.view.getUint32(this.skip(5) + 1)), this.at);
  }

  /** Has the general decoder read one value. */
  any(): unknown {
    return decode(this.bytes.subarray(this.skip(scanner.scan(this.bytes, this.at) - this.at), this.at));
  }

  /** Like `any`, but it gives up at a value that would take long. */
  small(): unknown {
    const end = scanner.peek(this.bytes.subarray(0, this.at + BULK_BYTES), this.at);
    expect(end !== INCOMPLETE);
    return this.any();
  }

  /** Like `any`, for text that is often the same as the last that was read so. */
  text(): string {
    if (this.lastWord !== undefined && this.takes(this.lastWord)) return this.lastText;
    const start = this.at;
    const text = this.any();
    expect(typeof text === 'string');
    [this.lastWord, this.lastText] = [new Uint8Array(this.bytes.subarray(start, this.at)), text];
    return text;
  }

  /** Reads a map, with `read` for the value of each key. */
  record(read: (key: string) => unknown): Record<string, unknown> {
    const entries = Array.from({ length: this.pairs() }, () => {
      const key = this.any();
      expect(typeof key === 'string');
      return [key, read(key)];
    });
    return Object.fromEntries(entries);
  }

  /** Returns where those bytes start. */
  private skip(count: number): number {
    const { at } = this;
    this.at = at + count;
    return at;
  }
}
