// The tasks that lead to one fixed goal.

import type { TaskOf } from '../../../protocol/tasks.js';
import { setHolding } from '../../body/motion.js';
import { wake } from '../../body/sleep.js';
import { hasRange } from '../fights/aim.js';
import { fight } from '../fights/engaging.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type MoveBatch, type TaskResult } from './batch.js';
import { isWalking } from './legs.js';
import { joinSquad } from './squads.js';
import { isSquad } from './travel.js';
import { nextUpdate } from './update-times.js';

export function move(
  world: OrdersContext,
  slot: number,
  spec: TaskOf<'move' | 'attackMove'>,
  batch: MoveBatch,
): TaskResult {
  const outcome = world.tasks.legOutcomeOf(slot);
  if (outcome) return outcome;
  const isObstacleGone = spec.obstacle !== undefined && !world.dynamicMap.obstacles.has(spec.obstacle);
  // A leg keeps the outline that it began with. A new one has none to go to.
  if (isObstacleGone) return isWalking(world, slot) ? AT_END_OF_LEG : 'targetLost';
  if (isSquad(spec)) return joinSquad(world, slot, batch);
  if (!isWalking(world, slot)) batch.joinGroupMove(world.tasks.serialOf(slot), slot, spec);
  return AT_END_OF_LEG;
}

export function attackMove(
  world: OrdersContext,
  slot: number,
  spec: TaskOf<'attackMove'>,
  batch: MoveBatch,
): TaskResult {
  const result = fight(world, slot, batch) ?? move(world, slot, spec, batch);
  return result === AT_END_OF_LEG ? nextUpdate(world, slot) : result;
}

export function hold(world: OrdersContext, slot: number, _spec: TaskOf<'hold'>, batch: MoveBatch): TaskResult {
  if (world.agents.columns.holding[slot] === 0) wake(world, slot);
  setHolding(world, slot, true);
  return hasRange(world, slot) ? (fight(world, slot, batch) ?? nextUpdate(world, slot)) : AT_END_OF_LEG;
}
