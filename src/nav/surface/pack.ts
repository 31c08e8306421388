import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { NO_NEIGHBOUR, RELIEF_TRIANGLE_SIZE, type Surface } from '../mesh/surface.js';
import { VECTOR_SIZE } from '../vector.js';
import { type DraftMesh, NO_TWIN, ownersOf, packRings, regrouped, ringOf } from './draft-mesh.js';
import { PointTree } from './point-tree.js';
import { reliefOver } from './relief.js';
import { mapPointOf, xOf, yOf } from './shape.js';

/** The finished surface in shared memory, with polygons and vertices that are near on the ground near in it too. */
export function packSurface(unordered: DraftMesh): Surface {
  const draft = inSpatialOrder(unordered);
  const { firstCorners, twins, areas } = draft;
  const owners = ownersOf(draft);
  const neighbours = twins.map((twin) => (twin === NO_TWIN ? NO_NEIGHBOUR : owners[twin]));

  return {
    ...packVertices(draft),
    ...packRelief(draft),
    firstCorners: sharedCopy(firstCorners),
    neighbours: sharedCopy(neighbours),
    costs: sharedCopy(Uint8Array.from(areas, ({ cost }) => cost)),
    types: sharedCopy(Uint8Array.from(areas, ({ type }) => type)),
  };
}

function inSpatialOrder(draft: DraftMesh): DraftMesh {
  const { vertices, firstCorners, corners, areas } = draft;
  const centres = new Float64Array(VECTOR_SIZE * areas.length);
  ownersOf(draft).forEach((polygon, corner) => {
    const count = firstCorners[polygon + 1] - firstCorners[polygon];
    centres[VECTOR_SIZE * polygon] += xOf(vertices, corners[corner]) / count;
    centres[VECTOR_SIZE * polygon + 1] += yOf(vertices, corners[corner]) / count;
  });
  const order = Array.from(new PointTree(centres).order);
  const edges = { firstCorners, corners: corners.map((_, edge) => edge) };
  const rings = packRings(order.map((polygon) => ringOf(edges, polygon)));
  const orderedAreas = order.map((polygon) => areas[polygon]);
  return regrouped(draft, rings, orderedAreas);
}

/** Numbers the vertices in the order of their first use, and leaves out the unused. */
function packVertices({ vertices, corners }: DraftMesh): Pick<Surface, 'vertices' | 'corners'> {
  const newIndexes = new Int32Array(vertices.length / VECTOR_SIZE).fill(-1);
  const positions: number[] = [];
  const renumbered = corners.map((vertex) => {
    if (newIndexes[vertex] < 0) newIndexes[vertex] = positions.push(...mapPointOf(vertices, vertex)) / VECTOR_SIZE - 1;
    return newIndexes[vertex];
  });
  return { vertices: sharedCopy(new Float64Array(positions)), corners: sharedCopy(renumbered) };
}

function packRelief(draft: DraftMesh): Pick<Surface, 'firstRelief' | 'relief'> {
  const firstRelief = sharedArray(Int32Array, draft.areas.length + 1);
  const values: number[] = [];
  draft.areas.forEach(({ relief }, polygon) => {
    if (relief) for (const value of reliefOver(relief, draft.vertices, ringOf(draft, polygon))) values.push(value);
    firstRelief[polygon + 1] = values.length / RELIEF_TRIANGLE_SIZE;
  });
  return { firstRelief, relief: sharedCopy(new Float64Array(values)) };
}
