// A flow tile is a run of words: its key, the recipe that it was built from, then its cells.
import { SECTOR_SIDE } from '../grid/tile.js';

/** A tile has a rim of one cell, so that neither the builder nor the sampler has a special case at its border. */
export const RIMMED = SECTOR_SIDE + 2;
export const RIMMED_CELLS = RIMMED * RIMMED;
export const BORDER_CELLS = 4 * SECTOR_SIDE;

/** Values, seeds and offsets are whole numbers of these parts of a cost, so that they add exactly. */
export const VALUE_PARTS = 256;
export const NO_VALUE = -1;
export const MAX_VALUE = 0x7fff_ffff;

// The parts of a recipe.
/** A word for each row and those of the rim, with a bit for each open cell. */
export const OPEN = 0;
/** For the same rows, bit 0 if the rim is open to the west, and bit 1 to the east. */
export const OPEN_ENDS = OPEN + RIMMED;
/** The value just outside each border cell. */
export const SEEDS = OPEN_ENDS + RIMMED;
/** A word for each row, with a bit for each cell that is in sight of the target, or inside its area. */
export const SOURCES = SEEDS + BORDER_CELLS;
/** The words before it are unused. Snapshots hold recipes as they are laid out here. */
export const CHEAPEST_COST = SOURCES + 2 * SECTOR_SIDE;
/** 1 if the sources are cells in sight. The target's cell, counted from the sector's corner, then follows. */
export const HAS_SIGHT = CHEAPEST_COST + 1;
export const EYE_X = HAS_SIGHT + 1;
export const EYE_Y = EYE_X + 1;
/** 1 if any cell costs more than the cheapest. Only then does a byte for each cell follow, and otherwise zeros. */
export const HAS_COSTS = EYE_Y + 1;
export const COSTS = HAS_COSTS + 1;
export const RECIPE_WORDS = COSTS + (SECTOR_SIDE * SECTOR_SIDE) / 4;

// The parts of a tile.
export const KEY_LOW = 0;
export const KEY_HIGH = 1;
export const RECIPE = 2;
/** Two words for each cell and the rim: its value, then its direction word. They start on an even word. */
export const CELLS = (RECIPE + RECIPE_WORDS + 1) & ~1;
export const FLOW_TILE_WORDS = CELLS + 2 * RIMMED_CELLS;

// A direction word is a heading, then these flags, then the cell's step.
export const IS_WALL = 1 << 16;
export const IN_SIGHT = 1 << 17;
export const STEP_SHIFT = 18;
/** A cell's step is the cost of crossing it, in these parts of one. */
export const STEP_PARTS = 8;

/** The place of one of the sector's own cells among the rimmed ones. */
export function rimmedCell(x: number, y: number): number {
  return (y + 1) * RIMMED + x + 1;
}

const LAST = SECTOR_SIDE - 1;

/** The border cells: a run for each straight direction, in their order. */
export const BORDER = Int32Array.from({ length: BORDER_CELLS }, (_, index) => {
  const along = index % SECTOR_SIDE;
  const sides = [rimmedCell(LAST, along), rimmedCell(along, LAST), rimmedCell(0, along), rimmedCell(along, 0)];
  return sides[Math.floor(index / SECTOR_SIDE)];
});

/** The rim cell beyond each of them. */
export const BEYOND = BORDER.map((cell, index) => cell + [1, RIMMED, -1, -RIMMED][Math.floor(index / SECTOR_SIDE)]);
