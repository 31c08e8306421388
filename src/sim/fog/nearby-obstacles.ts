import { LIMITS } from '../../core/limits.js';
import type { BoundedPrism } from '../../nav/sight/blockers.js';
import type { Sight } from '../../nav/sight/sight.js';
import type { Footprint } from './footprint.js';

const TILE_BITS = 5;
const MAX_TILES_ACROSS = LIMITS.gridSide >> TILE_BITS;
/** Most viewers see no further, and so share one search. */
const MIN_RADIUS = 15;

/** Finds the obstacles near viewers, with one search for all in a tile of the grid. It lasts for one update. */
export class NearbyObstacles {
  private readonly sight: Sight;
  private readonly found = new Map<number, { radius: number; prisms: readonly BoundedPrism[] }>();

  constructor(sight: Sight) {
    this.sight = sight;
  }

  /** Those that block this team and class, and may reach into the footprint. */
  around(disc: Footprint, team: number, classIndex: number): readonly BoundedPrism[] {
    const [tileX, tileY] = [disc.column >> TILE_BITS, disc.row >> TILE_BITS];
    const key = ((team * LIMITS.movementClasses + classIndex) * MAX_TILES_ACROSS + tileY) * MAX_TILES_ACROSS + tileX;
    const known = this.found.get(key);
    if (known !== undefined && known.radius >= disc.radius) return known.prisms;
    const radius = Math.max(disc.radius, MIN_RADIUS);
    const [minX, minY] = [(tileX << TILE_BITS) - radius, (tileY << TILE_BITS) - radius];
    const side = (1 << TILE_BITS) + 2 * radius;
    const prisms = this.sight.obstaclesIn({ minX, minY, maxX: minX + side, maxY: minY + side }, team, 1 << classIndex);
    this.found.set(key, { radius, prisms });
    return prisms;
  }
}
