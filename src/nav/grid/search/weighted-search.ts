// A* for ground of many costs. It steps from cell to cell, but runs straight across level ground in one go.

import { lowestBit } from '../../../core/bits.js';
import { BUCKET_RING, BucketQueue } from '../../../core/bucket-queue.js';
import type { SearchBudget } from '../../search-budget.js';
import { CellTable } from '../cell-table.js';
import type { Cells } from '../cells.js';
import * as directions from '../directions.js';
import type { GridLayer } from '../layer.js';
import { costOf, LEVEL, movesOf } from '../tile.js';
import { jumpStraight } from './scan.js';
import { CLOSED, NO_NODE, type SearchTree } from './search-tree.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { cellX, cellY, directionToward, FIRST_DIAGONAL, NO_DIRECTION, ONWARD_MOVES, packCell } = directions;
const { STEP_UNITS, STEP_X, STEP_Y, STRAIGHT_UNITS } = directions;

/** A thirtieth of the cheapest step: few nodes share a bucket, and the costliest step still fits the queue's ring. */
const BUCKET_UNITS = 64;

/** In whole cells of cost 1. Over one run a node's total rises by at most twice its cost, which must fit the ring too. */
const MAX_RUN_COST = Math.floor((BUCKET_UNITS * (BUCKET_RING - 2)) / (4 * STRAIGHT_UNITS));

export class WeightedSearch {
  private readonly open = new BucketQueue();
  /** A cell's number in it is its node. */
  private readonly reachedCells = new CellTable();
  private readonly tree: SearchTree;

  constructor(tree: SearchTree) {
    this.tree = tree;
  }

  get bytes(): number {
    return this.tree.bytes + this.reachedCells.bytes;
  }

  /**
   * Returns the goal's node in the search tree. A bucket is not sorted, so a node may be expanded again when a
   * cheaper way turns up, and the search goes on until the goal's bucket is empty. That keeps it optimal.
   */
  run(layer: GridLayer, cells: Cells, start: number, goal: number, budget: SearchBudget): number {
    const { tree } = this;
    tree.begin(layer, goal);
    this.reachedCells.clear();
    const goalNode = this.nodeFor(goal);
    const root = this.nodeFor(start);
    const leastTotal = tree.estimates[root];
    tree.improve(root, 0, NO_NODE, NO_DIRECTION);
    this.open.clear();
    this.open.push(root, 0);
    while (this.open.size > 0) {
      const node = this.open.pop();
      if (tree.arrivals[node] === CLOSED) continue;
      const excess = tree.costs[node] + tree.estimates[node] - tree.costs[goalNode];
      if (excess >= BUCKET_UNITS) break;
      if (excess >= 0) continue;
      if (!budget.spend()) return tree.mostPromising();
      this.expand(cells, node, leastTotal);
    }
    return tree.costs[goalNode] < Infinity ? goalNode : NO_NODE;
  }

  private nodeFor(cell: number): number {
    const node = this.reachedCells.numberOf(cell);
    return node < this.tree.count ? node : this.tree.add(cell);
  }

  private expand(cells: Cells, node: number, leastTotal: number): void {
    const { tree } = this;
    const x = cellX(tree.cells[node]);
    const y = cellY(tree.cells[node]);
    const word = cells.wordAt(x, y);
    const level = (word & LEVEL) !== 0;
    let moves = level ? ONWARD_MOVES[256 * tree.arrivals[node] + movesOf(word)] : movesOf(word);
    tree.arrivals[node] = CLOSED;
    for (; moves !== 0; moves &= moves - 1) {
      const direction = lowestBit(moves);
      const steps = level && direction < FIRST_DIAGONAL ? this.runFrom(cells, x, y, direction, costOf(word)) : 1;
      if (steps <= 0) continue;
      const nextX = x + steps * STEP_X[direction];
      const nextY = y + steps * STEP_Y[direction];
      const nextCost = costOf(level ? word : cells.wordAt(nextX, nextY));
      const cost = tree.costs[node] + steps * STEP_UNITS[direction] * (costOf(word) + nextCost);
      const next = this.nodeFor(packCell(nextX, nextY));
      if (tree.improve(next, cost, node, direction))
        this.open.push(next, ((cost + tree.estimates[next] - leastTotal) / BUCKET_UNITS) | 0);
    }
  }

  /** The steps to the goal or the next jump point, as far as the queue allows. Zero or less if it leads only to a wall. */
  private runFrom(cells: Cells, x: number, y: number, direction: number, cellCost: number): number {
    const { tree } = this;
    let steps = jumpStraight(cells, x, y, direction);
    if ((x === tree.goalX || y === tree.goalY) && directionToward(tree.goalX - x, tree.goalY - y) === direction) {
      const toGoal = Math.abs(tree.goalX - x + tree.goalY - y);
      if (toGoal <= Math.abs(steps)) steps = toGoal;
    }
    return steps * cellCost > MAX_RUN_COST ? Math.floor(MAX_RUN_COST / cellCost) : steps;
  }
}
