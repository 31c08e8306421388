// The tasks that go from point to point: a patrol, and a path, which is one pass with no pause.

import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { currentPosition } from '../../body/pose.js';
import { ROUTE } from '../../state/columns.js';
import { NO_OUTCOME } from '../../state/task-table.js';
import { mapPointOf, ticksIn } from '../../state/units.js';
import { fight } from '../fights/engaging.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type MoveBatch, type TaskResult } from './batch.js';
import { announcePoint, type Itinerary, isLastPoint, pauseOf, pointAt, stopsAt } from './itinerary.js';
import { isWalking, stopWalking, walkTo } from './legs.js';
import { joinSquad, keepFormed } from './squads.js';
import { isSquad } from './travel.js';
import { nextUpdate } from './update-times.js';

/** A point on the way is passed from this many radii off, or from as far as the agent goes in this time if that is more. */
const PASSING_RADII = 1.5;
const PASSING_SECONDS = 0.2;
/** A squad is updated less often, and its next leg takes some ticks to plan. */
const SQUAD_PASSING_SECONDS = 0.5;
/** A patrol that has nowhere to go, or none of whose points can be reached, tries again this often. */
const SECONDS_AFTER_FAILURE = 1;
/** The agent may be sped up or teleported between two updates. */
const MAX_SECONDS_BETWEEN_UPDATES = 1;
/** A pause ends at the tick in `until`. */
const PHASE = { fresh: 0, walking: 1, pausing: 2 } as const;

const position = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

export function patrol(world: OrdersContext, slot: number, spec: TaskOf<'patrol'>, batch: MoveBatch): TaskResult {
  if (!spec.fight) return followPoints(world, slot, spec, batch);
  const fighting = fight(world, slot, batch);
  if (fighting !== undefined) return fighting;
  const result = followPoints(world, slot, spec, batch);
  return typeof result === 'string' || isSquad(spec) ? result : Math.min(result, nextUpdate(world, slot));
}

export function followPoints(world: OrdersContext, slot: number, spec: Itinerary, batch: MoveBatch): TaskResult {
  const { phase, index, until } = world.tasks.columns;
  const outcome = phase[slot] === PHASE.walking ? world.tasks.legOutcomeOf(slot) : undefined;
  if (outcome === 'stuck') return outcome;
  if (outcome && isLastPoint(spec, index[slot])) {
    if (outcome === 'arrived') announcePoint(world, slot, spec);
    return outcome;
  }
  if (isSquad(spec)) return joinSquad(world, slot, batch);
  // A fight ends the leg with no outcome.
  if (phase[slot] === PHASE.walking && (outcome || isWalking(world, slot))) {
    const ticksLeft = outcome ? 0 : ticksUntilPassing(world, slot, spec);
    if (ticksLeft > 0) return Math.min(world.tick + ticksLeft, AT_END_OF_LEG);
    leavePoint(world, slot, spec, outcome);
  }
  if (phase[slot] === PHASE.pausing && world.tick < until[slot]) return until[slot];
  if (!passNearPoints(world, slot, spec)) {
    stopWalking(world, slot);
    pause(world, slot, SECONDS_AFTER_FAILURE);
    return until[slot];
  }
  mapPointOf(world, pointAt(spec, index[slot]), goal);
  // Agents that share a path of one point get arrival slots round it.
  if (spec.type === 'path' && spec.points.length === 1) batch.joinGroupMove(world.tasks.serialOf(slot), slot, goal);
  else walkTo(world, [slot], goal);
  phase[slot] = PHASE.walking;
  return world.tick + 1;
}

