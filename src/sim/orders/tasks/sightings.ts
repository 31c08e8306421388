// Whether a chaser sees its target, and has it in range.

import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { hasLineOfSight } from '../../perception/line-of-sight.js';
import { canSee } from '../../perception/sensing.js';
import type { FrozenTasks } from './task-view.js';

/** A chaser is in range from this many of its radii beyond it, so that a range of 0 can be met. */
const ENTERING_RADII = 0.125;
/** A chaser stays in range until the gap is this many times the range, and so many radii more. */
const RANGE_STRETCH = 1.2;
const LEAVING_RADII = 0.25;

export const DEFAULT_RANGE = 0.5;

export const SIGHTING = { hidden: 1, known: 2, inRange: 3 } as const;

const position = new Vector3();
const targetAt = new Vector3();

export function sight(world: FrozenTasks, slot: number, target: number, range: number, bySight: boolean): number {
  const { radius } = world.agents.columns;
  const distance = currentPosition(world, slot, position).distanceTo(currentPosition(world, target, targetAt));
  const maxGap = world.tasks.isInRange(slot)
    ? RANGE_STRETCH * range + LEAVING_RADII * radius[slot]
    : range + ENTERING_RADII * radius[slot];
  const isClose = distance - radius[slot] - radius[target] <= maxGap;
  // Nobody is in range through a wall.
  const isSeen = isClose
    ? hasLineOfSight(world, slot, position, target, targetAt)
    : bySight && canSee(world, slot, position, target, targetAt);
  if (isClose && isSeen) return SIGHTING.inRange;
  return !bySight || isSeen ? SIGHTING.known : SIGHTING.hidden;
}
