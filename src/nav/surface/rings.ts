import { isConvexRing, Plane, widthOf, xOf, yOf } from './shape.js';
import { type Border, triangulate } from './triangulate.js';

/** A quad keeps the diagonal that editors draw, unless one half would be this many times thinner than the other. */
const LOPSIDED_RATIO = 10;

export interface Tangle {
  /** A vertex near where the rings cross. */
  readonly tangledAt: number;
}

/** The triangles inside counter-clockwise rings and outside clockwise ones. Rings may touch, but not cross. */
export function fillRings(vertices: Float64Array, rings: readonly (readonly number[])[]): number[][] | Tangle {
  const { used, borders } = bordersOf(vertices, rings);
  const positions = used.flatMap((vertex) => [xOf(vertices, vertex), yOf(vertices, vertex), 0]);
  const result = triangulate(positions, borders);
  if ('crossing' in result) return { tangledAt: used[result.crossing.from] };
  const { corners } = result.triangulation;
  const triangles: number[][] = [];
  for (const [triangle, winding] of result.labels.entries()) {
    if (winding === 0) continue;
    const ring = [used[corners[3 * triangle]], used[corners[3 * triangle + 1]], used[corners[3 * triangle + 2]]];
    if (winding !== 1) return { tangledAt: ring[0] };
    triangles.push(ring);
  }
  return triangles;
}

/** The triangles of one counter-clockwise ring. */
export function splitRing(vertices: Float64Array, ring: number[]): number[][] | Tangle {
  if (ring.length === 4 && isConvexRing(vertices, ring)) {
    const halves = [ring.slice(0, 3), [ring[2], ring[3], ring[0]]];
    const widths = halves.map((half) => widthOf(vertices, half, new Plane(vertices, half).area));
    if (Math.max(...widths) < LOPSIDED_RATIO * Math.min(...widths)) return halves;
  }
  return fillRings(vertices, [ring]);
}

/** Vertices that coincide from above become one. */
function bordersOf(
  vertices: Float64Array,
  rings: readonly (readonly number[])[],
): { used: number[]; borders: Border[] } {
  const compare = (first: number, second: number): number =>
    xOf(vertices, first) - xOf(vertices, second) || yOf(vertices, first) - yOf(vertices, second);
  const used: number[] = [];
  const newIndexes = new Map<number, number>();
  for (const vertex of rings.flat().sort(compare)) {
    if (used.length === 0 || compare(used[used.length - 1], vertex) !== 0) used.push(vertex);
    newIndexes.set(vertex, used.length - 1);
  }
  const borders = rings
    .map((ring) => ring.map((vertex) => newIndexes.get(vertex) as number))
    .flatMap((ring) => ring.map((from, index) => ({ from, to: ring[(index + 1) % ring.length], step: 1 })));
  return { used, borders };
}
