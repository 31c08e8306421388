// The movement maps of TrinityCore and its relatives: a .mmap file for each map, and a .mmtile file for each tile.
import { posix } from 'node:path';
import { CallError, quote } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import type { EditorFile } from '../../formats/grid-read.js';
import { GROUND, type Legend } from '../../formats/legend.js';
import type { ImportedNavmesh } from '../imported-navmesh.js';
import { Bytes } from './bytes.js';
import { joinTiles } from './join-tiles.js';
import { detourFault, type Polygon, TILE_SIGNATURE, Tile } from './tile.js';

/** The least and the greatest of the two numbers that end a tile's name. */
export type TileRange = readonly (readonly number[])[];

const SIGNATURE = 'MMAP';
/** Every version of a tile's header starts alike. AzerothCore's goes on with the settings of its bake. */
const TILE_HEADER = { tileBytes: 12, minSize: 20 };
/** Before version 16 a .mmap file is Detour's parameters, with no signature. */
const BARE_MAP_BYTES = 28;
/** The map's id, and then two numbers of two digits. Version 16 puts an underscore before each. */
const TILE_NAME = /^(.*?)_?(\d\d)_?(\d\d)\.mmtile$/i;

/** As for an idle creature that cannot swim. A movement class can open the others. */
const GROUNDS: Legend = {
  ground: GROUND,
  ...Object.fromEntries(['steep', 'water', 'magma', 'slime'].map((type) => [type, { type, cost: WALL }])),
};

/**
 * What each bit of a polygon's flags means, from the lowest. That has changed twice, and the cores number their versions
 * apart from each other, so it is told by the area ids that occur. Under the first scheme an id is the flag itself.
 */
const FIRST_FLAGS = ['ground', 'magma', 'slime', 'water'];
const LATER_SCHEMES = [
  { areas: [61, 62, 63], flags: ['ground', 'water', 'magma'] },
  { areas: [9, 10, 11], flags: ['ground', 'steep', 'water', 'magma'] },
];

export function readMmtile({ bytes, path }: EditorFile): ImportedNavmesh {
  return navmeshOf([openTile(bytes, path)]);
}

/** The file itself adds nothing to its tiles, which hold its off-mesh connections too. */
export function readMmap(file: EditorFile, range?: TileRange): ImportedNavmesh {
  if (file.bytes.length !== BARE_MAP_BYTES && !Bytes.signed(file.bytes, SIGNATURE))
    throw detourFault('file', `it is no .mmap, which has ${BARE_MAP_BYTES} bytes or starts with a signature`);
  let total = 0;
  const tiles = listTiles(file, range).map((path) => {
    const bytes = file.readFile(path);
    total += bytes.length;
    if (total <= LIMITS.mapFileBytes) return openTile(bytes, path);
    const limit = `the limit mapFileBytes of ${LIMITS.mapFileBytes}`;
    throw new CallError('tooLarge', `its tiles together are over ${limit}; choose some with the option tiles`);
  });
  return navmeshOf(tiles);
}

export function listTiles({ path, findFiles }: EditorFile, range: TileRange | undefined): string[] {
  const { name: mapId, dir } = posix.parse(path.replaceAll('\\', '/'));
  const own = findFiles('.mmtile').flatMap((tilePath) => {
    const [, id, ...place] = TILE_NAME.exec(posix.basename(tilePath)) ?? [];
    const isBeside = id === mapId && posix.dirname(tilePath) === posix.join(dir, '.');
    // A map that was sent with no name has the tiles that were sent with it.
    return isBeside || path === '' ? [{ tilePath, place: place.map(Number) }] : [];
  });
  if (own.length === 0) {
    const example = quote(`${mapId || '000'}3248.mmtile`);
    throw new CallError('badMap', `a .mmap has no polygons, and none of its tiles, such as ${example}, is beside it`);
  }
  const chosen = own.filter(({ place }) =>
    place.every((value, axis) => !range || (value >= range[0][axis] && value <= range[1][axis])),
  );
  if (chosen.length > 0) return chosen.map(({ tilePath }) => tilePath);
  const extent = (axis: number): string => {
    const values = own.map(({ place }) => place[axis]);
    return `${Math.min(...values)} to ${Math.max(...values)}`;
  };
  throw new CallError('badParams', `tiles: the map has none there; its own go from ${extent(0)} and from ${extent(1)}`);
}

function openTile(file: Uint8Array, path: string): Tile {
  const name = path ? `tile ${quote(posix.basename(path))}` : 'tile';
  const header = Bytes.signed(file, SIGNATURE);
  if (!header) throw detourFault(name, 'it does not start as a .mmtile does');
  const start = file.length < TILE_HEADER.minSize ? 0 : file.length - header.uint32(TILE_HEADER.tileBytes);
  if (start < TILE_HEADER.minSize || !Bytes.signed(file.subarray(start), TILE_SIGNATURE))
    throw detourFault(name, 'it is cut short or damaged: no tile of the size that its header gives ends it');
  return new Tile(file.subarray(start), name);
}

function navmeshOf(tiles: readonly Tile[]): ImportedNavmesh {
  const areas = new Set<number>();
  for (const tile of tiles) {
    for (let index = 0; index < tile.polygonCount; index++) {
      const { area, isConnection } = tile.polygon(index);
      if (!isConnection) areas.add(area);
    }
  }
  const names = LATER_SCHEMES.find((scheme) => scheme.areas.some((area) => areas.has(area)))?.flags ?? FIRST_FLAGS;
  const groupOf = ({ area, flags }: Polygon): string => names.find((_, bit) => (flags >> bit) & 1) ?? String(area);
  // The core gives Detour its y, z and x, in that order.
  return { ...joinTiles(tiles, { up: 'z', toGame: ([y, z, x]) => [x, y, z], groupOf }), grounds: GROUNDS };
}
