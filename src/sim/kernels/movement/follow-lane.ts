// From a member's lane to the direction and the speed that it wants. A lane is a guide: nobody has to touch its waypoints.
import { cross, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { DETOUR, UNKNOWN_REMAINING } from '../../state/columns.js';
import * as routeLayout from '../../state/routes.js';
import { followField } from './follow-field.js';
import { CROWDED_SWINGS, followRoute, headForWaypoint, isCheapCut, sees, swingOf } from './follow-route.js';
import type { Intent } from './intent.js';
import type { StepContext } from './step-context.js';
import { isDue } from './taking-turns.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { WAYPOINT_SIZE, LENGTH_BEYOND } = routeLayout;

/** A member makes for the next waypoint from this many swings before the current one, so that its lane's bends are curves. */
const LOOKAHEAD_SWINGS = 4;
/** It reviews its waypoint once in so many steps. */
const STEPS_BETWEEN_REVIEWS = 4;
/** One that gets on at less than this share of its speed may have been pushed behind a wall, and casts a ray to find out. */
const HINDERED_PACE = 0.6;

/** Of the cheapest ground's. A leg of a cut lane that costs more is left to the field. */
const MAX_COST_RATIO = 1.05;

const waypoint = new Vector3();

export function followLane(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  const { columns, routes } = step;
  if (isDue(step, slot, STEPS_BETWEEN_REVIEWS)) review(step, slot, position);
  const at = routes.next[slot];
  const towardX = routes.points[at] - position.x;
  const towardY = routes.points[at + 1] - position.y;
  const near = columns.radius[slot] + columns.speed[slot] * step.stepSeconds;
  if (towardX * towardX + towardY * towardY > near * near) headForWaypoint(step, slot, position, intent);
  else followRoute(step, slot, position, intent);
  if (columns.isOffLane[slot] === 1 && columns.flow[slot] !== 0) returnByField(step, slot, position, intent);
  intent.queuePlace = intent.remaining - columns.placeAhead[slot];
}

/** What it has left is still counted along the corridor, so that it compares with its fellows'. The field says how far behind its waypoint it is. */
function returnByField(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  const { columns, routes, fields, fieldAddresses } = step;
  const { remaining } = intent;
  const at = routes.next[slot];
  followField(step, slot, position, intent);
  if (intent.remaining === UNKNOWN_REMAINING) return;
  const isKnown = fields.sample(fieldAddresses[columns.flow[slot]], waypoint.read(routes.points, at));
  intent.remaining = isKnown
    ? Math.max(0, routes.points[at + LENGTH_BEYOND] + intent.remaining - fields.remaining)
    : remaining;
}

function review(step: StepContext, slot: number, position: Vector3): void {
  const { columns, routes } = step;
  const isCut = columns.isRouteCut[slot] === 1 && columns.flow[slot] !== 0;
  const isInDoubt = isCut || columns.isOffLane[slot] === 1;
  for (let at = routes.next[slot]; at + WAYPOINT_SIZE < routes.end[slot]; at += WAYPOINT_SIZE) {
    if (!isAbreast(step, slot, position, at)) break;
    // One that sees neither goes by the later.
    const mayPass =
      isCut ||
      (sees(step, slot, position, at + WAYPOINT_SIZE) && isCheapCut(step, slot, at, position)) ||
      (isInDoubt && !sees(step, slot, position, at));
    if (!mayPass) break;
    columns.missedBend[slot] = 0;
    routes.next[slot] = at + WAYPOINT_SIZE;
  }
  if (!isInDoubt && !isHindered(step, slot, position)) return;
  const isClear = sees(step, slot, position, routes.next[slot]) && !(isCut && isCostly(step, slot, position));
  columns.isOffLane[slot] = Number(!isClear);
}

/** What has cut a lane may be a stamp, which no ray hits. */
function isCostly({ columns, routes, terrainOf }: StepContext, slot: number, position: Vector3): boolean {
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  const cost = terrain.costAlong(position, waypoint.read(routes.points, routes.next[slot]));
  return cost > MAX_COST_RATIO * terrain.cheapestCost * position.distanceTo(waypoint);
}

/** Whether the member has come level with the waypoint at `at`, or so nearly that it would go more sideways than forward. */
function isAbreast({ columns, routes: { points } }: StepContext, slot: number, position: Vector3, at: number): boolean {
  const towardX = points[at] - position.x;
  const towardY = points[at + 1] - position.y;
  const distance = lengthOf(towardX, towardY);
  const swing = swingOf(columns, slot);
  if (distance < LOOKAHEAD_SWINGS * swing) return true;
  // The bends of a detour are round bodies, which a raycast does not hit.
  if (columns.detourState[slot] === DETOUR.followed) return false;
  const legX = points[at + WAYPOINT_SIZE] - points[at];
  const legY = points[at + WAYPOINT_SIZE + 1] - points[at + 1];
  const ahead = towardX * legX + towardY * legY;
  if (columns.isCrowded[slot] === 0 && columns.isOffLane[slot] === 0)
    return ahead < 0 && distance < CROWDED_SWINGS * swing;
  return ahead < (distance < CROWDED_SWINGS * swing ? Math.abs(cross(towardX, towardY, legX, legY)) : 0);
}

function isHindered({ columns, routes }: StepContext, slot: number, position: Vector3): boolean {
  const towardX = routes.points[routes.next[slot]] - position.x;
  const towardY = routes.points[routes.next[slot] + 1] - position.y;
  const closing = columns.velocity[3 * slot] * towardX + columns.velocity[3 * slot + 1] * towardY;
  return closing < HINDERED_PACE * columns.speed[slot] * lengthOf(towardX, towardY);
}
