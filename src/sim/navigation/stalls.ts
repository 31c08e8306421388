// What an agent does when it gets no further: back off, plan again, and at last give up.

import { lengthOf } from '../../core/geometry.js';
import { seededRandom } from '../../core/random.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { type Columns, DESTINATION, DETOUR, groundSpeedOf, ROUTE } from '../state/columns.js';
import { accelerationOf } from '../state/traits.js';
import { ticksIn } from '../state/units.js';
import { dropDetour, isShutOut, requestDetour } from './replanning/detours.js';
import { isEngulfed } from './replanning/nooks.js';
import type { NavigationContext } from './system.js';
import { backOff, breakOut, leaveLane, requestRoute } from './transitions.js';

/** Each time it backs off for this much longer than the last, up to the most, so that it gets out of a long passage. */
const SECONDS_BACKING_OFF = 1;
const MAX_SECONDS_BACKING_OFF = 4;
/** After backing off, an agent presses on for this long before it does so again. */
const SECONDS_BETWEEN_BACK_OFFS = 1.5;
/** After this long it is a new meeting, and the first back-off is short again. */
const SECONDS_OF_A_MEETING = 5;
/** After this long with no progress in its queue, so many of those off their lanes back off in each second. */
const SECONDS_WEDGED = 2;
const LOOSENING_SHARE = 0.3;
/** Long enough to get through the rim of a crowd, where it no longer counts as engulfed. */
const SECONDS_BREAKING_OUT = 5;
/** A crowd at a shut door churns, which each member takes for a queue that moves. So its own clock counts too, this much slower. */
const PATIENCE_WHEN_SHUT_OUT = 2;
/** So does one that has wedged itself, and no order may go on for ever. */
const PATIENCE_IN_ANY_QUEUE = 30;
/** A jam takes some ticks to clear, however long each is. So below this rate, patience is counted in ticks. */
const MIN_TICKS_PER_SECOND = 2;
/** At this share of its speed, an agent is not held up. */
const FREE_PACE = 0.8;
/** About the longest walk of a typical wanderer. One with further to go is on its way home. */
const STROLL_RADII = 30;
/** A fellow within so many radii waits at the same choke. */
const QUEUE_RADII = 48;

export function giveWay(world: NavigationContext, slot: number): void {
  const { tick } = world;
  const { tickRate } = world.settings;
  const { backOffs, backsOffUntil } = world.agents.columns;
  if (backOffs[slot] > 0 && tick < backsOffUntil[slot] + SECONDS_BETWEEN_BACK_OFFS * tickRate) return;
  const before = tick > backsOffUntil[slot] + SECONDS_OF_A_MEETING * tickRate ? 0 : backOffs[slot];
  const count = before + Number(before * SECONDS_BACKING_OFF < MAX_SECONDS_BACKING_OFF);
  backOff(world, slot, count, tick + 1 + Math.ceil(count * SECONDS_BACKING_OFF * tickRate));
}

/** Returns the outcome of the agent's move, if there is no help for it. */
export function helpStalled(world: NavigationContext, slot: number): 'stuck' | undefined {
  const { columns } = world.agents;
  // Waiting for a route is no fault of the route.
  if (columns.routeState[slot] === ROUTE.interim || columns.requestPriority[slot] !== 0) return undefined;
  if (isStrolling(world, slot) || isStuck(world, slot)) return 'stuck';
  if (columns.detours[slot] > 0 && columns.isCrowded[slot] === 1 && isEngulfed(world, slot))
    breakOut(world, slot, world.tick + ticksIn(world, SECONDS_BREAKING_OUT));
  if (isTurnToLoosen(world, slot)) giveWay(world, slot);
  if (columns.isCrowded[slot] === 0 || (!requestDetour(world, slot) && isRegainingGround(world, slot))) {
    dropDetour(world, slot);
    if (columns.flow[slot] !== 0 && columns.isOnLane[slot] === 1) leaveLane(world, slot);
    else requestRoute(world, slot);
  }
  return undefined;
}

