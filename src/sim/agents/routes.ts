import { grown } from '../../core/arrays.js';
import { SPOT_SIZE } from '../../nav/spot.js';

const INITIAL_NUMBERS = 64 * SPOT_SIZE;

/** The waypoints still ahead of each agent, as packed spots in one array that is compacted when it fills. */
export class Routes {
  points = new Float64Array(INITIAL_NUMBERS);
  /** By slot: where its next waypoint is in `points`, and where its last one ends. */
  next = new Int32Array(0);
  end = new Int32Array(0);
  private used = 0;

  reserve(slots: number): void {
    if (slots <= this.next.length) return;
    this.next = grown(this.next, slots);
    this.end = grown(this.end, slots);
  }

  has(slot: number): boolean {
    return this.next[slot] < this.end[slot];
  }

  ahead(slot: number): Float64Array {
    return this.points.subarray(this.next[slot], this.end[slot]);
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
