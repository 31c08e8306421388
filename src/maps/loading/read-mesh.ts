// From the params of `map.load` to a navmesh's source. It runs on the loading thread.
// What only some sources need is imported when they come, so that no other load pays for it.

import { createHash } from 'node:crypto';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { ONE_CELL_RADIUS } from '../../nav/hex/hex-surface.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { Occluders, OpaqueTypes } from '../../nav/sight/scenery.js';
import { buildSurface } from '../../nav/surface/build-surface.js';
import { bakeSettings } from '../../protocol/bake.js';
import { checkLinkSettings, makesLinks } from '../baking/links/abilities.js';
import { withConnections } from '../baking/links/surface-links.js';
import { withBuiltInTypes } from '../formats/legend.js';
import { checkSourceOptions, kindOf } from './load-options.js';
import { sourceBytes } from './map-file.js';
import { importedFaces, inlineFaces, type MeshFaces, modelFaces, polyanyaFaces } from './mesh-faces.js';
import type { MeshSource } from './mesh-source.js';
import { describerFor, packPoints, transformAround } from './mesh-transform.js';
import type { LoadParams, LoadSettings } from './read-map.js';
import { levelOccluders, SIGHT_BY_GROUND } from './read-scenery.js';

export interface ReadMesh {
  source: MeshSource;
  transform: MapTransform;
  /** It starts with the built-in types. */
  typeNames: readonly string[];
  /** The size classes in the map's space, ascending. A navmesh that was given as such has none. */
  radii: readonly number[] | undefined;
  occluders?: Occluders;
  /** As a baked file has it. */
  opaque?: OpaqueTypes;
  /** Of a level. */
  materials?: readonly string[];
  /** Over all that shapes the surfaces, and no file's name. */
  digest: string;
  /** The params with which it reads as in the first release, if that differs. */
  asReleased?: Partial<LoadParams>;
  warnings: string[];
}

type Undigested = Omit<ReadMesh, 'digest'> & { digest?: string };

/** A point, and bodies that pass gaps of 1, 2, 3 and 5 with a tenth to spare on each side. */
const DEFAULT_RADII = [0, 0.4, 0.9, 1.4, 2.4];
const DEFAULT_HEX_RADII = [0, ONE_CELL_RADIUS, 0.7, 0.9, 1.4, 2.4];
/** In map units: a millimetre where the unit is a metre. */
const DEFAULT_WELD = 0.001;
/** The first release left out Detour's off-mesh connections, and had one default for the weld. */
export const RELEASE_DETOUR = { links: false, weld: DEFAULT_WELD };

/** `grid` is the source's cells, if it has any. */
export async function readMesh(params: LoadParams, settings: LoadSettings, grid?: GridSource): Promise<ReadMesh> {
  checkSourceOptions(params);
  const read = grid ? fromGrid(grid, params) : await readSource(params, settings);
  return { ...read, digest: read.digest ?? digestOf([read.source, read.transform, read.typeNames, read.radii]) };
}

async function readSource(params: LoadParams, settings: LoadSettings): Promise<Undigested> {
  if (params.mesh) return fromNavmesh(inlineFaces(params.mesh, params), params);
  if (params.outline) return fromOutline(params.outline, params);
  const readFile = (): Uint8Array => sourceBytes(params, settings);
  switch (kindOf(params)) {
    case 'polyanya':
      return fromNavmesh(polyanyaFaces(readFile(), params), params);
    case 'modelled':
      return fromNavmesh(await modelFaces(readFile(), params, settings), params);
    case 'imported':
      return fromNavmesh(await importedFaces(params, settings), params);
    case 'level':
      return fromLevel(await modelFaces(readFile(), params, settings), params);
    default:
      return fromBakedFile(readFile());
  }
}

function fromNavmesh(faces: MeshFaces, params: LoadParams): Undigested {
  const { soup, transform, typeNames, rounding = 0, connections = [] } = faces;
  const { weld = Math.max(DEFAULT_WELD, rounding), polygons = 'convex' } = params;
  const options = { ...faces, weld, polygons, flat: transform.up === undefined, describe: describerFor(transform) };
  const { surface, warnings } = withConnections(buildSurface(soup, options), connections);
  const source: MeshSource = { kind: 'finished', surfaces: [surface] };
  const hasChanged = params.format === 'navmesh' && (connections.length > 0 || weld !== (params.weld ?? DEFAULT_WELD));
  return {
    source,
    transform,
    typeNames,
    radii: undefined,
    ...(hasChanged && { asReleased: { ...RELEASE_DETOUR, weld: params.weld ?? DEFAULT_WELD } }),
    warnings: [...faces.warnings, ...warnings, SIGHT_BY_GROUND],
  };
}

