import type { Box } from '../../../core/geometry.js';
import type { Steps } from '../../../core/steps.js';
import type { BareLayer } from '../../obstacles/overlay.js';
import { Cells } from '../cells.js';
import { GridTerrain } from '../grid-terrain.js';
import type { Landmarks } from '../landmarks.js';
import { costRangeOf, type GridLayer } from '../layer.js';
import { type LayerRecipe, RIMMED_SIDE, sectorCosts, sectorsIn } from '../sector-costs.js';
import { SECTOR_SIDE, sectorsAcross } from '../tile.js';
import { TileOverlay } from '../tile-overlay.js';

/** An overlay of obstacles that lies on a ground. */
export interface GroundFollower {
  noteGroundChanged(sectors: readonly number[]): void;
}

/**
 * A layer as one world has it before any obstacle: with its own cells, and perhaps a weighting. A sector that differs
 * from the layer's gets a tile of its own. The overlays of all teams lie on it, and share those tiles.
 */
export class GridGround extends TileOverlay {
  readonly recipe: LayerRecipe;
  /** The one that it lies on. */
  readonly layer: GridLayer;
  private readonly currentLandmarks: () => Landmarks;
  private readonly followers = new Set<GroundFollower>();
  private isDisposed = false;

  constructor(layer: GridLayer, bare: BareLayer, recipe: LayerRecipe, currentLandmarks: () => Landmarks) {
    super(bare);
    this.layer = layer;
    this.recipe = recipe;
    this.currentLandmarks = currentLandmarks;
  }

  /** What an overlay on it starts from. Valid until the next change. */
  get asBareLayer(): BareLayer {
    const { table, serial } = this.terrain().view;
    return { pool: this.bare.pool, table, serial };
  }

  follow(follower: GroundFollower): void {
    this.followers.add(follower);
  }

  unfollow(follower: GroundFollower): void {
    this.followers.delete(follower);
  }

  /** With no box, only the landmarks have changed. */
  noteChanged(box?: Box): void {
    const sectors = box ? sectorsIn(this.layer, box) : [];
    this.noteStale(sectors);
    for (const follower of this.followers) follower.noteGroundChanged(sectors);
  }

  override dispose(): void {
    this.isDisposed = true;
    this.noteStale(this.ownTiles.keys());
    super.dispose();
  }

  protected override rewrite(): Steps<void> {
    return this.writeStale();
  }

  protected override costsOf(sector: number): Uint8Array | undefined {
    if (this.isDisposed) return undefined;
    const columns = sectorsAcross(this.layer.width);
    const [column, row] = [sector % columns, Math.floor(sector / columns)];
    const costs = sectorCosts(this.recipe, column, row, []);
    return this.isAsBare(costs, column * SECTOR_SIDE - 1, row * SECTOR_SIDE - 1) ? undefined : costs;
  }

  protected override attach(): GridTerrain {
    const version = this.versionWith(false);
    const { words, table } = version;
    const layer = { ...this.layer, ...costRangeOf(words, table), bareTable: table, landmarks: this.currentLandmarks() };
    return new GridTerrain({ kind: 'grid', layer, ...version });
  }

  private isAsBare(costs: Uint8Array, left: number, top: number): boolean {
    const cells = new Cells(this.layer.width, this.layer.height, this.bare.pool.words, this.bare.table);
    for (let y = 0, at = 0; y < RIMMED_SIDE; y++)
      for (let x = 0; x < RIMMED_SIDE; x++) if (costs[at++] !== cells.costAt(left + x, top + y)) return false;
    return true;
  }
}
