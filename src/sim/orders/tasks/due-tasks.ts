// The kernel that goes through all tasks, finds those that are due, and casts the rays to their targets.

import { sharedArray, sharedGrown } from '../../../core/arrays.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import type { RowArrays } from '../../kernels/rows.js';
import { ROUNDS_BETWEEN_REVIEWS } from '../../perception/sensing.js';
import { NOBODY, TASK_KIND } from '../../state/task-table.js';
import { hasRange, targetSlotOf } from '../fights/aim.js';
import { isWaiting } from '../fights/chase-progress.js';
import { mustTurn } from '../fights/facing.js';
import { SIGHTING, sight } from '../fights/sightings.js';
import type { OrdersContext } from '../system.js';
import { type FrozenTasks, kernelsOver, type TaskKernel, taskKernelSet } from './task-view.js';
import { isEveryNthUpdate } from './update-times.js';

/** A guard's `phase`. */
export const GUARD = { watching: 0, returning: 1 } as const;

/** A row's outcome, unless it is a sighting. Then its target's slot is in the bits above. */
const DUE = { no: 0, plainly: -1, toSteer: -2, toWatch: -3, toFace: -4 } as const;
const SIGHTING_BITS = 2;

export interface DueTasks {
  readonly steered: number[];
  /** Those who are not due, and stand in range of a target that has moved. */
  readonly turning: number[];
  /** Those of `slots` that look for an enemy. */
  readonly watching: number[];
  /** All but the steered, and for each its outcome. */
  readonly slots: number[];
  readonly outcomes: number[];
}

const targetAt = new Vector3();
let outcomes = sharedArray(Int32Array, 0);
const NO_NUMBERS = sharedArray(Float64Array, 0);

const findDue: TaskKernel = ({ world, rows }, begin, end) => {
  const { slots, outcomes } = rows;
  const { tick } = world;
  const { dueAt } = world.tasks.columns;
  const { isPlanted } = world.agents.columns;
  for (let row = begin; row < end; row++)
    outcomes[row] =
      dueAt[slots[row]] <= tick
        ? survey(world, slots[row])
        : isPlanted[slots[row]] === 1
          ? checkAim(world, slots[row])
          : DUE.no;
};

export const DUE_TASKS = taskKernelSet('due tasks', [findDue]);

export function findDueTasks(world: OrdersContext): DueTasks {
  const slots = world.tasks.slots.list;
  if (outcomes.length < slots.length) outcomes = sharedGrown(outcomes, slots.length);
  const rows: RowArrays = { slots, outcomes, numbers: NO_NUMBERS };
  kernelsOver(world, DUE_TASKS, rows)(findDue, slots.length);
  return listDue(rows);
}

export function targetSightedIn(outcome: number): number {
  return outcome > 0 ? outcome >> SIGHTING_BITS : NOBODY;
}

export function sightingIn(outcome: number): number {
  return outcome > 0 ? outcome & ((1 << SIGHTING_BITS) - 1) : 0;
}

/** Whether a task that is due with this outcome looks for a target, or for a better one. */
export function seeksTarget(world: FrozenTasks, slot: number, outcome: number): boolean {
  if (outcome < 0) return outcome === DUE.toWatch;
  if (!world.tasks.choosesTargets(slot)) return false;
  if (sightingIn(outcome) === SIGHTING.inRange) return isEveryNthUpdate(world, slot, ROUNDS_BETWEEN_REVIEWS);
  return !isWaiting(world, slot);
}

function survey(world: FrozenTasks, slot: number): number {
  const { agents, tasks } = world;
  if (agents.columns.isOffGround[slot] === 1) return DUE.no;
  const kind = tasks.summaries.kind[slot];
  if (kind === TASK_KIND.other || (kind === TASK_KIND.holds && !hasRange(world, slot))) return DUE.plainly;
  if (kind === TASK_KIND.steers) return DUE.toSteer;
  const target = targetSlotOf(world, slot);
  if (target !== undefined) return (target << SIGHTING_BITS) | sight(world, slot, target, kind !== TASK_KIND.chases);
  const isReturning = kind === TASK_KIND.guards && tasks.columns.phase[slot] === GUARD.returning;
  return tasks.choosesTargets(slot) && !isReturning ? DUE.toWatch : DUE.plainly;
}

function checkAim(world: FrozenTasks, slot: number): number {
  const target = targetSlotOf(world, slot);
  return target !== undefined && mustTurn(world, slot, currentPosition(world, target, targetAt)) ? DUE.toFace : DUE.no;
}

function listDue({ slots, outcomes }: RowArrays): DueTasks {
  const due: DueTasks = { steered: [], turning: [], watching: [], slots: [], outcomes: [] };
  for (let row = 0; row < slots.length; row++) {
    const outcome = outcomes[row];
    if (outcome === DUE.no) continue;
    if (outcome === DUE.toSteer || outcome === DUE.toFace) {
      (outcome === DUE.toSteer ? due.steered : due.turning).push(slots[row]);
      continue;
    }
    if (outcome === DUE.toWatch) due.watching.push(slots[row]);
    due.slots.push(slots[row]);
    due.outcomes.push(outcome);
  }
  return due;
}
