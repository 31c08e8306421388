import { cross } from '../../core/geometry.js';
import type { Triple } from './face-geometry.js';
import { cornersOf, type Level, risePerCell } from './level.js';
import { cellsUnder, type Tile } from './tiles.js';

/** Few enough buckets to fill quickly, and few enough triangles in each to search them all. */
const BUCKET_CELLS = 8;
/** As a share of a triangle. A point on the edge between two must not fall between them. */
const EDGE_TOLERANCE = 1e-7;

/** In cells from a tile's corner. With no floor there, the height is -Infinity. */
export interface FloorPoint {
  readonly column: number;
  readonly row: number;
  readonly height: number;
  readonly triangle: number;
}

/** Recast lifts the ground to the top of its voxels. This puts a tile's points back on the level's own floors. */
export class TrueHeights {
  private readonly level: Level;
  private readonly tile: Tile;
  private readonly side: number;
  private readonly buckets: number[][];

  constructor(level: Level, tile: Tile, floors: readonly number[]) {
    this.level = level;
    this.tile = tile;
    this.side = Math.ceil(level.settings.tileCells / BUCKET_CELLS);
    this.buckets = Array.from({ length: this.side * this.side }, () => []);
    for (const floor of floors) {
      const { minX, minY, maxX, maxY } = cellsUnder(level, floor);
      for (let y = this.bucketAt(minY - 1 - tile.row); y <= this.bucketAt(maxY + 1 - tile.row); y++) {
        for (let x = this.bucketAt(minX - 1 - tile.column); x <= this.bucketAt(maxX + 1 - tile.column); x++) {
          this.buckets[y * this.side + x].push(floor);
        }
      }
    }
  }

  /** The position on the floor under a voxel's top, which is given in cells from the tile's corner and by its height. */
  positionUnder(column: number, row: number, top: number): Triple {
    const { cellSize, cellHeight, climb, bodyHeight } = this.level.settings;
    // A corner takes the highest of the voxels round it, which may be a step or a ramp's rise above its own floor.
    const lowest = top - Math.max(climb, 2 * risePerCell(this.level.settings)) - 2 * cellHeight;
    const { height } = this.floorUnder(column, row, top + Math.min(climb, bodyHeight / 2));
    const [x, y] = [(this.tile.column + column) * cellSize, (this.tile.row + row) * cellSize];
    return [x, y, height >= lowest ? height : top - cellHeight / 2];
  }

  /** The highest floor that is not above `ceiling`. */
  floorUnder(column: number, row: number, ceiling: number): FloorPoint {
    const { cellSize } = this.level.settings;
    const [x, y] = [(this.tile.column + column) * cellSize, (this.tile.row + row) * cellSize];
    let [highest, triangle] = [-Infinity, -1];
    for (const floor of this.buckets[this.bucketAt(row) * this.side + this.bucketAt(column)]) {
      const height = heightOn(cornersOf(this.level, floor), x, y);
      if (height > highest && height <= ceiling) [highest, triangle] = [height, floor];
    }
    return { column, row, height: highest, triangle };
  }

  private bucketAt(cell: number): number {
    return Math.min(Math.max(Math.floor(cell / BUCKET_CELLS), 0), this.side - 1);
  }
}

/** -Infinity beside the triangle. */
function heightOn([[x0, y0, height0], [x1, y1, height1], [x2, y2, height2]]: Triple[], x: number, y: number): number {
  const whole = cross(x1 - x0, y1 - y0, x2 - x0, y2 - y0);
  const share1 = cross(x - x0, y - y0, x2 - x0, y2 - y0) / whole;
  const share2 = cross(x1 - x0, y1 - y0, x - x0, y - y0) / whole;
  if (Math.min(share1, share2, 1 - share1 - share2) < -EDGE_TOLERANCE) return -Infinity;
  return height0 + share1 * (height1 - height0) + share2 * (height2 - height0);
}
