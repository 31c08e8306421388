// Gives agents the plans that are due, in the order in which they were asked for.

import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { catchUpOnRails } from '../../body/catch-up.js';
import { currentPosition } from '../../body/pose.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import { hasLane } from '../corridors/lanes.js';
import { tellGroupOfPlug } from '../corridors/plugs.js';
import { hasSoundLane, rejoinLane } from '../corridors/rejoin.js';
import { giveDestinations } from '../formations/apply-destinations.js';
import { railNewRoute } from '../rails.js';
import { routeBeyond } from '../replanning/detours.js';
import { type EditGroup, groupEdits } from '../replanning/edit-log.js';
import { needsNewRoute } from '../replanning/edits.js';
import { wayToDetour } from '../replanning/nooks.js';
import type { NavigationContext } from '../system.js';
import {
  cutRoute,
  endRouteAt,
  isOnFieldOfMove,
  markInterim,
  markPlanned,
  regroup,
  requestRoute,
  setDetourState,
  setRoute,
  storeLanes,
  takeUpRoute,
} from '../transitions.js';
import { PLAN } from './plan-job.js';
import { type PendingRoutes, resultOf } from './planner.js';

const position = new Vector3();
const start = new Vector3();
const waypoint = new Vector3();
const hit = new RayHit();

export function applyDueRoutes(world: NavigationContext): void {
  if (world.planner.jobs.length === 0) return;
  const cutOff = new Set<number>();
  const editsByVersion = new Map<number, EditGroup[]>();
  for (const batch of world.planner.takeDue('routes', world.tick)) {
    const { detours, mapVersion } = batch.header;
    const editsSince = editsByVersion.get(mapVersion) ?? groupEdits(world.edits.since(mapVersion));
    editsByVersion.set(mapVersion, editsSince);
    if (detours) applyDetours(world, batch, editsSince);
    else applyBatch(world, batch, editsSince, cutOff);
    world.planner.plannedCount += batch.header.slots.length;
  }
  regroup(world, [...cutOff]);
}

function applyBatch(
  world: NavigationContext,
  batch: PendingRoutes,
  editsSince: readonly EditGroup[],
  cutOff: Set<number>,
): void {
  const { agents } = world;
  const { serial, slots, orders, placing } = batch.header;
  const { plans, points, lanes } = resultOf(batch);
  const { order, oldestUsefulJob, routeState, isOffGround } = agents.columns;
  const isUseful = (member: number): boolean =>
    isOffGround[slots[member]] === 0 && serial >= oldestUsefulJob[slots[member]];
  // An agent that is ordered anew every tick gets only routes that are out of date. They are better than none.
  const isWanted = (member: number): boolean =>
    order[slots[member]] === orders[member] ||
    (order[slots[member]] !== 0 && routeState[slots[member]] === ROUTE.interim);
  giveDestinations(world, batch);
  const followLane = storeLanes(world, lanes);
  // Before any other route is set, which could move the lanes.
  for (const [member, slot] of slots.entries()) {
    if (hasLane(lanes, member) && isWanted(member) && isUseful(member)) followLane(slot, member);
  }
  const rejoining = new Set(batch.header.rejoining);
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const begin = end;
    end += plans[member * PLAN.size + PLAN.pointCount] * VECTOR_SIZE;
    if (!isWanted(member)) continue;
    if (rejoining.has(member)) {
      if (isUseful(member)) applyWayBack(world, batch, member, points.subarray(begin, end), editsSince);
      continue;
    }
    if ((end === begin && !hasLane(lanes, member)) || !isUseful(member)) {
      if (!placing[member] || isOnFieldOfMove(world, slot)) continue;
      markInterim(world, slot);
      requestRoute(world, slot);
      continue;
    }
    if (end > begin) follow(world, slot, points, begin, end);
    setOff(world, slot, serial);
    if (!judgeRoute(world, batch, member, editsSince)) cutOff.add(slot);
    if (!batch.header.blocked) continue;
    // Blockers are no reason to stop short of the goal. Whoever they shut in is planned for without them.
    if (routeState[slot] === ROUTE.short) {
      markInterim(world, slot);
      cutOff.add(slot);
    } else setDetourState(world, slot, 'followed');
  }
}

