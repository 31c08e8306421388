// What recast-navigation's `exportNavMesh` writes: Detour's tiles as they lie in memory, little-endian.
// They are read here and not by Detour, which trusts every count and index in them.
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Soup } from '../../nav/mesh/soup.js';
import type { Triple } from './face-geometry.js';
import { type Relief, ReliefBuilder } from './relief-builder.js';

/** In the file's own axes, which have y up. */
export interface RecastExport {
  /** Its groups are named by their area ids. */
  readonly soup: Soup;
  readonly relief: Relief;
  /** The step at which polygons of neighbouring tiles still join. */
  readonly climb: number;
  readonly warnings: string[];
}

/** One of Detour's tiles, cut into its arrays. */
interface Tile {
  readonly name: string;
  readonly climb: number;
  readonly vertices: Buffer;
  readonly polygons: Buffer;
  readonly details: Buffer;
  readonly detailVertices: Buffer;
  readonly detailTriangles: Buffer;
}

/** Each is a number made of four letters, and so lies backwards in the file. */
const SIGNATURES = { set: 'TESM', tileCache: 'TEST', tile: 'VAND' };
const SET_VERSION = 1;
const TILE_VERSION = 7;

/** The sizes of Detour's structures. */
const BYTES = { setHeader: 40, entry: 8, tileHeader: 100, vertex: 12, polygon: 32, link: 12, detail: 12, triangle: 4 };
/** Where their fields lie. */
const SET = { version: 4, tiles: 8 };
const ENTRY = { size: 4 };
const TILE = {
  version: 4,
  polygons: 24,
  vertices: 28,
  links: 32,
  details: 36,
  detailVertices: 40,
  detailTriangles: 44,
  climb: 68,
};
const POLYGON = { corners: 4, flags: 28, cornerCount: 30, areaAndType: 31 };
const DETAIL = { firstVertex: 0, firstTriangle: 4, triangleCount: 9 };
const AREA_BITS = 6;
const MAX_CORNERS = 6;

export async function readRecastExport(bytes: Uint8Array): Promise<RecastExport> {
  const tiles = readTiles(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const builder = new ReliefBuilder();
  const places: string[] = [];
  const leftOut = { connections: 0, disabled: 0 };
  for (const tile of tiles) {
    for (let polygon = 0; polygon < tile.polygons.length / BYTES.polygon; polygon++) {
      const place = `${tile.name}, polygon ${polygon}`;
      const record = itemOf(tile.polygons, polygon, BYTES.polygon, place);
      if (record[POLYGON.areaAndType] >> AREA_BITS !== 0) leftOut.connections++;
      else if (record.readUInt16LE(POLYGON.flags) === 0) leftOut.disabled++;
      else {
        const corners = readCorners(tile, record, place);
        builder.add(corners, readDetail(tile, polygon, corners, place), String(record[POLYGON.areaAndType]));
        places.push(place);
      }
    }
  }
  const climb = tiles.reduce((most, tile) => Math.max(most, tile.climb), 0);
  return { ...builder.finish((face) => places[face]), climb, warnings: warnOf(leftOut) };
}

function warnOf({ connections, disabled }: { connections: number; disabled: number }): string[] {
  const warnings: string[] = [];
  if (connections > 0)
    warnings.push(`off-mesh connections are not carried over (${connections}); make them with links.add`);
  if (disabled > 0) warnings.push(`polygons with no flags, which Detour never enters, are left out (${disabled})`);
  return warnings;
}

function signatureOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 4));
}

function readTiles(file: Buffer): Tile[] {
  if (signatureOf(file) === SIGNATURES.tileCache) {
    throw fault('header', 'this is a tile cache from exportTileCache; save its navmesh with exportNavMesh');
  }
  if (signatureOf(file) !== SIGNATURES.set)
    throw fault('header', 'the file does not start as those of exportNavMesh do');
  const take = reader(file);
  const header = take(BYTES.setHeader, 'header');
  checkVersion(header.readUInt32LE(SET.version), SET_VERSION, 'header');
  const tiles: Tile[] = [];
  while (tiles.length < header.readUInt32LE(SET.tiles)) {
    const name = `tile ${tiles.length}`;
    tiles.push(readTile(take(take(BYTES.entry, name).readUInt32LE(ENTRY.size), name), name));
  }
  return tiles;
}

