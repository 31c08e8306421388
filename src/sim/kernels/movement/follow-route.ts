// From an agent's waypoints to the direction and the speed that it wants.

import { lengthInSpace, lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { type Columns, DETOUR } from '../../state/columns.js';
import * as routeLayout from '../../state/routes.js';
import { accelerationOf } from '../../state/traits.js';
import { climbAlong } from './climbing.js';
import type { Intent } from './intent.js';
import { findTopSpeed, headAlong, standStill } from './steering.js';
import type { StepContext } from './step-context.js';
import { isDue } from './taking-turns.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { WAYPOINT_SIZE, LENGTH_BEYOND } = routeLayout;

/** Nearer than this, an agent is on its waypoint. */
export const ON_WAYPOINT = 1e-3;
/** Braking is planned with this share of the acceleration. The rest is left for steering meanwhile. */
export const BRAKING_SHARE = 0.8;
/** How wide of its route even the smallest body may swing at a bend. Others may swing by their radius. */
const MIN_SWING = 0.25;
/** In a raycast past a bend, a body counts as slimmer than it is, since it slides off a corner that it only brushes. */
const SIGHT_PER_RADIUS = 0.7;
/**
 * A crowd cannot all get to one corner. So every few steps, an agent in one casts a ray past its next bend if that is within
 * so many of its swings.
 */
export const CROWDED_SWINGS = 16;
const STEPS_BETWEEN_RAYCASTS = 4;
/** A way past a bend may cost this many times the way round it. */
const MAX_CUT_COST_RATIO = 1.2;

const bend = new Vector3();
const waypoint = new Vector3();
const hit = new RayHit();

export function followRoute(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  if (step.routes.next[slot] + WAYPOINT_SIZE < step.routes.end[slot]) passWaypoints(step, slot, position);
  headForWaypoint(step, slot, position, intent);
}

export function headForWaypoint(step: StepContext, slot: number, position: Vector3, intent: Intent): void {
  if (!aimAtWaypoint(step, slot, position, intent)) return;
  if (intent.distance <= brakingDistanceOf(step, slot)) slowForBends(step, slot, intent);
  if (step.columns.inVolume[slot] === 1) climbAlong(step, slot, intent);
  else headAlong(step, slot, intent);
}

/** Within this distance of a bend, the agent may have to brake for it in this step. */
export function brakingDistanceOf({ columns, stepSeconds }: StepContext, slot: number): number {
  const speed = columns.speed[slot];
  return speed > 0 ? (speed * speed) / (2 * BRAKING_SHARE * accelerationOf(columns, slot)) + speed * stepSeconds : 0;
}

/** Points the intent at the next waypoint, at the top speed. Returns false if the agent is on that, and so stands still. */
export function aimAtWaypoint(step: StepContext, slot: number, position: Vector3, intent: Intent): boolean {
  const { points, next } = step.routes;
  const at = next[slot];
  const towardX = points[at] - position.x;
  const towardY = points[at + 1] - position.y;
  const rise = step.columns.inVolume[slot] * (points[at + 2] - position.height);
  const distance = Math.sqrt(towardX * towardX + towardY * towardY + rise * rise);
  if (distance < ON_WAYPOINT) {
    standStill(step, slot, intent);
  } else {
    findTopSpeed(step, slot, position, intent);
    intent.directionX = towardX / distance;
    intent.directionY = towardY / distance;
    intent.directionUp = rise / distance;
    intent.distance = distance;
    intent.speed = intent.topSpeed;
  }
  intent.remaining = distance + points[at + LENGTH_BEYOND];
  return distance >= ON_WAYPOINT;
}

/** A bend is left behind once the agent is on it, or is close to it and sees the next waypoint. */
function passWaypoints(step: StepContext, slot: number, position: Vector3): void {
  const { columns, routes, stepSeconds } = step;
  const { points } = routes;
  const velocityX = columns.velocity[3 * slot];
  const velocityY = columns.velocity[3 * slot + 1];
  const inVolume = columns.inVolume[slot];
  const climb = inVolume * columns.velocity[3 * slot + 2];
  const reach = Math.max(columns.radius[slot], lengthInSpace(velocityX, velocityY, climb) * stepSeconds);
  const triesShortcut = columns.isCrowded[slot] === 1 && isDue(step, slot, STEPS_BETWEEN_RAYCASTS);
  for (let at = routes.next[slot]; at + WAYPOINT_SIZE < routes.end[slot]; at += WAYPOINT_SIZE) {
    const towardX = points[at] - position.x;
    const towardY = points[at + 1] - position.y;
    const rise = inVolume * (points[at + 2] - position.height);
    const distance = lengthInSpace(towardX, towardY, rise);
    if (distance >= ON_WAYPOINT) {
      const overshot = towardX * velocityX + towardY * velocityY + rise * climb < 0;
      const isClose = distance <= reach + (overshot ? 2 * swingOf(columns, slot) : 0);
      if (!isClose && !(triesShortcut && mayCutBend(step, slot, at, position))) return;
      if (!sees(step, slot, position, at + WAYPOINT_SIZE)) {
        if (isClose && overshot && columns.isCrowded[slot] === 0) columns.missedBend[slot] = 1;
        return;
      }
      if (!isClose && !isCheapCut(step, slot, at, position)) return;
    }
    columns.missedBend[slot] = 0;
    routes.next[slot] = at + WAYPOINT_SIZE;
  }
}

function mayCutBend(
  { columns, routes: { points } }: StepContext,
  slot: number,
  at: number,
  position: Vector3,
): boolean {
  // The bends of a detour are round bodies, which a raycast does not hit.
  if (columns.detourState[slot] !== DETOUR.none) return false;
  return lengthOf(position.x - points[at], position.y - points[at + 1]) < CROWDED_SWINGS * swingOf(columns, slot);
}

/** A bend may be round costly ground, which a raycast does not hit. The way to the waypoint after it must be clear. */
export function isCheapCut(
  { columns, routes, terrainOf }: StepContext,
  slot: number,
  at: number,
  position: Vector3,
): boolean {
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  const cost = terrain.costAlong(position, waypoint.read(routes.points, at + WAYPOINT_SIZE)) / MAX_CUT_COST_RATIO;
  if (cost <= position.distanceTo(waypoint) * terrain.cheapestCost) return true;
  bend.read(routes.points, at);
  return cost <= position.distanceTo(bend) * terrain.costAt(position) + terrain.costAlong(bend, waypoint);
}

/** Whether there is no wall between the agent and the waypoint at `at`. */
export function sees(
  { columns, routes, terrainOf }: StepContext,
  slot: number,
  position: Vector3,
  at: number,
): boolean {
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  return terrain.raycast(position, waypoint.read(routes.points, at), SIGHT_PER_RADIUS * columns.radius[slot], hit);
}

/** Lowers the speed to the highest from which the agent can still take the bends ahead and stop at the end. */
function slowForBends(step: StepContext, slot: number, intent: Intent): void {
  const { columns, routes, stepSeconds } = step;
  const { points } = routes;
  const { distance } = intent;
  const braking = BRAKING_SHARE * accelerationOf(columns, slot);
  const horizon = brakingDistanceOf(step, slot);

  // A bend may be overshot a little. On the end, and on a bend that it has missed once, the agent lands.
  if (routes.next[slot] + WAYPOINT_SIZE === routes.end[slot] || columns.missedBend[slot] === 1) {
    intent.speed = Math.min(intent.speed, distance / stepSeconds, speedToSlowFrom(0, distance, braking, stepSeconds));
    return;
  }
  let limit = (distance + columns.radius[slot] / 2) / stepSeconds;
  let inX = intent.directionX;
  let inY = intent.directionY;
  let inUp = intent.directionUp;
  let ahead = distance;
  for (let at = routes.next[slot]; ahead <= horizon; at += WAYPOINT_SIZE) {
    if (at + WAYPOINT_SIZE === routes.end[slot]) {
      limit = Math.min(limit, speedToSlowFrom(0, ahead, braking, stepSeconds));
      break;
    }
    const outX = points[at + WAYPOINT_SIZE] - points[at];
    const outY = points[at + WAYPOINT_SIZE + 1] - points[at + 1];
    const outUp = columns.inVolume[slot] * (points[at + WAYPOINT_SIZE + 2] - points[at + 2]);
    const leg = lengthInSpace(outX, outY, outUp);
    if (leg < ON_WAYPOINT) continue;
    // Changing velocity by `v * sharpness` carries the agent `(v * sharpness)^2 / 2a` wide.
    const sharpness = lengthInSpace(outX / leg - inX, outY / leg - inY, outUp / leg - inUp);
    const atBend = Math.sqrt(2 * braking * swingOf(columns, slot)) / sharpness;
    limit = Math.min(limit, Math.max(atBend, speedToSlowFrom(atBend, ahead, braking, stepSeconds)));
    inX = outX / leg;
    inY = outY / leg;
    inUp = outUp / leg;
    ahead += leg;
  }
  intent.speed = Math.min(intent.speed, limit);
}

/** Speed falls by a whole step each tick, which makes this a little less than the textbook's. */
export function speedToSlowFrom(finalSpeed: number, distance: number, braking: number, stepSeconds: number): number {
  const halfStep = (braking * stepSeconds) / 2;
  const squared = finalSpeed * finalSpeed + 2 * braking * distance;
  return squared === Infinity ? squared : squared / (Math.sqrt(squared + halfStep * halfStep) + halfStep);
}

export function swingOf(columns: Columns, slot: number): number {
  return Math.max(columns.radius[slot], MIN_SWING);
}
