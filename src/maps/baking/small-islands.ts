import { DisjointSets } from '../../core/disjoint-sets.js';
import { NO_NEIGHBOUR, RELIEF_TRIANGLE_SIZE, type Surface } from '../../nav/mesh/surface.js';
import { normalOf, tripleAt } from './face-geometry.js';

/** Recast drops small islands within a tile, but has to keep those that touch its border, such as a pillar's top. */
export function withoutSmallIslands(surface: Surface, leastArea: number): Surface {
  const { labels, areas } = measureIslands(surface);
  const kept = Array.from(labels.keys()).filter((polygon) => areas[labels[polygon]] >= leastArea);
  return kept.length === labels.length ? surface : subset(surface, kept);
}

/** Each polygon's island, and each island's area. */
export function measureIslands(surface: Surface): { labels: Int32Array; areas: Float64Array } {
  const polygons = Array.from(surface.costs.keys());
  const sets = new DisjointSets(polygons.length);
  for (const polygon of polygons) {
    for (const neighbour of ofCorners(surface, surface.neighbours, polygon)) {
      if (neighbour !== NO_NEIGHBOUR) sets.join(polygon, neighbour);
    }
  }
  const { labels, count } = sets.label();
  const areas = new Float64Array(count);
  for (const polygon of polygons) areas[labels[polygon]] += areaOf(surface, polygon);
  return { labels, areas };
}

function ofCorners({ firstCorners }: Surface, values: Int32Array, polygon: number): number[] {
  return Array.from(values.subarray(firstCorners[polygon], firstCorners[polygon + 1]));
}

/** Seen from above. */
function areaOf(surface: Surface, polygon: number): number {
  return (
    normalOf(ofCorners(surface, surface.corners, polygon).map((vertex) => tripleAt(surface.vertices, vertex)))[2] / 2
  );
}

/** `kept` is whole islands. */
function subset(surface: Surface, kept: readonly number[]): Surface {
  const { vertices, firstCorners, firstRelief, relief } = surface;
  const corners = kept.flatMap((polygon) => ofCorners(surface, surface.corners, polygon));
  const neighbours = kept.flatMap((polygon) => ofCorners(surface, surface.neighbours, polygon));
  const keptVertices = [...new Set(corners)];
  const reliefOf = (polygon: number): number[] =>
    Array.from(
      relief.subarray(RELIEF_TRIANGLE_SIZE * firstRelief[polygon], RELIEF_TRIANGLE_SIZE * firstRelief[polygon + 1]),
    );
  return {
    vertices: Float64Array.from(keptVertices.flatMap((vertex) => tripleAt(vertices, vertex))),
    firstCorners: keptOffsets(firstCorners, kept),
    corners: renumbered(corners, keptVertices),
    neighbours: renumbered(neighbours, kept),
    costs: Uint8Array.from(kept, (polygon) => surface.costs[polygon]),
    types: Uint8Array.from(kept, (polygon) => surface.types[polygon]),
    firstRelief: keptOffsets(firstRelief, kept),
    relief: Float64Array.from(kept.flatMap(reliefOf)),
  };
}

function keptOffsets(offsets: Int32Array, kept: readonly number[]): Int32Array {
  const result = new Int32Array(kept.length + 1);
  for (const [at, polygon] of kept.entries()) result[at + 1] = result[at] + offsets[polygon + 1] - offsets[polygon];
  return result;
}

function renumbered(indexes: readonly number[], kept: readonly number[]): Int32Array {
  const places = new Map(kept.map((index, place) => [index, place]));
  return Int32Array.from(indexes, (index) => places.get(index) ?? NO_NEIGHBOUR);
}
