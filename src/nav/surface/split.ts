import { type Area, type DraftMesh, NO_TWIN, packRings, regrouped, ringOf } from './draft-mesh.js';
import { splitRing } from './rings.js';
import { Triangulation, triangleOf } from './triangulation.js';
import { edgeKey } from './twins.js';

/** Cuts every polygon with more than `maxCorners` into triangles. */
export function splitPolygons(draft: DraftMesh, maxCorners: number): DraftMesh {
  const { vertices, firstCorners } = draft;
  const [corners, twins] = [Array.from(draft.corners), Array.from(draft.twins)];
  const edgeRings: number[][] = [];
  const areas: Area[] = [];
  draft.areas.forEach((area, polygon) => {
    const ring = ringOf(draft, polygon);
    const sides = ring.map((_, index) => firstCorners[polygon] + index);
    const triangles = ring.length > maxCorners ? splitRing(vertices, ring) : [];
    const isSplit = Array.isArray(triangles) && triangles.length > 0;
    for (const piece of isSplit ? edgesOf(triangles, ring, sides) : [sides]) {
      edgeRings.push(piece);
      areas.push(area);
    }
  });
  const edges = { vertices, corners: Int32Array.from(corners), twins: Int32Array.from(twins) };
  return regrouped(edges, packRings(edgeRings), areas);

  /** The triangles as rings of edges: the polygon's own sides, and a new pair of twins for each diagonal. */
  function edgesOf(triangles: number[][], ring: number[], sides: number[]): number[][] {
    const known = new Map(
      ring.map((from, index) => [edgeKey(vertices, from, ring[(index + 1) % ring.length]), sides[index]]),
    );
    const edgeFor = (from: number, to: number): number => {
      const edge = known.get(edgeKey(vertices, from, to));
      if (edge !== undefined) return edge;
      const diagonal = corners.length;
      corners.push(from, to);
      twins.push(diagonal + 1, diagonal);
      known.set(edgeKey(vertices, to, from), diagonal + 1);
      return diagonal;
    };
    return triangles.map((triangle) => triangle.map((from, index) => edgeFor(from, triangle[(index + 1) % 3])));
  }
}

/** Cuts each area into triangles that are as fat as its vertices allow. */
export function fatTriangles(draft: DraftMesh): DraftMesh {
  const split = splitPolygons(draft, 3);
  const { vertices, corners, twins, areas } = split;
  if (corners.length !== 3 * areas.length) throw new Error('a convex polygon could not be cut into triangles');
  const triangulation = new Triangulation(vertices, corners, twins);
  twins.forEach((twin, edge) => {
    if (twin !== NO_TWIN && areas[triangleOf(edge)] !== areas[triangleOf(twin)]) triangulation.borders[edge] = 1;
  });
  triangulation.makeDelaunay();
  return split;
}
