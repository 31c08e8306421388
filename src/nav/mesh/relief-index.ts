// A grid of buckets over each polygon that has many triangles of relief, so that a height needs only a few of them.
import { sharedCopy } from '../../core/arrays.js';
import { type Box, clamp, enclose } from '../../core/geometry.js';
import { RELIEF_TRIANGLE_SIZE, type Surface } from './surface.js';

/** Fewer are searched as quickly without. */
const MIN_TRIANGLES = 8;
/** A grid has the position of its corner, its buckets in a unit along x and y, those along a side, and its first one. */
const [LEFT, TOP, PER_X, PER_Y, SIDE, FIRST_BUCKET, GRID_SIZE] = [0, 1, 2, 3, 4, 5, 6];

export const NO_BUCKET = -1;

export interface ReliefIndex {
  /** By polygon. It is empty if no polygon has a grid, and a polygon that has none has a side of 0. */
  readonly grids: Float64Array;
  /** Where each bucket's list starts in `triangles` and, after the last, where it ends. */
  readonly firstEntries: Int32Array;
  /** Those whose bounds reach into the bucket, ascending. */
  readonly triangles: Int32Array;
}

export function indexRelief({ firstRelief, relief, costs }: Surface): ReliefIndex {
  const grids = new Float64Array(relief.length === 0 ? 0 : costs.length * GRID_SIZE);
  const firstEntries = [0];
  const triangles: number[] = [];
  for (let polygon = 0; polygon < costs.length; polygon++) {
    const [first, count] = [firstRelief[polygon], firstRelief[polygon + 1] - firstRelief[polygon]];
    if (count < MIN_TRIANGLES) continue;
    const boxes = Array.from({ length: count }, (_, index) => boundsOfTriangle(relief, first + index));
    const { minX, minY, maxX, maxY } = enclose(boxes);
    const side = sideFor(boxes, (maxX - minX) * (maxY - minY));
    if (!(side > 1 && minX < maxX && minY < maxY)) continue;
    const grid = polygon * GRID_SIZE;
    grids.set([minX, minY, side / (maxX - minX), side / (maxY - minY), side, firstEntries.length - 1], grid);
    const buckets = Array.from({ length: side * side }, (): number[] => []);
    for (const [index, box] of boxes.entries()) {
      const [left, right] = [columnAt(grids, grid, box.minX), columnAt(grids, grid, box.maxX)];
      for (let row = rowAt(grids, grid, box.minY); row <= rowAt(grids, grid, box.maxY); row++)
        for (let column = left; column <= right; column++) buckets[row * side + column].push(first + index);
    }
    for (const bucket of buckets) {
      for (const triangle of bucket) triangles.push(triangle);
      firstEntries.push(triangles.length);
    }
  }
  return {
    grids: sharedCopy(grids),
    firstEntries: sharedCopy(Int32Array.from(firstEntries)),
    triangles: sharedCopy(Int32Array.from(triangles)),
  };
}

export function bucketAt({ grids }: ReliefIndex, polygon: number, x: number, y: number): number {
  const grid = polygon * GRID_SIZE;
  const side = grids[grid + SIDE];
  return side === 0
    ? NO_BUCKET
    : (grids[grid + FIRST_BUCKET] + rowAt(grids, grid, y) * side + columnAt(grids, grid, x)) | 0;
}

export function boundsOfTriangle(relief: Float64Array, triangle: number): Box {
  const at = triangle * RELIEF_TRIANGLE_SIZE;
  return {
    minX: Math.min(relief[at], relief[at + 3], relief[at + 6]),
    minY: Math.min(relief[at + 1], relief[at + 4], relief[at + 7]),
    maxX: Math.max(relief[at], relief[at + 3], relief[at + 6]),
    maxY: Math.max(relief[at + 1], relief[at + 4], relief[at + 7]),
  };
}

/** About a bucket a triangle, and fewer where long triangles would each be listed in many. */
function sideFor(boxes: readonly Box[], area: number): number {
  const covered = boxes.reduce((sum, { minX, minY, maxX, maxY }) => sum + (maxX - minX) * (maxY - minY), 0) / area;
  return Math.ceil(Math.sqrt(boxes.length / Math.max(1, covered / 4)));
}

function columnAt(grids: Float64Array, grid: number, x: number): number {
  return clamp((x - grids[grid + LEFT]) * grids[grid + PER_X], 0, grids[grid + SIDE] - 1) | 0;
}

function rowAt(grids: Float64Array, grid: number, y: number): number {
  return clamp((y - grids[grid + TOP]) * grids[grid + PER_Y], 0, grids[grid + SIDE] - 1) | 0;
}
