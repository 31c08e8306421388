import { CallError } from '../core/errors.js';
import { lengthOf } from '../core/geometry.js';
import { Vector3 } from './vector.js';

/** How a game's coordinates lie over a map's own space. */
export interface MapTransform {
  /** The game's point at the map's zero. It has as many numbers as each of the game's points. */
  readonly origin: readonly number[];
  /** The game's units in one of the map's. */
  readonly scale: number;
  /** The game's axis of height. A flat map has none. */
  readonly up?: 'y' | 'z';
}

/** The point's numbers start at `at`. Adding 0 turns -0 into 0, which a snapshot would not keep apart. */
export function toMapSpace(
  { origin, scale, up }: MapTransform,
  point: ArrayLike<number>,
  out: Vector3,
  at = 0,
): Vector3 {
  const first = (point[at] - origin[0]) / scale + 0;
  const second = (point[at + 1] - origin[1]) / scale + 0;
  if (up === undefined) return out.set(first, second, 0);
  const third = (point[at + 2] - origin[2]) / scale + 0;
  return up === 'y' ? out.set(first, third, second) : out.set(first, second, third);
}

/** The map's vector for the difference between two of the game's points. */
export function toMapOffset(transform: MapTransform, offset: readonly number[]): Vector3 {
  return toMapSpace({ ...transform, origin: [0, 0, 0] }, offset, new Vector3());
}

/** The game's point for the packed position at `at`. */
export function toGamePoint(transform: MapTransform, values: ArrayLike<number>, at: number): number[] {
  const { origin, scale } = transform;
  if (transform.up === undefined) return [values[at] * scale + origin[0], values[at + 1] * scale + origin[1]];
  const point = toGameVector(transform, values[at], values[at + 1], values[at + 2]);
  for (let axis = 0; axis < point.length; axis++) point[axis] = point[axis] * scale + origin[axis];
  return point;
}

/** The game's vector for a direction or a velocity. */
export function toGameVector({ up }: MapTransform, x: number, y: number, height: number): number[] {
  if (up === undefined) return [x, y];
  return up === 'y' ? [x, height, y] : [x, y, height];
}

/** Like `toGamePoint`, into a column from `start` on. */
export function writeGamePoint(
  transform: MapTransform,
  values: Float64Array,
  at: number,
  column: Float64Array,
  start: number,
): void {
  const { origin, scale } = transform;
  writeGameVector(transform, values[at], values[at + 1], values[at + 2], column, start);
  for (let axis = 0; axis < origin.length; axis++) column[start + axis] = column[start + axis] * scale + origin[axis];
}

/** Like `toGameVector`. The plain form has no -0, so neither has a column. */
export function writeGameVector(
  { up }: MapTransform,
  x: number,
  y: number,
  height: number,
  column: Float64Array,
  start: number,
): void {
  column[start] = x + 0;
  column[start + 1] = (up === 'y' ? height : y) + 0;
  if (up !== undefined) column[start + 2] = (up === 'y' ? y : height) + 0;
}

/** A game's vector as seen from above. */
export function toMapVector({ up }: MapTransform, vector: readonly number[]): [number, number] {
  return [vector[0], vector[up === 'y' ? 2 : 1]];
}

/** The schema allows two or three numbers; the map decides which. `key` is asked only for the error. */
export function checkPoint({ origin }: MapTransform, point: readonly number[] | undefined, key: () => string): void {
  if (point !== undefined) checkAxes(point.length, origin.length, key);
}

export function checkAxes(given: number, axes: number, key: () => string): void {
  if (given !== axes)
    throw new CallError('badParams', `${key()}: a point on this map has ${axes} numbers, not ${given}`);
}

/** A game's vector as a unit vector seen from above. `key` names it in an error. */
export function directionOf(transform: MapTransform, vector: readonly number[], key: () => string): [number, number] {
  checkPoint(transform, vector, key);
  const [x, y] = toMapVector(transform, vector);
  const length = lengthOf(x, y);
  if (length === 0) throw new CallError('badParams', `${key()}: the direction has no length`);
  return [x / length + 0, y / length + 0];
}

/** The least and the greatest of a game's heights, in the map's own space. */
export function levelsOf(transform: MapTransform, heights: readonly number[]): [number, number] {
  // Given on every axis, so that it is right whichever is up.
  const levels = heights.map((height) => toMapSpace(transform, [height, height, height], new Vector3()).height);
  return [Math.min(...levels), Math.max(...levels)];
}
