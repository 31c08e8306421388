// Says which row of the landmark table belongs to a cell. Walls have none. The cells at walls' corners, which are all
// that a jump point search visits, come first: packed together they stay in the processor's caches.
import { sharedArray } from '../../core/arrays.js';
import { bitCount } from '../../core/bits.js';
import type { Cells } from './cells.js';
import { isBesideCorner } from './directions.js';
import * as tiles from './tile.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { movesOf, SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } = tiles;

/** For each line of each sector: a bit for each corner cell and the row of the first, then the same for the other cells. */
const LINE_WORDS = 4;

export function indexLandmarkRows(cells: Cells): { rowIndex: Int32Array; rowCount: number } {
  const rowIndex = sharedArray(Int32Array, cells.table.length * SECTOR_SIDE * LINE_WORDS);
  for (let y = 0; y < cells.height; y++) {
    for (let x = 0; x < cells.width; x++) {
      if (!cells.isOpen(x, y)) continue;
      rowIndex[lineOf(cells.sectorColumns, x, y) + (isBesideCorner(movesOf(cells.wordAt(x, y))) ? 0 : 2)] |= 1 << x;
    }
  }
  let rowCount = 0;
  for (const kind of [0, 2]) {
    for (let at = kind; at < rowIndex.length; at += LINE_WORDS) {
      rowIndex[at + 1] = rowCount;
      rowCount += bitCount(rowIndex[at]);
    }
  }
  return { rowIndex, rowCount };
}

/** The row of a cell that is open on the bare map. */
export function landmarkRowOf(rowIndex: Int32Array, sectorColumns: number, x: number, y: number): number {
  const line = lineOf(sectorColumns, x, y);
  const at = line + 2 * (~(rowIndex[line] >> x) & 1);
  return rowIndex[at + 1] + bitCount(rowIndex[at] & ~(-1 << x));
}

function lineOf(sectorColumns: number, x: number, y: number): number {
  const sector = (y >> SECTOR_SHIFT) * sectorColumns + (x >> SECTOR_SHIFT);
  return ((sector << SECTOR_SHIFT) + (y & SECTOR_MASK)) * LINE_WORDS;
}
