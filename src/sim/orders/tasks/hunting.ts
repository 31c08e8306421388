// The tasks that go after other agents.
import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { markInCombat } from '../../lod/tiers.js';
import { canSee, memoryTicksOf, perceive, seenEnemyOf } from '../../perception/sight.js';
import { NOBODY, orderOfTask, type Task } from '../../state/task-table.js';
import { lengthOr, mapPointOf } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { move } from './journeys.js';
import {
  distanceToGoal,
  isWalking,
  isWorthRetrying,
  stopWalking,
  type TaskResult,
  walkTo,
  walkTogether,
} from './legs.js';
import { closeInOn, headFor, nextLook } from './pursuit.js';

const DEFAULT_RANGE = 0.5;
const DEFAULT_FOLLOWING_RANGE = 2;
const DEFAULT_LEASH = 12;
/** A hunter is in range from this many of its radii beyond it, so that a range of 0 can be met. */
const ENTERING_RADII = 0.125;
/** It stays so until the gap is this many times the range, and so many radii more. */
const RANGE_STRETCH = 1.2;
const LEAVING_RADII = 0.25;
/** A guard counts as at its post within this many radii. */
const POST_RADII = 3;
const GUARD = { watching: 0, returning: 1 } as const;

const position = new Vector3();
const quarry = new Vector3();
const post = new Vector3();

export function chase(world: OrdersContext, slot: number, task: Task<TaskOf<'chase'>>): TaskResult {
  const { target, range, giveUpAt, bySight = false, until } = task.spec;
  if (task.target === NOBODY) aimAt(world, task, target);
  if (!hunt(world, slot, task, lengthOr(world, range, DEFAULT_RANGE), bySight)) return 'targetLost';
  if (until && task.isInRange) return 'arrived';
  return position.distanceTo(quarry) > lengthOr(world, giveUpAt, Infinity) ? 'targetLost' : nextLook(world, target);
}

export function follow(world: OrdersContext, slot: number, task: Task<TaskOf<'follow'>>): TaskResult {
  const leader = world.agents.slotOf(task.spec.target);
  if (leader === undefined) return 'targetLost';
  closeInOn(leader, slot, task, lengthOr(world, task.spec.range, DEFAULT_FOLLOWING_RANGE), false);
  return nextLook(world, task.spec.target);
}

export function attackMove(world: OrdersContext, slot: number, task: Task<TaskOf<'attackMove'>>): TaskResult {
  const range = lengthOr(world, task.spec.range, DEFAULT_RANGE);
  if (task.target !== NOBODY && !fight(world, slot, task, range)) breakOff(world, slot, task);
  if (task.target === NOBODY && engage(world, slot, task)) fight(world, slot, task, range);
  if (task.target !== NOBODY) return nextLook(world, task.target);
  const result = move(world, slot, task);
  return typeof result === 'string' ? result : nextLook(world, slot);
}

export function guard(world: OrdersContext, slot: number, task: Task<TaskOf<'guard'>>): TaskResult {
  const { agents } = world;
  const { at, target } = task.spec;
  const ward = target === undefined ? undefined : agents.slotOf(target);
  if (target !== undefined && ward === undefined) return 'targetLost';
  if (ward !== undefined) currentPosition(world, ward, post);
  else if (at) mapPointOf(world, at, post);
  else post.readTuple(task.anchor);
  const leash = lengthOr(world, task.spec.leash, DEFAULT_LEASH);
  const away = currentPosition(world, slot, position).distanceTo(post);
  if (task.phase === GUARD.returning && (away < leash / 2 || task.legOutcome)) task.phase = GUARD.watching;
  if (task.target === NOBODY && task.phase === GUARD.watching) engage(world, slot, task, post, leash);
  if (task.target !== NOBODY) {
    const range = lengthOr(world, task.spec.range, DEFAULT_RANGE);
    if (away <= leash && isWithin(world, task.target, post, leash + range) && fight(world, slot, task, range))
      return nextLook(world, task.target);
    breakOff(world, slot, task);
    task.phase = GUARD.returning;
  }
  if (ward !== undefined) {
    closeInOn(ward, slot, task, DEFAULT_FOLLOWING_RANGE, false);
    return nextLook(world, target as number);
  }
  returnToPost(world, slot, task, away);
  return nextLook(world, slot);
}

