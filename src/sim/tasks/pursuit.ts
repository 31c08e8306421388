// Takes all who are after one agent toward it: from afar as one group, and at the last to posts in rings around it.
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit } from '../../nav/terrain.js';
import { PLACE, ROUTE } from '../agents/columns.js';
import { Pose, placeOf, poseOf } from '../lod/pose.js';
import { LONGEST_LOOK, moveGoal } from '../orders/moves.js';
import { ticksIn } from '../world/units.js';
import type { World } from '../world/world.js';
import { distanceToGoal, isWalking, stopWalking, walkTo, walkTogether } from './legs.js';
import { findPosts, type Hunter } from './posts.js';
import type { Task } from './task-book.js';

const SECONDS_BETWEEN_LOOKS = 0.2;
const LOOKS_BETWEEN_RETRIES = 10;
/** A leg stands until its goal is off by this share of the way that is left, or half the agent's radius. */
const TOLERATED_SHARE = 0.15;
/** A route is bent toward a goal that has moved until that is this share of the way from where it was searched for. */
const BENT_SHARE = 0.5;
/** Those within this of the outermost ring make for posts. */
const APPROACH = 8;
/** Posts lie where the target will be after this long, or a hunter would brake behind it for ever. */
const SECONDS_OF_LEAD = 0.4;
/** The share of the ground that a pack covers. */
const PACKING = 0.6;
/** Where so many of a pack need a search, those on a field go with them, so that one new field serves all. */
const LEAST_SHARE_FOR_ALL = 0.25;

/** By the slot of their target. It is empty between ticks. */
const packs = new Map<number, Hunter[]>();

const pose = new Pose();
const position = new Spot();
const centre = new Spot();
const aim = new Spot();
const bend = new Spot();
const hit = new RayHit();

/** All who look at one thing do so in the same tick, so that they can share out the ground round it. */
export function nextLook(world: World, key: number): number {
  const period = ticksIn(world, SECONDS_BETWEEN_LOOKS);
  return world.tick + period - ((world.tick + key) % period);
}

/** It sets off with the rest of the pack, once all have been heard. One that does not surround only keeps up. */
export function closeInOn(target: number, slot: number, range: number, surrounds: boolean): void {
  const hunter = { slot, range, surrounds, offsetX: 0.5, offsetY: 0.5, distance: 0.5, mayRest: false };
  const pack = packs.get(target);
  if (pack === undefined) packs.set(target, [hunter]);
  else pack.push(hunter);
}

export function movePacks(world: World): void {
  for (const [target, pack] of packs)
    movePack(
      world,
      target,
      pack.filter(({ slot }) => world.tasks.of(slot) !== undefined),
    );
  if (packs.size > 0) packs.clear();
}

function movePack(world: World, target: number, pack: readonly Hunter[]): void {
  const { agents, tasks } = world;
  const { radius, flow, id } = agents.columns;
  const { at, velocity } = poseOf(world, target, pose);
  const spread = Math.sqrt(pack.reduce((sum, { slot }) => sum + radius[slot] * radius[slot], 0) / PACKING);
  const closing: Hunter[] = [];
  const searching: number[] = [];
  const onField: number[] = [];
  for (const hunter of pack) {
    const { slot, range, surrounds } = hunter;
    hunter.distance = placeOf(world, slot, position).distanceTo(at);
    hunter.offsetX = position.x - at.x;
    hunter.offsetY = position.y - at.y;
    const gap = hunter.distance - radius[slot] - radius[target];
    const isNear = gap <= range + spread + (surrounds ? APPROACH : -radius[slot]);
    if (isNear && world.terrainOf(slot).raycast(position, at, 0, hit)) {
      if (surrounds) closing.push(hunter);
      else stopWalking(world, slot);
    } else if (!headFor(world, slot, tasks.of(slot) as Task, at, searching) && flow[slot] !== 0) {
      onField.push(slot);
    }
  }
  if (searching.length >= LEAST_SHARE_FOR_ALL * onField.length && searching.length > 0)
    for (const slot of onField) searching.push(slot);
  for (const slot of searching) {
    (tasks.of(slot) as Task).plannedFor = at.toTuple();
    walkTogether(slot, at, -1 - target);
  }
  centre.copy(at);
  world.terrainOf(target).slide(centre, velocity.x * SECONDS_OF_LEAD, velocity.y * SECONDS_OF_LEAD, radius[target]);
  // Out of turn, only some of the pack have been heard.
  const isWholePack = nextLook(world, id[target]) - world.tick === ticksIn(world, SECONDS_BETWEEN_LOOKS);
  if (isWholePack) findPosts(closing, radius, radius[target]);
  for (const hunter of closing) {
    if (hunter.mayRest) stopWalking(world, hunter.slot);
    else if (isWholePack) takePost(world, hunter);
    else if (
      !isWalking(world, hunter.slot) &&
      hunter.distance > hunter.range + spread + radius[target] + radius[hunter.slot]
    )
      headFor(world, hunter.slot, tasks.of(hunter.slot) as Task, at, undefined);
  }
}