function fromGrid(read: GridSource, params: LoadParams): Undigested {
  const grid = params.hex ? { ...read, hex: params.hex } : read;
  const { origin = [0, 0], cellSize = 1, polygons = 'convex' } = params;
  const radii = radiiOf(params, grid.hex ? DEFAULT_HEX_RADII : DEFAULT_RADII);
  const transform = { origin, scale: cellSize };
  return { source: { kind: 'grid', grid, radii, polygons }, transform, typeNames: grid.typeNames, radii, warnings: [] };
}

async function fromOutline(given: NonNullable<LoadParams['outline']>, params: LoadParams): Promise<Undigested> {
  const { uniteOutlines } = await import('../../nav/surface/outline-surface.js');
  const { weld = DEFAULT_WELD, polygons = 'convex' } = params;
  const list = [given].flat();
  const transform = transformAround(packPoints(list.flatMap(({ boundary }) => boundary)), undefined);
  const place = (loop: number[][]): number[][] =>
    loop.map(([x, y]) => [x - transform.origin[0], y - transform.origin[1]]);
  const outlines = list.map(({ boundary, holes = [] }, index) => ({
    name: Array.isArray(given) ? `outline[${index}]` : 'outline',
    boundary: place(boundary),
    holes: holes.map(place),
  }));
  const [ground, radii] = [uniteOutlines(outlines, describerFor(transform)), radiiOf(params)];
  const source: MeshSource = { kind: 'outline', ground, radii, polygons, weld, transform };
  return { source, transform, typeNames: withBuiltInTypes([]), radii, warnings: [] };
}

async function fromLevel(faces: MeshFaces, params: LoadParams): Promise<Undigested> {
  const { levelFromSoup } = await import('../baking/bake.js');
  const { soup, costs, types, transform, typeNames, warnings } = faces;
  const settings = typeof params.bake === 'object' ? params.bake : bakeSettings.parse({});
  checkLinkSettings(settings);
  const level = levelFromSoup(soup, costs, types, settings, params.polygons ?? 'convex', transform);
  if (soup.doubleSided) (await import('../baking/winding.js')).turnFloorsUp(level, soup.doubleSided);
  const radii = radiiOf(params);
  const sight = { occluders: levelOccluders(level, soup, params.opaque), materials: soup.groupNames };
  const solids = makesLinks(settings) ? sight.occluders.bvh : undefined;
  return { source: { kind: 'level', level, radii, solids }, transform, typeNames, radii, ...sight, warnings };
}

async function fromBakedFile(bytes: Uint8Array): Promise<Undigested> {
  const { checksumIn, readBakedFile } = await import('../baking/file/baked-file.js');
  const { surfaces, warnings, ...baked } = readBakedFile(bytes);
  const isOld = baked.occluders === undefined && !warnings.includes(SIGHT_BY_GROUND);
  const fallback = baked.radii ? `${SIGHT_BY_GROUND}; bake it again to keep its geometry` : SIGHT_BY_GROUND;
  // It covers the occluders, and saves hashing a zone again. Snapshots have the digest of a file without them.
  const digest = baked.occluders && checksumIn(bytes);
  return {
    ...baked,
    digest,
    source: { kind: 'finished', surfaces },
    warnings: [...warnings, ...(isOld ? [fallback] : [])],
  };
}

function radiiOf({ radii, cellSize = 1 }: LoadParams, defaults = DEFAULT_RADII): number[] {
  return [...new Set(radii?.map((radius) => radius / cellSize) ?? defaults)].sort((a, b) => a - b);
}

function digestOf(data: unknown): string {
  const hash = createHash('sha256');
  const outline = JSON.stringify(data, (_, value: unknown) => {
    if (!ArrayBuffer.isView(value)) return withStoredKeys(value);
    hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return value.byteLength;
  });
  return hash.update(outline).digest('hex');
}

/** A fingerprint covers keys too, and those in snapshots were taken with a source's `transform` called `frame`. */
function withStoredKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('transform' in value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key === 'transform' ? 'frame' : key, part]));
}
