// Members of a gathering who have come near take their places from it.

import { RayHit, type Terrain } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { DESTINATION, DETOUR, ROUTE } from '../../state/columns.js';
import type { World } from '../../world/world.js';
import { dropRoute, leaveGathering, regroup, requestRoute } from '../transitions.js';
import { APPROACH_RADII, claimingStretch } from './arrival-slots.js';

/** The straight way to a place is taken if it costs no more than this many times the ground at its ends. */
const DEAREST_SHORTCUT = 1.05;

const position = new Vector3();
const place = new Vector3();
const hit = new RayHit();

/** Has places found for all of an agent's order who have gone without so far. */
export function placeFellows(world: World, slot: number): void {
  const { order, destinationState } = world.agents.columns;
  const fellows: number[] = [];
  for (let other = order.indexOf(order[slot]); other >= 0; other = order.indexOf(order[slot], other + 1))
    if (destinationState[other] === DESTINATION.deferred) fellows.push(other);
  regroup(world, fellows);
}

export function mayClaim({ agents, gatherings }: World, slot: number): boolean {
  const { arrivalSlots, radius, flow, bestRemaining } = agents.columns;
  if (arrivalSlots[slot] === 0) return false;
  // A field that leads to an area may end anywhere along it.
  if (flow[slot] !== 0 && bestRemaining[slot] <= APPROACH_RADII * radius[slot] + 1) return true;
  return gatherings.isNear(arrivalSlots[slot], agents.storedPosition(slot, position), radius[slot]);
}

/** Whether a member of a group has come so near to its own place that only its fellows' places lie between. */
export function isAmongPlaces({ agents: { columns } }: World, slot: number, at: Vector3): boolean {
  const { formationRadius, radius, destinationState } = columns;
  if (destinationState[slot] !== DESTINATION.own && destinationState[slot] !== DESTINATION.short) return false;
  const stretch = claimingStretch(formationRadius[slot], radius[slot]);
  return at.distanceTo(place.read(columns.destination, slot * VECTOR_SIZE)) <= stretch;
}

export function claimPlaces(world: World, slots: readonly number[]): void {
  const { agents, gatherings } = world;
  const { arrivalSlots, destination: places } = agents.columns;
  // The foremost choose first, so that front stays front.
  const claims = slots
    .map((slot) => ({
      slot,
      behind: gatherings.distanceToDeepest(arrivalSlots[slot], agents.storedPosition(slot, position)),
    }))
    .sort((first, second) => first.behind - second.behind);
  for (const { slot } of claims) {
    gatherings
      .claim(arrivalSlots[slot], agents.storedPosition(slot, position), place)
      .write(places, slot * VECTOR_SIZE);
    leaveGathering(world, slot);
    headForPlace(world, slot);
  }
}

/** It goes straight there if it can. If not, it keeps on as it was until its route comes. */
export function headForPlace(world: World, slot: number): void {
  const { agents } = world;
  const { columns, routes } = agents;
  const terrain = world.terrainOf(slot);
  const distance = agents
    .storedPosition(slot, position)
    .distanceTo(place.read(columns.destination, slot * VECTOR_SIZE));
  const isStraight =
    terrain.raycast(position, place, columns.radius[slot], hit) && isCheapWay(terrain, position, place);
  columns.claimsWithin[slot] = 0;
  columns.detourState[slot] = DETOUR.none;
  if (!isStraight) {
    columns.routeState[slot] = ROUTE.interim;
    columns.oldestUsefulBatch[slot] = world.planner.lastBatch + 1;
    requestRoute(world, slot);
    return;
  }
  dropRoute(world, slot);
  routes.set(slot, columns.destination, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  columns.requestPriority[slot] = 0;
  columns.routeState[slot] = columns.destinationState[slot] === DESTINATION.short ? ROUTE.short : ROUTE.arrives;
  columns.bestRemaining[slot] = distance;
  world.planner.waits.end(world, slot);
}

/** For a straight way that is clear. */
export function isCheapWay(terrain: Terrain, from: Vector3, to: Vector3): boolean {
  const cost = terrain.costAlong(from, to) / DEAREST_SHORTCUT;
  const distance = from.distanceTo(to);
  return (
    cost <= distance * terrain.cheapestCost || cost <= distance * Math.max(terrain.costAt(from), terrain.costAt(to))
  );
}
