// The air or the water of a level, as a ball finds it. A body is the ball of its radius that rests on its position, so
// one that stands on a floor fits, and where a ball fits every smaller one does.
import { lengthInSpace } from '../../core/geometry.js';
import { ENDLESS } from '../sight/blockers.js';
import { enclosingBox } from '../sight/bvh.js';
import { Ray } from '../sight/ray.js';
import { MIN_SHIFT } from '../terrain.js';
import { Vector3 } from '../vector.js';
import { latestFace, pierce, shrinkBall, sweepBall } from './ball.js';
import { Solids, type SolidsView } from './solids.js';
import { areInSeparateWaters, clearanceUnderWater, isUnderWater, nearestWater, stopAtWatersEdge } from './water.js';

/** In map units. A smaller body counts as this, or it would slip through the cracks of a level. */
const MIN_RADIUS = 0.1;
/** A ball may sink this far into a surface, so that one that rests on it is free whatever the rounding. */
const SKIN = 1e-5;
/** A ball that is stopped ends this far back along its way. */
const BACK_OFF = 1e-4;
/** Enough to get into the corner of a room. */
const MAX_BOUNCES = 3;
const MAX_PUSHES = 12;
/** A face counts as a floor up to 60 degrees. */
const MIN_FLOOR_UPWARD = 0.5;
/** A way out of a solid is sought at distances that grow by this factor, up to the longest. */
const ESCAPE_GROWTH = 1.25;
const LONGEST_ESCAPE = 1e4;
/** Longer than any level. */
const ENDLESS_RAY = 1e6;

const UP = new Vector3(0, 0, 1);
const DOWN = new Vector3(0, 0, -1);
const SIDEWAYS = [new Vector3(1, 0, 0), new Vector3(-1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, -1, 0)];
export const AXES = [UP, ...SIDEWAYS, DOWN];

export function ballOf(radius: number): number {
  return Math.max(radius, MIN_RADIUS);
}

export interface Bounds {
  readonly min: Vector3;
  readonly max: Vector3;
}

const ray = new Ray();
const [centre, end, rest, lastNormal] = [0, 1, 2, 3].map(() => new Vector3());
const [trial, origin] = [new Vector3(), new Vector3()];

/** Its methods take a position and the radius of a ball, as `ballOf` gives it. */
export class Volume {
  readonly isWater: boolean;
  /** Of the latest sweep that was stopped: the share of the way that was covered, and the unit vector away from what stopped it. */
  fraction = 0.5;
  readonly normal = new Vector3();
  private readonly solids: Solids;

  constructor(view: SolidsView, isWater: boolean) {
    this.solids = new Solids(view);
    this.isWater = isWater;
  }

  isClear(from: Vector3, to: Vector3, ball: number): boolean {
    return !this.meetsAnything(from, to, ball, true);
  }

  /** Moves the ball straight toward `to`, and returns whether it got there. `out` may be either end. */
  sweep(from: Vector3, to: Vector3, ball: number, out: Vector3): boolean {
    if (!this.meetsAnything(from, to, ball, false)) {
      this.fraction = 1;
      out.copy(to);
      return true;
    }
    const { normalX, normalY, normalUp } = ray;
    const perLength = 1 / (lengthInSpace(normalX, normalY, normalUp) || 1);
    const fraction = Math.max(0, ray.far - BACK_OFF / from.distanceTo(to));
    this.fraction = fraction;
    this.normal.set(normalX * perLength, normalY * perLength, normalUp * perLength);
    out.set(from.x + ray.alongX * fraction, from.y + ray.alongY * fraction, from.height + ray.rise * fraction);
    return false;
  }

  /** Moves the ball by an offset, sliding along what it meets. `onBounce` is shown each place at which it is turned. */
  glide(position: Vector3, offset: Vector3, ball: number, onBounce?: (at: Vector3) => void): void {
    const { normal } = this;
    const { x, y, height } = rest.copy(offset);
    for (let bounce = 0; ; bounce++) {
      end.set(position.x + rest.x, position.y + rest.y, position.height + rest.height);
      if (this.sweep(position, end, ball, position) || bounce === MAX_BOUNCES) return;
      rest.set(end.x - position.x, end.y - position.y, end.height - position.height);
      const into = dot(rest, normal);
      rest.set(rest.x - into * normal.x, rest.y - into * normal.y, rest.height - into * normal.height);
      if (bounce > 0 && dot(rest, lastNormal) < 0) keepToCrease(normal, lastNormal);
      if (rest.x * x + rest.y * y + rest.height * height <= 0 || dot(rest, rest) < BACK_OFF * BACK_OFF) return;
      lastNormal.copy(normal);
      onBounce?.(position);
    }
  }

