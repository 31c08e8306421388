// Catmull-Rom curves through the bends of a path, kept on the ground.
import { lengthOf } from '../../core/geometry.js';
import { Polyline } from '../polyline.js';
import { RayHit, type Terrain } from '../terrain.js';
import { Vector3 } from '../vector.js';

/** A leg is drawn in steps of about this length, within these counts. */
const STEPS = { length: 0.5, least: 4, most: 16 };
/** A curve that meets a wall or costlier ground is tried tighter, and at last left straight. */
const LOOSENESSES = [1, 0.5, 0.2];
/** How much costlier than its leg, for each unit of length, the ground of a curve may be. */
const COST_TOLERANCE = 1.01;
/** A leg whose tangents differ from it by less than this share of its length stays straight. */
const STRAIGHT_SHARE = 1e-6;

const curve = new Polyline();
const hit = new RayHit();
const [at, next] = [new Vector3(), new Vector3()];
/** The ends of the leg that is being curved, and the points on either side of them. */
const leg = { before: new Vector3(), from: new Vector3(), to: new Vector3(), after: new Vector3() };

/** Appends to `out` the curves through the points of `line` from `first` to `last`, and returns their cost. */
export function curveThrough(
  terrain: Terrain,
  line: Polyline,
  first: number,
  last: number,
  radius: number,
  out: Polyline,
): number {
  const { before, from, to, after } = leg;
  let cost = 0;
  out.pushVector(line.read(first, from));
  for (let point = first; point < last; point++) {
    line.read(Math.max(first, point - 1), before);
    line.read(point, from);
    line.read(point + 1, to);
    line.read(Math.min(last, point + 2), after);
    cost += curveLeg(terrain, leg, radius, out);
    out.pushVector(to);
  }
  return cost;
}

function curveLeg(terrain: Terrain, { before, from, to, after }: typeof leg, radius: number, out: Polyline): number {
  const straightCost = terrain.costAlong(from, to);
  const length = lengthOf(to.x - from.x, to.y - from.y);
  const [leaving, arriving] = [tangentAt(before, from, to, length), tangentAt(from, to, after, length)];
  const isStraight = [leaving, arriving].every(
    ([x, y]) => lengthOf(x - (to.x - from.x), y - (to.y - from.y)) <= STRAIGHT_SHARE * length,
  );
  for (const looseness of isStraight ? [] : LOOSENESSES) {
    const cost = tryCurve(terrain, from, to, radius, leaving, arriving, looseness, curve);
    if (!(cost / curve.lengthFrom(0) <= (COST_TOLERANCE * straightCost) / from.distanceTo(to))) continue;
    for (let point = 1; point < curve.count - 1; point++) out.pushVector(curve.read(point, at));
    return cost;
  }
  return straightCost;
}

/** The tangent of the centripetal form, which never loops, scaled for a leg of the given length. */
function tangentAt(previous: Vector3, here: Vector3, following: Vector3, length: number): number[] {
  const early = Math.sqrt(lengthOf(here.x - previous.x, here.y - previous.y));
  const late = Math.sqrt(lengthOf(following.x - here.x, following.y - here.y));
  return (['x', 'y'] as const).map((axis) => {
    const [into, outOf] = [here[axis] - previous[axis], following[axis] - here[axis]];
    if (early === 0 || late === 0) return into + outOf;
    return (Math.sqrt(length) * ((into * late) / early + (outOf * early) / late)) / (early + late);
  });
}

/** Leaves the points in `curve`. Returns their cost, or Infinity if they leave the ground. */
function tryCurve(
  terrain: Terrain,
  from: Vector3,
  to: Vector3,
  radius: number,
  leaving: number[],
  arriving: number[],
  looseness: number,
  curve: Polyline,
): number {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  const steps = Math.min(STEPS.most, Math.max(STEPS.least, Math.ceil(length / STEPS.length)));
  let cost = 0;
  curve.clear();
  curve.pushVector(at.copy(from));
  for (let step = 1; step <= steps; step++) {
    const share = step / steps;
    // Hermite's form, as the straight leg plus how far each tangent pulls away from it.
    const along = (start: number, end: number, axis: number): number => {
      const pull = (1 - share) * (leaving[axis] - (end - start)) - share * (arriving[axis] - (end - start));
      return start + share * (end - start) + looseness * share * (1 - share) * pull;
    };
    next.set(along(from.x, to.x, 0), along(from.y, to.y, 1), from.height + share * (to.height - from.height));
    if (!terrain.raycast(at, next, radius, hit)) return Infinity;
    cost += terrain.costAlong(at, hit.at);
    curve.pushVector(at.copy(hit.at));
  }
  return cost;
}
