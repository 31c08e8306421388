// A field is saved as the recipes of its tiles, which are a small part of their size and say nothing of the store.
import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { bytesOf, savedCount } from '../../core/saved.js';
import { sectorsAcross } from '../grid/tile.js';
import { savedShape, WALL } from '../obstacles/obstacle.js';
import type { FieldSpec } from './field-directory.js';
import { CHEAPEST_COST, HAS_COSTS, RECIPE_WORDS } from './tile-layout.js';
import type { TileView } from './tile-memory.js';
import { type Placements, type Recipe, recipeOf } from './tile-recipe.js';

const RECIPE_BYTES = RECIPE_WORDS * Int32Array.BYTES_PER_ELEMENT;
const MAX_RUN = 2 + 255;
/** The sectors of the largest map. */
const MAX_TILES = sectorsAcross(LIMITS.gridSide) * sectorsAcross(LIMITS.gridSide);

const scratch = new Uint8Array(2 * RECIPE_BYTES);

export const savedTarget = z.object({
  x: z.number(),
  y: z.number(),
  area: z.object({ shape: savedShape, reach: z.number() }).optional(),
});

const savedTile = z.object({
  place: z.int32().min(0),
  offset: savedCount,
  isCircular: z.boolean(),
  recipe: z.custom<Uint8Array>(
    (packed) => packed instanceof Uint8Array && unpack(packed, scratch) === RECIPE_BYTES,
    'expected the recipe of a flow tile',
  ),
});

/** It checks and does not transform, so what `save` gives can be restored as it is. */
export const savedField = z.object({
  target: savedTarget,
  shift: z.number().min(0).max(LIMITS.bodyCells),
  cheapestCost: z.int().min(1).max(WALL),
  tiles: z
    .array(savedTile)
    .max(MAX_TILES)
    .refine((tiles) => new Set(tiles.map(({ place }) => place)).size === tiles.length, 'expected one tile a sector'),
});

export type SavedField = z.output<typeof savedField>;

export function saveField(view: TileView, spec: FieldSpec, placements: Placements): SavedField {
  const tiles = Array.from(placements, ([sectorKey, { tile, offset, isCircular }]) => ({
    place: sectorKey,
    offset,
    isCircular,
    recipe: pack(bytesOf(recipeOf(view, tile))),
  }));
  // Parsing puts the target's keys in one order, however it was made.
  const target = savedTarget.parse(spec.target);
  if (target.area === undefined) delete target.area;
  return { target, shift: spec.shift, cheapestCost: spec.cheapestCost, tiles };
}

/** Gives each saved tile while `recipe` holds its recipe and key. */
export function* unpackTiles(saved: SavedField, recipe: Recipe): Generator<SavedField['tiles'][number]> {
  for (const tile of saved.tiles) {
    unpack(tile.recipe, bytesOf(recipe.words));
    // Whatever a snapshot holds, the key must cover all that the tile is built from.
    recipe.words[CHEAPEST_COST] = saved.cheapestCost;
    if (recipe.words[HAS_COSTS] === 0) recipe.costs.fill(0);
    recipe.hash();
    yield tile;
  }
}

/** A byte that is written twice is followed by how many more of it there are. */
function pack(bytes: Uint8Array): Uint8Array {
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    let run = 1;
    while (run < MAX_RUN && at + run < bytes.length && bytes[at + run] === bytes[at]) run++;
    scratch[length++] = bytes[at];
    if (run > 1) {
      scratch[length++] = bytes[at];
      scratch[length++] = run - 2;
    }
    at += run;
  }
  return scratch.slice(0, length);
}

/** Returns how many bytes there are, even if `out` is too short for them all. */
function unpack(packed: Uint8Array, out: Uint8Array): number {
  let length = 0;
  for (let at = 0; at < packed.length; ) {
    const isRun = at + 2 < packed.length && packed[at + 1] === packed[at];
    const run = isRun ? 2 + packed[at + 2] : 1;
    out.fill(packed[at], length, length + run);
    length += run;
    at += isRun ? 3 : 1;
  }
  return length;
}
