// Moves each pack toward its target: from afar as one group, and at the last to slots in rings around it.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { isCheapWalk } from '../../navigation/formations/approach.js';
import { hasPlainRoute, moveGoal } from '../../navigation/transitions.js';
import { ROUTE } from '../../state/columns.js';
import { nextTurn, ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { Chaser, MoveBatch } from './batch.js';
import { isPressing, pressOn, reviewProgress } from './chase-progress.js';
import { costsFarMore, isCostly, slideToCheapPlace } from './costly-ground.js';
import { distanceToGoal, isWalking, isWorthRetrying, stopWalking, walkTo } from './legs.js';
import { assignSurroundSlots, type SurroundSlot } from './surround-slots.js';

export const SECONDS_BETWEEN_UPDATES = 0.2;
const UPDATES_BETWEEN_RETRIES = 10;
/** A leg stands until its goal is off by this share of the way that is left, or half the agent's radius. */
const TOLERATED_SHARE = 0.2;
/** A route is bent toward a goal that has moved until that is this share of the way from where it was searched for. */
const BENT_SHARE = 0.5;
/** Chasers within this distance of the outermost ring head for slots. */
const APPROACH = 8;
/** Slots lie where the target will be after this long, or a chaser would brake behind it for ever. */
const SECONDS_OF_LEAD = 0.4;
/** The share of its area that a pack's bodies cover. */
const PACKING = 0.6;
/** Where so many of a pack need a search, those on a field go with them, so that one new field serves all. */
const MIN_SHARE_FOR_ALL = 0.25;

/** A slot lies this share of the range from the target's edge, so that a push does not take its chaser out of range. */
const RANGE_SHARE = 0.6;

/** A chaser that is near its target, and has a straight path to it. */
interface NearChaser extends SurroundSlot {
  readonly chaser: Chaser;
  readonly isTargetLeaving: boolean;
}

const pose = new Pose();
const position = new Vector3();
const ahead = new Vector3();
const aim = new Vector3();
const bend = new Vector3();
const hit = new RayHit();

/** All tasks with one key update in the same tick, so that a pack can share out the slots round its target. */
export function nextUpdate(world: OrdersContext, key: number): number {
  return nextTurn(world, ticksIn(world, SECONDS_BETWEEN_UPDATES), key);
}

export function movePacks(world: OrdersContext, batch: MoveBatch): void {
  for (const [target, joined] of batch.packs) {
    // A chaser whose task has ended since it joined may have begun its next one already.
    const pack = joined.filter(({ slot, serial }) => world.tasks.serialOf(slot) === serial);
    movePack(world, batch, target, pack);
  }
}

/** The radius of the ground that a pack takes up. */
export function spreadOf({ agents: { columns } }: OrdersContext, pack: readonly Chaser[]): number {
  return Math.sqrt(pack.reduce((sum, { slot }) => sum + columns.radius[slot] * columns.radius[slot], 0) / PACKING);
}

function movePack(world: OrdersContext, batch: MoveBatch, target: number, pack: readonly Chaser[]): void {
  const { radius, id } = world.agents.columns;
  const { at } = poseOf(world, target, pose);
  const spread = spreadOf(world, pack);
  // Between the pack's shared updates, only some of its chasers have joined.
  const isWholePack = nextUpdate(world, id[target]) - world.tick === ticksIn(world, SECONDS_BETWEEN_UPDATES);
  const nearby: NearChaser[] = [];
  const travellers: Chaser[] = [];
  for (const chaser of pack) {
    const { slot, range, surrounds } = chaser;
    const distance = currentPosition(world, slot, position).distanceTo(at);
    const gap = distance - radius[slot] - radius[target];
    const isNear = gap <= range + spread + (surrounds ? APPROACH : -radius[slot]);
    const isOutrun = gap > range && isLeftBehind(world, slot, position, pose);
    if (isWholePack && !isOutrun) reviewProgress(world, slot, at, distance, pack.length);
    if (isOutrun || !isNear || !world.terrainOf(slot).raycast(position, at, 0, hit)) {
      if (isWalking(world, slot)) pressOn(world, slot);
      travellers.push(chaser);
    } else if (!surrounds) stopWalking(world, slot);
    else if (isWholePack) nearby.push(nearChaserOf(chaser, position, pose, distance, radius[slot], radius[target]));
    else if (!isWalking(world, slot) && gap > range + spread && isPressing(world, slot)) travellers.push(chaser);
  }
  travel(world, batch, target, at, travellers);
  if (nearby.length > 0) surround(world, target, pose, nearby);
}

/** Whether the target draws away faster than the chaser can go. A slot in a ring is of no use then. */
function isLeftBehind({ agents }: OrdersContext, slot: number, from: Vector3, { at, velocity }: Pose): boolean {
  const awayX = at.x - from.x;
  const awayY = at.y - from.y;
  return velocity.x * awayX + velocity.y * awayY > agents.columns.speed[slot] * lengthOf(awayX, awayY);
}

function nearChaserOf(
  chaser: Chaser,
  from: Vector3,
  { at, velocity }: Pose,
  distance: number,
  radius: number,
  targetRadius: number,
): NearChaser {
  const offsetX = from.x - at.x;
  const offsetY = from.y - at.y;
  const ownRing = targetRadius + radius + RANGE_SHARE * chaser.range;
  const isTargetLeaving = velocity.x * offsetX + velocity.y * offsetY < 0;
  return { chaser, radius, ownRing, distance, offsetX, offsetY, isTargetLeaving, isInFront: false, isPlaced: false };
}

/** Chasers that need a search share one. */
function travel(world: OrdersContext, batch: MoveBatch, target: number, at: Vector3, chasers: readonly Chaser[]): void {
  const { flow } = world.agents.columns;
  const searching: number[] = [];
  const onField: number[] = [];
  for (const { slot } of chasers) if (!headFor(world, slot, at, searching) && flow[slot] !== 0) onField.push(slot);
  if (searching.length === 0) return;
  for (const slot of searching.length >= MIN_SHARE_FOR_ALL * onField.length ? searching.concat(onField) : searching) {
    at.write(world.tasks.columns.plannedFor, slot * VECTOR_SIZE);
    batch.joinGroupMove(-1 - target, slot, at);
  }
}

function surround(world: OrdersContext, target: number, { at, velocity }: Pose, nearby: NearChaser[]): void {
  const radius = world.agents.columns.radius[target];
  world.terrainOf(target).slide(ahead.copy(at), velocity.x * SECONDS_OF_LEAD, velocity.y * SECONDS_OF_LEAD, radius);
  assignSurroundSlots(nearby);
  const front = nearby.filter(({ isInFront }) => isInFront);
  // With few in range it is not the pack that bars the way, and whoever does may go at any time.
  const isFrontThin = 2 * front.filter(({ chaser }) => world.tasks.isInRange(chaser.slot)).length < front.length;
  for (const near of nearby) {
    const { slot } = near.chaser;
    if (isFrontThin && near.isInFront && !world.tasks.isInRange(slot)) pressOn(world, slot);
    const isDone = near.isPlaced && (!near.isInFront || (world.tasks.isInRange(slot) && !near.isTargetLeaving));
    // A lead on a target that comes nearer would send the chaser backward, and two that chase each other across the map.
    const centre = near.isTargetLeaving ? ahead : at;
    if (!isPressing(world, slot) || !takeSlot(world, near, centre, isDone)) stopWalking(world, slot);
  }
}

/** Returns false if the chaser does better to stay. One that `isDone` moves only to get off costly ground. */
function takeSlot(world: OrdersContext, near: NearChaser, centre: Vector3, isDone: boolean): boolean {
  const { radius } = near;
  const { slot } = near.chaser;
  const terrain = world.terrainOf(slot);
  currentPosition(world, slot, position);
  if (isDone && !isCostly(terrain, position)) return false;
  if (!terrain.nearest(centre, radius, radius + 1, undefined, aim)) return !isDone;
  // All whose slots are turned would crowd at the edge of the costly ground.
  const isContent = slideToCheapPlace(terrain, position, aim, near) && world.tasks.isInRange(slot);
  if ((isDone || isContent) && !costsFarMore(terrain, position, aim)) return false;
  headFor(world, slot, aim, undefined);
  return true;
}

/**
 * Keeps an agent bound for a goal that moves, and searches only if it must. Given `searching`, it is added to that
 * in place of a search of its own. Returns whether anything was changed.
 */
export function headFor(world: OrdersContext, slot: number, goal: Vector3, searching: number[] | undefined): boolean {
  const { radius, routeState } = world.agents.columns;
  const distance = currentPosition(world, slot, position).distanceTo(goal);
  const isAimed = distanceToGoal(world, slot, goal) <= Math.max(radius[slot] / 2, TOLERATED_SHARE * distance);
  if (isWalking(world, slot)) {
    if (isAimed || routeState[slot] === ROUTE.interim) return false;
  } else if (distance <= radius[slot] / 2 || (isAimed && isAsNearAsItGets(world, slot))) {
    return false;
  }
  const isStraight = distance <= MAX_SHORTCUT && world.terrainOf(slot).raycast(position, goal, radius[slot], hit);
  if (
    isStraight &&
    world.agents.routes.countAhead(slot) === 1 &&
    hasPlainRoute(world, slot) &&
    isCheapWalk(world.terrainOf(slot), position, goal)
  ) {
    moveGoal(world, slot, goal);
    return true;
  }
  if (!isStraight && bendRoute(world, slot, goal, distance)) return true;
  if (searching && !isStraight) {
    searching.push(slot);
  } else {
    goal.write(world.tasks.columns.plannedFor, slot * VECTOR_SIZE);
    walkTo(world, [slot], goal);
  }
  return true;
}

function isAsNearAsItGets(world: OrdersContext, slot: number): boolean {
  const legOutcome = world.tasks.legOutcomeOf(slot);
  if (legOutcome === undefined) return false;
  const period = ticksIn(world, SECONDS_BETWEEN_UPDATES);
  if ((Math.floor(world.tick / period) + world.tasks.serialOf(slot)) % UPDATES_BETWEEN_RETRIES !== 0) return true;
  // A chaser that stopped behind others may find that they have moved.
  return !isWorthRetrying(world, slot) && !(legOutcome === 'arrived' && isPressing(world, slot));
}

/** Moves only the end of the route, if its last bend sees the new goal. */
function bendRoute(world: OrdersContext, slot: number, goal: Vector3, distance: number): boolean {
  const { columns, routes } = world.agents;
  const count = routes.countAhead(slot);
  if (
    !hasPlainRoute(world, slot) ||
    count < 2 ||
    bend.read(world.tasks.columns.plannedFor, slot * VECTOR_SIZE).distanceTo(goal) > BENT_SHARE * distance
  )
    return false;
  const vectors = routes.waypointsAhead(slot);
  if (!world.terrainOf(slot).raycast(bend.read(vectors, (count - 2) * VECTOR_SIZE), goal, columns.radius[slot], hit))
    return false;
  moveGoal(world, slot, hit.at);
  return true;
}
