// From a stream of bytes to whole messages. There is no length prefix, so ends are found from the headers.
import { CallError } from '../core/errors.js';
import { TAGS } from './tags.js';

export interface MessageLimits {
  readonly messageBytes: number;
  readonly messageDepth: number;
  /** Keys count as values. */
  readonly messageValues: number;
}

export const NO_LIMITS: MessageLimits = { messageBytes: Infinity, messageDepth: Infinity, messageValues: Infinity };

export function overLimit(name: keyof MessageLimits, limits: MessageLimits): CallError {
  return new CallError('tooLarge', `the message is over the limit ${name}, which is ${limits[name]}`);
}

/** What the size in a header counts: the bytes of a body, the items of an array or the pairs of a map. */
const BYTES = 0;
const ITEMS = 1;
const PAIRS = 2;
const REFUSED = 3;

/** By a header's first byte: what its size counts, and the size itself or how many bytes that follow hold it. */
const UNIT = new Uint8Array(256).fill(REFUSED);
const SIZE = new Uint8Array(256);
const SIZE_BYTES = new Uint8Array(256);

function defineFixed(firstTag: number, unit: number, sizes: number[]): void {
  UNIT.fill(unit, firstTag, firstTag + sizes.length);
  SIZE.set(sizes, firstTag);
}

function defineSized(firstTag: number, unit: number, sizeBytes: number[]): void {
  UNIT.fill(unit, firstTag, firstTag + sizeBytes.length);
  SIZE_BYTES.set(sizeBytes, firstTag);
}

const below = (end: number): number[] => Array.from({ length: end }, (_, index) => index);

defineFixed(0, BYTES, Array(128).fill(0)); // The positive fixints.
defineFixed(TAGS.FIXMAP, PAIRS, below(16));
defineFixed(TAGS.FIXARRAY, ITEMS, below(16));
defineFixed(TAGS.FIXSTR, BYTES, below(32));
defineFixed(TAGS.NIL, BYTES, [0]);
defineFixed(TAGS.FALSE, BYTES, [0, 0]);
defineSized(TAGS.BIN_8, BYTES, [1, 2, 4]);
defineFixed(TAGS.FLOAT_32, BYTES, [4, 8]);
defineFixed(TAGS.UINT_8, BYTES, [1, 2, 4, 8]);
defineFixed(TAGS.INT_8, BYTES, [1, 2, 4, 8]);
defineSized(TAGS.STR_8, BYTES, [1, 2, 4]);
defineSized(TAGS.ARRAY_16, ITEMS, [2, 4]);
defineSized(TAGS.MAP_16, PAIRS, [2, 4]);
defineFixed(TAGS.NEGATIVE_FIXINT, BYTES, Array(32).fill(0));

/** By its first byte, the whole size of a number, a short str or the like. It is 0 for any other value. */
const FIXED_BYTES = SIZE.map((size, tag) => (UNIT[tag] === BYTES && SIZE_BYTES[tag] === 0 ? 1 + size : 0));

const IS_STR = new Uint8Array(256).fill(1, TAGS.FIXSTR, TAGS.NIL).fill(1, TAGS.STR_8, TAGS.ARRAY_16);
/** They bound what is read again, when a value proves not to be small. */
const SMALL = { bytes: 4096, containers: 32 };

function refuseTag(tag: number): CallError {
  const detail = tag === TAGS.NEVER_USED ? 'byte 0xc1 is not MessagePack' : 'extension types are not accepted';
  return new CallError('badMessage', detail);
}

export const INCOMPLETE = -1;

/**
 * Finds where a MessagePack value ends, over any number of chunks, and refuses it at the first header that passes a
 * limit. It reads no body at all. Once it has thrown it is of no further use.
 */
