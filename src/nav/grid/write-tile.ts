import { WALL } from '../obstacles/obstacle.js';
import { EAST, FIRST_DIAGONAL, NORTH, ONWARD_MOVES, SOUTH, STEP_X, STEP_Y, WEST } from './directions.js';
import { RIMMED_SIDE } from './sector-costs.js';
import {
  CHEAPEST_COST,
  costOf,
  EAST_GATES,
  HIGHEST_COST,
  LEVEL,
  MOVES_SHIFT,
  movesOf,
  OPEN_ROWS,
  REGION_COUNT,
  REGION_SHIFT,
  SCAN_LINES,
  SCAN_WORDS_PER_DIRECTION,
  SECTOR_MASK,
  SECTOR_SHIFT,
  SECTOR_SIDE,
  SOUTH_GATES,
  TILE_WORDS,
} from './tile.js';

const SECTOR_CELLS = SECTOR_SIDE * SECTOR_SIDE;
const ALL_MOVES = 255;
const RIMMED_OFFSETS = STEP_X.map((x, direction) => STEP_Y[direction] * RIMMED_SIDE + x);

const tile = new Int32Array(TILE_WORDS);
const labelled = new Uint8Array(SECTOR_CELLS);
const pending = new Int32Array(SECTOR_CELLS);

/** Writes the tile for a sector's rimmed costs into `words`, starting `at` there. */
export function writeTile(costs: Uint8Array, words: Int32Array, at: number): void {
  tile.fill(0);
  tile[CHEAPEST_COST] = WALL;
  for (let y = 0; y < SECTOR_SIDE; y++) {
    for (let x = 0; x < SECTOR_SIDE; x++) writeCell(tile, costs, x, y);
  }
  labelRegions(tile);
  tile[EAST_GATES] = findGates(tile, SECTOR_MASK, SECTOR_SIDE, EAST);
  tile[SOUTH_GATES] = findGates(tile, SECTOR_CELLS - SECTOR_SIDE, 1, SOUTH);
  words.set(tile, at);
}

function writeCell(tile: Int32Array, costs: Uint8Array, x: number, y: number): void {
  const centre = (y + 1) * RIMMED_SIDE + x + 1;
  const cost = costs[centre];
  if (cost === WALL) {
    tile[y * SECTOR_SIDE + x] = WALL;
    markScanLines(tile, x, y, 0, true);
    return;
  }
  let moves = 0;
  let level = LEVEL;
  for (let direction = 0; direction < 8; direction++) {
    const neighbour = costs[centre + RIMMED_OFFSETS[direction]];
    const sides = direction < FIRST_DIAGONAL ? 0 : (1 << (direction & 3)) | (1 << ((direction + 1) & 3));
    if (neighbour === WALL || (moves & sides) !== sides) continue;
    moves |= 1 << direction;
    if (neighbour !== cost) level = 0;
  }
  tile[y * SECTOR_SIDE + x] = cost | (moves << MOVES_SHIFT) | level;
  tile[OPEN_ROWS + y] |= 1 << x;
  tile[CHEAPEST_COST] = Math.min(tile[CHEAPEST_COST], cost);
  tile[HIGHEST_COST] = Math.max(tile[HIGHEST_COST], cost);
  if (moves !== ALL_MOVES || level === 0) markScanLines(tile, x, y, moves, level !== 0);
}

function markScanLines(tile: Int32Array, x: number, y: number, moves: number, isLevel: boolean): void {
  markScanLine(tile, EAST, y, x, moves, isLevel);
  markScanLine(tile, WEST, y, SECTOR_MASK - x, moves, isLevel);
  markScanLine(tile, SOUTH, x, y, moves, isLevel);
  markScanLine(tile, NORTH, x, SECTOR_MASK - y, moves, isLevel);
}

function markScanLine(
  tile: Int32Array,
  direction: number,
  line: number,
  along: number,
  moves: number,
  isLevel: boolean,
): void {
  const at = SCAN_LINES + direction * SCAN_WORDS_PER_DIRECTION + 2 * line;
  const bit = 1 << (SECTOR_MASK - along);
  const ahead = 1 << direction;
  if ((moves & ahead) === 0) tile[at] |= bit;
  if (!isLevel || (ONWARD_MOVES[256 * direction + moves] & ~ahead) !== 0) tile[at + 1] |= bit;
}

/** No corner may be cut, so cells are connected exactly when straight steps connect them. */
function labelRegions(tile: Int32Array): void {
  labelled.fill(0);
  for (let seed = 0; seed < SECTOR_CELLS; seed++) {
    if (labelled[seed] === 0 && costOf(tile[seed]) !== WALL) floodRegion(tile, labelled, seed, tile[REGION_COUNT]++);
  }
}

function floodRegion(tile: Int32Array, labelled: Uint8Array, seed: number, region: number): void {
  labelled[seed] = 1;
  pending[0] = seed;
  for (let count = 1; count > 0; ) {
    const cell = pending[--count];
    tile[cell] |= region << REGION_SHIFT;
    for (let direction = 0; direction < FIRST_DIAGONAL; direction++) {
      const x = (cell & SECTOR_MASK) + STEP_X[direction];
      const y = (cell >> SECTOR_SHIFT) + STEP_Y[direction];
      if (((x | y) & ~SECTOR_MASK) !== 0 || (movesOf(tile[cell]) & (1 << direction)) === 0) continue;
      const next = y * SECTOR_SIDE + x;
      if (labelled[next] === 1) continue;
      labelled[next] = 1;
      pending[count++] = next;
    }
  }
}

function findGates(tile: Int32Array, firstCell: number, stride: number, direction: number): number {
  let crossings = 0;
  for (let along = 0; along < SECTOR_SIDE; along++) {
    crossings |= ((movesOf(tile[firstCell + along * stride]) >> direction) & 1) << along;
  }
  return crossings & ~(crossings << 1);
}
