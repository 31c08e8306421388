import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import type { Task } from '../../state/task-table.js';
import type { World } from '../../world/world.js';
import { finishOrder, finishTask } from '../orders.js';
import { steer } from '../steering/steer.js';
import { attackMove, chase, follow, guard } from './hunting.js';
import { followPath, hold, move, patrol } from './journeys.js';
import type { Verdict } from './legs.js';
import { forgetOutings, setOffTogether } from './legs.js';
import { forgetPacks, movePacks } from './pursuit.js';
import { flee, wander } from './roaming.js';

type Conduct<Spec extends TaskSpec = TaskSpec> = (world: World, slot: number, task: Task<Spec>) => Verdict;

const CONDUCTS: { [Type in TaskSpec['type']]: Conduct<TaskOf<Type>> } = {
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

export function runTasks(world: World): void {
  const { tasks, orders, tick } = world;
  for (const slot of orders.overdueAt(tick)) {
    if (tasks.of(slot)) finishTask(world, slot, 'timeout');
    else finishOrder(world, slot, 'timeout');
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
    world.spatialHash.neighbours.clear();
  }
}

function runDueTasks(world: World): void {
  const { tasks, agents, tick } = world;
  const { isCrossing } = agents.columns;
  const slots = tasks.slots.list;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (tasks.dueAt[slot] > tick || isCrossing[slot] === 1) continue;
    const task = tasks.of(slot) as Task;
    const verdict = (CONDUCTS[task.spec.type] as Conduct)(world, slot, task);
    if (typeof verdict === 'number') tasks.dueAt[slot] = verdict;
    else finishTask(world, slot, verdict);
  }
}
