import { type Box, clamp } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { boundsOf, cellInset, type Obstacle, spanBetween, WALL } from '../obstacles/obstacle.js';
import { weighedCost } from '../obstacles/weightings.js';
import type { Cells } from './cells.js';
import { packCell } from './directions.js';
import { type CellEdits, type EditedSector, NOT_SET } from './edits/cell-edits.js';
import type { GridSource } from './grid-source.js';
import { SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE, sectorsAcross } from './tile.js';

/** A sector with a rim of one cell, since a cell's moves depend on its neighbours. */
export const RIMMED_SIDE = SECTOR_SIDE + 2;

/** What a layer is made from. */
export interface LayerRecipe {
  readonly source: GridSource;
  /** The movement class's cost for each terrain type, with 0 where the cell's own cost holds. */
  readonly typeCosts: Uint8Array;
  /** The body's width in cells. */
  readonly size: number;
  /** These two are only for one world's own ground. */
  readonly edits?: CellEdits;
  /** By terrain type, what its cost is multiplied by. */
  readonly weights?: Uint8Array;
}

type LayerSize = { readonly width: number; readonly height: number; readonly size: number };

const WIDEST_WINDOW = RIMMED_SIDE + LIMITS.bodyCells;
const ground = new Uint8Array(WIDEST_WINDOW * WIDEST_WINDOW);
const clearances = new Uint8Array(WIDEST_WINDOW + 1);
const eroded = new Uint8Array(RIMMED_SIDE * RIMMED_SIDE);

/** The layer's costs for one sector and its rim, row by row. The array is reused by the next call. */
export function sectorCosts(
  recipe: LayerRecipe,
  column: number,
  row: number,
  obstacles: Iterable<Obstacle>,
): Uint8Array {
  const left = column * SECTOR_SIDE - 1;
  const top = row * SECTOR_SIDE - 1;
  const side = RIMMED_SIDE + recipe.size - 1;
  readGround(ground, recipe, left, top, side);
  for (const obstacle of obstacles) paint(ground, obstacle, left, top, side);
  return erode(ground, recipe.size, side);
}

/** The same from a version of the layer in place of the map, with more walls. */
export function sectorCostsWith(
  cells: Cells,
  size: number,
  column: number,
  row: number,
  walls: Iterable<Obstacle>,
): Uint8Array {
  const left = column * SECTOR_SIDE - 1;
  const top = row * SECTOR_SIDE - 1;
  const side = RIMMED_SIDE + size - 1;
  ground.fill(1, 0, side * side);
  for (const wall of walls) paint(ground, wall, left, top, side);
  const costs = erode(ground, size, side);
  for (let y = 0, at = 0; y < RIMMED_SIDE; y++) {
    for (let x = 0; x < RIMMED_SIDE; x++, at++) if (costs[at] !== WALL) costs[at] = cells.costAt(left + x, top + y);
  }
  return costs;
}

function readGround(ground: Uint8Array, recipe: LayerRecipe, left: number, top: number, side: number): void {
  const { source, edits } = recipe;
  ground.fill(WALL, 0, side * side);
  const right = Math.min(left + side, source.width);
  for (let y = Math.max(top, 0); y < Math.min(top + side, source.height); y++) {
    for (let x = Math.max(left, 0); x < right; x = (x | SECTOR_MASK) + 1) {
      const edited = edits?.get(packCell(x >> SECTOR_SHIFT, y >> SECTOR_SHIFT));
      readRun(recipe, edited, x, Math.min(right, (x | SECTOR_MASK) + 1), y, ground, (y - top) * side - left);
    }
  }
}

