// Gives agents the plans that are due, in the order in which they were asked for.
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit } from '../../nav/terrain.js';
import { DETOUR, PLACE, ROUTE } from '../agents/columns.js';
import { swingOf } from '../movement/follow-route.js';
import type { World } from '../world/world.js';
import { givePlaces } from './apply-places.js';
import { type Edit, needsNewRoute } from './edits.js';
import { PLAN } from './plan-job.js';
import { type Batch, resultOf } from './planner.js';
import { leaveField, regroup, requestRoute, restartClocks } from './requests.js';

const position = new Spot();
const start = new Spot();
const waypoint = new Spot();
const hit = new RayHit();

export function applyDueRoutes(world: World): void {
  if (world.planner.batches.length === 0) return;
  const cutOff = new Set<number>();
  for (const batch of world.planner.takeDue(world.tick)) {
    if (batch.header.detours) applyDetours(world, batch);
    else applyBatch(world, batch, cutOff);
    world.planner.plannedCount += batch.header.slots.length;
  }
  regroup(world, [...cutOff]);
}

function applyBatch(world: World, batch: Batch, cutOff: Set<number>): void {
  const { serial, mapVersion, slots, orders, placing } = batch.header;
  const { plans, points } = resultOf(batch);
  const { order, oldestUsefulBatch, routeState, placeState, isCrossing, flow, nextPassage, detourState } =
    world.agents.columns;
  const editsSince: Edit[] = world.edits.since(mapVersion);
  givePlaces(world, batch);
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const plan = member * PLAN.size;
    const begin = end;
    end += plans[plan + PLAN.pointCount] * SPOT_SIZE;
    const isCurrent = order[slot] === orders[member];
    // An agent that is ordered anew every tick gets only routes that are out of date. They are better than none.
    if (!isCurrent && (order[slot] === 0 || routeState[slot] !== ROUTE.interim)) continue;
    if (end === begin || isCrossing[slot] === 1 || serial < oldestUsefulBatch[slot]) {
      if (!placing[member] || flow[slot] !== 0) continue;
      routeState[slot] = ROUTE.interim;
      requestRoute(world, slot);
      continue;
    }

    follow(world, slot, serial, points, begin, end);
    nextPassage[slot] = plans[plan + PLAN.nextPassage];
    routeState[slot] = ROUTE.interim;
    if (detourState[slot] === DETOUR.followed) detourState[slot] = DETOUR.none;
    if (!isCurrent || placeState[slot] === PLACE.awaited) continue;
    const reachesGoal = plans[plan + PLAN.reachesGoal] === 1;
    if (!reachesGoal && (placeState[slot] === PLACE.own || placeState[slot] === PLACE.deferred)) {
      cutOff.add(slot);
    } else {
      routeState[slot] = reachesGoal && placeState[slot] !== PLACE.short ? ROUTE.arrives : ROUTE.short;
      if (needsNewRoute(world, slot, editsSince)) requestRoute(world, slot);
    }
  }
}

/** Where there is no way round, the agent keeps its route and goes on pushing. */
function applyDetours(world: World, batch: Batch): void {
  const { serial, mapVersion, slots, orders } = batch.header;
  const { plans, points } = resultOf(batch);
  const { order, oldestUsefulBatch, routeState, detourState } = world.agents.columns;
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const plan = member * PLAN.size;
    const begin = end;
    end += plans[plan + PLAN.pointCount] * SPOT_SIZE;
    if (order[slot] !== orders[member] || serial < oldestUsefulBatch[slot]) continue;
    const isFound = plans[plan + PLAN.reachesGoal] === 1 && plans[plan + PLAN.nextPassage] === 0;
    detourState[slot] = isFound ? DETOUR.followed : DETOUR.none;
    if (!isFound) continue;
    // The search ends beside a blocker that stands on the very end. The agent has not arrived there.
    const route = [...points.subarray(begin, end), ...plans.subarray(plan + PLAN.place, plan + PLAN.place + SPOT_SIZE)];
    const isWhole = start.read(points, end - SPOT_SIZE).distanceTo(waypoint.read(plans, plan + PLAN.place)) === 0;
    follow(world, slot, serial, route, 0, route.length - (isWhole ? SPOT_SIZE : 0));
    if (routeState[slot] !== ROUTE.interim && needsNewRoute(world, slot, world.edits.since(mapVersion)))
      requestRoute(world, slot);
  }
}

function follow(
  world: World,
  slot: number,
  serial: number,
  points: ArrayLike<number>,
  begin: number,
  end: number,
): void {
  const { columns, routes } = world.agents;
  leaveField(world, slot);
  routes.set(slot, points, firstWaypoint(world, slot, points, begin, end), end);
  columns.oldestUsefulBatch[slot] = serial;
  columns.missedBend[slot] = 0;
  const remaining = routes.lengthFrom(slot, position);
  const isFirst = columns.routeState[slot] === ROUTE.interim;
  if (isFirst) restartClocks(world, slot);
  // A stalled agent that is given much the same way again must still beat its best, or it would never be stuck.
  const isSameWay = Math.abs(remaining - columns.leastRemaining[slot]) < 4 * swingOf(columns, slot);
  if (isFirst || !isSameWay || columns.progressTick[slot] >= world.tick - 1) columns.leastRemaining[slot] = remaining;
}

/** The agent may have walked on since the route was asked for: past its first bend, or out of sight of it. */
function firstWaypoint(world: World, slot: number, points: ArrayLike<number>, begin: number, end: number): number {
  const { agents } = world;
  const walked = agents.positionOf(slot, position).distanceTo(start.read(points, begin));
  const [second, third] = [begin + SPOT_SIZE, begin + 2 * SPOT_SIZE];
  if (second === end) return begin;
  if (walked === 0) return second;
  const terrain = world.terrainOf(slot);
  const sees = (at: number): boolean =>
    terrain.raycast(position, waypoint.read(points, at), agents.columns.radius[slot], hit);
  if (third < end && start.distanceTo(waypoint.read(points, second)) <= walked && sees(third)) return third;
  return sees(second) ? second : begin;
}
