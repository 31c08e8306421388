// Goals that others stand on. An agent stops beside them, and those who come to one goal by separate orders, as to a
// rally point, each go round to where the crowd is thinnest.

import { cosine, lengthOf } from '../../core/geometry.js';
import { RayHit } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { bodiesAround, type Neighbour, overlaps } from '../body/free-ground.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../state/columns.js';
import { claimWithin, setDestination } from './destination.js';
import { isCheapWalk } from './formations/approach.js';
import type { NavigationContext } from './system.js';
import { cancelRequest, markPlanned, outdatePlans, setDetourState, setRoute, takeUpRoute } from './transitions.js';

/** The share of the ground that those cover who have come to one goal by separate orders. */
export const PACKING = 0.5;
/** An agent picks its place from this many radii outside the crowd, in time to turn aside. */
const APPROACH_RADII = 8;
/** Each newcomer goes through the whole crowd once. Nobody sees the shape of a larger one change, so they stop behind it. */
const MAX_RALLIED = 512;
/** When more than this many come at once, and more than have settled, they flow round each other without help. */
const MAX_COMING = 32;
/** Those on their way are told of a crowd as it grows: of each early member, and then after so many. */
const SETTLED_BETWEEN_NOTICES = 8;
/** An agent walks 1 further round for a place that is this much nearer to the goal. */
const DEPTH_PER_WALK = 0.08;
/** A gap is a place only if it is so many radii deep. A smaller one is a hole in the crowd, with no way in. */
const MIN_GAP_RADII = 3;
/** Places lie this many radii clear of other bodies, and the way round this many. */
const PLACE_MARGIN_RADII = 0.2;
const WAY_MARGIN_RADII = 1.5;
const HALF_TURN_STEPS = 10;
const STEP_ANGLE = Math.PI / HALF_TURN_STEPS;
/** Further from its goal than this, an agent is held up by something else than those who stand on it. */
const MAX_BESIDE = 32;

const position = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

/** One direction from the goal, so many steps round from the agent's own side, and how far out there is space. */
interface Bearing {
  readonly steps: number;
  readonly x: number;
  readonly y: number;
  readonly depth: number;
}

/** Whether the agent is as near to the end of its route as those let it who stand there. `isStalled` counts idle friends too. */
export function isBesideTakenEnd(world: NavigationContext, slot: number, isStalled: boolean): boolean {
  const { agents } = world;
  const { order, isDriven, holding, slowing, team, radius } = agents.columns;
  if (agents.routes.countAhead(slot) !== 1 || isPursuing(world, slot)) return false;
  const distance = agents.storedPosition(slot, position).distanceTo(agents.routes.lastOf(slot, goal));
  const stays = ({ slot: other }: Neighbour): boolean =>
    slowing[other] === 1 ||
    (order[other] === 0 && isDriven[other] === 0 && (isStalled || holding[other] === 1 || team[other] !== team[slot]));
  if (
    distance > MAX_BESIDE ||
    !bodiesAround(world, slot, goal, 0).some((body) => stays(body) && overlaps(world, slot, goal, body))
  )
    return false;
  const bodies = bodiesAround(world, slot, goal, distance).filter(stays);
  return distance <= bearingOf(bodies, 0, radius[slot]).depth + radius[slot];
}

/** Has an agent that goes alone to a goal where others have settled reviewed as it comes near them, unless that is `within` or further. */
export function watchForCrowd(world: NavigationContext, slot: number, within = Infinity): void {
  const { agents } = world;
  const { goalKey, destinationState, radius } = agents.columns;
  if (destinationState[slot] !== DESTINATION.goal) return;
  const count = agents.settledAt(goalKey[slot]);
  if (count === 0 || count > MAX_RALLIED || isPursuing(world, slot)) return;
  const reach = radius[slot] * (Math.sqrt((count + SETTLED_BETWEEN_NOTICES) / PACKING) + APPROACH_RADII);
  if (reach < within) claimWithin(world, slot, reach);
}

/** For an agent that has just settled. One alone is no crowd yet, and is by far the commonest. */
export function announceCrowd(world: NavigationContext, slot: number): void {
  const { goalKey, order, bestRemaining } = world.agents.columns;
  const key = goalKey[slot];
  const count = world.agents.settledAt(key);
  if (count < 2 || count > MAX_RALLIED || (count > 2 && count % SETTLED_BETWEEN_NOTICES !== 0)) return;
  for (let other = goalKey.indexOf(key); other >= 0; other = goalKey.indexOf(key, other + 1))
    // Those who are in the thick of it already have had their turn.
    if (order[other] !== 0) watchForCrowd(world, other, bestRemaining[other]);
}

/** For an agent on the last leg of its route. Returns whether it has been given a place of its own, and the way there. */
export function joinCrowd(world: NavigationContext, slot: number): boolean {
  const { agents, orders } = world;
  const { claimsWithin, destinationState, routeState, nextPassage, updateMode, hasBody, radius } = agents.columns;
  if (claimsWithin[slot] === 0 || destinationState[slot] !== DESTINATION.goal) return false;
  if (routeState[slot] !== ROUTE.arrives || nextPassage[slot] !== 0) return false;
  const range = 2 * claimsWithin[slot];
  claimWithin(world, slot, 0);
  if (updateMode[slot] === UPDATE_MODE.onRails || hasBody[slot] === 0 || orders.queueOf(slot).length > 0) return false;
  agents.routes.lastOf(slot, goal);
  const bodies =
    agents.storedPosition(slot, position).distanceTo(goal) > radius[slot] && crowdAround(world, slot, range);
  if (!bodies) return false;
  const bearings = Array.from({ length: 2 * HALF_TURN_STEPS + 1 }, (_, index) =>
    bearingOf(bodies, index - HALF_TURN_STEPS, radius[slot]),
  );
  const costOf = ({ depth, steps }: Bearing): number => depth * (1 + DEPTH_PER_WALK * STEP_ANGLE * Math.abs(steps));
  for (const bearing of [...bearings].sort((first, second) => costOf(first) - costOf(second))) {
    if (bearing.depth === 0) return false;
    const way = wayRound(world, slot, bearings, bearing);
    if (!way) continue;
    goRound(world, slot, way, bearing.depth);
    return true;
  }
  return false;
}

