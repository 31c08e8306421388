import { addToSet, deleteFromSet } from '../../core/lists.js';
import type { Steps } from '../../core/steps.js';
import type { Obstacle } from '../obstacles/obstacle.js';
import type { BareLayer } from '../obstacles/overlay.js';
import type { GridGround, GroundFollower } from './edits/grid-ground.js';
import { GridTerrain } from './grid-terrain.js';
import type { BuiltGridLayer, GridLayer } from './layer.js';
import { type LayerRecipe, sectorCosts, sectorsReachedBy } from './sector-costs.js';
import { sectorsAcross } from './tile.js';
import { TileOverlay } from './tile-overlay.js';

/** A sector under an obstacle gets a tile of its own, written afresh from the ground and the obstacles that reach it. */
export class GridOverlay extends TileOverlay implements GroundFollower {
  private readonly recipe: LayerRecipe;
  private layer: GridLayer;
  private readonly obstaclesBySector = new Map<number, Set<Obstacle>>();
  /** What it lies on, if that is not the map's own layer. */
  private ground: GridGround | undefined;
  private onDisposed: (() => void) | undefined;

  constructor({ recipe, layer }: Pick<BuiltGridLayer, 'recipe' | 'layer'>, bare: BareLayer) {
    super(bare);
    this.recipe = recipe;
    this.layer = layer;
  }

  /** It follows the ground's changes until it is disposed of. */
  static on(ground: GridGround, onDisposed?: () => void): GridOverlay {
    const overlay = new GridOverlay(ground, ground.underlying);
    overlay.ground = ground;
    overlay.onDisposed = onDisposed;
    overlay.invalidate();
    ground.follow(overlay);
    return overlay;
  }

  override get backlog(): number {
    return super.backlog + (this.ground?.backlog ?? 0);
  }

  noteGroundChanged(sectors: readonly number[]): void {
    this.noteStale(sectors.filter((sector) => this.obstaclesBySector.has(sector)));
  }

  override hold(): () => void {
    const releases = [super.hold(), this.ground?.hold()];
    return () => {
      for (const release of releases) release?.();
    };
  }

  override dispose(): void {
    this.ground?.unfollow(this);
    this.ground = undefined;
    super.dispose();
    this.onDisposed?.();
  }

  protected override *rewrite(added: readonly Obstacle[], removed: readonly Obstacle[]): Steps<void> {
    const { obstaclesBySector, layer, stale, ground } = this;
    for (const obstacle of added) {
      for (const sector of sectorsReachedBy(layer, obstacle)) {
        addToSet(obstaclesBySector, sector, obstacle);
        stale.add(sector);
      }
    }
    for (const obstacle of removed) {
      for (const sector of sectorsReachedBy(layer, obstacle)) {
        deleteFromSet(obstaclesBySector, sector, obstacle);
        stale.add(sector);
      }
    }
    if (ground) {
      yield* ground.prepare();
      this.layer = ground.terrain().view.layer;
      this.bare = ground.asBareLayer;
    }
    yield* this.writeStale();
  }

  protected override costsOf(sector: number): Uint8Array | undefined {
    const columns = sectorsAcross(this.layer.width);
    const obstacles = this.obstaclesBySector.get(sector);
    return obstacles && sectorCosts(this.recipe, sector % columns, Math.floor(sector / columns), obstacles);
  }

  protected override attach(stamped: boolean): GridTerrain {
    return new GridTerrain({ kind: 'grid', layer: this.layer, ...this.versionWith(stamped) });
  }
}
