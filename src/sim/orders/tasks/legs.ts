import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { currentPosition } from '../../body/pose.js';
import { capSpeed, halt } from '../../navigation/transitions.js';
import type { Task } from '../../state/task-table.js';
import { lengthOr } from '../../state/units.js';
import { beginLeg, leaveMove } from '../moves.js';
import type { OrdersContext } from '../system.js';

/** What a look at a task comes to: how it has ended, or the tick at which to look again. The end of a leg brings that forward. */
export type TaskResult = Outcome | number;

export const AT_END_OF_LEG = Number.MAX_SAFE_INTEGER;

// How a task has its agent walk. Those of one task who set off for one goal in one tick go as a group.

interface Outing {
  readonly goal: Vector3;
  readonly slots: number[];
}

/** One that is moved this many radii has been driven off, and not just jostled. */
export const DISPLACED_RADII = 4;

/** By what its members have in common. It is empty between ticks. */
const outings = new Map<number, Outing>();
const goal = new Vector3();
const position = new Vector3();

export function walkTo(world: OrdersContext, slot: number, task: Task, to: Vector3): void {
  beginLeg(world, [slot], to);
  noteLeg(world, slot, task);
}

/** Those with one `key` must have one goal. */
export function walkTogether(slot: number, to: Vector3, key: number): void {
  const outing = outings.get(key);
  if (outing === undefined) outings.set(key, { goal: new Vector3().copy(to), slots: [slot] });
  else outing.slots.push(slot);
}

export function setOffTogether(world: OrdersContext): void {
  for (const outing of outings.values()) {
    const { spec } = world.tasks.of(outing.slots[0]) as Task;
    beginLeg(world, outing.slots, spec.type === 'move' ? spec : outing.goal);
    for (const slot of outing.slots) noteLeg(world, slot, world.tasks.of(slot) as Task);
  }
}

export function forgetOutings(): void {
  if (outings.size > 0) outings.clear();
}

export function isWalking({ agents }: OrdersContext, slot: number): boolean {
  return agents.columns.order[slot] !== 0;
}

export function stopWalking(world: OrdersContext, slot: number): void {
  if (!isWalking(world, slot)) return;
  leaveMove(world, slot);
  halt(world, slot);
}

/** From a position to the goal of the agent's latest leg. */
export function distanceToGoal({ agents }: OrdersContext, slot: number, vector: Vector3): number {
  return goal.read(agents.columns.goal, slot * VECTOR_SIZE).distanceTo(vector);
}

/** Whether a new leg to the goal of the one that has ended could take the agent any nearer. */
export function isWorthRetrying(world: OrdersContext, slot: number, { legOutcome, legEnd, legVersion }: Task): boolean {
  if (legOutcome === 'stuck' || (legOutcome === 'partial' && legVersion !== world.dynamicMap.version)) return true;
  const moved = currentPosition(world, slot, position).distanceTo(goal.readTuple(legEnd));
  return moved > DISPLACED_RADII * world.agents.columns.radius[slot];
}

function noteLeg(world: OrdersContext, slot: number, task: Task): void {
  task.legOutcome = undefined;
  task.legVersion = world.dynamicMap.version;
  // A move's own style has its speed.
  if (task.spec.type !== 'move') capSpeed(world, slot, lengthOr(world, task.spec.speed, 0));
}
