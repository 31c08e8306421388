// Gives agents their tiers, a share of them in each tick. A pin wins over a fight, a fight over a cap, and a cap over distance.

import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Tier } from '../../protocol/observers.js';
import { restartProgress } from '../body/motion.js';
import { currentPosition } from '../body/pose.js';
import { wake } from '../body/sleep.js';
import { requestRoute } from '../navigation/transitions.js';
import { UPDATE_MODE } from '../state/columns.js';
import * as settingsOfLod from '../state/settings.js';
import { ticksIn } from '../state/units.js';
import { capsOf, isAboveCaps, tiersUnderCaps } from './caps.js';
import { lodColumns } from './columns.js';
import type { ObserverGrid } from './observer-grid.js';
import type { LodContext } from './system.js';
import { fitUpdateMode } from './update-policy.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BLOCK_SLOTS, TIER, sweepTicksAt } = settingsOfLod;
const { full: STEERING, onRails: JUMPING } = UPDATE_MODE;

const position = new Vector3();

export function assignTiers(world: LodContext): void {
  const { agents, observers, settings, tick } = world;
  const isCapped = capsOf(settings.lod) !== undefined;
  const isAllNear = world.tierCounts[TIER.near] === agents.count && settings.lod.unobserved === 'near';
  if (isAllNear && observers.size === 0 && !isCapped) return;
  moveObservers(world);
  const sweepTicks = sweepTicksAt(settings.tickRate);
  for (let begin = (tick % sweepTicks) * BLOCK_SLOTS; begin < agents.slotCount; begin += sweepTicks * BLOCK_SLOTS)
    sweep(world, begin, Math.min(begin + BLOCK_SLOTS, agents.slotCount), isCapped);
  if (isCapped && tick % sweepTicks === sweepTicks - 1)
    tiersUnderCaps(world, (slot, tier) => setTier(world, slot, tier));
}

/** For an agent that has just been put somewhere, pinned or let go. A full tier waits for the next sweep to make room. */
export function assignTier(world: LodContext, slot: number, isNew: boolean): void {
  const { settings, tierCounts } = world;
  const { columns } = world.agents;
  if (isNew) tierCounts[columns.tier[slot]]++;
  const caps = capsOf(settings.lod);
  currentPosition(world, slot, position);
  let tier = wantedTierOf(world, gridOf(world), slot, isNew ? TIER.far : columns.tier[slot], caps !== undefined);
  const othersIn = (each: number): number => tierCounts[each] - Number(columns.tier[slot] === each);
  while (caps && !isAboveCaps(world, slot) && othersIn(tier) >= caps[tier]) tier++;
  setTier(world, slot, tier);
}

function moveObservers(world: LodContext): void {
  for (const id of world.observers.followedAgents) {
    const { x, y, height } = currentPosition(world, world.agents.slotOf(id) as number, position);
    world.observers.follow(id, x, y, height);
  }
}

function gridOf({ observers, settings }: LodContext): ObserverGrid | undefined {
  return observers.size > 0 ? observers.gridFor(settings.lod) : undefined;
}

function sweep(world: LodContext, begin: number, end: number, isCapped: boolean): void {
  const { alive, tier, updateMode, flow, position: positions } = world.agents.columns;
  const { lod, tickRate } = world.settings;
  const grid = gridOf(world);
  // With the usual periods, the place at an agent's latest update is recent enough.
  const wantsPresent = Math.max(lod.farPeriod, lod.midPeriod) > sweepTicksAt(tickRate);
  for (let slot = begin; slot < end; slot++) {
    if (alive[slot] === 0) continue;
    if (wantsPresent) currentPosition(world, slot, position);
    else position.read(positions, slot * VECTOR_SIZE);
    const wanted = wantedTierOf(world, grid, slot, tier[slot], isCapped);
    const tierOfMode = updateMode[slot] === JUMPING ? TIER.far : updateMode[slot] === STEERING ? TIER.near : TIER.mid;
    if (wanted !== tier[slot] && (!isCapped || mayDropTo(world, slot, wanted))) setTier(world, slot, wanted);
    else if (tierOfMode !== tier[slot] || (tierOfMode === TIER.mid && flow[slot] !== 0)) fitUpdateMode(world, slot);
  }
}

/** Under caps, any other change waits until all claims are known. */
function mayDropTo({ agents, settings, tierCounts }: LodContext, slot: number, wanted: number): boolean {
  const hasRoom = wanted === TIER.far || tierCounts[TIER.mid] < (settings.lod.midCap ?? Infinity);
  return wanted > agents.columns.tier[slot] && hasRoom;
}

/** The tier that an agent at `position` would have but for the caps. For those it notes how strong its claim is. */
function wantedTierOf(
  world: LodContext,
  grid: ObserverGrid | undefined,
  slot: number,
  present: number,
  isCapped: boolean,
): number {
  const columns = lodColumns(world);
  const byDistance = grid ? grid.tierAt(position, present, isCapped) : TIER[world.settings.lod.unobserved];
  const unpinned = columns.fightsUntil[slot] > world.tick ? TIER.near : byDistance;
  const wanted = columns.pin[slot] === 0 ? unpinned : columns.pin[slot] - 1;
  if (!isCapped) return wanted;
  columns.wantedTier[slot] = wanted;
  // Those who hold a tier count as a little nearer, or two at its edge would swap for ever and never rest.
  const stretch = 1 + world.settings.lod.hysteresis;
  const favour = present === TIER.near ? stretch * stretch : present === TIER.mid ? stretch : 1;
  columns.remoteness[slot] = grid && byDistance !== TIER.far ? Math.sqrt(grid.squaredDistance) / favour : 0;
  return wanted;
}

function setTier(world: LodContext, slot: number, tier: number): void {
  const columns = lodColumns(world);
  const old = columns.tier[slot];
  world.tierCounts[old]--;
  world.tierCounts[tier]++;
  columns.tier[slot] = tier;
  fitUpdateMode(world, slot);
  if (tier >= old) return;
  // It may have come to rest in others, who must not be too weary to part.
  wake(world, slot);
  if (columns.order[slot] === 0) restartProgress(world, slot);
  if (old === TIER.far && columns.requestPriority[slot] !== 0) requestRoute(world, slot);
}

/** Longer than the time between two looks at a target, so that the tier holds steady. */
const SECONDS_AFTER_FIGHT = 2;

/** Makes an agent near for a while, unless it is pinned. */
export function markInCombat(world: LodContext, slot: number, seconds = SECONDS_AFTER_FIGHT): void {
  const { fightsUntil, tier, wantedTier, pin } = lodColumns(world);
  fightsUntil[slot] = Math.max(fightsUntil[slot], world.tick + ticksIn(world, seconds));
  if ((tier[slot] !== TIER.near || wantedTier[slot] !== TIER.near) && pin[slot] === 0) assignTier(world, slot, false);
}

/** `assignTier` must follow. */
export function setPin(world: LodContext, slot: number, pin: Tier | 'none'): void {
  lodColumns(world).pin[slot] = pin === 'none' ? 0 : TIER[pin] + 1;
}
