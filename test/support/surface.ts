// The invariants of a surface, and plain measures of one.
import assert from 'node:assert/strict';
import { DisjointSets } from '../../src/core/disjoint-sets.js';
import { NO_NEIGHBOUR, type Surface } from '../../src/nav/mesh/surface.js';

export type Corner = [x: number, y: number, height: number];

const CONVEX_TOLERANCE = 1e-8;
const FLAT_TOLERANCE = 1e-4;

export function polygonsOf({ vertices, firstCorners, corners, costs }: Surface): Corner[][] {
  return Array.from(costs, (_, polygon) =>
    Array.from(
      corners.subarray(firstCorners[polygon], firstCorners[polygon + 1]),
      (vertex): Corner => [vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]],
    ),
  );
}

function edgesOf<Item>(ring: readonly Item[]): [Item, Item][] {
  return ring.map((item, index) => [item, ring[(index + 1) % ring.length]]);
}

function twiceArea([ax, ay]: number[], [bx, by]: number[], [cx, cy]: number[]): number {
  return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
}

function distanceLeftOf([from, to]: number[][], point: number[]): number {
  return twiceArea(from, to, point) / Math.hypot(to[0] - from[0], to[1] - from[1]);
}

export function areaOfRing(ring: readonly number[][]): number {
  return edgesOf(ring).reduce((sum, [from, to]) => sum + twiceArea(ring[0], from, to) / 2, 0);
}

/** On the plane of the largest triangle at the first corner. */
export function heightIn(ring: Corner[], point: number[]): number {
  const [first] = ring;
  const [[second, third]] = edgesOf(ring).sort((a, b) => twiceArea(first, ...b) - twiceArea(first, ...a));
  const weights = [twiceArea(second, third, point), twiceArea(third, first, point), twiceArea(first, second, point)];
  return (weights[0] * first[2] + weights[1] * second[2] + weights[2] * third[2]) / twiceArea(first, second, third);
}

export function polygonsAt(polygons: Corner[][], point: number[]): number[] {
  return [...polygons.keys()].filter((index) =>
    edgesOf(polygons[index]).every((edge) => distanceLeftOf(edge, point) >= 0),
  );
}

/** Checks every invariant, and returns what a load would report. `walls` is the length of the unjoined edges. */
export function checkSurface(surface: Surface): { polygons: number; area: number; islands: number; walls: number } {
  const { vertices, firstCorners, corners, neighbours, costs, types, firstRelief, relief } = surface;
  const count = costs.length;
  assert.deepEqual([types.length, firstCorners.length, firstRelief.length], [count, count + 1, count + 1]);
  assert.deepEqual([firstCorners[0], firstCorners[count], neighbours.length], [0, corners.length, corners.length]);
  assert.deepEqual([firstRelief[0], 9 * firstRelief[count]], [0, relief.length]);
  assert.ok(vertices.every(Number.isFinite) && !costs.includes(0), 'a vertex is not finite, or a cost is 0');
  assert.equal(3 * new Set(corners).size, vertices.length, 'a vertex is unused');
  const polygons = polygonsOf(surface);
  const islands = new DisjointSets(count);
  let [area, walls] = [0, 0];
  for (const [polygon, ring] of polygons.entries()) {
    checkShape(ring, firstRelief[polygon + 1] > firstRelief[polygon]);
    area += areaOfRing(ring);
    for (const [index, [from, to]] of edgesOf(ring).entries()) {
      const neighbour = neighbours[firstCorners[polygon] + index];
      if (neighbour === NO_NEIGHBOUR) walls += Math.hypot(to[0] - from[0], to[1] - from[1]);
      else {
        checkJoin(surface, polygon, index);
        islands.join(polygon, neighbour);
      }
    }
  }
  return { polygons: count, area, islands: islands.label().count, walls };
}

function checkShape(ring: Corner[], hasRelief: boolean): void {
  const check = (holds: boolean, fault: string): void => {
    if (!holds) assert.fail(`${JSON.stringify(ring)} ${fault}`);
  };
  check(ring.length >= 3 && areaOfRing(ring) > 1e-12, 'has no area, or is clockwise');
  const isConvex = edgesOf(ring).every((edge) => ring.every((at) => distanceLeftOf(edge, at) >= -CONVEX_TOLERANCE));
  check(isConvex, 'is not convex');
  check(hasRelief || ring.every((at) => Math.abs(heightIn(ring, at) - at[2]) <= FLAT_TOLERANCE), 'is warped');
}

function checkJoin({ firstCorners, corners, neighbours }: Surface, polygon: number, index: number): void {
  const edgesIn = (owner: number): [number, number][] =>
    edgesOf([...corners.subarray(firstCorners[owner], firstCorners[owner + 1])]);
  const [from, to] = edgesIn(polygon)[index];
  const neighbour = neighbours[firstCorners[polygon] + index];
  const back = edgesIn(neighbour).findIndex(([start, end]) => start === to && end === from);
  assert.ok(neighbour !== polygon && back >= 0, `polygon ${neighbour} lacks its edge with ${polygon}`);
  assert.equal(neighbours[firstCorners[neighbour] + back], polygon, `polygon ${neighbour} does not lead back`);
}
