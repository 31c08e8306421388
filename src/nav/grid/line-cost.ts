// What the ground along a straight line over a layer costs.
import { lengthOf } from '../../core/geometry.js';
import type { Cells } from './cells.js';

/** The length of a clear segment, weighted by the cells that it crosses. */
export function lineCost(cells: Cells, fromX: number, fromY: number, toX: number, toY: number): number {
  const alongX = toX - fromX;
  const alongY = toY - fromY;
  const perColumn = 1 / Math.abs(alongX);
  const perRow = 1 / Math.abs(alongY);
  let nextColumn = (alongX < 0 ? fromX - Math.ceil(fromX) + 1 : Math.floor(fromX) + 1 - fromX) * perColumn;
  let nextRow = (alongY < 0 ? fromY - Math.ceil(fromY) + 1 : Math.floor(fromY) + 1 - fromY) * perRow;
  let total = 0;
  for (let done = 0; done < 1; ) {
    const until = Math.min(nextColumn, nextRow, 1);
    const middle = (done + until) / 2;
    total += (until - done) * costUnder(cells, fromX + alongX * middle, fromY + alongY * middle);
    if (nextColumn === until) nextColumn += perColumn;
    if (nextRow === until) nextRow += perRow;
    done = until;
  }
  return total * lengthOf(alongX, alongY);
}

/** On the border of two cells, the cheaper counts. */
function costUnder(cells: Cells, x: number, y: number): number {
  const column = Math.floor(x) | 0;
  const row = Math.floor(y) | 0;
  const cost = cells.costAt(column, row);
  if (x !== column && y !== row) return cost;
  return Math.min(cost, cells.costAt(column - Number(x === column), row - Number(y === row)));
}
