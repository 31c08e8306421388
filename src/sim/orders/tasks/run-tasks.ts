import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import { finishMove, finishTask } from '../orders.js';
import { steerAll } from '../steering/steer-all.js';
import type { OrdersContext } from '../system.js';
import { MoveBatch, type TaskResult } from './batch.js';
import { chase, guard, prepareFights } from './chasing.js';
import { flee } from './fleeing.js';
import { follow } from './following.js';
import { beginGroupMoves } from './group-moves.js';
import { attackMove, hold, move } from './journeys.js';
import { followPoints, patrol } from './patrols.js';
import { wander } from './roaming.js';

type TaskUpdate<Spec extends TaskSpec = TaskSpec> = (
  world: OrdersContext,
  slot: number,
  spec: Spec,
  batch: MoveBatch,
) => TaskResult;

const TASK_UPDATES: { [Type in Exclude<TaskSpec['type'], 'steer'>]: TaskUpdate<TaskOf<Type>> } = {
  move,
  hold,
  chase,
  follow,
  attackMove,
  patrol,
  guard,
  flee,
  wander,
  path: followPoints,
};

export function runTasks(world: OrdersContext): void {
  const { tasks, orders, tick } = world;
  for (const slot of orders.overdueAt(tick)) {
    if (tasks.serialOf(slot) !== 0) finishTask(world, slot, 'timeout');
    else finishMove(world, slot, 'timeout');
  }
  if (tasks.slots.size > 0) {
    const batch = new MoveBatch();
    runDueTasks(world, batch);
    beginGroupMoves(world, batch);
  }
  // Agents move next.
  world.neighbours.clear();
}

function runDueTasks(world: OrdersContext, batch: MoveBatch): void {
  const { tasks } = world;
  const [steered, due] = listDue(world);
  steerAll(world, steered);
  prepareFights(world, due, batch);
  for (const slot of due) {
    const spec = tasks.specOf(slot) as Exclude<TaskSpec, { type: 'steer' }>;
    const result = (TASK_UPDATES[spec.type] as TaskUpdate)(world, slot, spec, batch);
    if (typeof result === 'number') tasks.columns.dueAt[slot] = result;
    else finishTask(world, slot, result);
  }
}

function listDue({ tasks, agents, tick }: OrdersContext): [steered: number[], others: number[]] {
  const { isCrossing } = agents.columns;
  const { dueAt } = tasks.columns;
  const slots = tasks.slots.list;
  const [steered, others]: number[][] = [[], []];
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (dueAt[slot] <= tick && isCrossing[slot] === 0)
      (tasks.specOf(slot)?.type === 'steer' ? steered : others).push(slot);
  }
  return [steered, others];
}
