// The .mfnav file. Numbers are little-endian, and nothing is padded. In order, it has:
// - the signature, then the format version and the length of the header as uint32, and the header in JSON;
// - each surface's arrays, as `storeSurface` lists them and `Surface` explains them, in the space of the header's `frame`;
// - the occluders' arrays, if there are any, as `occluderArrays` lists them;
// - the SHA-256 of all that comes before.
// Search indexes are not stored, and are built at load.

import { createHash } from 'node:crypto';
import { z } from 'zod';
import { type NumberArray, sharedArray } from '../../../core/arrays.js';
import { CallError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { bytesOf } from '../../../core/saved.js';
import type { MapTransform } from '../../../nav/map-transform.js';
import type { Surface } from '../../../nav/mesh/surface.js';
import { RELIEF_TRIANGLE_SIZE, SURFACE_LINK } from '../../../nav/mesh/surface.js';
import type { Occluders, OpaqueTypes } from '../../../nav/sight/scenery.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import { coordinate, length, positive } from '../../../protocol/fields.js';
import { type Fill, occluderArrays, occluderBytes, occluderSizes, readOccluders, sizesOf } from './stored-occluders.js';
import { indexedRelief, unindexedRelief } from './stored-relief.js';
import { findFlaw } from './surface-flaws.js';

export interface Baked {
  readonly transform: MapTransform;
  readonly typeNames: readonly string[];
  /** The size classes, ascending. A navmesh that was given as such has none, and one surface for all bodies. */
  readonly radii: readonly number[] | undefined;
  /** One a size class. */
  readonly surfaces: readonly Surface[];
  /** What blocks sight. A navmesh that was given as such has none, and nor has a file of version 1. */
  readonly occluders?: Occluders;
  readonly opaque?: OpaqueTypes;
  readonly warnings: readonly string[];
}

export const BAKED_EXTENSION = '.mfnav';
/** Version 1 is the same without `occluders`, `opaque` and `reliefVertices`. */
const BAKED_VERSION = 2;

/** The line end and the end-of-file mark do not survive a transfer as text, so that such damage shows at once. */
const SIGNATURE = Buffer.from('MFNAV\r\n\x1a', 'latin1');
const VERSION_AT = 8;
const HEADER_LENGTH_AT = 12;
const HEADER_AT = 16;
const CHECKSUM_BYTES = 32;

const count = z.int().min(0);
const counts = z.object({
  vertices: count,
  polygons: count,
  corners: count,
  reliefTriangles: count,
  /** Without it, the relief has three positions a triangle. */
  reliefVertices: count.optional(),
  links: count.max(LIMITS.mapLinks).optional(),
});
type Counts = z.output<typeof counts>;

const header = z
  .object({
    frame: z
      .object({ origin: z.array(coordinate), scale: positive, up: z.enum(['y', 'z']).optional() })
      .refine(({ origin, up }) => origin.length === (up ? 3 : 2), 'its origin does not fit its axes'),
    typeNames: z.array(z.string()).max(LIMITS.terrainTypes),
    radii: z
      .array(length)
      .refine((radii) => radii.every((radius, at) => at === 0 || radius > radii[at - 1]), 'they do not ascend')
      .optional(),
    surfaces: z.array(counts).min(1).max(LIMITS.layers),
    occluders: occluderSizes.optional(),
    opaque: z.array(z.tuple([z.string(), z.boolean()])).optional(),
    warnings: z.array(z.string()),
  })
  .refine(({ radii, surfaces }) => surfaces.length === (radii?.length ?? 1), 'there is not one surface a size class');

/** A surface as the file holds it, which takes about half the memory. Its arrays are in the file's order. */
export interface SurfaceInFile {
  readonly sizes: Counts;
  readonly arrays: readonly NumberArray[];
  readonly byteLength: number;
}

export function writeBakedFile(baked: Baked): Uint8Array {
  return Buffer.concat(partsOfBakedFile(baked, baked.surfaces.map(storeSurface)));
}

/** The file's bytes in pieces, most of which are not copies. */
export function partsOfBakedFile(baked: Omit<Baked, 'surfaces'>, stored: readonly SurfaceInFile[]): Uint8Array[] {
  const { transform: frame, typeNames, radii, occluders, opaque, warnings } = baked;
  const sight = { occluders: occluders && sizesOf(occluders), opaque: opaque && Object.entries(opaque) };
  const text = Buffer.from(
    JSON.stringify({ frame, typeNames, radii, surfaces: stored.map(({ sizes }) => sizes), ...sight, warnings }),
  );
  const start = Buffer.alloc(HEADER_AT);
  SIGNATURE.copy(start);
  start.writeUInt32LE(BAKED_VERSION, VERSION_AT);
  start.writeUInt32LE(text.length, HEADER_LENGTH_AT);
  const arrays = [...stored.flatMap(({ arrays }) => arrays), ...(occluders ? occluderArrays(occluders) : [])];
  const body = [start, text, ...arrays.map(bytesOf)];
  return [...body, checksumOf(body)];
}

/** The surfaces and the occluders come back in shared memory. */
export function readBakedFile(bytes: Uint8Array): Baked {
  const body = checkedBody(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  let at = HEADER_AT + body.readUInt32LE(HEADER_LENGTH_AT);
  const {
    frame,
    typeNames,
    radii,
    surfaces: sizes,
    warnings,
    ...sight
  } = readHeader(body.toString('utf8', HEADER_AT, at));
  const expected = sizes.reduce(
    (sum, size) => sum + byteCount(size),
    at + (sight.occluders ? occluderBytes(sight.occluders) : 0),
  );
  if (expected !== body.length) throw fault(`its header accounts for ${expected} bytes, and it has ${body.length}`);
  const fill: Fill = (array) => {
    at += body.copy(bytesOf(array), 0, at, at + array.byteLength);
    return array;
  };
  const surfaces = sizes.map((size, index) => {
    const surface = readSurface(size, fill);
    const flaw = findFlaw(surface, typeNames.length);
    if (flaw) throw fault(`surface ${index}: ${flaw}`);
    return surface;
  });
  const occluders = sight.occluders && readOccluders(sight.occluders, typeNames.length, fill);
  if (typeof occluders === 'string') throw fault(`occluders: ${occluders}`);
  const opaque = sight.opaque && Object.fromEntries(sight.opaque);
  return { transform: frame, typeNames, radii, surfaces, occluders, opaque, warnings };
}

/** Of a file that has been read. */
export function checksumIn(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(-CHECKSUM_BYTES)).toString('hex');
}

/** The version is judged before the checksum, which a later version may place or compute in another way. */
function checkedBody(file: Buffer): Buffer {
  if (!file.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
    throw fault('it does not start as those of `marchfield bake` do; was it copied as text?');
  }
  if (file.length < HEADER_AT + CHECKSUM_BYTES) throw fault('it is cut short');
  const version = file.readUInt32LE(VERSION_AT);
  if (version < 1 || version > BAKED_VERSION) {
    throw fault(
      `it has format version ${version}, and this marchfield reads 1 to ${BAKED_VERSION}; upgrade, or bake it again`,
    );
  }
  const body = file.subarray(0, -CHECKSUM_BYTES);
  if (checksumOf([body]).equals(file.subarray(-CHECKSUM_BYTES))) return body;
  throw fault('its checksum does not match, so it is damaged or cut short');
}

function readHeader(text: string): z.output<typeof header> {
  try {
    return header.parse(JSON.parse(text));
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw fault('its header is not JSON');
    const [{ path, message }] = error.issues;
    throw fault(`${['header', ...path].join('.')}: ${message}`);
  }
}

export function storeSurface(surface: Surface): SurfaceInFile {
  const { vertices, firstCorners, corners, neighbours, costs, types, firstRelief, links } = surface;
  const relief = indexedRelief(surface.relief, firstRelief);
  const sizes = {
    vertices: vertices.length / VECTOR_SIZE,
    polygons: costs.length,
    corners: corners.length,
    reliefTriangles: relief.corners.length / 3,
    reliefVertices: relief.vertices.length / VECTOR_SIZE,
    links: links && links.length / SURFACE_LINK.size,
  };
  const arrays = [
    vertices,
    firstCorners,
    corners,
    neighbours,
    costs,
    types,
    firstRelief,
    relief.vertices,
    relief.corners,
    ...(links ? [links] : []),
  ];
  return { sizes, arrays, byteLength: byteCount(sizes) };
}

function byteCount({ vertices, polygons, corners, reliefTriangles, reliefVertices, links = 0 }: Counts): number {
  const floats = VECTOR_SIZE * (vertices + (reliefVertices ?? 3 * reliefTriangles)) + SURFACE_LINK.size * links;
  const integers = 2 * (polygons + 1) + 2 * corners + (reliefVertices === undefined ? 0 : 3 * reliefTriangles);
  return floats * Float64Array.BYTES_PER_ELEMENT + integers * Int32Array.BYTES_PER_ELEMENT + 2 * polygons;
}

function readSurface(
  { vertices, polygons, corners, reliefTriangles, reliefVertices, links = 0 }: Counts,
  fill: Fill,
): Surface {
  return {
    vertices: fill(sharedArray(Float64Array, VECTOR_SIZE * vertices)),
    firstCorners: fill(sharedArray(Int32Array, polygons + 1)),
    corners: fill(sharedArray(Int32Array, corners)),
    neighbours: fill(sharedArray(Int32Array, corners)),
    costs: fill(sharedArray(Uint8Array, polygons)),
    types: fill(sharedArray(Uint8Array, polygons)),
    firstRelief: fill(sharedArray(Int32Array, polygons + 1)),
    relief:
      reliefVertices === undefined
        ? fill(sharedArray(Float64Array, RELIEF_TRIANGLE_SIZE * reliefTriangles))
        : unindexedRelief({
            vertices: fill(new Float64Array(VECTOR_SIZE * reliefVertices)),
            corners: fill(new Int32Array(3 * reliefTriangles)),
          }),
    ...(links > 0 && { links: fill(sharedArray(Float64Array, SURFACE_LINK.size * links)) }),
  };
}

function checksumOf(parts: readonly Uint8Array[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
}

function fault(detail: string): CallError {
  return new CallError('badMap', `${BAKED_EXTENSION} file: ${detail}`);
}
