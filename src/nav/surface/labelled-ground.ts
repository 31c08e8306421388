// From the borders between the labels of a square or hexagonal grid to a surface.
import { VECTOR_SIZE } from '../vector.js';
import type { BuiltSurface } from './build-surface.js';
import { type Area, type DraftMesh, type PolygonStyle, packRings, regrouped } from './draft-mesh.js';
import { mergePolygons } from './merge.js';
import { NOTHING_WALKABLE } from './mesh-warnings.js';
import { packSurface } from './pack.js';
import { type Border, type Labelled, triangulate } from './triangulate.js';

/** A label is a cost times this, plus a type. 0 is no ground. */
export const LABELS_PER_COST = 256;

/** The ground that labelled borders enclose. `units` says how many of the positions' make one of the map's, along x and y. */
export function surfaceWithin(
  positions: readonly number[],
  borders: readonly Border[],
  polygons: PolygonStyle,
  units: readonly [number, number],
): BuiltSurface {
  const labelled = triangulate(positions, borders);
  if ('crossing' in labelled) throw new Error("the borders of a grid's areas cross");
  const ground = groundOf(labelled);
  const triangles = { ...ground, vertices: ground.vertices.map((value, at) => value / (units[at % VECTOR_SIZE] ?? 1)) };
  return {
    surface: packSurface(polygons === 'convex' ? mergePolygons(triangles, 'bounded') : triangles),
    warnings: triangles.areas.length === 0 ? [NOTHING_WALKABLE] : [],
  };
}

function groundOf({ triangulation, labels }: Labelled): DraftMesh {
  const areasByLabel = new Map<number, Area>();
  const rings: number[][] = [];
  const areas: Area[] = [];
  labels.forEach((label, triangle) => {
    if (label === 0) return;
    const area = areasByLabel.get(label) ?? {
      cost: Math.floor(label / LABELS_PER_COST),
      type: label % LABELS_PER_COST,
    };
    areasByLabel.set(label, area);
    areas.push(area);
    rings.push([3 * triangle, 3 * triangle + 1, 3 * triangle + 2]);
  });
  return regrouped(triangulation, packRings(rings), areas);
}
