import { sharedArray } from './arrays.js';

const INITIAL_BITS = 5;
const EMPTY = 0;

/**
 * A map from 32-bit ids to slots or counts. A look-up touches one cache line where a `Map` touches three,
 * and that is much of the cost of taking an order.
 */
export class IdTable {
  size = 0;
  /** Pairs of an id and its slot plus one, probed in a line. It is at most half full. */
  entries: Int32Array;
  private shift: number;

  /** Given another table's entries, it is only for look-ups. */
  constructor(entries: Int32Array = sharedArray(Int32Array, 2 << INITIAL_BITS)) {
    this.entries = entries;
    this.shift = Math.clz32(entries.length) + 2;
  }

  get(id: number): number | undefined {
    const stored = this.entries[this.find(id | 0) + 1];
    return stored === EMPTY ? undefined : stored - 1;
  }

  /** The id must not be there yet. */
  add(id: number, slot: number): void {
    if (4 * ++this.size > this.entries.length) this.grow();
    this.store(id | 0, slot + 1);
  }

  /** The id must be there. */
  replace(id: number, slot: number): void {
    this.store(id | 0, slot + 1);
  }

  /** The id must be there. */
  delete(id: number): void {
    const { entries } = this;
    const mask = entries.length - 1;
    let hole = this.find(id | 0);
    // Later entries of the same line move up, unless that would put them before their home.
    for (let at = (hole + 2) & mask; entries[at + 1] !== EMPTY; at = (at + 2) & mask) {
      if (((at - this.homeOf(entries[at])) & mask) < ((at - hole) & mask)) continue;
      entries.copyWithin(hole, at, at + 2);
      hole = at;
    }
    entries[hole + 1] = EMPTY;
    this.size--;
  }

  private homeOf(key: number): number {
    return 2 * (Math.imul(key, 0x9e37_79b1) >>> this.shift);
  }

  private find(key: number): number {
    const { entries } = this;
    let at = this.homeOf(key);
    while (entries[at + 1] !== EMPTY && entries[at] !== key) at = (at + 2) & (entries.length - 1);
    return at;
  }

  private store(key: number, stored: number): void {
    const at = this.find(key);
    this.entries[at] = key;
    this.entries[at + 1] = stored;
  }

  private grow(): void {
    const old = this.entries;
    this.entries = sharedArray(Int32Array, 2 * old.length);
    this.shift--;
    for (let at = 0; at < old.length; at += 2) if (old[at + 1] !== EMPTY) this.store(old[at], old[at + 1]);
  }
}