function takePost(world: World, { slot, offsetX, offsetY }: Hunter): void {
  const terrain = world.terrainOf(slot);
  const radius = world.agents.columns.radius[slot];
  if (!terrain.nearest(centre, radius, radius + 1, undefined, aim)) return;
  terrain.slide(aim, offsetX, offsetY, radius);
  headFor(world, slot, world.tasks.of(slot) as Task, aim, undefined);
}

/**
 * Keeps an agent bound for a goal that moves, and searches only if it must. Given `searching`, it is added to that
 * in place of a search of its own. Returns whether anything was changed.
 */
export function headFor(world: World, slot: number, task: Task, goal: Spot, searching: number[] | undefined): boolean {
  const { radius, routeState } = world.agents.columns;
  const distance = placeOf(world, slot, position).distanceTo(goal);
  const isAimed = distanceToGoal(world, slot, goal) <= Math.max(radius[slot] / 2, TOLERATED_SHARE * distance);
  if (isWalking(world, slot)) {
    if (isAimed || routeState[slot] === ROUTE.interim) return false;
  } else if (distance <= radius[slot] / 2 || (isAimed && isAsNearAsItGets(world, task))) {
    return false;
  }
  const isStraight = distance <= LONGEST_LOOK && world.terrainOf(slot).raycast(position, goal, radius[slot], hit);
  if (!isStraight && bendRoute(world, slot, task, goal, distance)) return true;
  if (searching && !isStraight) {
    searching.push(slot);
  } else {
    task.plannedFor = goal.toTuple();
    walkTo(world, slot, task, goal);
  }
  return true;
}

/** A way may have opened since its leg ended short, so it tries again now and then. */
function isAsNearAsItGets(world: World, { legOutcome, serial }: Task): boolean {
  const period = ticksIn(world, SECONDS_BETWEEN_LOOKS);
  const isTimeToRetry = (Math.floor(world.tick / period) + serial) % LOOKS_BETWEEN_RETRIES === 0;
  return legOutcome !== undefined && !isTimeToRetry;
}

/** Moves only the end of the route, if its last bend sees the new goal. */
function bendRoute(world: World, slot: number, task: Task, goal: Spot, distance: number): boolean {
  const { columns, routes } = world.agents;
  const count = routes.countAhead(slot);
  const isPlain =
    columns.routeState[slot] === ROUTE.arrives &&
    columns.placeState[slot] === PLACE.goal &&
    columns.nextPassage[slot] === 0;
  if (!isPlain || count < 2 || bend.read(task.plannedFor, 0).distanceTo(goal) > BENT_SHARE * distance) return false;
  const spots = routes.copyAhead(slot, new Float64Array(count * SPOT_SIZE), 0);
  if (!world.terrainOf(slot).raycast(bend.read(spots, (count - 2) * SPOT_SIZE), goal, columns.radius[slot], hit))
    return false;
  moveGoal(world, slot, hit.at);
  return true;
}
