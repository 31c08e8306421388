// Finds ground in a layer: the nearest, a random piece, and the way out from under an obstacle.
import { clamp, distanceToSquare, lengthOf } from '../../core/geometry.js';
import type { Random } from '../../core/random.js';
import type { Confinement } from '../islands.js';
import { RANDOM_TRIES } from '../terrain.js';
import { Vector3 } from '../vector.js';
import type { Cells } from './cells.js';
import { settleInCell } from './collision.js';
import { cellX, cellY, FIRST_DIAGONAL, packCell, STEP_X, STEP_Y } from './directions.js';
import { islandOfCell, sectorHasIsland } from './islands.js';
import { Sweep } from './sweep.js';
import { REGION_COUNT, SECTOR_MASK } from './tile.js';

/** Far more than any building covers. Under a larger obstacle, the nearest ground will do even behind a wall. */
const MAX_FLOODED_CELLS = 4096;

const sweep = new Sweep();
const candidate = new Vector3();

/** Finds the nearest position where the circle fits, looking at least `reach` far along each axis. */
export function nearestGround(
  cells: Cells,
  point: Vector3,
  radius: number,
  reach: number,
  only: Confinement | undefined,
  out: Vector3,
): boolean {
  const column = Math.floor(clamp(point.x, 0, cells.width - 1)) | 0;
  const row = Math.floor(clamp(point.y, 0, cells.height - 1)) | 0;
  // The rows of bits are far more likely to be in the processor's cache than the cell's own word is.
  if (only === undefined && cells.isSmallBoxOpen(column - 1, row - 1, column + 1, row + 1)) {
    out.set(point.x, point.y, 0);
    return true;
  }
  if (isGround(cells, column, row, only)) {
    settleInCell(cells, column, row, radius, out.set(point.x, point.y, 0));
    if (out.x === point.x && out.y === point.y) return true;
  }
  return searchForGround(cells, point, column, row, radius, reach, only, out);
}

/** Apart from the common case, which would otherwise allocate what these closures capture. */
function searchForGround(
  cells: Cells,
  point: Vector3,
  column: number,
  row: number,
  radius: number,
  reach: number,
  only: Confinement | undefined,
  out: Vector3,
): boolean {
  let best = Infinity;
  const consider = (x: number, y: number): void => {
    settleInCell(cells, x, y, radius, candidate.set(point.x, point.y, 0));
    const distance = lengthOf(candidate.x - point.x, candidate.y - point.y);
    if (distance >= best) return;
    best = distance;
    out.copy(candidate);
  };
  const mayBeNearer = (x: number, y: number, side: number): boolean =>
    distanceToSquare(point.x, point.y, x, y, side) < best;
  // Windows are centred on the map's cell nearest the point. Whatever lies outside one is further from both.
  const outside = lengthOf(point.x - clamp(point.x, 0, cells.width), point.y - clamp(point.y, 0, cells.height));
  for (let half = 1; ; half *= 2) {
    visitGround(cells, column, row, half, only, mayBeNearer, consider);
    const coversMap = half >= Math.max(cells.width, cells.height);
    if (best <= lengthOf(outside, half) || half >= reach || coversMap) return best < Infinity;
  }
}

/** Picks evenly from the ground within `within` of `centre`. */
export function randomGround(
  cells: Cells,
  random: Random,
  radius: number,
  centre: Vector3,
  within: number,
  only: Confinement | undefined,
  out: Vector3,
): boolean {
  const [west, east] = [Math.max(0, centre.x - within), Math.min(cells.width, centre.x + within)];
  const [north, south] = [Math.max(0, centre.y - within), Math.min(cells.height, centre.y + within)];
  for (let tries = 0; tries < RANDOM_TRIES; tries++) {
    const x = west + random() * (east - west);
    const y = north + random() * (south - north);
    if (lengthOf(x - centre.x, y - centre.y) > within || !isGround(cells, Math.floor(x), Math.floor(y), only)) continue;
    settleInCell(cells, Math.floor(x), Math.floor(y), radius, out.set(x, y, 0));
    if (out.x === x && out.y === y) return true;
  }
  let seen = 0;
  const consider = (x: number, y: number): void => {
    settleInCell(cells, x, y, radius, candidate.set(x + random(), y + random(), 0));
    if (lengthOf(candidate.x - centre.x, candidate.y - centre.y) <= within && random() * ++seen < 1)
      out.copy(candidate);
  };
  const half = Math.ceil(Math.min(within, Math.max(cells.width, cells.height)));
  visitGround(cells, Math.floor(centre.x), Math.floor(centre.y), half, only, () => true, consider);
  return seen > 0;
}

