// Following a polyline. Its memory is the index of the point that it is bound for; in a loop, one past the last is the first.
import { clamp, cross, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { lengthOr, mapPointOf } from '../../state/units.js';
import { paceToStop, slowToward } from './seeking.js';
import { RESPONSE_SECONDS, type Vehicle } from './vehicle.js';

type Path = BehaviourOf<'path'>;

const start = new Vector3();
const end = new Vector3();

export function followPath(vehicle: Vehicle, path: Path): Outcome | undefined {
  const { memory, memoryAt, at } = vehicle;
  const reach = reachOf(vehicle, path);
  let index = memory[memoryAt];
  for (let passed = 0; passed < path.points.length && !isLast(path, index); passed++) {
    if (!hasPassed(vehicle, path, index, reach)) break;
    index = index >= path.points.length ? 1 : index + 1;
  }
  memory[memoryAt] = index;
  readLeg(vehicle, path, index);
  const share = path.lookAhead === undefined ? 1 : shareInView(at, reach);
  const isEnding = isLast(path, index);
  if (isEnding && share === 1) return slowToward(vehicle, end) ? 'arrived' : undefined;
  vehicle.want(
    start.x + (end.x - start.x) * share - at.x,
    start.y + (end.y - start.y) * share - at.y,
    isEnding ? paceToStop(vehicle, lengthOf(end.x - at.x, end.y - at.y)) : 1,
  );
  return undefined;
}

function isLast({ points, loop }: Path, index: number): boolean {
  return !loop && index === points.length - 1;
}

/** How near to a point it turns for the next. Never less than a step, which could take it past the point unseen. */
function reachOf({ world, radius, topSpeed, seconds }: Vehicle, { tolerance, lookAhead }: Path): number {
  const usual = Math.max(2 * radius, topSpeed * RESPONSE_SECONDS);
  return Math.max(lengthOr(world, lookAhead ?? tolerance, usual), topSpeed * seconds);
}

function hasPassed(vehicle: Vehicle, path: Path, index: number, reach: number): boolean {
  const { at } = vehicle;
  readLeg(vehicle, path, index);
  if (!vehicle.isLevelWith(end.height)) return false;
  const isBeyond = (at.x - end.x) * (end.x - start.x) + (at.y - end.y) * (end.y - start.y) > 0;
  return lengthOf(end.x - at.x, end.y - at.y) <= reach || (isBeyond && path.lookAhead !== undefined);
}

/** Leaves in `start` and `end` the leg that ends at a point. The first has no length. */
function readLeg({ world }: Vehicle, { points }: Path, index: number): void {
  mapPointOf(world, points[Math.max(0, index - 1)], start);
  mapPointOf(world, points[index % points.length], end);
}

/** The furthest share of the leg that is within `reach`, or else the nearest. Unlike a length along the path, that never stalls at a hairpin. */
function shareInView(at: Vector3, reach: number): number {
  const [legX, legY] = [end.x - start.x, end.y - start.y];
  const length = lengthOf(legX, legY);
  if (length === 0) return 1;
  const along = ((at.x - start.x) * legX + (at.y - start.y) * legY) / length;
  const aside = cross(legX, legY, at.x - start.x, at.y - start.y) / length;
  return clamp((along + Math.sqrt(Math.max(0, reach * reach - aside * aside))) / length, 0, 1);
}
