import type { Cells } from '../grid/cells.js';
import { cellX, cellY, FIRST_DIAGONAL, packCell, STEP_X, STEP_Y } from '../grid/directions.js';
import { HIGHEST_COST, OPEN_ROWS, SECTOR_MASK, SECTOR_SIDE } from '../grid/tile.js';
import * as layout from './tile-layout.js';
import { slabOf, type TileView, valueAt, wordOf } from './tile-memory.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BEYOND, BORDER, BORDER_CELLS, CELLS, MAX_VALUE, NO_VALUE, OPEN, OPEN_ENDS, RECIPE_WORDS, RIMMED } = layout;
const SIDE = SECTOR_SIDE;
/** Flipping this bit of a border cell's number gives the cell that faces it. */
export const OPPOSITE_SIDE = 2 * SIDE;

/** Seeds are rounded up to this share of the cheapest step, so that they repeat. It bends a border's headings by 4 degrees at most. */
const SEED_GRAIN = 1 / 16;

/** A tile as one field uses it. */
export interface Placement {
  readonly tile: number;
  /** What the field adds to the tile's values. Cells in sight of the target go without. */
  readonly offset: number;
  /** Whether flow that leaves the tile may come back to it, so that changing it alone could close a loop. */
  isCircular: boolean;
}

/** By sector key, which is a sector's column and row packed like a cell's. They are in the order of their first building. */
export type Placements = Map<number, Placement>;

/** Everything that a tile depends on. Fill it in, `seal` it, and it has the tile's key. */
export class Recipe {
  readonly words = new Int32Array(RECIPE_WORDS);
  readonly costs = new Uint8Array(this.words.buffer, 4 * layout.COSTS, SIDE * SIDE);
  readonly seeds = this.words.subarray(layout.SEEDS, layout.SEEDS + BORDER_CELLS);
  readonly sources = this.words.subarray(layout.SOURCES, layout.SOURCES + SIDE);
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  /** What `seal` took off the seeds, or `load` put back. */
  offset = 0.5;
  keyLow = 0;
  keyHigh = 0;
  /** The seeds in the field's own terms, with Infinity for none. */
  private readonly fieldSeeds = new Float64Array(BORDER_CELLS);
  private readonly offeredAt = new Int32Array(BORDER_CELLS);

  clear(cheapestCost: number): void {
    this.words.fill(0, layout.SOURCES + SIDE, layout.CHEAPEST_COST);
    this.fieldSeeds.fill(Infinity);
    this.words[layout.CHEAPEST_COST] = cheapestCost;
  }

  /** Starts from what a placed tile was built from. */
  load(view: TileView, placement: Placement): void {
    const { seeds, fieldSeeds } = this;
    this.words.set(recipeOf(view, placement.tile));
    // Seeds compete with sources as they are, however far the field has lifted the tile since.
    const offset = hasAnyBit(this.sources) ? 0 : placement.offset;
    this.offset = offset;
    for (let at = 0; at < BORDER_CELLS; at++) fieldSeeds[at] = seeds[at] < 0 ? Infinity : seeds[at] + offset;
  }

  /** The cheapest cost must be there already. */
  readGround(cells: Cells, sectorKey: number): void {
    const { words, costs } = this;
    const left = cellX(sectorKey) * SIDE;
    const top = cellY(sectorKey) * SIDE;
    for (let row = 0; row < RIMMED; ) {
      const y = top + row - 1;
      const west = openRowAt(cells, left - SIDE, y);
      const own = openRowAt(cells, left, y);
      const east = openRowAt(cells, left + SIDE, y);
      for (let down = 0; down < (y === top ? SIDE : 1); down++, row++) {
        words[OPEN + row] = own < 0 ? 0 : cells.words[own + down];
        const westEnd = west < 0 ? 0 : cells.words[west + down] >>> (SIDE - 1);
        words[OPEN_ENDS + row] = westEnd | (east < 0 ? 0 : (cells.words[east + down] & 1) << 1);
      }
    }
    const tile = cells.table[cells.sectorAt(left, top)];
    const hasCosts = cells.words[tile + HIGHEST_COST] > words[layout.CHEAPEST_COST];
    // A cell's cost is the low byte of its word.
    if (hasCosts) costs.set(cells.words.subarray(tile, tile + SIDE * SIDE));
    else if (words[layout.HAS_COSTS] !== 0) costs.fill(0);
    words[layout.HAS_COSTS] = Number(hasCosts);
  }

