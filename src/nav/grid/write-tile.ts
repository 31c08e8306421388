import { bitCount, lowestBit, runStarts } from '../../core/bits.js';
import { DisjointSets } from '../../core/disjoint-sets.js';
import { WALL } from '../obstacles/obstacle.js';
import { EAST, FIRST_DIAGONAL, NORTH, ONWARD_MOVES, SOUTH, STEP_X, STEP_Y, WEST } from './directions.js';
import { RIMMED_SIDE } from './sector-costs.js';
import * as tiles from './tile.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { CHEAPEST_COST, EAST_GATES, HIGHEST_COST, LEVEL, MOVES_SHIFT, movesOf, OPEN_ROWS, REGION_COUNT } = tiles;
const { REGION_SHIFT, SCAN_LINES, SCAN_WORDS_PER_DIRECTION, SECTOR_MASK, SECTOR_SIDE, SOUTH_GATES, TILE_WORDS } = tiles;
const RIMMED = RIMMED_SIDE;
const WALL_COST = WALL;

const SECTOR_CELLS = SECTOR_SIDE * SECTOR_SIDE;
const ALL_MOVES = 255;
const RIMMED_OFFSETS = STEP_X.map((x, direction) => STEP_Y[direction] * RIMMED + x);
const [EAST_LINES, SOUTH_LINES, WEST_LINES, NORTH_LINES] = [EAST, SOUTH, WEST, NORTH].map(
  (direction) => SCAN_LINES + direction * SCAN_WORDS_PER_DIRECTION,
);
const ALL_STRAIGHT = (1 << FIRST_DIAGONAL) - 1;
/** By a level cell's moves: a bit for each straight direction in which a scan finds a jump point there. */
const JUMP_DIRECTIONS = Uint8Array.from({ length: 256 }, (_, moves) =>
  [EAST, SOUTH, WEST, NORTH].reduce(
    (bits, direction) =>
      bits | (Number((ONWARD_MOVES[256 * direction + moves] & ~(1 << direction)) !== 0) << direction),
    0,
  ),
);

const tile = new Int32Array(TILE_WORDS);
/** For each rimmed row, a bit for each of the sector's columns: the cell costs what both beside it do, or the one above. */
const evenAcross = new Int32Array(RIMMED);
const evenAbove = new Int32Array(RIMMED);

/** Writes the tile for a sector's rimmed costs into `words`, starting `at` there. */
export function writeTile(costs: Uint8Array, words: Int32Array, at: number): void {
  tile.fill(0, SECTOR_CELLS);
  tile[CHEAPEST_COST] = WALL;
  for (let row = 0; row < RIMMED; row++) compareRow(costs, row);
  for (let y = 0; y < SECTOR_SIDE; y++) writeRow(costs, y);
  labelRegions();
  tile[EAST_GATES] = findGates(SECTOR_MASK, SECTOR_SIDE, EAST);
  tile[SOUTH_GATES] = findGates(SECTOR_CELLS - SECTOR_SIDE, 1, SOUTH);
  words.set(tile, at);
}

function compareRow(costs: Uint8Array, row: number): void {
  const above = row === 0 ? 0 : RIMMED;
  let across = -1;
  let down = -1;
  for (let x = 0, at = row * RIMMED + 1; x < SECTOR_SIDE; x++, at++) {
    const cost = costs[at];
    if (cost !== costs[at - 1] || cost !== costs[at + 1]) across &= ~(1 << x);
    if (cost !== costs[at - above]) down &= ~(1 << x);
  }
  evenAcross[row] = across;
  evenAbove[row] = down;
}

