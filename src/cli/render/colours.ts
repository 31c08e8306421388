import { WALL } from '../../nav/obstacles/obstacle.js';

/** Red, green and blue, from 0 to 255. */
export type Colour = readonly number[];

export const WALL_COLOUR: Colour = [43, 48, 59];
const WATER_COLOUR: Colour = [44, 78, 122];
const TREES_COLOUR: Colour = [52, 82, 66];
/** From the cheapest ground to the most expensive. */
const COST_RAMP: Colour[] = [
  [241, 238, 228],
  [214, 190, 138],
  [176, 132, 80],
  [128, 82, 52],
];
/** From a field's goal to its farthest cell. It stays light enough for dark arrows. */
export const FIELD_RAMP: Colour[] = [
  [255, 243, 176],
  [160, 218, 160],
  [92, 184, 196],
  [120, 140, 214],
  [176, 120, 190],
];
/** Teams beyond these take them again. */
const TEAM_COLOURS = ['#1f6fe0', '#e0342c', '#17a04b', '#f2a007', '#9245d6', '#08b0c4', '#e858a8', '#7d8a12'];

/** Costs go by their logarithm, so that a swamp of 3 shows beside a cliff of 200. */
export function groundColour(cost: number): Colour {
  return cost === WALL ? WALL_COLOUR : along(COST_RAMP, Math.log(cost) / Math.log(WALL));
}

/** Of ground that the body cannot cross. */
export function barrierColour(type: string | undefined): Colour {
  return type === 'water' ? WATER_COLOUR : type === 'trees' ? TREES_COLOUR : WALL_COLOUR;
}

export function teamColour(team: number): string {
  return TEAM_COLOURS[team % TEAM_COLOURS.length];
}

export function along(ramp: readonly Colour[], share: number): Colour {
  const position = share * (ramp.length - 1);
  const step = Math.min(Math.floor(position), ramp.length - 2);
  return mixed(ramp[step], ramp[step + 1], position - step);
}

export function mixed(first: Colour, second: Colour, share: number): Colour {
  return first.map((value, channel) => Math.round(value + share * (second[channel] - value)));
}

export function css(colour: Colour): string {
  return `#${Buffer.from(colour).toString('hex')}`;
}
