import type { Steps } from '../../core/steps.js';
import type { PieceTreesView } from '../geometry/piece-trees.js';
import { type Obstacle, WALL } from '../obstacles/obstacle.js';
import { type BareLayer, Overlay } from '../obstacles/overlay.js';
import { nextSerial } from '../obstacles/versions.js';
import type { Scenery, TriangleOccluders } from '../sight/scenery.js';
import { WorldSight } from '../sight/world-sight.js';
import { VolumeTerrain, type VolumeView } from './volume-terrain.js';

type Medium = Pick<VolumeView, 'isWater' | 'winding'>;

/** One world's obstacles in a volume. They are prisms in trees, as for sight, and so it writes no words. */
export class VolumeOverlay extends Overlay<VolumeTerrain> {
  private readonly scenery: Scenery;
  private readonly medium: Medium;
  private readonly prisms: WorldSight;
  private pieces: PieceTreesView | undefined;

  constructor(bare: BareLayer, scenery: Scenery, medium: Medium) {
    super(bare);
    this.scenery = scenery;
    this.medium = medium;
    this.prisms = new WorldSight(scenery);
  }

  setPieces(pieces: PieceTreesView | undefined): void {
    this.pieces = pieces;
    this.invalidate();
  }

  protected *rewrite(added: readonly Obstacle[], removed: readonly Obstacle[]): Steps<void> {
    for (const obstacle of asWalls(removed)) this.prisms.remove(obstacle);
    for (const obstacle of asWalls(added)) this.prisms.add(obstacle);
    yield;
  }

  protected attach(): VolumeTerrain {
    const { scenery, bare } = this;
    return new VolumeTerrain({
      kind: 'volume',
      serial: nextSerial(),
      words: bare.pool.words,
      table: bare.table,
      stamped: false,
      ...this.medium,
      level: (scenery.occluders as TriangleOccluders).bvh,
      pieces: this.pieces,
      waterType: scenery.waterType,
      blockers: this.prisms.current().view.blockers,
      walls: [],
    });
  }
}

/** Costs do not count in a volume. A door is given to an overlay only while it is shut for that. */
function asWalls(obstacles: readonly Obstacle[]): Obstacle[] {
  return obstacles
    .filter(({ cost, weights }) => cost === WALL && !weights)
    .map((obstacle) => ({ ...obstacle, opaque: true, open: false }));
}
