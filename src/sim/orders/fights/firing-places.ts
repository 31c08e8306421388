// Places from which a fighter has its target in range and in sight.

import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { groundSpeedOf } from '../../state/columns.js';
import { costsFarMore, isCostly } from '../tasks/costly-ground.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { type Aim, isMelee } from './aim.js';
import { alongBearing, HALF_TURN, nthBearing } from './bearings.js';

/** A place lies this far within range, as a share of that or in radii, and further by what the target walks in this time. */
const DEPTH = { share: 0.05, radii: 0.6, seconds: 0.6 } as const;
/** Places out of sight of the chaser are tried on two rings, the inner at this share of the outer. */
const INNER_RING = 0.5;
/** Ground is sought this share of a ring's radius round each of its points, which covers what lies between them. */
const SNAP_SHARE = 0.25;

const point = new Vector3();
const other = new Vector3();
const hit = new RayHit();

/** The radii within range that a place needs, for a chaser to count as there. */
export const MIN_DEPTH_RADII = DEPTH.radii;

/** Where a straight walk toward the target brings it into range. A bank that stops the walk short will do. */
export function findPlaceAhead(world: FrozenTasks, aim: Aim, from: Vector3, out: Vector3): boolean {
  if (!walksIntoRange(world, aim, from, 0, out)) return false;
  const terrain = world.terrainOf(aim.slot);
  if (!isCostly(terrain, out)) return true;
  for (let index = 1; index < 2 * HALF_TURN; index++) {
    if (!walksIntoRange(world, aim, from, nthBearing(index), other) || !costsFarMore(terrain, out, other)) continue;
    out.copy(other);
    break;
  }
  return true;
}

/** The same for the places to either side, on the near half of the ring. */
export function findPlaceAside(world: FrozenTasks, aim: Aim, from: Vector3, out: Vector3): boolean {
  for (let index = 1; index <= HALF_TURN; index++)
    if (walksIntoRange(world, aim, from, nthBearing(index), out)) return true;
  return false;
}

/** Any place that can be walked to without links. The nearest ground to a target on a cliff does not see it, and ground further off may. */
export function findFiringPlace(world: FrozenTasks, aim: Aim, from: Vector3, out: Vector3): boolean {
  const { slot, at, radius, contact, range } = aim;
  const terrain = world.terrainOf(slot);
  if (!terrain.nearest(at, radius, contact + range, from, other)) return false;
  if (!isMelee(world, slot, range)) {
    for (const share of [1, INNER_RING]) {
      const ring = share * ringOf(world, aim, other);
      for (let index = 0; index < 2 * HALF_TURN; index++) {
        alongBearing(at, from, nthBearing(index), ring, point).height = other.height;
        if (terrain.nearest(point, radius, SNAP_SHARE * ring, from, out) && aim.isInRangeFrom(world, out)) return true;
      }
    }
  }
  return aim.isInRangeFrom(world, out.copy(other));
}

function walksIntoRange(world: FrozenTasks, aim: Aim, from: Vector3, bearing: number, out: Vector3): boolean {
  alongBearing(aim.at, from, bearing, ringOf(world, aim, from), point).height = from.height;
  world.terrainOf(aim.slot).raycast(from, point, aim.radius, hit);
  return aim.isInRangeFrom(world, out.copy(hit.at));
}

/** The radius, seen from above, of the places at the height of `level`. */
function ringOf(
  { agents }: FrozenTasks,
  { at, target, radius, contact, range, minRange }: Aim,
  level: Vector3,
): number {
  const pace = target === undefined ? 0 : groundSpeedOf(agents.columns, target);
  const depth = Math.max(DEPTH.share * range, DEPTH.radii * radius) + DEPTH.seconds * pace;
  const distance = contact + range - (minRange > 0 ? Math.min(depth, (range - minRange) / 2) : depth);
  const above = at.height - level.height;
  return distance > Math.abs(above) ? Math.sqrt(distance * distance - above * above) : 0;
}