/** Takes a squad from point to point as one. A member that has been away in a fight goes to where the rest are bound. */
export function moveSquadAlong(world: OrdersContext, members: number[], spec: Itinerary): void {
  const { phase, index, until, legOutcome } = world.tasks.columns;
  const foremost = members.reduce((most, slot) => Math.max(most, index[slot]), 0);
  for (const slot of members) {
    if (index[slot] === foremost) continue;
    index[slot] = foremost;
    phase[slot] = PHASE.fresh;
    legOutcome[slot] = NO_OUTCOME;
    stopWalking(world, slot);
  }
  const isWalkingOn = members.every((slot) => phase[slot] === PHASE.walking);
  if (isWalkingOn && isSquadAtPoint(world, members, spec, foremost))
    for (const slot of members) leavePoint(world, slot, spec, world.tasks.legOutcomeOf(slot));
  const pausing = members.filter((slot) => phase[slot] === PHASE.pausing);
  if (pausing.some((slot) => world.tick < until[slot])) return;
  const leg = { ...spec, to: pointAt(spec, index[members[0]]) };
  if (pausing.length > 0) walkTo(world, members, leg);
  else keepFormed(world, members, leg);
  for (const slot of members) phase[slot] = PHASE.walking;
}

function isSquadAtPoint(world: OrdersContext, members: readonly number[], spec: Itinerary, index: number): boolean {
  const { bestRemaining, routeState, radius, speed, marchSpeed } = world.agents.columns;
  // At the last point each member's order ends by itself.
  if (isLastPoint(spec, index)) return false;
  const onTheWay = members.filter((slot) => !world.tasks.legOutcomeOf(slot));
  if (onTheWay.length === 0) return true;
  if (stopsAt(spec, index) || onTheWay.some((slot) => !isWalking(world, slot) || routeState[slot] !== ROUTE.arrives))
    return false;
  const reachOf = (slot: number): number =>
    PASSING_RADII * radius[slot] + SQUAD_PASSING_SECONDS * (marchSpeed[slot] || speed[slot]);
  return onTheWay.reduce((gap, slot) => gap + bestRemaining[slot] - reachOf(slot), 0) <= 0;
}

/** `outcome` is that of the leg to the point, unless the agent is passing at speed. */
function leavePoint(world: OrdersContext, slot: number, spec: Itinerary, outcome: Outcome | undefined): void {
  const mustWait = spec.type === 'patrol' && (outcome === 'partial' || spec.points.length === 1);
  if (outcome !== 'partial') announcePoint(world, slot, spec);
  world.tasks.columns.index[slot]++;
  pause(world, slot, Math.max(pauseOf(spec), mustWait ? SECONDS_AFTER_FAILURE : 0));
}

function pause(world: OrdersContext, slot: number, seconds: number): void {
  const { phase, until } = world.tasks.columns;
  phase[slot] = PHASE.pausing;
  until[slot] = world.tick + (seconds > 0 ? ticksIn(world, seconds) : 0);
}

/** Leaves behind the points that the agent is passing already. Returns false if that is all of them. */
function passNearPoints(world: OrdersContext, slot: number, spec: Itinerary): boolean {
  for (let passed = 0; ticksUntilPassing(world, slot, spec) === 0; passed++) {
    if (passed === 2 * spec.points.length) return false;
    leavePoint(world, slot, spec, undefined);
  }
  return true;
}

/** A lower bound, which is 0 if the agent is passing its point now, and infinite if it is to stop there. */
function ticksUntilPassing(world: OrdersContext, slot: number, spec: Itinerary): number {
  const index = world.tasks.columns.index[slot];
  if (stopsAt(spec, index)) return Infinity;
  const { radius, speed, isCrowded } = world.agents.columns;
  // Agents in a crowd cannot all get as near.
  const reach = Math.max(PASSING_RADII * radius[slot] * (1 + 2 * isCrowded[slot]), PASSING_SECONDS * speed[slot]);
  mapPointOf(world, pointAt(spec, index), goal);
  const gap = currentPosition(world, slot, position).distanceTo(goal) - reach;
  if (gap > 0) return ticksIn(world, Math.min(gap / (2 * speed[slot]), MAX_SECONDS_BETWEEN_UPDATES));
  // A point behind a wall is not passed, however near.
  return world.terrainOf(slot).raycast(position, goal, 0, hit) ? 0 : 1;
}