  /** How far the ball can surely move in any direction, up to `limit`. The surface of water does not count. */
  clearance(position: Vector3, ball: number, limit: number): number {
    this.shrinkAround(position, ball, ball + limit);
    const clearance = Math.max(0, ray.halfWidth - ball);
    return this.isWater && clearance > 0 ? clearanceUnderWater(this.solids, position, clearance) : clearance;
  }

  /** Whether the clearance is under `limit`, which is far quicker to tell than what it is. */
  isNearSurface(position: Vector3, ball: number, limit: number): boolean {
    if (this.shrinkAround(position, ball, ball + limit, true)) return true;
    return this.isWater && clearanceUnderWater(this.solids, position, limit) < limit;
  }

  holds(position: Vector3, ball: number): boolean {
    if (this.shrinkAround(position, ball, ball - 2 * SKIN) || this.solids.isInObstacle(centre)) return false;
    return !this.isWater || this.isInWater(position, ball);
  }

  /** Finds a position near `point` that holds the ball, if the body there comes within `reach` of the point. */
  nearest(point: Vector3, ball: number, reach: number, out: Vector3): boolean {
    origin.copy(point);
    const isFound =
      this.holds(trial.copy(origin), ball) ||
      (this.pushFree(trial, ball) && this.enterWater(trial, ball, reach)) ||
      this.searchAround(ball, reach + ball);
    if (!isFound || trial.distanceTo(origin) > reach + ball) return false;
    out.copy(trial);
    return true;
  }

  /** For a point at which the ball is in a surface: finds where it rests on that, if that is within `reach`. */
  restsNear(point: Vector3, ball: number, reach: number, out: Vector3): boolean {
    if (!this.pushFree(out.copy(point), ball)) return false;
    const shift = out.distanceTo(point);
    return shift > 0 && shift <= reach + ball;
  }

  /** The nearest position under water, whatever is in between. */
  nearestWater(point: Vector3, out: Vector3): boolean {
    return nearestWater(this.solids, point, Infinity, out);
  }

  /** How far a point lies under the level's ground, which is a floor over it with nothing beneath. Otherwise 0. */
  depthUnderground(point: Vector3): number {
    if (!this.seesBackOfFace(point, UP)) return 0;
    const depth = ray.far * ENDLESS_RAY;
    return this.pierces(point, DOWN) ? 0 : depth;
  }

  /** Whether a ball has the backs of faces over it and all round. A level's rock is hollow, and looks so from within. */
  seemsInRock({ x, y, height }: Vector3, ball: number): boolean {
    centre.set(x, y, height + ball);
    return this.seesBackOfFace(centre, UP) && SIDEWAYS.every((axis) => this.seesBackOfFace(centre, axis));
  }

  /** Whether there is hardly a hope of a way between two positions. */
  seemsToPart(from: Vector3, to: Vector3, ball: number): boolean {
    if (this.seemsInRock(from, ball) || this.seemsInRock(to, ball)) return true;
    return this.isWater && areInSeparateWaters(this.solids, from, to);
  }

  /** Of the level. It reaches as high as the obstacles that have a top. */
  bounds(): Bounds {
    const { level, pieces } = this.solids.view;
    const box = enclosingBox(pieces ? [level.tree, pieces.tree] : [level.tree]);
    const [min, max] = [new Vector3().read(box, 0), new Vector3().read(box, 3)];
    for (const { top } of this.solids.prismsIn({ minX: min.x, minY: min.y, maxX: max.x, maxY: max.y }))
      if (top < ENDLESS) max.height = Math.max(max.height, top);
    return { min, max };
  }

  private meetsAnything(from: Vector3, to: Vector3, ball: number, stopsAtAny: boolean): boolean {
    if (from.x === to.x && from.y === to.y && from.height === to.height) return false;
    aimBall(from, to, ball, ball - SKIN, stopsAtAny);
    let isHit = this.solids.castAtLevel(ray, sweepBall);
    if (!(isHit && stopsAtAny)) isHit = this.solids.castAtObstacles(ray, sweepBall) || isHit;
    if (this.isWater && !(isHit && stopsAtAny)) isHit = stopAtWatersEdge(this.solids, from, ray) || isHit;
    return isHit;
  }

