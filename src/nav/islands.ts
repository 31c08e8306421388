import { RecentCache } from '../core/recent-cache.js';

/** Which island each connected region belongs to. Regions are counted by sector on a grid, and by part on a mesh. */
export interface Islands {
  readonly count: number;
  /** Where each sector's or part's regions start in `labels` and, after the last, where they end. */
  readonly firstRegions: Int32Array;
  readonly labels: Int32Array;
}

/** The one island that a search for ground is confined to. */
export interface Confinement {
  readonly islands: Islands;
  readonly island: number;
}

/** By the serial of a layer's version. A thread works islands out when it first needs them, so an edit does not. */
export const islandsBySerial = new RecentCache<number, Islands>(16);

/** Of each island's members, the one with the greatest distance. An island with no member has none. */
export function farthestOfEachIsland(
  members: Int32Array,
  islandOf: Int32Array,
  islands: number,
  distances: ArrayLike<number>,
): Int32Array {
  const farthest = new Int32Array(islands);
  const greatest = new Float64Array(islands).fill(-1);
  for (let member = 0; member < members.length; member++) {
    if (distances[member] <= greatest[islandOf[member]]) continue;
    greatest[islandOf[member]] = distances[member];
    farthest[islandOf[member]] = members[member];
  }
  return farthest.filter((_, island) => greatest[island] >= 0);
}
