// What becomes of the orders of a job that has failed for good. The world goes on without them.

import type { Outcome } from '../../protocol/worlds.js';
import type { World } from '../world/world.js';
import { finishOrder, finishTask, raiseEnd } from './orders.js';

/** Comes before any plan of this tick is applied, so that none is given to an order that then ends. */
export function endUnplannedOrders(world: World): void {
  const { planner, flows, tick } = world;
  for (const { header, ticket } of planner.batches) {
    const members = ticket.hasFailed ? header.slots.keys() : ticket.result?.failed;
    if (header.dueTick > tick || members === undefined) continue;
    world.failedJobs++;
    for (const member of members) endOrder(world, header.slots[member], header.orders[member], 'stuck');
  }
  for (const { order, slots } of flows.planner.takeFailed(tick)) {
    world.failedJobs++;
    for (const slot of slots) endOrder(world, slot, order, 'stuck');
  }
}

/** The order may be in hand, in the agent's queue, or over already. */
export function endOrder(world: World, slot: number, order: number, outcome: Outcome): void {
  if (world.agents.columns.order[slot] === order) finishOrder(world, slot, outcome);
  else if (world.tasks.serialOf(slot) === order) finishTask(world, slot, outcome);
  const queued = world.orders.withdraw(slot, order);
  if (queued === undefined) return;
  world.gatherings.leave(queued.gathering);
  raiseEnd(world, slot, order, outcome);
}
