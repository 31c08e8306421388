// In which order a batch of new agents takes its slots. Those who stand together should lie together in the columns.
import { mapInSteps, type Steps } from '../../core/steps.js';
import type { Vector3 } from '../../nav/vector.js';

/** The columns of fewer stay in the processor's cache in any order. */
const MIN_SORTED = 4096;
const SQUARE_SIDE = 16;
const SQUARE_BITS = 15;
/** One that is further than this from the one before it is not of the same squad or camp. */
const APART = 4 * SQUARE_SIDE;

/** The indexes of the positions, square by square. Undefined if the caller's order is as good, as that of squads is. */
export function* spawnOrder(vectors: readonly Vector3[]): Steps<number[] | undefined> {
  if (vectors.length < MIN_SORTED) return undefined;
  const scattered = vectors.filter(
    (vector, index) => index > 0 && vector.distanceTo(vectors[index - 1]) > APART,
  ).length;
  if (2 * scattered < vectors.length) return undefined;
  const keys = new Float64Array(
    yield* mapInSteps(vectors, (vector, index) => squareOf(vector) * vectors.length + index),
  );
  yield;
  return yield* mapInSteps(keys.sort(), (key) => key % vectors.length);
}

/** The bits of the column and the row take turns, so that squares near in number are near on the map. */
function squareOf({ x, y }: Vector3): number {
  const column = Math.floor(x / SQUARE_SIDE);
  const row = Math.floor(y / SQUARE_SIDE);
  let square = 0;
  for (let bit = 0; bit < SQUARE_BITS; bit++)
    square |= ((column & (1 << bit)) << bit) | ((row & (1 << bit)) << (bit + 1));
  return square;
}
