// Where a circle that moves straight over a layer first meets a wall.
import { clamp } from '../../core/geometry.js';
import { ANY_COST, type Cells } from './cells.js';
import { SECTOR_SIDE } from './tile.js';

/** A body may come this much closer than its radius, so that rounding never blocks one that runs along a wall. */
const TOUCH = 1e-7;
/** Walls are grown by less than this where they meet, so a point that sets out from such a corner starts inside them. */
const CORNER_REACH = 4 * TOUCH;
/** As a share of the way, it is past the end. */
const MISS = 2;
/** The wall that a path bends round is as likely to be met this many rows before the bend as after it. */
const ROWS_BEFORE_POINT = 1;
/** Stands for 0 as a divisor. */
const TINY = 1e-30;

/** A circle, at most one cell wide, on its way along a segment. Its start must be clear of walls. */
export class Sweep {
  /** The wall that `firstHit` met. */
  wallX = 0;
  wallY = 0;
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  private x = 0.5;
  private y = 0.5;
  private alongX = 0.5;
  private alongY = 0.5;
  private radius = 0.5;

  aim(fromX: number, fromY: number, toX: number, toY: number, radius: number): this {
    this.x = fromX;
    this.y = fromY;
    this.alongX = toX - fromX;
    this.alongY = toY - fromY;
    this.radius = radius;
    return this;
  }

  /** Whether it meets no wall, and no cell that costs more than `maxCost`. */
  isClear(cells: Cells, maxCost = ANY_COST): boolean {
    return this.run(cells, maxCost, true, this.firstRow()) === 1;
  }

  /** The same as `isClear`, but it looks first beside a point, such as a bend that it would cut off. */
  isClearPast(cells: Cells, pointX: number, pointY: number): boolean {
    const { x, y, alongX, alongY } = this;
    const share = ((pointX - x) * alongX + (pointY - y) * alongY) / (alongX * alongX + alongY * alongY + TINY);
    const rowStep = alongY < 0 ? -1 : 1;
    const firstRow = this.firstRow();
    const rowsSkipped = (Math.abs(alongY) * clamp(share, 0, 1) - ROWS_BEFORE_POINT) | 0;
    if (rowsSkipped > 0 && this.run(cells, ANY_COST, true, firstRow + rowStep * rowsSkipped) < 1) return false;
    return this.run(cells, ANY_COST, true, firstRow) === 1;
  }

  /** The share of the way at which it first meets a wall, or 1. */
  firstHit(cells: Cells): number {
    return this.isInTheOpen(cells) ? 1 : this.run(cells, ANY_COST, false, this.firstRow());
  }

  /** Most short sweeps have no wall anywhere near, which is quicker to tell. */
  isInTheOpen(cells: Cells): boolean {
    const { x, y, alongX, alongY } = this;
    const reach = this.radius + 8 * TOUCH;
    if (Math.abs(alongX) > SECTOR_SIDE || Math.abs(alongY) > SECTOR_SIDE) return false;
    const west = Math.floor(x + Math.min(alongX, 0) - reach) | 0;
    const north = Math.floor(y + Math.min(alongY, 0) - reach) | 0;
    const east = Math.floor(x + Math.max(alongX, 0) + reach) | 0;
    return cells.isSmallBoxOpen(west, north, east, Math.floor(y + Math.max(alongY, 0) + reach) | 0);
  }

  private firstRow(): number {
    const reach = this.radius + 8 * TOUCH;
    return Math.floor(this.alongY < 0 ? this.y + reach : this.y - reach) | 0;
  }

