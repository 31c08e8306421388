// A* over single cells, for ground of many costs.
import { BucketQueue, lowestBit } from '../../core/bucket-queue.js';
import type { Cells } from './cells.js';
import { cellX, cellY, ONWARD_MOVES, STEP_UNITS, STEP_X, STEP_Y } from './directions.js';
import type { GridLayer } from './layer.js';
import { CLOSED, NO_NODE, tree } from './search-tree.js';
import { costOf, LEVEL, movesOf } from './tile.js';

/** A thirtieth of the cheapest step: few nodes share a bucket, and the dearest step still fits the queue's ring. */
const BUCKET_UNITS = 64;

const open = new BucketQueue();

/**
 * Returns the goal's node in the thread's search tree. A bucket is not sorted, so a node may be expanded again when a
 * cheaper way turns up, and the search goes on until the goal's bucket is empty. That keeps it optimal.
 */
export function weightedSearch(layer: GridLayer, cells: Cells, start: number, goal: number): number {
  const root = tree.begin(layer, start, goal);
  const leastTotal = tree.estimates[root];
  let found = NO_NODE;
  open.clear();
  open.push(root, 0);
  while (open.size > 0) {
    const node = open.pop();
    if (tree.arrivals[node] === CLOSED) continue;
    if (tree.cells[node] === goal) found = node;
    const excess = found === NO_NODE ? -1 : tree.costs[node] + tree.estimates[node] - tree.costs[found];
    if (excess >= BUCKET_UNITS) break;
    if (excess < 0) expand(cells, node, leastTotal);
  }
  return found;
}

function expand(cells: Cells, node: number, leastTotal: number): void {
  const x = cellX(tree.cells[node]);
  const y = cellY(tree.cells[node]);
  const word = cells.wordAt(x, y);
  const level = (word & LEVEL) !== 0;
  let moves = level ? ONWARD_MOVES[256 * tree.arrivals[node] + movesOf(word)] : movesOf(word);
  tree.arrivals[node] = CLOSED;
  for (; moves !== 0; moves &= moves - 1) {
    const direction = lowestBit(moves);
    const nextX = x + STEP_X[direction];
    const nextY = y + STEP_Y[direction];
    const nextCost = costOf(level ? word : cells.wordAt(nextX, nextY));
    const cost = tree.costs[node] + STEP_UNITS[direction] * (costOf(word) + nextCost);
    const next = tree.reach(nextX, nextY, cost, node, direction);
    if (next !== NO_NODE) open.push(next, ((cost + tree.estimates[next] - leastTotal) / BUCKET_UNITS) | 0);
  }
}
