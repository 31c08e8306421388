// Marks the cells of a corridor that lie off the band that a group keeps to, along its leader's path. Everything here is in the layer's space.
import { clamp, lengthOf } from '../../core/geometry.js';
import type { Cells } from '../grid/cells.js';
import { SECTOR_MASK, SECTOR_SIDE } from '../grid/tile.js';
import type { Polyline } from '../polyline.js';
import { NO_ENTRY, type SectorList } from './sector-list.js';

/** Keeps a cell that is exactly half a width away on the band, whatever the rounding. */
const EPSILON = 1e-9;
const ALL_CELLS = -1;
/** Stands for 0 as a divisor. */
const TINY = 1e-30;

export class Band {
  private readonly cells: Cells;
  private readonly halfWidth: number;
  private readonly list: SectorList;
  /** The rows of each entry. Only a sector's latest entry is kept up to date. */
  private readonly off: Int32Array;

  constructor(cells: Cells, list: SectorList, halfWidth: number) {
    this.cells = cells;
    this.halfWidth = halfWidth + EPSILON;
    this.list = list;
    this.off = new Int32Array(list.sectors.length * SECTOR_SIDE).fill(ALL_CELLS);
  }

  /** Takes in the cells whose centres are within half a width of a line. */
  follow(line: Polyline): void {
    for (let point = 0; point < Math.max(1, line.count - 1); point++) {
      const next = Math.min(point + 1, line.count - 1);
      const upper = line.y(point) <= line.y(next) ? point : next;
      const lower = point + next - upper;
      this.followLeg(line.x(upper), line.y(upper), line.x(lower) - line.x(upper), line.y(lower) - line.y(upper));
    }
  }

  /** As `Corridor.offLane` has them. */
  cellsOff(): Int32Array {
    for (const [entry, sector] of this.list.sectors.entries()) {
      const latest = this.list.latestEntryOf(sector);
      if (latest !== entry) this.off.copyWithin(entry * SECTOR_SIDE, latest * SECTOR_SIDE, (latest + 1) * SECTOR_SIDE);
    }
    return this.off;
  }

  /** In each row, the disc that reaches furthest to one side is that whose edge touches the row at right angles to the leg. */
  private followLeg(fromX: number, fromY: number, alongX: number, alongY: number): void {
    const { halfWidth } = this;
    const lean = (halfWidth * alongX) / (lengthOf(alongX, alongY) || 1);
    const perRow = 1 / Math.max(alongY, TINY);
    const lastRow = Math.min(this.cells.height - 1, fromY + alongY + halfWidth - 0.5);
    for (let row = Math.max(0, Math.ceil(fromY - halfWidth - 0.5)) | 0; row <= lastRow; row++) {
      const down = row + 0.5 - fromY;
      const westShare = clamp((down - lean) * perRow, 0, 1);
      const eastShare = clamp((down + lean) * perRow, 0, 1);
      const west = fromX + alongX * westShare - halfChord(halfWidth, down - alongY * westShare);
      const east = fromX + alongX * eastShare + halfChord(halfWidth, down - alongY * eastShare);
      this.takeIn(
        row,
        Math.max(0, Math.ceil(west - 0.5)) | 0,
        Math.min(this.cells.width - 1, Math.floor(east - 0.5)) | 0,
      );
    }
  }

  private takeIn(row: number, first: number, last: number): void {
    for (let x = first; x <= last; x = (x | SECTOR_MASK) + 1) {
      const entry = this.list.latestEntryOf(this.cells.sectorAt(x, row));
      if (entry === NO_ENTRY) continue;
      const toLast = ALL_CELLS >>> Math.max(0, (x | SECTOR_MASK) - last);
      this.off[entry * SECTOR_SIDE + (row & SECTOR_MASK)] &= ~(toLast & (ALL_CELLS << (x & SECTOR_MASK)));
    }
  }
}

function halfChord(radius: number, fromCentre: number): number {
  return Math.sqrt(Math.max(0, radius * radius - fromCentre * fromCentre));
}
