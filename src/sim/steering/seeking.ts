// The behaviours that lead toward something, or away from it. One that returns an outcome ends the order.
import { clamp, lengthOf } from '../../core/geometry.js';
import { Spot } from '../../nav/spot.js';
import type { BehaviourOf } from '../../protocol/steering.js';
import { Pose, poseOf } from '../lod/pose.js';
import type { Outcome } from '../orders/events.js';
import { chanceFor, lengthOr, spotOf } from '../world/units.js';
import type { Vehicle } from './vehicle.js';

type Aim = { readonly to?: number[]; readonly target?: number };

const USUAL_LOOK_AHEAD_SECONDS = 1;
/** By default it slows over what it would cover in this long. */
const SLOWING_SECONDS = 0.75;
/** It has arrived within this share of its radius, or of half a unit if that is more. */
const ARRIVAL_SHARE = 0.25;
/** How far the point that a wanderer makes for drifts round its circle, in radii of that and roots of a second. */
const USUAL_JITTER = 2;
/** That circle lies this many of its radii ahead. */
const WANDER_DISTANCE = 3;
const PURPOSE_OF_CHANCE = 16;

const pose = new Pose();
const goal = new Spot();
const start = new Spot();
const end = new Spot();

export function seek(vehicle: Vehicle, aim: BehaviourOf<'seek' | 'pursue'>): Outcome | undefined {
  if (!locate(vehicle, aim, aim.type === 'pursue' ? (aim.lookAhead ?? USUAL_LOOK_AHEAD_SECONDS) : 0))
    return 'targetLost';
  vehicle.want(goal.x - vehicle.at.x, goal.y - vehicle.at.y);
  return undefined;
}

export function flee(vehicle: Vehicle, aim: BehaviourOf<'flee' | 'evade'>): Outcome | undefined {
  const { world, at, forwardX, forwardY } = vehicle;
  if (!locate(vehicle, aim, 0)) return 'targetLost';
  if (goal.distanceTo(at) > lengthOr(world, aim.within, Infinity)) return undefined;
  if (aim.type === 'evade') locate(vehicle, aim, aim.lookAhead ?? USUAL_LOOK_AHEAD_SECONDS);
  if (at.x === goal.x && at.y === goal.y) vehicle.want(forwardX, forwardY);
  else vehicle.want(at.x - goal.x, at.y - goal.y);
  return undefined;
}

export function arrive(vehicle: Vehicle, aim: BehaviourOf<'arrive'>): Outcome | undefined {
  if (!locate(vehicle, aim, 0)) return 'targetLost';
  const { world, radius } = vehicle;
  const target = aim.target === undefined ? undefined : world.agents.slotOf(aim.target);
  const touching = target === undefined ? 0 : radius + world.agents.columns.radius[target];
  return slowToward(vehicle, aim.slowing, touching) && target === undefined ? 'arrived' : undefined;
}

export function wander(vehicle: Vehicle, { jitter = USUAL_JITTER }: BehaviourOf<'wander'>): undefined {
  const { world, slot, memory, memoryAt, forwardX, forwardY } = vehicle;
  const random = chanceFor(world, world.agents.columns.id[slot], PURPOSE_OF_CHANCE + memoryAt);
  const drift = jitter * Math.sqrt(vehicle.seconds);
  const ahead = memory[memoryAt] + drift * (2 * random() - 1);
  const aside = memory[memoryAt + 1] + drift * (2 * random() - 1);
  const length = lengthOf(ahead, aside) || 1;
  memory[memoryAt] = ahead / length + 0;
  memory[memoryAt + 1] = aside / length + 0;
  const [along, across] = [WANDER_DISTANCE + ahead / length, aside / length];
  vehicle.want(forwardX * along - forwardY * across, forwardY * along + forwardX * across);
  return undefined;
}