/** Of a row within one sector. `origin` is where the row's cell 0 would be in `out`. */
function readRun(
  { source: { width, costs, types }, typeCosts, weights }: LayerRecipe,
  edited: EditedSector | undefined,
  first: number,
  end: number,
  y: number,
  out: Uint8Array,
  origin: number,
): void {
  for (let x = first; x < end; x++) {
    const within = ((y & SECTOR_MASK) << SECTOR_SHIFT) + (x & SECTOR_MASK);
    const isSet = edited !== undefined && edited.costs[within] !== NOT_SET;
    const type = isSet ? edited.types[within] : types[y * width + x];
    const cost = typeCosts[type] || (isSet ? edited.costs[within] : costs[y * width + x]);
    out[origin + x] = weights ? weighedCost(cost, weights[type]) : cost;
  }
}

/** The costliest of overlapping obstacles wins, so the order in which they are painted does not matter. */
function paint(ground: Uint8Array, { shape, cost }: Obstacle, left: number, top: number, side: number): void {
  const bounds = boundsOf(shape);
  const { minY, maxY } = bounds;
  const inset = cellInset(bounds);
  for (let y = Math.max(top, Math.floor(minY)); y < Math.min(top + side, maxY); y++) {
    const [least, most] = spanBetween(shape, y + inset, y + 1 - inset);
    const end = Math.min(left + side, most - inset);
    if (least === Infinity) continue;
    const origin = (y - top) * side - left;
    const last = (origin + Math.ceil(Math.max(end, left))) | 0;
    for (let at = (origin + clamp(Math.floor(least + inset), left, left + side)) | 0; at < last; at++)
      if (ground[at] < cost) ground[at] = cost;
  }
}

/** A cell's clearance is the side of the largest open square with its corner there, found from the far corner back. */
function erode(ground: Uint8Array, size: number, side: number): Uint8Array {
  if (size === 1) {
    eroded.set(ground.subarray(0, eroded.length));
    return eroded;
  }
  const near = (size - 1) >> 1;
  const far = size >> 1;
  clearances.fill(0);
  for (let y = side - 1; y >= 0; y--) {
    let diagonal = 0;
    for (let x = side - 1; x >= 0; x--) {
      const below = clearances[x];
      clearances[x] = ground[y * side + x] === WALL ? 0 : 1 + Math.min(below, diagonal, clearances[x + 1]);
      diagonal = below;
      if (x >= RIMMED_SIDE || y >= RIMMED_SIDE) continue;
      // A body of even width has its centre on a corner, and pays for the costliest of the four cells there.
      const upper = (y + near) * side + x;
      const lower = (y + far) * side + x;
      const cost = Math.max(ground[upper + near], ground[upper + far], ground[lower + near], ground[lower + far]);
      eroded[y * RIMMED_SIDE + x] = clearances[x] >= size ? cost : WALL;
    }
  }
  return eroded;
}

/**
 * The columns and rows of the sectors whose tiles an obstacle within `box` can change. It closes the layer's cells up
 * to a body's width before it, and changes the moves of their neighbours.
 */
export function sectorsUnder(
  { width, height, size }: LayerSize,
  box: Box,
): { firstColumn: number; endColumn: number; firstRow: number; endRow: number } {
  const first = (least: number): number => Math.max(0, Math.floor((least - size) / SECTOR_SIDE));
  const end = (most: number, cells: number): number =>
    Math.min(sectorsAcross(cells), (Math.ceil(most) + 1) / SECTOR_SIDE);
  return {
    firstColumn: first(box.minX),
    endColumn: end(box.maxX, width),
    firstRow: first(box.minY),
    endRow: end(box.maxY, height),
  };
}

export function sectorsReachedBy(layer: LayerSize, { shape }: Obstacle): number[] {
  return sectorsIn(layer, boundsOf(shape));
}

export function sectorsIn(layer: LayerSize, box: Box): number[] {
  const { firstColumn, endColumn, firstRow, endRow } = sectorsUnder(layer, box);
  const sectors: number[] = [];
  for (let row = firstRow; row < endRow; row++) {
    for (let column = firstColumn; column < endColumn; column++)
      sectors.push(row * sectorsAcross(layer.width) + column);
  }
  return sectors;
}
