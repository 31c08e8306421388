// What the kernels of tasks read. They decide, and cast the rays for that. The main thread then acts, in order of row.
import type { Kernel, KernelSet } from '../../kernels/parallel.js';
import type { RowArrays } from '../../kernels/rows.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld, shareWorld } from '../../state/frozen-world.js';
import { type TaskColumns, TaskRows, type TaskSummaries } from '../../state/task-table.js';
import type { OrdersContext } from '../system.js';

export interface FrozenTasks extends FrozenWorld {
  readonly tasks: TaskRows;
}

export interface TaskInput {
  readonly world: FrozenTasks;
  readonly rows: RowArrays;
  /** For kernels whose rows come in groups: a row for each group. */
  readonly groups: RowArrays;
}

export interface SharedTaskRows {
  readonly taskColumns: TaskColumns;
  readonly taskSummaries: TaskSummaries;
  readonly rows: RowArrays;
}

type SharedTasks = SharedWorld & SharedTaskRows & Pick<TaskInput, 'groups'>;

export type TaskKernel = Kernel<TaskInput>;
export type TaskKernelSet = KernelSet<TaskInput, SharedTasks>;

class AttachedTasks extends AttachedWorld implements FrozenTasks {
  readonly tasks: TaskRows;

  constructor(shared: SharedTasks) {
    super(shared);
    this.tasks = new TaskRows(shared.taskColumns, shared.taskSummaries);
  }
}

export function taskKernelSet(name: string, kernels: readonly TaskKernel[]): TaskKernelSet {
  return {
    name,
    kernels,
    attach: (shared) => ({ world: new AttachedTasks(shared), rows: shared.rows, groups: shared.groups }),
  };
}

/** Returns a function that runs a kernel of the set for so many rows. */
export function kernelsOver(
  world: OrdersContext,
  set: TaskKernelSet,
  rows: RowArrays,
  groups = rows,
): (kernel: TaskKernel, count: number) => void {
  const { columns: taskColumns, summaries: taskSummaries } = world.tasks;
  const share = (): SharedTasks => ({ ...shareWorld(world), taskColumns, taskSummaries, rows, groups });
  const view = { set, input: { world, rows, groups }, share };
  return (kernel, count) => world.parallel.parallelFor(kernel, view, count);
}
