import { grown } from '../../../core/arrays.js';
import type { Box } from '../../../core/geometry.js';

/** Smaller groups would only repeat each other's searches. */
const MIN_GROUP_SIDE = 8;
/** Keys are small integers, which a `Map` is fast with. Groups that share one are merged, which only costs time. */
const KEY_BITS = 13;
const KEY_MASK = (1 << KEY_BITS) - 1;
const MAX_DOUBLINGS = 15;

export const NO_CENTRE = -1;

/** Whoever is within `leave` of the box. */
export interface Area {
  readonly box: Box;
  readonly leave: number;
}

/** The centres of circles. Those that lie together and are of like size share one search, or an army would search itself over and over. */
export class Centres {
  x = new Float64Array(1);
  y = new Float64Array(1);
  radius = new Float64Array(1);
  /** For each centre, the next in its group, or `NO_CENTRE`. */
  next = new Int32Array(1);
  private count = 0;

  clear(): void {
    this.count = 0;
  }

  /** Returns its index. */
  add(x: number, y: number, radius: number): number {
    if (this.count === this.x.length)
      [this.x, this.y, this.radius, this.next] = [grown(this.x), grown(this.y), grown(this.radius), grown(this.next)];
    this.x[this.count] = x;
    this.y[this.count] = y;
    this.radius[this.count] = radius;
    return this.count++;
  }

  /** Returns the first centre of each group. */
  group(): Iterable<number> {
    const { x, y, radius, next } = this;
    const firsts = new Map<number, number>();
    let [latestKey, first] = [NO_CENTRE, NO_CENTRE];
    for (let centre = 0; centre < this.count; centre++) {
      const doublings = 31 - Math.clz32(Math.min(radius[centre] / MIN_GROUP_SIDE, 1 << MAX_DOUBLINGS) | 1);
      const side = MIN_GROUP_SIDE << doublings;
      const row = (doublings << KEY_BITS) | (Math.floor(y[centre] / side) & KEY_MASK);
      const key = (row << KEY_BITS) | (Math.floor(x[centre] / side) & KEY_MASK);
      // Neighbours mostly come in a row, and then need no look-up.
      if (key !== latestKey) first = firsts.get(key) ?? NO_CENTRE;
      latestKey = key;
      if (first === NO_CENTRE) {
        first = centre;
        firsts.set(key, first);
        next[first] = NO_CENTRE;
      } else {
        next[centre] = next[first];
        next[first] = centre;
      }
    }
    return firsts.values();
  }

  /** It holds all the circles of a group. */
  areaOf(first: number): Area {
    const { x, y, radius, next } = this;
    let [minX, minY, maxX, maxY, leave] = [x[first], y[first], x[first], y[first], radius[first]];
    for (let centre = next[first]; centre !== NO_CENTRE; centre = next[centre]) {
      minX = Math.min(minX, x[centre]);
      minY = Math.min(minY, y[centre]);
      maxX = Math.max(maxX, x[centre]);
      maxY = Math.max(maxY, y[centre]);
      leave = Math.max(leave, radius[centre]);
    }
    return { box: { minX, minY, maxX, maxY }, leave };
  }
}
