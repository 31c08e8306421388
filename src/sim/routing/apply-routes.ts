// Gives agents the plans that are due, in the order in which they were asked for.
import { lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit } from '../../nav/terrain.js';
import { PLACE, ROUTE } from '../agents/columns.js';
import { swingOf } from '../movement/steering.js';
import type { World } from '../world/world.js';
import { type Edit, needsNewRoute } from './edits.js';
import { PLAN } from './plan-job.js';
import { type Batch, resultOf } from './planner.js';
import { regroup, requestRoute } from './requests.js';

const position = new Spot();
const place = new Spot();
const start = new Spot();
const waypoint = new Spot();
const hit = new RayHit();

export function applyDueRoutes(world: World): void {
  if (world.planner.batches.length === 0) return;
  const cutOff = new Set<number>();
  for (const batch of world.planner.takeDue(world.tick)) applyBatch(world, batch, cutOff);
  regroup(world, [...cutOff]);
}

function applyBatch(world: World, batch: Batch, cutOff: Set<number>): void {
  const { serial, mapVersion, slots, orders, placing } = batch.header;
  const { plans, points } = resultOf(batch);
  const { order, oldestUsefulBatch, routeState, placeState, isCrossing } = world.agents.columns;
  const editsSince: Edit[] = world.edits.since(mapVersion);
  let end = 0;
  for (const [member, slot] of slots.entries()) {
    const plan = plans.subarray(member * PLAN.size, (member + 1) * PLAN.size);
    const begin = end;
    end += plan[PLAN.pointCount] * SPOT_SIZE;
    if (placing[member]) givePlace(world, slot, orders[member], plan, mapVersion);
    const isCurrent = order[slot] === orders[member];
    // An agent that is ordered anew every tick gets only routes that are out of date. They are better than none.
    if (!isCurrent && (order[slot] === 0 || routeState[slot] !== ROUTE.interim)) continue;
    if (end === begin || isCrossing[slot] === 1 || serial < oldestUsefulBatch[slot]) {
      if (!placing[member]) continue;
      routeState[slot] = ROUTE.interim;
      requestRoute(world, slot);
      continue;
    }

    follow(world, slot, serial, points, begin, end, plan[PLAN.nextPassage]);
    routeState[slot] = ROUTE.interim;
    if (!isCurrent || placeState[slot] === PLACE.awaited) continue;
    if (plan[PLAN.reachesGoal] === 0 && placeState[slot] === PLACE.own) {
      cutOff.add(slot);
    } else {
      routeState[slot] = plan[PLAN.reachesGoal] === 1 && placeState[slot] !== PLACE.short ? ROUTE.arrives : ROUTE.short;
      if (needsNewRoute(world, slot, editsSince)) requestRoute(world, slot);
    }
  }
  world.planner.plannedCount += slots.length;
}

function givePlace(
  { agents: { columns }, orders }: World,
  slot: number,
  order: number,
  plan: Float64Array,
  mapVersion: number,
): void {
  const placeState = plan[PLAN.reachesGoal] === 1 ? PLACE.own : PLACE.short;
  place.read(plan, PLAN.place);
  if (columns.order[slot] === order) {
    place.write(columns.place, slot * SPOT_SIZE);
    columns.placeState[slot] = placeState;
    columns.shortfall[slot] = plan[PLAN.shortfall];
    // With no route, the place may have been found while the order was still queued.
    columns.placedAt[slot] = plan[PLAN.pointCount] > 0 ? mapVersion + 1 : 0;
    return;
  }
  const queued = orders.queueOf(slot).find(({ id }) => id === order);
  if (queued) Object.assign(queued, { place: place.toTuple(), placeState, shortfall: plan[PLAN.shortfall] });
}

function follow(
  world: World,
  slot: number,
  serial: number,
  points: Float64Array,
  begin: number,
  end: number,
  nextPassage: number,
): void {
  const { columns, routes } = world.agents;
  const first = firstWaypoint(world, slot, points, begin, end);
  routes.set(slot, points, first, end);
  let beyond = 0;
  for (let at = first + SPOT_SIZE; at < end; at += SPOT_SIZE) {
    beyond += lengthOf(points[at] - points[at - SPOT_SIZE], points[at + 1] - points[at + 1 - SPOT_SIZE]);
  }
  columns.lengthBeyond[slot] = beyond;
  columns.oldestUsefulBatch[slot] = serial;
  columns.nextPassage[slot] = nextPassage;
  columns.missedBend[slot] = 0;
  const remaining = beyond + lengthOf(points[first] - position.x, points[first + 1] - position.y);
  // A stalled agent that is given much the same way again must still beat its best, or it would never be stuck.
  const isSameWay = Math.abs(remaining - columns.leastRemaining[slot]) < 4 * swingOf(columns, slot);
  if (columns.stalledTicks[slot] === 0 || !isSameWay) columns.leastRemaining[slot] = remaining;
}

/** The agent may have walked on since the route was asked for: past its first bend, or out of sight of it. */
function firstWaypoint(world: World, slot: number, points: Float64Array, begin: number, end: number): number {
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
