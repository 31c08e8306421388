// All that one tile is baked from, in a form that does not depend on the rest of the level or on the order of its faces.
import { createHash } from 'node:crypto';
import type { TileCorner } from '../../nav/surface/baking.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { kindOf, type Level } from './level.js';
import { bearsOn, type Tile } from './tiles.js';

/** The numbers of a triangle that shares no vertex. */
const TRIANGLE_SIZE = 3 * VECTOR_SIZE;

/** The triangles that bear on the tile, sorted, as a level of their own. */
export function excerptOf(level: Level, tile: Tile, radius: number): Level {
  const { vertices, triangles, costs, types } = level;
  const numberOf = (triangle: number, index: number): number =>
    vertices[VECTOR_SIZE * triangles[3 * triangle + ((index / VECTOR_SIZE) | 0)] + (index % VECTOR_SIZE)];
  const own = Array.from(tile.triangles).filter((triangle) => bearsOn(level, triangle, tile, radius));
  own.sort((first, second) => {
    for (let index = 0; index < TRIANGLE_SIZE; index++) {
      const difference = numberOf(first, index) - numberOf(second, index);
      if (difference !== 0) return difference;
    }
    return costs[first] - costs[second] || types[first] - types[second];
  });
  const numbers = new Float64Array(TRIANGLE_SIZE * own.length);
  for (let at = 0; at < numbers.length; at++) numbers[at] = numberOf(own[(at / TRIANGLE_SIZE) | 0], at % TRIANGLE_SIZE);
  const kinds = new Set(own.map((triangle) => kindOf(level, triangle)));
  return {
    ...level,
    ranking: level.ranking?.filter((kind) => kinds.has(kind)),
    vertices: numbers,
    triangles: new Int32Array(3 * own.length).map((_, corner) => corner),
    costs: new Uint8Array(own.map((triangle) => costs[triangle])),
    types: new Uint8Array(own.map((triangle) => types[triangle])),
  };
}

/** Tiles that have the same digest are baked to the same bytes. */
export function digestOfTile(excerpt: Level, { column, row }: TileCorner, radius: number): string {
  const { vertices, costs, types, settings, polygons, transform, ranking } = excerpt;
  const { maxDrop, jumpDistance, jumpHeight, linkSpacing, ...ofTiles } = settings;
  return createHash('sha256')
    .update(JSON.stringify([column, row, radius, ofTiles, polygons, transform, ranking]))
    .update(vertices)
    .update(costs)
    .update(types)
    .digest('hex');
}
