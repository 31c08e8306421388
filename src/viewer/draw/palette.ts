// Colours are 0xRRGGBB.
import type { Crowd } from '../model/crowd.js';
import type { Colouring } from '../session.js';

export const INK = 0x1d2433;
export const GROUND = 0xeee9dc;
export const WALL_COLOUR = 0x8d919b;
export const PORTAL = 0xb0308f;
export const OBSTACLE = 0xb4472f;
export const POSITIVE_INFLUENCE = 0xd8322a;
export const NEGATIVE_INFLUENCE = 0x1f5fd0;
export const OBSERVER = 0x6d3fd1;
export const SELECTION = 0x0b8f6a;

const TEAMS = [0x1f6fe0, 0xe03a3e, 0xf0a000, 0x8f45d6, 0x0c9d79, 0xe85fb0, 0x7a5230, 0x19b3d4];
/** In the order of the survey's `stateNames`. */
const STATES = [0x7b8494, 0x8f45d6, 0xf0a000, 0x1f6fe0, 0xe03a3e, 0x0c9d79, 0xe85fb0, 0x19b3d4];
const TIERS = [0xe03a3e, 0xf0a000, 0x1f6fe0];
const TIER_NAMES = ['near', 'mid', 'far'];

export const COST_RAMP = [0xf6dc9c, 0xeea15a, 0xcf5240, 0x7c2148];
export const FIELD_RAMP = [0xfff6bd, 0xbfe8bd, 0x97d5dc, 0xa9bdee, 0xd0b0e0];
export const HEIGHT_RAMP = [0xb9c2bd, 0xdcd9c8, 0xfbf5e4];

export interface Scheme {
  /** For each agent. A value past the last colour begins again at the first. */
  values: Uint8Array | Uint32Array;
  colours: number[];
  nameOf(value: number): string;
}

export function schemeOf({ rows, stateNames }: Crowd, colouring: Colouring): Scheme {
  if (colouring === 'team') return { values: rows.team, colours: TEAMS, nameOf: (team) => `team ${team}` };
  if (colouring === 'tier') return { values: rows.tier, colours: TIERS, nameOf: (tier) => TIER_NAMES[tier] };
  return { values: rows.state, colours: STATES, nameOf: (state) => stateNames[state] ?? '…' };
}

export function css(colour: number, opacity = 1): string {
  return `rgb(${colour >> 16} ${(colour >> 8) & 255} ${colour & 255} / ${opacity})`;
}

/** As one little-endian word of RGBA. */
export function pixelOf(colour: number, alpha = 255): number {
  return ((alpha << 24) | ((colour & 255) << 16) | (colour & 0xff00) | (colour >> 16)) >>> 0;
}

export function mix(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

export function along(ramp: number[], share: number): number {
  const position = Math.max(0, Math.min(1, share)) * (ramp.length - 1);
  const index = Math.min(Math.floor(position), ramp.length - 2);
  return mix(ramp[index], ramp[index + 1], position - index);
}

/** For costs above 1. Most are small, so the scale is logarithmic. */
export function costColour(cost: number): number {
  return along(COST_RAMP, Math.log(cost / 2) / Math.log(127));
}
