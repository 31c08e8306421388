// What an edit of the ground does to a field.
import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { cellX, cellY, packCell } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { sectorsUnder } from '../grid/sector-costs.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import type { FieldPurpose } from './field-directory.js';
import { BORDER, CELLS, HAS_SIGHT, IS_WALL, NO_VALUE, RECIPE, VALUE_PARTS } from './tile-layout.js';
import { slabOf, type TileView, valueAt, wordOf } from './tile-memory.js';
import type { Placement, Placements } from './tile-recipe.js';

/** In cells of the cheapest ground. The way round a building is shorter; after a longer one another route may be better. */
const LONGEST_DETOUR = 10;

/** The field's places whose cells or rim an obstacle within `box` can change. */
export function placesUnder({ view: { layer } }: GridTerrain, box: Box, placements: Placements): number[] {
  const { firstColumn, endColumn, firstRow, endRow } = sectorsUnder(layer, box);
  const places: number[] = [];
  for (let row = firstRow; row < endRow; row++) {
    for (let column = firstColumn; column < endColumn; column++) {
      if (placements.has(packCell(column, row))) places.push(packCell(column, row));
    }
  }
  return places;
}

/** Whether `box` is near the lines from the target to any tile that sees it. */
export function mayShade(view: TileView, { target, shift }: FieldPurpose, box: Box, placements: Placements): boolean {
  // Half a sector, half a body, and a cell to spare for an obstacle that blocks one by a hair.
  const margin = SECTOR_SIDE / 2 + shift + 2;
  for (const [place, { tile }] of placements) {
    const x = (cellX(place) + 0.5) * SECTOR_SIDE + shift;
    const y = (cellY(place) + 0.5) * SECTOR_SIDE + shift;
    // The line comes first, since a look at the tile waits for memory.
    if (!segmentTouchesBox(target.x, target.y, x, y, box, margin)) continue;
    if (slabOf(view, tile)[wordOf(tile) + RECIPE + HAS_SIGHT] !== 0) return true;
  }
  return false;
}

/** Whether an open border cell, which other tiles may lead into, has lost its way or has a much longer one. */
export function hasWorsened(view: TileView, old: Placement, fresh: Placement, cheapestCost: number): boolean {
  const allowed = LONGEST_DETOUR * cheapestCost * VALUE_PARTS + old.offset - fresh.offset;
  return BORDER.some((cell) => {
    const before = valueAt(view, old.tile, cell);
    const after = valueAt(view, fresh.tile, cell);
    const guide = slabOf(view, fresh.tile)[wordOf(fresh.tile) + CELLS + 2 * cell + 1];
    return before !== NO_VALUE && (guide & IS_WALL) === 0 && (after === NO_VALUE || after - before > allowed);
  });
}
