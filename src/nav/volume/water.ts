// The space under a level's water. Each triangle of the surface has the column beneath it, and only solids end that.

import { type Box, boxesTouch, clamp, cross, distanceToBox, lengthInSpace, lengthOf } from '../../core/geometry.js';
import { Ray } from '../sight/ray.js';
import { MAX_WATER_DEPTH } from '../sight/scenery.js';
import { Vector3 } from '../vector.js';
import type { TriangleTest } from './ball.js';
import type { Solids } from './solids.js';

/** A point this far outside a column is in it but for rounding. */
const ROUNDING = 1e-5;
/** A swimmer crosses a crack of this width between two triangles. */
const CRACK = 1e-3;
/** A water of more triangles takes longer to go through than to search. */
const MAX_FLOODED = 10_000;

/** The stretch of a line that lies in one column, as fractions, and the way back in where it leaves. */
interface Span {
  enters: number;
  exits: number;
  readonly inward: Vector3;
}

const columns = new Ray();
const [start, along, nearest] = [new Vector3(), new Vector3(), new Vector3()];
const spans: Span[] = [];
let spanCount = 0;

/** Offers the test every triangle of water over the line from `start`, or within `reach` of that. */
function castUpward(solids: Solids, reach: number, test: TriangleTest, far = 1): boolean {
  columns.aim(start, start, false);
  columns.height += MAX_WATER_DEPTH / 2;
  columns.alongX = along.x;
  columns.alongY = along.y;
  columns.rise = along.height;
  columns.far = far;
  columns.halfWidth = reach;
  columns.halfHeight = MAX_WATER_DEPTH / 2 + reach;
  return solids.castAtLevel(columns, test, true);
}

/** Twice the triangle's area as seen from above, which is negative if it winds clockwise. */
function areaOf(vertices: Float64Array, a: number, b: number, c: number): number {
  const [x, y] = [vertices[a], vertices[a + 1]];
  return cross(vertices[b] - x, vertices[b + 1] - y, vertices[c] - x, vertices[c + 1] - y);
}

const slope = new Vector3();

/** Leaves in `slope` how the triangle's plane rises along x and y, and its height over a point. */
function planeAt(vertices: Float64Array, a: number, b: number, c: number, { x, y }: Vector3): Vector3 {
  const area = areaOf(vertices, a, b, c);
  const [oneUp, twoUp] = [vertices[b + 2] - vertices[a + 2], vertices[c + 2] - vertices[a + 2]];
  const perX = cross(oneUp, vertices[b + 1] - vertices[a + 1], twoUp, vertices[c + 1] - vertices[a + 1]) / area;
  const perY = cross(vertices[b] - vertices[a], oneUp, vertices[c] - vertices[a], twoUp) / area;
  return slope.set(perX, perY, vertices[a + 2] + perX * (x - vertices[a]) + perY * (y - vertices[a + 1]));
}

/** The line starts so far `within` a side of the column, whose normal points inward. */
function clip(span: Span, within: number, x: number, y: number, up: number): void {
  const gain = along.x * x + along.y * y + along.height * up;
  const fraction = -(within + ROUNDING) / gain;
  if (gain > 0) span.enters = Math.max(span.enters, fraction);
  else if (gain === 0) span.exits = within < -ROUNDING ? -Infinity : span.exits;
  else if (fraction < span.exits) {
    span.exits = fraction;
    span.inward.set(x, y, up);
  }
}

function clipToEdge(span: Span, vertices: Float64Array, from: number, to: number, turn: number): void {
  const [edgeX, edgeY] = [vertices[to] - vertices[from], vertices[to + 1] - vertices[from + 1]];
  const scale = turn / lengthOf(edgeX, edgeY);
  const within = scale * cross(edgeX, edgeY, start.x - vertices[from], start.y - vertices[from + 1]);
  clip(span, within, -edgeY * scale, edgeX * scale, 0);
}

const noteSpan: TriangleTest = (_, vertices, a, b, c) => {
  const turn = Math.sign(areaOf(vertices, a, b, c));
  if (turn === 0) return false;
  spans[spanCount] ??= { enters: 0.5, exits: 0.5, inward: new Vector3() };
  const span = spans[spanCount];
  span.enters = 0;
  span.exits = Infinity;
  clipToEdge(span, vertices, a, b, turn);
  clipToEdge(span, vertices, b, c, turn);
  clipToEdge(span, vertices, c, a, turn);
  const plane = planeAt(vertices, a, b, c, start);
  clip(span, plane.height - start.height, plane.x, plane.y, -1);
  if (span.enters <= span.exits) spanCount++;
  return false;
};

