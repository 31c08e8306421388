import { grown } from './arrays.js';

/** A binary min-heap of integers. A new item rises past its equals, so that ties tend to go to the newest. */
export class Heap {
  size = 0;
  private keys = new Float64Array(256);
  private items = new Int32Array(256);

  get leastKey(): number {
    return this.keys[0];
  }

  clear(): void {
    this.size = 0;
  }

  push(item: number, key: number): void {
    if (this.size === this.items.length) this.grow();
    const { keys, items } = this;
    let hole = this.size++;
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

  pop(): number {
    const { keys, items } = this;
    const least = items[0];
    const size = --this.size;
    const key = keys[size];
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
