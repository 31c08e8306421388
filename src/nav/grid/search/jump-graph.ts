import { grown } from '../../../core/arrays.js';
import { lowestBit } from '../../../core/bits.js';
import { CellTable } from '../cell-table.js';
import type { Cells } from '../cells.js';
import {
  cellX,
  cellY,
  DIAGONAL_UNITS,
  EAST,
  FIRST_DIAGONAL,
  NO_DIRECTION,
  NORTH,
  ONWARD_MOVES,
  packCell,
  SOUTH,
  STEP_X,
  STEP_Y,
  STRAIGHT_UNITS,
  WEST,
} from '../directions.js';
import { movesOf } from '../tile.js';
import { jumpAlongColumn, jumpAlongRow, jumpStraight } from './scan.js';

// A vertex's words: its cell, a word for the search's own use, then where its list starts for each straight arrival.
const VERTEX_WORDS = 6;
export const VERTEX_CELL = 0;
export const VERTEX_NODE = 1;
const VERTEX_LISTS = 2;

// A list's words: where it ends, how many steps its longest scan went, the moves that it covers, then its jumps.
export const LIST_END = 0;
export const LIST_REACH = 1;
export const LIST_MOVES = 2;
export const LIST_JUMPS = 3;
/** A jump is four times its target plus the direction of its last step, then its length in search units. */
export const JUMP_WORDS = 2;

/** Past this it starts afresh, which bounds a thread's memory on a map that is all corners. */
const MAX_BYTES = 24e6;
const INITIAL_WORDS = 4096;
const UNKNOWN = 0;

/**
 * The jumps between the corners of one version of a layer, scanned for when a search first needs them and then
 * remembered. They depend on the cells alone, so remembering saves time and changes nothing else.
 */
export class JumpGraph {
  vertices = new Int32Array(INITIAL_WORDS);
  lists = new Int32Array(INITIAL_WORDS);
  private readonly table = new CellTable();
  private used = UNKNOWN + 1;
  private reach = 0;

  get bytes(): number {
    return this.vertices.byteLength + this.lists.byteLength + this.table.bytes;
  }

  get isFull(): boolean {
    return this.bytes > MAX_BYTES;
  }

  /** Where the cell's words start in `vertices`. */
  vertexAt(cell: number): number {
    const vertex = this.table.numberOf(cell) * VERTEX_WORDS;
    if (vertex + VERTEX_WORDS > this.vertices.length) this.vertices = grown(this.vertices);
    this.vertices[vertex + VERTEX_CELL] = cell;
    return vertex;
  }

  /** Where the list of jumps from a vertex starts in `lists`. That of a search's start lasts only until the next call. */
  listFrom(cells: Cells, vertex: number, arrival: number): number {
    const known = arrival === NO_DIRECTION ? UNKNOWN : this.vertices[vertex + VERTEX_LISTS + arrival];
    if (known !== UNKNOWN) return known;
    const list = this.scanFrom(cells, this.vertices[vertex + VERTEX_CELL], arrival);
    if (arrival === NO_DIRECTION) this.used = list;
    else this.vertices[vertex + VERTEX_LISTS + arrival] = list;
    return list;
  }

  private scanFrom(cells: Cells, cell: number, arrival: number): number {
    const x = cellX(cell);
    const y = cellY(cell);
    const onward = ONWARD_MOVES[256 * arrival + movesOf(cells.wordAt(x, y))];
    const list = this.take(LIST_JUMPS);
    this.reach = 0;
    for (let moves = onward; moves !== 0; moves &= moves - 1) {
      const direction = lowestBit(moves);
      if (direction < FIRST_DIAGONAL) this.note(x, y, 0, direction, jumpStraight(cells, x, y, direction));
      else this.scanDiagonal(cells, x, y, STEP_X[direction], STEP_Y[direction]);
    }
    this.lists[list + LIST_END] = this.used;
    this.lists[list + LIST_REACH] = this.reach;
    this.lists[list + LIST_MOVES] = onward;
    return list;
  }

  /** The cells of the diagonal are not vertices: a jump runs along it and then straight on. */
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
    const target = this.vertexAt(packCell(x + steps * STEP_X[direction], y + steps * STEP_Y[direction]));
    const jump = this.take(JUMP_WORDS);
    this.lists[jump] = 4 * target + direction;
    this.lists[jump + 1] = diagonals * DIAGONAL_UNITS + steps * STRAIGHT_UNITS;
  }

  private take(words: number): number {
    this.used += words;
    if (this.used > this.lists.length) this.lists = grown(this.lists);
    return this.used - words;
  }
}
