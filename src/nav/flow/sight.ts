// Which cells see the target: shadows are cast row by row on the terrain itself, so sectors with no tile count too.
import type { Cells } from '../grid/cells.js';
import { cellX, cellY } from '../grid/directions.js';
import { SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } from '../grid/tile.js';

/** Far less than any two slopes between cells differ by, and far more than rounding. */
const HAIR = 1e-9;

/**
 * For each place, a word for each of its rows with a bit for each cell in sight of the cell `eye`. That is where a
 * square one cell wide slides from centre to centre over nothing dearer than `cheapestCost`, so any body of the layer can.
 */
export function castSight(cells: Cells, cheapestCost: number, eye: number, places: ArrayLike<number>): Int32Array {
  const light = new Light(cells, cheapestCost, eye, places);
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
  private readonly places: ArrayLike<number>;
  /** The least and the greatest slope of each beam in turn, in columns a row. */
  private beams: number[] = [];
  /** Those of `places` that the present row runs through. */
  private crossed: number[] = [];
  /** The slopes between which the places still ahead lie. */
  private leastWanted = 0.5;
  private mostWanted = 0.5;

  constructor(cells: Cells, cheapestCost: number, eye: number, places: ArrayLike<number>) {
    this.masks = new Int32Array(places.length * SECTOR_SIDE);
    this.cells = cells;
    this.cheapestCost = cheapestCost;
    this.eyeX = cellX(eye);
    this.eyeY = cellY(eye);
    this.places = places;
  }

  /** Lights the eye's own row, and those to the south for a `way` of 1 or to the north for -1. */
  shine(way: number): void {
    const { cells, cheapestCost, eyeX, eyeY } = this;
    this.enterBand(eyeY, way);
    this.mark(eyeY, eyeX, eyeX);
    if (cells.costAt(eyeX, eyeY) > cheapestCost) return;
    const west = cells.previousBarrier(eyeX, eyeY, 0, cheapestCost) + 1;
    const east = cells.nextBarrier(eyeX, eyeY, cells.width - 1, cheapestCost) - 1;
    this.mark(eyeY, west, east);
    this.beams = [west - eyeX, east - eyeX];
    for (let depth = 1, y = eyeY + way; this.beams.length > 0; depth++, y += way) {
      if (y >> SECTOR_SHIFT !== (y - way) >> SECTOR_SHIFT) this.enterBand(y, way);
      const { beams } = this;
      this.beams = [];
      for (let at = 0; at < beams.length; at += 2) {
        const least = Math.max(beams[at], this.leastWanted);
        const most = Math.min(beams[at + 1], this.mostWanted);
        if (least <= most) this.carryBeam(least, most, depth, way);
      }
    }
  }

  /** Notes what is wanted of the row of sectors that holds row `y`, and of those past it. */
  private enterBand(y: number, way: number): void {
    const { places, eyeX, eyeY } = this;
    this.crossed = [];
    this.leastWanted = Infinity;
    this.mostWanted = -Infinity;
    for (let index = 0; index < places.length; index++) {
      const bandsAhead = (cellY(places[index]) - (y >> SECTOR_SHIFT)) * way;
      if (bandsAhead < 0) continue;
      if (bandsAhead === 0) this.crossed.push(index);
      const west = cellX(places[index]) * SECTOR_SIDE - eyeX;
      const east = west + SECTOR_MASK;
      const middle = (cellY(places[index]) * SECTOR_SIDE + SECTOR_MASK / 2 - eyeY) * way;
      const near = Math.max(1, middle - SECTOR_MASK / 2);
      const far = Math.max(1, middle + SECTOR_MASK / 2);
      this.leastWanted = Math.min(this.leastWanted, west / (west < 0 ? near : far));
      this.mostWanted = Math.max(this.mostWanted, east / (east < 0 ? far : near));
    }
  }

  /** Takes a beam on to the row at `depth`. A line gets there if it stays within one run that is clear in both rows. */
  private carryBeam(least: number, most: number, depth: number, way: number): void {
    const { cells, cheapestCost, eyeX } = this;
    const y = this.eyeY + depth * way;
    const before = depth - 1;
    const first = eyeX + Math.floor(Math.min(least * before, least * depth) + HAIR);
    const last = eyeX + Math.ceil(Math.max(most * before, most * depth) - HAIR);
    for (let from = first; from <= last; ) {
      const barrier = cells.nextBarrier(
        from,
        y - way,
        cells.nextBarrier(from, y, last, cheapestCost) - 1,
        cheapestCost,
      );
      const west = from - eyeX;
      const east = barrier - 1 - eyeX;
      from = barrier + 1;
      if (west > east || (before === 0 && (west > 0 || east < 0))) continue;
      const low = Math.max(least, west / (west > 0 ? before : depth));
      const high = Math.min(most, east / (east < 0 ? before : depth));
      if (low > high) continue;
      this.beams.push(low, high);
      this.mark(y, eyeX + Math.ceil(low * depth - HAIR), eyeX + Math.floor(high * depth + HAIR));
    }
  }

  private mark(y: number, west: number, east: number): void {
    for (const index of this.crossed) {
      const left = cellX(this.places[index]) * SECTOR_SIDE;
      const first = Math.max(west - left, 0);
      const last = Math.min(east - left, SECTOR_MASK);
      if (first > last) continue;
      this.masks[index * SECTOR_SIDE + (y & SECTOR_MASK)] |= (-1 << first) & (-1 >>> (SECTOR_MASK - last));
    }
  }
}
