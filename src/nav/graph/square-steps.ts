// The textbook search of a grid, cell by cell, for a caller who chooses its neighbours or its heuristic.

import { lowestBit } from '../../core/bits.js';
import type { Cells } from '../grid/cells.js';
import {
  cellX,
  cellY,
  DIAGONAL_UNITS,
  FIRST_DIAGONAL,
  octileUnits,
  packCell,
  STEP_UNITS,
  STEP_X,
  STEP_Y,
  STRAIGHT_UNITS,
} from '../grid/directions.js';
import { extend } from '../grid/search/search-tree.js';
import { costOf, movesOf } from '../grid/tile.js';
import type { Polyline } from '../polyline.js';
import type { SearchBudget } from '../search-budget.js';
import { type Heuristic, spanOf, type Tuning } from './heuristics.js';
import { GraphSearch, type SearchGraph } from './search.js';

/** A diagonal step's units are a hair under its length, and a straight line must not be costlier than it. */
const EUCLIDEAN_UNITS = DIAGONAL_UNITS / Math.SQRT2;

const graphSearch = new GraphSearch();

class SquareSteps implements SearchGraph {
  private readonly cells: Cells;
  private readonly cheapestCost: number;
  private readonly goal: number;
  private readonly allowedMoves: number;
  private readonly heuristic: Heuristic;

  constructor(cells: Cells, cheapestCost: number, goal: number, { neighbours = 8, heuristic }: Tuning) {
    this.cells = cells;
    this.cheapestCost = cheapestCost;
    this.goal = goal;
    this.allowedMoves = (1 << neighbours) - 1;
    this.heuristic = heuristic ?? (neighbours === FIRST_DIAGONAL ? 'manhattan' : 'octile');
  }

  expand(cell: number, search: GraphSearch): void {
    const word = this.cells.wordAt(cellX(cell), cellY(cell));
    for (let moves = movesOf(word) & this.allowedMoves; moves !== 0; moves &= moves - 1) {
      const direction = lowestBit(moves);
      const x = cellX(cell) + STEP_X[direction];
      const y = cellY(cell) + STEP_Y[direction];
      search.offer(packCell(x, y), STEP_UNITS[direction] * (costOf(word) + costOf(this.cells.wordAt(x, y))));
    }
  }

  estimate(cell: number): number {
    const { heuristic, goal, cheapestCost } = this;
    const acrossX = cellX(goal) - cellX(cell);
    const acrossY = cellY(goal) - cellY(cell);
    if (heuristic === 'octile') return cheapestCost * octileUnits(acrossX, acrossY);
    const units = heuristic === 'euclidean' ? EUCLIDEAN_UNITS : STRAIGHT_UNITS;
    return 2 * cheapestCost * units * spanOf(heuristic, acrossX, acrossY);
  }

  gap(cell: number): number {
    return spanOf('euclidean', cellX(this.goal) - cellX(cell), cellY(this.goal) - cellY(cell));
  }
}

/** Leaves the cells at which the walk turns in `out`. */
export function walkInSteps(
  cells: Cells,
  cheapestCost: number,
  from: number,
  to: number,
  tuning: Tuning,
  budget: SearchBudget,
  out: Polyline,
): void {
  graphSearch.run(new SquareSteps(cells, cheapestCost, to, tuning), from, to, budget, tuning.weight);
  const { path } = graphSearch;
  out.count = 0;
  out.push(cellX(from), cellY(from), 0);
  for (let step = 1; step < path.length; step++)
    extend(out, cellX(path[step]) - cellX(path[step - 1]), cellY(path[step]) - cellY(path[step - 1]));
}
