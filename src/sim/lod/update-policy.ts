// An agent's update mode follows its tier, except that it gets a more expensive one for as long as a cheaper one could
// take it through a wall, past a turn, or to its goal too soon.

import { changeUpdateMode, MAX_STEP_ON_FIELD, reducedModeOf } from '../body/update-mode.js';
import { enterRails, mayRideRails } from '../navigation/rails.js';
import { regroup, requestRoute } from '../navigation/transitions.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../state/columns.js';
import { TIER } from '../state/settings.js';
import type { LodContext } from './system.js';

export function fitUpdateMode(world: LodContext, slot: number): void {
  const { tier, updateMode, flow, speed } = world.agents.columns;
  const { lod, tickRate } = world.settings;
  const isOnField = flow[slot] !== 0;
  if (tier[slot] === TIER.far && isOnField) leaveFieldSoon(world, slot);
  if (tier[slot] === TIER.near || (isOnField && speed[slot] * lod.midPeriod > MAX_STEP_ON_FIELD * tickRate))
    changeUpdateMode(world, slot, UPDATE_MODE.full);
  else if (tier[slot] === TIER.far && updateMode[slot] === UPDATE_MODE.onRails) return;
  else if (tier[slot] === TIER.far && mayRideRails(world, slot)) enterRails(world, slot);
  else if (updateMode[slot] < UPDATE_MODE.reduced) changeUpdateMode(world, slot, reducedModeOf(world, slot));
}

/** A group switches from its flow field to lanes all at once, so that its arrival slots are assigned together. */
function leaveFieldSoon(world: LodContext, slot: number): void {
  const { flow, order, destinationState, routeState } = world.agents.columns;
  if (routeState[slot] === ROUTE.interim || destinationState[slot] === DESTINATION.awaited) return;
  const isInSameGroup = (other: number): boolean =>
    flow[other] === flow[slot] && order[other] === order[slot] && destinationState[other] === DESTINATION.deferred;
  if (destinationState[slot] === DESTINATION.deferred)
    regroup(world, world.flows.get(flow[slot]).slots.filter(isInSameGroup));
  else requestRoute(world, slot);
}
