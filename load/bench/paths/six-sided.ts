import { cross, lengthOf } from '../../../src/core/geometry.js';
import { NO_NEIGHBOUR, type Surface } from '../../../src/nav/mesh/surface.js';
import { VECTOR_SIZE } from '../../../src/nav/vector.js';

interface Piece {
  readonly parent: number;
  readonly ring: readonly number[];
}

/** Detour's limit. */
export const MAX_SIDES = 6;
/** A piece with less than this share of its polygon is a row of collinear corners. */
const MIN_AREA_SHARE = 1e-9;
const TRIANGLE_SIZE = 3 * VECTOR_SIZE;

/** The same ground, with each polygon of more than six sides cut along diagonals. */
export function atMostSixSided(surface: Surface): Surface {
  const { vertices, firstCorners, corners, firstRelief, relief } = surface;
  const polygons = Array.from(surface.costs.keys(), (parent) => ({
    parent,
    ring: Array.from(corners.subarray(firstCorners[parent], firstCorners[parent + 1])),
  }));
  const pieces = polygons.flatMap(({ parent, ring }) =>
    cutUp(vertices, ring).map((piece) => ({ parent, ring: piece })),
  );
  const reliefs = pieces.map(({ parent }) =>
    Array.from(relief.subarray(TRIANGLE_SIZE * firstRelief[parent], TRIANGLE_SIZE * firstRelief[parent + 1])),
  );
  const edges = polygons.flatMap(({ ring }) => edgesOf(ring));
  const walls = new Set(edges.filter((_, corner) => surface.neighbours[corner] === NO_NEIGHBOUR).map(String));
  return {
    vertices,
    firstCorners: offsetsOf(pieces.map(({ ring }) => ring.length)),
    corners: Int32Array.from(pieces.flatMap(({ ring }) => ring)),
    neighbours: neighboursOf(pieces, walls),
    costs: Uint8Array.from(pieces, ({ parent }) => surface.costs[parent]),
    types: Uint8Array.from(pieces, ({ parent }) => surface.types[parent]),
    firstRelief: offsetsOf(reliefs.map(({ length }) => length / TRIANGLE_SIZE)),
    relief: Float64Array.from(reliefs.flat()),
  };
}

function cutUp(vertices: Float64Array, ring: number[]): number[][] {
  if (ring.length <= MAX_SIDES) return [ring];
  const [first, last] = bestDiagonal(vertices, ring);
  const halves = [ring.slice(first, last + 1), [...ring.slice(last), ...ring.slice(0, first + 1)]];
  return halves.flatMap((half) => cutUp(vertices, half));
}

/** The shortest of those that lead to the fewest pieces. */
function bestDiagonal(vertices: Float64Array, ring: readonly number[]): [number, number] {
  const xs = ring.map((vertex) => vertices[VECTOR_SIZE * vertex]);
  const ys = ring.map((vertex) => vertices[VECTOR_SIZE * vertex + 1]);
  const wedge = (apex: number, to: number): number =>
    cross(xs[to - 1] - xs[apex], ys[to - 1] - ys[apex], xs[to] - xs[apex], ys[to] - ys[apex]);
  const piecesFor = (sides: number): number => Math.ceil((sides - 2) / (MAX_SIDES - 2));
  const whole = ring.reduce((sum, _, corner) => (corner < 2 ? 0 : sum + wedge(0, corner)), 0);
  let best = { first: 0, last: ring.length >> 1, pieces: Infinity, length: Infinity };
  for (let first = 0; first < ring.length; first++) {
    let area = 0;
    for (let last = first + 2; last < ring.length; last++) {
      area += wedge(first, last);
      if (Math.min(area, whole - area) <= MIN_AREA_SHARE * whole) continue;
      const pieces = piecesFor(last - first + 1) + piecesFor(ring.length - (last - first) + 1);
      const length = lengthOf(xs[last] - xs[first], ys[last] - ys[first]);
      if ((pieces - best.pieces || length - best.length) < 0) best = { first, last, pieces, length };
    }
  }
  return [best.first, best.last];
}

function edgesOf(ring: readonly number[]): [number, number][] {
  return ring.map((vertex, corner) => [vertex, ring[(corner + 1) % ring.length]]);
}

function neighboursOf(pieces: readonly Piece[], walls: ReadonlySet<string>): Int32Array {
  const owners = new Map(pieces.flatMap(({ ring }, piece) => edgesOf(ring).map((edge) => [String(edge), piece])));
  return Int32Array.from(
    pieces.flatMap(({ ring }) => edgesOf(ring)),
    (edge) => (walls.has(String(edge)) ? NO_NEIGHBOUR : (owners.get(String(edge.toReversed())) ?? NO_NEIGHBOUR)),
  );
}

function offsetsOf(counts: readonly number[]): Int32Array {
  const offsets = new Int32Array(counts.length + 1);
  for (const [at, count] of counts.entries()) offsets[at + 1] = offsets[at] + count;
  return offsets;
}
