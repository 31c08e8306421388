// Gives agents the plans that are due, in the order in which they were asked for.

import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { catchUp } from '../../body/catch-up.js';
import { currentPosition } from '../../body/pose.js';
import { railNewRoute } from '../../body/update-mode.js';
import { swingOf } from '../../kernels/movement/follow-route.js';
import { DESTINATION, DETOUR, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import type { World } from '../../world/world.js';
import { givePlaces } from '../formations/apply-destinations.js';
import { routeBeyond } from '../replanning/detours.js';
import { type EditGroup, groupEdits } from '../replanning/edit-log.js';
import { distrustRoute, needsNewRoute } from '../replanning/edits.js';
import { leaveField, regroup, requestRoute, restartProgress } from '../transitions.js';
import { hasLane } from './lanes.js';
import { PLAN } from './plan-job.js';
import { type Batch, resultOf } from './planner.js';

/** Two routes whose lengths differ by less than so many of the agent's swings at a bend count as the same way. */
const SAME_WAY_SWINGS = 4;

const position = new Vector3();
const start = new Vector3();
const waypoint = new Vector3();
const hit = new RayHit();

export function applyDueRoutes(world: World): void {
  if (world.planner.batches.length === 0) return;
  const cutOff = new Set<number>();
  const editsByVersion = new Map<number, EditGroup[]>();
  for (const batch of world.planner.takeDue(world.tick)) {
    const { detours, mapVersion } = batch.header;
    const editsSince = editsByVersion.get(mapVersion) ?? groupEdits(world.edits.since(mapVersion));
    editsByVersion.set(mapVersion, editsSince);
    if (detours) applyDetours(world, batch, editsSince);
    else applyBatch(world, batch, editsSince, cutOff);
    world.planner.plannedCount += batch.header.slots.length;
  }
  regroup(world, [...cutOff]);
}

function applyBatch(world: World, batch: Batch, editsSince: readonly EditGroup[], cutOff: Set<number>): void {
  const { agents } = world;
  const { serial, slots, orders, placing } = batch.header;
  const { plans, points, lanes } = resultOf(batch);
  const { order, oldestUsefulBatch, routeState, isCrossing, flow, isOnLane } = agents.columns;
  const isUseful = (member: number): boolean =>
    isCrossing[slots[member]] === 0 && serial >= oldestUsefulBatch[slots[member]];
  // An agent that is ordered anew every tick gets only routes that are out of date. They are better than none.
  const isWanted = (member: number): boolean =>
    order[slots[member]] === orders[member] ||
    (order[slots[member]] !== 0 && routeState[slots[member]] === ROUTE.interim);
  givePlaces(world, batch);
  const joinLane = agents.routes.store(lanes.points, lanes.ends);
  // Before any other route is set, which could move the lanes.
  for (const [member, slot] of slots.entries()) {
    if (!(hasLane(lanes, member) && isWanted(member) && isUseful(member))) continue;
    leaveRoute(world, slot);
    joinLane(slot, lanes.entries[2 * member] - 1, lanes.entries[2 * member + 1]);
    isOnLane[slot] = 1;
  }
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const begin = end;
    end += plans[member * PLAN.size + PLAN.pointCount] * VECTOR_SIZE;
    if (!isWanted(member)) continue;
    if ((end === begin && !hasLane(lanes, member)) || !isUseful(member)) {
      if (!placing[member] || flow[slot] !== 0) continue;
      routeState[slot] = ROUTE.interim;
      requestRoute(world, slot);
      continue;
    }
    if (end > begin) follow(world, slot, points, begin, end);
    setOff(world, slot, serial);
    if (!judgeRoute(world, batch, member, editsSince)) cutOff.add(slot);
  }
}

/** Notes where the agent's new route leads, and whether it still serves. Returns false if it needs a new place. */
function judgeRoute(world: World, batch: Batch, member: number, editsSince: readonly EditGroup[]): boolean {
  const { order, routeState, destinationState, nextPassage, detourState } = world.agents.columns;
  const { plans } = resultOf(batch);
  const slot = batch.header.slots[member];
  const reachesGoal = plans[member * PLAN.size + PLAN.reachesGoal] === 1;
  const isForOrderInHand =
    order[slot] === batch.header.orders[member] && destinationState[slot] !== DESTINATION.awaited;
  const isCutOff =
    isForOrderInHand &&
    !reachesGoal &&
    (destinationState[slot] === DESTINATION.own || destinationState[slot] === DESTINATION.deferred);
  nextPassage[slot] = plans[member * PLAN.size + PLAN.nextPassage];
  if (detourState[slot] === DETOUR.followed) detourState[slot] = DETOUR.none;
  if (!isForOrderInHand || isCutOff) routeState[slot] = ROUTE.interim;
  else routeState[slot] = reachesGoal && destinationState[slot] !== DESTINATION.short ? ROUTE.arrives : ROUTE.short;
  if (isForOrderInHand) world.planner.waits.end(world, slot);
  renewIfOutdated(world, slot, editsSince);
  return !isCutOff;
}

