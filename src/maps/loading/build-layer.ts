import { buildGridLayer } from '../../nav/grid/layer.js';
import { buildMeshLayer } from '../../nav/mesh/layer.js';
import { typeCostsOf } from '../../nav/movement-class.js';
import { type BuiltLayer, classOfLayer, sizeClassOfLayer } from '../../nav/nav-map.js';
import type { Scenery } from '../../nav/sight/scenery.js';
import type { BakeOptions } from '../baking/bake.js';
import { surfaceFor } from './mesh-source.js';
import type { ReadMap } from './read-map.js';
import { buildScenery } from './read-scenery.js';

/** Layer 0 brings the map's scenery, which may be made from its surface. */
export type LayerBuild = BuiltLayer & { readonly warnings: readonly string[]; readonly scenery?: Scenery };

/** Builds one layer of a map, which for a level means baking it. It runs on the loading thread. */
export async function buildLayer(read: ReadMap, layer: number, baking?: BakeOptions): Promise<LayerBuild> {
  const built = await buildGround(read, layer, baking);
  if (layer !== 0) return built;
  return { ...built, scenery: buildScenery(read, built.kind === 'mesh' ? built.surface : undefined) };
}

async function buildGround(
  { source, typeNames, classes, landmarkCount, occluders }: ReadMap,
  layer: number,
  baking?: BakeOptions,
): Promise<LayerBuild> {
  const typeCosts = typeCostsOf(classes[classOfLayer(layer)], typeNames);
  const sizeClass = sizeClassOfLayer(layer);
  if (source.kind === 'grid') {
    return { ...buildGridLayer({ source: source.grid, typeCosts, size: sizeClass + 1 }, landmarkCount), warnings: [] };
  }
  const { surface, warnings } = await surfaceFor(source.mesh, sizeClass, typeCosts, baking);
  const cells = source.mesh.kind === 'grid' ? source.mesh.grid : undefined;
  const hexes = cells?.hex && { ...cells.hex, width: cells.width, height: cells.height };
  const isTiled = occluders?.kind === 'triangles';
  return {
    ...buildMeshLayer(surface, {
      typeCosts,
      radius: source.radii?.[sizeClass],
      landmarkCount,
      sizeClass,
      hexes,
      isTiled,
    }),
    warnings,
  };
}
