import type { Cells } from '../grid/cells.js';
import { cellX, cellY, FIRST_DIAGONAL, packCell, STEP_X, STEP_Y } from '../grid/directions.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import { WALL } from '../obstacle.js';
import * as layout from './tile-layout.js';
import { slabOf, type TileView, wordOf } from './tile-memory.js';

// Copies that V8 folds.
const { BEYOND, BORDER, BORDER_CELLS, CELLS, NO_VALUE, RECIPE_WORDS, RIMMED, RIMMED_CELLS } = layout;
const SIDE = SECTOR_SIDE;

/** Seeds are rounded up to this share of the cheapest step, so that they repeat. It bends a border's headings by 4 degrees at most. */
const SEED_GRAIN = 1 / 16;

/** A tile as one field uses it. */
export interface Placement {
  readonly tile: number;
  /** What the field adds to the tile's values. */
  readonly offset: number;
  /** Whether flow that leaves the tile may come back to it, so that changing it alone could close a loop. */
  isCircular: boolean;
}

/** By place, which is a sector's column and row packed like a cell's. They are in the order of their first building. */
export type Placements = Map<number, Placement>;

/** Everything that a tile depends on. Fill it in, `seal` it, and it has the tile's key. */
export class Recipe {
  readonly words = new Int32Array(RECIPE_WORDS);
  readonly costs = new Uint8Array(this.words.buffer, 4 * layout.COSTS, RIMMED_CELLS);
  readonly seeds = this.words.subarray(layout.SEEDS, layout.SEEDS + BORDER_CELLS);
  readonly sources = this.words.subarray(layout.SOURCES, layout.SOURCES + SIDE);
  readonly offLane = this.words.subarray(layout.OFF_LANE, layout.OFF_LANE + SIDE);
  /** What `seal` took off the seeds. */
  offset = 0.5;
  keyLow = 0;
  keyHigh = 0;
  /** The seeds in the field's own terms, with Infinity for none. */
  private readonly fieldSeeds = new Float64Array(BORDER_CELLS);
  private readonly offered = new Float64Array(BORDER_CELLS);

  clear(cheapestCost: number): void {
    this.offLane.fill(0);
    this.fieldSeeds.fill(Infinity);
    this.words[layout.CHEAPEST_COST] = cheapestCost;
  }

  /** Starts from what a placed tile was built from. */
  load(view: TileView, { tile, offset }: Placement): void {
    const { seeds, fieldSeeds } = this;
    this.words.set(recipeOf(view, tile));
    for (let at = 0; at < BORDER_CELLS; at++) fieldSeeds[at] = seeds[at] < 0 ? Infinity : seeds[at] + offset;
  }

  readGround(cells: Cells, place: number): void {
    const { costs } = this;
    const { words } = cells;
    const left = cellX(place) * SIDE;
    const top = cellY(place) * SIDE;
    for (let y = 0, from = cells.table[cells.sectorAt(left, top)]; y < SIDE; y++) {
      // A cell's cost is the low byte of its word.
      for (let x = 0, row = (y + 1) * RIMMED + 1; x < SIDE; x++) costs[row + x] = words[from++];
    }
    for (let along = 0; along < RIMMED; along++) {
      costs[along] = rimCost(cells, left + along - 1, top - 1);
      costs[RIMMED_CELLS - RIMMED + along] = rimCost(cells, left + along - 1, top + SIDE);
      costs[along * RIMMED] = rimCost(cells, left - 1, top + along - 1);
      costs[along * RIMMED + RIMMED - 1] = rimCost(cells, left + SIDE, top + along - 1);
    }
  }