/** Where there is no way round, the agent keeps its route and goes on pushing. */
function applyDetours(world: World, batch: Batch, editsSince: readonly EditGroup[]): void {
  const { serial, slots, orders } = batch.header;
  const { plans, points } = resultOf(batch);
  const { order, oldestUsefulBatch, detourState } = world.agents.columns;
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const plan = member * PLAN.size;
    const begin = end;
    end += plans[plan + PLAN.pointCount] * VECTOR_SIZE;
    if (order[slot] !== orders[member] || serial < oldestUsefulBatch[slot]) continue;
    const beyond = routeBeyond(world, slot, waypoint.read(plans, plan + PLAN.place));
    const isFound = beyond && plans[plan + PLAN.reachesGoal] === 1 && plans[plan + PLAN.nextPassage] === 0;
    detourState[slot] = isFound ? DETOUR.followed : DETOUR.none;
    if (!isFound) continue;
    // The search ends beside a blocker that stands on the very end. The agent has not arrived there.
    const isWhole = start.read(points, end - VECTOR_SIZE).distanceTo(waypoint) === 0;
    const route = Float64Array.from([
      ...points.subarray(begin, end),
      ...(isWhole ? [] : waypoint.toTuple()),
      ...beyond,
    ]);
    follow(world, slot, route, 0, route.length);
    setOff(world, slot, serial);
    renewIfOutdated(world, slot, editsSince);
  }
}

/** For a new route, which knows nothing of the edits that were made while it was being planned. */
function renewIfOutdated(world: World, slot: number, editsSince: readonly EditGroup[]): void {
  if (!needsNewRoute(world, slot, editsSince)) return;
  distrustRoute(world, slot);
  if (world.agents.columns.routeState[slot] !== ROUTE.interim) requestRoute(world, slot);
}

function leaveRoute(world: World, slot: number): void {
  const { columns } = world.agents;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails) catchUp(world, slot);
  leaveField(world, slot);
  columns.isOnLane[slot] = 0;
  columns.isRouteCut[slot] = 0;
}

function follow(world: World, slot: number, points: Float64Array, begin: number, end: number): void {
  leaveRoute(world, slot);
  world.agents.routes.set(slot, points, firstWaypoint(world, slot, points, begin, end), end);
}

function setOff(world: World, slot: number, serial: number): void {
  const { columns, routes } = world.agents;
  columns.oldestUsefulBatch[slot] = serial;
  columns.missedBend[slot] = 0;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails) railNewRoute(world, slot);
  const remaining = routes.lengthFrom(slot, world.agents.storedPosition(slot, position));
  const isFirst = columns.routeState[slot] === ROUTE.interim;
  if (isFirst) restartProgress(world, slot);
  // A stalled agent that is given much the same way again must still beat its best, or it would never be stuck.
  const isSameWay = Math.abs(remaining - columns.bestRemaining[slot]) < SAME_WAY_SWINGS * swingOf(columns, slot);
  if (isFirst || !isSameWay || columns.progressTick[slot] >= world.tick - 1) columns.bestRemaining[slot] = remaining;
}

/** The agent may have walked on since the route was asked for: past its first bend, or out of sight of it. */
function firstWaypoint(world: World, slot: number, points: Float64Array, begin: number, end: number): number {
  const { agents } = world;
  const walked = currentPosition(world, slot, position).distanceTo(start.read(points, begin));
  const [second, third] = [begin + VECTOR_SIZE, begin + 2 * VECTOR_SIZE];
  if (second === end) return begin;
  if (walked === 0) return second;
  const terrain = world.terrainOf(slot);
  const sees = (at: number): boolean =>
    terrain.raycast(position, waypoint.read(points, at), agents.columns.radius[slot], hit);
  if (third < end && start.distanceTo(waypoint.read(points, second)) <= walked && sees(third)) return third;
  return sees(second) ? second : begin;
}
