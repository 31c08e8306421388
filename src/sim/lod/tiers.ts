// Assigns level-of-detail tiers, to a share of the agents in each tick. Precedence: pin, combat, cap, distance.

import { Vector3 } from '../../nav/vector.js';
import type { Tier } from '../../protocol/observers.js';
import { restartProgress } from '../body/motion.js';
import { currentPosition } from '../body/pose.js';
import { wake } from '../body/sleep.js';
import { SlotRows } from '../kernels/rows.js';
import { requestRoute } from '../navigation/transitions.js';
import { shareWorld } from '../state/frozen-world.js';
import * as settingsOfLod from '../state/settings.js';
import { ticksIn } from '../state/units.js';
import { enemiesApproaching } from './blockades.js';
import { applyCaps, capsOf, isExemptFromCaps } from './caps.js';
import { lodColumns } from './columns.js';
import type { ObserverGrid } from './observer-grid.js';
import type { LodContext } from './system.js';
import { fitUpdateMode } from './update-policy.js';
import { AS_IT_IS, findWantedTiers, mayNeedOtherMode, TIER_SWEEP, wantedTierOf } from './wanted-tiers.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BLOCK_SLOTS, TIER, sweepTicksAt } = settingsOfLod;

const position = new Vector3();
const swept = new SlotRows(0);

export function assignTiers(world: LodContext): void {
  const { agents, observers, settings, tick } = world;
  const isCapped = capsOf(settings.lod) !== undefined;
  const isAllNear = world.tierCounts[TIER.near] === agents.count && settings.lod.unobserved === 'near';
  if (isAllNear && observers.size === 0 && !isCapped) return;
  moveObservers(world);
  const sweepTicks = sweepTicksAt(settings.tickRate);
  sweep(world, sweepTicks, isCapped);
  if (isCapped && tick % sweepTicks === sweepTicks - 1) applyCaps(world, (slot, tier) => setTier(world, slot, tier));
}

/** For an agent that was just placed, pinned or unpinned. If its tier is full, it waits for the next sweep. */
export function assignTier(world: LodContext, slot: number, isNew: boolean): void {
  const { settings, tierCounts } = world;
  const { columns } = world.agents;
  if (isNew) tierCounts[columns.tier[slot]]++;
  const caps = capsOf(settings.lod);
  currentPosition(world, slot, position);
  let tier = wantedTierOf(
    world,
    gridOf(world),
    slot,
    position,
    isNew ? TIER.far : columns.tier[slot],
    caps !== undefined,
  );
  const othersIn = (each: number): number => tierCounts[each] - Number(columns.tier[slot] === each);
  while (caps && !isExemptFromCaps(world, slot) && othersIn(tier) >= caps[tier]) tier++;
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

function sweep(world: LodContext, sweepTicks: number, isCapped: boolean): void {
  const { columns, slotCount } = world.agents;
  swept.clear();
  for (let begin = (world.tick % sweepTicks) * BLOCK_SLOTS; begin < slotCount; begin += sweepTicks * BLOCK_SLOTS)
    for (let slot = begin; slot < Math.min(begin + BLOCK_SLOTS, slotCount); slot++)
      if (columns.alive[slot] === 1) swept.add(slot);
  const [rows, grid] = [swept.arrays, gridOf(world)];
  const share = () => ({ ...shareWorld(world), rows, observerGrid: grid?.share() });
  world.parallel.parallelFor(findWantedTiers, { set: TIER_SWEEP, input: { world, rows, grid }, share }, swept.count);
  for (let row = 0; row < swept.count; row++) {
    const wanted = rows.outcomes[row];
    if (wanted === AS_IT_IS) continue;
    const slot = rows.slots[row];
    if (wanted !== columns.tier[slot] && (!isCapped || mayDemoteTo(world, slot, wanted))) setTier(world, slot, wanted);
    else if (mayNeedOtherMode(columns, slot)) fitUpdateMode(world, slot);
  }
  if (world.tierCounts[TIER.near] === world.agents.count) return;
  // Not by the block, since those who hold together were often spawned together, and each costs a search.
  for (let slot = world.tick % sweepTicks; slot < slotCount; slot += sweepTicks)
    if (columns.holding[slot] === 1 && columns.alive[slot] === 1) holdGround(world, slot);
}

function holdGround(world: LodContext, holder: number): void {
  const enemies = enemiesApproaching(world, holder);
  if (enemies.length > 0) for (const slot of [holder, ...enemies]) markInCombat(world, slot);
}

/** Under caps, only a demotion is applied at once. Other changes wait until every wanted tier is known. */
function mayDemoteTo({ agents, settings, tierCounts }: LodContext, slot: number, wanted: number): boolean {
  const hasCapacity = wanted === TIER.far || tierCounts[TIER.mid] < (settings.lod.midCap ?? Infinity);
  return wanted > agents.columns.tier[slot] && hasCapacity;
}

function setTier(world: LodContext, slot: number, tier: number): void {
  const columns = lodColumns(world);
  const old = columns.tier[slot];
  world.tierCounts[old]--;
  world.tierCounts[tier]++;
  columns.tier[slot] = tier;
  fitUpdateMode(world, slot);
  if (tier >= old) return;
  // The agent may have stopped while overlapping others, so it must wake for the overlap to be resolved.
  wake(world, slot);
  if (columns.order[slot] === 0) restartProgress(world, slot);
  if (old === TIER.far && columns.requestPriority[slot] !== 0) requestRoute(world, slot);
}

/** Longer than the time between two checks of a target, so that the tier holds steady. */
const COMBAT_SECONDS = 2;

/** Keeps an agent in the near tier for a while, unless it is pinned. */
export function markInCombat(world: LodContext, slot: number, seconds = COMBAT_SECONDS): void {
  const { fightsUntil, tier, wantedTier, pin } = lodColumns(world);
  fightsUntil[slot] = Math.max(fightsUntil[slot], world.tick + ticksIn(world, seconds));
  if ((tier[slot] !== TIER.near || wantedTier[slot] !== TIER.near) && pin[slot] === 0) assignTier(world, slot, false);
}

/** `assignTier` must follow. */
export function setPin(world: LodContext, slot: number, pin: Tier | 'none'): void {
  lodColumns(world).pin[slot] = pin === 'none' ? 0 : TIER[pin] + 1;
}