  /** Whether anything is within `reach` of the ball's centre. The ray then says how near the nearest is, and where. */
  private shrinkAround(position: Vector3, ball: number, reach: number, stopsAtAny = false): boolean {
    centre.set(position.x, position.y, position.height + ball);
    aimBall(position, position, ball, reach, stopsAtAny);
    const isNearLevel = this.solids.castAtLevel(ray, shrinkBall);
    if (!this.solids.castAtObstacles(ray, shrinkBall)) return isNearLevel;
    latestFace.upward = 0;
    return true;
  }

  /** One sheet of water often runs on under the hills. There the ground is over the body, with nothing beneath it. */
  private isInWater(position: Vector3, ball: number): boolean {
    if (!isUnderWater(this.solids, position)) return false;
    const depth = this.depthUnderground(centre.set(position.x, position.y, position.height + ball));
    return depth === 0 || !isUnderWater(this.solids, centre.set(centre.x, centre.y, centre.height + depth));
  }

  /** Pushes the ball out of each surface that it is in. From a floor it comes out on top. */
  private pushFree(position: Vector3, ball: number): boolean {
    for (let push = 0; push < MAX_PUSHES; push++) {
      if (!this.shrinkAround(position, ball, ball - 2 * SKIN)) return !this.solids.isInObstacle(centre);
      const isUnderFloor = latestFace.upward * this.solids.view.winding > MIN_FLOOR_UPWARD && ray.normalUp < 0;
      const length = isUnderFloor ? -ball - ray.halfWidth : ball - ray.halfWidth;
      const { x, y, height } = position;
      position.set(x + ray.normalX * length, y + ray.normalY * length, height + ray.normalUp * length);
    }
    return false;
  }

  /** For a ball that is free of solids. */
  private enterWater(position: Vector3, ball: number, reach: number): boolean {
    if (!this.isWater || this.isInWater(position, ball)) return true;
    if (!nearestWater(this.solids, position, reach + ball, end) || this.meetsLevel(position, end, ball)) return false;
    return this.holds(position.copy(end), ball);
  }

  /** Tries ever further from `origin` along each axis, and leaves what it finds in `trial`. It goes through the level only if it must. */
  private searchAround(ball: number, reach: number): boolean {
    for (const mayPassLevel of [false, true]) {
      for (let distance = ball / 2; distance <= Math.min(reach, LONGEST_ESCAPE); distance *= ESCAPE_GROWTH) {
        for (const { x, y, height } of AXES) {
          trial.set(origin.x + x * distance, origin.y + y * distance, origin.height + height * distance);
          const isBarred = mayPassLevel ? reach < Infinity || height < 0 : this.meetsLevel(origin, trial, MIN_RADIUS);
          if (!isBarred && this.holds(trial, ball)) return true;
        }
      }
    }
    return false;
  }

  private meetsLevel(from: Vector3, to: Vector3, ball: number): boolean {
    aimBall(from, to, ball, ball - SKIN, true);
    return from.distanceTo(to) > MIN_SHIFT && this.solids.castAtLevel(ray, sweepBall);
  }

  private seesBackOfFace(point: Vector3, axis: Vector3): boolean {
    if (!this.pierces(point, axis)) return false;
    return this.solids.view.winding * (ray.normalX * axis.x + ray.normalY * axis.y + ray.normalUp * axis.height) > 0;
  }

  private pierces(point: Vector3, { x, y, height }: Vector3): boolean {
    end.set(point.x + x * ENDLESS_RAY, point.y + y * ENDLESS_RAY, point.height + height * ENDLESS_RAY);
    aimBall(point, end, 0, 0, false);
    return this.solids.castAtLevel(ray, pierce);
  }
}

/** The ray runs `lift` above the two positions. */
function aimBall(from: Vector3, to: Vector3, lift: number, radius: number, stopsAtAny: boolean): void {
  ray.aim(from, to, stopsAtAny);
  ray.height += lift;
  ray.far = 1;
  ray.halfWidth = radius;
  ray.halfHeight = radius;
}

function dot(first: Vector3, second: Vector3): number {
  return first.x * second.x + first.y * second.y + first.height * second.height;
}

/** Leaves of `rest` the part that runs along two surfaces at once. */
function keepToCrease(first: Vector3, second: Vector3): void {
  const x = first.y * second.height - first.height * second.y;
  const y = first.height * second.x - first.x * second.height;
  const up = first.x * second.y - first.y * second.x;
  const share = (rest.x * x + rest.y * y + rest.height * up) / (x * x + y * y + up * up || 1);
  rest.set(x * share, y * share, up * share);
}
