// What a map itself puts in the way of sight. It is plain data in shared memory, and never changes.

import type { HexLayout } from '../hex/hex-layout.js';
import { type MovementClass, typeCostsOf } from '../movement-class.js';
import { WALL } from '../obstacles/obstacle.js';
import type { Baking } from '../surface/baking.js';
import type { TriangleBvh } from './triangle-bvh.js';

/** A cell of an opaque type blocks at any height. */
export interface CellOccluders {
  readonly kind: 'cells';
  readonly width: number;
  readonly height: number;
  /** Row by row: an index into the map's terrain types. */
  readonly types: Uint8Array;
  /** Row by row, on a height map: the height of the ground at each cell's centre, in cells. */
  readonly elevation?: Float32Array;
  readonly hex?: HexLayout;
}

/** A level's own triangles, or those that stand in for them, made from a navmesh's ground. Each is tagged as below. */
export interface TriangleOccluders {
  readonly kind: 'triangles' | 'ground';
  readonly bvh: TriangleBvh;
  /** How far above any ground the air is known to be free. */
  readonly headroom: number;
  /** Of a level, unless it came in a file that was baked without it. */
  readonly baking?: Baking;
}

export type Occluders = CellOccluders | TriangleOccluders;

/** A triangle's tag is its terrain type, with one of these. */
export const OPACITY = { byType: 0, opaque: 0x100, seeThrough: 0x200 } as const;
export const TYPE_MASK = 0xff;
/** In map units. No water is deeper. */
export const MAX_WATER_DEPTH = 1e4;

export interface Scenery {
  readonly occluders: Occluders;
  /** By terrain type: a bit for each movement class whose sight it blocks. */
  readonly hides: Uint16Array;
  /** The same for the hills of a height map. */
  readonly hillsHide: number;
  /** The terrain type whose triangles are the surface of water, and stop no body. Negative if the map has none. */
  readonly waterType: number;
  /** By movement class and then by terrain type: what it costs to walk on, or 0 where the ground's own cost holds. */
  readonly typeCosts: readonly Uint8Array[];
}

/** By terrain type, where it differs from the default. */
export type OpaqueTypes = Readonly<Record<string, boolean>>;

const OPAQUE_BY_DEFAULT = ['wall', 'trees'];

export const NO_SCENERY: Scenery = {
  occluders: { kind: 'cells', width: 0, height: 0, types: new Uint8Array(0) },
  hides: new Uint16Array(0),
  hillsHide: 0,
  waterType: -1,
  typeCosts: [],
};

/** All of a level's own triangles are opaque by default. */
export function isOpaqueType(kind: Occluders['kind'], type: string, opaque: OpaqueTypes): boolean {
  return Object.hasOwn(opaque, type) ? opaque[type] : kind === 'triangles' || OPAQUE_BY_DEFAULT.includes(type);
}

/** A class that flies sees, and is seen, over hills and over the types that it can cross, but not through a level. */
export function sceneryOf(
  occluders: Occluders,
  typeNames: readonly string[],
  classes: readonly MovementClass[],
  opaque: OpaqueTypes,
): Scenery {
  const hides = new Uint16Array(typeNames.length);
  let hillsHide = 0;
  const typeCosts = classes.map((each) => typeCostsOf(each, typeNames));
  for (const [index, each] of classes.entries()) {
    const costs = typeCosts[index];
    if (!each.flies) hillsHide |= 1 << index;
    for (const [type, name] of typeNames.entries()) {
      const isFlownOver = each.flies && occluders.kind !== 'triangles' && costs[type] > 0 && costs[type] < WALL;
      if (isOpaqueType(occluders.kind, name, opaque) && !isFlownOver) hides[type] |= 1 << index;
    }
  }
  return {
    occluders,
    hides,
    hillsHide,
    typeCosts,
    waterType: occluders.kind === 'triangles' ? typeNames.indexOf('water') : -1,
  };
}

/** `classes` has a bit for the class at each end of a line. A thing blocks the line only if it hides from both. */
export function hidesFrom(hidden: number, classes: number): boolean {
  return (hidden & classes) === classes;
}