/** Stops a ray that runs from `from` where that line leaves the water. Returns whether it did. */
export function stopAtWatersEdge(solids: Solids, from: Vector3, ray: Ray): boolean {
  start.copy(from);
  along.set(ray.alongX, ray.alongY, ray.rise);
  spanCount = 0;
  castUpward(solids, CRACK, noteSpan, ray.far);
  const crack = CRACK / lengthInSpace(along.x, along.y, along.height);
  let last: Span | undefined;
  for (let reached = -Infinity; reached < ray.far; ) {
    const before = last;
    for (let index = 0; index < spanCount; index++) {
      const span = spans[index];
      if (span.enters <= Math.max(reached, 0) + crack && span.exits > (last?.exits ?? -Infinity)) last = span;
    }
    if (last === undefined || last === before) {
      const { x, y, height } = last?.inward ?? along.set(-along.x, -along.y, -along.height);
      ray.stop(Math.max(reached, 0), x, y, height);
      return true;
    }
    reached = last.exits;
  }
  return false;
}

export function isUnderWater(solids: Solids, point: Vector3): boolean {
  start.copy(point);
  along.set(0, 0, 0);
  spanCount = 0;
  castUpward(solids, CRACK, noteSpan);
  return spanCount > 0;
}

const onEdge = new Vector3();

/** Leaves in `onEdge` the point of the triangle's outline that is nearest to `start` as seen from above, and returns how near. */
function distanceToOutline(vertices: Float64Array, a: number, b: number, c: number): number {
  let least = Infinity;
  for (let edge = 0; edge < 3; edge++) {
    const from = edge === 0 ? a : edge === 1 ? b : c;
    const to = edge === 0 ? b : edge === 1 ? c : a;
    const [edgeX, edgeY] = [vertices[to] - vertices[from], vertices[to + 1] - vertices[from + 1]];
    const [x, y] = [start.x - vertices[from], start.y - vertices[from + 1]];
    const share = clamp((x * edgeX + y * edgeY) / (edgeX * edgeX + edgeY * edgeY || 1), 0, 1);
    const distance = lengthOf(x - share * edgeX, y - share * edgeY);
    if (distance >= least) continue;
    least = distance;
    onEdge.set(vertices[from] + share * edgeX, vertices[from + 1] + share * edgeY, 0);
  }
  return least;
}

const shrinkToColumn: TriangleTest = (ray, vertices, a, b, c) => {
  if (areaOf(vertices, a, b, c) === 0) return false;
  const { height } = start;
  start.height = -MAX_WATER_DEPTH;
  spanCount = 0;
  noteSpan(ray, vertices, a, b, c);
  start.height = height;
  if (spanCount > 0) onEdge.copy(start);
  else distanceToOutline(vertices, a, b, c);
  onEdge.height = Math.min(height, planeAt(vertices, a, b, c, onEdge).height);
  if (onEdge.distanceTo(start) >= ray.halfWidth) return false;
  ray.halfWidth = nearest.copy(onEdge).distanceTo(start);
  return true;
};

/** Finds the nearest point that is under water, if one is within reach. It may lie within a solid. */
export function nearestWater(solids: Solids, point: Vector3, reach: number, out: Vector3): boolean {
  start.copy(point);
  along.set(0, 0, 0);
  if (!castUpward(solids, Math.min(reach, MAX_WATER_DEPTH), shrinkToColumn)) return false;
  out.copy(nearest);
  return true;
}

const shrinkToSides: TriangleTest = (ray, vertices, a, b, c) => {
  const distance = distanceToOutline(vertices, a, b, c);
  if (distance >= ray.halfWidth) return false;
  ray.halfWidth = distance;
  return true;
};

/** How far a point under water can surely go sideways and stay so, up to `limit`. */
export function clearanceUnderWater(solids: Solids, point: Vector3, limit: number): number {
  start.copy(point);
  along.set(0, 0, 0);
  castUpward(solids, limit, shrinkToSides);
  return columns.halfWidth;
}

/** Whether two points are surely in different waters: no chain of triangles whose bounds touch leads from one to the other. */
export function areInSeparateWaters(solids: Solids, first: Vector3, second: Vector3): boolean {
  const known = new Map<Float64Array, Set<string>>();
  const boxes: Box[] = [{ minX: first.x, minY: first.y, maxX: first.x, maxY: first.y }];
  for (const box of boxes) {
    if (distanceToBox(second.x, second.y, box) <= CRACK || boxes.length > MAX_FLOODED) return false;
    start.set((box.minX + box.maxX) / 2, (box.minY + box.maxY) / 2, first.height - MAX_WATER_DEPTH / 2);
    along.set(0, 0, 0);
    castUpward(solids, Math.max(box.maxX - start.x, box.maxY - start.y) + CRACK, (_, vertices, a, b, c) => {
      const [xs, ys] = [0, 1].map((axis) => [vertices[a + axis], vertices[b + axis], vertices[c + axis]]);
      const other = { minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys) };
      const seen = known.get(vertices) ?? new Set();
      known.set(vertices, seen);
      if (boxesTouch(box, other, CRACK) && seen.size < seen.add(`${a} ${b} ${c}`).size) boxes.push(other);
      return false;
    });
  }
  return true;
}
