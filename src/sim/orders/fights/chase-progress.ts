// A chaser presses toward its target only while it makes progress, so that a pack round a standing target comes to rest.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { MANOEUVRE } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import { DISPLACED_RADII } from '../tasks/legs.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { isEveryNthUpdate } from '../tasks/update-times.js';
import { rangeOf, takesSlot } from './aim.js';

/** Time enough to go round to a slot on the far side. One that takes no slot also has the time for a circle at its range. */
const SECONDS_OF_PRESSING = 5;
const MAX_SECONDS_ROUND_ARC = 20;
/** About that of a building. */
const ARC_BEYOND_RANGE = 3;
/** Most of a large army waits, and the searches for a way are most of what a battle costs. */
const UPDATES_OF_WAITING = 4;

const before = new Vector3();

/** The time restarts when the chaser has come nearer or been displaced, the target has moved, or the pack has changed. */
export function reviewProgress(
  world: FrozenTasks,
  slot: number,
  targetAt: Vector3,
  distance: number,
  packSize: number,
): void {
  const radius = world.agents.columns.radius[slot];
  const { hasProgress, progressTargetAt, progressDistance, progressPackSize, manoeuvre } = world.tasks.columns;
  const isAsBefore =
    progressPackSize[slot] === packSize &&
    distance >= progressDistance[slot] - radius &&
    (distance <= progressDistance[slot] + DISPLACED_RADII * radius || manoeuvre[slot] !== MANOEUVRE.none) &&
    before.read(progressTargetAt, slot * VECTOR_SIZE).distanceTo(targetAt) <= radius / 2;
  if (isAsBefore) return;
  // No pack is empty, so a chunk that ends half way through this does it all when it is run again.
  progressPackSize[slot] = 0;
  hasProgress[slot] = 1;
  targetAt.write(progressTargetAt, slot * VECTOR_SIZE);
  progressDistance[slot] = distance;
  pressOn(world, slot);
  progressPackSize[slot] = packSize;
}

export function pressOn(world: FrozenTasks, slot: number): void {
  const { hasProgress, pressUntil } = world.tasks.columns;
  if (hasProgress[slot] === 0) return;
  const range = rangeOf(world, slot);
  const roundArc = takesSlot(world, slot, range)
    ? 0
    : (2 * Math.PI * (range + ARC_BEYOND_RANGE)) / world.agents.columns.speed[slot];
  pressUntil[slot] = world.tick + ticksIn(world, SECONDS_OF_PRESSING + Math.min(roundArc, MAX_SECONDS_ROUND_ARC));
}

/** Whether it is barred, and this update is not one in which it looks again. */
export function isWaiting(world: FrozenTasks, slot: number): boolean {
  return world.tasks.columns.manoeuvre[slot] === MANOEUVRE.waits && !isEveryNthUpdate(world, slot, UPDATES_OF_WAITING);
}

export function isPressing({ tick, tasks: { columns } }: FrozenTasks, slot: number): boolean {
  return columns.hasProgress[slot] === 0 || tick <= columns.pressUntil[slot];
}
