import type { Random } from '../src/core/random.js';
import { distance, type Vector2 } from './canvas.js';
import { between } from './chance.js';

/** Shorter stretches are left straight: bends that small would only fray the edges. */
const STRAIGHT_CELLS = 8;

/**
 * Points at most a cell apart, on a winding trail from `from` up to `to`.
 * Each stretch's middle is pushed sideways by up to `sway` times its length.
 */
export function windingTrail(random: Random, from: Vector2, to: Vector2, sway: number): Vector2[] {
  const length = distance(from, to.x, to.y);
  if (length <= 1) return [from];
  const push = length > STRAIGHT_CELLS ? between(random, -sway, sway) : 0;
  const middle = {
    x: (from.x + to.x) / 2 - (to.y - from.y) * push,
    y: (from.y + to.y) / 2 + (to.x - from.x) * push,
  };
  return [...windingTrail(random, from, middle, sway), ...windingTrail(random, middle, to, sway)];
}