  /** Seeds the border from the tiles around `place`. With `filled`, only those cells for which that tile has no value. */
  takeSeeds(view: TileView, placements: Placements, place: number, filled?: number): void {
    const { offered, fieldSeeds, costs } = this;
    let least = Infinity;
    offered.fill(Infinity);
    for (let side = 0; side < FIRST_DIAGONAL; side++) {
      const neighbour = placements.get(place + packCell(STEP_X[side], STEP_Y[side]));
      if (neighbour === undefined) continue;
      const slab = slabOf(view, neighbour.tile);
      const cells = wordOf(neighbour.tile) + CELLS;
      for (let at = side * SIDE; at < (side + 1) * SIDE; at++) {
        const value = slab[cells + 2 * BORDER[at ^ (2 * SIDE)]];
        if (value === NO_VALUE || costs[BORDER[at]] === WALL) continue;
        if (filled !== undefined && slabOf(view, filled)[wordOf(filled) + CELLS + 2 * BORDER[at]] !== NO_VALUE)
          continue;
        offered[at] = value + neighbour.offset;
        if (offered[at] < least) least = offered[at];
      }
    }
    // Upward, so that a step across the border still goes downhill.
    const grain = SEED_GRAIN * layout.VALUE_PARTS * this.words[layout.CHEAPEST_COST];
    for (let at = 0; at < BORDER_CELLS; at++) {
      if (offered[at] < Infinity) fieldSeeds[at] = least + Math.ceil((offered[at] - least) / grain) * grain;
    }
  }

  /** Says that the sources are in sight of the target's cell, or with no `eye` that they are goals. */
  setEye(eye: number | undefined, place: number): void {
    const hasSight = eye !== undefined && hasAnyBit(this.sources);
    this.words[layout.HAS_SIGHT] = Number(hasSight);
    this.words[layout.EYE_X] = hasSight ? cellX(eye) - cellX(place) * SIDE : 0;
    this.words[layout.EYE_Y] = hasSight ? cellY(eye) - cellY(place) * SIDE : 0;
  }

  isThatOf(view: TileView, tile: number): boolean {
    return recipeOf(view, tile).every((word, at) => word === this.words[at]);
  }

  /** Takes the least seed off them all, unless sources tie the values down, and works out the key. */
  seal(): void {
    const { fieldSeeds, seeds, costs } = this;
    let least = hasAnyBit(this.sources) ? 0 : Infinity;
    for (let at = 0; at < BORDER_CELLS; at++) {
      if (fieldSeeds[at] === Infinity) continue;
      if (costs[BEYOND[at]] === WALL) fieldSeeds[at] = Infinity;
      else if (fieldSeeds[at] < least) least = fieldSeeds[at];
    }
    const offset = least < Infinity ? least : 0;
    for (let at = 0; at < BORDER_CELLS; at++) {
      seeds[at] = fieldSeeds[at] < Infinity ? Math.min(fieldSeeds[at] - offset, layout.GREATEST_VALUE) : NO_VALUE;
    }
    this.offset = offset;
    this.hash();
  }

  /** 64 bits. The high half digests every state that the low half passes through, so they do not collide together. */
  hash(): void {
    const { words } = this;
    let low = 0x243f_6a88;
    let high = 0x1319_8a2e;
    for (let at = 0; at < RECIPE_WORDS; at++) {
      low = Math.imul(low ^ words[at], 0x21f0_aaad);
      low ^= low >>> 15;
      high = Math.imul(high ^ low, 0x735a_2d97);
      high ^= high >>> 16;
    }
    this.keyLow = low;
    this.keyHigh = high;
  }
}

/** Each thread fills in one at a time. */
export const recipe = new Recipe();

export function recipeOf(view: TileView, tile: number): Int32Array {
  const start = wordOf(tile) + layout.RECIPE;
  return slabOf(view, tile).subarray(start, start + RECIPE_WORDS);
}

/** Of the rim it matters only what is wall. */
function rimCost(cells: Cells, x: number, y: number): number {
  return cells.isOpen(x, y) ? 1 : WALL;
}

function hasAnyBit(rows: Int32Array): boolean {
  let bits = 0;
  for (let y = 0; y < SIDE; y++) bits |= rows[y];
  return bits !== 0;
}
