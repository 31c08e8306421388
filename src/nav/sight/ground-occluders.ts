// What stands in for a level's triangles where a map has only its navmesh: the ground itself, and a wall along its border.
import { sharedCopy } from '../../core/arrays.js';
import { NO_NEIGHBOUR, type Surface } from '../mesh/surface.js';
import { VECTOR_SIZE } from '../vector.js';
import { OPACITY, type TriangleOccluders } from './scenery.js';
import { buildTriangleBvh } from './triangle-bvh.js';

/**
 * How far a wall reaches below and above its edge, and how high an eye may be. Where there are storeys, a wall must be
 * above the eyes of its own and below those of the next, and a body is 2 tall.
 */
const WALLS = {
  withStoreys: { below: 0, above: 3, headroom: 2 },
  flat: { below: 1e4, above: 2e4, headroom: 1e4 },
};

/** `wallType` is the terrain type that the border is said to have. The polygons of an opaque type are walled in too. */
export function groundOccluders(
  surface: Surface,
  hasStoreys: boolean,
  wallType: number,
  isOpaque: (type: number) => boolean,
): TriangleOccluders {
  const { below, above, headroom } = hasStoreys ? WALLS.withStoreys : WALLS.flat;
  const { firstCorners, neighbours, types } = surface;
  const soup = new GroundSoup(surface);
  for (let polygon = 0; polygon < types.length; polygon++) {
    if (hasStoreys) soup.addFloor(polygon, OPACITY.opaque | types[polygon]);
    for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++) {
      const neighbour = neighbours[corner];
      if (neighbour === NO_NEIGHBOUR) soup.addWall(polygon, corner, below, above, OPACITY.opaque | wallType);
      else if (isOpaque(types[polygon]) && types[neighbour] !== types[polygon])
        soup.addWall(polygon, corner, below, above, OPACITY.byType | types[polygon]);
    }
  }
  const vertices = sharedCopy(Float64Array.from(soup.vertices));
  const bvh = buildTriangleBvh({ vertices, corners: Int32Array.from(soup.corners), tags: Uint16Array.from(soup.tags) });
  return { kind: 'ground', bvh, headroom };
}

class GroundSoup {
  readonly vertices: number[] = [];
  readonly corners: number[] = [];
  readonly tags: number[] = [];
  private readonly surface: Surface;

  constructor(surface: Surface) {
    this.surface = surface;
  }

  addFloor(polygon: number, tag: number): void {
    const { vertices, corners, firstCorners, relief, firstRelief } = this.surface;
    for (let triangle = firstRelief[polygon]; triangle < firstRelief[polygon + 1]; triangle++)
      this.addFan(
        [0, 1, 2].map((corner) => this.addVertex(relief, 3 * triangle + corner, 0)),
        tag,
      );
    if (firstRelief[polygon] < firstRelief[polygon + 1]) return;
    const ring = corners.subarray(firstCorners[polygon], firstCorners[polygon + 1]);
    this.addFan(
      Array.from(ring, (vertex) => this.addVertex(vertices, vertex, 0)),
      tag,
    );
  }

  /** On the edge that leaves a corner. */
  addWall(polygon: number, corner: number, below: number, above: number, tag: number): void {
    const { vertices, corners, firstCorners } = this.surface;
    const [from, to] = [
      corners[corner],
      corners[corner + 1 < firstCorners[polygon + 1] ? corner + 1 : firstCorners[polygon]],
    ];
    const feet = [from, to].map((vertex) => this.addVertex(vertices, vertex, -below));
    const heads = [to, from].map((vertex) => this.addVertex(vertices, vertex, above));
    this.addFan([...feet, ...heads], tag);
  }

  private addVertex(positions: Float64Array, index: number, lift: number): number {
    const at = index * VECTOR_SIZE;
    return this.vertices.push(positions[at], positions[at + 1], positions[at + 2] + lift) / VECTOR_SIZE - 1;
  }

  private addFan(ring: readonly number[], tag: number): void {
    for (let corner = 2; corner < ring.length; corner++) {
      this.corners.push(ring[0], ring[corner - 1], ring[corner]);
      this.tags.push(tag);
    }
  }
}
