// Looks, after the agents have moved, at those who raised an alert: whose order is over, who needs help, who may sleep.

import type { Outcome } from '../../protocol/worlds.js';
import { changeUpdateMode } from '../body/update-mode.js';
import { ALERT } from '../kernels/movement/notes.js';
import type { StepContext } from '../kernels/movement/step-context.js';
import { arriveIfAtEnd, arriveIfHemmedIn } from '../navigation/arrival.js';
import { extendFlows } from '../navigation/flows/mend-flows.js';
import { claimPlaces, headForPlace, mayClaim, placeFellows } from '../navigation/formations/claims.js';
import { giveWay, helpLost, helpStalled } from '../navigation/stalls.js';
import { regroup } from '../navigation/transitions.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../state/columns.js';
import type { World } from '../world/world.js';
import { finishOrder, finishTask, raiseEnd } from './orders.js';

/** Those who are dealt with together, once all have been looked at. */
interface Cases {
  readonly claimants: number[];
  readonly misplaced: number[];
  readonly strays: number[];
}

export function endOrders(world: World, step: StepContext): void {
  const { agents, parallel } = world;
  const { alerts } = parallel.resources.crowd.rows;
  const { awake } = step;
  const cases: Cases = { claimants: [], misplaced: [], strays: [] };
  wakePushedSleepers(world, step);
  for (let row = 0; row < awake.length; row++) {
    if (alerts[row] === 0) continue;
    if (alerts[row] & ALERT.maySleep) agents.putToSleep(awake[row]);
    else if (!(alerts[row] & ALERT.nearEnd && approach(world, awake[row], cases)))
      review(world, awake[row], alerts[row], cases);
  }
  settle(world, cases);
}

/** The same for agents that have no alert but that they are near their ends. `afterward` is told of each in turn. */
export function approachEnds(
  world: World,
  slots: readonly number[],
  afterward: (world: World, slot: number) => void,
): void {
  const cases: Cases = { claimants: [], misplaced: [], strays: [] };
  for (const slot of slots) {
    approach(world, slot, cases);
    afterward(world, slot);
  }
  settle(world, cases);
}

function settle(world: World, { strays, claimants, misplaced }: Cases): void {
  if (strays.length > 0) extendFlows(world, strays);
  if (claimants.length > 0) claimPlaces(world, claimants);
  if (misplaced.length > 0) regroup(world, misplaced);
}

/** One that a near agent pushes steers too, whatever its tier, or it would never feel the push. */
function wakePushedSleepers(world: World, { awake, isReduced }: StepContext): void {
  const { agents, parallel } = world;
  const { wakeRequests } = parallel.resources.crowd.rows;
  const { found, foundCount } = agents.sleepers;
  for (let index = 0; index < foundCount; index++) {
    if (wakeRequests[awake.length + index] === 0) continue;
    agents.wake(found[index]);
    if (!isReduced) changeUpdateMode(world, found[index], UPDATE_MODE.full);
  }
}

/** For an agent that is near the end of its route or its field. Returns whether that is all there is to do for it. */
function approach(world: World, slot: number, { claimants, misplaced }: Cases): boolean {
  const { destinationState, routeState, flow, nextPassage } = world.agents.columns;
  const isLastLeg = routeState[slot] !== ROUTE.interim && nextPassage[slot] === 0;
  if (isLastLeg && destinationState[slot] === DESTINATION.deferred) {
    placeFellows(world, slot);
  } else if (isLastLeg && mayClaim(world, slot)) {
    claimants.push(slot);
  } else if (flow[slot] !== 0) {
    if (!isLastLeg || destinationState[slot] === DESTINATION.awaited || world.agents.columns.arrivalSlots[slot] !== 0)
      return false;
    headForPlace(world, slot);
  } else {
    const arrival = arriveIfAtEnd(world, slot);
    if (arrival === 'misplaced' && destinationState[slot] !== DESTINATION.awaited) misplaced.push(slot);
    return arrival !== 'notYet';
  }
  return true;
}

function review(world: World, slot: number, alerts: number, { strays }: Cases): void {
  if (alerts & (ALERT.behindSettled | ALERT.stalled) && arriveIfHemmedIn(world, slot, alerts)) return;
  if (alerts & ALERT.mustGiveWay) giveWay(world, slot);
  if (alerts & ALERT.stalled) helpStalled(world, slot);
  else if (alerts & ALERT.lost && world.agents.columns.flow[slot] !== 0) strays.push(slot);
  else if (alerts & ALERT.lost) helpLost(world, slot);
}

// What becomes of the orders of a job that has failed for good. The world goes on without them.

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
