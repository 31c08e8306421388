import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { NO_NEIGHBOUR, RELIEF_TRIANGLE_SIZE, type Surface } from '../mesh/surface.js';
import { VECTOR_SIZE } from '../vector.js';
import { NO_TWIN, ownersOf, type Patchwork, packRings, regrouped, ringOf } from './patchwork.js';
import { PointTree } from './point-tree.js';
import { reliefOver } from './relief.js';
import { mapPointOf, xOf, yOf } from './shape.js';

/** The finished surface in shared memory, with polygons and vertices that are near on the ground near in it too. */
export function packSurface(unordered: Patchwork): Surface {
  const patchwork = inSpatialOrder(unordered);
  const { firstCorners, twins, areas } = patchwork;
  const owners = ownersOf(patchwork);
  const neighbours = twins.map((twin) => (twin === NO_TWIN ? NO_NEIGHBOUR : owners[twin]));

  return {
    ...packVertices(patchwork),
    ...packRelief(patchwork),
    firstCorners: sharedCopy(firstCorners),
    neighbours: sharedCopy(neighbours),
    costs: sharedCopy(Uint8Array.from(areas, ({ cost }) => cost)),
    types: sharedCopy(Uint8Array.from(areas, ({ type }) => type)),
  };
}

function inSpatialOrder(patchwork: Patchwork): Patchwork {
  const { vertices, firstCorners, corners, areas } = patchwork;
  const centres = new Float64Array(VECTOR_SIZE * areas.length);
  ownersOf(patchwork).forEach((polygon, corner) => {
    const count = firstCorners[polygon + 1] - firstCorners[polygon];
    centres[VECTOR_SIZE * polygon] += xOf(vertices, corners[corner]) / count;
    centres[VECTOR_SIZE * polygon + 1] += yOf(vertices, corners[corner]) / count;
  });
  const order = Array.from(new PointTree(centres).order);
  const edges = { firstCorners, corners: corners.map((_, edge) => edge) };
  const rings = packRings(order.map((polygon) => ringOf(edges, polygon)));
  const orderedAreas = order.map((polygon) => areas[polygon]);
  return regrouped(patchwork, rings, orderedAreas);
}

/** Numbers the vertices in the order of their first use, and leaves out the unused. */
function packVertices({ vertices, corners }: Patchwork): Pick<Surface, 'vertices' | 'corners'> {
  const places = new Int32Array(vertices.length / VECTOR_SIZE).fill(-1);
  const vectors: number[] = [];
  const renumbered = corners.map((vertex) => {
    if (places[vertex] < 0) places[vertex] = vectors.push(...mapPointOf(vertices, vertex)) / VECTOR_SIZE - 1;
    return places[vertex];
  });
  return { vertices: sharedCopy(new Float64Array(vectors)), corners: sharedCopy(renumbered) };
}

function packRelief(patchwork: Patchwork): Pick<Surface, 'firstRelief' | 'relief'> {
  const firstRelief = sharedArray(Int32Array, patchwork.areas.length + 1);
  const values: number[] = [];
  patchwork.areas.forEach(({ relief }, polygon) => {
    if (relief)
      for (const value of reliefOver(relief, patchwork.vertices, ringOf(patchwork, polygon))) values.push(value);
    firstRelief[polygon + 1] = values.length / RELIEF_TRIANGLE_SIZE;
  });
  return { firstRelief, relief: sharedCopy(new Float64Array(values)) };
}
