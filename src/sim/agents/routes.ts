import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { type Box, lengthOf, segmentTouchesBox } from '../../core/geometry.js';
import { SPOT_SIZE, type Spot } from '../../nav/spot.js';

/** A waypoint is a spot, and then the length of the route beyond it. */
export const WAYPOINT_SIZE = 4;
export const LENGTH_BEYOND = 3;

const INITIAL_NUMBERS = 64 * WAYPOINT_SIZE;

/** What another thread needs in order to follow the routes. */
export interface SharedRoutes {
  readonly points: Float64Array;
  /** By slot: where its next waypoint is in `points`, and where its last one ends. */
  readonly next: Int32Array;
  readonly end: Int32Array;
}

/** The waypoints still ahead of each agent, in one array that is compacted when it fills. */
export class Routes implements SharedRoutes {
  points: Float64Array = sharedArray(Float64Array, INITIAL_NUMBERS);
  next: Int32Array = sharedArray(Int32Array, 0);
  end: Int32Array = sharedArray(Int32Array, 0);
  /** By slot: the least x and y and then the greatest, of its route as it was given. */
  private bounds = new Float64Array(0);
  private used = 0;

  reserve(slots: number): void {
    if (slots <= this.next.length) return;
    this.next = sharedGrown(this.next, slots);
    this.end = sharedGrown(this.end, slots);
    this.bounds = grown(this.bounds, 4 * this.end.length);
  }

  has(slot: number): boolean {
    return this.next[slot] < this.end[slot];
  }

  countAhead(slot: number): number {
    return (this.end[slot] - this.next[slot]) / WAYPOINT_SIZE;
  }

  /** Writes them as packed spots. */
  copyAhead(slot: number, out: Float64Array, first: number): Float64Array {
    for (let from = this.next[slot], to = first; from < this.end[slot]; from += WAYPOINT_SIZE, to += SPOT_SIZE) {
      for (let axis = 0; axis < SPOT_SIZE; axis++) out[to + axis] = this.points[from + axis];
    }
    return out;
  }

  lastOf(slot: number, out: Spot): Spot {
    return out.read(this.points, this.end[slot] - WAYPOINT_SIZE);
  }

  lengthFrom(slot: number, { x, y }: Spot): number {
    const at = this.next[slot];
    return lengthOf(this.points[at] - x, this.points[at + 1] - y) + this.points[at + LENGTH_BEYOND];
  }

  /** Whether the way from (x, y) along the waypoints ahead touches a box grown by `margin`. */
  touches(slot: number, x: number, y: number, box: Box, margin: number): boolean {
    const { points, bounds, next, end } = this;
    if (!this.has(slot)) return false;
    if (Math.min(x, bounds[4 * slot]) > box.maxX + margin || Math.max(x, bounds[4 * slot + 2]) < box.minX - margin)
      return false;
    if (Math.min(y, bounds[4 * slot + 1]) > box.maxY + margin || Math.max(y, bounds[4 * slot + 3]) < box.minY - margin)
      return false;
    if (segmentTouchesBox(x, y, points[next[slot]], points[next[slot] + 1], box, margin)) return true;
    const [west, east] = [box.minX - margin, box.maxX + margin];
    for (let to = next[slot] + WAYPOINT_SIZE, from = next[slot]; to < end[slot]; from = to, to += WAYPOINT_SIZE) {
      if ((points[from] < west && points[to] < west) || (points[from] > east && points[to] > east)) continue;
      if (segmentTouchesBox(points[from], points[from + 1], points[to], points[to + 1], box, margin)) return true;
    }
    return false;
  }

  clear(slot: number): void {
    this.next[slot] = 0;
    this.end[slot] = 0;
  }

  /** `spots` are packed. Lengths are summed from the far end, so that a restored route has the very same ones. */
  set(slot: number, spots: ArrayLike<number>, begin: number, end: number): void {
    const numbers = ((end - begin) / SPOT_SIZE) * WAYPOINT_SIZE;
    this.clear(slot);
    if (this.used + numbers > this.points.length) this.compact(numbers);
    this.next[slot] = this.used;
    this.used += numbers;
    this.end[slot] = this.used;
    const { points } = this;
    const bounds = this.bounds.fill(Infinity, 4 * slot, 4 * slot + 2).fill(-Infinity, 4 * slot + 2, 4 * slot + 4);
    let beyond = 0;
    for (let from = end - SPOT_SIZE, to = this.used - WAYPOINT_SIZE; from >= begin; from -= SPOT_SIZE) {
      for (let axis = 0; axis < SPOT_SIZE; axis++) points[to + axis] = spots[from + axis];
      for (let axis = 0; axis < 2; axis++) {
        bounds[4 * slot + axis] = Math.min(bounds[4 * slot + axis], spots[from + axis]);
        bounds[4 * slot + 2 + axis] = Math.max(bounds[4 * slot + 2 + axis], spots[from + axis]);
      }
      points[to + LENGTH_BEYOND] = beyond;
      if (from > begin)
        beyond += lengthOf(spots[from] - spots[from - SPOT_SIZE], spots[from + 1] - spots[from + 1 - SPOT_SIZE]);
      to -= WAYPOINT_SIZE;
    }
  }

  /** The shared array is kept if it can be, since it is freed only when every worker that saw it has collected garbage. */
  private compact(extra: number): void {
    const { next, end } = this;
    const old = this.points.slice(0, this.used);
    // Room in step with the slots as well, since each compaction goes through them all.
    const wanted = 2 * next.reduce((sum, begin, slot) => sum + end[slot] - begin, extra) + next.length;
    if (wanted > this.points.length) this.points = sharedArray(Float64Array, Math.max(wanted, 2 * this.points.length));
    const { points } = this;
    let used = 0;
    for (let slot = 0; slot < next.length; slot++) {
      const begin = next[slot];
      next[slot] = used;
      for (let at = begin; at < end[slot]; at++) points[used++] = old[at];
      end[slot] = used;
    }
    this.used = used;
  }
}
