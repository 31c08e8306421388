// Triggers coming and going, between two ticks. Every agent that enters one also leaves it.
import { distanceToBox } from '../../core/geometry.js';
import { boundsOf } from '../../nav/obstacle.js';
import { Spot } from '../../nav/spot.js';
import { catchUp } from '../lod/catch-up.js';
import { driftOf } from '../lod/pose.js';
import type { World } from '../world/world.js';
import type { Trigger } from './triggers.js';

const position = new Spot();

export function addTrigger(world: World, trigger: Trigger): void {
  const { census, triggers, agents } = world;
  const { minX, minY, maxX, maxY } = boundsOf(trigger.shape);
  // Also those who have just passed, or their next update would take them through it.
  const count = census.search(minX, minY, maxX, maxY);
  const slots = census.found.slice(0, count).sort();
  const reached = slots.filter((slot) => mayHaveTouched(world, slot, trigger));
  for (const slot of reached) catchUp(world, slot);
  triggers.add(trigger);
  for (const slot of reached) triggers.pass(world, slot, agents.positionOf(slot, position), position);
}

export function removeTrigger(world: World, id: number): void {
  for (const slot of world.triggers.delete(id))
    world.triggers.pass(world, slot, world.agents.positionOf(slot, position), position);
}

/** What the census finds beyond these depends on its past, and a catch-up changes the state. */
function mayHaveTouched(world: World, slot: number, { shape }: Trigger): boolean {
  const { x, y } = world.agents.positionOf(slot, position);
  return distanceToBox(x, y, boundsOf(shape)) <= driftOf(world, slot);
}
