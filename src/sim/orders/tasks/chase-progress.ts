// A chaser presses toward its target only while it makes progress, so that a pack round a standing target comes to rest.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { DISPLACED_RADII } from './legs.js';

/** Time enough to go round to a slot on the far side. */
const SECONDS_OF_PRESSING = 5;

const before = new Vector3();

/** The time restarts when the chaser has come nearer or been displaced, the target has moved, or the pack has changed. */
export function reviewProgress(
  world: OrdersContext,
  slot: number,
  targetAt: Vector3,
  distance: number,
  packSize: number,
): void {
  const radius = world.agents.columns.radius[slot];
  const { hasProgress, progressTargetAt, progressDistance, progressPackSize } = world.tasks.columns;
  const isAsBefore =
    progressPackSize[slot] === packSize &&
    distance >= progressDistance[slot] - radius &&
    distance <= progressDistance[slot] + DISPLACED_RADII * radius &&
    before.read(progressTargetAt, slot * VECTOR_SIZE).distanceTo(targetAt) <= radius / 2;
  if (isAsBefore) return;
  hasProgress[slot] = 1;
  targetAt.write(progressTargetAt, slot * VECTOR_SIZE);
  progressDistance[slot] = distance;
  progressPackSize[slot] = packSize;
  pressOn(world, slot);
}

export function pressOn(world: OrdersContext, slot: number): void {
  const { hasProgress, pressUntil } = world.tasks.columns;
  if (hasProgress[slot] === 1) pressUntil[slot] = world.tick + ticksIn(world, SECONDS_OF_PRESSING);
}

export function isPressing({ tick, tasks: { columns } }: OrdersContext, slot: number): boolean {
  return columns.hasProgress[slot] === 0 || tick <= columns.pressUntil[slot];
}
