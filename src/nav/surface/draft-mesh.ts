export const NO_TWIN = -1;

export type PolygonStyle = 'convex' | 'triangles';

/** A stretch of ground that may be cut up in any way: of one cost and type, and on one plane or under one relief. */
export interface Area {
  readonly cost: number;
  readonly type: number;
  /** Triangles of three packed positions. A plane has none. */
  readonly relief?: Float64Array;
}

/** Convex, counter-clockwise polygons on their way to a surface. An edge has the index of the corner that it leaves. */
export interface DraftMesh {
  readonly vertices: Float64Array;
  readonly firstCorners: Int32Array;
  readonly corners: Int32Array;
  /** By edge: the edge that runs the other way in the polygon across it, or `NO_TWIN`. */
  readonly twins: Int32Array;
  /** By polygon. Two polygons are of one area if they have the same object. */
  readonly areas: readonly Area[];
}

export type Rings = Pick<DraftMesh, 'firstCorners' | 'corners'>;

export function ringOf({ firstCorners, corners }: Rings, polygon: number): number[] {
  const ring: number[] = [];
  for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++) ring.push(corners[corner]);
  return ring;
}

export function packRings(rings: readonly (readonly number[])[]): Rings {
  const firstCorners = new Int32Array(rings.length + 1);
  for (let ring = 0; ring < rings.length; ring++) firstCorners[ring + 1] = firstCorners[ring] + rings[ring].length;
  const corners = new Int32Array(firstCorners[rings.length]);
  let corner = 0;
  for (const ring of rings) for (const vertex of ring) corners[corner++] = vertex;
  return { firstCorners, corners };
}

/** By corner: the polygon that it belongs to. */
export function ownersOf({ firstCorners, corners }: Rings): Int32Array {
  const owners = new Int32Array(corners.length);
  for (let corner = 0, polygon = 0; corner < owners.length; corner++) {
    while (corner >= firstCorners[polygon + 1]) polygon++;
    owners[corner] = polygon;
  }
  return owners;
}

/** By corner: the next one round its polygon. */
export function successorsOf({ firstCorners, corners }: Rings): Int32Array {
  const successors = corners.map((_, corner) => corner + 1);
  for (let end = 1; end < firstCorners.length; end++) successors[firstCorners[end] - 1] = firstCorners[end - 1];
  return successors;
}

/** New polygons from rings of the old edges. An edge whose twin is left out becomes a wall. */
export function regrouped(
  { vertices, corners, twins }: Pick<DraftMesh, 'vertices' | 'corners' | 'twins'>,
  { firstCorners, corners: edges }: Rings,
  areas: readonly Area[],
): DraftMesh {
  const newIndexes = new Int32Array(corners.length).fill(NO_TWIN);
  for (let index = 0; index < edges.length; index++) newIndexes[edges[index]] = index;
  return {
    vertices,
    firstCorners,
    corners: edges.map((edge) => corners[edge]),
    twins: edges.map((edge) => (twins[edge] === NO_TWIN ? NO_TWIN : newIndexes[twins[edge]])),
    areas,
  };
}