/** A chaser's goal is where its target stands, and its task says where it is to stop. */
function isPursuing({ tasks }: NavigationContext, slot: number): boolean {
  const spec = tasks.specOf(slot);
  return spec !== undefined && (tasks.targetOf(slot) !== undefined || ('target' in spec && spec.target !== undefined));
}

/** Those who stand round `goal`, and the places of those who are going to. Nothing if too many are coming. */
function crowdAround(world: NavigationContext, slot: number, range: number): Neighbour[] | undefined {
  const { order, goalKey, destinationState, destination, height } = world.agents.columns;
  const bodies: Neighbour[] = [];
  let coming = 0;
  for (const body of bodiesAround(world, slot, goal, range)) {
    const other = body.slot;
    if (order[other] !== 0 && goalKey[other] !== goalKey[slot]) continue;
    if (order[other] !== 0) coming++;
    if (order[other] !== 0 && destinationState[other] !== DESTINATION.own) continue;
    if (order[other] !== 0) body.at.read(destination, other * VECTOR_SIZE);
    const isLevel =
      Math.abs(body.at.height - goal.height) < height[slot] + lengthOf(body.at.x - goal.x, body.at.y - goal.y);
    if (isLevel) bodies.push(body);
  }
  return coming <= Math.max(MAX_COMING, world.agents.settledAt(goalKey[slot])) ? bodies : undefined;
}

/** From `goal`, turned from the direction of `position`. Its depth is that of the first gap between the bodies. */
function bearingOf(bodies: readonly Neighbour[], steps: number, radius: number): Bearing {
  const distance = lengthOf(position.x - goal.x, position.y - goal.y);
  const [ownX, ownY] = distance > 0 ? [(position.x - goal.x) / distance, (position.y - goal.y) / distance] : [1, 0];
  const along = cosine(Math.abs(steps) * STEP_ANGLE);
  const across = Math.sign(steps) * Math.sqrt(Math.max(0, 1 - along * along));
  const [x, y] = [ownX * along - ownY * across, ownY * along + ownX * across];
  const spans: [number, number][] = [];
  for (const { at, contact } of bodies) {
    const ahead = (at.x - goal.x) * x + (at.y - goal.y) * y;
    const aside = (at.y - goal.y) * x - (at.x - goal.x) * y;
    const reach = contact + PLACE_MARGIN_RADII * radius;
    if (Math.abs(aside) >= reach) continue;
    const half = Math.sqrt(reach * reach - aside * aside);
    if (ahead + half > 0) spans.push([ahead - half, ahead + half]);
  }
  let depth = 0;
  for (const [from, to] of spans.sort(([first], [second]) => first - second))
    if (from < depth + MIN_GAP_RADII * radius) depth = Math.max(depth, to);
  return { steps, x, y, depth };
}

/** The waypoints round the crowd to the place on a bearing, unless walls or costly ground are in the way. */
function wayRound(
  world: NavigationContext,
  slot: number,
  bearings: readonly Bearing[],
  chosen: Bearing,
): Vector3[] | undefined {
  const terrain = world.terrainOf(slot);
  const radius = world.agents.columns.radius[slot];
  const way: Vector3[] = [];
  const reaches = ({ x, y }: Bearing, depth: number): boolean => {
    const from = way[way.length - 1] ?? position;
    const to = new Vector3(goal.x + x * depth, goal.y + y * depth, from.height);
    terrain.raycast(from, to, radius, hit);
    way.push(to.copy(hit.at));
    return hit.fraction === 1 && isCheapWalk(terrain, from, to);
  };
  const side = Math.sign(chosen.steps);
  // The first steps round are cut, since the agent comes from further out.
  for (let steps = 3; steps < Math.abs(chosen.steps); steps++) {
    const index = HALF_TURN_STEPS + side * steps;
    const depth = Math.max(bearings[index - 1].depth, bearings[index].depth, bearings[index + 1].depth);
    if (!reaches(bearings[index], depth + WAY_MARGIN_RADII * radius)) return undefined;
  }
  if (!reaches(chosen, chosen.depth)) return undefined;
  const place = way[way.length - 1];
  return terrain.raycast(goal, place, 0, hit) && isCheapWalk(terrain, goal, place) ? way : undefined;
}

function goRound(world: NavigationContext, slot: number, way: readonly Vector3[], depth: number): void {
  const points = new Float64Array(way.length * VECTOR_SIZE);
  for (const [index, point] of way.entries()) point.write(points, index * VECTOR_SIZE);
  const place = { at: way[way.length - 1].toTuple(), state: DESTINATION.own, shortfall: 0, radius: depth, pool: 0 };
  setDestination(world, slot, place, world.dynamicMap.version);
  cancelRequest(world, slot);
  outdatePlans(world, slot);
  setRoute(world, slot, points, 0, points.length);
  takeUpRoute(world, slot, world.planner.lastSerial + 1);
  markPlanned(world, slot, true);
  // Or it would cut the bends, which are round bodies and not walls.
  setDetourState(world, slot, 'followed');
}