/** Its memory is the index of the point that it is bound for. */
export function followPath(vehicle: Vehicle, path: BehaviourOf<'path'>): Outcome | undefined {
  const { world, memory, memoryAt, at, radius, topSpeed } = vehicle;
  const { points, loop } = path;
  const isLast = (index: number): boolean => !loop && index === points.length - 1;
  const tolerance = lengthOr(world, path.tolerance, Math.max(2 * radius, topSpeed * Math.max(0.25, vehicle.seconds)));
  let index = memory[memoryAt];
  for (let passed = 0; passed < points.length && !isLast(index); passed++) {
    const isBeyond = path.lookAhead !== undefined && index > 0 && shareAlong(vehicle, path, index) >= 1;
    if (!isBeyond && spotOf(world, points[index % points.length], end).distanceTo(at) > tolerance) break;
    index = index >= points.length ? 1 : index + 1;
  }
  memory[memoryAt] = index;
  spotOf(world, points[index % points.length], goal);
  const isAtEnd = path.lookAhead === undefined || index === 0 ? isLast(index) : lookAlong(vehicle, path, index);
  if (isAtEnd) return slowToward(vehicle, undefined, 0) ? 'arrived' : undefined;
  vehicle.want(goal.x - at.x, goal.y - at.y);
  return undefined;
}

/** Leaves in `goal` the point that lies the look-ahead beyond the agent's own on the path. Returns whether that is its end. */
function lookAlong(vehicle: Vehicle, path: BehaviourOf<'path'>, index: number): boolean {
  const { world } = vehicle;
  const { points, loop } = path;
  const share = clamp(shareAlong(vehicle, path, index), 0, 1);
  goal.set(start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share, 0);
  let left = lengthOr(world, path.lookAhead, 0);
  for (let next = index; next < (loop ? index : 0) + points.length; next++) {
    spotOf(world, points[next % points.length], end);
    const length = lengthOf(end.x - goal.x, end.y - goal.y);
    const part = length > left ? left / length : 1;
    goal.set(goal.x + (end.x - goal.x) * part, goal.y + (end.y - goal.y) * part, 0);
    left -= length;
    if (part < 1) return false;
  }
  return !loop;
}

/** How far the agent is along the leg that ends at a point. Leaves that leg in `start` and `end`. */
function shareAlong({ world, at }: Vehicle, { points }: BehaviourOf<'path'>, index: number): number {
  spotOf(world, points[index - 1], start);
  spotOf(world, points[index % points.length], end);
  const [alongX, alongY] = [end.x - start.x, end.y - start.y];
  const squared = alongX * alongX + alongY * alongY;
  return squared > 0 ? ((at.x - start.x) * alongX + (at.y - start.y) * alongY) / squared : 1;
}

/** Returns whether it is at `goal`. */
function slowToward(vehicle: Vehicle, slowing: number | undefined, shortBy: number): boolean {
  const { world, at, topSpeed, radius, seconds } = vehicle;
  const distance = Math.max(0, lengthOf(goal.x - at.x, goal.y - at.y) - shortBy);
  const isThere = distance <= ARRIVAL_SHARE * Math.max(radius, 0.5);
  const over = lengthOr(world, slowing, topSpeed * Math.max(SLOWING_SECONDS, 3 * seconds));
  vehicle.want(goal.x - at.x, goal.y - at.y, isThere ? 0 : Math.min(1, distance / over));
  return isThere;
}

/** Leaves in `goal` the point, or where the target will be when it could be reached, up to so many seconds on. */
function locate({ world, at, topSpeed }: Vehicle, { to, target }: Aim, lookAhead: number): boolean {
  if (to) return Boolean(spotOf(world, to, goal));
  const slot = world.agents.slotOf(target as number);
  if (slot === undefined) return false;
  const { at: place, velocity } = poseOf(world, slot, pose);
  const seconds = Math.min(lookAhead, place.distanceTo(at) / (topSpeed || 1));
  goal.set(place.x + velocity.x * seconds, place.y + velocity.y * seconds, place.height);
  return true;
}
