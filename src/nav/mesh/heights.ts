import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { type Box, cross } from '../../core/geometry.js';
import { VECTOR_SIZE } from '../vector.js';
import { RELIEF_TRIANGLE_SIZE, type Surface } from './surface.js';

// V8 folds a module's own constants into its code, and not imported ones.
const TRIANGLE_SIZE = RELIEF_TRIANGLE_SIZE;
/** Doubled. A smaller triangle stands upright, and gives no height. */
const MIN_AREA = 1e-12;

/** The height of the ground on each polygon, in shared memory. */
export interface Heights {
  /** Whether all the ground is at one height. */
  readonly isFlat: boolean;
  /** Each polygon's nearest plane: its rise along x, its rise along y, and its height at the origin. */
  readonly planes: Float64Array;
  readonly firstRelief: Int32Array;
  readonly relief: Float64Array;
}

export function measureHeights(surface: Surface): Heights {
  const { vertices, corners, firstCorners, costs, relief } = surface;
  const planes = sharedArray(Float64Array, 3 * costs.length);
  for (let polygon = 0; polygon < costs.length; polygon++) {
    planes.set(fitPlane(vertices, corners.subarray(firstCorners[polygon], firstCorners[polygon + 1])), 3 * polygon);
  }
  const isFlat = relief.length === 0 && planes.every((value, at) => value === (at % 3 === 2 ? planes[2] : 0));
  return { isFlat, planes, firstRelief: sharedCopy(surface.firstRelief), relief: sharedCopy(relief) };
}

export function hasRelief({ firstRelief }: Heights, polygon: number): boolean {
  return firstRelief[polygon] < firstRelief[polygon + 1];
}

export function isLevelAt(heights: Heights, polygon: number, height: number): boolean {
  const { planes } = heights;
  const isPlaneLevel = planes[3 * polygon] === 0 && planes[3 * polygon + 1] === 0;
  return isPlaneLevel && planes[3 * polygon + 2] === height && !hasRelief(heights, polygon);
}

export function heightAt(heights: Heights, polygon: number, x: number, y: number): number {
  if (hasRelief(heights, polygon)) return heightOfRelief(heights, polygon, x, y);
  const { planes } = heights;
  return planes[3 * polygon] * x + planes[3 * polygon + 1] * y + planes[3 * polygon + 2] + 0;
}

/** The least and greatest height of the triangles of a polygon's relief that reach into a box. */
export function reliefRange({ firstRelief, relief }: Heights, polygon: number, box: Box): [number, number] {
  let [lowest, highest] = [Infinity, -Infinity];
  for (
    let at = firstRelief[polygon] * TRIANGLE_SIZE;
    at < firstRelief[polygon + 1] * TRIANGLE_SIZE;
    at += TRIANGLE_SIZE
  ) {
    const [xs, ys, ups] = [0, 1, 2].map((axis) => [relief[at + axis], relief[at + 3 + axis], relief[at + 6 + axis]]);
    if (
      Math.max(...xs) < box.minX ||
      Math.min(...xs) > box.maxX ||
      Math.max(...ys) < box.minY ||
      Math.min(...ys) > box.maxY
    )
      continue;
    lowest = Math.min(lowest, ...ups);
    highest = Math.max(highest, ...ups);
  }
  return [lowest, highest];
}

/** Sums the normals of a fan. Working relative to the first corner keeps a level polygon exactly level. */
function fitPlane(vertices: Float64Array, corners: Int32Array): number[] {
  const first = corners[0] * VECTOR_SIZE;
  const offsets = Array.from(corners, (vertex) =>
    [0, 1, 2].map((axis) => vertices[vertex * VECTOR_SIZE + axis] - vertices[first + axis]),
  );
  let [normalX, normalY, normalUp] = [0, 0, 0];
  for (let corner = 2; corner < offsets.length; corner++) {
    const [[ax, ay, aUp], [bx, by, bUp]] = [offsets[corner - 1], offsets[corner]];
    normalX += cross(ay, aUp, by, bUp);
    normalY += cross(aUp, ax, bUp, bx);
    normalUp += cross(ax, ay, bx, by);
  }
  const [riseX, riseY] = [0 - normalX / normalUp, 0 - normalY / normalUp];
  return [riseX, riseY, vertices[first + 2] - riseX * vertices[first] - riseY * vertices[first + 1]];
}

/** Takes the triangle that the point is deepest in, so that one on a seam or a hair outside still gets a height. */
function heightOfRelief({ firstRelief, relief, planes }: Heights, polygon: number, x: number, y: number): number {
  let deepest = -Infinity;
  let height = planes[3 * polygon] * x + planes[3 * polygon + 1] * y + planes[3 * polygon + 2];
  for (
    let at = firstRelief[polygon] * TRIANGLE_SIZE;
    at < firstRelief[polygon + 1] * TRIANGLE_SIZE && deepest < 0;
    at += TRIANGLE_SIZE
  ) {
    const first = cross(relief[at + 3] - x, relief[at + 4] - y, relief[at + 6] - x, relief[at + 7] - y);
    const second = cross(relief[at + 6] - x, relief[at + 7] - y, relief[at] - x, relief[at + 1] - y);
    const third = cross(relief[at] - x, relief[at + 1] - y, relief[at + 3] - x, relief[at + 4] - y);
    const area = first + second + third;
    const depth = Math.min(first / area, second / area, third / area);
    if (Math.abs(area) < MIN_AREA || depth <= deepest) continue;
    deepest = depth;
    height = (first * relief[at + 2] + second * relief[at + 5] + third * relief[at + 8]) / area;
  }
  return height + 0;
}
