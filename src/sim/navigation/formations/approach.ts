// Members of a group who have come near their goal claim their destinations from its arrival slots.

import { RayHit, type Terrain } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { DESTINATION } from '../../state/columns.js';
import { claimWithin, leaveArrivalPool, moveDestination } from '../destination.js';
import type { NavigationContext } from '../system.js';
import { followStraight, outdatePlans, regroup, requestRoute } from '../transitions.js';
import { APPROACH_RADII, claimingStretch } from './arrival-slots.js';

/** The straight way to a destination is taken if it costs no more than this many times the ground at its ends. */
const MAX_SHORTCUT_COST_RATIO = 1.05;

const position = new Vector3();
const destination = new Vector3();
const hit = new RayHit();

/** Has destinations found for all of an agent's order who have gone without so far. */
export function requestDeferredDestinations(world: NavigationContext, slot: number): void {
  const { order, destinationState } = world.agents.columns;
  const peers: number[] = [];
  for (let other = order.indexOf(order[slot]); other >= 0; other = order.indexOf(order[slot], other + 1))
    if (destinationState[other] === DESTINATION.deferred) peers.push(other);
  regroup(world, peers);
}

export function mayClaim(world: NavigationContext, slot: number): boolean {
  const { agents, arrivalPools } = world;
  const { arrivalPool, radius, flow, bestRemaining } = agents.columns;
  if (arrivalPool[slot] === 0) return false;
  // A field that leads to an area may end anywhere along it.
  if (flow[slot] !== 0 && bestRemaining[slot] <= APPROACH_RADII * radius[slot] + 1) return true;
  const isNear = arrivalPools.isNear(arrivalPool[slot], agents.storedPosition(slot, position), radius[slot]);
  return isNear && !mustKeepRanks(world, slot);
}

/** A wide formation is near its goal while a wall still lies between. A member that left it there would take a way of its own. */
function mustKeepRanks(world: NavigationContext, slot: number): boolean {
  const { columns, routes } = world.agents;
  if ((columns.placeAhead[slot] === 0 && columns.placeLeft[slot] === 0) || routes.countAhead(slot) <= 1) return false;
  world.agents.storedPosition(slot, position);
  return !world.terrainOf(slot).raycast(position, routes.lastOf(slot, destination), columns.radius[slot], hit);
}

/** Whether a member of a group has come so near to its own destination that only its peers' destinations lie between. */
export function isInsideFormation({ agents: { columns } }: NavigationContext, slot: number, at: Vector3): boolean {
  const { formationRadius, radius, destinationState } = columns;
  if (destinationState[slot] !== DESTINATION.own && destinationState[slot] !== DESTINATION.short) return false;
  const stretch = claimingStretch(formationRadius[slot], radius[slot]);
  return at.distanceTo(destination.read(columns.destination, slot * VECTOR_SIZE)) <= stretch;
}

export function claimSlots(world: NavigationContext, slots: readonly number[]): void {
  const { agents, arrivalPools } = world;
  const { arrivalPool } = agents.columns;
  // The foremost choose first, so that front stays front.
  const claims = slots
    .map((slot) => ({
      slot,
      behind: arrivalPools.distanceToDeepest(arrivalPool[slot], agents.storedPosition(slot, position)),
    }))
    .sort((first, second) => first.behind - second.behind);
  for (const { slot } of claims) {
    moveDestination(
      world,
      slot,
      arrivalPools.claim(arrivalPool[slot], agents.storedPosition(slot, position), destination),
    );
    leaveArrivalPool(world, slot);
    headForDestination(world, slot);
  }
}

/** The agent goes straight there if it can. If not, it keeps on as it was until its route comes. `isStraight` spares the rays. */
export function headForDestination(world: NavigationContext, slot: number, isStraight = false): void {
  const { columns } = world.agents;
  const terrain = world.terrainOf(slot);
  world.agents.storedPosition(slot, position);
  destination.read(columns.destination, slot * VECTOR_SIZE);
  claimWithin(world, slot, 0);
  if (
    isStraight ||
    (terrain.raycast(position, destination, columns.radius[slot], hit) && isCheapWalk(terrain, position, destination))
  ) {
    // In a volume the way has to end where the body fits, and not in the floor under it.
    if (columns.inVolume[slot] === 1 && !isStraight) moveDestination(world, slot, hit.at);
    followStraight(world, slot, position.distanceTo(destination));
  } else {
    outdatePlans(world, slot);
    requestRoute(world, slot);
  }
}

/** For a straight way that is clear. */
export function isCheapWalk(terrain: Terrain, from: Vector3, to: Vector3): boolean {
  const cost = terrain.costAlong(from, to) / MAX_SHORTCUT_COST_RATIO;
  const distance = from.distanceTo(to);
  return (
    cost <= distance * terrain.cheapestCost || cost <= distance * Math.max(terrain.costAt(from), terrain.costAt(to))
  );
}
