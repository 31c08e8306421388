// Lays a line over the ground: it adds points where the slope changes, and sums the cost.
import { lengthOf } from '../../core/geometry.js';
import { Polyline } from '../polyline.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { PIECE_POLYGON, type Pieces } from './block.js';
import { type Heights, heightAt, reliefBound, reliefOf } from './heights.js';
import type { MeshLayer } from './layer.js';
import type { Bends } from './search/smoothing.js';
import { RELIEF_TRIANGLE_SIZE } from './surface.js';
import { Walk } from './walk.js';

/** How far above or below the ground a path may run between two of its points. */
const HEIGHT_TOLERANCE = 0.05;
/** How often the height is sampled within a polygon that has too many triangles of relief to go through. */
const RELIEF_STEP = 1;
/** Finding one height takes about as long as trying this many triangles against a line. */
const TRIANGLES_PER_SAMPLE = 16;
/** A corner this near to a line is on it, and two samples this near each other are one. */
const ON_LINE = 1e-6;
/** Two corners whose distances from a line have a greater product are on one side. A test of each would be mispredicted. */
const CLEAR_OF_LINE = 1e-3;

// V8 folds a module's own constants into its code, and not imported ones.
const TRIANGLE_SIZE = RELIEF_TRIANGLE_SIZE;
const CORNER_SIZE = VECTOR_SIZE;

/** The ground along one leg. Its x is the distance gone. */
const profile = new Polyline();
const walk = new Walk();
const from = new Vector3();
const to = new Vector3();
const heading = new Vector3();
/** The stretch of the leg that lies on one piece, as distances along it. */
const stretch = { begin: 0.5, end: 0.5 };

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
  heading.set((to.x - from.x) / length, (to.y - from.y) / length, 0);
  const sample = (polygon: number, distance: number): void =>
    profile.push(distance, heightAt(heights, polygon, from.x + heading.x * distance, from.y + heading.y * distance), 0);
  stretch.end = 0;
  walk.run(pieces, firstPiece, from.x, from.y, to.x, to.y, (piece, distance) => {
    const polygon = pieces.words[piece + PIECE_POLYGON];
    const triangles = reliefBound(heights, polygon, 1) - reliefBound(heights, polygon, 0);
    stretch.begin = stretch.end;
    stretch.end = distance;
    if (triangles <= TRIANGLES_PER_SAMPLE * (1 + (distance - stretch.begin) / RELIEF_STEP)) cutRelief(heights, polygon);
    else
      for (let within = stretch.begin + RELIEF_STEP; within < distance; within += RELIEF_STEP) sample(polygon, within);
    if (distance < length && profile.x(profile.count - 1) < distance - ON_LINE) sample(polygon, distance);
  });
  if (profile.count > 1 && profile.x(profile.count - 1) > length - ON_LINE) profile.count--;
  profile.push(length, to.height, 0);
  return walk.distance > 0 ? walk.cost / walk.distance : pieces.costOf(firstPiece);
}

/** Adds to `profile` each point of the stretch at which the leg leaves a triangle of a polygon's relief. */
function cutRelief(heights: Heights, polygon: number): void {
  const relief = reliefOf(heights, polygon);
  const { x, y } = heading;
  const offset = x * from.y - y * from.x;
  const end = reliefBound(heights, polygon, 1) * TRIANGLE_SIZE;
  for (let at = reliefBound(heights, polygon, 0) * TRIANGLE_SIZE; at < end; at += TRIANGLE_SIZE) {
    const first = x * relief[at + 1] - y * relief[at] - offset;
    const second = x * relief[at + 4] - y * relief[at + 3] - offset;
    const third = x * relief[at + 7] - y * relief[at + 6] - offset;
    if (first * second > CLEAR_OF_LINE && first * third > CLEAR_OF_LINE) continue;
    for (let corner = at, before = at + 2 * CORNER_SIZE; corner < at + TRIANGLE_SIZE; corner += CORNER_SIZE) {
      cutEdge(relief, before, corner);
      before = corner;
    }
  }
}

/** An edge counts if it ends on the leg, or crosses it from right to left. The triangle beyond has it the other way round. */
function cutEdge(relief: Float64Array, start: number, end: number): void {
  const { x, y } = heading;
  const startLeft = x * (relief[start + 1] - from.y) - y * (relief[start] - from.x);
  const endLeft = x * (relief[end + 1] - from.y) - y * (relief[end] - from.x);
  if (endLeft < -ON_LINE || (endLeft > ON_LINE && startLeft >= -ON_LINE)) return;
  const back = endLeft > ON_LINE ? endLeft / (endLeft - startLeft) : 0;
  const distance =
    x * (relief[end] + back * (relief[start] - relief[end]) - from.x) +
    y * (relief[end + 1] + back * (relief[start + 1] - relief[end + 1]) - from.y);
  if (distance < stretch.begin + ON_LINE || distance > stretch.end + ON_LINE) return;
  let index = profile.count;
  while (profile.x(index - 1) > distance + ON_LINE) index--;
  if (profile.x(index - 1) > distance - ON_LINE) return;
  profile.push(0, 0, 0);
  const { values } = profile;
  for (let at = (profile.count - 1) * CORNER_SIZE; at > index * CORNER_SIZE; at -= CORNER_SIZE) {
    values[at] = values[at - CORNER_SIZE];
    values[at + 1] = values[at + 1 - CORNER_SIZE];
  }
  values[index * CORNER_SIZE] = distance;
  values[index * CORNER_SIZE + 1] = relief[end + 2] + back * (relief[start + 2] - relief[end + 2]);
}

/** Keeps the sample that lies furthest from the chord of two others, and looks again on each side of it. */
function keepCreases(profile: Polyline, from: Vector3, to: Vector3, first: number, last: number, out: Polyline): void {
  const slope = (profile.y(last) - profile.y(first)) / (profile.x(last) - profile.x(first));
  let worst = first;
  let greatest = HEIGHT_TOLERANCE;
  for (let sample = first + 1; sample < last; sample++) {
    const error = Math.abs(profile.y(first) + slope * (profile.x(sample) - profile.x(first)) - profile.y(sample));
    if (!(error > greatest)) continue;
    worst = sample;
    greatest = error;
  }
  if (worst === first) return;
  keepCreases(profile, from, to, first, worst, out);
  const share = profile.x(worst) / profile.x(profile.count - 1);
  out.push(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, profile.y(worst));
  keepCreases(profile, from, to, worst, last, out);
}
