// When the tasks that watch something are updated.

import type { FrozenWorld } from '../../state/frozen-world.js';
import { nextTickOfPeriod, ticksIn } from '../../state/units.js';

export const SECONDS_BETWEEN_UPDATES = 0.2;

/** All tasks with one key update in the same tick, so that a pack can share out the slots round its target. */
export function nextUpdate(world: FrozenWorld, key: number): number {
  return nextTickOfPeriod(world, ticksIn(world, SECONDS_BETWEEN_UPDATES), key);
}

/** Counts the updates of a task that is updated regularly. */
export function roundOf(world: FrozenWorld): number {
  return Math.floor(world.tick / ticksIn(world, SECONDS_BETWEEN_UPDATES));
}

/** Agents with the same key have their turn together. */
export function isEveryNthUpdate(world: FrozenWorld, key: number, updates: number): boolean {
  return (roundOf(world) + key) % updates === 0;
}