export class ValueScanner {
  readonly #limits: MessageLimits;
  /** Values still to come in each open container but the innermost, whose count is `#valuesLeft`. */
  readonly #outer: number[] = [];
  #valuesLeft = 1;
  #bodyBytesLeft = 0;
  #declaredBytes = 0;
  #declaredValues = 1;
  // The header being read, which a chunk's end may cut.
  #unit = BYTES;
  #size = 0;
  #sizeBytesLeft = 0;
  /** How many values lay within the last that `#pass` found whole. */
  #innerValues = 0;

  constructor(limits: MessageLimits) {
    this.#limits = limits;
  }

  /** Returns the offset just past the value, and is then ready for the next; or `INCOMPLETE`, to ask for more. */
  scan(chunk: Uint8Array, start: number): number {
    let offset = start + this.#bodyBytesLeft;
    while (offset < chunk.length && this.#valuesLeft > 0) {
      if (this.#sizeBytesLeft === 0) offset = this.#skipSmall(chunk, offset);
      if (offset < chunk.length && this.#takeHeaderByte(chunk[offset++])) offset += this.#endHeader();
    }
    this.#bodyBytesLeft = Math.max(0, offset - chunk.length);
    if (this.#valuesLeft > 0 || this.#bodyBytesLeft > 0) return INCOMPLETE;
    this.#valuesLeft = 1;
    this.#declaredValues = 1;
    this.#declaredBytes = 0;
    return offset;
  }

  /** The end of the value at `start`, if it is all in this chunk and within the limits. It remembers nothing. */
  peek(chunk: Uint8Array, start: number): number {
    const { messageBytes, messageDepth, messageValues } = this.#limits;
    return this.#pass(chunk, start, Math.min(chunk.length, start + messageBytes, start + messageValues), messageDepth);
  }

  /**
   * Passes over whole small values, as a batch's items are. It leaves the last of the open container, and any that might
   * pass a limit, to be read with care. Returns where it has got to.
   */
  #skipSmall(chunk: Uint8Array, start: number): number {
    const { messageBytes, messageDepth, messageValues } = this.#limits;
    const end = Math.min(chunk.length, start + messageBytes - this.#declaredBytes);
    const maxContainers = Math.min(messageDepth - this.#outer.length, SMALL.containers);
    let passed = start;
    for (; this.#valuesLeft > 1; this.#valuesLeft--) {
      const further = this.#pass(chunk, passed, Math.min(end, passed + SMALL.bytes), maxContainers);
      if (further === INCOMPLETE || this.#declaredValues + this.#innerValues > messageValues) break;
      passed = further;
      this.#declaredValues += this.#innerValues;
    }
    this.#declaredBytes += passed - start;
    return passed;
  }

  /** The end of the value at `start`, if that is not past `end`. It keeps no stack, so it bounds depth by the count of containers. */
  #pass(chunk: Uint8Array, start: number, end: number, maxContainers: number): number {
    let offset = start;
    let values = 1;
    for (let passed = 0, containers = 0; passed < values; passed++) {
      if (offset >= end) return INCOMPLETE;
      const tag = chunk[offset];
      const fixedBytes = FIXED_BYTES[tag];
      if (fixedBytes > 0) {
        offset += fixedBytes;
        continue;
      }
      let size = SIZE[tag];
      offset++;
      for (let left = SIZE_BYTES[tag]; left > 0; left--) size = size * 256 + (chunk[offset++] ?? 0);
      const unit = UNIT[tag];
      if (unit === BYTES) offset += size;
      else if (unit === REFUSED || ++containers > maxContainers) return INCOMPLETE;
      else values += unit === PAIRS ? 2 * size : size;
    }
    this.#innerValues = values - 1;
    return offset <= end ? offset : INCOMPLETE;
  }

  /** Returns whether the header is now whole. */
  #takeHeaderByte(byte: number): boolean {
    this.#declaredBytes++;
    if (this.#sizeBytesLeft > 0) {
      this.#size = this.#size * 256 + byte;
      return --this.#sizeBytesLeft === 0;
    }
    this.#unit = UNIT[byte];
    if (this.#unit === REFUSED) throw refuseTag(byte);
    this.#size = SIZE[byte];
    this.#sizeBytesLeft = SIZE_BYTES[byte];
    return this.#sizeBytesLeft === 0;
  }

  /** Returns the length of the body that follows the header. */
  #endHeader(): number {
    const bodyBytes = this.#unit === BYTES ? this.#size : 0;
    this.#declaredBytes += bodyBytes;
    if (this.#declaredBytes > this.#limits.messageBytes) throw overLimit('messageBytes', this.#limits);
    this.#valuesLeft--;
    if (this.#unit !== BYTES) this.#open(this.#unit === PAIRS ? 2 * this.#size : this.#size);
    while (this.#valuesLeft === 0 && this.#outer.length > 0) this.#valuesLeft = this.#outer.pop() as number;
    return bodyBytes;
  }

  #open(values: number): void {
    this.#declaredValues += values;
    if (this.#declaredValues > this.#limits.messageValues) throw overLimit('messageValues', this.#limits);
    if (this.#outer.length >= this.#limits.messageDepth) throw overLimit('messageDepth', this.#limits);
    this.#outer.push(this.#valuesLeft);
    this.#valuesLeft = values;
  }
}

/** The body of the first str for which `test` holds, among values that a `ValueScanner` has passed. */
export function findString(
  bytes: Buffer,
  start: number,
  end: number,
  test: (bytes: Buffer, start: number, end: number) => boolean,
): Buffer | undefined {
  for (let offset = start; offset < end; ) {
    const tag = bytes[offset++];
    let size = SIZE[tag];
    for (let left = SIZE_BYTES[tag]; left > 0; left--) size = size * 256 + bytes[offset++];
    if (IS_STR[tag] === 1 && test(bytes, offset, offset + size)) return bytes.subarray(offset, offset + size);
    if (UNIT[tag] === BYTES) offset += size;
  }
  return undefined;
}

const NO_BYTES: Buffer = Buffer.alloc(0);

/** Pieces are kept as they came while they are this large on average, but for a few. A socket gives up to four times as much. */
const LARGE_PIECE_BYTES = 16 * 1024;
const SPARE_PIECES = 2;
/** Past this, one copy of all would hold the thread for too long, so they are copied as they come. */
const MAX_UNJOINED_BYTES = 16 * 1024 * 1024;

/** Gathers the pieces of one message. Doubling keeps time and memory linear, however small the pieces are. */
export class Gatherer {
  #buffer = NO_BYTES;
  #joinedBytes = 0;
  /** Those that follow what is in the buffer. Copied together, they need no doubling. */
  #pieces: Buffer[] = [];
  #length = 0;
  readonly #expectedBytes: number;

  /** A very long message gets that much at once, which spares it the copies of doubling. */
  constructor(expectedBytes = 0) {
    this.#expectedBytes = expectedBytes;
  }

  get length(): number {
    return this.#length;
  }

  add(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    const unjoined = this.#length - this.#joinedBytes;
    if (unjoined > MAX_UNJOINED_BYTES)
      this.#join(this.#expectedBytes >= this.#length ? this.#expectedBytes : 2 * this.#length);
    else if (unjoined < LARGE_PIECE_BYTES * (this.#pieces.length - SPARE_PIECES)) this.#join(2 * this.#length);
  }

  /** Hands the bytes over for good: the next message gets memory of its own. */
  take(): Buffer {
    if (this.#joinedBytes === 0 && this.#pieces.length === 1) this.#buffer = this.#pieces.pop() as Buffer;
    else this.#join(this.#length);
    const bytes = this.#buffer.subarray(0, this.#length);
    this.#buffer = NO_BYTES;
    this.#joinedBytes = 0;
    this.#length = 0;
    return bytes;
  }

  #join(capacityIfFull: number): void {
    if (this.#length > this.#buffer.length) {
      const larger = Buffer.allocUnsafe(capacityIfFull);
      this.#buffer.copy(larger, 0, 0, this.#joinedBytes);
      this.#buffer = larger;
    }
    for (const piece of this.#pieces) this.#joinedBytes += piece.copy(this.#buffer, this.#joinedBytes);
    this.#pieces = [];
  }
}

/** What the value at `start` holds, how many of those, and where they begin. A scanner must have passed it. */
export function headerAt(
  bytes: Buffer,
  start: number,
): { holds: 'bytes' | 'items' | 'pairs'; size: number; body: number } {
  const tag = bytes[start];
  const size = SIZE_BYTES[tag] > 0 ? bytes.readUIntBE(start + 1, SIZE_BYTES[tag]) : SIZE[tag];
  return { holds: (['bytes', 'items', 'pairs'] as const)[UNIT[tag]], size, body: start + 1 + SIZE_BYTES[tag] };
}

/** The length of the array header that begins with this byte, or 0 if no array does. */
export function arrayHeaderBytes(tag: number): number {
  return UNIT[tag] === ITEMS ? 1 + SIZE_BYTES[tag] : 0;
}

/** Cuts a stream into messages, one at a time, so that its owner can stop between any two. */
export class MessageReader {
  readonly #scanner: ValueScanner;
  readonly #begun = new Gatherer();
  readonly #chunks: Buffer[] = [];
  #offset = 0;

  constructor(limits: MessageLimits) {
    this.#scanner = new ValueScanner(limits);
  }

  /** Whether bytes have been pushed that `next` has not read. */
  get hasUnread(): boolean {
    return this.#chunks.length > 0;
  }

  /** How much of a message has come whose end has not. */
  get unfinishedBytes(): number {
    return this.#begun.length;
  }

  /** Messages are views of the chunk, which must never be written to again. */
  push(chunk: Buffer): void {
    if (chunk.length > 0) this.#chunks.push(chunk);
  }

  /** The bytes of the next whole message, if it has come. Throws a `CallError` if the stream cannot go on. */
  next(): Buffer | undefined {
    while (this.#chunks.length > 0) {
      const [chunk, start] = [this.#chunks[0], this.#offset];
      if (this.#begun.length === 0 && arrayHeaderBytes(chunk[start]) === 0) {
        throw new CallError('badMessage', 'expected a MessagePack-RPC message, which is an array');
      }
      const end = this.#scanner.scan(chunk, start);
      const piece = this.#consume(chunk, end === INCOMPLETE ? chunk.length : end);
      if (end !== INCOMPLETE && this.#begun.length === 0) return piece;
      this.#begun.add(piece);
      if (end !== INCOMPLETE) return this.#begun.take();
    }
    return undefined;
  }

  /** Like `next`, but takes in as many small messages as lie together, up to about `maxBytes`: they decode faster so. */
  nextRun(maxBytes: number): Buffer | undefined {
    if (this.#chunks.length === 0 || this.#begun.length > 0) return this.next();
    const [chunk, start] = [this.#chunks[0], this.#offset];
    let end = start;
    while (end - start < maxBytes && end < chunk.length && arrayHeaderBytes(chunk[end]) > 0) {
      const further = this.#scanner.peek(chunk, end);
      if (further === INCOMPLETE || further - end > maxBytes) break;
      end = further;
    }
    return end > start ? this.#consume(chunk, end) : this.next();
  }

  /** Drops all that is held, and returns up to `headBytes` from the start of the first message not handed out. */
  abandon(headBytes: number): Buffer {
    const [chunk = NO_BYTES] = this.#chunks.splice(0);
    const pieces = [this.#begun.take(), chunk.subarray(this.#offset)];
    return Buffer.concat(pieces, Math.min(headBytes, pieces[0].length + pieces[1].length));
  }

  #consume(chunk: Buffer, end: number): Buffer {
    const piece = chunk.subarray(this.#offset, end);
    this.#offset = end;
    if (end === chunk.length) {
      this.#chunks.shift();
      this.#offset = 0;
    }
    return piece;
  }
}
