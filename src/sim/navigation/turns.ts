// Rewrites a vehicle's route as arcs and straights that it can drive: hybrid A* (Dolgov and others, 2008) along the route.

import { cosine, cross, lengthOf } from '../../core/geometry.js';
import { Heap } from '../../core/heap.js';
import { RayHit, type Terrain } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { DETOUR, TURNS } from '../state/columns.js';
import { LENGTH_BEYOND, WAYPOINT_SIZE } from '../state/routes.js';
import type { NavigationContext } from './system.js';
import { takeUpTurns } from './transitions.js';

/** Arcs are planned this much wider than the vehicle can turn, so that it can steer back onto them. */
const SPARE_TURN = 1.15;
const ARC_RADIANS = Math.PI / 6;
const ARC_COSINE = cosine(ARC_RADIANS);
const ARC_SINE = Math.sqrt(1 - ARC_COSINE * ARC_COSINE);
/** As sines. The first is rounding, and the second is left to the vehicle's steering. */
const NO_TURN = 1e-6;
const SMALL_TURN = 0.05;
// Lengths are in turning radii.
/** A bend of the route may be left out from this near, and a straight toward it stops a little nearer. */
const BEND_REACH = 3;
const SHORT_OF_BEND = 2.5;
/** A pose with a wall nearer to its side than this costs an arc more. */
const SIDE_MARGIN = 0.2;
const CUSP_COST = 1;
/** Of turning about in a narrow place, at the worst. */
const TURNABOUT_COST = 12;
/** Poses in one cell of this side, with about the same heading, count as one. */
const CELL_SIDE = 0.3;
const HEADING_CELLS = 2.5;
/** It gives up a little length for a far shorter search. */
const GREED = 1.5;
const BASE_EXPANSIONS = 400;
const EXPANSIONS_PER_BEND = 60;
const MAX_EXPANSIONS = 3000;
/** The searches of one update stop after so many, which is a few milliseconds. Other vehicles ask again in the next. */
const EXPANSIONS_PER_UPDATE = 300;

/** 1 for forward, and -1 for reverse. */
type Gear = number;

interface Pose {
  readonly at: Vector3;
  readonly headingX: number;
  readonly headingY: number;
  /** In which it came here. */
  readonly gear: Gear;
  readonly cost: number;
  readonly parent: Pose | undefined;
  /** Where in the routes' points the waypoint that it makes for is. Past the last, it has arrived. */
  target: number;
}

const hit = new RayHit();
const aim = new Vector3();
const open = new Heap();

export function fitTurns(world: NavigationContext, slots: readonly number[]): void {
  const { columns, routes } = world.agents;
  let expansions = 0;
  for (const slot of slots) {
    if (expansions >= EXPANSIONS_PER_UPDATE) return;
    if (!routes.has(slot) || columns.turns[slot] !== TURNS.unfitted) continue;
    // The bends of a detour are round bodies, which the search does not see.
    const search =
      columns.detourState[slot] === DETOUR.followed || climbs(world, slot) ? undefined : new TurnSearch(world, slot);
    const points = search?.run();
    expansions += search?.expansions ?? 0;
    takeUpTurns(world, slot, points);
  }
}

/** Arcs are level, so a route through a volume is fitted with them only if it is too. */
function climbs({ agents: { columns, routes } }: NavigationContext, slot: number): boolean {
  const height = columns.position[3 * slot + 2];
  const isOffLevel = (value: number, at: number): boolean =>
    at % 3 === 2 && Math.abs(value - height) > columns.radius[slot] / 8;
  return columns.inVolume[slot] === 1 && routes.waypointsAhead(slot).some(isOffLevel);
}

class TurnSearch {
  expansions = 0;
  private readonly terrain: Terrain;
  private readonly points: Float64Array;
  private readonly last: number;
  private readonly radius: number;
  private readonly turnRadius: number;
  private readonly gears: readonly Gear[];
  private readonly reverseCost: number;
  private readonly start: Pose;
  private readonly poses: Pose[] = [];

