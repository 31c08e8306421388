// A grid as rows of bits. Cell x of a row is bit x & 31 of its word x >> 5, and every row begins a new word.
import { sharedArray } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';

export interface GridSize {
  readonly width: number;
  readonly height: number;
}

export function rowWordsOf({ width }: GridSize): number {
  return (width + 31) >> 5;
}

export function emptyBits(size: GridSize, spareWords = 0): Int32Array {
  return sharedArray(Int32Array, rowWordsOf(size) * size.height + spareWords);
}

/** Here and below, `row` is the index that the row's word 0 has, or would have. */
export function hasBit(bits: Int32Array, row: number, x: number): boolean {
  return ((bits[row + (x >> 5)] >>> x) & 1) === 1;
}

/** Sets the cells from `first` to `last`, if there are any. */
export function setSpan(bits: Int32Array, row: number, first: number, last: number): void {
  if (first > last) return;
  const lastWord = row + (last >> 5);
  let mask = -1 << first;
  for (let word = row + (first >> 5); word < lastWord; word++, mask = -1) bits[word] |= mask;
  bits[lastWord] |= mask & (-1 >>> ~last);
}

/** The 32 cells from `x` on. The word after that of `x` must exist. */
export function bitsFrom(bits: Int32Array, row: number, x: number): number {
  const word = row + (x >> 5);
  return (bits[word] >>> x) | ((bits[word + 1] << ~x) << 1);
}

/** The first cell from `first` on that is set or, with a `flip` of -1, that is not. Past `last` if there is none. */
export function findBit(bits: Int32Array, flip: number, row: number, first: number, last: number): number {
  for (let word = first >> 5, mask = -1 << first; word <= last >> 5; word++, mask = -1) {
    const found = (bits[row + word] ^ flip) & mask;
    if (found !== 0) return (word << 5) + lowestBit(found);
  }
  return last + 1;
}
