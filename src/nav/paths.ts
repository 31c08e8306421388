// What a path query means, on any terrain.
import type { Polyline } from './polyline.js';
import { SPOT_SIZE, Spot } from './spot.js';
import type { Smoothing, Terrain } from './terrain.js';

export const PATH_STATUSES = ['complete', 'partial', 'unreachable', 'offMap'] as const;
export type PathStatus = (typeof PATH_STATUSES)[number];

/** How far off the ground an end may be, unless the caller says otherwise. */
export const DEFAULT_SNAP = 1;

/** An end that was moved by less than this was on the ground's very edge, and is given back as it came. */
const HAIR = 1e-5;

export interface PathOptions {
  readonly radius: number;
  readonly snap: number;
  readonly smoothing: Smoothing;
  readonly partial: boolean;
}

/** Finds paths one after another, and holds what is known of the latest. */
export class PathFinder {
  readonly start = new Spot();
  readonly goal = new Spot();
  cost = 0.5;

  /** Appends the path's points to `out`. */
  find(terrain: Terrain, from: Spot, to: Spot, options: PathOptions, out: Polyline): PathStatus {
    const status = this.placeEnds(terrain, from, to, options);
    this.cost = 0;
    if (status === 'offMap' || status === 'unreachable') return status;
    const first = out.count;
    this.cost = terrain.route(this.start, this.goal, options.radius, options.smoothing, out);
    if (options.smoothing === 'none') return status;
    if (from.distanceTo(this.start) < HAIR) from.write(out.values, first * SPOT_SIZE);
    if (to.distanceTo(this.goal) < HAIR) to.write(out.values, (out.count - 1) * SPOT_SIZE);
    return status;
  }

  /** Puts `start` and `goal` on the ground of one island, and says what status the path between them will have. */
  placeEnds(terrain: Terrain, from: Spot, to: Spot, { radius, snap, partial }: PathOptions): PathStatus {
    const { start, goal } = this;
    if (!terrain.nearest(from, radius, snap, undefined, start)) return 'offMap';
    if (terrain.nearest(to, radius, snap, undefined, goal)) {
      if (terrain.islandAt(start) === terrain.islandAt(goal)) return 'complete';
      // A goal in the middle of a wall is as near to the ground on one side as on the other.
      const gap = to.distanceTo(goal);
      if (gap > HAIR && terrain.nearest(to, radius, snap, start, goal) && to.distanceTo(goal) < gap + HAIR)
        return 'complete';
    }
    if (!partial) return 'unreachable';
    terrain.nearest(to, radius, Infinity, start, goal);
    return 'partial';
  }
}