  constructor(world: NavigationContext, slot: number) {
    const { columns, routes } = world.agents;
    const { heading, velocity, speed, reverseSpeed } = columns;
    this.terrain = world.terrainOf(slot);
    this.points = routes.points;
    this.last = routes.end[slot] - WAYPOINT_SIZE;
    this.radius = columns.radius[slot];
    this.turnRadius = SPARE_TURN * columns.turnRadius[slot];
    this.gears = reverseSpeed[slot] > 0 ? [1, -1] : [1];
    this.reverseCost = Math.max(1, speed[slot] / reverseSpeed[slot]);
    const [headingX, headingY] = heading.subarray(2 * slot, 2 * slot + 2);
    const gear = Math.sign(velocity[VECTOR_SIZE * slot] * headingX + velocity[VECTOR_SIZE * slot + 1] * headingY);
    const at = world.agents.storedPosition(slot, new Vector3());
    this.start = { at, headingX, headingY, gear, cost: 0, parent: undefined, target: routes.next[slot] };
  }

  /** Returns the packed waypoints, unless there is no way to drive the route or no need to change it. */
  run(): Float64Array | undefined {
    const bends = (this.last - this.start.target) / WAYPOINT_SIZE;
    const limit = Math.min(BASE_EXPANSIONS + EXPANSIONS_PER_BEND * bends, MAX_EXPANSIONS);
    const seen = new Set<string>();
    open.clear();
    this.offer(this.start);
    while (open.size > 0 && this.expansions < limit) {
      const pose = this.poses[open.pop()];
      open.forgetLatest();
      if (pose.target > this.last) return waypointsTo(pose);
      const cell = this.cellOf(pose);
      if (seen.has(cell)) continue;
      seen.add(cell);
      this.expansions++;
      for (const gear of this.gears) {
        if (gear > 0 || pose.target === this.last) this.offer(this.makeForTarget(pose, gear));
        for (const side of [-1, 1]) this.offer(this.turn(pose, gear, side, ARC_COSINE, ARC_SINE));
        this.offer(this.goStraight(pose, gear, ARC_RADIANS * this.turnRadius));
      }
    }
    return undefined;
  }

  private cellOf({ at, headingX, headingY, target }: Pose): string {
    const side = CELL_SIDE * this.turnRadius;
    return [at.x / side, at.y / side, headingX * HEADING_CELLS, headingY * HEADING_CELLS, target]
      .map(Math.round)
      .join();
  }

  private offer(pose: Pose | undefined): void {
    if (pose === undefined) return;
    const { points, terrain } = this;
    while (pose.target < this.last && this.distanceToTarget(pose) < BEND_REACH * this.turnRadius) {
      if (!terrain.raycast(pose.at, aim.read(points, pose.target + WAYPOINT_SIZE), this.radius, hit)) break;
      pose.target += WAYPOINT_SIZE;
    }
    const left = pose.target > this.last ? 0 : this.distanceToTarget(pose) + points[pose.target + LENGTH_BEYOND];
    open.push(this.poses.push(pose) - 1, pose.cost + GREED * (left + this.costOfFacingAway(pose, left)));
  }

  /** Without it, a vehicle that had begun in reverse would stay in reverse for its whole way. */
  private costOfFacingAway({ at, headingX, headingY, target }: Pose, left: number): number {
    if (left === 0 || this.gears.length === 1) return 0;
    const ahead = (this.points[target] - at.x) * headingX + (this.points[target + 1] - at.y) * headingY;
    const away = (1 - ahead / (lengthOf(this.points[target] - at.x, this.points[target + 1] - at.y) || 1)) / 2;
    return away * Math.min(left * (this.reverseCost - 1), TURNABOUT_COST * this.turnRadius);
  }

  private distanceToTarget({ at, target }: Pose): number {
    return lengthOf(this.points[target] - at.x, this.points[target + 1] - at.y);
  }

