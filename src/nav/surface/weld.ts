import { DisjointSets } from '../../core/disjoint-sets.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { PointTree } from './point-tree.js';

/** A vertex within this share of the tolerance of one that has searched does not search, or a heap would be quadratic. */
const COVERED_SHARE = 0.25;

/** Puts vertices that lie within `tolerance` of each other, in three dimensions, into one set. */
export function weldVertices(vertices: Float64Array, tolerance: number): DisjointSets {
  const tree = new PointTree(vertices);
  const welds = new DisjointSets(tree.order.length);
  const covered = new Uint8Array(tree.order.length);
  const [here, there] = [new Vector3(), new Vector3()];
  for (const vertex of tree.order) {
    if (covered[vertex]) continue;
    here.read(vertices, VECTOR_SIZE * vertex);
    tree.visitNear(here.x, here.y, here.x, here.y, tolerance, (other) => {
      const distance = here.distanceTo(there.read(vertices, VECTOR_SIZE * other));
      if (distance <= tolerance) welds.join(vertex, other);
      if (distance <= COVERED_SHARE * tolerance) covered[other] = 1;
    });
  }
  return welds;
}

/** The ring over welded vertices, without the edges that welding has closed. */
export function weldedRing(ring: readonly number[], welds: DisjointSets): number[] {
  return ring
    .map((vertex) => welds.find(vertex))
    .filter((vertex, index, all) => vertex !== all[(index + 1) % all.length]);
}
