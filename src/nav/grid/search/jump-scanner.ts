// Finds the jumps from a cell: the ways to the next cells where a wall's corner opens a new way.
import { grown } from '../../../core/arrays.js';
import { lowestBit } from '../../../core/bits.js';
import type { Cells } from '../cells.js';
import * as directions from '../directions.js';
import { LEVEL, movesOf } from '../tile.js';
import { jumpAlongColumn, jumpAlongRow, jumpStraight } from './scan.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { cellX, cellY, directionToward, FIRST_DIAGONAL, isBesideCorner, ONWARD_MOVES, packCell } = directions;
const { EAST, NORTH, SOUTH, STEP_X, STEP_Y, WEST } = directions;

/** Holds the jumps of its latest scan. */
export class JumpScanner {
  /** Each is four times its target cell, plus the direction of its last step. */
  jumps = new Int32Array(256);
  count = 0;
  /** How many steps the longest scan went. */
  reach = 0;
  /** The first steps that were tried. */
  moves = 0;

  scan(cells: Cells, cell: number, arrival: number): void {
    const x = cellX(cell);
    const y = cellY(cell);
    this.count = 0;
    this.reach = 0;
    this.moves = ONWARD_MOVES[256 * arrival + movesOf(cells.wordAt(x, y))];
    for (let { moves } = this; moves !== 0; moves &= moves - 1) {
      const direction = lowestBit(moves);
      if (direction < FIRST_DIAGONAL) this.note(x, y, 0, direction, jumpStraight(cells, x, y, direction));
      else this.scanDiagonal(cells, x, y, STEP_X[direction], STEP_Y[direction]);
    }
  }

  /** The cells of the diagonal are not targets: a jump runs along it and then straight on. */
  private scanDiagonal(cells: Cells, fromX: number, fromY: number, stepX: number, stepY: number): void {
    const rowDirection = stepX > 0 ? EAST : WEST;
    const columnDirection = stepY > 0 ? SOUTH : NORTH;
    for (let diagonals = 1, x = fromX + stepX, y = fromY + stepY; ; diagonals++, x += stepX, y += stepY) {
      const alongRow = jumpAlongRow(cells, x, y, rowDirection);
      const alongColumn = jumpAlongColumn(cells, x, y, columnDirection);
      this.note(x, y, diagonals, rowDirection, alongRow);
      this.note(x, y, diagonals, columnDirection, alongColumn);
      if (alongRow === 0 || alongColumn === 0) return;
    }
  }

  private note(x: number, y: number, diagonals: number, direction: number, steps: number): void {
    this.reach = Math.max(this.reach, diagonals + Math.abs(steps));
    if (steps <= 0) return;
    if (this.count === this.jumps.length) this.jumps = grown(this.jumps);
    this.jumps[this.count++] = 4 * packCell(x + steps * STEP_X[direction], y + steps * STEP_Y[direction]) + direction;
  }
}

/** No jump ends at any other cell. */
export function mayBeJumpPoint(cells: Cells, cell: number): boolean {
  const word = cells.wordAt(cellX(cell), cellY(cell));
  return (word & LEVEL) === 0 || isBesideCorner(movesOf(word));
}

/** Whether `to` is reached diagonally and then straight on, starting with one of `moves` and passing no jump point. */
export function jumpsTo(cells: Cells, from: number, to: number, moves: number): boolean {
  const goalX = cellX(to);
  const goalY = cellY(to);
  let x = cellX(from);
  let y = cellY(from);
  const first = directionToward(goalX - x, goalY - y);
  if ((moves & (1 << first)) === 0) return false;
  for (; first >= FIRST_DIAGONAL && x !== goalX && y !== goalY; x += STEP_X[first], y += STEP_Y[first]) {
    if ((movesOf(cells.wordAt(x, y)) & (1 << first)) === 0) return false;
  }
  const left = Math.abs(goalX - x) + Math.abs(goalY - y);
  return left === 0 || left <= Math.abs(jumpStraight(cells, x, y, directionToward(goalX - x, goalY - y)));
}
