import type { Steps } from '../../core/saved.js';
import { SPOT_SIZE } from '../../nav/spot.js';
import { type SharedRoutes, WAYPOINT_SIZE } from './routes.js';

const SLOTS_A_STEP = 2048;

export interface PackedRoutes {
  readonly spots: Float64Array;
  readonly ends: Int32Array;
  /** One more than its route, or 0. */
  readonly routeOfSlot: Int32Array;
  /** By slot, how many of its route's numbers are still ahead. */
  readonly lengths: Uint32Array;
}

/** What `Routes.store` needs to put them back, with each route that is shared given once. */
export function* packRoutes({ points, next, end }: SharedRoutes): Steps<PackedRoutes> {
  const routesByEnd = new Map<number, number>();
  /** For each route, the slot that has most of it ahead. */
  const leaders: number[] = [];
  const routeOfSlot = new Int32Array(next.length);
  const lengths = new Uint32Array(next.length);
  for (let slot = 0; slot < next.length; slot++) {
    if (slot % SLOTS_A_STEP === 0) yield;
    if (next[slot] >= end[slot]) continue;
    const route = routesByEnd.get(end[slot]) ?? leaders.push(slot);
    routesByEnd.set(end[slot], route);
    if (next[slot] < next[leaders[route - 1]]) leaders[route - 1] = slot;
    routeOfSlot[slot] = route;
    lengths[slot] = ((end[slot] - next[slot]) / WAYPOINT_SIZE) * SPOT_SIZE;
  }
  const spots = new Float64Array(leaders.reduce((sum, slot) => sum + lengths[slot], 0));
  const ends = new Int32Array(leaders.length);
  for (let route = 0, to = 0; route < leaders.length; route++) {
    if (route % SLOTS_A_STEP === 0) yield;
    for (let from = next[leaders[route]]; from < end[leaders[route]]; from += WAYPOINT_SIZE)
      for (let axis = 0; axis < SPOT_SIZE; axis++) spots[to++] = points[from + axis];
    ends[route] = to / SPOT_SIZE;
  }
  return { spots, ends, routeOfSlot, lengths };
}
