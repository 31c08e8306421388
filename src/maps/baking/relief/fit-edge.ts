// The heights along one edge of a baked polygon. They depend on its two ends alone, in either order, so the polygon
// across the edge gets the same and no crack opens.
import { lengthOf } from '../../../core/geometry.js';
import { pointBetween, type Triple } from '../face-geometry.js';
import { NO_FLOOR, type TrueHeights } from '../true-heights.js';
import { STEP_REACH } from './floor-samples.js';

/** In samples. Recast's points along an edge are 32-bit floats, and lie off it by less. */
export const ON_EDGE = 1e-3;
/** In map units. Of two gaps that differ by less, both sides of an edge take the first, however they round. */
const TIE = 1e-4;

export interface Fit {
  readonly floors: TrueHeights;
  /** Between samples. */
  readonly spacing: number;
  /** How far the relief may be from the floor. */
  readonly error: number;
}

/** The floor at evenly spaced points of an edge. */
interface Profile {
  /** A height is NaN where there is no floor. */
  readonly points: Triple[];
  /** By point: the greatest step nearby. */
  readonly steps: Float64Array;
}

/** The points between two that keep an edge near the floor, by Douglas and Peucker's method. */
export function fitEdge(fit: Fit, from: Triple, to: Triple): Triple[] {
  const profile = profileOf(fit, from, to);
  if (profile === undefined) return [];
  const { points, steps } = profile;
  const between = (first: number, last: number): Triple[] => {
    let [worst, greatest] = [first, fit.error];
    for (let at = first + 1; at < last; at++) {
      const chord = points[first][2] + ((points[last][2] - points[first][2]) * (at - first)) / (last - first);
      const gap = Math.abs(points[at][2] - chord) - steps[at];
      if (gap > greatest + TIE) [worst, greatest] = [at, gap];
    }
    return worst === first ? [] : [...between(first, worst), points[worst], ...between(worst, last)];
  };
  return between(0, points.length - 1);
}

/** Where an edge leaves the cells of its own floor, Recast may take its heights from the storey above or below. */
export function keepOwnStorey(fit: Fit, from: Triple, to: Triple, between: Triple[]): Triple[] {
  const { maxJump } = fit.floors;
  const isOffChord = (point: Triple): boolean =>
    Math.abs(point[2] - pointBetween(from, to, shareAlong(from, to, point))[2]) > maxJump;
  const points = between.some(isOffChord) ? profileOf(fit, from, to)?.points : undefined;
  if (points === undefined) return between;
  const last = points.length - 1;
  const floorAt = (point: Triple): number => points[Math.round(last * shareAlong(points[0], points[last], point))][2];
  return between.filter((point) => !(Math.abs(point[2] - floorAt(point)) > maxJump));
}

/** An edge that overhangs the side of a ramp may start on the ground beneath, and is then followed from its other end. */
function profileOf(fit: Fit, from: Triple, to: Triple): Profile | undefined {
  const isForward = Math.abs(to[0] - from[0]) > ON_EDGE * fit.spacing ? from[0] < to[0] : from[1] < to[1];
  const [first, second] = isForward ? [from, to] : [to, from];
  return followFloor(fit, first, second) ?? followFloor(fit, second, first);
}

/** Undefined if the floor at `from` does not lead to `to`. */
function followFloor({ floors, spacing }: Fit, from: Triple, to: Triple): Profile | undefined {
  const length = lengthOf(to[0] - from[0], to[1] - from[1]);
  const count = Math.ceil(length / spacing - ON_EDGE);
  const [asideX, asideY] = [((from[1] - to[1]) * spacing) / length, ((to[0] - from[0]) * spacing) / length];
  // An edge may stray beyond the side of its floor.
  const floorBeside = (x: number, y: number, height: number): number => {
    let floor = floors.floorNear(x, y, height);
    if (floor === NO_FLOOR) floor = floors.floorNear(x + asideX, y + asideY, height);
    return floor === NO_FLOOR ? floors.floorNear(x - asideX, y - asideY, height) : floor;
  };
  const [points, steps] = [[from], new Float64Array(count + 1)];
  let [last, lastFloor, offChord] = [from, floorBeside(...from), 0];
  for (let at = 1; at <= count; at++) {
    const [x, y, chord] = pointBetween(from, to, at / count);
    const isFollowed = lastFloor !== NO_FLOOR;
    const floor = floorBeside(x, y, isFollowed ? floors.heightOfPlane(lastFloor, x, y) : chord);
    const step = isFollowed && floor !== NO_FLOOR ? floors.stepBetween(lastFloor, last[0], last[1], floor, x, y) : 0;
    for (let near = Math.max(at - STEP_REACH, 0); step > 0 && near < Math.min(at + STEP_REACH, count); near++)
      steps[near] = Math.max(steps[near], step);
    [last, lastFloor] = [[x, y, floor === NO_FLOOR ? Number.NaN : floors.heightOfPlane(floor, x, y)], floor];
    if (floor !== NO_FLOOR) offChord = Math.abs(last[2] - chord);
    points.push(at === count ? to : last);
  }
  return offChord > floors.maxJump ? undefined : { points, steps };
}

function shareAlong(from: Triple, to: Triple, point: Triple): number {
  return lengthOf(point[0] - from[0], point[1] - from[1]) / lengthOf(to[0] - from[0], to[1] - from[1]);
}
