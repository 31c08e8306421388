// What an edit of the ground does to a field.
import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { cellX, cellY, packCell } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { sectorsUnder } from '../grid/sector-costs.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import type { FieldSpec } from './field-directory.js';
import { BORDER, CELLS, HAS_SIGHT, IS_WALL, NO_VALUE, RECIPE, VALUE_PARTS } from './tile-layout.js';
import { slabOf, type TileView, valueAt, wordOf } from './tile-memory.js';
import type { Placement, Placements } from './tile-recipe.js';

/** In cells of the cheapest ground. The way round a building is shorter; after a longer one another route may be better. */
const MAX_DETOUR = 10;

/** What some edits may have changed in a field. */
export interface Damage {
  /** The keys of the sectors whose ground may differ. */
  readonly touched: readonly number[];
  /** Whether the target may be seen from other cells than before. */
  readonly isShaded: boolean;
}

/** Undefined if the field is untouched by whatever has come or gone within the boxes. */
export function findDamage(
  view: TileView,
  spec: FieldSpec,
  placements: Placements,
  terrain: GridTerrain,
  boxes: readonly Box[],
): Damage | undefined {
  const touched = [...new Set(boxes.flatMap((box) => sectorKeysUnder(terrain, box, placements)))];
  const isShaded = boxes.some((box) => mayShade(view, spec, box, placements));
  return touched.length > 0 || isShaded ? { touched, isShaded } : undefined;
}

export function seesTarget(view: TileView, tile: number): boolean {
  return slabOf(view, tile)[wordOf(tile) + RECIPE + HAS_SIGHT] !== 0;
}

/** The keys of the field's sectors whose cells or rim an obstacle within `box` can change. */
function sectorKeysUnder({ view: { layer } }: GridTerrain, box: Box, placements: Placements): number[] {
  const { firstColumn, endColumn, firstRow, endRow } = sectorsUnder(layer, box);
  const sectorKeys: number[] = [];
  for (let row = firstRow; row < endRow; row++) {
    for (let column = firstColumn; column < endColumn; column++) {
      if (placements.has(packCell(column, row))) sectorKeys.push(packCell(column, row));
    }
  }
  return sectorKeys;
}

/** Whether `box` is near the lines from the target to any tile that sees it. */
function mayShade(view: TileView, { target, shift }: FieldSpec, box: Box, placements: Placements): boolean {
  // Half a sector, half a body, and a cell to spare for an obstacle that blocks one by a hair.
  const margin = SECTOR_SIDE / 2 + shift + 2;
  for (const [sectorKey, { tile }] of placements) {
    const x = (cellX(sectorKey) + 0.5) * SECTOR_SIDE + shift;
    const y = (cellY(sectorKey) + 0.5) * SECTOR_SIDE + shift;
    // The line comes first, since reading the tile waits for memory.
    if (!segmentTouchesBox(target.x, target.y, x, y, box, margin)) continue;
    if (seesTarget(view, tile)) return true;
  }
  return false;
}

/** Whether an open border cell, which other tiles may lead into, has lost its way or has a much longer one. */
export function hasWorsened(view: TileView, old: Placement, fresh: Placement, cheapestCost: number): boolean {
  const allowed = MAX_DETOUR * cheapestCost * VALUE_PARTS + old.offset - fresh.offset;
  return BORDER.some((cell) => {
    const before = valueAt(view, old.tile, cell);
    const after = valueAt(view, fresh.tile, cell);
    const directionWord = slabOf(view, fresh.tile)[wordOf(fresh.tile) + CELLS + 2 * cell + 1];
    return before !== NO_VALUE && (directionWord & IS_WALL) === 0 && (after === NO_VALUE || after - before > allowed);
  });
}
