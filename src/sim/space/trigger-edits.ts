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
  // Also those who have just passed, or their next update would take them through it.
  const reached = catchUpAround(world, trigger);
  world.triggers.add(trigger);
  for (const slot of reached) world.triggers.pass(world, slot, world.agents.positionOf(slot, position), position);
}

export function removeTrigger(world: World, id: number): void {
  // Some may have come to it since their latest update.
  catchUpAround(world, world.triggers.get(id) as Trigger);
  for (const slot of world.triggers.delete(id))
    world.triggers.pass(world, slot, world.agents.positionOf(slot, position), position);
}

/** Returns their slots, ascending. */
function catchUpAround(world: World, trigger: Trigger): Int32Array {
  const { census } = world;
  const { minX, minY, maxX, maxY } = boundsOf(trigger.shape);
  const count = census.search(minX, minY, maxX, maxY);
  const reached = census.found.slice(0, count).filter((slot) => mayHaveTouched(world, slot, trigger)).sort();
  for (const slot of reached) catchUp(world, slot);
  return reached;
}

/** What the census finds beyond these depends on its past, and a catch-up changes the state. */
function mayHaveTouched(world: World, slot: number, { shape }: Trigger): boolean {
  const { x, y } = world.agents.positionOf(slot, position);
  return distanceToBox(x, y, boundsOf(shape)) <= driftOf(world, slot);
}
