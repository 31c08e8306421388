import { buildGridLayer } from '../../nav/grid/layer.js';
import { buildMeshLayer } from '../../nav/mesh/layer.js';
import { typeCostsOf } from '../../nav/movement-class.js';
import { type BuiltLayer, classOfLayer, sizeClassOfLayer } from '../../nav/nav-map.js';
import type { OnProgress } from '../baking/bake.js';
import type { ReadMap } from './read-map.js';
import { surfaceFor } from './read-mesh.js';

export type LayerBuild = BuiltLayer & { readonly warnings: readonly string[] };

/** Builds one layer of a map, which for a level means baking it. It runs on the loading thread. */
export async function buildLayer(
  { source, typeNames, classes, landmarkCount }: ReadMap,
  layer: number,
  onProgress?: OnProgress,
): Promise<LayerBuild> {
  const typeCosts = typeCostsOf(classes[classOfLayer(layer)], typeNames);
  const sizeClass = sizeClassOfLayer(layer);
  if (source.kind === 'grid') {
    return { ...buildGridLayer({ source: source.grid, typeCosts, size: sizeClass + 1 }, landmarkCount), warnings: [] };
  }
  const { surface, warnings } = await surfaceFor(source.mesh, sizeClass, typeCosts, onProgress);
  const cells = source.mesh.kind === 'grid' ? source.mesh.grid : undefined;
  const hexes = cells?.hex && { ...cells.hex, width: cells.width, height: cells.height };
  return {
    ...buildMeshLayer(surface, { typeCosts, radius: source.radii?.[sizeClass], landmarkCount, hexes }),
    warnings,
  };
}
