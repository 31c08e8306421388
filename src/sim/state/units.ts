// From the game's own units, in which tasks and minds are kept, to the map's space and to ticks.

import { type Random, seededRandom } from '../../core/random.js';
import { toMapSpace } from '../../nav/map-transform.js';
import type { Vector3 } from '../../nav/vector.js';
import type { FrozenWorld } from './frozen-world.js';

export function mapPointOf({ dynamicMap }: FrozenWorld, point: readonly number[], out: Vector3): Vector3 {
  return toMapSpace(dynamicMap.staticMap.transform, point, out);
}

/** A default is in the map's own space already. */
export function lengthOr({ dynamicMap }: FrozenWorld, length: number | undefined, otherwise: number): number {
  return length === undefined ? otherwise : length / dynamicMap.staticMap.transform.scale;
}

/** At least one. */
export function ticksIn({ settings }: FrozenWorld, seconds: number): number {
  return Math.max(1, Math.round(seconds * settings.tickRate));
}

/** The first tick after the present one for something that comes round every `period` ticks, `offset` ahead of the rest. */
export function nextTickOfPeriod({ tick }: FrozenWorld, period: number, offset: number): number {
  return tick + period - ((tick + offset) % period);
}

/** `purpose` keeps apart the things that one agent leaves to chance in one tick. */
export function chanceFor({ settings: { seed }, tick }: FrozenWorld, id: number, purpose: number): Random {
  return seededRandom(seed, Math.floor(seed / 0x1_0000_0000), id, tick, purpose);
}
