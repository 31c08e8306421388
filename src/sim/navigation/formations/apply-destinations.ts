// Gives the members of groups the places that a job has found, for the order in hand or for one in the queue.
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { DESTINATION, ROUTE } from '../../state/columns.js';
import type { QueuedOrder } from '../../state/order-book.js';
import type { World } from '../../world/world.js';
import { hasLane } from '../requests/lanes.js';
import { PLAN } from '../requests/plan-job.js';
import { type Batch, resultOf } from '../requests/planner.js';
import { leaveGathering } from '../transitions.js';
import { claimingStretch } from './arrival-slots.js';

const place = new Vector3();

export function givePlaces(world: World, batch: Batch): void {
  const { mapVersion, slots, orders, placing } = batch.header;
  const { plans, reaches, gatherings, lanes } = resultOf(batch);
  const { columns } = world.agents;
  const queuedOf = (member: number): QueuedOrder | undefined =>
    world.orders.queueOf(slots[member]).find(({ id }) => id === orders[member]);
  const isCurrent = (member: number): boolean => columns.order[slots[member]] === orders[member];

  const ids = new Int32Array(gatherings.length > 0 ? slots.length : 0);
  for (const plan of gatherings) {
    const members = plan.members.filter((member) => isCurrent(member) || queuedOf(member) !== undefined);
    const id = members.length > 0 ? world.gatherings.add(plan, members.length) : 0;
    for (const member of members) ids[member] = id;
  }
  for (const [member, slot] of slots.entries()) {
    if (!placing[member]) continue;
    const plan = member * PLAN.size;
    const found = {
      place: place.read(plans, plan + PLAN.place).toTuple(),
      placeState: plans[plan + PLAN.reachesGoal] === 1 ? DESTINATION.own : DESTINATION.short,
      shortfall: plans[plan + PLAN.shortfall],
      reach: reaches[member] ?? 0,
      gathering: ids[member] ?? 0,
    };
    if (isCurrent(member)) {
      takePlace(world, slot, found);
      if (columns.flow[slot] !== 0) keepToField(world, slot);
      // With no route, the place may have been found while the order was still queued.
      const hasWay = plans[plan + PLAN.pointCount] > 0 || hasLane(lanes, member) || columns.flow[slot] !== 0;
      columns.destinationVersion[slot] = hasWay ? mapVersion + 1 : 0;
      continue;
    }
    const queued = queuedOf(member);
    if (queued === undefined) continue;
    world.gatherings.leave(queued.gathering);
    Object.assign(queued, found);
  }
}

type FoundPlace = Pick<QueuedOrder, 'place' | 'placeState' | 'shortfall' | 'reach' | 'gathering'>;

export function takePlace(
  world: World,
  slot: number,
  { place, placeState, shortfall, reach, gathering }: FoundPlace,
): void {
  const { columns } = world.agents;
  leaveGathering(world, slot);
  columns.destination.set(place, slot * VECTOR_SIZE);
  columns.destinationState[slot] = placeState;
  columns.shortfall[slot] = shortfall;
  columns.formationRadius[slot] = reach;
  columns.arrivalSlots[slot] = gathering;
  // Its route leads to a place that may lie on the far side.
  columns.claimsWithin[slot] = gathering === 0 ? 0 : claimingStretch(reach, columns.radius[slot]);
}

/** A field counts cost and not length, and it leads to the goal and not to the agent's own place. */
function keepToField(world: World, slot: number): void {
  const { columns } = world.agents;
  const cost = world.terrainOf(slot).costAt(world.agents.storedPosition(slot, place));
  columns.claimsWithin[slot] = cost * claimingStretch(columns.formationRadius[slot], columns.radius[slot]);
  columns.routeState[slot] = columns.destinationState[slot] === DESTINATION.own ? ROUTE.arrives : ROUTE.short;
}
