// Looks, after the agents have moved, at those who raised an alert: whose order is over, who needs help, who may sleep.
import { PLACE, ROUTE } from '../agents/columns.js';
import { wakeStirredSleepers } from '../crowd/bodies.js';
import { extendFlows } from '../flows/mend-flows.js';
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

export function endOrders(world: World, { awake }: Stage): void {
  const { agents, crew } = world;
  const { rows } = crew.kernel;
  const { alerts } = rows;
  const cases: Cases = { claimants: [], misplaced: [], strays: [] };
  wakeStirredSleepers(agents, rows, awake.length);
  for (let row = 0; row < awake.length; row++) {
    if (alerts[row] === 0) continue;
    if (alerts[row] & ALERT.maySleep) agents.putToSleep(awake[row]);
    else if (!(alerts[row] & ALERT.nearEnd && approach(world, awake[row], cases)))
      review(world, awake[row], alerts[row], cases);
  }
  if (cases.strays.length > 0) extendFlows(world, cases.strays);
  if (cases.claimants.length > 0) claimPlaces(world, cases.claimants);
  if (cases.misplaced.length > 0) regroup(world, cases.misplaced);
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
