import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import { finishMove, finishTask } from '../orders.js';
import { steer } from '../steering/steer.js';
import { Vehicle } from '../steering/vehicle.js';
import type { OrdersContext } from '../system.js';
import { MoveBatch, type TaskResult } from './batch.js';
import { chase, guard } from './chasing.js';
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
  const { tasks, agents, tick } = world;
  const { isCrossing } = agents.columns;
  const { dueAt } = tasks.columns;
  const slots = tasks.slots.list;
  const vehicle = new Vehicle(world);
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (dueAt[slot] > tick || isCrossing[slot] === 1) continue;
    const spec = tasks.specOf(slot) as TaskSpec;
    const result =
      spec.type === 'steer'
        ? steer(vehicle, slot, spec)
        : (TASK_UPDATES[spec.type] as TaskUpdate)(world, slot, spec, batch);
    if (typeof result === 'number') dueAt[slot] = result;
    else finishTask(world, slot, result);
  }
}
