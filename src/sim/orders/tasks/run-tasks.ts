import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf, TaskSpec } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { SlotRows } from '../../kernels/rows.js';
import { perceiveAll } from '../../perception/sight.js';
import { NOBODY } from '../../state/task-table.js';
import { targetSlotOf } from '../fights/aim.js';
import { chase } from '../fights/chasing.js';
import { face } from '../fights/facing.js';
import { runFightKernel } from '../fights/fight-view.js';
import { guard } from '../fights/guarding.js';
import { TARGET_CHOICE } from '../fights/target-choice.js';
import { finishMove, finishTask } from '../orders.js';
import { steerAll } from '../steering/steer-all.js';
import type { OrdersContext } from '../system.js';
import { MoveBatch, type TaskResult } from './batch.js';
import { type DueTasks, findDueTasks, seeksTarget, sightingIn, targetSightedIn } from './due-tasks.js';
import { flee } from './fleeing.js';
import { follow } from './following.js';
import { beginGroupMoves } from './group-moves.js';
import { attackMove, hold, move } from './journeys.js';
import { followPoints, patrol } from './patrols.js';
import { wander } from './wandering.js';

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

const choosers = new SlotRows(1);
const targetAt = new Vector3();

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
  const due = findDueTasks(world);
  const { steered, turning, watching, slots, outcomes } = due;
  steerAll(world, steered);
  perceiveAll(world, watching);
  for (const slot of turning) face(world, slot, currentPosition(world, targetSlotOf(world, slot) as number, targetAt));
  chooseTargets(world, due);
  for (let index = 0, chooser = 0; index < slots.length; index++) {
    const slot = slots[index];
    const isChooser = chooser < choosers.count && choosers.arrays.slots[chooser] === slot;
    batch.chosenTarget = isChooser ? choosers.arrays.outcomes[chooser++] : NOBODY;
    batch.sightedTarget = targetSightedIn(outcomes[index]);
    batch.sighting = sightingIn(outcomes[index]);
    const spec = tasks.specOf(slot) as Exclude<TaskSpec, { type: 'steer' }>;
    const result = (TASK_UPDATES[spec.type] as TaskUpdate)(world, slot, spec, batch);
    if (typeof result === 'number') tasks.columns.dueAt[slot] = result;
    else finishTask(world, slot, result);
  }
}

/** Leaves the choices in `choosers`, in the order of the due tasks. */
function chooseTargets(world: OrdersContext, { slots, outcomes }: DueTasks): void {
  choosers.clear();
  for (let index = 0; index < slots.length; index++) {
    if (!seeksTarget(world, slots[index], outcomes[index])) continue;
    const row = choosers.add(slots[index]);
    choosers.arrays.numbers[row] = sightingIn(outcomes[index]);
  }
  runFightKernel(world, TARGET_CHOICE, choosers.arrays, choosers.count);
}
