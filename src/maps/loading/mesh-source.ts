import { CallError, type ErrorCode } from '../../core/errors.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { surfaceOfHexes } from '../../nav/hex/hex-surface.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { Surface } from '../../nav/mesh/surface.js';
import type { TriangleBvh } from '../../nav/sight/triangle-bvh.js';
import type { BuiltSurface } from '../../nav/surface/build-surface.js';
import type { PolygonStyle } from '../../nav/surface/draft-mesh.js';
import { surfaceOfGrid } from '../../nav/surface/grid-surface.js';
import type { FlatGround } from '../../nav/surface/outline-surface.js';
import type { BakeOptions, Level } from '../baking/bake.js';
import { describerFor } from './mesh-transform.js';

/** A size class of a stored map, or the refusal that building it met. */
export type StoredSurface = BuiltSurface | { code: ErrorCode; detail: string };

/** All that a map's surfaces are made from, as plain data that can pass between threads. */
export type MeshSource =
  | { kind: 'finished'; surfaces: readonly Surface[] }
  | { kind: 'stored'; sizeClasses: readonly StoredSurface[] }
  | { kind: 'grid'; grid: GridSource; radii: readonly number[]; polygons: PolygonStyle }
  | {
      kind: 'outline';
      ground: FlatGround;
      radii: readonly number[];
      polygons: PolygonStyle;
      weld: number;
      transform: MapTransform;
    }
  /** It has `solids` if it is to get links, whose arcs are tested against them. */
  | { kind: 'level'; level: Level; radii: readonly number[]; solids?: TriangleBvh };

/** `typeCosts` are a movement class's, and decide which of a grid's cells are ground. */
export async function surfaceFor(
  source: MeshSource,
  sizeClass: number,
  typeCosts: Uint8Array,
  baking?: BakeOptions,
): Promise<BuiltSurface> {
  switch (source.kind) {
    case 'finished':
      return { surface: source.surfaces[sizeClass], warnings: [] };
    case 'stored': {
      const stored = source.sizeClasses[sizeClass];
      if ('code' in stored) throw new CallError(stored.code, stored.detail);
      return stored;
    }
    case 'grid':
      return source.grid.hex
        ? surfaceOfHexes(source.grid, source.grid.hex, typeCosts, source.radii[sizeClass], source.polygons)
        : surfaceOfGrid(source.grid, typeCosts, source.radii[sizeClass], source.polygons);
    case 'outline': {
      const { surfaceOfGround } = await import('../../nav/surface/outline-surface.js');
      const { ground, radii, weld, polygons, transform } = source;
      return surfaceOfGround(ground, radii[sizeClass], { weld, polygons, describe: describerFor(transform) });
    }
    case 'level': {
      const { level, solids, radii } = source;
      const baked = await (await import('../baking/bake.js')).bakeSurface(level, radii[sizeClass], baking);
      if (!solids) return baked;
      const { generateLinks } = await import('../baking/links/generate-links.js');
      return { ...baked, surface: await generateLinks(baked.surface, solids, level.settings, radii[sizeClass]) };
    }
  }
}
