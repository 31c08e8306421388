import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import type { Task } from '../../state/task-table.js';
import { finishMove, finishTask } from '../orders.js';
import { steer } from '../steering/steer.js';
import type { OrdersContext } from '../system.js';
import { attackMove, chase, follow, guard } from './hunting.js';
import { followPath, hold, move, patrol } from './journeys.js';
import { forgetOutings, setOffTogether, type TaskResult } from './legs.js';
import { forgetPacks, movePacks } from './pursuit.js';
import { flee, wander } from './roaming.js';

type TaskUpdate<Spec extends TaskSpec = TaskSpec> = (
  world: OrdersContext,
  slot: number,
  task: Task<Spec>,
) => TaskResult;

const TASK_UPDATES: { [Type in TaskSpec['type']]: TaskUpdate<TaskOf<Type>> } = {
  move,
  hold,
  chase,
  follow,
  attackMove,
  patrol,
  guard,
  flee,
  wander,
  path: followPath,
  steer,
};

export function runTasks(world: OrdersContext): void {
  const { tasks, orders, tick } = world;
  for (const slot of orders.overdueAt(tick)) {
    if (tasks.of(slot)) finishTask(world, slot, 'timeout');
    else finishMove(world, slot, 'timeout');
  }
  try {
    if (tasks.slots.size === 0) return;
    runDueTasks(world);
    movePacks(world);
    setOffTogether(world);
  } finally {
    // All worlds share these, so one that fails must leave nothing for the next.
    forgetPacks();
    forgetOutings();
    // Agents move next.
    world.neighbours.clear();
  }
}

function runDueTasks(world: OrdersContext): void {
  const { tasks, agents, tick } = world;
  const { isCrossing } = agents.columns;
  const slots = tasks.slots.list;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (tasks.dueAt[slot] > tick || isCrossing[slot] === 1) continue;
    const task = tasks.of(slot) as Task;
    const result = (TASK_UPDATES[task.spec.type] as TaskUpdate)(world, slot, task);
    if (typeof result === 'number') tasks.dueAt[slot] = result;
    else finishTask(world, slot, result);
  }
}
