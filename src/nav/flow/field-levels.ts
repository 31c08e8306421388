// A rebuilt tile has new values, while those behind it keep the seeds that they took from the old ones. Left so, the
// cost to go would rise where an agent crosses into it, and the agent would seem to be getting nowhere.
import { FIRST_DIAGONAL, packCell, STEP_X, STEP_Y } from '../grid/directions.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import { BORDER, HAS_SIGHT, NO_VALUE, SEEDS, SOURCES } from './tile-layout.js';
import { type TileView, valueAt } from './tile-memory.js';
import { hasAnyBit, OPPOSITE_SIDE, type Placement, type Placements, recipeOf } from './tile-recipe.js';

const STEPS = Array.from({ length: FIRST_DIAGONAL }, (_, side) => packCell(STEP_X[side], STEP_Y[side]));

/** Lifts or lowers the tiles behind those rebuilt, whole, so that every step across a border goes downhill. Returns the keys of the sectors changed. */
export function levelFrom(view: TileView, placements: Placements, rebuilt: readonly number[]): Set<number> {
  const changed = new Set(rebuilt);
  for (const [sectorKey, placement] of placements) {
    if (!changed.has(sectorKey) && !STEPS.some((step) => changed.has(sectorKey + step))) continue;
    const offset = leastOffset(view, placements, sectorKey, placement);
    if (offset === placement.offset) continue;
    placements.set(sectorKey, { ...placement, offset });
    changed.add(sectorKey);
  }
  return changed;
}

/** The least at which no seed is below the cell that it stands for. */
function leastOffset(view: TileView, placements: Placements, sectorKey: number, { tile, offset }: Placement): number {
  const words = recipeOf(view, tile);
  // The cells of an area must have nothing to go.
  if (words[HAS_SIGHT] === 0 && hasAnyBit(words.subarray(SOURCES, SOURCES + SECTOR_SIDE))) return offset;
  let least = -Infinity;
  for (const [side, step] of STEPS.entries()) {
    const neighbour = placements.get(sectorKey + step);
    if (neighbour === undefined) continue;
    for (let at = side * SECTOR_SIDE; at < (side + 1) * SECTOR_SIDE; at++) {
      const value = words[SEEDS + at] < 0 ? NO_VALUE : valueAt(view, neighbour.tile, BORDER[at ^ OPPOSITE_SIDE]);
      if (value !== NO_VALUE) least = Math.max(least, value + neighbour.offset - words[SEEDS + at]);
    }
  }
  return least === -Infinity ? offset : Math.max(least, 0);
}
