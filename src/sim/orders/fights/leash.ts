// How far a fighter that chooses its own targets goes after them.

import { VECTOR_SIZE, type Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { sightOf } from '../../perception/sensing.js';
import { RESTRAINT, TASK_KIND } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { givenOr, targetSlotOf } from './aim.js';

const DEFAULT_GUARD_LEASH = 12;
/** One that fights on its way follows an enemy this many times as far as it sees. */
const DEFAULT_LEASH_SIGHTS = 1.5;

export function leashOf(world: FrozenTasks, slot: number): number {
  const { kind, leash } = world.tasks.summaries;
  const defaultLeash =
    kind[slot] === TASK_KIND.guards ? DEFAULT_GUARD_LEASH : DEFAULT_LEASH_SIGHTS * sightOf(world.agents.columns, slot);
  return givenOr(world, leash[slot], defaultLeash);
}

/** A guard's is its post. Any other's is where it left its way, or where its last enemy fell. */
export function findLeashCentre(world: FrozenTasks, slot: number, out: Vector3): Vector3 {
  const isTied =
    world.tasks.summaries.kind[slot] === TASK_KIND.guards ||
    targetSlotOf(world, slot) !== undefined ||
    restraintOf(world, slot) === RESTRAINT.inRange;
  return isTied ? out.read(world.tasks.columns.leashFrom, slot * VECTOR_SIZE) : currentPosition(world, slot, out);
}

export function restraintOf({ tasks, tick }: FrozenTasks, slot: number): number {
  if (tasks.summaries.kind[slot] === TASK_KIND.holds) return RESTRAINT.inRange;
  return tick < tasks.columns.restraintUntil[slot] ? tasks.columns.restraint[slot] : RESTRAINT.none;
}

export function restrain(world: OrdersContext, slot: number, restraint: number, seconds: number): void {
  world.tasks.columns.restraint[slot] = restraint;
  world.tasks.columns.restraintUntil[slot] = world.tick + ticksIn(world, seconds);
}
