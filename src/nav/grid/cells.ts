import { WALL } from '../obstacles/obstacle.js';
import * as tiles from './tile.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { costOf, HIGHEST_COST, OPEN_ROWS, regionOf, SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE, sectorsAcross } = tiles;

/** As a limit on cost, lets every open cell through. */
export const ANY_COST = WALL - 1;
const ANY = ANY_COST;

export const NO_PATCH = -1;

/**
 * Reads the cells of one layer at one version.
 *
 * In a layer for bodies `size` cells wide, a cell is open where the square of that size with its corner there is open.
 * So in its own layer every body is at most one cell wide, and touches no more than its cell's neighbours.
 */
export class Cells {
  readonly width: number;
  readonly height: number;
  readonly sectorColumns: number;
  readonly words: Int32Array;
  /** Where each sector's tile starts in `words`. */
  readonly table: Int32Array;

  constructor(width: number, height: number, words: Int32Array, table: Int32Array) {
    this.width = width;
    this.height = height;
    this.sectorColumns = sectorsAcross(width);
    this.words = words;
    this.table = table;
  }

  contains(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  sectorAt(x: number, y: number): number {
    return (y >> SECTOR_SHIFT) * this.sectorColumns + (x >> SECTOR_SHIFT);
  }

  /** The word of a cell that is inside the map. */
  wordAt(x: number, y: number): number {
    return this.words[this.table[this.sectorAt(x, y)] + ((y & SECTOR_MASK) << SECTOR_SHIFT) + (x & SECTOR_MASK)];
  }

  costAt(x: number, y: number): number {
    return this.contains(x, y) ? costOf(this.wordAt(x, y)) : WALL;
  }

  isOpen(x: number, y: number): boolean {
    return this.costAt(x, y) !== WALL;
  }

  /** A patch is one region of one sector: the cells that can reach each other without leaving it. */
  patchAt(x: number, y: number): number {
    return this.isOpen(x, y) ? regionOf(this.wordAt(x, y)) * this.table.length + this.sectorAt(x, y) : NO_PATCH;
  }

  /** Whether a box of cells has no wall. One that is wider or taller than a sector is not looked at, and gives false. */
  isSmallBoxOpen(west: number, north: number, east: number, south: number): boolean {
    if (east - west >= SECTOR_SIDE || south - north >= SECTOR_SIDE) return false;
    if (!this.contains(west, north) || !this.contains(east, south)) return false;
    const { words, table } = this;
    for (let left = west; left <= east; left = (left | SECTOR_MASK) + 1) {
      const wanted =
        (-1 << (left & SECTOR_MASK)) & (-1 >>> (SECTOR_MASK - (Math.min(east, left | SECTOR_MASK) & SECTOR_MASK)));
      for (let top = north; top <= south; top = (top | SECTOR_MASK) + 1) {
        const rows = table[this.sectorAt(left, top)] + OPEN_ROWS - (top & ~SECTOR_MASK);
        let open = wanted;
        for (let row = Math.min(south, top | SECTOR_MASK); row >= top; row--) open &= words[rows + row];
        if (open !== wanted) return false;
      }
    }
    return true;
  }

  /** How many rings of cells round an open one have no wall, up to `most`, which is under half a sector. */
  openRingsAt(x: number, y: number, most: number): number {
    const { words, table, sectorColumns } = this;
    const reach = Math.min(most, x, y, this.width - 1 - x, this.height - 1 - y);
    const [west, east, shift] = [(x - reach) >> SECTOR_SHIFT, (x + reach) >> SECTOR_SHIFT, (x - reach) & SECTOR_MASK];
    // From the west end of the outermost ring. What it has past the east end is never looked at.
    const openBits = (row: number): number => {
      const sector = (row >> SECTOR_SHIFT) * sectorColumns;
      const line = OPEN_ROWS + (row & SECTOR_MASK);
      return (words[table[sector + west] + line] >>> shift) | ((words[table[sector + east] + line] << 1) << ~shift);
    };
    let open = openBits(y);
    for (let ring = 1; ring <= reach; ring++) {
      open &= openBits(y - ring) & openBits(y + ring);
      if ((~open >>> (reach - ring)) & ((2 << (2 * ring)) - 1)) return ring - 1;
    }
    return reach;
  }

  /** The first cell of row `y` from `x` eastward that costs more than `maxCost`, or `last + 1` if that comes first. */
  nextBarrier(x: number, y: number, last: number, maxCost: number): number {
    if (x > last) return last + 1;
    if (!this.contains(x, y)) return x;
    let sector = this.sectorAt(x, y);
    let left = x & ~SECTOR_MASK;
    let barriers = ~this.passableBits(sector, y, maxCost) & (-1 << x);
    while (barriers === 0) {
      left += SECTOR_SIDE;
      if (left > last || left >= this.width) return Math.min(left, last + 1);
      barriers = ~this.passableBits(++sector, y, maxCost);
    }
    return Math.min(left + 31 - Math.clz32(barriers & -barriers), last + 1);
  }

  /** The same westward, down to `first - 1`. */
  previousBarrier(x: number, y: number, first: number, maxCost: number): number {
    if (x < first) return first - 1;
    if (!this.contains(x, y)) return x;
    let sector = this.sectorAt(x, y);
    let right = x | SECTOR_MASK;
    let barriers = ~this.passableBits(sector, y, maxCost) & (-1 >>> ~x);
    while (barriers === 0) {
      right -= SECTOR_SIDE;
      if (right < first || right < 0) return Math.max(right, first - 1);
      barriers = ~this.passableBits(--sector, y, maxCost);
    }
    return Math.max(right - Math.clz32(barriers), first - 1);
  }

  /** A bit for each cell, in a sector's part of row `y`, that costs `maxCost` or less. */
  passableBits(sector: number, y: number, maxCost: number): number {
    const tile = this.table[sector];
    if (maxCost === ANY || this.words[tile + HIGHEST_COST] <= maxCost)
      return this.words[tile + OPEN_ROWS + (y & SECTOR_MASK)];
    return this.cheapBits(tile, y, maxCost);
  }

  private cheapBits(tile: number, y: number, maxCost: number): number {
    const { words } = this;
    const row = tile + ((y & SECTOR_MASK) << SECTOR_SHIFT);
    let bits = 0;
    for (let column = 0; column < SECTOR_SIDE; column++)
      bits |= Number(costOf(words[row + column]) <= maxCost) << column;
    return bits;
  }
}
