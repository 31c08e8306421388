import type { Spot } from '../../nav/spot.js';

const coordinates = new Float64Array(3);
const words = new Int32Array(coordinates.buffer);

/** A hash of a goal's bits, by which the crowd tells who is bound for the same spot. */
export function goalKeyOf(goal: Spot): number {
  goal.write(coordinates, 0);
  let key = 0;
  for (let at = 0; at < words.length; at++) key = Math.imul(key ^ (key >>> 15) ^ words[at], 0x9e37_79b1);
  return key;
}
