// What the keys of travel, which every order that goes somewhere takes, mean for a task and for each of its legs.

import { directionOf } from '../../../nav/map-transform.js';
import { Vector3 } from '../../../nav/vector.js';
import type { TaskSpec, TravelKeys } from '../../../protocol/tasks.js';
import { turnToward } from '../../body/motion.js';
import { currentPosition } from '../../body/pose.js';
import { wake } from '../../body/sleep.js';
import { reserveWeighting, weightsKeyOf } from '../../navigation/terrain-weights.js';
import { isFormed } from '../../state/task-table.js';
import { type MoveSpec, slowestOf } from '../moves.js';
import type { OrdersContext } from '../system.js';

/** Nearer than this to the agent that it is after, a pursuer leaves its graph, field or ranks, as it must to reach that one. */
export const CLOSING_DISTANCE = 16;

const position = new Vector3();

/** Whether the agents of a task walk each leg as one group. Those who go after another agent are a pack instead. */
export function isSquad(spec: TaskSpec): boolean {
  const { type } = spec;
  if (type === 'flee' || type === 'wander') return isFormed(spec);
  if (type !== 'attackMove' && type !== 'patrol' && type !== 'path' && !(type === 'guard' && spec.at)) return false;
  return isFormed(spec) || Boolean(spec.march || spec.keepTogether || spec.routing === 'flow');
}

/** Agents that walk their legs one by one have no group to take the slowest of, so `march` becomes a `speed` at the start. */
export function withMarchSpeed(world: OrdersContext, spec: TaskSpec, slots: readonly number[]): TaskSpec {
  if (!('march' in spec && spec.march) || spec.type === 'move' || isSquad(spec)) return spec;
  const slowest = slowestOf(world, slots) * world.dynamicMap.staticMap.transform.scale;
  return slowest < (spec.speed ?? Infinity) ? { ...spec, speed: slowest } : spec;
}

/** A mind is defined long before its order begins, so the obstacle or graph that it names may not exist, nor its weights fit. */
export function canBegin(world: OrdersContext, spec: TaskSpec): boolean {
  const { obstacle, graph } = spec as MoveSpec;
  return (
    (obstacle === undefined || world.dynamicMap.obstacles.has(obstacle)) &&
    (graph === undefined || world.graphs.byName.has(graph)) &&
    reserveWeighting(world, weightsKeyOf(spec)) !== undefined
  );
}

/** The keys for a leg to a goal that the agent's task has chosen, or nothing if all are as by default. */
export function keysOfLeg(world: OrdersContext, slot: number, goal: Vector3): TravelKeys | undefined {
  const spec = world.tasks.specOf(slot) as TaskSpec;
  const { routing, graph, shortcuts, keepTogether, facing, priority } = spec as TravelKeys;
  if (!(routing || graph || facing || priority) && keepTogether === undefined) return undefined;
  const isFighting = spec.type !== 'chase' && world.tasks.targetOf(slot) !== undefined;
  const isPursuing = spec.type !== 'flee' && 'target' in spec && spec.target !== undefined;
  if (isFighting || (isPursuing && currentPosition(world, slot, position).distanceTo(goal) < CLOSING_DISTANCE))
    return priority && { priority };
  return { routing, graph, shortcuts, keepTogether, priority, facing: isPursuing ? undefined : facing };
}

/** Has an agent that stands turn to the `facing` of its task, if that has one. */
export function takeFacing(world: OrdersContext, slot: number): void {
  const { facing } = world.tasks.specOf(slot) as TravelKeys;
  if (!facing) return;
  const [x, y] = directionOf(world.dynamicMap.staticMap.transform, facing, () => 'facing');
  const { heading } = world.agents.columns;
  if (heading[2 * slot] === x && heading[2 * slot + 1] === y) return;
  wake(world, slot);
  turnToward(world, slot, [x, y]);
}
