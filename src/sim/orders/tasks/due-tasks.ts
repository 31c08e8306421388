// The kernel that goes through all tasks, finds those that are due, and casts the rays to their targets.

import { sharedArray, sharedGrown } from '../../../core/arrays.js';
import type { RowArrays } from '../../kernels/rows.js';
import { NOBODY, TASK_KIND } from '../../state/task-table.js';
import { lengthOr } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { DEFAULT_RANGE, sight } from './sightings.js';
import { type FrozenTasks, kernelsOver, type TaskKernel, taskKernelSet } from './task-view.js';

/** A guard's `phase`. */
export const GUARD = { watching: 0, returning: 1 } as const;

/** A row's outcome, unless it is a sighting. Then its target's slot is in the bits above. */
const DUE = { no: 0, plainly: -1, toSteer: -2, toWatch: -3 } as const;
const SIGHTING_BITS = 2;

export interface DueTasks {
  readonly steered: number[];
  /** Those of `slots` that look for an enemy. */
  readonly watching: number[];
  /** All but the steered, and for each its outcome. */
  readonly slots: number[];
  readonly outcomes: number[];
}

let outcomes = sharedArray(Int32Array, 0);
const NO_NUMBERS = sharedArray(Float64Array, 0);

const findDue: TaskKernel = ({ world, rows }, begin, end) => {
  const { slots, outcomes } = rows;
  const { tick } = world;
  const { dueAt } = world.tasks.columns;
  for (let row = begin; row < end; row++)
    outcomes[row] = dueAt[slots[row]] <= tick ? survey(world, slots[row]) : DUE.no;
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
  return outcome & ((1 << SIGHTING_BITS) - 1);
}

function survey(world: FrozenTasks, slot: number): number {
  const { agents, tasks } = world;
  if (agents.columns.isCrossing[slot] === 1) return DUE.no;
  const kind = tasks.summaries.kind[slot];
  if (kind === TASK_KIND.other) return DUE.plainly;
  if (kind === TASK_KIND.steers) return DUE.toSteer;
  if (tasks.columns.target[slot] === NOBODY) {
    const watches =
      kind === TASK_KIND.fights || (kind === TASK_KIND.guards && tasks.columns.phase[slot] === GUARD.watching);
    return watches ? DUE.toWatch : DUE.plainly;
  }
  const target = agents.slotOf(tasks.columns.target[slot]);
  if (target === undefined) return DUE.plainly;
  const given = tasks.summaries.range[slot];
  const range = lengthOr(world, Number.isNaN(given) ? undefined : given, DEFAULT_RANGE);
  return (target << SIGHTING_BITS) | sight(world, slot, target, range, kind !== TASK_KIND.chases);
}

function listDue({ slots, outcomes }: RowArrays): DueTasks {
  const due: DueTasks = { steered: [], watching: [], slots: [], outcomes: [] };
  for (let row = 0; row < slots.length; row++) {
    const outcome = outcomes[row];
    if (outcome === DUE.no) continue;
    if (outcome === DUE.toSteer) {
      due.steered.push(slots[row]);
      continue;
    }
    if (outcome === DUE.toWatch) due.watching.push(slots[row]);
    due.slots.push(slots[row]);
    due.outcomes.push(outcome);
  }
  return due;
}
