// A map's built ground as bytes, which come back the same whatever later readers and bakers do.
import { deflateSync, inflateSync } from 'node:zlib';
import { z } from 'zod';
import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { CallError, type ErrorCode } from '../../core/errors.js';
import { bytesOf } from '../../core/saved.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { bytes } from '../../protocol/fields.js';
import type { FileInfo } from '../../protocol/maps.js';
import type { BakeOptions } from '../baking/bake.js';
import { readBakedFile, writeBakedFile } from '../baking/file/baked-file.js';
import { storedHex } from '../baking/file/stored-occluders.js';
import { mapInputs } from './map-inputs.js';
import { type MeshSource, type StoredSurface, surfaceFor } from './mesh-source.js';
import type { MapSource, ReadMap } from './read-map.js';
import { cellOccluders } from './read-scenery.js';

export const PACKED_VERSION = 1;
/** Cells shrink many times over even at the quickest level. */
const COMPRESSION = { level: 1 };

/** `header` is JSON, and each part is compressed with zlib. */
export const packedMap = z.object({ version: z.int(), header: z.string(), parts: z.array(bytes) });
export type PackedMap = z.output<typeof packedMap>;

const radii = z.array(z.number()).readonly();

/** Its parts are the costs and the terrain types, a byte a cell and row by row, and then any elevation, as 32-bit floats. */
const cells = z.object({
  kind: z.literal('cells'),
  width: z.int(),
  height: z.int(),
  hex: storedHex.optional(),
  /** For cells that are searched as a navmesh. Its polygons follow their edges exactly, and differ for each class. */
  asMesh: z.object({ radii, polygons: z.enum(['convex', 'triangles']) }).optional(),
});

/** Each size class has a part that is a .mfnav file of one surface, or else the refusal that building it met. The first has any occluders. */
const surfaces = z.object({
  kind: z.literal('surfaces'),
  radii: radii.optional(),
  sizeClasses: z.array(
    z.union([z.object({ part: z.int() }), z.object({ code: z.custom<ErrorCode>(), detail: z.string() })]),
  ),
});

const header = z.object({
  fingerprint: z.string(),
  releaseFingerprint: z.string().optional(),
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
  opaque: z.array(z.tuple([z.string(), z.boolean()])).default([]),
  landmarks: z.int(),
  warnings: z.array(z.string()).readonly(),
  /** As `map.load` returns it. */
  info: z.custom<FileInfo>().optional(),
  inputs: mapInputs.optional(),
  ground: z.discriminatedUnion('kind', [cells, surfaces]),
});

type Header = z.output<typeof header>;
type UnpackedGround = Pick<ReadMap, 'source' | 'occluders'>;
type PackedGround = { ground: Header['ground']; parts: Uint8Array[] };

/** Builds the surface of every size class, which for a level means baking them all. */
export async function packMap(read: ReadMap, baking?: BakeOptions): Promise<PackedMap> {
  const { fingerprint, transform: frame, typeNames, landmarkCount: landmarks, warnings, info, inputs } = read;
  const { ground, parts } = await packGround(read, baking);
  const classes = read.classes.map((each) => ({ ...each, costs: Object.entries(each.costs) }));
  const opaque = Object.entries(read.opaque);
  const written: Header = { fingerprint, frame, typeNames, classes, opaque, landmarks, warnings, info, inputs, ground };
  return {
    version: PACKED_VERSION,
    header: JSON.stringify({ ...written, releaseFingerprint: read.releaseFingerprint }),
    parts: parts.map((part) => deflateSync(part, COMPRESSION)),
  };
}

export function unpackMap(packed: PackedMap): ReadMap {
  const { ground, classes, opaque, landmarks, frame, ...rest } = header.parse(JSON.parse(packed.header));
  const parts = packed.parts.map((part) => inflateSync(part));
  return {
    ...rest,
    transform: frame,
    ...(ground.kind === 'cells' ? unpackCells(ground, parts, rest.typeNames) : unpackSurfaces(ground, parts)),
    opaque: Object.fromEntries(opaque),
    classes: classes.map((each) => ({ ...each, costs: Object.fromEntries(each.costs) })),
    landmarkCount: landmarks,
  };
}

async function packGround(read: ReadMap, baking?: BakeOptions): Promise<PackedGround> {
  const { source } = read;
  if (source.kind === 'grid') return packCells(read, source.grid);
  const { mesh } = source;
  if (mesh.kind === 'grid') return packCells(read, mesh.grid, { radii: mesh.radii, polygons: mesh.polygons });
  return packSurfaces(read, mesh, source.radii, baking);
}

function packCells({ occluders }: ReadMap, grid: GridSource, asMesh?: z.output<typeof cells>['asMesh']): PackedGround {
  const { width, height, hex, costs, types } = grid;
  const elevation = occluders?.kind === 'cells' && occluders.elevation ? [bytesOf(occluders.elevation)] : [];
  return { ground: { kind: 'cells', width, height, hex, asMesh }, parts: [costs, types, ...elevation] };
}

function unpackCells(
  ground: z.output<typeof cells>,
  parts: Uint8Array[],
  typeNames: readonly string[],
): UnpackedGround {
  const { width, height, hex, asMesh } = ground;
  const [costs, types] = parts
    .slice(0, 2)
    .map(({ buffer, byteOffset, length }) => sharedCopy(new Uint8Array(buffer, byteOffset, length)));
  const grid = { width, height, costs, types, typeNames, hex };
  const elevation = parts[2] && sharedArray(Float32Array, width * height);
  if (elevation) bytesOf(elevation).set(parts[2]);
  const source: MapSource = asMesh
    ? { kind: 'mesh', mesh: { kind: 'grid', grid, ...asMesh }, radii: asMesh.radii }
    : { kind: 'grid', grid };
  return { source, occluders: cellOccluders(grid, elevation) };
}

async function packSurfaces(
  { transform, typeNames, occluders }: ReadMap,
  mesh: MeshSource,
  radii: readonly number[] | undefined,
  baking?: BakeOptions,
): Promise<PackedGround> {
  const ownCosts = new Uint8Array(typeNames.length);
  const sizeClasses: z.output<typeof surfaces>['sizeClasses'] = [];
  const parts: Uint8Array[] = [];
  for (let sizeClass = 0; sizeClass < (radii?.length ?? 1); sizeClass++) {
    try {
      const { surface, warnings } = await surfaceFor(mesh, sizeClass, ownCosts, baking);
      sizeClasses.push({ part: parts.length });
      const file = { transform, typeNames, radii: undefined, surfaces: [surface], warnings };
      parts.push(writeBakedFile(sizeClass === 0 ? { ...file, occluders } : file));
    } catch (error) {
      // As on a server that stores nothing, only a call that needs this size is refused.
      if (sizeClass === 0 || !(error instanceof CallError)) throw error;
      sizeClasses.push({ code: error.code, detail: error.detail });
    }
  }
  return { ground: { kind: 'surfaces', radii, sizeClasses }, parts };
}

function unpackSurfaces(ground: z.output<typeof surfaces>, parts: Uint8Array[]): UnpackedGround {
  const files = parts.map(readBakedFile);
  const sizeClasses = ground.sizeClasses.map((each): StoredSurface => {
    if ('code' in each) return each;
    const { surfaces, warnings } = files[each.part];
    return { surface: surfaces[0], warnings: [...warnings] };
  });
  const source: MapSource = { kind: 'mesh', mesh: { kind: 'stored', sizeClasses }, radii: ground.radii };
  return { source, occluders: files[0].occluders };
}