  /** Of any of the rimmed cells. */
  isOpen(cell: number): boolean {
    const row = (cell / RIMMED) | 0;
    const x = cell - row * RIMMED - 1;
    if (x < 0 || x === SIDE) return (this.words[OPEN_ENDS + row] & (x < 0 ? 1 : 2)) !== 0;
    return ((this.words[OPEN + row] >> x) & 1) !== 0;
  }

  dropSeedsUnderWalls(): void {
    for (let at = 0; at < BORDER_CELLS; at++) if (!this.isOpen(BEYOND[at])) this.fieldSeeds[at] = Infinity;
  }

  /** Seeds the border from the tiles around `sectorKey`. With `filled`, only those cells for which that tile has no value. */
  takeSeeds(view: TileView, placements: Placements, sectorKey: number, filled?: number): void {
    const { offeredAt, fieldSeeds } = this;
    let count = 0;
    let least = Infinity;
    for (let side = 0; side < FIRST_DIAGONAL; side++) {
      const neighbour = placements.get(sectorKey + packCell(STEP_X[side], STEP_Y[side]));
      if (neighbour === undefined) continue;
      const slab = slabOf(view, neighbour.tile);
      const cells = wordOf(neighbour.tile) + CELLS;
      for (let at = side * SIDE; at < (side + 1) * SIDE; at++) {
        const value = slab[cells + 2 * BORDER[at ^ OPPOSITE_SIDE]];
        if (value === NO_VALUE || (filled !== undefined && valueAt(view, filled, BORDER[at]) !== NO_VALUE)) continue;
        fieldSeeds[at] = value + neighbour.offset;
        if (fieldSeeds[at] < least) least = fieldSeeds[at];
        offeredAt[count++] = at;
      }
    }
    // Upward, so that a step across the border still goes downhill.
    const grain = SEED_GRAIN * layout.VALUE_PARTS * this.words[layout.CHEAPEST_COST];
    for (let index = 0; index < count; index++) {
      const at = offeredAt[index];
      fieldSeeds[at] = least + Math.ceil((fieldSeeds[at] - least) / grain) * grain;
    }
  }

  /** Says that the sources are in sight of the target's cell, or with no `eye` that they are goals. */
  setEye(eye: number | undefined, sectorKey: number): void {
    const hasSight = eye !== undefined && hasAnyBit(this.sources);
    this.words[layout.HAS_SIGHT] = Number(hasSight);
    this.words[layout.EYE_X] = hasSight ? cellX(eye) - cellX(sectorKey) * SIDE : 0;
    this.words[layout.EYE_Y] = hasSight ? cellY(eye) - cellY(sectorKey) * SIDE : 0;
  }

  isThatOf(view: TileView, tile: number): boolean {
    return recipeOf(view, tile).every((word, at) => word === this.words[at]);
  }

  /** Takes the least seed off them all, unless sources tie the values down, and works out the key. */
  seal(): void {
    const { fieldSeeds, seeds } = this;
    let least = hasAnyBit(this.sources) ? 0 : Infinity;
    for (let at = 0; at < BORDER_CELLS; at++) if (fieldSeeds[at] < least) least = fieldSeeds[at];
    const offset = least < Infinity ? least : 0;
    for (let at = 0; at < BORDER_CELLS; at++) {
      seeds[at] = fieldSeeds[at] < Infinity ? Math.min(fieldSeeds[at] - offset, MAX_VALUE) : NO_VALUE;
    }
    this.offset = offset;
    this.hash();
  }

  /** 64 bits. The high half digests every state that the low half passes through, so they do not collide together. */
  hash(): void {
    const { words } = this;
    let low = 0x243f_6a88;
    let high = 0x1319_8a2e;
    const length = words[layout.HAS_COSTS] === 0 ? layout.COSTS : RECIPE_WORDS;
    for (let at = 0; at < length; at++) {
      low = Math.imul(low ^ words[at], 0x21f0_aaad);
      low ^= low >>> 15;
      high = Math.imul(high ^ low, 0x735a_2d97);
      high ^= high >>> 16;
    }
    this.keyLow = low;
    this.keyHigh = high;
  }
}

export function recipeOf(view: TileView, tile: number): Int32Array {
  const start = wordOf(tile) + layout.RECIPE;
  return slabOf(view, tile).subarray(start, start + RECIPE_WORDS);
}

/** Where the terrain has the open bits of the sector's row that holds a cell, or -1 outside the map. */
function openRowAt(cells: Cells, x: number, y: number): number {
  return cells.contains(x, y) ? cells.table[cells.sectorAt(x, y)] + OPEN_ROWS + (y & SECTOR_MASK) : -1;
}

export function hasAnyBit(rows: Int32Array): boolean {
  let bits = 0;
  for (let y = 0; y < SIDE; y++) bits |= rows[y];
  return bits !== 0;
}
