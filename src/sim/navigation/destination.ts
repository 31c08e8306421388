// The transitions of an agent's destination: where it is to stand, at or around the goal of its move.

import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { DESTINATION, goalKeyOf } from '../state/columns.js';
import type { Destination } from '../state/order-book.js';
import type { Remapping } from '../state/remapping.js';
import { navigationColumns } from './columns.js';
import { claimingStretch } from './formations/arrival-slots.js';
import type { NavigationContext } from './system.js';

/** Until it is told of one of its own, the agent's destination is the goal. */
export function setGoal(world: NavigationContext, slot: number, goal: Vector3, key: number): void {
  const columns = navigationColumns(world);
  goal.write(columns.goal, slot * VECTOR_SIZE);
  goal.write(columns.destination, slot * VECTOR_SIZE);
  columns.goalKey[slot] = key;
}

export function resetDestination(world: NavigationContext, slot: number, state: number): void {
  const columns = navigationColumns(world);
  columns.destinationState[slot] = state;
  columns.destinationVersion[slot] = 0;
  columns.shortfall[slot] = 0;
  columns.formationRadius[slot] = 0;
}

export function awaitDestination(world: NavigationContext, slot: number): void {
  leaveArrivalPool(world, slot);
  navigationColumns(world).destinationState[slot] = DESTINATION.awaited;
}

/** `mapVersion` is that of the ground on which it was found, unless that was from where a queued move was to start. */
export function setDestination(world: NavigationContext, slot: number, found: Destination, mapVersion = -1): void {
  const columns = navigationColumns(world);
  leaveArrivalPool(world, slot);
  columns.destination.set(found.at, slot * VECTOR_SIZE);
  columns.destinationState[slot] = found.state;
  columns.destinationVersion[slot] = mapVersion + 1;
  columns.shortfall[slot] = found.shortfall;
  columns.formationRadius[slot] = found.radius;
  columns.arrivalPool[slot] = found.pool;
  // Its route leads to an arrival slot that may lie on the far side.
  columns.claimsWithin[slot] = found.pool === 0 ? 0 : claimingStretch(found.radius, columns.radius[slot]);
}

/** Another position in the same formation, or the guess at one that a field's followers go by. */
export function moveDestination(world: NavigationContext, slot: number, to: Vector3): void {
  to.write(navigationColumns(world).destination, slot * VECTOR_SIZE);
}

export function guessFormation(world: NavigationContext, slot: number, shortfall: number, radius: number): void {
  const columns = navigationColumns(world);
  columns.shortfall[slot] = shortfall;
  columns.formationRadius[slot] = radius;
}

/** With less than `remaining` to go, the agent is reviewed as one that is near its end. */
export function claimWithin(world: NavigationContext, slot: number, remaining: number): void {
  navigationColumns(world).claimsWithin[slot] = remaining;
}

export function leaveArrivalPool(world: NavigationContext, slot: number): void {
  const { arrivalPool, claimsWithin } = navigationColumns(world);
  world.arrivalPools.leave(arrivalPool[slot]);
  arrivalPool[slot] = 0;
  claimsWithin[slot] = 0;
}

export function remapDestination(world: NavigationContext, slot: number, remapping: Remapping): void {
  const { goal, marchSpeed } = navigationColumns(world);
  const converted = new Vector3(...remapping.point(goal, slot * VECTOR_SIZE));
  setGoal(world, slot, converted, goalKeyOf(converted));
  marchSpeed[slot] *= remapping.scale;
}
