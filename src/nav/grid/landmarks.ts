// Landmarks give a search its sense of direction: if a cell is 10 from a landmark and the goal is 50, at least 40 remain.
// They are measured without obstacles, which only raise costs, so the bound holds until a world makes a cell cheaper.
import { sharedArray } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';
import { BucketQueue } from '../../core/bucket-queue.js';
import type { Steps } from '../../core/steps.js';
import { farthestOfEachIsland, type Islands } from '../islands.js';
import type { Cells } from './cells.js';
import {
  cellX,
  cellY,
  NO_DIRECTION,
  ONWARD_MOVES,
  packCell,
  STEP_UNITS,
  STEP_X,
  STEP_Y,
  STRAIGHT_UNITS,
} from './directions.js';
import { islandOfCell } from './islands.js';
import { indexLandmarkRows, landmarkRowOf } from './landmark-rows.js';
import { costOf, LEVEL, movesOf } from './tile.js';

export const LANDMARK_BYTES_PER_CELL = Int32Array.BYTES_PER_ELEMENT;

/** Greater distances are stored as this one, which weakens the bound and keeps it true. */
const FARTHEST = 0x7fff_ffff;
const SETTLED = 255;
/** About half a millisecond of Dijkstra's search. */
const CELLS_A_STEP = 16_384;

export interface Landmarks {
  readonly count: number;
  /** A hash of the distances, as a key for caches. */
  readonly digest: number;
  /** A row for each open cell, with its distances side by side so that they share a cache line. */
  readonly distances: Int32Array;
  readonly rowIndex: Int32Array;
}

/** Each landmark is the cell farthest from those before it. Every island has its own in the same slots. */
export function* buildLandmarks(cells: Cells, islands: Islands, cheapestCost: number, count: number): Steps<Landmarks> {
  const { rowIndex, rowCount } = indexLandmarkRows(cells);
  const table = sharedArray(Int32Array, rowCount * count);
  const landmarks = { count, digest: 0, distances: table, rowIndex };
  if (count === 0) return landmarks;
  yield;
  const openCells = listOpenCells(cells, rowIndex, rowCount);
  yield;
  const islandOf = openCells.map((cell) => islandOfCell(cells, islands, cellX(cell), cellY(cell)));
  const dijkstra = new Dijkstra(cells, cheapestCost);
  const toNearestLandmark = new Int32Array(openCells.length);

  const noteDistances = (landmark: number, distances: Int32Array): void => {
    let { digest } = landmarks;
    for (let open = 0; open < openCells.length; open++) {
      const index = cellY(openCells[open]) * cells.width + cellX(openCells[open]);
      digest = (Math.imul(digest ^ (digest >>> 15), 0x9e37_79b1) + distances[index] + index) | 0;
      if (landmark >= 0) table[open * count + landmark] = distances[index];
      if (landmark <= 0 || distances[index] < toNearestLandmark[open]) toNearestLandmark[open] = distances[index];
    }
    landmarks.digest = digest;
  };

  // The first search starts anywhere, and only serves to find a far end for the first landmark.
  for (let landmark = -1; landmark < count; landmark++) {
    const sources = farthestOfEachIsland(openCells, islandOf, islands.count, toNearestLandmark);
    noteDistances(landmark, yield* dijkstra.spreadFrom(sources));
  }
  return landmarks;
}

/** In the order of their rows. */
function listOpenCells(cells: Cells, rowIndex: Int32Array, rowCount: number): Int32Array {
  const list = new Int32Array(rowCount);
  for (let y = 0; y < cells.height; y++) {
    for (let x = 0; x < cells.width; x++)
      if (cells.isOpen(x, y)) list[landmarkRowOf(rowIndex, cells.sectorColumns, x, y)] = packCell(x, y);
  }
  return list;
}

/** Dijkstra's search of the whole layer. */
class Dijkstra {
  private readonly cells: Cells;
  /** No step is cheaper than a bucket is wide, so the cells in one bucket cannot improve each other. */
  private readonly bucketUnits: number;
  private readonly distances: Int32Array;
  private readonly arrivals: Uint8Array;
  private readonly queue = new BucketQueue();

  constructor(cells: Cells, cheapestCost: number) {
    this.cells = cells;
    this.bucketUnits = 2 * STRAIGHT_UNITS * cheapestCost;
    this.distances = new Int32Array(cells.width * cells.height);
    this.arrivals = new Uint8Array(cells.width * cells.height);
  }

  *spreadFrom(sources: Int32Array): Steps<Int32Array> {
    const { distances, arrivals, queue } = this;
    distances.fill(FARTHEST);
    arrivals.fill(NO_DIRECTION);
    queue.clear();
    for (const cell of sources) {
      distances[cellY(cell) * this.cells.width + cellX(cell)] = 0;
      queue.push(cell, 0);
    }
    while (queue.size > 0) {
      this.settleSome();
      yield;
    }
    return distances;
  }

  private settleSome(): void {
    const { queue } = this;
    for (let left = CELLS_A_STEP; left > 0 && queue.size > 0; left--) this.settle(queue.pop());
  }

  private settle(cell: number): void {
    const { cells, distances, arrivals } = this;
    const x = cellX(cell);
    const y = cellY(cell);
    const index = y * cells.width + x;
    const arrival = arrivals[index];
    if (arrival === SETTLED) return;
    arrivals[index] = SETTLED;
    const word = cells.wordAt(x, y);
    const level = (word & LEVEL) !== 0;
    for (
      let moves = level ? ONWARD_MOVES[256 * arrival + movesOf(word)] : movesOf(word);
      moves !== 0;
      moves &= moves - 1
    ) {
      const direction = lowestBit(moves);
      const nextX = x + STEP_X[direction];
      const nextY = y + STEP_Y[direction];
      const next = nextY * cells.width + nextX;
      const nextCost = costOf(level ? word : cells.wordAt(nextX, nextY));
      const distance = distances[index] + STEP_UNITS[direction] * (costOf(word) + nextCost);
      if (distance >= distances[next]) continue;
      distances[next] = distance;
      arrivals[next] = direction;
      this.queue.push(packCell(nextX, nextY), (distance / this.bucketUnits) | 0);
    }
  }
}
