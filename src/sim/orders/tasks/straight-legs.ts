// What the tasks that choose their own goals share.

import { RayHit } from '../../../nav/terrain.js';
import type { Vector3 } from '../../../nav/vector.js';
import { cheapShareOf } from './costly-ground.js';
import type { FrozenTasks } from './task-view.js';

/** A leg that meets a wall or costly ground ends this share of the way there. */
const SHORT_OF_WALL = 0.8;
/** Gives each task its own stream of random numbers. */
export const PURPOSE = { wander: 1, flee: 2 } as const;

const hit = new RayHit();

/** Moves a goal back to where the agent can walk in a straight line, and keep off costly ground. Returns whether the whole line was clear. */
export function stopShort(world: FrozenTasks, slot: number, from: Vector3, to: Vector3): boolean {
  const terrain = world.terrainOf(slot);
  const radius = world.agents.columns.radius[slot];
  terrain.raycast(from, to, radius, hit);
  const cheapShare = cheapShareOf(terrain, from, hit.at, radius);
  if (hit.fraction === 1 && cheapShare === 1) {
    to.copy(hit.at);
    return true;
  }
  const share = SHORT_OF_WALL * hit.fraction * cheapShare;
  const [offsetX, offsetY] = [(to.x - from.x) * share, (to.y - from.y) * share];
  terrain.slide(to.copy(from), offsetX, offsetY, radius);
  return false;
}
