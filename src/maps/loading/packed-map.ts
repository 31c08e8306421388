// A map's built ground as bytes, which come back the same whatever later readers and bakers do.
import { deflateSync, inflateSync } from 'node:zlib';
import { z } from 'zod';
import { sharedCopy } from '../../core/arrays.js';
import { CallError, type ErrorCode } from '../../core/errors.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { bytes } from '../../protocol/fields.js';
import type { FileInfo } from '../../protocol/maps.js';
import type { OnProgress } from '../baking/bake.js';
import { readBakedFile, writeBakedFile } from '../baking/baked-file.js';
import { mapInputs } from './map-inputs.js';
import type { MapSource, ReadMap } from './read-map.js';
import { type MeshSource, type StoredSurface, surfaceFor } from './read-mesh.js';

export const PACKED_VERSION = 1;
/** Cells shrink many times over even at the quickest level. */
const COMPRESSION = { level: 1 };

/** `header` is JSON, and each part is compressed with zlib. */
export const packedMap = z.object({ version: z.int(), header: z.string(), parts: z.array(bytes) });
export type PackedMap = z.output<typeof packedMap>;

const radii = z.array(z.number()).readonly();

/** Its two parts are the costs and the terrain types, a byte a cell and row by row. */
const cells = z.object({
  kind: z.literal('cells'),
  width: z.int(),
  height: z.int(),
  hex: z.object({ orientation: z.enum(['pointy', 'flat']), shifted: z.enum(['odd', 'even']) }).optional(),
  /** For cells that are searched as a navmesh. Its polygons follow their edges exactly, and differ for each class. */
  asMesh: z.object({ radii, polygons: z.enum(['convex', 'triangles']) }).optional(),
});

/** Each size class has a part that is a .mfnav file of one surface, or else the refusal that building it met. */
const surfaces = z.object({
  kind: z.literal('surfaces'),
  radii: radii.optional(),
  sizeClasses: z.array(
    z.union([z.object({ part: z.int() }), z.object({ code: z.custom<ErrorCode>(), detail: z.string() })]),
  ),
});

const header = z.object({
  fingerprint: z.string(),
  frame: z.object({ origin: z.array(z.number()).readonly(), scale: z.number(), up: z.enum(['y', 'z']).optional() }),
  typeNames: z.array(z.string()).readonly(),
  classes: z.array(
    z.object({
      name: z.string(),
      costs: z.array(z.tuple([z.string(), z.int()])),
      otherwise: z.int().optional(),
      flies: z.boolean(),
    }),
  ),
  landmarks: z.int(),
  warnings: z.array(z.string()).readonly(),
  /** As `map.load` returns it. */
  info: z.custom<FileInfo>().optional(),
  inputs: mapInputs.optional(),
  ground: z.discriminatedUnion('kind', [cells, surfaces]),
});

type Header = z.output<typeof header>;
type PackedGround = { ground: Header['ground']; parts: Uint8Array[] };

/** Builds the surface of every size class, which for a level means baking them all. */
export async function packMap(read: ReadMap, onProgress?: OnProgress): Promise<PackedMap> {
  const { fingerprint, transform: frame, typeNames, landmarkCount: landmarks, warnings, info, inputs } = read;
  const { ground, parts } = await packGround(read, onProgress);
  const classes = read.classes.map((each) => ({ ...each, costs: Object.entries(each.costs) }));
  const written: Header = { fingerprint, frame, typeNames, classes, landmarks, warnings, info, inputs, ground };
  return {
    version: PACKED_VERSION,
    header: JSON.stringify(written),
    parts: parts.map((part) => deflateSync(part, COMPRESSION)),
  };
}

export function unpackMap(packed: PackedMap): ReadMap {
  const { ground, classes, landmarks, frame, ...rest } = header.parse(JSON.parse(packed.header));
  const parts = packed.parts.map((part) => inflateSync(part));
  return {
    ...rest,
    transform: frame,
    source: ground.kind === 'cells' ? unpackCells(ground, parts, rest.typeNames) : unpackSurfaces(ground, parts),
    classes: classes.map((each) => ({ ...each, costs: Object.fromEntries(each.costs) })),
    landmarkCount: landmarks,
  };
}

async function packGround(read: ReadMap, onProgress?: OnProgress): Promise<PackedGround> {
  const { source } = read;
  if (source.kind === 'grid') return packCells(source.grid);
  const { mesh } = source;
  if (mesh.kind === 'grid') return packCells(mesh.grid, { radii: mesh.radii, polygons: mesh.polygons });
  return packSurfaces(read, mesh, source.radii, onProgress);
}

function packCells(grid: GridSource, asMesh?: z.output<typeof cells>['asMesh']): PackedGround {
  const { width, height, hex, costs, types } = grid;
  return { ground: { kind: 'cells', width, height, hex, asMesh }, parts: [costs, types] };
}

function unpackCells(ground: z.output<typeof cells>, parts: Uint8Array[], typeNames: readonly string[]): MapSource {
  const { width, height, hex, asMesh } = ground;
  const [costs, types] = parts.map(({ buffer, byteOffset, length }) =>
    sharedCopy(new Uint8Array(buffer, byteOffset, length)),
  );
  const grid = { width, height, costs, types, typeNames, hex };
  return asMesh
    ? { kind: 'mesh', mesh: { kind: 'grid', grid, ...asMesh }, radii: asMesh.radii }
    : { kind: 'grid', grid };
}

async function packSurfaces(
  { transform, typeNames }: ReadMap,
  mesh: MeshSource,
  radii: readonly number[] | undefined,
  onProgress?: OnProgress,
): Promise<PackedGround> {
  const ownCosts = new Uint8Array(typeNames.length);
  const sizeClasses: z.output<typeof surfaces>['sizeClasses'] = [];
  const parts: Uint8Array[] = [];
  for (let sizeClass = 0; sizeClass < (radii?.length ?? 1); sizeClass++) {
    try {
      const { surface, warnings } = await surfaceFor(mesh, sizeClass, ownCosts, onProgress);
      sizeClasses.push({ part: parts.length });
      parts.push(writeBakedFile({ transform, typeNames, radii: undefined, surfaces: [surface], warnings }));
    } catch (error) {
      // As on a server that stores nothing, only a call that needs this size is refused.
      if (sizeClass === 0 || !(error instanceof CallError)) throw error;
      sizeClasses.push({ code: error.code, detail: error.detail });
    }
  }
  return { ground: { kind: 'surfaces', radii, sizeClasses }, parts };
}

function unpackSurfaces(ground: z.output<typeof surfaces>, parts: Uint8Array[]): MapSource {
  const sizeClasses = ground.sizeClasses.map((each): StoredSurface => {
    if ('code' in each) return each;
    const { surfaces, warnings } = readBakedFile(parts[each.part]);
    return { surface: surfaces[0], warnings: [...warnings] };
  });
  return { kind: 'mesh', mesh: { kind: 'stored', sizeClasses }, radii: ground.radii };
}
