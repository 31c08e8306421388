import { grown } from '../../core/arrays.js';

const INITIAL_CELLS = 1024;
const INITIAL_HASH_BITS = 12;
const END = -1;

/**
 * Numbers cells from 0 as they are met. It is a hash table of chains that is emptied in no time: a head counts only
 * if its entry is in use and hashes to it, so stale ones do no harm.
 */
export class CellTable {
  count = 0;
  private cells = new Int32Array(INITIAL_CELLS);
  private nextInChain = new Int32Array(INITIAL_CELLS);
  private heads = new Int32Array(1 << INITIAL_HASH_BITS);
  private hashShift = 32 - INITIAL_HASH_BITS;

  get bytes(): number {
    return this.cells.byteLength + this.nextInChain.byteLength + this.heads.byteLength;
  }

  /** It starts again on a small part of its heads, which stays in the fastest cache. */
  clear(): void {
    this.count = 0;
    this.hashShift = 32 - INITIAL_HASH_BITS;
  }

  numberOf(cell: number): number {
    const head = this.headOf(cell);
    for (let entry = head; entry !== END; entry = this.nextInChain[entry]) {
      if (this.cells[entry] === cell) return entry;
    }
    if (this.count === this.cells.length) {
      this.cells = grown(this.cells);
      this.nextInChain = grown(this.nextInChain);
    }
    this.cells[this.count] = cell;
    this.linkNext(head);
    if (this.count >> (31 - this.hashShift) !== 0) this.rehash();
    return this.count - 1;
  }

  private hashOf(cell: number): number {
    return Math.imul(cell, 0x9e37_79b1) >>> this.hashShift;
  }

  private headOf(cell: number): number {
    const hash = this.hashOf(cell);
    const head = this.heads[hash];
    return head < this.count && this.hashOf(this.cells[head]) === hash ? head : END;
  }

  private linkNext(head: number): void {
    this.nextInChain[this.count] = head;
    this.heads[this.hashOf(this.cells[this.count])] = this.count++;
  }

  private rehash(): void {
    const { count } = this;
    this.hashShift -= 2;
    if (this.heads.length < 1 << (32 - this.hashShift)) this.heads = new Int32Array(1 << (32 - this.hashShift));
    for (this.count = 0; this.count < count; ) this.linkNext(this.headOf(this.cells[this.count]));
  }
}
