// From a map's source to what blocks sight on it. It runs on the loading thread.

import { sharedCopy } from '../../core/arrays.js';
import { CallError, listNames, quote } from '../../core/errors.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import type { Soup } from '../../nav/mesh/soup.js';
import type { Surface } from '../../nav/mesh/surface.js';
import { groundOccluders } from '../../nav/sight/ground-occluders.js';
import {
  type CellOccluders,
  isOpaqueType,
  OPACITY,
  type OpaqueTypes,
  type Scenery,
  sceneryOf,
  type TriangleOccluders,
} from '../../nav/sight/scenery.js';
import { buildTriangleBvh } from '../../nav/sight/triangle-bvh.js';
import type { Level } from '../baking/level.js';
import { rankKinds } from '../baking/level.js';
import { tileGridOf } from '../baking/tiles.js';
import { SOLID } from '../formats/legend.js';
import type { ReadMap } from './read-map.js';

export const SIGHT_BY_GROUND =
  "the map has no level geometry, so sight goes by the navmesh's ground and obstacles, with a wall along each of its edges";

export function cellOccluders({ width, height, types, hex }: GridSource, elevation?: Float32Array): CellOccluders {
  return { kind: 'cells', width, height, types, elevation, hex };
}

/** `soup` is what the level was made from. A material that `opaque` names goes by that, and any other by its type. */
export function levelOccluders(level: Level, soup: Soup, opaque: OpaqueTypes = {}): TriangleOccluders {
  const { firstCorners, groups, groupNames } = soup;
  const byGroup = groupNames.map((name) => {
    if (!Object.hasOwn(opaque, name)) return OPACITY.byType;
    return opaque[name] ? OPACITY.opaque : OPACITY.seeThrough;
  });
  const tags = new Uint16Array(level.types);
  for (let face = 0, triangle = 0; face < groups.length; face++) {
    for (let corner = firstCorners[face] + 2; corner < firstCorners[face + 1]; corner++)
      tags[triangle++] |= byGroup[groups[face]];
  }
  const { settings, polygons } = level;
  const baking = {
    costs: sharedCopy(level.costs),
    settings,
    polygons,
    grid: tileGridOf(level),
    ranking: rankKinds(level),
  };
  const bvh = buildTriangleBvh({ vertices: level.vertices, corners: level.triangles, tags }, baking.costs);
  return { kind: 'triangles', bvh, headroom: settings.bodyHeight, baking };
}

/** The terrain types among the names of the option `opaque`. Any other name must be a material. */
export function opaqueTypesOf(
  opaque: OpaqueTypes,
  typeNames: readonly string[],
  materials: readonly string[] = [],
): OpaqueTypes {
  const known = new Set([...typeNames, ...materials]);
  const unknown = Object.keys(opaque).find((name) => !known.has(name));
  if (unknown === undefined)
    return Object.fromEntries(typeNames.flatMap((type) => (Object.hasOwn(opaque, type) ? [[type, opaque[type]]] : [])));
  const what = materials.length > 0 ? 'terrain type or material' : 'terrain type';
  throw new CallError('badParams', `opaque: the map has no ${what} ${quote(unknown)}; it has ${listNames(known)}`);
}

/** `surface` is that of the smallest bodies, on a navmesh. */
export function buildScenery(
  { occluders, opaque, typeNames, classes, transform }: ReadMap,
  surface?: Surface,
): Scenery {
  const isOpaque = (type: number): boolean => isOpaqueType('ground', typeNames[type], opaque);
  const wallType = Math.max(0, typeNames.indexOf(SOLID.type));
  const own = occluders ?? groundOccluders(surface as Surface, transform.up !== undefined, wallType, isOpaque);
  return sceneryOf(own, typeNames, classes, opaque);
}
