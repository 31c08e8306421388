import { lengthOf } from '../../core/geometry.js';
import { classOfLayer } from '../../nav/nav-map.js';
import { SPOT_SIZE } from '../../nav/spot.js';
import type { Columns } from './columns.js';

/** How an agent moves, in the map's own space. */
export interface Traits {
  readonly radius: number;
  readonly speed: number;
  /** 0 for the default, which follows the speed. */
  readonly acceleration: number;
  /** In radians a second; 0 for no limit. */
  readonly turnRate: number;
  readonly classIndex: number;
  readonly slowedByCost: boolean;
}

export const DEFAULT_TRAITS: Traits = {
  radius: 0.4,
  speed: 3,
  acceleration: 0,
  turnRate: 0,
  classIndex: 0,
  slowedByCost: false,
};

/** Quick enough that an order feels answered at once, and slow enough to be seen as a start. */
const SECONDS_TO_FULL_SPEED = 0.25;

export function accelerationOf({ acceleration, speed }: Columns, slot: number): number {
  return acceleration[slot] > 0 ? acceleration[slot] : speed[slot] / SECONDS_TO_FULL_SPEED;
}

export function readTraits(columns: Columns, slot: number): Traits {
  return {
    radius: columns.radius[slot],
    speed: columns.speed[slot],
    acceleration: columns.acceleration[slot],
    turnRate: columns.turnRate[slot],
    classIndex: classOfLayer(columns.layer[slot]),
    slowedByCost: columns.slowedByCost[slot] === 1,
  };
}

export function writeTraits(columns: Columns, slot: number, traits: Traits, layer: number): void {
  columns.radius[slot] = traits.radius + 0;
  columns.speed[slot] = traits.speed + 0;
  columns.acceleration[slot] = traits.acceleration;
  columns.turnRate[slot] = traits.turnRate;
  columns.slowedByCost[slot] = Number(traits.slowedByCost);
  columns.layer[slot] = layer;

  // A lower speed holds at once. Left to the brakes, the agent would be over its limit for many ticks.
  const { velocity } = columns;
  const at = slot * SPOT_SIZE;
  const pace = lengthOf(velocity[at], velocity[at + 1]);
  if (pace <= traits.speed) return;
  for (let axis = at; axis < at + SPOT_SIZE; axis++) velocity[axis] = (velocity[axis] * traits.speed) / pace + 0;
}
