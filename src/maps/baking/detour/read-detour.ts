// A set of Detour's tiles, as RecastDemo, recast-navigation, recast4j and DotRecast save it, or one tile alone.
import type { ImportedNavmesh } from '../imported-navmesh.js';
import { Bytes } from './bytes.js';
import { joinTiles } from './join-tiles.js';
import { DEFAULT_MAX_CORNERS, detourFault, TILE_SIGNATURE, Tile } from './tile.js';

const SIGNATURES = { set: 'MSET', tileCache: 'TSET' };
const HEADER = { version: 4, tiles: 8, size: 40 };
/** By version: the size of the header. The last of recast4j's ends with the most corners that a polygon has. */
const HEADER_BYTES = new Map([
  [1, HEADER.size],
  [0x8801, HEADER.size],
  [0x8802, HEADER.size + 4],
]);

/** Before each tile are its reference, of 32 or 64 bits, and its size. A C compiler may pad the two. */
const ENTRIES = [
  { sizeAt: 4, bytes: 8 },
  { sizeAt: 8, bytes: 12 },
  { sizeAt: 8, bytes: 16 },
];

/** Its groups are named by their area ids. */
export function readDetour(file: Uint8Array): ImportedNavmesh {
  const tiles = Bytes.signed(file, TILE_SIGNATURE) ? [new Tile(file, 'tile')] : readSet(file);
  return joinTiles(tiles, { up: 'y', toGame: (point) => point, groupOf: ({ area }) => String(area) });
}

function readSet(file: Uint8Array): Tile[] {
  if (Bytes.signed(file, SIGNATURES.tileCache))
    throw detourFault('file', 'it is a tile cache, which has no polygons; save its navmesh, as exportNavMesh does');
  const bytes = Bytes.signed(file, SIGNATURES.set);
  if (!bytes) throw detourFault('file', "it starts neither as a set of Detour's tiles nor as one tile");
  const need = (end: number, part: string): void => {
    if (end > file.length) throw detourFault(part, 'it is cut short');
  };
  need(HEADER.size, 'header');
  const version = bytes.uint32(HEADER.version);
  let at = HEADER_BYTES.get(version) ?? 0;
  if (at === 0) throw detourFault('header', `it has version ${version}, and only 1 and those of recast4j can be read`);
  need(at, 'header');
  const maxCorners = at > HEADER.size ? bytes.uint32(HEADER.size) : DEFAULT_MAX_CORNERS;
  const tiles: Tile[] = [];
  while (tiles.length < bytes.uint32(HEADER.tiles)) {
    const [name, rest] = [`tile ${tiles.length}`, file.subarray(at)];
    const entry = ENTRIES.find((each) => Bytes.signed(rest.subarray(each.bytes), TILE_SIGNATURE));
    if (!entry) {
      need(at + HEADER.size, name);
      throw detourFault(
        name,
        "it is not where Detour puts it. The file is damaged, or from another Detour, as Unreal's is",
      );
    }
    const start = at + entry.bytes;
    at = start + bytes.uint32(at + entry.sizeAt);
    need(at, name);
    tiles.push(new Tile(file.subarray(start, at), name, maxCorners));
  }
  return tiles;
}
