import type { Box } from './geometry.js';
import { addToSet, deleteFromSet } from './lists.js';

const CELL_SIDE = 16;
const COORDINATE_BITS = 14;
const COORDINATE_MASK = (1 << COORDINATE_BITS) - 1;
/** A box over more cells than this is found by every search, and so large a search finds every box. */
const MAX_CELLS = 1024;
const EVERYWHERE = -1;

/** The ids of boxes that come and go, by the cells that they reach into. */
export class BoxGrid {
  private readonly cells = new Map<number, Set<number>>();

  get isEmpty(): boolean {
    return this.cells.size === 0;
  }

  add(id: number, box: Box): void {
    for (const cell of cellsOf(box)) addToSet(this.cells, cell, id);
  }

  delete(id: number, box: Box): void {
    for (const cell of cellsOf(box)) deleteFromSet(this.cells, cell, id);
  }

  /** Adds to `found` those that touch an area, and some that are near it. Their order depends on the grid's past. */
  gather(minX: number, minY: number, maxX: number, maxY: number, found: Set<number>): void {
    const west = Math.floor(minX / CELL_SIDE);
    const north = Math.floor(minY / CELL_SIDE);
    const columns = Math.floor(maxX / CELL_SIDE) - west + 1;
    const rows = Math.floor(maxY / CELL_SIDE) - north + 1;
    if (columns * rows > MAX_CELLS) {
      for (const cell of this.cells.keys()) this.gatherIn(cell, found);
      return;
    }
    this.gatherIn(EVERYWHERE, found);
    for (let row = 0; row < rows; row++)
      for (let column = 0; column < columns; column++) this.gatherIn(keyOf(west + column, north + row), found);
  }

  private gatherIn(cell: number, found: Set<number>): void {
    const ids = this.cells.get(cell);
    if (ids !== undefined) for (const id of ids) found.add(id);
  }
}

function cellsOf({ minX, minY, maxX, maxY }: Box): number[] {
  const [west, north, east, south] = [minX, minY, maxX, maxY].map((edge) => Math.floor(edge / CELL_SIDE));
  if ((east - west + 1) * (south - north + 1) > MAX_CELLS) return [EVERYWHERE];
  const cells: number[] = [];
  // Counted from 0, since a cell's own number may be too large to add 1 to.
  for (let row = 0; row <= south - north; row++)
    for (let column = 0; column <= east - west; column++) cells.push(keyOf(west + column, north + row));
  return cells;
}

/** Cells that lie very far apart may share a key, which costs only time. */
function keyOf(column: number, row: number): number {
  return ((row & COORDINATE_MASK) << COORDINATE_BITS) | (column & COORDINATE_MASK);
}
