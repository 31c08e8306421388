// When more agents want a tier than its cap allows, the nearest get it and the rest drop to the next tier.

import { nthSmallest } from '../../core/select.js';
import { type LodSettings, TIER } from '../state/settings.js';
import type { LodContext } from './system.js';

let grantedScratch = new Uint8Array(0);
let distanceScratch = new Float32Array(0);

/** The caps by tier, or undefined if the world has none. */
export function capsOf({ nearCap, midCap }: LodSettings): readonly number[] | undefined {
  return nearCap === undefined && midCap === undefined
    ? undefined
    : [nearCap ?? Infinity, midCap ?? Infinity, Infinity];
}

/** Uses the wanted tiers of the latest sweep, and calls `change` for each agent whose tier must change. */
export function applyCaps(world: LodContext, change: (slot: number, tier: number) => void): void {
  const { columns, slotCount } = world.agents;
  const caps = capsOf(world.settings.lod) as readonly number[];
  if (grantedScratch.length < slotCount) grantedScratch = new Uint8Array(2 * slotCount);
  const granted = grantedScratch;
  granted.set(columns.wantedTier.subarray(0, slotCount));
  for (const tier of [TIER.near, TIER.mid]) if (caps[tier] < Infinity) demoteExcess(world, granted, tier, caps[tier]);
  for (let slot = 0; slot < slotCount; slot++)
    if (granted[slot] !== columns.tier[slot] && columns.alive[slot] === 1) change(slot, granted[slot]);
}

export function isExemptFromCaps({ agents: { columns }, tick }: LodContext, slot: number): boolean {
  return columns.pin[slot] !== 0 || columns.fightsUntil[slot] > tick;
}

/** Pinned and fighting agents count toward the cap but are never demoted. The lower slot wins a tie in distance. */
function demoteExcess(world: LodContext, granted: Uint8Array, tier: number, cap: number): void {
  const { columns, slotCount } = world.agents;
  const { alive, remoteness } = columns;
  if (distanceScratch.length < slotCount) distanceScratch = new Float32Array(2 * slotCount);
  const distances = distanceScratch;
  let [count, vacancies] = [0, cap];
  for (let slot = 0; slot < slotCount; slot++) {
    if (granted[slot] !== tier || alive[slot] === 0) continue;
    if (isExemptFromCaps(world, slot)) vacancies--;
    else distances[count++] = remoteness[slot];
  }
  if (count === 0 || count <= vacancies) return;
  const furthest = vacancies > 0 ? nthSmallest(distances.subarray(0, count), vacancies - 1) : -1;
  for (let index = 0; index < count; index++) if (distances[index] < furthest) vacancies--;
  for (let slot = 0; slot < slotCount; slot++) {
    if (granted[slot] !== tier || alive[slot] === 0 || isExemptFromCaps(world, slot) || remoteness[slot] < furthest)
      continue;
    if (remoteness[slot] > furthest || vacancies-- <= 0) granted[slot]++;
  }
}
