// Takes all who are after one agent toward it: from afar as one group, and at the last to posts in rings around it.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { isCheapWay } from '../../navigation/formations/approach.js';
import { hasPlainRoute, moveGoal } from '../../navigation/transitions.js';
import { ROUTE } from '../../state/columns.js';
import type { Task } from '../../state/task-table.js';
import { nextTurn, ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import { distanceToGoal, isWalking, isWorthRetrying, stopWalking, walkTo, walkTogether } from './legs.js';
import { isPressing, pressOn, reviewPatience } from './patience.js';
import { findPosts, type Post } from './posts.js';

const SECONDS_BETWEEN_LOOKS = 0.2;
const LOOKS_BETWEEN_RETRIES = 10;
/** A leg stands until its goal is off by this share of the way that is left, or half the agent's radius. */
const TOLERATED_SHARE = 0.2;
/** A route is bent toward a goal that has moved until that is this share of the way from where it was searched for. */
const BENT_SHARE = 0.5;
/** Those within this of the outermost ring make for posts. */
const APPROACH = 8;
/** Posts lie where the target will be after this long, or a hunter would brake behind it for ever. */
const SECONDS_OF_LEAD = 0.4;
/** The share of the ground that a pack covers. */
const PACKING = 0.6;
/** Where so many of a pack need a search, those on a field go with them, so that one new field serves all. */
const MIN_SHARE_FOR_ALL = 0.25;

/** A post lies this share of the range from the target's edge, so that a push does not take its hunter out of range. */
const RANGE_SHARE = 0.6;

interface Hunter {
  readonly slot: number;
  readonly task: Task;
  readonly range: number;
  readonly surrounds: boolean;
}

/** One that is near its target, and has a straight way to it. */
interface Closer extends Post {
  readonly hunter: Hunter;
  readonly isTargetLeaving: boolean;
}

/** By the slot of their target. It is empty between ticks. */
const packs = new Map<number, Hunter[]>();

const pose = new Pose();
const position = new Vector3();
const ahead = new Vector3();
const aim = new Vector3();
const bend = new Vector3();
const hit = new RayHit();

/** All who look at one thing do so in the same tick, so that they can share out the ground round it. */
export function nextLook(world: OrdersContext, key: number): number {
  return nextTurn(world, ticksIn(world, SECONDS_BETWEEN_LOOKS), key);
}

/** It sets off with the rest of the pack, once all have been heard. One that does not surround only keeps up. */
export function closeInOn(target: number, slot: number, task: Task, range: number, surrounds: boolean): void {
  const hunter = { slot, task, range, surrounds };
  const pack = packs.get(target);
  if (pack === undefined) packs.set(target, [hunter]);
  else pack.push(hunter);
}

export function movePacks(world: OrdersContext): void {
  for (const [target, heard] of packs) {
    // One whose task has ended since it was heard may have the next in hand already.
    const pack = heard.filter(({ slot, task }) => world.tasks.of(slot) === task);
    movePack(world, target, pack);
  }
}

export function forgetPacks(): void {
  if (packs.size > 0) packs.clear();
}

function movePack(world: OrdersContext, target: number, pack: readonly Hunter[]): void {
  const { radius, id } = world.agents.columns;
  const { at } = poseOf(world, target, pose);
  const spread = Math.sqrt(pack.reduce((sum, { slot }) => sum + radius[slot] * radius[slot], 0) / PACKING);
  // Out of turn, only some of the pack have been heard.
  const isWholePack = nextLook(world, id[target]) - world.tick === ticksIn(world, SECONDS_BETWEEN_LOOKS);
  const closers: Closer[] = [];
  const travellers: Hunter[] = [];
  for (const hunter of pack) {
    const { slot, task, range, surrounds } = hunter;
    const distance = currentPosition(world, slot, position).distanceTo(at);
    const gap = distance - radius[slot] - radius[target];
    const isNear = gap <= range + spread + (surrounds ? APPROACH : -radius[slot]);
    const isOutrun = gap > range && isLeftBehind(world, slot);
    if (isWholePack && !isOutrun) reviewPatience(world, slot, task, at, distance, pack.length);
    if (isOutrun || !isNear || !world.terrainOf(slot).raycast(position, at, 0, hit)) {
      if (isWalking(world, slot)) pressOn(world, task);
      travellers.push(hunter);
    } else if (!surrounds) stopWalking(world, slot);
    else if (isWholePack) closers.push(closerOf(hunter, distance, radius[slot], radius[target]));
    else if (!isWalking(world, slot) && gap > range + spread && isPressing(world, task)) travellers.push(hunter);
  }
  travel(world, target, travellers);
  if (closers.length > 0) surround(world, target, closers);
}

/** Whether the target in `pose` draws away from a hunter at `position` faster than that can go. It has no use for a post then. */
function isLeftBehind({ agents }: OrdersContext, slot: number): boolean {
  const { at, velocity } = pose;
  const awayX = at.x - position.x;
  const awayY = at.y - position.y;
  return velocity.x * awayX + velocity.y * awayY > agents.columns.speed[slot] * lengthOf(awayX, awayY);
}

/** For a hunter at `position`, and a target in `pose`. */
function closerOf(hunter: Hunter, distance: number, radius: number, targetRadius: number): Closer {
  const { at, velocity } = pose;
  const offsetX = position.x - at.x;
  const offsetY = position.y - at.y;
  const ownRing = targetRadius + radius + RANGE_SHARE * hunter.range;
  const isTargetLeaving = velocity.x * offsetX + velocity.y * offsetY < 0;
  return { hunter, radius, ownRing, distance, offsetX, offsetY, isTargetLeaving, isInFront: false, isPlaced: false };
}

/** Toward the target in `pose`. Those who need a search share one. */
function travel(world: OrdersContext, target: number, hunters: readonly Hunter[]): void {
  const { flow } = world.agents.columns;
  const searching: number[] = [];
  const onField: number[] = [];
  for (const { slot, task } of hunters)
    if (!headFor(world, slot, task, pose.at, searching) && flow[slot] !== 0) onField.push(slot);
  if (searching.length === 0) return;
  for (const slot of searching.length >= MIN_SHARE_FOR_ALL * onField.length ? searching.concat(onField) : searching) {
    pose.at.writeTuple((world.tasks.of(slot) as Task).plannedFor);
    walkTogether(slot, pose.at, -1 - target);
  }
}

function surround(world: OrdersContext, target: number, closers: Closer[]): void {
  const { at, velocity } = pose;
  const radius = world.agents.columns.radius[target];
  world.terrainOf(target).slide(ahead.copy(at), velocity.x * SECONDS_OF_LEAD, velocity.y * SECONDS_OF_LEAD, radius);
  findPosts(closers);
  const front = closers.filter(({ isInFront }) => isInFront);
  // With few in range it is not the pack that bars the way, and whoever does may go at any time.
  const isFrontThin = 2 * front.filter(({ hunter }) => hunter.task.isInRange).length < front.length;
  for (const closer of closers) {
    const { slot, task } = closer.hunter;
    if (isFrontThin && closer.isInFront && !task.isInRange) pressOn(world, task);
    const isDone = closer.isPlaced && (!closer.isInFront || (task.isInRange && !closer.isTargetLeaving));
    if (isDone || !isPressing(world, task)) stopWalking(world, slot);
    else takePost(world, closer);
  }
}

function takePost(
  world: OrdersContext,
  { hunter: { slot, task }, radius, offsetX, offsetY, isTargetLeaving }: Closer,
): void {
  const terrain = world.terrainOf(slot);
  // A lead on one that comes nearer would send the hunter backward, and two who chase each other across the map.
  if (!terrain.nearest(isTargetLeaving ? ahead : pose.at, radius, radius + 1, undefined, aim)) return;
  terrain.slide(aim, offsetX, offsetY, radius);
  headFor(world, slot, task, aim, undefined);
}

/**
 * Keeps an agent bound for a goal that moves, and searches only if it must. Given `searching`, it is added to that
 * in place of a search of its own. Returns whether anything was changed.
 */
export function headFor(
  world: OrdersContext,
  slot: number,
  task: Task,
  goal: Vector3,
  searching: number[] | undefined,
): boolean {
  const { radius, routeState } = world.agents.columns;
  const distance = currentPosition(world, slot, position).distanceTo(goal);
  const isAimed = distanceToGoal(world, slot, goal) <= Math.max(radius[slot] / 2, TOLERATED_SHARE * distance);
  if (isWalking(world, slot)) {
    if (isAimed || routeState[slot] === ROUTE.interim) return false;
  } else if (distance <= radius[slot] / 2 || (isAimed && isAsNearAsItGets(world, slot, task))) {
    return false;
  }
  const isStraight = distance <= MAX_SHORTCUT && world.terrainOf(slot).raycast(position, goal, radius[slot], hit);
  if (
    isStraight &&
    world.agents.routes.countAhead(slot) === 1 &&
    hasPlainRoute(world, slot) &&
    isCheapWay(world.terrainOf(slot), position, goal)
  ) {
    moveGoal(world, slot, goal);
    return true;
  }
  if (!isStraight && bendRoute(world, slot, task, goal, distance)) return true;
  if (searching && !isStraight) {
    searching.push(slot);
  } else {
    goal.writeTuple(task.plannedFor);
    walkTo(world, slot, task, goal);
  }
  return true;
}

function isAsNearAsItGets(world: OrdersContext, slot: number, task: Task): boolean {
  const { legOutcome, serial } = task;
  if (legOutcome === undefined) return false;
  const period = ticksIn(world, SECONDS_BETWEEN_LOOKS);
  if ((Math.floor(world.tick / period) + serial) % LOOKS_BETWEEN_RETRIES !== 0) return true;
  // One that came up behind its fellows may find that they have made room.
  return !isWorthRetrying(world, slot, task) && !(legOutcome === 'arrived' && isPressing(world, task));
}

/** Moves only the end of the route, if its last bend sees the new goal. */
function bendRoute(world: OrdersContext, slot: number, task: Task, goal: Vector3, distance: number): boolean {
  const { columns, routes } = world.agents;
  const count = routes.countAhead(slot);
  if (
    !hasPlainRoute(world, slot) ||
    count < 2 ||
    bend.readTuple(task.plannedFor).distanceTo(goal) > BENT_SHARE * distance
  )
    return false;
  const vectors = routes.waypointsAhead(slot);
  if (!world.terrainOf(slot).raycast(bend.read(vectors, (count - 2) * VECTOR_SIZE), goal, columns.radius[slot], hit))
    return false;
  moveGoal(world, slot, hit.at);
  return true;
}