function readTile(bytes: Buffer, name: string): Tile {
  const take = reader(bytes);
  const header = take(BYTES.tileHeader, name);
  if (signatureOf(header) !== SIGNATURES.tile) throw fault(name, "it does not start as Detour's tiles do");
  checkVersion(header.readUInt32LE(TILE.version), TILE_VERSION, name);
  const climb = header.readFloatLE(TILE.climb);
  if (!(climb >= 0 && climb <= LIMITS.coordinate)) throw fault(name, `its climb is ${climb}`);
  const takeArray = (countAt: number, itemBytes: number): Buffer =>
    take(header.readUInt32LE(countAt) * itemBytes, name);
  const vertices = takeArray(TILE.vertices, BYTES.vertex);
  const polygons = takeArray(TILE.polygons, BYTES.polygon);
  takeArray(TILE.links, BYTES.link);
  const details = takeArray(TILE.details, BYTES.detail);
  const detailVertices = takeArray(TILE.detailVertices, BYTES.vertex);
  const detailTriangles = takeArray(TILE.detailTriangles, BYTES.triangle);
  return { name, climb, vertices, polygons, details, detailVertices, detailTriangles };
}

function readCorners({ vertices }: Tile, record: Buffer, place: string): Triple[] {
  const length = record[POLYGON.cornerCount];
  if (length < 3 || length > MAX_CORNERS) throw fault(place, `it has ${length} corners`);
  return Array.from({ length }, (_, corner) =>
    readPoint(vertices, record.readUInt16LE(POLYGON.corners + 2 * corner), place),
  );
}

/** A detail triangle counts through the polygon's corners first, and then through the detail's own vertices. */
function readDetail(tile: Tile, polygon: number, corners: readonly Triple[], place: string): Triple[] {
  const record = itemOf(tile.details, polygon, BYTES.detail, place);
  const firstVertex = record.readUInt32LE(DETAIL.firstVertex);
  const firstTriangle = record.readUInt32LE(DETAIL.firstTriangle);
  const points: Triple[] = [];
  for (let triangle = 0; triangle < record[DETAIL.triangleCount]; triangle++) {
    for (const index of itemOf(tile.detailTriangles, firstTriangle + triangle, BYTES.triangle, place).subarray(0, 3)) {
      points.push(corners[index] ?? readPoint(tile.detailVertices, firstVertex + index - corners.length, place));
    }
  }
  return points;
}

function readPoint(vertices: Buffer, index: number, place: string): Triple {
  const record = itemOf(vertices, index, BYTES.vertex, place);
  const point: Triple = [record.readFloatLE(0), record.readFloatLE(4), record.readFloatLE(8)];
  if (point.every((value) => Math.abs(value) <= LIMITS.coordinate)) return point;
  throw fault(place, `it has a vertex at (${point.join(', ')})`);
}

function itemOf(array: Buffer, index: number, itemBytes: number, place: string): Buffer {
  const count = array.length / itemBytes;
  if (index >= count) throw fault(place, `it refers to item ${index} of an array of ${count}`);
  return array.subarray(index * itemBytes, (index + 1) * itemBytes);
}

/** Returns a function that takes the next so many bytes. */
function reader(bytes: Buffer): (length: number, part: string) => Buffer {
  let at = 0;
  return (length, part) => {
    if (at + length > bytes.length) throw fault(part, 'it is cut short');
    at += length;
    return bytes.subarray(at - length, at);
  };
}

function checkVersion(version: number, expected: number, part: string): void {
  if (version !== expected) throw fault(part, `it has version ${version}, and only ${expected} can be read`);
}

function fault(part: string, detail: string): CallError {
  return new CallError('badMap', `Recast export, ${part}: ${detail}`);
}
