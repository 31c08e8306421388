// Finds the sleeping bodies round a point, on any thread. A search only marks them, so that threads can search together.
import { lowestBit } from '../../core/bits.js';
import { IdTable } from '../../core/id-table.js';

export const NONE = -1;
export const LEVELS = 16;
/** A block of the lowest level holds bodies up to this radius. Each level doubles it. */
export const FIRST_LEVEL_RADIUS = 0.5;
/** Small enough that a passer-by brings few bystanders into the tick, and large enough that it searches few blocks. */
const SIDE_PER_RADIUS = 16;
/** A search that would cover more blocks than this, besides one for each sleeper, takes the whole level. */
const MAX_EMPTY_BLOCKS = 10_000;
/** Of a block, so many are each tried for their distance. A fuller one is taken whole, and then costs later searches nothing. */
const MAX_TRIED = 6;
/** A district is so many blocks a side, as a power of 2, and so many districts fit across. */
const BLOCKS_PER_DISTRICT_BITS = 2;
const DISTRICT_BITS = 6;
export const DISTRICTS = 1 << (2 * DISTRICT_BITS);
const COORDINATE_BITS = 14;
const COORDINATE_MASK = (1 << COORDINATE_BITS) - 1;
/** A run is so many slots, as a power of 2. Only the runs that have a mark are gone through for marks. */
export const RUN_BITS = 5;
/** A slot's mark. The second is for the first slot of a block that has been taken whole. */
const TAKEN = 1;
const BLOCK_TAKEN = 2;

export interface SleeperTables {
  /** The entries of an `IdTable`: the first slot of each block, by its key. */
  readonly heads: Int32Array;
  /** By slot: the next of its block, in ascending order, and where it is. */
  readonly next: Int32Array;
  readonly points: Float64Array;
  /** By slot: one more than its level, or 0 if it is no sleeper. */
  readonly levels: Uint8Array;
  readonly marks: Uint8Array;
  readonly markedRuns: Uint8Array;
  /** For each district, how many sleep there, which spares most look-ups. Districts repeat, and all levels share them. */
  readonly districtCounts: Int32Array;
  readonly count: number;
  /** A bit for each. */
  readonly levelsInUse: number;
}

/** The x, y and reach of a search, and then the west, north, east and south of it. As arguments, V8 would box each. */
const around = new Float64Array(3);
const box = new Float64Array(4);

export class SleeperSearch {
  count: number;
  protected readonly heads: IdTable;
  protected next: Int32Array;
  protected points: Float64Array;
  protected levels: Uint8Array;
  protected marks: Uint8Array;
  protected markedRuns: Uint8Array;
  protected readonly districtCounts: Int32Array;
  protected levelsInUse: number;

  constructor(tables: SleeperTables) {
    this.count = tables.count;
    this.heads = new IdTable(tables.heads);
    this.next = tables.next;
    this.points = tables.points;
    this.levels = tables.levels;
    this.marks = tables.marks;
    this.markedRuns = tables.markedRuns;
    this.districtCounts = tables.districtCounts;
    this.levelsInUse = tables.levelsInUse;
  }

  /** Marks all whose edge is within `reach` of (x, y) along both axes, and some more where they are crowded. */
  markAround(x: number, y: number, reach: number): void {
    around[0] = x;
    around[1] = y;
    around[2] = reach;
    this.searchLevels();
  }

  private searchLevels(): void {
    const x = around[0];
    const y = around[1];
    for (let left = this.levelsInUse; left !== 0; left &= left - 1) {
      const level = lowestBit(left);
      const perUnit = 1 / sideOf(level);
      const range = around[2] + radiusOf(level);
      box[0] = x - range;
      box[1] = y - range;
      box[2] = x + range;
      box[3] = y + range;
      const west = Math.floor(box[0] * perUnit);
      const north = Math.floor(box[1] * perUnit);
      const east = box[2] * perUnit;
      const south = box[3] * perUnit;
      if ((east - west) * (south - north) > this.count + MAX_EMPTY_BLOCKS) this.markLevel(level);
      else
        for (let row = north; row <= south; row++) {
          for (let column = west; column <= east; column++) this.searchBlock(keyOf(level, column, row));
        }
    }
  }

  private markLevel(level: number): void {
    for (let slot = 0; slot < this.levels.length; slot++) if (this.levels[slot] === level + 1) this.markIfInBox(slot);
  }

  private searchBlock(key: number): void {
    if (this.districtCounts[districtOf(key)] === 0) return;
    const head = this.heads.get(key);
    const { next, marks } = this;
    if (head === undefined || marks[head] === BLOCK_TAKEN) return;
    let slot = head;
    for (let tried = 0; slot !== NONE && tried < MAX_TRIED; slot = next[slot], tried++) this.markIfInBox(slot);
    if (slot === NONE) return;
    for (slot = head; slot !== NONE; slot = next[slot]) this.mark(slot);
    // Last, since the thread may die before it has marked them all.
    marks[head] = BLOCK_TAKEN;
  }

  private markIfInBox(slot: number): void {
    const x = this.points[2 * slot];
    const y = this.points[2 * slot + 1];
    if (x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3]) this.mark(slot);
  }

  /** A write would take the cache line from the other threads, even if it changed nothing. */
  private mark(slot: number): void {
    if (this.marks[slot] !== 0) return;
    if (this.markedRuns[slot >> RUN_BITS] === 0) this.markedRuns[slot >> RUN_BITS] = 1;
    this.marks[slot] = TAKEN;
  }
}

function radiusOf(level: number): number {
  return FIRST_LEVEL_RADIUS * (1 << level);
}

export function sideOf(level: number): number {
  return SIDE_PER_RADIUS * radiusOf(level);
}

/** Blocks that lie very far apart may share a key, which costs only time. */
export function keyOf(level: number, column: number, row: number): number {
  return (((level << COORDINATE_BITS) | (row & COORDINATE_MASK)) << COORDINATE_BITS) | (column & COORDINATE_MASK);
}

export function districtOf(key: number): number {
  const mask = (1 << DISTRICT_BITS) - 1;
  const row = (key >> (COORDINATE_BITS + BLOCKS_PER_DISTRICT_BITS)) & mask;
  return (row << DISTRICT_BITS) | ((key >> BLOCKS_PER_DISTRICT_BITS) & mask);
}
