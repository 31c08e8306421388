import { cross } from '../../core/geometry.js';
import type { TileCorner } from '../../nav/surface/baking.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { Triple } from './face-geometry.js';
import { type Level, risePerCell } from './level.js';
import { cellsUnder } from './tiles.js';

/** Few enough buckets to fill quickly, and few enough triangles in each to search them all. */
const BUCKET_CELLS = 8;
/** As a share of a triangle. A point on the edge between two must not fall between them. */
const EDGE_TOLERANCE = 1e-7;

/** As a share of the headroom. A floor further than this from where the last one leads is another storey. */
const MAX_JUMP_SHARE = 0.75;

export const NO_FLOOR = -1;

/** In cells from a tile's corner. With no floor there, the height is -Infinity. */
export interface FloorPoint {
  readonly column: number;
  readonly row: number;
  readonly height: number;
  readonly triangle: number;
}

/** Recast lifts the ground to the top of its voxels. This puts a tile's points back on the level's own floors. */
export class TrueHeights {
  /** The most by which one floor may differ from the plane of the last, and be of the same storey. */
  readonly maxJump: number;
  private readonly level: Level;
  private readonly tile: TileCorner;
  private readonly side: number;
  private readonly buckets: number[][];
  /** After `heightOfPlane`: the least of the point's shares in the triangle's corners, which is negative beside it. */
  private depth = 0.5;

  constructor(level: Level, tile: TileCorner, floors: readonly number[]) {
    this.level = level;
    this.tile = tile;
    const { climb, cellHeight, bodyHeight } = level.settings;
    this.maxJump = Math.min(Math.max(climb, risePerCell(level.settings)) + cellHeight, MAX_JUMP_SHARE * bodyHeight);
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
    const triangle = this.highestIn(this.bucketOf(column, row), x, y, ceiling);
    return { column, row, height: triangle === NO_FLOOR ? -Infinity : this.heightOfPlane(triangle, x, y), triangle };
  }

  floorsBetween(column: number, row: number, bottom: number, top: number): FloorPoint[] {
    const { cellSize } = this.level.settings;
    const [x, y] = [(this.tile.column + column) * cellSize, (this.tile.row + row) * cellSize];
    const found: FloorPoint[] = [];
    for (const triangle of this.buckets[this.bucketOf(column, row)]) {
      const height = this.heightOfPlane(triangle, x, y);
      if (this.depth >= -EDGE_TOLERANCE && height >= bottom && height <= top)
        found.push({ column, row, height, triangle });
    }
    return found;
  }

  /** By bucket: whether its floors differ in their labels, which are by triangle. */
  findMixedBuckets(labels: Uint8Array): boolean[] {
    return this.buckets.map((floors) => floors.some((floor) => labels[floor] !== labels[floors[0]]));
  }

  bucketOf(column: number, row: number): number {
    return this.bucketAt(row) * this.side + this.bucketAt(column);
  }

  /** The triangle of the floor that a body goes on to at a position in the map's space, if it expects this height there. */
  floorNear(x: number, y: number, height: number): number {
    const { cellSize, bodyHeight } = this.level.settings;
    const bucket = this.bucketOf(x / cellSize - this.tile.column, y / cellSize - this.tile.row);
    // A floor that is too high to step on and too low to pass under bars the way.
    const triangle = this.highestIn(bucket, x, y, height + MAX_JUMP_SHARE * bodyHeight);
    const isNear = triangle !== NO_FLOOR && Math.abs(this.heightOfPlane(triangle, x, y) - height) <= this.maxJump;
    return isNear ? triangle : NO_FLOOR;
  }

  /** The height of the step between two floors at two nearby points. It is 0 for a crease, whose planes cross between them. */
  stepBetween(from: number, fromX: number, fromY: number, to: number, toX: number, toY: number): number {
    if (from === to) return 0;
    const before = this.heightOfPlane(to, fromX, fromY) - this.heightOfPlane(from, fromX, fromY);
    const after = this.heightOfPlane(to, toX, toY) - this.heightOfPlane(from, toX, toY);
    return before * after > 0 ? Math.min(Math.abs(before), Math.abs(after)) : 0;
  }

  /** The point may lie beside the triangle. */
  heightOfPlane(triangle: number, x: number, y: number): number {
    const { vertices, triangles } = this.level;
    const first = VECTOR_SIZE * triangles[3 * triangle];
    const second = VECTOR_SIZE * triangles[3 * triangle + 1];
    const third = VECTOR_SIZE * triangles[3 * triangle + 2];
    const x1 = vertices[second] - vertices[first];
    const y1 = vertices[second + 1] - vertices[first + 1];
    const x2 = vertices[third] - vertices[first];
    const y2 = vertices[third + 1] - vertices[first + 1];
    const whole = cross(x1, y1, x2, y2);
    const share1 = cross(x - vertices[first], y - vertices[first + 1], x2, y2) / whole;
    const share2 = cross(x1, y1, x - vertices[first], y - vertices[first + 1]) / whole;
    this.depth = Math.min(share1, share2, 1 - share1 - share2);
    const base = vertices[first + 2];
    return base + share1 * (vertices[second + 2] - base) + share2 * (vertices[third + 2] - base);
  }

  private highestIn(bucket: number, x: number, y: number, ceiling: number): number {
    let highest = -Infinity;
    let triangle = NO_FLOOR;
    for (const floor of this.buckets[bucket]) {
      const height = this.heightOfPlane(floor, x, y);
      if (this.depth < -EDGE_TOLERANCE || !(height > highest && height <= ceiling)) continue;
      highest = height;
      triangle = floor;
    }
    return triangle;
  }

  private bucketAt(cell: number): number {
    return Math.min(Math.max(Math.floor(cell / BUCKET_CELLS), 0), this.side - 1);
  }
}