  /** Turns until it faces its target, and goes straight: all the way to the last, and near to a bend. */
  private makeForTarget(from: Pose, gear: Gear): Pose | undefined {
    const { points, turnRadius } = this;
    let pose: Pose | undefined = from;
    for (let side = 0; pose !== undefined; ) {
      const [towardX, towardY] = [points[from.target] - pose.at.x, points[from.target + 1] - pose.at.y];
      const ahead = gear * (towardX * pose.headingX + towardY * pose.headingY);
      const left = gear * cross(pose.headingX, pose.headingY, towardX, towardY);
      side ||= left < 0 ? -1 : 1;
      // From the middle of its circle, along the tangent that leads to the target.
      const beyond = side * left - turnRadius;
      const squared = ahead * ahead + beyond * beyond;
      if (squared < turnRadius * turnRadius) return undefined;
      const tangent = Math.sqrt(squared - turnRadius * turnRadius);
      const [cos, sin] = [
        (ahead * tangent - beyond * turnRadius) / squared,
        (ahead * turnRadius + beyond * tangent) / squared,
      ];
      if (cos < ARC_COSINE || sin < -NO_TURN) {
        pose = this.turn(pose, gear, side, ARC_COSINE, ARC_SINE);
        continue;
      }
      if (sin > SMALL_TURN) pose = this.turn(pose, gear, side, cos, sin);
      return pose && this.goToTarget(pose, gear, pose === from);
    }
    return undefined;
  }

  /** For a pose that faces its target, or all but. */
  private goToTarget(from: Pose, gear: Gear, mustMove: boolean): Pose | undefined {
    const distance = this.distanceToTarget(from);
    const isLast = from.target === this.last;
    const share = isLast ? 1 : 1 - (SHORT_OF_BEND * this.turnRadius) / distance;
    if (share <= 0) return mustMove ? undefined : from;
    const [towardX, towardY] = [this.points[from.target] - from.at.x, this.points[from.target + 1] - from.at.y];
    const scale = gear / (distance || 1);
    const pose = this.move(from, gear, towardX * share, towardY * share, towardX * scale, towardY * scale);
    if (pose === undefined || !isLast) return pose;
    if (!this.terrain.raycast(from.at, aim.read(this.points, this.last), this.radius, hit)) return undefined;
    pose.at.copy(aim);
    pose.target += WAYPOINT_SIZE;
    return pose;
  }

  /** `side` is 1 for the left of its travel. */
  private turn(from: Pose, gear: Gear, side: number, cos: number, sin: number): Pose | undefined {
    const { headingX: x, headingY: y } = from;
    const [ahead, left] = [gear * this.turnRadius * sin, gear * side * this.turnRadius * (1 - cos)];
    const [headingX, headingY] = [x * cos - y * side * sin, y * cos + x * side * sin];
    return this.move(from, gear, x * ahead - y * left, y * ahead + x * left, headingX, headingY);
  }

  private goStraight(from: Pose, gear: Gear, length: number): Pose | undefined {
    const { headingX, headingY } = from;
    return this.move(from, gear, gear * headingX * length, gear * headingY * length, headingX, headingY);
  }

  private move(from: Pose, gear: Gear, x: number, y: number, headingX: number, headingY: number): Pose | undefined {
    const { terrain, turnRadius } = this;
    if (!this.isClear(from.at, x, y)) return undefined;
    const at = new Vector3().copy(hit.at);
    let cost = (terrain.costAlong(from.at, at) / terrain.cheapestCost) * (gear < 0 ? this.reverseCost : 1);
    if (gear === -from.gear) cost += CUSP_COST * turnRadius;
    const [leftX, leftY] = [-headingY * SIDE_MARGIN * turnRadius, headingX * SIDE_MARGIN * turnRadius];
    if (!this.isClear(at, leftX, leftY) || !this.isClear(at, -leftX, -leftY)) cost += ARC_RADIANS * turnRadius;
    return { at, headingX, headingY, gear, cost: from.cost + cost, parent: from, target: from.target };
  }

  /** It ends on whichever storey the ground leads to. */
  private isClear(from: Vector3, x: number, y: number): boolean {
    return (
      this.terrain.raycast(from, aim.set(from.x + x, from.y + y, from.height), this.radius, hit) || hit.fraction >= 1
    );
  }
}

function waypointsTo(end: Pose): Float64Array | undefined {
  if (end.gear > 0 && end.parent?.parent === undefined) return undefined;
  const positions: number[][] = [];
  for (let pose = end; pose.parent !== undefined; pose = pose.parent) positions.push(pose.at.toTuple());
  return Float64Array.from(positions.reverse().flat());
}
