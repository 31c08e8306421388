// From a vehicle's fitted route to the direction and the speed that it wants.

import { lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';
import { LENGTH_BEYOND, WAYPOINT_SIZE } from '../../state/routes.js';
import { accelerationOf } from '../../state/traits.js';
import { aimAtWaypoint, BRAKING_SHARE, sees, speedToSlowFrom } from './follow-route.js';
import type { Intent } from './intent.js';
import { headAlong } from './steering.js';
import type { StepContext } from './step-context.js';

// Lengths are in turning radii.
/** It makes for the next waypoint from this near to the current one. */
const LOOKAHEAD = 0.15;
/** It does so too when it has come level with the current one, and misses it by less than this. */
const MAX_MISS = 1;
/** It stops and changes gear this near to a cusp. */
const CUSP_REACH = 0.02;

/** For a route that has been fitted to its turns. A waypoint behind it is one to reverse to. */
export function followArcs(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  const { columns, routes, stepSeconds } = step;
  while (routes.next[slot] + WAYPOINT_SIZE < routes.end[slot] && hasReached(step, slot, position))
    routes.next[slot] += WAYPOINT_SIZE;
  if (!aimAtWaypoint(step, slot, position, intent)) return;
  const braking = BRAKING_SHARE * accelerationOf(columns, slot);
  const toStop = distanceToStop(step, slot, intent, (intent.topSpeed * intent.topSpeed) / braking);
  intent.speed = Math.min(intent.speed, toStop / stepSeconds, speedToSlowFrom(0, toStop, braking, stepSeconds) || 0);
  headAlong(step, slot, intent);
}

function hasReached(step: StepContext, slot: number, position: Vector3): boolean {
  const { columns, routes, stepSeconds } = step;
  const { points } = routes;
  const at = routes.next[slot];
  const turnRadius = columns.turnRadius[slot];
  const [towardX, towardY] = [points[at] - position.x, points[at + 1] - position.y];
  const distance = lengthOf(towardX, towardY);
  const [headingX, headingY] = [columns.heading[2 * slot], columns.heading[2 * slot + 1]];
  const ahead = towardX * headingX + towardY * headingY;
  const onward =
    (points[at + WAYPOINT_SIZE] - points[at]) * headingX + (points[at + WAYPOINT_SIZE + 1] - points[at + 1]) * headingY;
  const travel = lengthOf(columns.velocity[3 * slot], columns.velocity[3 * slot + 1]) * stepSeconds;
  const isLevel = Math.abs(ahead) <= Math.max(CUSP_REACH * turnRadius, travel) && distance < MAX_MISS * turnRadius;
  const isNear = ahead * onward > 0 && distance < LOOKAHEAD * turnRadius;
  return isLevel || (isNear && sees(step, slot, position, at + WAYPOINT_SIZE));
}

/** To the end of its route or the next cusp, if that is within `horizon`. */
function distanceToStop({ routes }: StepContext, slot: number, intent: Intent, horizon: number): number {
  const { points } = routes;
  let [inX, inY, distance] = [intent.directionX, intent.directionY, intent.distance];
  for (let at = routes.next[slot]; at + WAYPOINT_SIZE < routes.end[slot]; at += WAYPOINT_SIZE) {
    const [outX, outY] = [points[at + WAYPOINT_SIZE] - points[at], points[at + WAYPOINT_SIZE + 1] - points[at + 1]];
    if (inX * outX + inY * outY < 0) break;
    if (distance > horizon) return intent.distance + points[routes.next[slot] + LENGTH_BEYOND];
    [inX, inY] = [outX, outY];
    distance += lengthOf(outX, outY);
  }
  return distance;
}
