// The view of the kernels that search for other agents. It is apart from that of tasks, since it needs the spatial hash.
import type { Kernel, KernelSet } from '../../kernels/parallel.js';
import type { RowArrays } from '../../kernels/rows.js';
import {
  AttachedSurroundings,
  type SharedSurroundings,
  type Surroundings,
  shareSurroundings,
} from '../../perception/surroundings.js';
import { TaskRows } from '../../state/task-table.js';
import type { OrdersContext } from '../system.js';
import type { FrozenTasks, SharedTaskRows } from '../tasks/task-view.js';

export type FrozenFight = Surroundings & FrozenTasks;

export interface FightInput {
  readonly world: FrozenFight;
  readonly rows: RowArrays;
}

type SharedFight = SharedSurroundings & SharedTaskRows;
export type FightKernel = Kernel<FightInput>;
type FightKernelSet = KernelSet<FightInput, SharedFight>;

class AttachedFight extends AttachedSurroundings implements FrozenFight {
  readonly tasks: TaskRows;

  constructor(shared: SharedFight) {
    super(shared);
    this.tasks = new TaskRows(shared.taskColumns, shared.taskSummaries);
  }
}

export function fightKernelSet(name: string, kernel: FightKernel): FightKernelSet {
  return { name, kernels: [kernel], attach: (shared) => ({ world: new AttachedFight(shared), rows: shared.rows }) };
}

export function runFightKernel(world: OrdersContext, set: FightKernelSet, rows: RowArrays, count: number): void {
  const { columns: taskColumns, summaries: taskSummaries } = world.tasks;
  const share = (): SharedFight => ({ ...shareSurroundings(world), taskColumns, taskSummaries, rows });
  if (count > 0) world.parallel.parallelFor(set.kernels[0], { set, input: { world, rows }, share }, count);
}
