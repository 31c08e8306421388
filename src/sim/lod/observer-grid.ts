// A uniform grid over the observers, which finds the tier of a position without checking every observer.
import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { nthSmallest } from '../../core/select.js';
import type { Vector3 } from '../../nav/vector.js';
import { type LodSettings, TIER } from '../state/settings.js';

/** The grid wraps in both directions, which only adds candidates that turn out to be too far away. */
const SIDE_BITS = 6;
const SIDE_MASK = (1 << SIDE_BITS) - 1;
const CELLS = 1 << (2 * SIDE_BITS);
/** An observer of the typical range is listed in about 30 cells. */
const CELLS_PER_RANGE = 2;
/** The typical range is this quantile of the observers' ranges. */
const TYPICAL_QUANTILE = 0.75;
/** An observer's record: its position, and the squares of its near and far ranges. */
const RECORD_SIZE = 5;
// V8 folds a module's own constants into its code, and not imported ones.
const { near: NEAR, mid: MID, far: FAR } = TIER;

interface ObserverRange {
  readonly at: readonly number[];
  readonly near?: number;
  readonly far?: number;
}

/** An observer's own range overrides a default of the world that conflicts with it. */
export function nearRangeOf({ near, far = Infinity }: ObserverRange, lod: LodSettings): number {
  return near ?? Math.min(lod.near, far);
}

export function farRangeOf(observer: ObserverRange, lod: LodSettings): number {
  return Math.max(observer.far ?? lod.far, nearRangeOf(observer, lod));
}

export interface SharedObserverGrid {
  readonly records: Float64Array;
  readonly starts: Int32Array;
  readonly entries: Int32Array;
  readonly cellsPerUnit: number;
  readonly squaredHysteresis: number;
}

export class ObserverGrid {
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  /** Set by `tierAt` with `wantsDistance`: the squared distance to the nearest observer in range. */
  squaredDistance = 0.5;
  private records: Float64Array;
  private ranges = new Float32Array(0);
  private readonly starts: Int32Array;
  private entries: Int32Array;
  private cellsPerUnit = 0.5;
  private squaredHysteresis = 0.5;

  /** Given another's, it is only for look-ups. */
  constructor(shared?: SharedObserverGrid) {
    this.records = shared?.records ?? new Float64Array(0);
    this.starts = shared?.starts ?? sharedArray(Int32Array, CELLS + 1);
    this.entries = shared?.entries ?? new Int32Array(0);
    this.cellsPerUnit = shared?.cellsPerUnit ?? 0;
    this.squaredHysteresis = shared?.squaredHysteresis ?? 0;
  }

  share(): SharedObserverGrid {
    const { records, starts, entries, cellsPerUnit, squaredHysteresis } = this;
    return { records, starts, entries, cellsPerUnit, squaredHysteresis };
  }

  fill(observers: ReadonlyMap<number, ObserverRange>, lod: LodSettings): void {
    const { starts } = this;
    if (this.records.length < observers.size * RECORD_SIZE)
      this.records = sharedGrown(this.records, observers.size * RECORD_SIZE);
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
    // A few observers that see the whole map must not widen the cells for the rest.
    const typicalRange = nthSmallest(
      this.ranges.subarray(0, observers.size),
      Math.floor(TYPICAL_QUANTILE * observers.size),
    );
    this.cellsPerUnit = CELLS_PER_RANGE / Math.max(typicalRange, 1);
    this.squaredHysteresis = (1 + lod.hysteresis) * (1 + lod.hysteresis);

    starts.fill(0);
    for (let at = 0; at < end; at += RECORD_SIZE) this.rasterize(at, false);
    for (let cell = 1; cell <= CELLS; cell++) starts[cell] += starts[cell - 1];
    if (this.entries.length < starts[CELLS]) this.entries = sharedGrown(this.entries, starts[CELLS]);
    for (let at = 0; at < end; at += RECORD_SIZE) this.rasterize(at, true);
  }

  /** Hysteresis: an agent keeps its current tier a little further out than it would gain it. */
  tierAt({ x, y, height }: Vector3, currentTier: number, wantsDistance: boolean): number {
    const { records, entries, starts, cellsPerUnit } = this;
    const cell = cellAt(Math.floor(x * cellsPerUnit), Math.floor(y * cellsPerUnit));
    const nearFactor = currentTier === NEAR ? this.squaredHysteresis : 1;
    const farFactor = currentTier === FAR ? 1 : this.squaredHysteresis;
    let tier: number = FAR;
    let minSquared = Infinity;
    for (let entry = starts[cell]; entry < starts[cell + 1]; entry++) {
      const at = entries[entry];
      const apartX = records[at] - x;
      const apartY = records[at + 1] - y;
      const apartHeight = records[at + 2] - height;
      const squared = apartX * apartX + apartY * apartY + apartHeight * apartHeight;
      if (squared > records[at + 4] * farFactor) continue;
      if (squared < minSquared) minSquared = squared;
      if (squared <= records[at + 3] * nearFactor) tier = NEAR;
      else if (tier === FAR) tier = MID;
      if (tier === NEAR && !wantsDistance) break;
    }
    this.squaredDistance = minSquared;
    return tier;
  }

  /** One pass of a counting sort: counts an observer in each cell that it reaches or, with `inserts`, lists it there. */
  private rasterize(at: number, inserts: boolean): void {
    const { records, starts, entries, cellsPerUnit } = this;
    const range = Math.sqrt(records[at + 4] * this.squaredHysteresis);
    const west = Math.floor((records[at] - range) * cellsPerUnit);
    const north = Math.floor((records[at + 1] - range) * cellsPerUnit);
    // Counted from 0, since a cell's own number may be too large to add 1 to.
    const columns = Math.min(Math.floor((records[at] + range) * cellsPerUnit) - west, SIDE_MASK) + 1;
    const rows = Math.min(Math.floor((records[at + 1] + range) * cellsPerUnit) - north, SIDE_MASK) + 1;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const cell = cellAt((west & SIDE_MASK) + column, (north & SIDE_MASK) + row);
        if (inserts) entries[--starts[cell]] = at;
        else starts[cell]++;
      }
    }
  }
}

function cellAt(column: number, row: number): number {
  return ((row & SIDE_MASK) << SIDE_BITS) | (column & SIDE_MASK);
}
