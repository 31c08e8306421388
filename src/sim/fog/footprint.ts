import type { Box } from '../../core/geometry.js';
import { bitsFrom, type GridSize, rowWordsOf, setSpan } from './bit-rows.js';

/**
 * The disc of cells round a viewer's cell, and its bounds on the grid. A patch is rows of bits of the size of those
 * bounds, so its cell 0, 0 is the grid's `left`, `top`.
 */
export class Footprint {
  column = 0;
  row = 0;
  /** A cell is in the disc if its centre is at most the root of this from that of the viewer's. */
  squaredRadius = 0;
  radius = 0;
  left = 0;
  top = 0;
  /** Of a patch, in cells and in words. */
  width = 0;
  height = 0;
  rowWords = 0;
  words = 0;

  place(grid: GridSize, column: number, row: number, squaredRadius: number): void {
    const radius = Math.sqrt(squaredRadius) | 0;
    this.column = column;
    this.row = row;
    this.squaredRadius = squaredRadius;
    this.radius = radius;
    this.left = Math.max(column - radius, 0);
    this.top = Math.max(row - radius, 0);
    this.width = Math.min(column + radius + 1, grid.width) - this.left;
    this.height = Math.min(row + radius + 1, grid.height) - this.top;
    this.rowWords = (this.width + 31) >> 5;
    this.words = this.rowWords * this.height;
  }

  /** How far the disc reaches to each side, so many rows from its middle. */
  halfWidthAt(rowsAway: number): number {
    return Math.sqrt(this.squaredRadius - rowsAway * rowsAway) | 0;
  }

  /** Whether a box comes within half a cell of the disc of its centres. */
  touches({ minX, minY, maxX, maxY }: Box): boolean {
    const gapX = Math.max(minX - this.column - 1, this.column - maxX, 0);
    const gapY = Math.max(minY - this.row - 1, this.row - maxY, 0);
    return gapX * gapX + gapY * gapY <= this.squaredRadius;
  }

  /** Sets its cells of the grid's row `y` in a row of bits whose cell 0 is the grid's column `left`. */
  fillRow(y: number, out: Int32Array, row: number, left: number): void {
    const half = this.halfWidthAt(y - this.row);
    const last = Math.min(this.column + half, this.left + this.width - 1);
    setSpan(out, row, Math.max(this.column - half, this.left) - left, last - left);
  }

  /** Copies its part of a grid as a patch, and returns whether any cell is set there. */
  cutOut(bits: Int32Array, grid: GridSize, patch: Int32Array): boolean {
    const { left, rowWords, words } = this;
    const stride = rowWordsOf(grid);
    let any = 0;
    for (let word = 0; word < rowWords; word++) {
      const mask = word === rowWords - 1 ? -1 >>> -this.width : -1;
      for (let at = word, row = this.top * stride + word; at < words; at += rowWords, row += stride) {
        const cells = bitsFrom(bits, row, left) & mask;
        patch[at] = cells;
        any |= cells;
      }
    }
    return any !== 0;
  }
}
