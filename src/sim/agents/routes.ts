import { grown } from '../../core/arrays.js';
import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { SPOT_SIZE } from '../../nav/spot.js';

const INITIAL_NUMBERS = 64 * SPOT_SIZE;

/** The waypoints still ahead of each agent, as packed spots in one array that is compacted when it fills. */
export class Routes {
  points = new Float64Array(INITIAL_NUMBERS);
  /** By slot: where its next waypoint is in `points`, and where its last one ends. */
  next = new Int32Array(0);
  end = new Int32Array(0);
  /** By slot: the least x and y and then the greatest, of its route as it was given. */
  private bounds = new Float64Array(0);
  private used = 0;

  reserve(slots: number): void {
    if (slots <= this.next.length) return;
    this.next = grown(this.next, slots);
    this.end = grown(this.end, slots);
    this.bounds = grown(this.bounds, 4 * this.end.length);
  }

  has(slot: number): boolean {
    return this.next[slot] < this.end[slot];
  }

  ahead(slot: number): Float64Array {
    return this.points.subarray(this.next[slot], this.end[slot]);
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
    for (let to = next[slot] + SPOT_SIZE, from = next[slot]; to < end[slot]; from = to, to += SPOT_SIZE) {
      if ((points[from] < west && points[to] < west) || (points[from] > east && points[to] > east)) continue;
      if (segmentTouchesBox(points[from], points[from + 1], points[to], points[to + 1], box, margin)) return true;
    }
    return false;
  }

  clear(slot: number): void {
    this.next[slot] = 0;
    this.end[slot] = 0;
  }

  set(slot: number, source: Float64Array, begin: number, end: number): void {
    this.clear(slot);
    if (this.used + end - begin > this.points.length) this.compact(end - begin);
    this.next[slot] = this.used;
    for (let at = begin; at < end; at++) this.points[this.used++] = source[at];
    this.end[slot] = this.used;
    const bounds = this.bounds.fill(Infinity, 4 * slot, 4 * slot + 2).fill(-Infinity, 4 * slot + 2, 4 * slot + 4);
    for (let at = begin; at < end; at += SPOT_SIZE) {
      for (let axis = 0; axis < 2; axis++) {
        bounds[4 * slot + axis] = Math.min(bounds[4 * slot + axis], source[at + axis]);
        bounds[4 * slot + 2 + axis] = Math.max(bounds[4 * slot + 2 + axis], source[at + axis]);
      }
    }
  }

  private compact(extra: number): void {
    const { points, next, end } = this;
    const live = next.reduce((sum, begin, slot) => sum + end[slot] - begin, extra);
    // Room in step with the slots as well, since each compaction goes through them all.
    this.points = new Float64Array(2 * live + next.length + INITIAL_NUMBERS);
    this.used = 0;
    for (let slot = 0; slot < next.length; slot++) this.set(slot, points, next[slot], end[slot]);
  }
}
