import { distanceToBox, lengthOf } from '../../core/geometry.js';
import type { Random } from '../../core/random.js';
import type { Bounds } from '../geometry/piece.js';
import type { Version } from '../obstacles/overlay.js';
import type { Polyline } from '../polyline.js';
import { SearchBudget } from '../search-budget.js';
import {
  type Algorithm,
  RANDOM_TRIES,
  type RayHit,
  type Router,
  SAME_STOREY,
  type Smoothing,
  type Terrain,
} from '../terrain.js';
import { Vector3 } from '../vector.js';
import type { Walls } from '../walls.js';
import { VolumeSearch } from './search.js';
import type { SolidsView } from './solids.js';
import { lengthOfPath, skipBends, tighten } from './tighten.js';
import { ballOf, Volume } from './volume.js';

export interface VolumeView extends Version, SolidsView {
  readonly kind: 'volume';
  readonly isWater: boolean;
}

/** Of typical routes. One is enclosed if an end is under a roof or the water's surface. */
const ROUTE_MICROS = { straight: 5, inTheOpen: 300, enclosed: 1500 } as const;
/** A mover's clearance is measured up to so many steps. Further would cost more than the sweeps that it saves. */
const CLEAR_STEPS = 8;
/** Longer than any level is high. */
const LONGEST_DROP = 1e5;
const NO_LANDMARKS = new Float64Array(0);

const [offset, end] = [new Vector3(), new Vector3()];

/**
 * The air or the water of a 3D level, for bodies of any size. Its "ground" is every position that holds the body. Only a
 * search can tell whether two of those are joined, so all are on one island and a route may fall short.
 */
export class VolumeTerrain implements Terrain {
  readonly view: VolumeView;
  readonly widestRadius = Infinity;
  readonly cheapestCost = 1;
  private readonly volume: Volume;

  constructor(view: VolumeView) {
    this.view = view;
    this.volume = new Volume(view, view.isWater);
  }

  /** The space under a level's ground is open too, but a point a little way into it is meant to be on top. */
  nearest(point: Vector3, radius: number, reach: number, reachableFrom: Vector3 | undefined, out: Vector3): boolean {
    const { volume } = this;
    const ball = ballOf(radius);
    const depth = reachableFrom ? volume.depthUnderground(point) : 0;
    const isSunk = depth > 0 && depth <= reach && volume.depthUnderground(reachableFrom as Vector3) === 0;
    const wanted = new Vector3(point.x, point.y, point.height + (isSunk ? depth : 0));
    return volume.nearest(wanted, ball, reach, out);
  }

  groundBelow(point: Vector3, radius: number, reach: number, out: Vector3): boolean {
    if (!this.nearest(point, radius, 0, undefined, end)) return false;
    offset.set(end.x, end.y, end.height - Math.min(reach, LONGEST_DROP));
    if (this.volume.sweep(end, offset, ballOf(radius), end)) return false;
    out.copy(end);
    return true;
  }

  islandAt(): number {
    return 0;
  }

  costAt(): number {
    return 1;
  }

  costAlong(from: Vector3, to: Vector3): number {
    return from.distanceTo(to);
  }

  landmarkDistances(): Float64Array {
    return NO_LANDMARKS;
  }

  straightLine(from: Vector3, to: Vector3, out: Polyline): void {
    out.pushVector(from);
    out.pushVector(to);
  }

  /** `to` may be any point. If the body cannot get there, the route ends as near as it found. */
  route(
    from: Vector3,
    to: Vector3,
    radius: number,
    _smoothing: Smoothing,
    out: Polyline,
    _algorithm?: Algorithm,
    budget = new SearchBudget(),
  ): number {
    const { volume } = this;
    const ball = ballOf(radius);
    const path = volume.isClear(from, to, ball)
      ? [from, to]
      : tighten(volume, ball, this.search(from, to, ball, budget));
    for (const point of path) out.pushVector(point);
    return lengthOfPath(path);
  }

  routesTo(goal: Vector3, radius: number): Router {
    const to = new Vector3().copy(goal);
    return (from, out) => void this.route(from, to, radius, 'walking', out);
  }

  /** Appends a route that goes by the bends of another, if its two ends see that. Returns whether they do. */
  routeAlong(line: Polyline, from: Vector3, to: Vector3, radius: number, out: Polyline): boolean {
    const { volume } = this;
    const ball = ballOf(radius);
    const bends = volume.isClear(from, to, ball)
      ? [from]
      : Array.from({ length: line.count }, (_, index) => line.read(index, new Vector3()));
    const first = bends.findLastIndex((bend) => volume.isClear(from, bend, ball));
    const last = first < 0 ? -1 : bends.findIndex((bend, index) => index >= first && volume.isClear(bend, to, ball));
    if (last < 0) return false;
    for (const point of skipBends(volume, ball, [from, ...bends.slice(first, last + 1), to])) out.pushVector(point);
    return true;
  }

