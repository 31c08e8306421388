import type { Box } from '../../core/geometry.js';
import { cellX, cellY } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { SECTOR_MASK } from '../grid/tile.js';
import type { FlowTarget } from './corridor.js';
import { hasWorsened, mayShade, sectorKeysUnder } from './field-damage.js';
import { Directory, type FieldSpec } from './field-directory.js';
import { levelFrom } from './field-levels.js';
import { type SavedField, saveField, unpackTiles } from './field-saved.js';
import { cellUnder, Sources, sectorKeyOfCell } from './field-sources.js';
import { NO_VALUE, rimmedCell } from './tile-layout.js';
import { valueAt } from './tile-memory.js';
import { type Placement, type Placements, Recipe } from './tile-recipe.js';
import type { TileCounts, TileStore } from './tile-store.js';

const recipe = new Recipe();

/** A `broken` field is still safe to sample, but may no longer lead to its target. */
export type Repair = 'untouched' | 'repaired' | 'broken';

/**
 * The tiles that lead to one target. Only the main thread has one, and changes it only while no thread samples it.
 * A tile leads only into tiles that were there before it, or downhill, so following them never loops.
 */
export class FlowField {
  private readonly store: TileStore;
  private readonly spec: FieldSpec;
  private readonly placements: Placements;
  private directory: Directory | undefined;
  private saved: SavedField | undefined;

  /** It takes over a pin on each of the tiles. */
  constructor(store: TileStore, spec: FieldSpec, placements: Placements) {
    this.store = store;
    this.spec = spec;
    this.placements = placements;
    this.publish();
  }

  get target(): FlowTarget {
    return this.spec.target;
  }

  /** What a `FieldReader` samples it by. `extend` may change it. */
  get address(): number {
    if (this.directory === undefined) throw new Error('a field was used after its release');
    return this.directory.address;
  }

  get tileCount(): number {
    return this.placements.size;
  }

  /** Brings the field to a point of the map that it does not cover, if it can be reached from the tiles around. */
  extend(terrain: GridTerrain, x: number, y: number, counts: TileCounts): boolean {
    const { store, placements } = this;
    if (!terrain.cells.isOpen(Math.floor(x - terrain.shift), Math.floor(y - terrain.shift))) return false;
    const cell = cellUnder(terrain, x, y);
    const sectorKey = sectorKeyOfCell(cell);
    const within = rimmedCell(cellX(cell) & SECTOR_MASK, cellY(cell) & SECTOR_MASK);
    const old = placements.get(sectorKey);
    if (old && valueAt(store.view, old.tile, within) !== NO_VALUE) return true;

    // What has a value keeps its way, since the neighbours may be leading into it.
    if (old) recipe.load(store.view, old);
    else recipe.clear(terrain.cheapestCost);
    recipe.readGround(terrain.cells, sectorKey);
    recipe.takeSeeds(store.view, placements, sectorKey, old?.tile);
    if (!old) new Sources(terrain, this.target, [sectorKey]).writeTo(recipe, 0);
    const placement = this.obtainTile(recipe, old !== undefined, counts);
    const isReached = valueAt(store.view, placement.tile, within) !== NO_VALUE;
    if (isReached) this.put(sectorKey, placement, counts);
    else store.unpin(placement.tile, counts);
    if (isReached && old) this.level([sectorKey]);
    return isReached;
  }

  /** Whether `repair` might have anything to do. */
  mayBeTouched(terrain: GridTerrain, box: Box): boolean {
    const { store, spec, placements } = this;
    return sectorKeysUnder(terrain, box, placements).length > 0 || mayShade(store.view, spec, box, placements);
  }

  /** Follows an obstacle's coming or going within `box`. Tiles keep their seeds, so no others are built again. */
  repair(terrain: GridTerrain, box: Box, counts: TileCounts): Repair {
    const { store, placements, target } = this;
    const touched = sectorKeysUnder(terrain, box, placements);
    const isShaded = mayShade(store.view, this.spec, box, placements);
    if (touched.length === 0 && !isShaded) return 'untouched';
    const goal = cellUnder(terrain, target.x, target.y);
    if (!terrain.cells.isOpen(cellX(goal), cellY(goal))) return 'broken';

    // Sight is renewed everywhere or nowhere, or a tile that sees could lead into one that leads back to it.
    const sectorKeys = isShaded ? [...placements.keys()] : touched;
    const sight = isShaded ? new Sources(terrain, target, sectorKeys) : undefined;
    const rebuilt: number[] = [];
    for (const [index, sectorKey] of sectorKeys.entries()) {
      const old = placements.get(sectorKey) as Placement;
      recipe.load(store.view, old);
      if (!touched.includes(sectorKey) && sight?.areThoseOf(recipe, index)) continue;
      recipe.readGround(terrain.cells, sectorKey);
      recipe.dropSeedsUnderWalls();
      sight?.writeTo(recipe, index);
      if (recipe.isThatOf(store.view, old.tile)) continue;
      const before = { ...old, offset: recipe.offset };
      const fresh = this.obtainTile(recipe, old.isCircular, counts);
      const isBroken = old.isCircular || hasWorsened(store.view, before, fresh, terrain.cheapestCost);
      this.put(sectorKey, fresh, counts);
      if (isBroken) return 'broken';
      rebuilt.push(sectorKey);
    }
    if (rebuilt.length === 0) return 'untouched';
    this.level(rebuilt);
    return 'repaired';
  }

  /** Evictions that it causes are added to `counts`. */
  release(counts?: TileCounts): void {
    for (const { tile } of this.placements.values()) this.store.unpin(tile, counts);
    this.placements.clear();
    this.directory?.release();
    this.directory = undefined;
  }

  /** It is kept until the field changes, and is never changed itself. */
  save(): SavedField {
    this.saved ??= saveField(this.store.view, this.spec, this.placements);
    return this.saved;
  }

  private obtainTile(recipe: Recipe, isCircular: boolean, counts: TileCounts): Placement {
    recipe.seal();
    return { tile: this.store.obtain(recipe, counts), offset: recipe.offset, isCircular };
  }

  private put(sectorKey: number, placement: Placement, counts: TileCounts): void {
    const old = this.placements.get(sectorKey);
    this.saved = undefined;
    this.placements.set(sectorKey, placement);
    if (old) this.store.unpin(old.tile, counts);
    if (this.directory && this.tileCount <= this.directory.capacity) this.directory.set(sectorKey, placement);
    else this.publish();
  }

  private level(rebuilt: readonly number[]): void {
    this.saved = undefined;
    for (const sectorKey of levelFrom(this.store.view, this.placements, rebuilt))
      this.directory?.set(sectorKey, this.placements.get(sectorKey) as Placement);
  }

  private publish(): void {
    this.directory?.release();
    this.directory = new Directory(this.store, this.spec, this.tileCount);
    for (const [sectorKey, placement] of this.placements) this.directory.set(sectorKey, placement);
  }
}

/** Builds again, from their recipes, those of its tiles that the store does not have. */
export function restoreField(
  store: TileStore,
  saved: SavedField,
  counts: TileCounts = { built: 0, reused: 0, evicted: 0 },
): FlowField {
  const placements: Placements = new Map();
  for (const { place: sectorKey, offset, isCircular } of unpackTiles(saved, recipe)) {
    placements.set(sectorKey, { tile: store.obtain(recipe, counts), offset, isCircular });
  }
  const { target, shift, cheapestCost } = saved;
  return new FlowField(store, { target, shift, cheapestCost }, placements);
}
