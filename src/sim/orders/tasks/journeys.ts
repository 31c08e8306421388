// The tasks that lead to one fixed point.

import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { setHolding } from '../../body/motion.js';
import { wake } from '../../body/sleep.js';
import { mapPointOf } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type MoveBatch, type TaskResult } from './batch.js';
import { fightOnTheWay } from './chasing.js';
import { isWalking } from './legs.js';
import { nextUpdate } from './pursuit.js';

const goal = new Vector3();

export function move(
  world: OrdersContext,
  slot: number,
  spec: TaskOf<'move' | 'attackMove'>,
  batch: MoveBatch,
): TaskResult {
  const outcome = world.tasks.legOutcomeOf(slot);
  if (outcome || isWalking(world, slot)) return outcome ?? AT_END_OF_LEG;
  if (spec.type === 'move' && !canBegin(world, spec)) return 'targetLost';
  batch.joinGroupMove(world.tasks.serialOf(slot), slot, spec.type === 'move' ? spec : mapPointOf(world, spec.to, goal));
  return AT_END_OF_LEG;
}

export function attackMove(
  world: OrdersContext,
  slot: number,
  spec: TaskOf<'attackMove'>,
  batch: MoveBatch,
): TaskResult {
  const fighting = fightOnTheWay(world, slot, spec.range, batch);
  if (fighting !== undefined) return fighting;
  const result = move(world, slot, spec, batch);
  return typeof result === 'string' ? result : nextUpdate(world, slot);
}

/** A mind is defined long before its order begins, so the obstacle or graph that it names may not exist. */
function canBegin({ dynamicMap, graphs }: OrdersContext, { obstacle, graph }: TaskOf<'move'>): boolean {
  return (
    (obstacle === undefined || dynamicMap.obstacles.has(obstacle)) && (graph === undefined || graphs.byName.has(graph))
  );
}

export function hold(world: OrdersContext, slot: number): TaskResult {
  wake(world, slot);
  setHolding(world, slot, true);
  return AT_END_OF_LEG;
}
