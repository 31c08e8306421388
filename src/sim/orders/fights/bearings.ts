// Directions a sixteenth of a turn apart, in which fighters look for places and for ways round.

import { cosine, lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';

export const HALF_TURN = 8;

const COSINES = Array.from({ length: HALF_TURN + 1 }, (_, steps) => cosine((Math.PI * steps) / HALF_TURN));
const SINES = COSINES.map((each) => Math.sqrt(Math.max(0, 1 - each * each)));

/** The point so far from `from`, toward `to` and then so many steps to the left, at the height of `from`. */
export function alongBearing(from: Vector3, to: Vector3, steps: number, distance: number, out: Vector3): Vector3 {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  const x = length > 0 ? (to.x - from.x) / length : 1;
  const y = length > 0 ? (to.y - from.y) / length : 0;
  const along = distance * COSINES[Math.abs(steps)];
  const across = distance * Math.sign(steps) * SINES[Math.abs(steps)];
  return out.set(from.x + x * along - y * across, from.y + y * along + x * across, from.height);
}

/** 0, 1, -1, 2, -2 and so on. */
export function nthBearing(index: number): number {
  return index % 2 === 1 ? (index + 1) / 2 : 0 - index / 2;
}