  /** Goes row by row, and looks closely only at the walls within the columns that it passes there. */
  private run(cells: Cells, maxCost: number, anyHit: boolean, firstRow: number): number {
    const { x, y, alongX, alongY } = this;
    const reach = this.radius + 8 * TOUCH;
    const rowStep = alongY < 0 ? -1 : 1;
    const perRow = 1 / Math.max(Math.abs(alongY), TINY);
    let first = 1;
    for (let row = firstRow; ; row += rowStep) {
      const toRow = (row + 0.5 - y) * rowStep;
      const enter = (toRow - 0.5 - reach) * perRow;
      if (enter > first) return first;
      const enterX = x + alongX * clamp(enter, 0, first);
      const leaveX = x + alongX * clamp((toRow + 0.5 + reach) * perRow, 0, first);
      const west = Math.floor(clamp((alongX < 0 ? leaveX : enterX) - reach, -1, cells.width)) | 0;
      const east = Math.floor(clamp((alongX < 0 ? enterX : leaveX) + reach, -1, cells.width)) | 0;
      for (let wall = cells.nextBarrier(west, row, east, maxCost); wall <= east; ) {
        const entry = this.radius > 10 * TOUCH ? this.bodyEntry(wall, row) : this.pointEntry(cells, wall, row, maxCost);
        // Meeting a wall at the very end, as a point does in a corner, is arriving.
        if (entry < first && (1 - entry) * (Math.abs(alongX) + Math.abs(alongY)) > 8 * TOUCH) {
          if (anyHit) return entry;
          first = entry;
          this.wallX = wall;
          this.wallY = row;
        }
        wall = cells.nextBarrier(wall + 1, row, east, maxCost);
      }
    }
  }

  /** The circle meets a cell where its centre enters the cell grown by the radius, with rounded corners. */
  private bodyEntry(column: number, row: number): number {
    const radius = this.radius - TOUCH;
    const entry = this.boxEntry(column - radius, row - radius, column + 1 + radius, row + 1 + radius, 0);
    if (entry === MISS) return MISS;
    const withinX = this.x + this.alongX * entry - column;
    const withinY = this.y + this.alongY * entry - row;
    if ((withinX >= 0 && withinX <= 1) || (withinY >= 0 && withinY <= 1)) return entry;
    return this.circleEntry(column + Number(withinX > 0), row + Number(withinY > 0), radius);
  }

  /** A point may touch a wall, but not run along the seam of two, nor slip between two that meet at a corner. */
  private pointEntry(cells: Cells, column: number, row: number, maxCost: number): number {
    const growth = (x: number, y: number): number => (cells.costAt(x, y) > maxCost ? TOUCH : -TOUCH);
    let entry = this.boxEntry(
      column - growth(column - 1, row),
      row - growth(column, row - 1),
      column + 1 + growth(column + 1, row),
      row + 1 + growth(column, row + 1),
      CORNER_REACH,
    );
    if (!cells.isOpen(column - 1, row + 1)) entry = Math.min(entry, this.pinchEntry(column, row + 1));
    if (!cells.isOpen(column + 1, row + 1)) entry = Math.min(entry, this.pinchEntry(column + 1, row + 1));
    return entry;
  }

  private pinchEntry(cornerX: number, cornerY: number): number {
    const half = 3 * TOUCH;
    return this.boxEntry(cornerX - half, cornerY - half, cornerX + half, cornerY + half, CORNER_REACH);
  }

  /** A box that is left within `grace` of the start, along each axis, is not met. */
  private boxEntry(minX: number, minY: number, maxX: number, maxY: number, grace: number): number {
    const { x, y, alongX, alongY } = this;
    const perX = 1 / (alongX === 0 ? TINY : alongX);
    const perY = 1 / (alongY === 0 ? TINY : alongY);
    const enter = Math.max(0, ((perX > 0 ? minX : maxX) - x) * perX, ((perY > 0 ? minY : maxY) - y) * perY);
    const leave = Math.min(1, ((perX > 0 ? maxX : minX) - x) * perX, ((perY > 0 ? maxY : minY) - y) * perY);
    if (enter >= leave) return MISS;
    return leave < 1 && leave * Math.max(Math.abs(alongX), Math.abs(alongY)) < grace ? MISS : enter;
  }

  private circleEntry(centreX: number, centreY: number, radius: number): number {
    const { alongX, alongY } = this;
    const squaredLength = alongX * alongX + alongY * alongY;
    const toward = (centreX - this.x) * alongX + (centreY - this.y) * alongY;
    const aside = (centreX - this.x) * alongY - (centreY - this.y) * alongX;
    const depth = radius * radius * squaredLength - aside * aside;
    return toward <= 0 || depth <= 0 ? MISS : Math.max(0, (toward - Math.sqrt(depth)) / squaredLength);
  }
}
