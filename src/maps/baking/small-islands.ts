import { DisjointSets } from '../../core/disjoint-sets.js';
import { cross } from '../../core/geometry.js';
import { NO_NEIGHBOUR, RELIEF_TRIANGLE_SIZE, type Surface } from '../../nav/mesh/surface.js';
import { xOf, yOf } from '../../nav/surface/shape.js';
import { VECTOR_SIZE } from '../../nav/vector.js';

const DROPPED = -1;

/**
 * Uses the surface up, since a copy of a zone's would take hundreds of megabytes. An island stays, however small,
 * if it has a vertex at which it `mayGoOn` in another tile.
 */
export function withoutSmallIslands(
  surface: Surface,
  leastArea: number,
  mayGoOn: (x: number, y: number) => boolean = () => false,
): Surface {
  const { vertices, firstCorners, corners } = surface;
  const { labels, areas } = measureIslands(surface);
  for (let polygon = 0; polygon < labels.length; polygon++) {
    for (let at = firstCorners[polygon]; at < firstCorners[polygon + 1] && areas[labels[polygon]] < leastArea; at++)
      if (mayGoOn(xOf(vertices, corners[at]), yOf(vertices, corners[at]))) areas[labels[polygon]] = Infinity;
  }
  let kept = 0;
  const newIndexes = labels.map((island) => (areas[island] >= leastArea ? kept++ : DROPPED));
  return kept === labels.length ? surface : withoutUnusedVertices(closeUp(surface, newIndexes, kept));
}

/** Each polygon's island, and each island's area. */
export function measureIslands(surface: Surface): { labels: Int32Array; areas: Float64Array } {
  const { firstCorners, neighbours, costs } = surface;
  const sets = new DisjointSets(costs.length);
  for (let polygon = 0; polygon < costs.length; polygon++) {
    for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++)
      if (neighbours[corner] !== NO_NEIGHBOUR) sets.join(polygon, neighbours[corner]);
  }
  const { labels, count } = sets.label();
  const areas = new Float64Array(count);
  for (let polygon = 0; polygon < costs.length; polygon++) areas[labels[polygon]] += areaOf(surface, polygon);
  return { labels, areas };
}

/** Seen from above. */
function areaOf({ vertices, firstCorners, corners }: Surface, polygon: number): number {
  const [x, y] = [xOf(vertices, corners[firstCorners[polygon]]), yOf(vertices, corners[firstCorners[polygon]])];
  let doubled = 0;
  for (let corner = firstCorners[polygon] + 2; corner < firstCorners[polygon + 1]; corner++) {
    const [from, to] = [corners[corner - 1], corners[corner]];
    doubled += cross(xOf(vertices, from) - x, yOf(vertices, from) - y, xOf(vertices, to) - x, yOf(vertices, to) - y);
  }
  return doubled / 2;
}

/** Moves each polygon down to its new index. Those that have one are whole islands. */
function closeUp(surface: Surface, newIndexes: Int32Array, count: number): Surface {
  const { firstCorners, corners, neighbours, costs, types, firstRelief, relief } = surface;
  const [oldCorners, oldRelief] = [firstCorners.slice(), firstRelief.map((first) => RELIEF_TRIANGLE_SIZE * first)];
  for (const [polygon, index] of newIndexes.entries()) {
    if (index === DROPPED) continue;
    let corner = firstCorners[index];
    for (let old = oldCorners[polygon]; old < oldCorners[polygon + 1]; old++, corner++) {
      corners[corner] = corners[old];
      neighbours[corner] = neighbours[old] === NO_NEIGHBOUR ? NO_NEIGHBOUR : newIndexes[neighbours[old]];
    }
    firstCorners[index + 1] = corner;
    relief.copyWithin(RELIEF_TRIANGLE_SIZE * firstRelief[index], oldRelief[polygon], oldRelief[polygon + 1]);
    firstRelief[index + 1] = firstRelief[index] + (oldRelief[polygon + 1] - oldRelief[polygon]) / RELIEF_TRIANGLE_SIZE;
    costs[index] = costs[polygon];
    types[index] = types[polygon];
  }
  return {
    vertices: surface.vertices,
    firstCorners: firstCorners.subarray(0, count + 1),
    corners: corners.subarray(0, firstCorners[count]),
    neighbours: neighbours.subarray(0, firstCorners[count]),
    costs: costs.subarray(0, count),
    types: types.subarray(0, count),
    firstRelief: firstRelief.subarray(0, count + 1),
    relief: relief.subarray(0, RELIEF_TRIANGLE_SIZE * firstRelief[count]),
  };
}

function withoutUnusedVertices(surface: Surface): Surface {
  const { vertices, corners } = surface;
  const newIndexes = new Int32Array(vertices.length / VECTOR_SIZE).fill(DROPPED);
  for (const vertex of corners) newIndexes[vertex] = 0;
  let count = 0;
  for (let vertex = 0; vertex < newIndexes.length; vertex++) {
    if (newIndexes[vertex] === DROPPED) continue;
    vertices.copyWithin(VECTOR_SIZE * count, VECTOR_SIZE * vertex, VECTOR_SIZE * (vertex + 1));
    newIndexes[vertex] = count++;
  }
  for (let corner = 0; corner < corners.length; corner++) corners[corner] = newIndexes[corners[corner]];
  return { ...surface, vertices: vertices.subarray(0, VECTOR_SIZE * count) };
}
