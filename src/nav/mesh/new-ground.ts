// The polygons of the tiles that a world has baked again. The layer's arrays by polygon do not have them, so each has a
// record in the layer's words, and a directory of those tiles stands in for the polygon index.
import type { Box } from '../../core/geometry.js';
import { boundsOf, type Shape } from '../obstacles/obstacle.js';
import type { MeshLayer } from './layer.js';
import { polygonsNear } from './polygon-index.js';

/** The squares that a level was baked in. Tile (0, 0) has its least corner at (x, y). */
export interface TileLattice {
  readonly x: number;
  readonly y: number;
  readonly side: number;
}

/** One version of it, as plain data over shared memory. */
export interface NewGround {
  readonly lattice: TileLattice;
  /** The map's polygons are numbered below this. */
  readonly firstPolygon: number;
  readonly words: Int32Array;
  readonly doubles: Float64Array;
  /** The world's bare blocks. That of a new polygon follows `BLOCK_PREFIX` words, of which the first is its record. */
  readonly table: Int32Array;
  /** The keys of the tiles, ascending, and their records. */
  readonly keys: Int32Array;
  readonly records: Int32Array;
  /** Of the tiles. */
  readonly bounds: Box;
  readonly area: number;
}

export const BLOCK_PREFIX = 2;

/** A tile's record has its count of polygons, their area as a double, their records, and then their relief. */
export const TILE_RECORD = { count: 0, area: 2, polygons: 4 } as const;
/**
 * A polygon's record starts with its own place, so it can stand for a prefix until the block is written. Its relief is
 * counted in triangles from the start of the words. From `plane` on it has doubles.
 */
export const POLYGON_RECORD = {
  polygon: 1,
  type: 2,
  firstRelief: 3,
  reliefEnd: 4,
  plane: 6,
  area: 12,
  bounds: 14,
  words: 22,
} as const;

/** A key can name the tiles this far from the first, on each side. */
export const MAX_TILE_INDEX = 30_000;
const KEYS_PER_ROW = 1 << 16;
/** A polygon is found this far beyond its bounds, so that a point on an edge finds it. */
const MARGIN = 1e-5;

export function tileKey(column: number, row: number): number {
  return row * KEYS_PER_ROW + column;
}

export function rowOfTile(key: number): number {
  return Math.round(key / KEYS_PER_ROW) + 0;
}

export function columnOfTile(key: number): number {
  return key - rowOfTile(key) * KEYS_PER_ROW;
}

export function boxOfTile({ x, y, side }: TileLattice, key: number): Box {
  const [minX, minY] = [x + columnOfTile(key) * side, y + rowOfTile(key) * side];
  return { minX, minY, maxX: minX + side, maxY: minY + side };
}

/** The first and last columns and rows of the tiles that a box reaches. */
export function tileRange({ x, y, side }: TileLattice, box: Box, margin: number): Box {
  return {
    minX: Math.floor((box.minX - margin - x) / side),
    minY: Math.floor((box.minY - margin - y) / side),
    maxX: Math.floor((box.maxX + margin - x) / side),
    maxY: Math.floor((box.maxY + margin - y) / side),
  };
}

export function recordOf({ words, table }: NewGround, polygon: number): number {
  return words[table[polygon] - BLOCK_PREFIX];
}

/** Appends those whose bounds come within `margin` of a box, in an order that depends on the ground alone. */
export function findNewPolygons(ground: NewGround, box: Box, margin: number, found: number[]): number[] {
  const { words, doubles, keys, records, bounds } = ground;
  const minX = Math.max(box.minX - margin, bounds.minX) - MARGIN;
  const minY = Math.max(box.minY - margin, bounds.minY) - MARGIN;
  const maxX = Math.min(box.maxX + margin, bounds.maxX) + MARGIN;
  const maxY = Math.min(box.maxY + margin, bounds.maxY) + MARGIN;
  if (minX > maxX || minY > maxY) return found;
  const tiles = tileRange(ground.lattice, { minX, minY, maxX, maxY }, 0);
  for (let row = tiles.minY; row <= tiles.maxY; row++) {
    const last = tileKey(tiles.maxX, row);
    for (let at = firstFrom(keys, tileKey(tiles.minX, row)); at < keys.length && keys[at] <= last; at++) {
      let record = records[at] + TILE_RECORD.polygons;
      for (let left = words[records[at] + TILE_RECORD.count]; left > 0; left--, record += POLYGON_RECORD.words) {
        const own = (record + POLYGON_RECORD.bounds) >> 1;
        if (doubles[own] <= maxX && doubles[own + 1] <= maxY && doubles[own + 2] >= minX && doubles[own + 3] >= minY)
          found.push(words[record + POLYGON_RECORD.polygon]);
      }
    }
  }
  return found;
}

/** Every polygon, the map's or new, that a shape grown by `margin` may touch. One that was replaced has no pieces. */
export function polygonsAround({ index, newGround }: MeshLayer, shape: Shape, margin: number): Iterable<number> {
  const own = polygonsNear(index, shape, margin);
  return newGround ? findNewPolygons(newGround, boundsOf(shape), margin, [...own]) : own;
}

/** The map's polygons, and then the new ones. */
export function allPolygons({ costs, newGround }: MeshLayer): number[] {
  const own = [...costs.keys()];
  return newGround ? findNewPolygons(newGround, newGround.bounds, 0, own) : own;
}

/** The polygon at which so much area is reached, going through them in order. Rounding may leave none. */
export function polygonAtArea({ words, doubles, records }: NewGround, area: number): number | undefined {
  let left = area;
  for (const tile of records) {
    const tileArea = doubles[(tile + TILE_RECORD.area) >> 1];
    for (let nth = 0; left < tileArea && nth < words[tile + TILE_RECORD.count]; nth++) {
      const record = tile + TILE_RECORD.polygons + nth * POLYGON_RECORD.words;
      left -= doubles[(record + POLYGON_RECORD.area) >> 1];
      if (left < 0) return words[record + POLYGON_RECORD.polygon];
    }
    left -= tileArea;
  }
  return undefined;
}

function firstFrom(ascending: Int32Array, value: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
