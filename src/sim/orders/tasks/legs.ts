// How a task has its agent walk.

import { addToList } from '../../../core/lists.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { halt, setPace } from '../../navigation/transitions.js';
import { NO_OUTCOME } from '../../state/task-table.js';
import { lengthOr } from '../../state/units.js';
import { setFooting } from '../columns.js';
import { beginLeg, leaveMove, type MoveSpec } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { FrozenTasks } from './task-view.js';
import { keysOfLeg } from './travel.js';

/** An agent that is moved this many radii has been displaced, and not just jostled. */
export const DISPLACED_RADII = 4;

const stored = new Vector3();
const position = new Vector3();

/** A bare goal takes its keys from each agent's task. `isStraight` says that a lone agent's straight walk there is clear and cheap. */
export function walkTo(world: OrdersContext, slots: number[], goal: MoveSpec | Vector3, isStraight = false): void {
  const { tasks } = world;
  if (goal instanceof Vector3) beginLegsByTask(world, slots, goal, isStraight);
  else beginLeg(world, slots, goal);
  for (const slot of slots) {
    if (world.agents.columns.isPlanted[slot] === 1) setFooting(world, slot, 'firm');
    tasks.columns.legOutcome[slot] = NO_OUTCOME;
    tasks.columns.legVersion[slot] = world.dynamicMap.version;
    // A move's spec has its speed in the leg's style already.
    if (goal instanceof Vector3) paceLeg(world, slot);
  }
}

/** Holds the agent to its task's `speed`, and to `pace` if that is less. */
export function paceLeg(world: OrdersContext, slot: number, pace = Infinity): void {
  const limit = Math.min(pace, lengthOr(world, world.tasks.specOf(slot)?.speed, Infinity));
  setPace(world, slot, limit < Infinity ? limit : 0);
}

/** The chasers of one target may have come by different orders. All who have no keys of their own share one leg. */
function beginLegsByTask(world: OrdersContext, slots: number[], goal: Vector3, isStraight: boolean): void {
  if (slots.every((slot) => keysOfLeg(world, slot, goal) === undefined)) {
    beginLeg(world, slots, goal, isStraight);
    return;
  }
  const byKeys = new Map<string, number[]>();
  for (const slot of slots) addToList(byKeys, JSON.stringify(keysOfLeg(world, slot, goal) ?? {}), slot);
  for (const group of byKeys.values()) beginLeg(world, group, { ...keysOfLeg(world, group[0], goal), goal });
}

export function isWalking({ agents }: FrozenTasks, slot: number): boolean {
  return agents.columns.order[slot] !== 0;
}

export function stopWalking(world: OrdersContext, slot: number): void {
  if (!isWalking(world, slot)) return;
  leaveMove(world, slot);
  halt(world, slot);
}

/** From a position to the goal of the agent's latest leg. */
export function distanceToGoal({ agents }: FrozenTasks, slot: number, from: Vector3): number {
  return stored.read(agents.columns.goal, slot * VECTOR_SIZE).distanceTo(from);
}

/** Whether a new leg to the goal of the one that has ended could take the agent any nearer. */
export function isWorthRetrying(world: FrozenTasks, slot: number): boolean {
  const { legEnd, legVersion } = world.tasks.columns;
  const outcome = world.tasks.legOutcomeOf(slot);
  if (outcome === 'stuck' || (outcome === 'partial' && legVersion[slot] !== world.dynamicMap.version)) return true;
  const moved = currentPosition(world, slot, position).distanceTo(stored.read(legEnd, slot * VECTOR_SIZE));
  return moved > DISPLACED_RADII * world.agents.columns.radius[slot];
}
