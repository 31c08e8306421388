// The tasks that lead to fixed points.

import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { setHolding } from '../../body/motion.js';
import { currentPosition } from '../../body/pose.js';
import { wake } from '../../body/sleep.js';
import type { Task } from '../../state/task-table.js';
import { mapPointOf, ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, isWalking, type TaskResult, walkTo, walkTogether } from './legs.js';

/** A point on the way is passed from this many radii off, or from as far as the agent goes in this time if that is more. */
const PASSING_RADII = 1.5;
const PASSING_SECONDS = 0.2;
/** A patrol none of whose points can be reached tries again this often. */
const SECONDS_AFTER_FAILURE = 1;
/** It may be sped up or put elsewhere meanwhile. */
const MAX_SECONDS_BETWEEN_LOOKS = 1;
const PHASE = { fresh: 0, walking: 1, pausing: 2 } as const;

const position = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

export function move(world: OrdersContext, slot: number, task: Task<TaskOf<'move' | 'attackMove'>>): TaskResult {
  if (task.legOutcome) return task.legOutcome;
  if (isWalking(world, slot)) return AT_END_OF_LEG;
  const { spec } = task;
  if ('obstacle' in spec && spec.obstacle !== undefined && !world.dynamicMap.obstacles.has(spec.obstacle))
    return 'targetLost';
  walkTogether(slot, spec.to ? mapPointOf(world, spec.to, goal) : goal, task.serial);
  return AT_END_OF_LEG;
}

export function hold(world: OrdersContext, slot: number): TaskResult {
  wake(world, slot);
  setHolding(world, slot, true);
  return AT_END_OF_LEG;
}

export function followPath(world: OrdersContext, slot: number, task: Task<TaskOf<'path'>>): TaskResult {
  const { points } = task.spec;
  if (task.legOutcome && (task.legOutcome === 'stuck' || task.index === points.length - 1)) return task.legOutcome;
  let isOnward = task.phase === PHASE.fresh;
  if (task.legOutcome) task.index++;
  while (task.index < points.length - 1 && ticksUntilPassing(world, slot, points[task.index]) === 0) {
    task.index++;
    isOnward = true;
  }
  if (isOnward || task.legOutcome) setOff(world, slot, task, points[task.index], task.index === points.length - 1);
  return task.index < points.length - 1
    ? world.tick + ticksUntilPassing(world, slot, points[task.index])
    : AT_END_OF_LEG;
}

/** `index` counts the points that it has been to, over all laps. */
export function patrol(world: OrdersContext, slot: number, task: Task<TaskOf<'patrol'>>): TaskResult {
  const { points, mode, laps = Infinity, pause = 0 } = task.spec;
  const lap = mode === 'backAndForth' ? Math.max(1, 2 * points.length - 2) : points.length;
  const pointAt = (index: number): number[] => points[index % lap < points.length ? index % lap : lap - (index % lap)];
  // The last lap ends where the first began.
  const isLast = task.index >= laps * lap;
  if (task.phase === PHASE.walking) {
    const stops = isLast || pause > 0 || points.length === 1;
    const ticksLeft = stops ? Infinity : ticksUntilPassing(world, slot, pointAt(task.index));
    if (!task.legOutcome && ticksLeft > 0) return Math.min(world.tick + ticksLeft, AT_END_OF_LEG);
    if (isLast || task.legOutcome === 'stuck') return task.legOutcome ?? 'arrived';
    const seconds =
      task.legOutcome === 'partial' || points.length === 1 ? Math.max(pause, SECONDS_AFTER_FAILURE) : pause;
    task.index++;
    task.phase = PHASE.pausing;
    task.until = world.tick + (seconds > 0 ? ticksIn(world, seconds) : 0);
  }
  if (world.tick < task.until) return task.until;
  setOff(world, slot, task, pointAt(task.index), false);
  return world.tick + 1;
}

/** Those who begin a task with its last point get places of their own there. */
function setOff(world: OrdersContext, slot: number, task: Task, point: readonly number[], isLast: boolean): void {
  if (isLast && task.index === 0) walkTogether(slot, mapPointOf(world, point, goal), task.serial);
  else walkTo(world, slot, task, mapPointOf(world, point, goal));
  task.phase = PHASE.walking;
}

/** At the least. 0 if it is passing now. */
function ticksUntilPassing(world: OrdersContext, slot: number, point: readonly number[]): number {
  const { radius, speed, isCrowded } = world.agents.columns;
  // Those in a crowd cannot all get as near.
  const reach = Math.max(PASSING_RADII * radius[slot] * (1 + 2 * isCrowded[slot]), PASSING_SECONDS * speed[slot]);
  const gap = currentPosition(world, slot, position).distanceTo(mapPointOf(world, point, goal)) - reach;
  if (gap > 0) return ticksIn(world, Math.min(gap / (2 * speed[slot]), MAX_SECONDS_BETWEEN_LOOKS));
  // A point behind a wall is not passed, however near.
  return world.terrainOf(slot).raycast(position, goal, 0, hit) ? 0 : 1;
}
