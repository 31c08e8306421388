// The pieces that are in effect in one world, with the ground and the trees that were made of them. Only the main thread has one.
import { runToEnd, type Steps } from '../../core/steps.js';
import type { GroundChange, MeshGround, TileRules } from '../mesh/edits/mesh-ground.js';
import type { Surface } from '../mesh/surface.js';
import { typeCostsOf } from '../movement-class.js';
import { classOfLayer, type NavMap, sizeClassOfLayer } from '../nav-map.js';
import { type BakedLevel, bakedLevelOf, latticeOf } from './geometry-plan.js';
import type { GeometryPiece } from './piece.js';
import { type BuiltPieceTrees, PieceTreeStore, type PieceTreesView } from './piece-trees.js';

/** By the key of a tile: its surface for each size class, or undefined for the map's own ground. */
type BakedTiles = ReadonlyMap<number, readonly Surface[] | undefined>;

/** An edit whose jobs are done. */
export interface GeometryUpdate {
  /** They go before those that are added. */
  readonly removed: readonly number[];
  readonly added: readonly GeometryPiece[];
  readonly tiles: BakedTiles;
  readonly trees: BuiltPieceTrees;
}

interface LayerGround {
  readonly ground: MeshGround;
  /** The writing of the tiles that were in effect when the layer was first used. */
  readonly catchingUp: Steps<void>;
  /** The writing of the staged update. */
  staging?: Steps<void>;
}

/** Floors at one place are a body's height apart, so no two are within this share of it from a third. */
const MAX_STEP_SHARE = 0.499;

export class WorldGeometry {
  readonly pieces = new Map<number, GeometryPiece>();
  readonly store = new PieceTreeStore();
  trees: PieceTreesView | undefined;
  private readonly map: NavMap;
  private readonly tiles = new Map<number, readonly Surface[]>();
  private readonly layers = new Map<number, LayerGround>();
  private readonly behind = new Set<LayerGround>();
  private staged: { update: GeometryUpdate; steps: Steps<void>; trees?: PieceTreesView; isDone?: true } | undefined;

  constructor(map: NavMap) {
    this.map = map;
  }

  /** Undefined unless the layer is the navmesh of a baked level. */
  groundOf(layer: number): MeshGround | undefined {
    const entry = this.entryOf(layer);
    if (entry && this.behind.has(entry)) runToEnd(entry.catchingUp);
    return entry?.ground;
  }

  /** The steps that `groundOf` would take at one go, if there are any. */
  prepare(layer: number): Steps<void> | undefined {
    const entry = this.entryOf(layer);
    return entry && this.behind.has(entry) ? entry.catchingUp : undefined;
  }

  /** Does ahead of time most of what `commit` would, and changes nothing that can be read. Undefined once it is done. */
  stage(update: GeometryUpdate): Steps<void> | undefined {
    this.staged ??= { update, steps: this.writeUpdate(update) };
    return this.staged.isDone ? undefined : this.staged.steps;
  }

  /** Returns what has changed on each layer. */
  commit(update: GeometryUpdate): Map<MeshGround, GroundChange> {
    const steps = this.stage(update);
    if (steps) runToEnd(steps);
    const changes = new Map<MeshGround, GroundChange>();
    for (const [layer, entry] of this.layers) {
      runToEnd(this.stageLayer(layer, entry, update.tiles));
      changes.set(entry.ground, entry.ground.commit());
      entry.staging = undefined;
    }
    for (const id of update.removed) this.pieces.delete(id);
    for (const piece of update.added) this.pieces.set(piece.id, piece);
    for (const [key, surfaces] of update.tiles) {
      if (surfaces) this.tiles.set(key, surfaces);
      else this.tiles.delete(key);
    }
    this.trees = this.staged?.trees;
    this.staged = undefined;
    return changes;
  }

  /** For a layer that the map gives up, and whose words go with it. */
  dropLayer(layer: number): void {
    this.behind.delete(this.layers.get(layer) as LayerGround);
    this.layers.delete(layer);
  }

  dispose(): void {
    this.staged?.steps.return();
    for (const { ground, catchingUp, staging } of this.layers.values()) {
      catchingUp.return();
      staging?.return();
      ground.dispose();
    }
    this.layers.clear();
    this.behind.clear();
  }

  private entryOf(layer: number): LayerGround | undefined {
    if (this.layers.has(layer)) return this.layers.get(layer);
    const ground = bakedLevelOf(this.map) && this.map.createGround(layer);
    if (ground === undefined) return undefined;
    const entry = { ground, catchingUp: this.catchUp(layer) };
    this.layers.set(layer, entry);
    if (this.tiles.size > 0) this.behind.add(entry);
    return entry;
  }

  private *catchUp(layer: number): Steps<void> {
    const entry = this.layers.get(layer);
    if (entry === undefined || !this.behind.has(entry)) return;
    yield* this.writeTiles(layer, entry.ground, this.tiles);
    entry.ground.commit();
    this.behind.delete(entry);
  }

  private *writeUpdate({ removed, tiles, trees }: GeometryUpdate): Steps<void> {
    const view = yield* this.store.update(removed, trees);
    for (const [layer, entry] of this.layers) yield* this.stageLayer(layer, entry, tiles);
    if (this.staged) Object.assign(this.staged, { trees: view, isDone: true });
  }

  private *stageLayer(layer: number, entry: LayerGround, tiles: BakedTiles): Steps<void> {
    yield* entry.catchingUp;
    entry.staging ??= this.writeTiles(layer, entry.ground, tiles);
    yield* entry.staging;
  }

  private writeTiles(layer: number, ground: MeshGround, tiles: BakedTiles): Steps<void> {
    const { classes, typeNames } = this.map;
    const { baking } = bakedLevelOf(this.map) as BakedLevel;
    const rules: TileRules = {
      lattice: latticeOf(baking),
      step: Math.min(baking.settings.climb, MAX_STEP_SHARE * baking.settings.bodyHeight),
      typeCosts: typeCostsOf(classes[classOfLayer(layer)], typeNames),
    };
    const sizeClass = sizeClassOfLayer(layer);
    return ground.stage(rules, new Map(Array.from(tiles, ([key, surfaces]) => [key, surfaces?.[sizeClass]])));
  }
}
