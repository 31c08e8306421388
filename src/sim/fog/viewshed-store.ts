// Where each agent's viewshed is kept from one update to the next, so that it is worked out only when the agent has
// changed cell. Each is a pure function of its key, so no result depends on what is kept.
import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { MEBIBYTE } from '../../core/limits.js';
import { type GridSize, rowWordsOf } from './bit-rows.js';
import { forgetViewshed, viewshedWords } from './viewshed.js';

/** 300,000 viewsheds of the default sight, or 15 that see all of the largest grid. */
const MAX_WORDS = (64 * MEBIBYTE) / Int32Array.BYTES_PER_ELEMENT;

export const NO_SPACE = -1;

export class ViewshedStore {
  /** Replaced when it grows. */
  words = sharedArray(Int32Array, 0);
  private usedWords = 0;
  /** By slot: where its viewshed is, and one more than the radius that there is space for. */
  private offsets = new Int32Array(0);
  private radii = new Int32Array(0);

  /** Where the slot's viewshed is, or `NO_SPACE` until the store has been cleared. */
  offsetFor(slot: number, radius: number, grid: GridSize): number {
    if (slot < this.radii.length && radius < this.radii[slot]) return this.offsets[slot];
    const bounds = { width: Math.min(2 * radius + 1, grid.width), height: Math.min(2 * radius + 1, grid.height) };
    const [offset, end] = [this.usedWords, this.usedWords + viewshedWords(rowWordsOf(bounds) * bounds.height)];
    if (end > MAX_WORDS) return NO_SPACE;
    if (end > this.words.length) this.words = sharedGrown(this.words, end);
    if (slot >= this.radii.length)
      [this.offsets, this.radii] = [grown(this.offsets, slot + 1), grown(this.radii, slot + 1)];
    forgetViewshed(this.words, offset);
    this.usedWords = end;
    this.offsets[slot] = offset;
    this.radii[slot] = radius + 1;
    return offset;
  }

  clear(): void {
    this.usedWords = 0;
    this.radii.fill(0);
  }
}
