// Which cells see the target: shadows are cast row by row on the terrain itself, so sectors with no tile count too.
import type { Cells } from '../grid/cells.js';
import { cellX, cellY } from '../grid/directions.js';
import { SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } from '../grid/tile.js';

/** Far less than any two slopes between cells differ by, and far more than rounding. */
const EPSILON = 1e-9;

/** Lines from the eye, by their slopes in columns a row, and the cells that they lit last, counted from the eye's column. */
interface Beam {
  readonly least: number;
  readonly most: number;
  readonly west: number;
  readonly east: number;
}

/**
 * For each sector key, a word for each of its rows with a bit for each cell in sight of the cell `eye`. That is where a
 * square one cell wide slides from centre to centre over nothing costlier than `cheapestCost`, so any body of the layer can.
 *
 * A beam too thin to light an unbroken chain of cells ends there. Beyond it would be a pit, whose cells lead out into
 * the shadow while those in the shadow lead back in.
 */
export function castSight(cells: Cells, cheapestCost: number, eye: number, sectorKeys: ArrayLike<number>): Int32Array {
  const light = new Light(cells, cheapestCost, eye, sectorKeys);
  light.shine(1);
  light.shine(-1);
  return light.masks;
}

class Light {
  readonly masks: Int32Array;
  private readonly cells: Cells;
  private readonly cheapestCost: number;
  private readonly eyeX: number;
  private readonly eyeY: number;
  private readonly sectorKeys: ArrayLike<number>;
  private beams: Beam[] = [];
  /** Those of `sectorKeys` that the present row runs through. */
  private crossed: number[] = [];
  /** The columns that hold the eye and the sectors still ahead. No line to those leaves them. */
  private firstColumn = 0;
  private lastColumn = 0;

  constructor(cells: Cells, cheapestCost: number, eye: number, sectorKeys: ArrayLike<number>) {
    this.masks = new Int32Array(sectorKeys.length * SECTOR_SIDE);
    this.cells = cells;
    this.cheapestCost = cheapestCost;
    this.eyeX = cellX(eye);
    this.eyeY = cellY(eye);
    this.sectorKeys = sectorKeys;
  }

  /** Lights the eye's own row, and those to the south for a `stepY` of 1 or to the north for -1. */
  shine(stepY: number): void {
    const { cells, cheapestCost, eyeX, eyeY } = this;
    if (!this.enterBand(eyeY, stepY)) return;
    this.mark(eyeY, 0, 0);
    if (cells.costAt(eyeX, eyeY) > cheapestCost) return;
    const west = cells.previousBarrier(eyeX, eyeY, this.firstColumn, cheapestCost) + 1 - eyeX;
    const east = cells.nextBarrier(eyeX, eyeY, this.lastColumn, cheapestCost) - 1 - eyeX;
    this.mark(eyeY, west, east);
    this.beams = [{ least: west, most: east, west, east }];
    for (let depth = 1, y = eyeY + stepY; this.beams.length > 0; depth++, y += stepY) {
      if (y >> SECTOR_SHIFT !== (y - stepY) >> SECTOR_SHIFT && !this.enterBand(y, stepY)) return;
      const { beams } = this;
      this.beams = [];
      for (const beam of beams) this.carry(beam, depth, stepY);
    }
  }

  /** Notes what is wanted of the row of sectors that holds row `y` and of those past it, and returns whether anything is. */
  private enterBand(y: number, stepY: number): boolean {
    const { sectorKeys } = this;
    let isWanted = false;
    this.crossed = [];
    this.firstColumn = this.eyeX;
    this.lastColumn = this.eyeX;
    for (let index = 0; index < sectorKeys.length; index++) {
      const bandsAhead = (cellY(sectorKeys[index]) - (y >> SECTOR_SHIFT)) * stepY;
      if (bandsAhead < 0) continue;
      if (bandsAhead === 0) this.crossed.push(index);
      this.firstColumn = Math.min(this.firstColumn, cellX(sectorKeys[index]) * SECTOR_SIDE);
      this.lastColumn = Math.max(this.lastColumn, cellX(sectorKeys[index]) * SECTOR_SIDE + SECTOR_MASK);
      isWanted = true;
    }
    return isWanted;
  }

  /** Takes a beam on to the row at `depth`. A line gets there if it stays within one run that is clear in both rows. */
  private carry(beam: Beam, depth: number, stepY: number): void {
    const { cells, cheapestCost, eyeX } = this;
    const y = this.eyeY + depth * stepY;
    const before = depth - 1;
    const westmost = Math.floor(Math.min(beam.least * before, beam.least * depth) + EPSILON);
    const eastmost = Math.ceil(Math.max(beam.most * before, beam.most * depth) - EPSILON);
    const last = Math.min(eyeX + eastmost, this.lastColumn) | 0;
    for (let from = Math.max(eyeX + westmost, this.firstColumn) | 0; from <= last; ) {
      const clearTo = cells.nextBarrier(from, y, last, cheapestCost) - 1;
      const runWest = from - eyeX;
      const runEast = cells.nextBarrier(from, y - stepY, clearTo, cheapestCost) - 1 - eyeX;
      from = eyeX + runEast + 2;
      if (runWest > runEast) continue;
      const least = Math.max(beam.least, runWest / (runWest > 0 ? before : depth));
      const most = Math.min(beam.most, runEast / (runEast < 0 ? before : depth));
      if (least > most) continue;
      const west = Math.ceil(least * depth - EPSILON) | 0;
      const east = Math.floor(most * depth + EPSILON) | 0;
      if (west > east || west > beam.east + 1 || east < beam.west - 1) continue;
      this.beams.push({ least, most, west, east });
      this.mark(y, west, east);
    }
  }

  private mark(y: number, west: number, east: number): void {
    for (const index of this.crossed) {
      const left = cellX(this.sectorKeys[index]) * SECTOR_SIDE - this.eyeX;
      const first = Math.max(west - left, 0);
      const last = Math.min(east - left, SECTOR_MASK);
      if (first > last) continue;
      this.masks[index * SECTOR_SIDE + (y & SECTOR_MASK)] |= (-1 << first) & (-1 >>> (SECTOR_MASK - last));
    }
  }
}