/** Guards of one post stand round it, so one that has come as near as it can stays there. */
function returnToPost(world: OrdersContext, slot: number, task: Task, away: number): void {
  const { radius } = world.agents.columns;
  if (isWalking(world, slot) || away <= POST_RADII * radius[slot]) return;
  if (task.legOutcome && distanceToGoal(world, slot, post) === 0 && !isWorthRetrying(world, slot, task)) return;
  if (task.spec.type === 'guard' && task.spec.at) walkTogether(slot, post, task.serial);
  else walkTo(world, slot, task, post);
}

/** Goes after the enemy that the agent sees, if there is one, and it is within `reach` of `centre`. */
function engage(world: OrdersContext, slot: number, task: Task, centre = post, reach = Infinity): boolean {
  perceive(world, slot);
  const enemy = seenEnemyOf(world, slot);
  if (enemy === undefined || !isWithin(world, enemy, centre, reach)) return false;
  stopWalking(world, slot);
  aimAt(world, task, enemy);
  return true;
}

/** Hunts an enemy of its own choosing, for as long as it is one. */
function fight(world: OrdersContext, slot: number, task: Task, range: number): boolean {
  const { team } = world.agents.columns;
  const enemy = world.agents.slotOf(task.target);
  return (
    enemy !== undefined && world.hostility.isHostile(team[slot], team[enemy]) && hunt(world, slot, task, range, true)
  );
}

function isWithin(world: OrdersContext, id: number, centre: Vector3, reach: number): boolean {
  const slot = world.agents.slotOf(id);
  return slot !== undefined && currentPosition(world, slot, quarry).distanceTo(centre) <= reach;
}

/** Whoever gives a target says where it is. `until` is when it was last seen. */
function aimAt(world: OrdersContext, task: Task, target: number): void {
  const slot = world.agents.slotOf(target);
  task.target = target;
  task.until = world.tick;
  task.legOutcome = undefined;
  task.patience = undefined;
  if (slot !== undefined) currentPosition(world, slot, quarry).writeTuple(task.lastSeenAt);
}

function breakOff(world: OrdersContext, slot: number, task: Task): void {
  setInRange(world, slot, task, false);
  stopWalking(world, slot);
  task.target = NOBODY;
  task.legOutcome = undefined;
}

/** Returns false if the target is gone, or has been out of sight for too long. Leaves the two in `position` and `quarry`. */
function hunt(world: OrdersContext, slot: number, task: Task, range: number, bySight: boolean): boolean {
  const { agents, tick } = world;
  const { radius } = agents.columns;
  const target = agents.slotOf(task.target);
  if (target === undefined) return false;
  markInCombat(world, slot);
  markInCombat(world, target);
  const gap =
    currentPosition(world, slot, position).distanceTo(currentPosition(world, target, quarry)) -
    radius[slot] -
    radius[target];
  const isClose =
    gap <=
    (task.isInRange ? RANGE_STRETCH * range + LEAVING_RADII * radius[slot] : range + ENTERING_RADII * radius[slot]);
  // Nobody is in range through a wall.
  const isSeen = (isClose || bySight) && canSee(world, slot, position, quarry, isClose);
  setInRange(world, slot, task, isClose && isSeen);
  if (!bySight || isSeen) {
    task.until = tick;
    quarry.writeTuple(task.lastSeenAt);
    closeInOn(target, slot, task, range, true);
    return true;
  }
  if (tick - task.until > memoryTicksOf(world, slot)) return false;
  headFor(world, slot, task, quarry.readTuple(task.lastSeenAt), undefined);
  return true;
}

function setInRange({ agents, events, tick }: OrdersContext, slot: number, task: Task, isInRange: boolean): void {
  if (task.isInRange === isInRange) return;
  task.isInRange = isInRange;
  events.raise(isInRange ? 'inRange' : 'outOfRange', tick, orderOfTask(task), agents.columns.id[slot], task.target);
}
