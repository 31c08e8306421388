// A hunter presses toward its target only while that gains it something, so that a pack round one who stands comes to rest.
import { Vector3 } from '../../../nav/vector.js';
import type { Task } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { DISPLACED_RADII } from './legs.js';

/** Time enough to go round to a post on the far side. */
const SECONDS_OF_PRESSING = 5;

const before = new Vector3();

/** It starts afresh when it has come nearer or been driven off, the target has moved, or the pack has changed. */
export function reviewPatience(
  world: OrdersContext,
  slot: number,
  task: Task,
  targetAt: Vector3,
  distance: number,
  packSize: number,
): void {
  const radius = world.agents.columns.radius[slot];
  const { patience } = task;
  const isAsBefore =
    patience?.packSize === packSize &&
    distance >= patience.distance - radius &&
    distance <= patience.distance + DISPLACED_RADII * radius &&
    before.readTuple(patience.targetAt).distanceTo(targetAt) <= radius / 2;
  if (isAsBefore) return;
  // In place: a new object would live just long enough to be copied by the collector.
  task.patience ??= { targetAt: targetAt.toTuple(), distance, packSize, until: 0 };
  targetAt.writeTuple(task.patience.targetAt);
  task.patience.distance = distance;
  task.patience.packSize = packSize;
  pressOn(world, task);
}

export function pressOn(world: OrdersContext, { patience }: Task): void {
  if (patience) patience.until = world.tick + ticksIn(world, SECONDS_OF_PRESSING);
}

export function isPressing({ tick }: OrdersContext, { patience }: Task): boolean {
  return patience === undefined || tick <= patience.until;
}
