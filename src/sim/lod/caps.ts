// Where more agents want a tier than its cap allows, the nearest get it and the rest try for the next.

import { nthSmallest } from '../../core/select.js';
import { type LodSettings, TIER } from '../state/settings.js';
import type { LodContext } from './system.js';

let claims = new Float32Array(0);
let granted = new Uint8Array(0);

/** By tier. Undefined if there are none. */
export function capsOf({ nearCap, midCap }: LodSettings): readonly number[] | undefined {
  return nearCap === undefined && midCap === undefined
    ? undefined
    : [nearCap ?? Infinity, midCap ?? Infinity, Infinity];
}

/** Goes by what the latest sweep noted, and tells `change` of each agent whose tier is to be another. */
export function tiersUnderCaps(world: LodContext, change: (slot: number, tier: number) => void): void {
  const { columns, slotCount } = world.agents;
  const caps = capsOf(world.settings.lod) as readonly number[];
  if (granted.length < slotCount) {
    claims = new Float32Array(2 * slotCount);
    granted = new Uint8Array(2 * slotCount);
  }
  granted.set(columns.wantedTier.subarray(0, slotCount));
  for (const tier of [TIER.near, TIER.mid]) if (caps[tier] < Infinity) turnAway(world, tier, caps[tier]);
  for (let slot = 0; slot < slotCount; slot++)
    if (granted[slot] !== columns.tier[slot] && columns.alive[slot] === 1) change(slot, granted[slot]);
}

export function isAboveCaps({ agents: { columns }, tick }: LodContext, slot: number): boolean {
  return columns.pin[slot] !== 0 || columns.fightsUntil[slot] > tick;
}

/** Those who are pinned or in a fight take up room and are never turned away. Of the equally near, the lower slot stays. */
function turnAway(world: LodContext, tier: number, cap: number): void {
  const { columns, slotCount } = world.agents;
  const { alive, remoteness } = columns;
  let [count, room] = [0, cap];
  for (let slot = 0; slot < slotCount; slot++) {
    if (granted[slot] !== tier || alive[slot] === 0) continue;
    if (isAboveCaps(world, slot)) room--;
    else claims[count++] = remoteness[slot];
  }
  if (count === 0 || count <= room) return;
  const furthest = room > 0 ? nthSmallest(claims.subarray(0, count), room - 1) : -1;
  for (let index = 0; index < count; index++) if (claims[index] < furthest) room--;
  for (let slot = 0; slot < slotCount; slot++) {
    if (granted[slot] !== tier || alive[slot] === 0 || isAboveCaps(world, slot) || remoteness[slot] < furthest)
      continue;
    if (remoteness[slot] > furthest || room-- <= 0) granted[slot]++;
  }
}
