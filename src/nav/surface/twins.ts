import { cross } from '../../core/geometry.js';
import { VECTOR_SIZE } from '../vector.js';
import { NO_TWIN, ownersOf, type Rings, ringOf, successorsOf } from './draft-mesh.js';
import { Plane, xOf, yOf } from './shape.js';

export type IsBarrier = (from: number, to: number) => boolean;

/** One number for an edge and its direction. */
export function edgeKey(vertices: Float64Array, from: number, to: number): number {
  return from * (vertices.length / VECTOR_SIZE) + to;
}

/**
 * Pairs the edges that run both ways between two vertices. Where faces overlap on one side of an edge, as a ramp does
 * the floor under it, the uppermost is the one that a walker steps onto; the others' edges are `outranked`.
 */
export function pairEdges(
  vertices: Float64Array,
  rings: Rings,
  isBarrier: IsBarrier,
): { twins: Int32Array; outranked: number[] } {
  const { corners } = rings;
  const [successors, owners] = [successorsOf(rings), ownersOf(rings)];
  const riseFrom = (edge: number): number =>
    riseLeftOf(vertices, corners[edge], corners[successors[edge]], new Plane(vertices, ringOf(rings, owners[edge])));
  const uppermost = new Map<number, number>();
  const outranked: number[] = [];
  corners.forEach((from, edge) => {
    const key = edgeKey(vertices, from, corners[successors[edge]]);
    const rival = uppermost.get(key);
    const wins = rival === undefined || riseFrom(edge) > riseFrom(rival);
    if (wins) uppermost.set(key, edge);
    if (rival !== undefined) outranked.push(wins ? rival : edge);
  });
  const twins = new Int32Array(corners.length).fill(NO_TWIN);
  for (const edge of uppermost.values()) {
    const [from, to] = [corners[edge], corners[successors[edge]]];
    const twin = from < to ? uppermost.get(edgeKey(vertices, to, from)) : undefined;
    if (twin === undefined || owners[twin] === owners[edge] || isBarrier(from, to)) continue;
    twins[edge] = twin;
    twins[twin] = edge;
  }
  return { twins, outranked };
}

function riseLeftOf(vertices: Float64Array, from: number, to: number, { slopeX, slopeY }: Plane): number {
  return cross(xOf(vertices, to) - xOf(vertices, from), yOf(vertices, to) - yOf(vertices, from), slopeX, slopeY);
}