  /** A point that is a little way into a surface, as a walker's position may be, is reached where the body rests on that. */
  raycast(from: Vector3, to: Vector3, radius: number, hit: RayHit): boolean {
    const { volume } = this;
    const ball = ballOf(radius);
    hit.fraction = 1;
    if (volume.sweep(from, to, ball, hit.at)) return true;
    const { fraction } = volume;
    const { x, y } = volume.normal;
    if (volume.restsNear(to, ball, SAME_STOREY, end) && volume.isClear(from, end, ball)) {
      hit.at.copy(end);
      return true;
    }
    const level = lengthOf(x, y) || 1;
    hit.fraction = fraction;
    hit.normalX = x / level + 0;
    hit.normalY = y / level + 0;
    return false;
  }

  estimateRouteMicros(from: Vector3, to: Vector3): number {
    const { volume } = this;
    const ball = ballOf(0);
    if (volume.isClear(from, to, ball)) return ROUTE_MICROS.straight;
    const isRoofed = (at: Vector3): boolean => !volume.isClear(at, end.set(at.x, at.y, at.height + LONGEST_DROP), ball);
    return isRoofed(from) || isRoofed(to) ? ROUTE_MICROS.enclosed : ROUTE_MICROS.inTheOpen;
  }

  slide(position: Vector3, offsetX: number, offsetY: number, radius: number): void {
    this.glide(position, offset.set(offsetX, offsetY, 0), radius);
  }

  /** The same as `slide`, in any direction. */
  glide(position: Vector3, by: Vector3, radius: number): void {
    this.volume.glide(position, by, ballOf(radius));
  }

  /** It gives only the clearance, which holds in every direction but that of the water's surface. */
  wallsAround(position: Vector3, walls: Walls): void {
    walls.count = 0;
    walls.clearance = this.volume.clearance(position, ballOf(walls.radius), CLEAR_STEPS * walls.reach);
  }

  /** It depends on the body. */
  clearanceAt(): number {
    return 0;
  }

  escape(position: Vector3, radius: number): boolean {
    return this.volume.nearest(position, ballOf(radius), Infinity, position);
  }

  /** For a body that a closed solid has appeared round: finds the nearest place beyond that one's bounds. */
  leaveSolid(position: Vector3, radius: number, bounds: Bounds, out: Vector3): boolean {
    const { x, y, height } = position;
    const ball = ballOf(radius);
    const isWithin = distanceToBox(x, y, bounds) === 0 && height + ball > bounds.bottom && height + ball < bounds.top;
    if (!isWithin || !this.volume.seemsInRock(position, ball)) return false;
    const candidates = [
      new Vector3(x, y, bounds.top),
      ...[bounds.minX - ball, bounds.maxX + ball].map((each) => new Vector3(each, y, height)),
      ...[bounds.minY - ball, bounds.maxY + ball].map((each) => new Vector3(x, each, height)),
    ].sort((first, second) => first.distanceTo(position) - second.distanceTo(position));
    return candidates.some((each) => this.volume.nearest(each, ball, 0, out) && !this.volume.seemsInRock(out, ball));
  }

  linkEnd(): boolean {
    return false;
  }

  /** With `around`, the point is one that it sees. */
  randomPoint(random: Random, radius: number, around: Vector3 | undefined, within: number, out: Vector3): boolean {
    const { volume } = this;
    const ball = ballOf(radius);
    const { min, max } = volume.bounds();
    const reach = Math.min(within, min.distanceTo(max));
    const pick = (axis: 'x' | 'y' | 'height'): number =>
      around ? around[axis] + (2 * random() - 1) * reach : min[axis] + random() * (max[axis] - min[axis]);
    for (let tries = 0; tries < RANDOM_TRIES; tries++) {
      end.set(pick('x'), pick('y'), pick('height'));
      const isOpen = around
        ? end.distanceTo(around) <= reach && volume.isClear(around, end, ball)
        : volume.nearest(end, ball, this.view.isWater ? reach : 0, end) &&
          volume.depthUnderground(end) === 0 &&
          !volume.seemsInRock(end, ball);
      if (!isOpen) continue;
      out.copy(end);
      // Few tries fall in water, and the rest have been moved to its surface.
      if (!around && volume.isWater && this.groundBelow(out, radius, reach, offset))
        out.height = offset.height + random() * (out.height - offset.height);
      return true;
    }
    return false;
  }

  /** A swimmer that is sent ashore makes for the nearest water. */
  private search(from: Vector3, to: Vector3, ball: number, budget: SearchBudget): Vector3[] {
    const { volume } = this;
    const goal = new Vector3().copy(to);
    const isAshore = volume.isWater && !volume.holds(to, ball) && volume.nearestWater(to, goal);
    const path = new VolumeSearch(volume, ball, from, goal, isAshore).run(budget);
    if (isAshore) budget.shortfall ??= 'cutOff';
    return path;
  }
}
