import { sharedArray } from '../../core/arrays.js';
import { addToList } from '../../core/lists.js';

/** Where parts are written. */
export interface Words {
  readonly words: Int32Array;
  /** Returns where a run may be written. It may replace `words`; jobs in flight keep reading the old array. */
  allocate(count: number): number;
}

/** Allocates a layer's shared words to the worlds on it. Only the main thread has one. */
export class WordPool implements Words {
  words: Int32Array;
  private usedWords: number;
  /** Runs that were given back, by their length. */
  private readonly spare = new Map<number, number[]>();

  constructor(words: Int32Array, usedWords: number) {
    this.words = words;
    this.usedWords = usedWords;
  }

  get usedBytes(): number {
    return this.usedWords * Int32Array.BYTES_PER_ELEMENT;
  }

  allocate(count: number): number {
    const reused = this.spare.get(count)?.pop();
    if (reused !== undefined) return reused;
    this.usedWords += count;
    if (this.usedWords > this.words.length) {
      const longer = sharedArray(Int32Array, 2 * this.usedWords);
      longer.set(this.words);
      this.words = longer;
    }
    return this.usedWords - count;
  }

  free(at: number, count: number): void {
    addToList(this.spare, count, at);
  }
}
