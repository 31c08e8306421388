// From the game's own units, in which tasks and minds are kept, to the map's space and to ticks.
import { type Random, seededRandom } from '../../core/random.js';
import { spotFromPoint } from '../../nav/map-transform.js';
import type { Spot } from '../../nav/vector.js';
import type { World } from '../world/world.js';

export function spotOf({ ground }: World, point: readonly number[], out: Spot): Spot {
  return spotFromPoint(ground.map.frame, point, out);
}

/** A default is in the map's own space already. */
export function lengthOr({ ground }: World, length: number | undefined, otherwise: number): number {
  return length === undefined ? otherwise : length / ground.map.frame.scale;
}

/** At least one. */
export function ticksIn({ settings }: World, seconds: number): number {
  return Math.max(1, Math.round(seconds * settings.tickRate));
}

/** The first tick after the present one for something that comes round every `period` ticks, `offset` ahead of the rest. */
export function nextTurn({ tick }: World, period: number, offset: number): number {
  return tick + period - ((tick + offset) % period);
}

/** `purpose` keeps apart the things that one agent leaves to chance in one tick. */
export function chanceFor({ settings: { seed }, tick }: World, id: number, purpose: number): Random {
  return seededRandom(seed, Math.floor(seed / 0x1_0000_0000), id, tick, purpose);
}
