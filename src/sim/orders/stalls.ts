// What an agent does when it gets no further: back off, plan again, and at last give up.
import { type Columns, DETOUR, ROUTE } from '../agents/columns.js';
import { accelerationOf } from '../agents/traits.js';
import { requestDetour } from '../routing/detours.js';
import { requestRoute } from '../routing/requests.js';
import type { World } from '../world/world.js';
import { finishOrder } from './orders.js';

const SECONDS_BACKING_OFF = 1;
/** After backing off, an agent presses on for this long before it does so again. */
const SECONDS_BETWEEN_BACK_OFFS = 1.5;
const MOST_BACK_OFFS = 3;

export function giveWay({ agents: { columns }, tick, settings: { tickRate } }: World, slot: number): void {
  const { backOffs, backsOffUntil } = columns;
  if (backOffs[slot] === MOST_BACK_OFFS) return;
  if (backOffs[slot] > 0 && tick < backsOffUntil[slot] + SECONDS_BETWEEN_BACK_OFFS * tickRate) return;
  backOffs[slot]++;
  backsOffUntil[slot] = tick + 1 + Math.ceil(SECONDS_BACKING_OFF * tickRate);
}

export function helpStalled(world: World, slot: number): void {
  const { columns } = world.agents;
  const { tickRate, stuckSeconds } = world.settings;
  // Waiting for a route is no fault of the way.
  if (columns.routeState[slot] === ROUTE.interim || columns.waitingAs[slot] !== 0) return;
  const seconds = (world.tick - columns.queueTick[slot]) / tickRate;
  if (seconds >= stuckSeconds + secondsToComeRound(columns, slot)) finishOrder(world, slot, 'stuck');
  else if (columns.isCrowded[slot] === 0) replan(world, slot);
  else if (!requestDetour(world, slot) && columns.detourState[slot] === DETOUR.none) replan(world, slot);
}

export function helpLost(world: World, slot: number): void {
  if (world.agents.columns.routeState[slot] !== ROUTE.interim) requestRoute(world, slot);
}

function replan(world: World, slot: number): void {
  world.agents.columns.detourState[slot] = DETOUR.none;
  requestRoute(world, slot);
}

/** A heavy agent loses ground while it brakes and turns, through no fault of its route. */
function secondsToComeRound(columns: Columns, slot: number): number {
  const turning = columns.turnRate[slot] > 0 ? (2 * Math.PI) / columns.turnRate[slot] : 0;
  return turning + (columns.speed[slot] > 0 ? (2 * columns.speed[slot]) / accelerationOf(columns, slot) : 0);
}
