// Looks, after the agents have moved, at those who raised an alert: whose order is over, who needs help, who may sleep.
import { GAIT, PLACE, ROUTE } from '../agents/columns.js';
import { extendFlows } from '../flows/mend-flows.js';
import { changeGait } from '../lod/gaits.js';
import { ALERT } from '../movement/notes.js';
import type { Stage } from '../movement/stage.js';
import { claimPlaces, headForPlace, mayClaim, placeFellows } from '../routing/claims.js';
import { regroup } from '../routing/requests.js';
import type { World } from '../world/world.js';
import { arriveIfAtEnd, arriveIfHemmedIn } from './arrival.js';
import { giveWay, helpLost, helpStalled } from './stalls.js';

/** Those who are dealt with together, once all have been looked at. */
interface Cases {
  readonly claimants: number[];
  readonly misplaced: number[];
  readonly strays: number[];
}

export function endOrders(world: World, stage: Stage): void {
  const { agents, crew } = world;
  const { alerts } = crew.kernel.rows;
  const { awake } = stage;
  const cases: Cases = { claimants: [], misplaced: [], strays: [] };
  wakeStirredSleepers(world, stage);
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
function wakeStirredSleepers(world: World, { awake, strides }: Stage): void {
  const { agents, crew } = world;
  const { stirred } = crew.kernel.rows;
  const { found, foundCount } = agents.sleepers;
  for (let index = 0; index < foundCount; index++) {
    if (stirred[awake.length + index] === 0) continue;
    agents.wake(found[index]);
    if (!strides) changeGait(world, found[index], GAIT.steering);
  }
}

/** For an agent that is near the end of its route or its field. Returns whether that is all there is to do for it. */
function approach(world: World, slot: number, { claimants, misplaced }: Cases): boolean {
  const { placeState, routeState, flow, nextPassage } = world.agents.columns;
  const isLastLeg = routeState[slot] !== ROUTE.interim && nextPassage[slot] === 0;
  if (isLastLeg && placeState[slot] === PLACE.deferred) {
    placeFellows(world, slot);
  } else if (isLastLeg && mayClaim(world, slot)) {
    claimants.push(slot);
  } else if (flow[slot] !== 0) {
    if (!isLastLeg || placeState[slot] === PLACE.awaited || world.agents.columns.gathering[slot] !== 0) return false;
    headForPlace(world, slot);
  } else {
    const arrival = arriveIfAtEnd(world, slot);
    if (arrival === 'misplaced' && placeState[slot] !== PLACE.awaited) misplaced.push(slot);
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