/** Members may wedge each other in a notch of a wall so that only the one ahead can undo it. So each backs off by lot. */
function isTurnToLoosen(world: NavigationContext, slot: number): boolean {
  const { isOffLane, isOnLane, flow, isCrowded, queueTick } = world.agents.columns;
  const isStray = isOnLane[slot] === 1 ? isOffLane[slot] === 1 : flow[slot] !== 0;
  if (!isStray || isCrowded[slot] === 0 || world.tick - queueTick[slot] < ticksIn(world, SECONDS_WEDGED)) return false;
  return seededRandom(world.tick, slot)() < LOOSENING_SHARE;
}

/** Any other position will do as well for a wanderer that is within sight of this one. */
function isStrolling({ tasks, agents }: NavigationContext, slot: number): boolean {
  const { bestRemaining, radius } = agents.columns;
  const isInSight = agents.routes.countAhead(slot) === 1 && bestRemaining[slot] < STROLL_RADII * radius[slot];
  return isInSight && tasks.specOf(slot)?.type === 'wander';
}

function isStuck(world: NavigationContext, slot: number): boolean {
  const { columns } = world.agents;
  const { tickRate, stuckSeconds } = world.settings;
  const ticks = (stuckSeconds + secondsToComeRound(columns, slot)) * Math.max(tickRate, MIN_TICKS_PER_SECOND);
  const patience = (world.tick - columns.progressTick[slot]) / ticks;
  if (patience >= PATIENCE_WHEN_SHUT_OUT && isShutOut(world, slot)) return true;
  const hasWaited = world.tick - columns.queueTick[slot] >= ticks || patience >= PATIENCE_IN_ANY_QUEUE;
  return hasWaited && !isInMovingQueue(world, slot);
}

/** At the fringe of a large crowd a member may wait for minutes. Its turn will come, as long as fellows near it get on. */
function isInMovingQueue({ agents, tick, settings }: NavigationContext, slot: number): boolean {
  const { order, isCrowded, progressTick, position, radius, destinationState } = agents.columns;
  if (isCrowded[slot] === 0 || destinationState[slot] === DESTINATION.goal) return false;
  const since = tick - (settings.stuckSeconds * settings.tickRate) / 2;
  const apart = (other: number, axis: number): number =>
    position[other * VECTOR_SIZE + axis] - position[slot * VECTOR_SIZE + axis];
  for (let other = order.indexOf(order[slot]); other >= 0; other = order.indexOf(order[slot], other + 1))
    if (progressTick[other] > since && lengthOf(apart(other, 0), apart(other, 1)) < QUEUE_RADII * radius[slot])
      return true;
  return false;
}

/** A new route sets a new best to beat. One that was driven back needs that, and one that is jostled would never give up. */
function isRegainingGround(world: NavigationContext, slot: number): boolean {
  const { speed, marchSpeed, detourState } = world.agents.columns;
  const pace = groundSpeedOf(world.agents.columns, slot);
  const isFree = detourState[slot] === DETOUR.none && pace >= FREE_PACE * (marchSpeed[slot] || speed[slot]);
  return isFree && !isShutOut(world, slot);
}

export function helpLost(world: NavigationContext, slot: number): void {
  if (world.agents.columns.routeState[slot] !== ROUTE.interim) requestRoute(world, slot);
}

/** A heavy agent loses ground while it brakes and turns, through no fault of its route. */
function secondsToComeRound(columns: Columns, slot: number): number {
  const turning = columns.turnRate[slot] > 0 ? (2 * Math.PI) / columns.turnRate[slot] : 0;
  const speed = columns.speed[slot];
  if (speed === 0) return turning;
  return turning + (2 * Math.PI * columns.turnRadius[slot]) / speed + (2 * speed) / accelerationOf(columns, slot);
}
