// The cells that some view reaches into. An agent whose stored position is in none needs no pose.
import type { Box } from '../../core/geometry.js';
import { type Grid, lineOf, linesBetween } from './kernels/grid.js';

/** In the map's units. It covers rounding, here and in a slide along a wall. */
const MARGIN = 0.05;

/** Marks every cell within `leave` of the box. */
export function watch(cells: Uint8Array, grid: Grid, { minX, minY, maxX, maxY }: Box, leave: number): void {
  const { sideBits, cellsPerUnit } = grid;
  const mask = (1 << sideBits) - 1;
  const reach = leave + MARGIN;
  const firstRow = lineOf(grid, minY - reach);
  const rows = linesBetween(grid, minY - reach, maxY + reach);
  const north = Math.floor((minY - reach) * cellsPerUnit);
  for (let row = 0; row < rows; row++) {
    const gap = Math.max((north + row) / cellsPerUnit - maxY, 0, minY - (north + row + 1) / cellsPerUnit);
    // Where the rows repeat, each stands for others that may be wider.
    const across = rows > mask ? reach : Math.sqrt(Math.max(0, reach * reach - gap * gap));
    const start = ((firstRow + row) & mask) << sideBits;
    const firstColumn = lineOf(grid, minX - across);
    const columns = linesBetween(grid, minX - across, maxX + across);
    for (let column = 0; column < columns; column++) cells[start | ((firstColumn + column) & mask)] = 1;
  }
}
