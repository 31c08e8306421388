import { grown } from './arrays.js';

/**
 * A binary min-heap of integers, for searches whose keys do not fall. An item whose key is no more than that of the
 * latest one popped skips the heap and comes out next. With a good estimate, many do.
 */
export class Heap {
  private keys = new Float64Array(256);
  private items = new Int32Array(256);
  private heapSize = 0;
  private ties = new Int32Array(256);
  private tieCount = 0;
  private latestKey = -Infinity;

  get size(): number {
    return this.heapSize + this.tieCount;
  }

  clear(): void {
    this.heapSize = 0;
    this.tieCount = 0;
    this.latestKey = -Infinity;
  }

  push(item: number, key: number): void {
    if (key <= this.latestKey) {
      if (this.tieCount === this.ties.length) this.ties = grown(this.ties);
      this.ties[this.tieCount++] = item;
      return;
    }
    if (this.heapSize === this.items.length) this.grow();
    const { keys, items } = this;
    let hole = this.heapSize++;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if (keys[parent] < key) break;
      keys[hole] = keys[parent];
      items[hole] = items[parent];
      hole = parent;
    }
    keys[hole] = key;
    items[hole] = item;
  }

  /** For a search whose keys do fall, after each `pop`: the items that it pushes next are all sorted. */
  forgetLatest(): void {
    this.latestKey = -Infinity;
  }

  pop(): number {
    if (this.tieCount > 0) return this.ties[--this.tieCount];
    const { keys, items } = this;
    const least = items[0];
    const size = --this.heapSize;
    const key = keys[size];
    this.latestKey = keys[0];
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      // The slot past the end still holds `key`, which stops the descent if it is picked.
      child += Number(keys[child + 1] < keys[child]);
      if (keys[child] >= key) break;
      keys[hole] = keys[child];
      items[hole] = items[child];
      hole = child;
    }
    keys[hole] = key;
    items[hole] = items[size];
    return least;
  }

  private grow(): void {
    this.keys = grown(this.keys);
    this.items = grown(this.items);
  }
}
