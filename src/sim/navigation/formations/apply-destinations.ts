// Gives the members of groups the destinations that a job has found, for their current move or for one in the queue.
import { Vector3 } from '../../../nav/vector.js';
import { DESTINATION } from '../../state/columns.js';
import type { Destination, QueuedOrder } from '../../state/order-book.js';
import { hasLane } from '../corridors/lanes.js';
import { claimWithin, setDestination } from '../destination.js';
import { PLAN } from '../requests/plan-job.js';
import { type PendingRoutes, resultOf } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import { isOnFieldOfMove, markPlanned } from '../transitions.js';
import { claimingStretch } from './arrival-slots.js';

const position = new Vector3();

export function giveDestinations(world: NavigationContext, job: PendingRoutes): void {
  const { mapVersion, slots, orders, placing } = job.header;
  const { plans, reaches, arrivalPlans, lanes } = resultOf(job);
  const { order } = world.agents.columns;
  const queuedOf = (member: number): QueuedOrder | undefined =>
    world.orders.queueOf(slots[member]).find(({ id }) => id === orders[member]);
  const isCurrent = (member: number): boolean => order[slots[member]] === orders[member];

  const pools = new Int32Array(arrivalPlans.length > 0 ? slots.length : 0);
  for (const plan of arrivalPlans) {
    const members = plan.members.filter((member) => isCurrent(member) || queuedOf(member) !== undefined);
    const id = members.length > 0 ? world.arrivalPools.add(plan, members.length) : 0;
    for (const member of members) pools[member] = id;
  }
  for (const [member, slot] of slots.entries()) {
    if (!placing[member]) continue;
    const plan = member * PLAN.size;
    const found: Destination = {
      at: position.read(plans, plan + PLAN.destination).toTuple(),
      state: plans[plan + PLAN.reachesGoal] === 1 ? DESTINATION.own : DESTINATION.short,
      shortfall: plans[plan + PLAN.shortfall],
      radius: reaches[member] ?? 0,
      pool: pools[member] ?? 0,
    };
    if (isCurrent(member)) {
      // With no route, the destination may have been found while the order was still queued.
      const hasRoute = plans[plan + PLAN.pointCount] > 0 || hasLane(lanes, member) || isOnFieldOfMove(world, slot);
      setDestination(world, slot, found, hasRoute ? mapVersion : undefined);
      if (isOnFieldOfMove(world, slot)) keepToField(world, slot);
      continue;
    }
    const queued = queuedOf(member);
    if (queued === undefined) continue;
    world.arrivalPools.leave(queued.destination.pool);
    queued.destination = found;
  }
}

/** A field counts cost and not length, and it leads to the goal and not to the agent's own destination. */
function keepToField(world: NavigationContext, slot: number): void {
  const { formationRadius, radius } = world.agents.columns;
  const cost = world.terrainOf(slot).costAt(world.agents.storedPosition(slot, position));
  claimWithin(world, slot, cost * claimingStretch(formationRadius[slot], radius[slot]));
  markPlanned(world, slot, true);
}
