// Takes the flows that are due a step further: from a corridor to the job for its tiles, and from those to its followers.

import { resultIn } from '../../../core/jobs.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import { Vector3 } from '../../../nav/vector.js';
import { DESTINATION, ROUTE } from '../../state/columns.js';
import { hasLane, type Lanes, lanesOfMembers } from '../corridors/lanes.js';
import { claimWithin, guessFormation, moveDestination } from '../destination.js';
import { APPROACH_RADII } from '../formations/arrival-slots.js';
import { openRadiusOf, pitchFor } from '../formations/blob.js';
import type { Edit } from '../replanning/edit-log.js';
import { dueTickFor } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import { leaveField, markPlanned, regroup, requestRoute, setField, storeLanes } from '../transitions.js';
import { type PendingCorridor, type PendingField, submitField } from './flow-jobs.js';
import { applyDueRepairs, orderRepairs, planTogether } from './mend-flows.js';

const MICROS_PER_TILE = 50;
/** The target may have been built over since the tiles were ordered. */
const MAX_GROUND_COST = WALL - 1;
/** Destinations are asked for this long before the first member needs one. */
const SECONDS_TO_FIND_DESTINATIONS = 0.25;

const anchor = new Vector3();
const goal = new Vector3();

export function applyDueFlows(world: NavigationContext): void {
  const { planner, tick } = world;
  if (planner.jobs.length === 0) return;
  applyDueRepairs(world);
  const [corridors, fields] = [planner.takeDue('corridor', tick), planner.takeDue('field', tick)];
  const handedOver = new Map<number, readonly Edit[]>();
  for (const pending of fields) {
    const id = handOver(world, pending);
    if (id !== undefined) handedOver.set(id, world.edits.since(pending.header.mapVersion));
  }
  // A later field may have taken all the followers of an earlier one.
  orderRepairs(
    world,
    [...handedOver].flatMap(([id, edits]) => (world.flows.get(id) ? { id, edits } : [])),
    true,
  );
  for (const pending of corridors) orderFields(world, pending);
}

function orderFields(world: NavigationContext, { header, ticket }: PendingCorridor): void {
  // The field keeps its corridor's version of the map, so that it is mended for edits that the corridor did not see.
  const { serial, mapVersion, order, goal, grounds, sources } = header;
  const courses = resultIn(ticket);
  const courseOfSource: number[] = grounds.map(() => courses.length);
  for (const [index, course] of courses.entries()) for (const source of course.sources) courseOfSource[source] = index;
  // The last list is of those who have no ground, or whose way takes a link.
  const members: number[][] = [...courses.map(() => []), []];
  for (const member of header.slots.keys()) {
    const index = courseOfSource[sources[member]];
    members[courses[index]?.sectors.length > 0 ? index : courses.length].push(member);
  }
  const slotsOf = (index: number): number[] => members[index].map((member) => header.slots[member]);
  for (const [index, course] of courses.entries()) {
    if (members[index].length === 0) continue;
    const { layer, team } = grounds[course.sources[0]];
    const dueTick = dueTickFor(world, course.sectors.length * MICROS_PER_TILE);
    const { reachesGoal } = course;
    const about = {
      serial,
      dueTick,
      mapVersion,
      order,
      goal,
      slots: slotsOf(index),
      layer,
      team,
      reachesGoal,
    };
    const lanes = course.lanes && lanesOfMembers(course.lanes, members[index]);
    submitField(world, about, { ...course, lanes }, world.dynamicMap.lease(layer, team));
  }
  sendByRoutes(world, order, slotsOf(courses.length));
}

function sendByRoutes(world: NavigationContext, order: number, slots: readonly number[]): void {
  const { order: orderOf, routeState } = world.agents.columns;
  for (const slot of slots) {
    if (orderOf[slot] === order) leaveField(world, slot);
    // One that is ordered anew every tick would otherwise never set off.
    else if (orderOf[slot] !== 0 && routeState[slot] === ROUTE.interim) requestRoute(world, slot);
  }
  regroup(
    world,
    slots.filter((slot) => orderOf[slot] === order),
  );
}

/** Returns the id of the new flow, if anybody follows it. */
function handOver(world: NavigationContext, pending: PendingField): number | undefined {
  const { agents, flows, dynamicMap, orders } = world;
  const { serial, order, layer, team, reachesGoal } = pending.header;
  const { columns } = agents;
  const terrain = dynamicMap.terrain(layer, team);
  const slots: number[] = [];
  // A door or a link has named their team since, so they have ground of their own.
  const parted: number[] = [];
  for (const slot of pending.header.slots) {
    const isCurrent = columns.order[slot] === order;
    // An agent that is ordered anew every tick gets only fields that are out of date. They are better than none.
    if (!isCurrent && (columns.order[slot] === 0 || columns.routeState[slot] !== ROUTE.interim)) continue;
    const isWanted = serial >= columns.oldestUsefulJob[slot] && columns.isOffGround[slot] === 0;
    if (isWanted && world.terrainOf(slot) === terrain) slots.push(slot);
    else if (isWanted && isCurrent) parted.push(slot);
    else if (isCurrent && columns.flow[slot] === 0 && !agents.routes.has(slot)) requestRoute(world, slot);
  }
  planTogether(world, parted);
  const field = pending.field();
  if (slots.length === 0) {
    field.release(flows.counts);
    return undefined;
  }
  for (const slot of slots) leaveField(world, slot);
  const id = flows.add({
    order,
    goal: pending.header.goal,
    layer,
    team,
    reachesGoal,
    slots,
    followers: slots.length,
    isStale: false,
    field,
  });
  const cost = Math.min(terrain.costAt(anchor.set(field.target.x, field.target.y, 0)), MAX_GROUND_COST);
  const shortfall = anchor.distanceTo(goal.readTuple(pending.header.goal));
  const reach = openRadiusOf(slots.length, pitchFor(columns.radius[slots[0]], orders.styles.of(order).spacing));
  for (const slot of slots) {
    setField(world, slot, id, serial);
    if (columns.order[slot] !== order) continue;
    markPlanned(world, slot, reachesGoal);
    if (columns.arrivalPool[slot] !== 0) continue;
    const lead = APPROACH_RADII * columns.radius[slot] + SECONDS_TO_FIND_DESTINATIONS * columns.speed[slot];
    claimWithin(world, slot, cost * (reach + lead));
    if (columns.destinationState[slot] !== DESTINATION.deferred) continue;
    moveDestination(world, slot, anchor);
    guessFormation(world, slot, shortfall, reach);
  }
  if (pending.lanes) takeLanes(world, pending.header.slots, pending.lanes, id);
  world.planner.plannedCount += slots.length;
  return id;
}

function takeLanes(world: NavigationContext, slots: readonly number[], lanes: Lanes, id: number): void {
  const followLane = storeLanes(world, lanes);
  for (const [member, slot] of slots.entries()) {
    if (hasLane(lanes, member) && world.agents.columns.flow[slot] === id) followLane(slot, member, true);
  }
}
