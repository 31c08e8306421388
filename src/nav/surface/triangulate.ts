// Constrained Delaunay triangulation: Delaunator's triangles, with borders forced in by Sloan's flips.
import Delaunator from 'delaunator';
import { seededRandom } from '../../core/random.js';
import { VECTOR_SIZE } from '../vector.js';
import { NO_TWIN } from './draft-mesh.js';
import { xOf, yOf } from './shape.js';
import { nextEdge, previousEdge, Triangulation, triangleOf } from './triangulation.js';

export interface Border {
  readonly from: number;
  readonly to: number;
  /** The label on its left less the label on its right. With 1 along each ring, a label is a winding number. */
  readonly step: number;
}

export interface Labelled {
  /** It covers a super-triangle around the vertices, whose own three vertices come after them. */
  readonly triangulation: Triangulation;
  /** By triangle, with 0 outside every border. */
  readonly labels: Int32Array;
}

const NO_EDGE = -1;

/** The vertices must differ as seen from above, and the borders close. It fails with a border that crosses another. */
export function triangulate(positions: ArrayLike<number>, borders: readonly Border[]): Labelled | { crossing: Border } {
  const triangulation = triangulateInSuperTriangle(positions);
  const cutter = new BorderCutter(triangulation);
  const crossing = shuffled(borders).find((border) => !cutter.cut(border));
  if (crossing) return { crossing };
  triangulation.makeDelaunay();
  return { triangulation, labels: labelTriangles(triangulation) };
}

/** In their own order, long walls side by side would each cut the same edges again. */
function shuffled(borders: readonly Border[]): Border[] {
  const random = seededRandom(borders.length);
  const order = [...borders];
  for (let last = order.length - 1; last > 0; last--) {
    const picked = Math.floor(random() * (last + 1));
    [order[last], order[picked]] = [order[picked], order[last]];
  }
  return order;
}

/** The super-triangle gives every vertex a full fan of triangles, and keeps collinear vertices off the hull. */
function triangulateInSuperTriangle(positions: ArrayLike<number>): Triangulation {
  const [x, y] = [positions[0] ?? 0, positions[1] ?? 0];
  let reach = 0;
  for (let at = 0; at < positions.length; at += VECTOR_SIZE) {
    reach = Math.max(reach, Math.abs(positions[at] - x), Math.abs(positions[at + 1] - y));
  }
  const far = 4 * reach || 1;
  const vertices = new Float64Array(positions.length + 3 * VECTOR_SIZE);
  vertices.set(positions);
  vertices.set([x - far, y - far, 0, x + far, y - far, 0, x, y + far, 0], positions.length);
  const mirrored = new Float64Array((2 * vertices.length) / VECTOR_SIZE);
  for (let vertex = 0; 2 * vertex < mirrored.length; vertex++) {
    mirrored[2 * vertex] = xOf(vertices, vertex);
    // Delaunator's y points down.
    mirrored[2 * vertex + 1] = -yOf(vertices, vertex);
  }
  const { triangles, halfedges } = new Delaunator(mirrored);
  return new Triangulation(vertices, new Int32Array(triangles), halfedges);
}

function labelTriangles({ twins, borders }: Triangulation): Int32Array {
  const labels = new Int32Array(twins.length / 3);
  const seen = new Uint8Array(labels.length);
  const waiting = [triangleOf(twins.indexOf(NO_TWIN))];
  seen[waiting[0]] = 1;
  for (let triangle = waiting.pop(); triangle !== undefined; triangle = waiting.pop()) {
    for (let edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
      const across = triangleOf(twins[edge]);
      if (twins[edge] === NO_TWIN || seen[across]) continue;
      seen[across] = 1;
      labels[across] = labels[triangle] - borders[edge];
      waiting.push(across);
    }
  }
  return labels;
}

class BorderCutter {
  private readonly mesh: Triangulation;
  /** By vertex: an edge that leaves it. */
  private readonly leaving: Int32Array;

  constructor(mesh: Triangulation) {
    this.mesh = mesh;
    this.leaving = new Int32Array(mesh.vertices.length / VECTOR_SIZE).fill(NO_EDGE);
    for (let edge = 0; edge < mesh.corners.length; edge++) this.leaving[mesh.corners[edge]] = edge;
  }

  /** Makes edges of a border, one between each two vertices on it. It fails where another border is in the way. */
  cut({ from, to, step }: Border): boolean {
    const { borders, twins } = this.mesh;
    // Delaunator leaves out a vertex that it cannot tell from another.
    if (this.leaving[from] === NO_EDGE || this.leaving[to] === NO_EDGE) return false;
    for (let start = from; start !== to; ) {
      const way = this.walk(start, to);
      if (way === undefined) return false;
      this.flipAway(way.crossed, start, way.end);
      const edge = this.edgeBetween(start, way.end);
      borders[edge] += step;
      borders[twins[edge]] -= step;
      start = way.end;
    }
    return true;
  }

  /** Follows the line as far as the first vertex on it. */
  private walk(from: number, to: number): { end: number; crossed: [number, number][] } | undefined {
    const { mesh } = this;
    const { corners, twins, borders } = mesh;
    let first = this.leaving[from];
    while (mesh.sideOf(from, to, corners[nextEdge(first)]) > 0 || mesh.sideOf(from, to, mesh.apexOf(first)) <= 0) {
      first = twins[previousEdge(first)];
    }
    let edge = nextEdge(first);
    const crossed: [number, number][] = [];
    if (mesh.sideOf(from, to, corners[edge]) === 0) return { end: corners[edge], crossed };
    while (borders[edge] === 0) {
      crossed.push([corners[edge], corners[nextEdge(edge)]]);
      const twin = twins[edge];
      const side = mesh.sideOf(from, to, mesh.apexOf(twin));
      if (side === 0) return { end: mesh.apexOf(twin), crossed };
      edge = side > 0 ? nextEdge(twin) : previousEdge(twin);
    }
    return undefined;
  }

  /** An edge that cannot be flipped yet goes to the back of the queue, where its turn is sure to come. */
  private flipAway(crossed: [number, number][], from: number, to: number): void {
    const { mesh, leaving } = this;
    for (let pair = crossed.shift(); pair; pair = crossed.shift()) {
      const edge = this.edgeBetween(pair[0], pair[1]);
      const twin = mesh.twins[edge];
      const [left, right] = [mesh.apexOf(edge), mesh.apexOf(twin)];
      if (mesh.sideOf(left, right, pair[0]) * mesh.sideOf(left, right, pair[1]) >= 0) {
        crossed.push(pair);
        continue;
      }
      mesh.flip(edge);
      for (const side of [edge, nextEdge(edge), twin, nextEdge(twin)]) leaving[mesh.corners[side]] = side;
      if (mesh.sideOf(from, to, left) * mesh.sideOf(from, to, right) < 0) crossed.push([left, right]);
    }
  }

  /** It turns round both ends in step, since one of them may have a fan of thousands, or be the super-triangle's. */
  private edgeBetween(from: number, to: number): number {
    const { corners, twins } = this.mesh;
    const turned = (edge: number): number => (twins[previousEdge(edge)] === NO_TWIN ? edge : twins[previousEdge(edge)]);
    let [out, back] = [this.leaving[from], this.leaving[to]];
    while (corners[nextEdge(out)] !== to) {
      if (corners[nextEdge(back)] === from) return twins[back];
      out = turned(out);
      back = turned(back);
    }
    return out;
  }
}
