import { sharedArray } from '../../core/arrays.js';
import { TILE_WORDS } from './tile.js';

/** Counts out the room in a layer's shared words to the worlds on it. Only the main thread has one. */
export class TilePool {
  words: Int32Array;
  private usedWords: number;
  private readonly spare: number[] = [];

  constructor(words: Int32Array, usedWords: number) {
    this.words = words;
    this.usedWords = usedWords;
  }

  get usedBytes(): number {
    return this.usedWords * Int32Array.BYTES_PER_ELEMENT;
  }

  /** Returns where a tile may be written. It may replace `words`; jobs in flight keep reading the old array. */
  take(): number {
    const reused = this.spare.pop();
    if (reused !== undefined) return reused;
    if (this.usedWords === this.words.length) {
      const longer = sharedArray(Int32Array, 2 * this.words.length);
      longer.set(this.words);
      this.words = longer;
    }
    this.usedWords += TILE_WORDS;
    return this.usedWords - TILE_WORDS;
  }

  giveBack(tile: number): void {
    this.spare.push(tile);
  }
}
