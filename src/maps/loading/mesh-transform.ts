// From a source's own coordinates to a map's space.
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type MapTransform, toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';

/** In map units. Nearer to zero than this, a coordinate has digits to spare and stays as the caller gave it. */
const FAR_OUT = 10_000;
/** An origin is a multiple of this, so that taking it off a coordinate is exact. */
const ORIGIN_STEP = 1000;
/** Warnings give places to a thousandth. */
const SHOWN_STEPS_PER_UNIT = 1000;

/** `points` has three numbers a point, of which a flat map, with no `up`, uses the first two. */
export function transformAround(points: Float64Array, up: MapTransform['up'], scale = 1): MapTransform {
  const origin = (up ? [0, 1, 2] : [0, 1]).map((axis) => {
    let [least, most] = [Infinity, -Infinity];
    for (let at = axis; at < points.length; at += VECTOR_SIZE) {
      const value = points[at] * scale;
      if (!(Math.abs(value) <= LIMITS.coordinate)) {
        throw new CallError('badMap', `a vertex has ${value}, over the limit coordinate of ${LIMITS.coordinate}`);
      }
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    const middle = (least + most) / 2;
    return Math.abs(middle) > FAR_OUT ? Math.round(middle / ORIGIN_STEP) * ORIGIN_STEP : 0;
  });
  return up ? { origin, scale: 1, up } : { origin, scale: 1 };
}

export function toMapPositions(transform: MapTransform, points: Float64Array, scale = 1): Float64Array {
  const positions = new Float64Array(points.length);
  const position = new Vector3();
  for (let at = 0; at < points.length; at += VECTOR_SIZE) {
    toMapSpace(transform, [points[at] * scale, points[at + 1] * scale, points[at + 2] * scale], position).write(
      positions,
      at,
    );
  }
  return positions;
}

export function packPoints(points: readonly (readonly number[])[]): Float64Array {
  const packed = new Float64Array(VECTOR_SIZE * points.length);
  for (const [index, point] of points.entries()) packed.set(point, VECTOR_SIZE * index);
  return packed;
}

/** Words a position as the game's point. */
export function describerFor(transform: MapTransform): (x: number, y: number, height: number) => string {
  const rounded = (value: number): number => Math.round(value * SHOWN_STEPS_PER_UNIT) / SHOWN_STEPS_PER_UNIT;
  return (...position) => `[${toGamePoint(transform, position, 0).map(rounded).join(', ')}]`;
}
