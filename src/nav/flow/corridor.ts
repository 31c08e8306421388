import type { Shape } from '../obstacles/obstacle.js';

/** Where a field leads, in the map's own space. */
export interface FlowTarget {
  /** A position on the ground. With an area, it is one within `reach` of that. */
  readonly x: number;
  readonly y: number;
  /** Every open cell whose body would stand within `reach` of the shape, or in it, is a goal. */
  readonly area?: { readonly shape: Shape; readonly reach: number };
}

/** The sectors that a group's route needs tiles for. It is plain data, which crosses threads and goes into snapshots. */
export interface Corridor {
  /**
   * In the order in which their tiles are built, the target's first: each tile is seeded from the borders of those
   * before it. A sector that a route leaves and enters again is listed again, and its later tile replaces the earlier.
   */
  readonly sectors: Int32Array;
  /**
   * For each entry of `sectors`, a word for each of its 32 rows, with bit x set where the cell lies off the group's band.
   * Such a cell counts as `OFF_BAND_COST` times its cost. Empty if the group keeps to no band. Snapshots store it by this name.
   */
  readonly offLane: Int32Array;
}

/** Enough that a group passes an obstacle on one side, and little enough that it still spreads out in a jam. */
export const OFF_BAND_COST = 1.5;
