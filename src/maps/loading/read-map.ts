// From the params of `map.load` to a map's source. It runs on the loading thread.
import { createHash } from 'node:crypto';
import { canonical } from '../../core/canonical.js';
import { CallError, quote, quoteAll } from '../../core/errors.js';
import { LIMITS, MEBIBYTE } from '../../core/limits.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { LANDMARK_BYTES_PER_CELL } from '../../nav/grid/landmarks.js';
import type { MapTransform } from '../../nav/map-transform.js';
import { MAX_LANDMARKS } from '../../nav/mesh/block.js';
import { BUILT_IN_CLASSES, type MovementClass } from '../../nav/movement-class.js';
import type { Occluders, OpaqueTypes } from '../../nav/sight/scenery.js';
import type { Checked } from '../../protocol/calls.js';
import type { FileInfo } from '../../protocol/maps.js';
import type { MapFiles } from './folder-files.js';
import { checkFormatOptions, checkOneSource, checkSourceOptions, isGridSource, isMeshLoad } from './load-options.js';
import { withFormat } from './map-format.js';
import type { MapInputs } from './map-inputs.js';
import type { MeshSource } from './mesh-source.js';
import { readGrid } from './read-grid.js';
import { type ReadMesh, readMesh } from './read-mesh.js';
import { cellOccluders, opaqueTypesOf } from './read-scenery.js';

export type LoadParams = Checked<'map.load'>;
export type LoadSettings = { readonly landmarkMegabytes: number } & MapFiles;

/** A map's ground as plain data, from which any thread can build its layers. */
export type MapSource =
  { kind: 'grid'; grid: GridSource } | { kind: 'mesh'; mesh: MeshSource; radii: readonly number[] | undefined };

export interface ReadMap {
  readonly source: MapSource;
  readonly transform: MapTransform;
  readonly typeNames: readonly string[];
  readonly classes: readonly MovementClass[];
  /** What blocks sight. A navmesh that came without its level has none. */
  readonly occluders?: Occluders;
  readonly opaque: OpaqueTypes;
  readonly landmarkCount: number;
  readonly warnings: readonly string[];
  readonly info?: FileInfo;
  /** Over the source, the transform, the classes and the option `opaque`. Maps with the same one give the same worlds. */
  readonly fingerprint: string;
  /** What the first release made of the same source, if that differs. Its snapshots are carried over. */
  readonly releaseFingerprint?: string;
  /** Only of a map that is to be stored. */
  readonly inputs?: MapInputs;
}

/** One cache line of distances a cell. More barely shorten a search. */
const DEFAULT_LANDMARKS = 16;

export async function readMap(given: LoadParams, settings: LoadSettings): Promise<ReadMap> {
  checkOneSource(given);
  const params = withFormat(given, settings);
  checkFormatOptions(params);
  const { digest, materials, asReleased, ...read } = await (isGridSource(params)
    ? readCells(params, settings)
    : readAsMesh(params, settings));
  const classes = readClasses(params, read.typeNames);
  // A file that the release refused has no snapshots.
  const released = asReleased && (await readMap({ ...params, ...asReleased }, settings).catch(() => undefined));
  return {
    ...read,
    ...(released && { releaseFingerprint: released.fingerprint }),
    ...(params.format && { info: { format: params.format, ...read.info } }),
    classes,
    opaque: { ...read.opaque, ...opaqueTypesOf(params.opaque ?? {}, read.typeNames, materials) },
    fingerprint: createHash('sha256')
      .update(JSON.stringify([digest, classes, ...(params.opaque ? [canonical(params.opaque)] : [])]))
      .digest('hex'),
  };
}

type Unclassed = Omit<ReadMap, 'classes' | 'fingerprint' | 'opaque'> &
  Pick<ReadMesh, 'digest' | 'opaque' | 'materials' | 'asReleased'>;

async function readCells(given: LoadParams, settings: LoadSettings): Promise<Unclassed> {
  const { grid, elevation, origin, cellSize, warnings, info } = await readGrid(given, settings);
  // Only now is it known where the cells lie, and whether they are hexagons.
  const params = { ...given, origin, cellSize, hex: grid.hex ?? given.hex };
  checkSourceOptions(params);
  const read = isMeshLoad(params) ? await readAsMesh(params, settings, grid) : asGrid(params, settings, grid);
  const occluders = cellOccluders({ ...grid, hex: params.hex }, elevation);
  return { ...read, occluders, info, warnings: [...warnings, ...read.warnings] };
}

function asGrid(params: LoadParams, settings: LoadSettings, grid: GridSource): Unclassed {
  const { width, height, typeNames, costs, types } = grid;
  const transform = { origin: params.origin ?? [0, 0], scale: params.cellSize ?? 1 };
  const digest = createHash('sha256')
    .update(JSON.stringify([width, height, typeNames, transform]))
    .update(costs)
    .update(types)
    .digest('hex');
  return {
    source: { kind: 'grid', grid },
    transform,
    typeNames,
    digest,
    landmarkCount: countLandmarks(params, settings, grid),
    warnings: [],
  };
}

async function readAsMesh(params: LoadParams, settings: LoadSettings, grid?: GridSource): Promise<Unclassed> {
  const { landmarks: landmarkCount = MAX_LANDMARKS } = params;
  if (landmarkCount > MAX_LANDMARKS)
    throw new CallError('badParams', `landmarks: a navmesh has at most ${MAX_LANDMARKS}`);
  const { source: mesh, radii, ...read } = await readMesh(params, settings, grid);
  return { ...read, source: { kind: 'mesh', mesh, radii }, landmarkCount };
}

/** The built-in classes keep their places, whether or not the caller redefines them. */
function readClasses({ classes: own = {} }: LoadParams, typeNames: readonly string[]): MovementClass[] {
  const classes = new Map(BUILT_IN_CLASSES.map((builtIn) => [builtIn.name, builtIn]));
  for (const name of Object.keys(own).sort()) {
    const { costs, otherwise, flies } = own[name];
    const unknown = Object.keys(costs).find((type) => !typeNames.includes(type));
    if (unknown !== undefined) {
      throw new CallError(
        'badParams',
        `classes: ${quote(name)} has a cost for ${quote(unknown)}, and the terrain types are ${quoteAll(typeNames)}`,
      );
    }
    const inOrder = typeNames.filter((type) => Object.hasOwn(costs, type)).map((type) => [type, costs[type]]);
    classes.set(name, { name, costs: Object.fromEntries(inOrder), otherwise, flies });
  }
  if (classes.size <= LIMITS.movementClasses) return [...classes.values()];
  throw new CallError(
    'tooLarge',
    `classes: ${classes.size} are over the limit movementClasses of ${LIMITS.movementClasses}`,
  );
}

function countLandmarks(
  { landmarks }: LoadParams,
  { landmarkMegabytes }: LoadSettings,
  { width, height }: GridSource,
): number {
  const affordable = Math.floor((landmarkMegabytes * MEBIBYTE) / (width * height * LANDMARK_BYTES_PER_CELL));
  if (landmarks === undefined) return Math.min(DEFAULT_LANDMARKS, affordable);
  if (landmarks <= affordable) return landmarks;
  throw new CallError(
    'tooLarge',
    `landmarks: the setting landmarkMegabytes of ${landmarkMegabytes} allows this map ${affordable}`,
  );
}
