// Walls that one job reckons with and the world never has, such as the agents who block a way. The thread that runs the
// job lays them over a leased version of the ground, with a table of its own and in words that are set aside for it.
import type { Obstacle } from './obstacle.js';
import type { Words } from './word-pool.js';

export interface Patch {
  readonly walls: readonly Obstacle[];
  /** The only shared words that the job may write. */
  readonly spareAt: number;
  readonly spareWords: number;
}

/** A patch's own words. If they run out it goes on in a private copy of the layer's, which is slower and gives the same. */
export class SpareWords implements Words {
  words: Int32Array;
  private next: number;
  private end: number;

  constructor(words: Int32Array, { spareAt, spareWords }: Patch) {
    this.words = words;
    this.next = spareAt;
    this.end = spareAt + spareWords;
  }

  allocate(count: number): number {
    if (this.next + count > this.end) {
      const longer = new Int32Array(this.words.length + Math.max(count, this.words.length >> 2) * 2);
      longer.set(this.words);
      [this.next, this.end] = [this.words.length, longer.length];
      this.words = longer;
    }
    this.next += count;
    return this.next - count;
  }
}
