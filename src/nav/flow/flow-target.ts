import type { Shape } from '../obstacles/obstacle.js';

/** Where a field leads, in the map's own space. */
export interface FlowTarget {
  /** A position on the ground. With an area, it is one within `reach` of that. */
  readonly x: number;
  readonly y: number;
  /** Every open cell whose body would stand within `reach` of the shape, or in it, is a goal. */
  readonly area?: { readonly shape: Shape; readonly reach: number };
}
