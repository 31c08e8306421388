// Faces that meet along part of an edge, as at a T-junction, are given the same vertices there.
import { cross } from '../../core/geometry.js';
import { VECTOR_SIZE } from '../vector.js';
import { NO_TWIN, ownersOf, packRings, ringOf, successorsOf } from './draft-mesh.js';
import type { BuildContext, Face } from './faces.js';
import { PointTree } from './point-tree.js';
import { heightOnRelief } from './relief.js';
import { distanceBetween, heightOf, mapPointOf, xOf, yOf } from './shape.js';
import { type IsBarrier, pairEdges } from './twins.js';
import { weldedRing } from './weld.js';

/** About 6 degrees. Without it, an edge little longer than the weld tolerance would lie along all that it touches. */
const SEAM_SINE = 0.1;

/** An edge that no other face shares. Distances along and beside it are as seen from above. */
class OpenEdge {
  readonly corner: number;
  readonly face: Face;
  readonly from: number;
  readonly to: number;
  readonly length: number;
  private readonly vertices: Float64Array;
  private readonly unitX: number;
  private readonly unitY: number;

  constructor(vertices: Float64Array, face: Face, corner: number, from: number, to: number) {
    this.vertices = vertices;
    this.face = face;
    this.corner = corner;
    this.from = from;
    this.to = to;
    this.length = distanceBetween(vertices, from, to);
    this.unitX = (xOf(vertices, to) - xOf(vertices, from)) / this.length;
    this.unitY = (yOf(vertices, to) - yOf(vertices, from)) / this.length;
  }

  isParallelTo(other: OpenEdge): boolean {
    return Math.abs(cross(this.unitX, this.unitY, other.unitX, other.unitY)) <= SEAM_SINE;
  }

  along(vertex: number): number {
    const { vertices: at, from } = this;
    return this.unitX * (xOf(at, vertex) - xOf(at, from)) + this.unitY * (yOf(at, vertex) - yOf(at, from));
  }

  beside(vertex: number): number {
    const { vertices: at, from } = this;
    return Math.abs(cross(this.unitX, this.unitY, xOf(at, vertex) - xOf(at, from), yOf(at, vertex) - yOf(at, from)));
  }

  /** The ground's height where the edge passes the vertex. */
  heightBy(vertex: number, relief: Float64Array | undefined): number {
    const { vertices: at, from, to } = this;
    const onEdge = heightOf(at, from) + ((heightOf(at, to) - heightOf(at, from)) * this.along(vertex)) / this.length;
    return (relief && heightOnRelief(relief, xOf(at, vertex), yOf(at, vertex))) ?? onEdge;
  }
}

/** Edges join across a step of at most `climb`. Their ends that coincide from above are added to the welds. */
export function joinSeams(faces: readonly Face[], context: BuildContext, climb: number, isBarrier: IsBarrier): Face[] {
  const { vertices } = context.soup;
  const rings = packRings(faces.map(({ ring }) => ring));
  const [successors, owners] = [successorsOf(rings), ownersOf(rings)];
  const edges: OpenEdge[] = [];
  pairEdges(vertices, rings, isBarrier).twins.forEach((twin, corner) => {
    const [from, to] = [rings.corners[corner], rings.corners[successors[corner]]];
    if (twin !== NO_TWIN || isBarrier(from, to) || distanceBetween(vertices, from, to) <= context.weld) return;
    edges.push(new OpenEdge(vertices, faces[owners[corner]], corner, from, to));
  });
  const added = findSeamVertices(edges, context, climb);
  return faces.map(({ source }, face) => {
    const ring: number[] = [];
    ringOf(rings, face).forEach((vertex, index) => {
      ring.push(vertex);
      for (const extra of added.get(rings.firstCorners[face] + index) ?? []) ring.push(extra);
    });
    return { ring: weldedRing(ring, context.welds), source };
  });
}

/** By corner: the vertices that its edge gains, in order. */
function findSeamVertices(edges: readonly OpenEdge[], context: BuildContext, climb: number): Map<number, number[]> {
  const { soup, weld } = context;
  const ends = edges.flatMap(({ from, to }) => [from, to]);
  const positions = new Float64Array(VECTOR_SIZE * ends.length);
  for (const [end, vertex] of ends.entries()) positions.set(mapPointOf(soup.vertices, vertex), VECTOR_SIZE * end);
  const tree = new PointTree(positions);
  const added = new Map<number, number[]>();
  for (const edge of edges) {
    const met: number[] = [];
    const [[fromX, fromY], [toX, toY]] = [mapPointOf(soup.vertices, edge.from), mapPointOf(soup.vertices, edge.to)];
    tree.visitNear(fromX, fromY, toX, toY, weld, (end) => {
      const along = edge.along(ends[end]);
      const isOnEdge = along >= -weld && along <= edge.length + weld && edge.beside(ends[end]) <= weld;
      if (isOnEdge && formSeam(edge, edges[end >> 1], context, climb)) met.push(ends[end]);
    });
    if (met.length > 0) added.set(edge.corner, spaceOut(edge, met, context));
  }
  return added;
}

/** Whether two edges run against each other for more than a point. The answer is the same in either order. */
function formSeam(first: OpenEdge, second: OpenEdge, { weld, reliefOf }: BuildContext, climb: number): boolean {
  if (first.face === second.face || !first.isParallelTo(second)) return false;
  const isFirstLonger = (first.length - second.length || first.corner - second.corner) > 0;
  const [long, short] = isFirstLonger ? [first, second] : [second, first];
  const start = long.along(short.to) > 0 ? short.to : long.from;
  const end = long.along(short.from) < long.length ? short.from : long.to;
  if (long.along(end) - long.along(start) <= weld) return false;
  return [start, end].every((vertex) => {
    if (long.beside(vertex) > weld || short.beside(vertex) > weld) return false;
    const step =
      long.heightBy(vertex, reliefOf(long.face.source)) - short.heightBy(vertex, reliefOf(short.face.source));
    return Math.abs(step) <= Math.max(weld, climb);
  });
}

/** Orders the vertices met along an edge, and welds those that are not clear of its ends or of each other. */
function spaceOut(edge: OpenEdge, met: number[], { weld, welds }: BuildContext): number[] {
  const kept: number[] = [];
  for (const vertex of met.sort((first, second) => edge.along(first) - edge.along(second))) {
    const latest = kept.at(-1) ?? edge.from;
    if (edge.length - edge.along(vertex) <= weld) welds.join(vertex, edge.to);
    else if (edge.along(vertex) - edge.along(latest) <= weld) welds.join(vertex, latest);
    else kept.push(vertex);
  }
  return kept;
}
