// An obstacle as a target. The chaser aims at a point of its outline, which is the nearest unless that cannot be got at.

import { boundsOf, type Obstacle } from '../../../nav/obstacles/obstacle.js';
import { nearestInShape } from '../../../nav/obstacles/shape-distance.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { reachOfEdge } from '../../navigation/formations/goal-areas.js';
import { FIRST_OBSTACLE_TARGET } from '../../state/task-table.js';
import { footOf } from '../moves.js';
import type { OrdersContext } from '../system.js';
import { Aim, rangeOf } from './aim.js';
import { alongBearing, HALF_TURN, nthBearing } from './bearings.js';
import { findFiringPlace, MIN_DEPTH_RADII } from './firing-places.js';
import { SIGHTING } from './sightings.js';

/** The point lies this far outside the outline, so that the obstacle itself does not hide it. */
const OUTSIDE = 0.01;
/** A chase's `phase`. */
const SIDE = { nearest: 0, chosen: 1 } as const;

const position = new Vector3();
const point = new Vector3();
const toward = new Vector3();
const ground = new Vector3();
const aim = new Aim();

export function obstacleTargetOf({ tasks, dynamicMap }: OrdersContext, slot: number): Obstacle | undefined {
  const target = tasks.columns.target[slot];
  return target < FIRST_OBSTACLE_TARGET ? undefined : dynamicMap.obstacles.get(target - FIRST_OBSTACLE_TARGET);
}

/** An obstacle is never hidden, since it stays where it is. It notes the point that the chaser aims at. */
export function sightObstacle(world: OrdersContext, slot: number, obstacle: Obstacle): number {
  const { tasks } = world;
  const isAlready = tasks.isInRange(slot);
  currentPosition(world, slot, position);
  const isInRange = aimAtOutline(world, slot, obstacle, position, aim).isInRangeFrom(world, position, isAlready);
  const hasChosenSide = tasks.specOf(slot)?.type === 'chase' && tasks.columns.phase[slot] === SIDE.chosen;
  if (isInRange || !hasChosenSide) recordAim(world, aim);
  return isInRange ? SIGHTING.inRange : SIGHTING.known;
}

/** For a chase that has no way to the side that it aims at. Returns whether there is one to another. */
export function chooseOtherSide(world: OrdersContext, slot: number, obstacle: Obstacle): boolean {
  const { minX, minY, maxX, maxY } = boundsOf(obstacle.shape);
  const middle = new Vector3((minX + maxX) / 2, (minY + maxY) / 2, 0);
  const before = new Vector3().read(world.tasks.columns.lastSeenAt, slot * VECTOR_SIZE);
  currentPosition(world, slot, position);
  for (let index = 1; index < 2 * HALF_TURN; index++) {
    alongBearing(middle, position, nthBearing(index), (maxX - minX + maxY - minY) / 2, toward);
    if (!findFiringPlace(world, aimAtOutline(world, slot, obstacle, toward, aim), position, ground)) continue;
    if (aim.at.distanceTo(before) === 0) return false;
    world.tasks.columns.phase[slot] = SIDE.chosen;
    recordAim(world, aim);
    return true;
  }
  return false;
}

/** At the point that is nearest to `from`. Where the ground ends short of the outline, as whole cells do, range counts from there. */
export function aimAtOutline(world: OrdersContext, slot: number, obstacle: Obstacle, from: Vector3, out: Aim): Aim {
  const radius = world.agents.columns.radius[slot];
  nearestInShape(obstacle.shape, from.x, from.y, point.set(from.x, from.y, footOf(obstacle)));
  if (point.x !== from.x || point.y !== from.y) alongBearing(point, from, 0, OUTSIDE, point);
  if (!world.terrainOf(slot).nearest(point, radius, reachOfEdge(radius), undefined, ground))
    return out.set(world, slot, undefined, point, 0);
  point.height = ground.height;
  const gap = ground.distanceTo(point) - radius;
  return out.set(world, slot, undefined, point, Math.max(0, gap + MIN_DEPTH_RADII * radius - rangeOf(world, slot)));
}

function recordAim({ tasks: { columns } }: OrdersContext, { slot, at, contact, radius }: Aim): void {
  at.write(columns.lastSeenAt, slot * VECTOR_SIZE);
  columns.targetRadius[slot] = contact - radius;
}
