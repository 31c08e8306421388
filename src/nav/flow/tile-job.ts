// Builds the tiles of a field on any thread, straight into the store's shared memory.
import { packCell } from '../grid/directions.js';
import { GridTerrain, type GridView } from '../grid/grid-terrain.js';
import { sectorsAcross } from '../grid/tile.js';
import { Sources } from './field-sources.js';
import type { FlowTarget } from './flow-target.js';
import { buildTile } from './tile-build.js';
import { findTile, NO_ADDRESS, type TileView } from './tile-memory.js';
import { type Placements, Recipe } from './tile-recipe.js';

export interface TileJob {
  readonly kind: 'tiles';
  readonly view: GridView;
  readonly store: TileView;
  readonly target: FlowTarget;
  /** In the order in which their tiles are built. */
  readonly sectors: Int32Array;
  /** For each of the sectors, the only memory that the job may write. */
  readonly spares: Int32Array;
}

/** For each of the sectors. */
export interface TileResult {
  /** Its spare if that was built, and otherwise the tile that was found. */
  readonly tiles: Int32Array;
  readonly offsets: Float64Array;
}

const recipe = new Recipe();

/** For a sealed recipe. Returns the spare if it had to be built. */
export function findOrBuildTile(recipe: Recipe, store: TileView, spare: number): number {
  const found = findTile(store, recipe.keyLow, recipe.keyHigh);
  if (found === NO_ADDRESS) buildTile(recipe, store, spare);
  return found === NO_ADDRESS ? spare : found;
}

export function sectorKeysOf({ view, sectors }: TileJob): Int32Array {
  const columns = sectorsAcross(view.layer.width);
  return sectors.map((sector) => packCell(sector % columns, Math.floor(sector / columns)));
}

export function buildTiles(job: TileJob): TileResult {
  const { store, spares } = job;
  const terrain = new GridTerrain(job.view);
  const sectorKeys = sectorKeysOf(job);
  const sources = new Sources(terrain, job.target, sectorKeys);
  const placements: Placements = new Map();
  const tiles = new Int32Array(sectorKeys.length);
  const offsets = new Float64Array(sectorKeys.length);
  for (let entry = 0; entry < sectorKeys.length; entry++) {
    const sectorKey = sectorKeys[entry];
    recipe.clear(terrain.cheapestCost);
    recipe.readGround(terrain.cells, sectorKey);
    recipe.takeSeeds(store, placements, sectorKey);
    sources.writeTo(recipe, entry);
    recipe.seal();
    tiles[entry] = findOrBuildTile(recipe, store, spares[entry]);
    offsets[entry] = recipe.offset;
    placements.set(sectorKey, { tile: tiles[entry], offset: recipe.offset, isCircular: false });
  }
  return { tiles, offsets };
}
