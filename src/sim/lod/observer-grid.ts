// Finds the tier that the observers give a position, without going through them all.
import { grown } from '../../core/arrays.js';
import { nthSmallest } from '../../core/select.js';
import type { Vector3 } from '../../nav/vector.js';
import { type LodSettings, TIER } from '../state/settings.js';

/** The cells repeat in both directions, which only adds observers that turn out to be too far. */
const SIDE_BITS = 6;
const SIDE_MASK = (1 << SIDE_BITS) - 1;
const CELLS = 1 << (2 * SIDE_BITS);
/** An observer of the usual range is listed in about 30 cells. */
const CELLS_PER_RANGE = 2;
/** The usual range is the one that this share of the observers are within. */
const DEFAULT_SHARE = 0.75;
/** An observer's numbers: its position, and the squares of its two distances. */
const RECORD_SIZE = 5;
// V8 folds a module's own constants into its code, and not imported ones.
const { near: NEAR, mid: MID, far: FAR } = TIER;

interface ObserverRange {
  readonly at: readonly number[];
  readonly near?: number;
  readonly far?: number;
}

/** A distance that an observer takes from the world yields to one of its own. */
export function nearRangeOf({ near, far = Infinity }: ObserverRange, lod: LodSettings): number {
  return near ?? Math.min(lod.near, far);
}

export function farRangeOf(observer: ObserverRange, lod: LodSettings): number {
  return Math.max(observer.far ?? lod.far, nearRangeOf(observer, lod));
}

export class ObserverGrid {
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  /** After `tierAt`, if asked for: the square of the distance to the nearest observer in range. */
  squaredDistance = 0.5;
  private records = new Float64Array(0);
  private ranges = new Float32Array(0);
  private readonly starts = new Int32Array(CELLS + 1);
  private entries = new Int32Array(0);
  private cellsPerUnit = 0.5;
  private squaredStretch = 0.5;

  fill(observers: ReadonlyMap<number, ObserverRange>, lod: LodSettings): void {
    const { starts } = this;
    if (this.records.length < observers.size * RECORD_SIZE)
      this.records = grown(this.records, observers.size * RECORD_SIZE);
    const { records } = this;
    if (this.ranges.length < observers.size) this.ranges = grown(this.ranges, observers.size);
    let end = 0;
    for (const each of observers.values()) {
      const ownNear = nearRangeOf(each, lod);
      const ownFar = farRangeOf(each, lod);
      this.ranges[end / RECORD_SIZE] = ownFar;
      for (let axis = 0; axis < 3; axis++) records[end++] = each.at[axis];
      records[end++] = ownNear * ownNear;
      records[end++] = ownFar * ownFar;
    }
    // A few that see the whole map must not widen the cells of the rest.
    const usualRange = nthSmallest(this.ranges.subarray(0, observers.size), Math.floor(DEFAULT_SHARE * observers.size));
    this.cellsPerUnit = CELLS_PER_RANGE / Math.max(usualRange, 1);
    this.squaredStretch = (1 + lod.hysteresis) * (1 + lod.hysteresis);

    starts.fill(0);
    for (let at = 0; at < end; at += RECORD_SIZE) this.cover(at, false);
    for (let cell = 1; cell <= CELLS; cell++) starts[cell] += starts[cell - 1];
    if (this.entries.length < starts[CELLS]) this.entries = grown(this.entries, starts[CELLS]);
    for (let at = 0; at < end; at += RECORD_SIZE) this.cover(at, true);
  }

  /** An agent keeps its present tier a little further out than it would get it. */
  tierAt({ x, y, height }: Vector3, present: number, wantsDistance: boolean): number {
    const { records, entries, starts, cellsPerUnit } = this;
    const cell = cellAt(Math.floor(x * cellsPerUnit), Math.floor(y * cellsPerUnit));
    const nearStretch = present === NEAR ? this.squaredStretch : 1;
    const farStretch = present === FAR ? 1 : this.squaredStretch;
    let tier: number = FAR;
    let least = Infinity;
    for (let entry = starts[cell]; entry < starts[cell + 1]; entry++) {
      const at = entries[entry];
      const apartX = records[at] - x;
      const apartY = records[at + 1] - y;
      const apartHeight = records[at + 2] - height;
      const squared = apartX * apartX + apartY * apartY + apartHeight * apartHeight;
      if (squared > records[at + 4] * farStretch) continue;
      if (squared < least) least = squared;
      if (squared <= records[at + 3] * nearStretch) tier = NEAR;
      else if (tier === FAR) tier = MID;
      if (tier === NEAR && !wantsDistance) break;
    }
    this.squaredDistance = least;
    return tier;
  }

  /** Counts an observer in each cell that it reaches or, once the counts are totals, lists it there. */
  private cover(at: number, lists: boolean): void {
    const { records, starts, entries, cellsPerUnit } = this;
    const range = Math.sqrt(records[at + 4] * this.squaredStretch);
    const west = Math.floor((records[at] - range) * cellsPerUnit);
    const north = Math.floor((records[at + 1] - range) * cellsPerUnit);
    // Counted from 0, since a cell's own number may be too large to add 1 to.
    const columns = Math.min(Math.floor((records[at] + range) * cellsPerUnit) - west, SIDE_MASK) + 1;
    const rows = Math.min(Math.floor((records[at + 1] + range) * cellsPerUnit) - north, SIDE_MASK) + 1;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const cell = cellAt((west & SIDE_MASK) + column, (north & SIDE_MASK) + row);
        if (lists) entries[--starts[cell]] = at;
        else starts[cell]++;
      }
    }
  }
}

function cellAt(column: number, row: number): number {
  return ((row & SIDE_MASK) << SIDE_BITS) | (column & SIDE_MASK);
}
