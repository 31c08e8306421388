import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import { perceiveAll } from '../../perception/sight.js';
import { finishMove, finishTask } from '../orders.js';
import { steerAll } from '../steering/steer-all.js';
import type { OrdersContext } from '../system.js';
import { MoveBatch, type TaskResult } from './batch.js';
import { chase, guard } from './chasing.js';
import { findDueTasks, sightingIn, targetSightedIn } from './due-tasks.js';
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
  const { steered, watching, slots, outcomes } = findDueTasks(world);
  steerAll(world, steered);
  perceiveAll(world, watching);
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    batch.sightedTarget = targetSightedIn(outcomes[index]);
    batch.sighting = sightingIn(outcomes[index]);
    const spec = tasks.specOf(slot) as Exclude<TaskSpec, { type: 'steer' }>;
    const result = (TASK_UPDATES[spec.type] as TaskUpdate)(world, slot, spec, batch);
    if (typeof result === 'number') tasks.columns.dueAt[slot] = result;
    else finishTask(world, slot, result);
  }
}
