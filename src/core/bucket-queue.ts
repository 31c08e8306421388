import { grown } from './arrays.js';
import { lowestBit } from './bits.js';

/** How many buckets the queue spans, from that of the latest item popped. */
export const BUCKET_RING = 32_768;
const RING_MASK = BUCKET_RING - 1;
const NONE = 0;

/**
 * A priority queue for keys that never fall, with constant-time push and pop. Buckets are numbered from 0 and
 * come out in order; within one, the newest item comes first. An item outside its span goes to the nearer end.
 */
export class BucketQueue {
  size = 0;
  private cursor = 0;
  /** The cursor's bucket, not wrapped round the ring, and the furthest that has been used. */
  private latest = 0;
  private furthest = 0;
  private readonly heads = new Int32Array(BUCKET_RING);
  /** A bit for each bucket in use, so that empty ones are passed 32 at a time. */
  private readonly occupied = new Int32Array(BUCKET_RING / 32);
  /** Pairs of an item and the next entry in its bucket. */
  private entries = new Int32Array(4096);
  private unused = 2;
  private recycled = NONE;

  clear(): void {
    const { heads, occupied } = this;
    for (let word = Math.min(this.furthest, RING_MASK) >> 5; word >= 0; word--) {
      for (let bits = occupied[word]; bits !== 0; bits &= bits - 1) heads[32 * word + lowestBit(bits)] = NONE;
      occupied[word] = 0;
    }
    this.latest = 0;
    this.furthest = 0;
    this.size = 0;
    this.cursor = 0;
    this.unused = 2;
    this.recycled = NONE;
  }

  push(item: number, bucket: number): void {
    let entry = this.recycled;
    if (entry !== NONE) {
      this.recycled = this.entries[entry + 1];
    } else {
      entry = this.unused;
      this.unused += 2;
      if (entry === this.entries.length) this.entries = grown(this.entries);
    }
    const within = Math.min(Math.max(bucket, this.latest), this.latest + RING_MASK);
    const slot = within & RING_MASK;
    this.furthest = Math.max(this.furthest, within);
    this.entries[entry] = item;
    this.entries[entry + 1] = this.heads[slot];
    this.heads[slot] = entry;
    this.occupied[slot >> 5] |= 1 << slot;
    this.size++;
  }

  pop(): number {
    const { heads, entries } = this;
    if (heads[this.cursor] === NONE) this.advance();
    const entry = heads[this.cursor];
    heads[this.cursor] = entries[entry + 1];
    entries[entry + 1] = this.recycled;
    this.recycled = entry;
    this.size--;
    return entries[entry];
  }

  private advance(): void {
    const { occupied } = this;
    let word = this.cursor >> 5;
    occupied[word] &= ~(1 << this.cursor);
    let bits = occupied[word] & (-1 << this.cursor);
    while (bits === 0) {
      word = (word + 1) & (RING_MASK >> 5);
      bits = occupied[word];
    }
    const cursor = 32 * word + lowestBit(bits);
    this.latest += (cursor - this.cursor) & RING_MASK;
    this.cursor = cursor;
  }
}
