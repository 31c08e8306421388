// Which enemies an agent would rather have, by the filters and priorities that the game has set.

import { MAX_TARGET_PRIORITY } from '../../protocol/fields.js';
import { domainOf } from '../state/collisions.js';
import type { Columns } from '../state/columns.js';

/** The rank of an enemy that the agent's filters leave out. It is still noticed, when there is no other. */
export const SPARED = -1;
/** A preferred kind goes before any priority. */
const PREFERRED = MAX_TARGET_PRIORITY + 1;

/** The highest rank among enemies that have these bits of domains and of kinds, and at most that priority. */
export function rankAmong(columns: Columns, slot: number, domains: number, kinds: number, priority: number): number {
  const allowed = kinds & ~columns.sparedKinds[slot];
  if (allowed === 0 || (domains & ~columns.sparedDomains[slot]) === 0) return SPARED;
  return (allowed & columns.preferredKinds[slot]) === 0 ? priority : priority + PREFERRED;
}

export function rankOf(columns: Columns, slot: number, enemy: number): number {
  return rankAmong(columns, slot, domainOf(columns, enemy), 1 << columns.kind[enemy], columns.targetPriority[enemy]);
}

/** From how far at most an agent can be seen. */
export function visibilityOf({ visibleWithin }: Columns, slot: number): number {
  return visibleWithin[slot] || Infinity;
}
