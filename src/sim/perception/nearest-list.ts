import { grown } from '../../core/arrays.js';

/** Keeps the k nearest of the slots inserted into it. The lower key wins a tie. */
export class NearestList {
  size = 0;
  /** Once the list is full, these arrays form a max-heap by distance. */
  slots = new Int32Array(64);
  distances = new Float64Array(64);
  keys = new Float64Array(64);
  private capacity = 0;

  reset(capacity: number): void {
    this.size = 0;
    this.capacity = capacity;
  }

  /** An infinite distance is never accepted. */
  wouldAccept(distance: number, key: number): boolean {
    if (this.size < this.capacity) return distance < Infinity;
    return distance < this.distances[0] || (distance === this.distances[0] && key < this.keys[0]);
  }

  insert(slot: number, distance: number, key: number): void {
    if (!this.wouldAccept(distance, key)) return;
    if (this.size === this.capacity) {
      this.siftDown(0, this.size, slot, distance, key);
      return;
    }
    if (this.size === this.slots.length) this.grow();
    this.put(this.size++, slot, distance, key);
    if (this.size === this.capacity) this.makeHeap();
  }

  /** Puts the nearest first. Nothing may be inserted afterward. */
  sort(): void {
    const { slots, distances, keys, size } = this;
    if (size < this.capacity) this.makeHeap();
    for (let last = size - 1; last > 0; last--) {
      const slot = slots[last];
      const distance = distances[last];
      const key = keys[last];
      this.put(last, slots[0], distances[0], keys[0]);
      this.siftDown(0, last, slot, distance, key);
    }
  }

  private makeHeap(): void {
    const { slots, distances, keys, size } = this;
    for (let at = (size >> 1) - 1; at >= 0; at--) this.siftDown(at, size, slots[at], distances[at], keys[at]);
  }

  private siftDown(from: number, size: number, slot: number, distance: number, key: number): void {
    const { slots, distances, keys } = this;
    let hole = from;
    for (let child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && this.isFurther(child + 1, distances[child], keys[child])) child++;
      if (!this.isFurther(child, distance, key)) break;
      this.put(hole, slots[child], distances[child], keys[child]);
      hole = child;
    }
    this.put(hole, slot, distance, key);
  }

  private isFurther(at: number, distance: number, key: number): boolean {
    return this.distances[at] > distance || (this.distances[at] === distance && this.keys[at] > key);
  }

  private put(at: number, slot: number, distance: number, key: number): void {
    this.slots[at] = slot;
    this.distances[at] = distance;
    this.keys[at] = key;
  }

  private grow(): void {
    this.slots = grown(this.slots);
    this.distances = grown(this.distances);
    this.keys = grown(this.keys);
  }
}