/** Where there is no way back to its lane, the agent goes on alone. */
function applyWayBack(
  world: NavigationContext,
  batch: PendingRoutes,
  member: number,
  way: Float64Array,
  editsSince: readonly EditGroup[],
): void {
  const { plans } = resultOf(batch);
  const [slot, plan] = [batch.header.slots[member], member * PLAN.size];
  if (!hasSoundLane(world, slot)) return;
  if (plans[plan + PLAN.reachesGoal] === 0 || plans[plan + PLAN.nextPassage] !== 0) {
    cutRoute(world, slot);
    requestRoute(world, slot);
    return;
  }
  catchUpOnRails(world, slot);
  const ahead = way.subarray(firstWaypoint(world, slot, way, 0, way.length));
  if (!rejoinLane(world, slot, ahead, waypoint.read(plans, plan + PLAN.destination))) return;
  setOff(world, slot, batch.header.serial);
  renewIfOutdated(world, slot, editsSince);
}

/** Notes where the agent's new route leads, and whether it still serves. Returns false if it needs a new destination. */
function judgeRoute(
  world: NavigationContext,
  batch: PendingRoutes,
  member: number,
  editsSince: readonly EditGroup[],
): boolean {
  const { order, destinationState } = world.agents.columns;
  const { plans } = resultOf(batch);
  const slot = batch.header.slots[member];
  const reachesGoal = plans[member * PLAN.size + PLAN.reachesGoal] === 1;
  const isForCurrentOrder =
    order[slot] === batch.header.orders[member] && destinationState[slot] !== DESTINATION.awaited;
  const isCutOff =
    isForCurrentOrder &&
    !reachesGoal &&
    (destinationState[slot] === DESTINATION.own || destinationState[slot] === DESTINATION.deferred);
  endRouteAt(world, slot, plans[member * PLAN.size + PLAN.nextPassage]);
  if (!isForCurrentOrder || isCutOff) markInterim(world, slot);
  else markPlanned(world, slot, reachesGoal);
  renewIfOutdated(world, slot, editsSince);
  return !isCutOff;
}

/** Where there is no way round, the agent keeps its route and goes on pushing. */
function applyDetours(world: NavigationContext, batch: PendingRoutes, editsSince: readonly EditGroup[]): void {
  const { serial, slots, orders } = batch.header;
  const { plans, points } = resultOf(batch);
  const { order, oldestUsefulJob } = world.agents.columns;
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const plan = member * PLAN.size;
    const begin = end;
    end += plans[plan + PLAN.pointCount] * VECTOR_SIZE;
    if (order[slot] !== orders[member] || serial < oldestUsefulJob[slot]) continue;
    const beyond = routeBeyond(world, slot, waypoint.read(plans, plan + PLAN.destination));
    const isFound = beyond && plans[plan + PLAN.reachesGoal] === 1 && plans[plan + PLAN.nextPassage] === 0;
    setDetourState(world, slot, isFound ? 'followed' : 'none');
    if (!isFound) continue;
    // The search ends beside a blocker that stands on the very end. The agent has not arrived there.
    const isWhole = start.read(points, end - VECTOR_SIZE).distanceTo(waypoint) === 0;
    const wayOut = wayToDetour(world, slot, start.read(points, begin));
    const route = Float64Array.from([
      ...wayOut,
      ...points.subarray(begin, end),
      ...(isWhole ? [] : waypoint.toTuple()),
      ...beyond,
    ]);
    tellGroupOfPlug(world, slot, lengthThrough(route));
    if (wayOut.length > 0) setRoute(world, slot, route, 0, route.length);
    else follow(world, slot, route, 0, route.length);
    setOff(world, slot, serial);
    renewIfOutdated(world, slot, editsSince);
  }
}

function lengthThrough(vectors: Float64Array): number {
  let length = 0;
  for (let at = VECTOR_SIZE; at < vectors.length; at += VECTOR_SIZE)
    length += start.read(vectors, at - VECTOR_SIZE).distanceTo(waypoint.read(vectors, at));
  return length;
}

/** For a new route, which knows nothing of the edits that were made while it was being planned. */
function renewIfOutdated(world: NavigationContext, slot: number, editsSince: readonly EditGroup[]): void {
  if (!needsNewRoute(world, slot, editsSince)) return;
  cutRoute(world, slot);
  if (world.agents.columns.routeState[slot] !== ROUTE.interim) requestRoute(world, slot);
}

function follow(world: NavigationContext, slot: number, points: Float64Array, begin: number, end: number): void {
  catchUpOnRails(world, slot);
  setRoute(world, slot, points, firstWaypoint(world, slot, points, begin, end), end);
}

function setOff(world: NavigationContext, slot: number, serial: number): void {
  if (world.agents.columns.updateMode[slot] === UPDATE_MODE.onRails) railNewRoute(world, slot);
  takeUpRoute(world, slot, serial);
}

/** The agent may have walked on since the route was asked for: past its first bend, or out of sight of it. */
function firstWaypoint(
  world: NavigationContext,
  slot: number,
  points: Float64Array,
  begin: number,
  end: number,
): number {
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
