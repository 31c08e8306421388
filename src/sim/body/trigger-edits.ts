// Triggers coming and going, between two ticks. Every agent that enters one also leaves it.

import { boundsOf } from '../../nav/obstacles/obstacle.js';
import { Vector3 } from '../../nav/vector.js';
import type { SimState } from '../state/sim-state.js';
import type { Trigger } from '../state/triggers.js';
import { catchUpAround } from './catch-up.js';

const position = new Vector3();

export function addTrigger(world: SimState, trigger: Trigger): void {
  // Also those who have just passed, or their next update would take them through it.
  const reached = catchUpAround(world, boundsOf(trigger.shape));
  world.triggers.add(trigger);
  for (const slot of reached) world.triggers.admit(world, trigger, slot, world.agents.storedPosition(slot, position));
}

export function removeTrigger(world: SimState, id: number): void {
  // Some may have come to it since their latest update.
  catchUpAround(world, boundsOf((world.triggers.get(id) as Trigger).shape));
  world.triggers.delete(id);
  world.triggers.evict(world, id);
}
