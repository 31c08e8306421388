// A* for ground of many costs. It steps from cell to cell, but runs straight across level ground in one go.
import { lowestBit } from '../../core/bits.js';
import { BUCKET_RING, BucketQueue } from '../../core/bucket-queue.js';
import { effort } from '../query/effort.js';
import { CellTable } from './cell-table.js';
import type { Cells } from './cells.js';
import {
  cellX,
  cellY,
  directionToward,
  FIRST_DIAGONAL,
  NO_DIRECTION,
  ONWARD_MOVES,
  packCell,
  STEP_UNITS,
  STEP_X,
  STEP_Y,
  STRAIGHT_UNITS,
} from './directions.js';
import type { GridLayer } from './layer.js';
import { jumpStraight } from './scan.js';
import { CLOSED, NO_NODE, tree } from './search-tree.js';
import { costOf, LEVEL, movesOf } from './tile.js';

/** A thirtieth of the cheapest step: few nodes share a bucket, and the dearest step still fits the queue's ring. */
const BUCKET_UNITS = 64;

/** In whole cells of cost 1. Over one run a node's total rises by at most twice its cost, which must fit the ring too. */
const DEAREST_RUN = Math.floor((BUCKET_UNITS * (BUCKET_RING - 2)) / (4 * STRAIGHT_UNITS));

const open = new BucketQueue();
/** A cell's number in it is its node. */
export const reachedCells = new CellTable();

/**
 * Returns the goal's node in the thread's search tree. A bucket is not sorted, so a node may be expanded again when a
 * cheaper way turns up, and the search goes on until the goal's bucket is empty. That keeps it optimal.
 */
export function weightedSearch(layer: GridLayer, cells: Cells, start: number, goal: number): number {
  tree.begin(layer, goal);
  reachedCells.clear();
  const goalNode = nodeFor(goal);
  const root = nodeFor(start);
  const leastTotal = tree.estimates[root];
  tree.improve(root, 0, NO_NODE, NO_DIRECTION);
  open.clear();
  open.push(root, 0);
  while (open.size > 0) {
    const node = open.pop();
    if (tree.arrivals[node] === CLOSED) continue;
    const excess = tree.costs[node] + tree.estimates[node] - tree.costs[goalNode];
    if (excess >= BUCKET_UNITS) break;
    if (excess >= 0) continue;
    if (!effort.spend()) return tree.mostPromising();
    expand(cells, node, leastTotal);
  }
  return tree.costs[goalNode] < Infinity ? goalNode : NO_NODE;
}

function nodeFor(cell: number): number {
  const node = reachedCells.numberOf(cell);
  return node < tree.count ? node : tree.add(cell);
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
    const steps = level && direction < FIRST_DIAGONAL ? runFrom(cells, x, y, direction, costOf(word)) : 1;
    if (steps <= 0) continue;
    const nextX = x + steps * STEP_X[direction];
    const nextY = y + steps * STEP_Y[direction];
    const nextCost = costOf(level ? word : cells.wordAt(nextX, nextY));
    const cost = tree.costs[node] + steps * STEP_UNITS[direction] * (costOf(word) + nextCost);
    const next = nodeFor(packCell(nextX, nextY));
    if (tree.improve(next, cost, node, direction))
      open.push(next, ((cost + tree.estimates[next] - leastTotal) / BUCKET_UNITS) | 0);
  }
}

/** The steps to the goal or the next jump point, as far as the queue allows. Zero or less if it leads only to a wall. */
function runFrom(cells: Cells, x: number, y: number, direction: number, cellCost: number): number {
  let steps = jumpStraight(cells, x, y, direction);
  if ((x === tree.goalX || y === tree.goalY) && directionToward(tree.goalX - x, tree.goalY - y) === direction) {
    const toGoal = Math.abs(tree.goalX - x + tree.goalY - y);
    if (toGoal <= Math.abs(steps)) steps = toGoal;
  }
  return steps * cellCost > DEAREST_RUN ? Math.floor(DEAREST_RUN / cellCost) : steps;
}