/** Most cells have eight neighbours like themselves, and need no closer look. */
function writeRow(costs: Uint8Array, y: number): void {
  const plain = evenAcross[y] & evenAcross[y + 1] & evenAcross[y + 2] & evenAbove[y + 1] & evenAbove[y + 2];
  let open = 0;
  let cheapest = tile[CHEAPEST_COST];
  let highest = tile[HIGHEST_COST];
  for (let x = 0, centre = (y + 1) * RIMMED + 1, at = y * SECTOR_SIDE; x < SECTOR_SIDE; x++, centre++, at++) {
    const cost = costs[centre];
    if (cost === WALL_COST) {
      tile[at] = WALL_COST;
      markScanLines(x, y, ALL_STRAIGHT, 0);
      continue;
    }
    tile[at] = (plain >> x) & 1 ? cost | (ALL_MOVES << MOVES_SHIFT) | LEVEL : markedWord(costs, centre, x, y);
    open |= 1 << x;
    if (cost < cheapest) cheapest = cost;
    if (cost > highest) highest = cost;
  }
  tile[OPEN_ROWS + y] = open;
  tile[CHEAPEST_COST] = cheapest;
  tile[HIGHEST_COST] = highest;
}

/** The word of an open cell. It also marks the cell in the scan lines. */
function markedWord(costs: Uint8Array, centre: number, x: number, y: number): number {
  const cost = costs[centre];
  let moves = 0;
  let level = LEVEL;
  for (let direction = 0; direction < 8; direction++) {
    const neighbour = costs[centre + RIMMED_OFFSETS[direction]];
    const sides = direction < FIRST_DIAGONAL ? 0 : (1 << (direction & 3)) | (1 << ((direction + 1) & 3));
    if (neighbour === WALL_COST || (moves & sides) !== sides) continue;
    moves |= 1 << direction;
    if (neighbour !== cost) level = 0;
  }
  markScanLines(x, y, ~moves, 0);
  markScanLines(x, y, level === 0 ? ALL_STRAIGHT : JUMP_DIRECTIONS[moves], 1);
  return cost | (moves << MOVES_SHIFT) | level;
}

/** Sets the cell's bit in the first or the second word of its line, for each straight direction in `directions`. */
function markScanLines(x: number, y: number, directions: number, word: number): void {
  tile[EAST_LINES + 2 * y + word] |= (directions & 1) << (SECTOR_MASK - x);
  tile[SOUTH_LINES + 2 * x + word] |= ((directions >> 1) & 1) << (SECTOR_MASK - y);
  tile[WEST_LINES + 2 * y + word] |= ((directions >> 2) & 1) << x;
  tile[NORTH_LINES + 2 * x + word] |= ((directions >> 3) & 1) << y;
}

/** No corner may be cut, so cells are connected exactly when straight steps connect them. It goes by open runs. */
function labelRegions(): void {
  let runCount = 0;
  for (let y = 0; y < SECTOR_SIDE; y++) runCount += bitCount(runStarts(tile[OPEN_ROWS + y]));
  const regions = new DisjointSets(runCount);
  for (let y = 1, firstAbove = 0; y < SECTOR_SIDE; y++) {
    const above = tile[OPEN_ROWS + y - 1];
    const open = tile[OPEN_ROWS + y];
    const first = firstAbove + bitCount(runStarts(above));
    for (let doors = runStarts(above & open); doors !== 0; doors &= doors - 1)
      regions.join(firstAbove + runAt(above, lowestBit(doors)), first + runAt(open, lowestBit(doors)));
    firstAbove = first;
  }
  const { labels, count } = regions.label();
  tile[REGION_COUNT] = count;
  for (let y = 0, run = 0; count > 1 && y < SECTOR_SIDE; y++) {
    const open = tile[OPEN_ROWS + y];
    for (let starts = runStarts(open); starts !== 0; starts &= starts - 1, run++) {
      for (let x = lowestBit(starts); x < SECTOR_SIDE && ((open >> x) & 1) !== 0; x++)
        tile[y * SECTOR_SIDE + x] |= labels[run] << REGION_SHIFT;
    }
  }
}

/** Which run of a row, counted from 0, holds bit `x`. */
function runAt(bits: number, x: number): number {
  return bitCount(runStarts(bits) << (SECTOR_MASK - x)) - 1;
}

function findGates(firstCell: number, stride: number, direction: number): number {
  let crossings = 0;
  for (let along = 0; along < SECTOR_SIDE; along++) {
    crossings |= ((movesOf(tile[firstCell + along * stride]) >> direction) & 1) << along;
  }
  return runStarts(crossings);
}
