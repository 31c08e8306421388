// Keeps the goals that tasks choose for themselves off ground that costs far more. A search heeds cost on the way to a
// goal, and cannot help a goal that lies in lava.

import { lengthOf } from '../../../core/geometry.js';
import type { Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';

/** Ground costs far more from this many times the agent's own. Grass beside a road does not, and a swamp does. */
const COSTLY_RATIO = 3;
/** Between two readings of the cost along a line: half a cell, so that none is stepped over. */
const SAMPLE_STEP = 0.5;
/** Bounds the work on a very long line. */
const MAX_SAMPLES = 256;
const ROUNDING = 1e-6;
/** The cosine and sine of 20 degrees, by which a place is turned round its target, up to half a turn each way. */
const TURN = { cosine: 0.939692620786, sine: 0.342020143326, steps: 9 } as const;

const sample = new Vector3();

/** For a straight walk that is clear: its share before the ground costs far more than any that it has come over. */
export function cheapShareOf(terrain: Terrain, from: Vector3, to: Vector3, radius: number): number {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  if (terrain.costAlong(from, to) <= (1 + ROUNDING) * from.distanceTo(to) * terrain.cheapestCost) return 1;
  const samples = Math.min(Math.ceil(length / SAMPLE_STEP), MAX_SAMPLES);
  let cheapest = terrain.costAt(sample.copy(from));
  for (let index = 0; index < samples; index++) {
    terrain.slide(sample, (to.x - from.x) / samples, (to.y - from.y) / samples, radius);
    const cost = terrain.costAt(sample);
    if (cost >= COSTLY_RATIO * cheapest) return Math.max(0, index / samples - radius / length);
    cheapest = Math.min(cheapest, cost);
  }
  return 1;
}

/** Whether there may be ground that costs far less than at a position. */
export function isCostly(terrain: Terrain, at: Vector3): boolean {
  return terrain.costAt(at) >= COSTLY_RATIO * terrain.cheapestCost;
}

export function costsFarMore(terrain: Terrain, at: Vector3, than: Vector3): boolean {
  return terrain.costAt(at) >= COSTLY_RATIO * terrain.costAt(than);
}

/**
 * Moves `place` from a target's position by an offset, which is turned to the nearest side where the ground costs far
 * less, if there is one. Returns whether it was turned.
 */
export function slideToCheapPlace(
  terrain: Terrain,
  chaserAt: Vector3,
  place: Vector3,
  { offsetX, offsetY, radius }: { offsetX: number; offsetY: number; radius: number },
): boolean {
  const { x, y, height } = place;
  terrain.slide(place, offsetX, offsetY, radius);
  if (!isCostly(terrain, place)) return false;
  // Toward the chaser's own side first, so that it does not cross the costly ground to get there.
  const first = offsetX * (chaserAt.y - y) - offsetY * (chaserAt.x - x) >= 0 ? 1 : -1;
  let [cosine, sine] = [1, 0];
  for (let step = 0; step < TURN.steps; step++) {
    [cosine, sine] = [cosine * TURN.cosine - sine * TURN.sine, sine * TURN.cosine + cosine * TURN.sine];
    for (const side of [first, -first]) {
      const [turnedX, turnedY] = [offsetX * cosine - side * offsetY * sine, offsetY * cosine + side * offsetX * sine];
      terrain.slide(sample.set(x, y, height), turnedX, turnedY, radius);
      if (!costsFarMore(terrain, place, sample)) continue;
      place.copy(sample);
      return true;
    }
  }
  return false;
}