/** Moves a position to the nearest ground. Where it can, it takes ground that it could walk to on `passable`. */
export function escapeObstacles(cells: Cells, passable: Cells, position: Vector3, radius: number): boolean {
  const { x, y } = position;
  if (cells.isOpen(Math.floor(x), Math.floor(y))) {
    settleInCell(cells, Math.floor(x), Math.floor(y), radius, position);
    return true;
  }
  const from = new Vector3(x, y);
  if (!nearestGround(cells, from, radius, Infinity, undefined, position)) return false;
  if (sweep.aim(x, y, position.x, position.y, 0).isClear(passable)) return true;

  const seen = new Set([packCell(Math.floor(x), Math.floor(y))]);
  let best = Infinity;
  // A set's iterator goes on to what is added meanwhile, which makes it the queue of this flood too.
  for (const cell of seen) {
    if (seen.size > MAX_FLOODED_CELLS) break;
    const [column, row] = [cellX(cell), cellY(cell)];
    if (distanceToSquare(x, y, column, row, 1) >= best) continue;
    if (cells.isOpen(column, row)) {
      settleInCell(cells, column, row, radius, candidate.set(x, y, 0));
      const distance = lengthOf(candidate.x - x, candidate.y - y);
      if (distance < best) position.copy(candidate);
      best = Math.min(best, distance);
      continue;
    }
    for (let direction = 0; direction < FIRST_DIAGONAL; direction++) {
      const [nextColumn, nextRow] = [column + STEP_X[direction], row + STEP_Y[direction]];
      if (passable.isOpen(nextColumn, nextRow)) seen.add(packCell(nextColumn, nextRow));
    }
  }
  return true;
}

function isGround(cells: Cells, x: number, y: number, only: Confinement | undefined): boolean {
  return cells.isOpen(x, y) && (only === undefined || islandOfCell(cells, only.islands, x, y) === only.island);
}

/** Visits the ground up to `half` cells from a cell. Sectors and cells are squares that `mayBeNearer` may pass over. */
function visitGround(
  cells: Cells,
  column: number,
  row: number,
  half: number,
  only: Confinement | undefined,
  mayBeNearer: (x: number, y: number, side: number) => boolean,
  visit: (x: number, y: number) => void,
): void {
  const [west, east] = [Math.max(0, column - half), Math.min(cells.width - 1, column + half)];
  const [north, south] = [Math.max(0, row - half), Math.min(cells.height - 1, row + half)];
  for (let top = north; top <= south; top = (top | SECTOR_MASK) + 1) {
    for (let left = west; left <= east; left = (left | SECTOR_MASK) + 1) {
      const sector = cells.sectorAt(left, top);
      const hasGround =
        only === undefined
          ? cells.words[cells.table[sector] + REGION_COUNT] > 0
          : sectorHasIsland(only.islands, sector, only.island);
      if (!hasGround || !mayBeNearer(left & ~SECTOR_MASK, top & ~SECTOR_MASK, SECTOR_MASK + 1)) continue;
      for (let y = top; y <= Math.min(south, top | SECTOR_MASK); y++) {
        for (let x = left; x <= Math.min(east, left | SECTOR_MASK); x++) {
          if (isGround(cells, x, y, only) && mayBeNearer(x, y, 1)) visit(x, y);
        }
      }
    }
  }
}
