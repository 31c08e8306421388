import { grown } from '../../../core/arrays.js';
import type { Box } from '../../../core/geometry.js';

/** Smaller groups would only repeat each other's searches. */
const MIN_GROUP_SIDE = 8;
/** Keys are small integers, which a `Map` is fast with. Groups that share one are merged, which only costs time. */
const KEY_BITS = 15;
const KEY_MASK = (1 << KEY_BITS) - 1;
const NONE = -1;

/** The centres of circles of one radius. Those that lie together share one search, or an army would search itself over and over. */
export class Centres {
  private count = 0;
  private x = new Float64Array(1);
  private y = new Float64Array(1);
  /** For each centre, the next in its group. */
  private next = new Int32Array(1);

  clear(): void {
    this.count = 0;
  }

  add(x: number, y: number): void {
    if (this.count === this.x.length) [this.x, this.y, this.next] = [grown(this.x), grown(this.y), grown(this.next)];
    this.x[this.count] = x;
    this.y[this.count++] = y;
  }

  /** Returns the first centre of each group. */
  group(radius: number): Iterable<number> {
    const { x, y, next } = this;
    const side = Math.max(radius, MIN_GROUP_SIDE);
    const firsts = new Map<number, number>();
    let [latestKey, first] = [NONE, NONE];
    for (let centre = 0; centre < this.count; centre++) {
      const key = ((Math.floor(y[centre] / side) & KEY_MASK) << KEY_BITS) | (Math.floor(x[centre] / side) & KEY_MASK);
      // Neighbours mostly come in a row, and then need no look-up.
      if (key !== latestKey) first = firsts.get(key) ?? NONE;
      latestKey = key;
      if (first === NONE) {
        first = centre;
        firsts.set(key, first);
        next[first] = NONE;
      } else {
        next[centre] = next[first];
        next[first] = centre;
      }
    }
    return firsts.values();
  }

  boxOf(first: number): Box {
    const { x, y, next } = this;
    let [minX, minY, maxX, maxY] = [x[first], y[first], x[first], y[first]];
    for (let centre = next[first]; centre !== NONE; centre = next[centre]) {
      minX = Math.min(minX, x[centre]);
      minY = Math.min(minY, y[centre]);
      maxX = Math.max(maxX, x[centre]);
      maxY = Math.max(maxY, y[centre]);
    }
    return { minX, minY, maxX, maxY };
  }

  /** To the nearest of a group, or to any that is nearer than `enough`. */
  squaredDistance(first: number, toX: number, toY: number, enough: number): number {
    const { x, y, next } = this;
    let least = Infinity;
    for (let centre = first; centre !== NONE && least > enough; centre = next[centre]) {
      const towardX = x[centre] - toX;
      const towardY = y[centre] - toY;
      least = Math.min(least, towardX * towardX + towardY * towardY);
    }
    return least;
  }
}
