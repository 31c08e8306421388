import { ticksIn } from '../world/units.js';
import type { World } from '../world/world.js';
import { TIER } from './settings.js';
import { assignTier } from './tiers.js';

/** Longer than the time between two looks at a target, so that the tier holds steady. */
const SECONDS_AFTER_FIGHT = 2;

/** Makes an agent near for a while, unless it is pinned. */
export function markFight(world: World, slot: number, seconds = SECONDS_AFTER_FIGHT): void {
  const { fightsUntil, tier, wantedTier, pin } = world.agents.columns;
  fightsUntil[slot] = Math.max(fightsUntil[slot], world.tick + ticksIn(world, seconds));
  if ((tier[slot] !== TIER.near || wantedTier[slot] !== TIER.near) && pin[slot] === 0) assignTier(world, slot, false);
}
