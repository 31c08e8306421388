// Lays a line over the ground: it adds points where the slope changes, and sums the cost.
import { lengthOf } from '../../core/geometry.js';
import { Polyline } from '../polyline.js';
import { Vector3 } from '../vector.js';
import { PIECE_POLYGON, type Pieces } from './block.js';
import { hasRelief, heightAt } from './heights.js';
import type { MeshLayer } from './layer.js';
import type { Bends } from './search/smoothing.js';
import { Walk } from './walk.js';

/** How far above or below the ground a path may run between two of its points. */
const HEIGHT_TOLERANCE = 0.05;
/** How often the height is sampled within a polygon that is not a plane. */
const RELIEF_STEP = 1;

/** The ground along one leg. Its x is the distance gone. */
const profile = new Polyline();
const walk = new Walk();
const from = new Vector3();
const to = new Vector3();

/** Appends the line to `out`, and returns its cost. */
export function drape(layer: MeshLayer, pieces: Pieces, bends: Bends, weighted: boolean, out: Polyline): number {
  let cost = 0;
  out.pushVector(bends.line.read(0, to));
  for (let bend = 1; bend < bends.line.count; bend++) {
    from.copy(to);
    bends.line.read(bend, to);
    const legStart = out.count - 1;
    let meanCost = layer.cheapestCost;
    if (weighted || !layer.heights.isFlat)
      meanCost = sampleLeg(layer, pieces, bends.pieces[bend - 1], from, to, profile);
    if (!layer.heights.isFlat) keepCreases(profile, from, to, 0, profile.count - 1, out);
    out.pushVector(to);
    cost += meanCost * out.lengthFrom(legStart);
  }
  return cost;
}

/** Fills `profile`, and returns the mean cost of the ground. */
function sampleLeg(
  { heights }: MeshLayer,
  pieces: Pieces,
  firstPiece: number,
  from: Vector3,
  to: Vector3,
  profile: Polyline,
): number {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  profile.clear();
  profile.push(0, from.height, 0);
  const sample = (polygon: number, distance: number): void => {
    const share = distance / length;
    profile.push(
      distance,
      heightAt(heights, polygon, from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share),
      0,
    );
  };
  walk.run(pieces, firstPiece, from.x, from.y, to.x, to.y, (piece, distance) => {
    const polygon = pieces.words[piece + PIECE_POLYGON];
    const entered = profile.x(profile.count - 1);
    if (hasRelief(heights, polygon))
      for (let within = entered + RELIEF_STEP; within < distance; within += RELIEF_STEP) sample(polygon, within);
    if (distance < length) sample(polygon, distance);
  });
  profile.push(length, to.height, 0);
  return walk.distance > 0 ? walk.cost / walk.distance : pieces.costOf(firstPiece);
}

/** Keeps the sample that lies furthest from the chord of two others, and looks again on each side of it. */
function keepCreases(profile: Polyline, from: Vector3, to: Vector3, first: number, last: number, out: Polyline): void {
  const slope = (profile.y(last) - profile.y(first)) / (profile.x(last) - profile.x(first));
  let [worst, greatest] = [first, HEIGHT_TOLERANCE];
  for (let sample = first + 1; sample < last; sample++) {
    const error = Math.abs(profile.y(first) + slope * (profile.x(sample) - profile.x(first)) - profile.y(sample));
    if (error > greatest) [worst, greatest] = [sample, error];
  }
  if (worst === first) return;
  keepCreases(profile, from, to, first, worst, out);
  const share = profile.x(worst) / profile.x(profile.count - 1);
  out.push(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, profile.y(worst));
  keepCreases(profile, from, to, worst, last, out);
}
