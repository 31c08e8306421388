// Looks, after the agents have moved, at those who raised an alert: whose order is over, who needs help, who may sleep.
import { Spot } from '../../nav/spot.js';
import { PLACE } from '../agents/columns.js';
import { wakeStirredSleepers } from '../crowd/bodies.js';
import { ALERT } from '../movement/notes.js';
import type { Stage } from '../movement/stage.js';
import { claimPlaces } from '../routing/claims.js';
import { regroup } from '../routing/requests.js';
import type { World } from '../world/world.js';
import { arriveIfAtEnd, arriveIfHemmedIn } from './arrival.js';
import { giveWay, helpLost, helpStalled } from './stalls.js';

const position = new Spot();

export function endOrders(world: World, { awake }: Stage): void {
  const { agents, crew, gatherings } = world;
  const { rows } = crew.kernel;
  const { gathering, radius, placeState, nextPassage } = agents.columns;
  const claimants: number[] = [];
  const misplaced: number[] = [];
  wakeStirredSleepers(agents, rows, awake.length);
  for (let row = 0; row < awake.length; row++) {
    const alerts = rows.alerts[row];
    if (alerts === 0) continue;
    const slot = awake[row];
    const mayClaim = alerts & ALERT.nearEnd && gathering[slot] !== 0 && nextPassage[slot] === 0;
    if (alerts & ALERT.maySleep) agents.putToSleep(slot);
    else if (mayClaim && gatherings.isNear(gathering[slot], agents.positionOf(slot, position), radius[slot]))
      claimants.push(slot);
    else if (!review(world, slot, alerts) && placeState[slot] !== PLACE.awaited) misplaced.push(slot);
  }
  if (claimants.length > 0) claimPlaces(world, claimants);
  if (misplaced.length > 0) regroup(world, misplaced);
}

/** Returns false if the agent has come to a place that no longer serves. */
function review(world: World, slot: number, alerts: number): boolean {
  const arrival = alerts & ALERT.nearEnd ? arriveIfAtEnd(world, slot) : 'notYet';
  if (arrival !== 'notYet') return arrival === 'done';
  if (alerts & (ALERT.behindSettled | ALERT.stalled) && arriveIfHemmedIn(world, slot, alerts)) return true;
  if (alerts & ALERT.mustGiveWay) giveWay(world, slot);
  if (alerts & ALERT.stalled) helpStalled(world, slot);
  else if (alerts & ALERT.lost) helpLost(world, slot);
  return true;
}
