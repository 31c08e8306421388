// Shortens a path through a volume, as a string is pulled taut. Every stretch of it stays clear.
import { clamp } from '../../core/geometry.js';
import { Vector3 } from '../vector.js';
import type { Volume } from './volume.js';

const MAX_ROUNDS = 6;
/** It stops once a round gains less than this share of the length, and leaves alone a bend that costs less. */
const MIN_GAIN = 0.003;
/** A bend is drawn in by these shares of what would straighten it. The last leaves a little clearance at the corner. */
const SHARES = [1, 1 / 2, 1 / 4, 1 / 8] as const;
/** A bend moves straight in and then along each axis alone, which lets it slide along an edge that it lies on. */
const FREEDOMS = [new Vector3(1, 1, 1), new Vector3(0, 0, 1), new Vector3(1, 0, 0), new Vector3(0, 1, 0)];
/** A bend that still costs this share of the length is tried as two. */
const MIN_GAIN_OF_CUT = 0.005;

const [pull, moved] = [new Vector3(), new Vector3()];

export function tighten(volume: Volume, ball: number, points: readonly Vector3[]): Vector3[] {
  let path = skipBends(volume, ball, points);
  for (let round = 0, before = Infinity; round < MAX_ROUNDS && path.length > 2; round++) {
    const length = lengthOfPath(path);
    if (before - length < MIN_GAIN * length) break;
    before = length;
    for (let bend = 1; bend < path.length - 1; bend++)
      if (costOfBend(path, bend) > (MIN_GAIN * length) / path.length) drawIn(volume, ball, path, bend);
    for (let bend = path.length - 2; bend > 0; bend--)
      if (costOfBend(path, bend) > MIN_GAIN_OF_CUT * length) cutCorner(volume, ball, path, bend);
    path = skipBends(volume, ball, path);
  }
  return evenClimb(volume, ball, path);
}

/** The path with one slope from end to end, if that is clear. A boat then stays on the surface. */
function evenClimb(volume: Volume, ball: number, path: Vector3[]): Vector3[] {
  const [start, end] = [path[0], path[path.length - 1]];
  const even = path.map(({ x, y }) => new Vector3(x, y, 0));
  const reached = even.map((_, index) => lengthOfPath(even.slice(0, index + 1)));
  const whole = reached[path.length - 1];
  if (path.length <= 2 || whole === 0) return path;
  for (const [index, point] of even.entries())
    point.height = start.height + ((end.height - start.height) * reached[index]) / whole;
  even[path.length - 1] = end;
  return even.every((point, index) => index === 0 || volume.isClear(even[index - 1], point, ball)) ? even : path;
}

/** Leaves out each bend whose neighbours see each other. */
export function skipBends(volume: Volume, ball: number, points: readonly Vector3[]): Vector3[] {
  const path = [points[0]];
  for (const point of points.slice(1)) {
    while (path.length > 1 && volume.isClear(path[path.length - 2], point, ball)) path.pop();
    path.push(point);
  }
  return path;
}

export function lengthOfPath(path: readonly Vector3[]): number {
  return path.reduce((sum, point, index) => sum + point.distanceTo(path[Math.max(0, index - 1)]), 0);
}

function costOfBend(path: readonly Vector3[], bend: number): number {
  const [before, at, after] = [path[bend - 1], path[bend], path[bend + 1]];
  return before.distanceTo(at) + at.distanceTo(after) - before.distanceTo(after);
}

function drawIn(volume: Volume, ball: number, path: Vector3[], bend: number): void {
  const [before, after] = [path[bend - 1], path[bend + 1]];
  for (const freedom of FREEDOMS) {
    const at = path[bend];
    const [first, second] = [before.distanceTo(at), at.distanceTo(after)];
    between(before, after, clamp(first / (first + second), 0, 1), pull);
    pull.set(
      at.x + (pull.x - at.x) * freedom.x,
      at.y + (pull.y - at.y) * freedom.y,
      at.height + (pull.height - at.height) * freedom.height,
    );
    const isBetter = (share: number): boolean =>
      between(at, pull, share, moved).distanceTo(at) > ball / 8 &&
      before.distanceTo(moved) + moved.distanceTo(after) < first + second &&
      volume.isClear(before, moved, ball) &&
      volume.isClear(moved, after, ball);
    if (SHARES.some(isBetter)) path[bend] = new Vector3().copy(moved);
  }
}

function cutCorner(volume: Volume, ball: number, path: Vector3[], bend: number): void {
  const [before, at, after] = [path[bend - 1], path[bend], path[bend + 1]];
  const shorter = Math.min(before.distanceTo(at), at.distanceTo(after));
  for (const share of SHARES) {
    const length = (share * shorter) / 2;
    if (length < ball) return;
    between(at, before, length / before.distanceTo(at), pull);
    between(at, after, length / after.distanceTo(at), moved);
    if (!volume.isClear(pull, moved, ball)) continue;
    path.splice(bend, 1, new Vector3().copy(pull), new Vector3().copy(moved));
    return;
  }
}

function between(from: Vector3, to: Vector3, share: number, out: Vector3): Vector3 {
  const { x, y, height } = from;
  return out.set(x + (to.x - x) * share, y + (to.y - y) * share, height + (to.height - height) * share);
}
