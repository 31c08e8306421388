// Whether a chaser sees its target, and has it in range.

import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { canSee } from '../../perception/sensing.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { Aim } from './aim.js';

export const SIGHTING = { hidden: 1, known: 2, inRange: 3 } as const;

const position = new Vector3();
const targetAt = new Vector3();
const aim = new Aim();

export function sight(world: FrozenTasks, slot: number, target: number, bySight: boolean): number {
  aim.set(world, slot, target, currentPosition(world, target, targetAt), world.agents.columns.radius[target]);
  currentPosition(world, slot, position);
  const isClose = aim.reachesFrom(position, world.tasks.isInRange(slot));
  if (!bySight) return isClose && aim.isInRangeFrom(world, position, true) ? SIGHTING.inRange : SIGHTING.known;
  // It sees as far as its range, whatever its sight.
  if (!canSee(world, slot, position, target, targetAt, isClose ? Infinity : undefined)) return SIGHTING.hidden;
  return isClose ? SIGHTING.inRange : SIGHTING.known;
}
