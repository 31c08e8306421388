// Rebuilds the damaged tiles of some fields on any thread. It reads their tiles, and writes only spare ones.
import { cellX, cellY } from '../grid/directions.js';
import { GridTerrain, type GridView } from '../grid/grid-terrain.js';
import { type Damage, hasWorsened } from './field-damage.js';
import type { FieldSpec } from './field-directory.js';
import { levelFrom } from './field-levels.js';
import { cellUnder, Sources } from './field-sources.js';
import { findOrBuildTile } from './tile-job.js';
import type { TileView } from './tile-memory.js';
import { type Placement, type Placements, Recipe } from './tile-recipe.js';

/** A placement's numbers: its sector's key, its tile, its offset, and whether it is circular. */
const PLACEMENT_SIZE = 4;

export interface DamagedField extends Damage {
  readonly view: GridView;
  readonly spec: FieldSpec;
  readonly placements: Float64Array;
  /** The only memory that may be written for it. It takes one for each tile that changes, built or found. */
  readonly spares: readonly number[];
}

export interface RepairJob {
  readonly kind: 'repair';
  readonly store: TileView;
  readonly fields: readonly DamagedField[];
}

export interface Repair {
  /** The field is still safe to sample, but may no longer lead to its target. */
  readonly isBroken: boolean;
  /** The tiles that replace others, by sector key. */
  readonly rebuilt: Placements;
  /** The sector keys and new offsets of the tiles that were lifted or lowered. */
  readonly levelled: readonly (readonly [number, number])[];
}

const recipe = new Recipe();

export function packPlacements(placements: Placements): Float64Array {
  const packed = new Float64Array(PLACEMENT_SIZE * placements.size);
  let at = 0;
  for (const [sectorKey, { tile, offset, isCircular }] of placements) {
    packed[at++] = sectorKey;
    packed[at++] = tile;
    packed[at++] = offset;
    packed[at++] = Number(isCircular);
  }
  return packed;
}

export function repairFields({ store, fields }: RepairJob): Repair[] {
  return fields.map((field) => {
    const placements = unpackPlacements(field.placements);
    const rebuilt: Placements = new Map();
    if (!rebuildTiles(store, field, placements, rebuilt)) return { isBroken: true, rebuilt, levelled: [] };
    const changed = levelFrom(store, placements, [...rebuilt.keys()]);
    const levelled = Array.from(changed, (key) => [key, (placements.get(key) as Placement).offset] as const);
    return { isBroken: false, rebuilt, levelled };
  });
}

/** Tiles keep their seeds, so no others are built again. It stops, with false, once the field is past repair. */
function rebuildTiles(
  store: TileView,
  { view, spec: { target }, touched, isShaded, spares }: DamagedField,
  placements: Placements,
  rebuilt: Placements,
): boolean {
  const terrain = new GridTerrain(view);
  const goal = cellUnder(terrain, target.x, target.y);
  if (!terrain.cells.isOpen(cellX(goal), cellY(goal))) return false;
  // Sight is renewed everywhere or nowhere, or a tile that sees could lead into one that leads back to it.
  const sectorKeys = isShaded ? [...placements.keys()] : touched;
  const sight = isShaded ? new Sources(terrain, target, sectorKeys) : undefined;
  for (const [index, sectorKey] of sectorKeys.entries()) {
    const old = placements.get(sectorKey) as Placement;
    recipe.load(store, old);
    if (!touched.includes(sectorKey) && sight?.areThoseOf(recipe, index)) continue;
    recipe.readGround(terrain.cells, sectorKey);
    recipe.dropSeedsUnderWalls();
    sight?.writeTo(recipe, index);
    if (recipe.isThatOf(store, old.tile)) continue;
    if (rebuilt.size === spares.length) return false;
    const before = { ...old, offset: recipe.offset };
    recipe.seal();
    const fresh = {
      tile: findOrBuildTile(recipe, store, spares[rebuilt.size]),
      offset: recipe.offset,
      isCircular: old.isCircular,
    };
    placements.set(sectorKey, fresh);
    rebuilt.set(sectorKey, fresh);
    if (old.isCircular || hasWorsened(store, before, fresh, terrain.cheapestCost)) return false;
  }
  return true;
}

function unpackPlacements(packed: Float64Array): Placements {
  const placements: Placements = new Map();
  for (let at = 0; at < packed.length; at += PLACEMENT_SIZE)
    placements.set(packed[at] | 0, {
      tile: packed[at + 1] | 0,
      offset: packed[at + 2],
      isCircular: packed[at + 3] === 1,
    });
  return placements;
}
