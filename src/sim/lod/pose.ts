// Where an agent is now. The columns of a mid or far one hold where it was at its latest update, and the rest follows
// from that: it has gone on at its velocity, or along its route. Reading it changes nothing.
import { lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import type { Terrain } from '../../nav/terrain.js';
import { type Columns, GAIT } from '../agents/columns.js';
import { WAYPOINT_SIZE } from '../agents/routes.js';
import type { World } from '../world/world.js';

export class Pose {
  readonly at = new Spot();
  readonly velocity = new Spot();
  // Fractions, so that V8 stores the fields as doubles from the start.
  headingX = 0.5;
  headingY = 0.5;
  /** For one that jumps: where its next waypoint is in the routes' points. */
  next = 0;
}

const { steering: STEERING, jumping: JUMPING } = GAIT;
const scratch = new Pose();

export function poseOf(world: World, slot: number, pose: Pose): Pose {
  const { columns, routes } = world.agents;
  const gait = columns.gait[slot];
  pose.at.read(columns.position, slot * SPOT_SIZE);
  pose.velocity.read(columns.velocity, slot * SPOT_SIZE);
  pose.headingX = columns.heading[2 * slot];
  pose.headingY = columns.heading[2 * slot + 1];
  if (gait === STEERING || columns.isAwake[slot] === 0 || columns.isCrossing[slot] === 1) return pose;
  if (gait !== JUMPING) strideOn(world.terrainOf(slot), columns, slot, secondsBehind(world, slot), pose.at);
  else if (routes.has(slot)) walkRoute(world, slot, pose);
  return pose;
}

export function placeOf(world: World, slot: number, out: Spot): Spot {
  const { gait, isAwake, position } = world.agents.columns;
  if (gait[slot] === STEERING || isAwake[slot] === 0) return out.read(position, slot * SPOT_SIZE);
  return out.copy(poseOf(world, slot, scratch).at);
}

export function secondsBehind({ agents, movedTick, settings }: World, slot: number): number {
  return (movedTick - agents.columns.movedAt[slot]) / settings.tickRate;
}

/** How far at most an agent is from the position in its columns. */
export function driftOf(world: World, slot: number): number {
  const { columns, routes } = world.agents;
  if (columns.gait[slot] === STEERING || columns.isCrossing[slot] === 1) return 0;
  const pace =
    routes.has(slot) && columns.gait[slot] === JUMPING
      ? columns.speed[slot]
      : lengthOf(columns.velocity[slot * SPOT_SIZE], columns.velocity[slot * SPOT_SIZE + 1]);
  return pace * secondsBehind(world, slot);
}

/** Moves a spot on at an agent's velocity, along the walls. */
export function strideOn(
  terrain: Terrain,
  { velocity, radius }: Columns,
  slot: number,
  seconds: number,
  spot: Spot,
): void {
  const offsetX = velocity[slot * SPOT_SIZE] * seconds;
  const offsetY = velocity[slot * SPOT_SIZE + 1] * seconds;
  if (offsetX !== 0 || offsetY !== 0) terrain.slide(spot, offsetX, offsetY, radius[slot]);
}

/** Its route is known to be clear, so only a map with heights has to be asked anything. */
function walkRoute(world: World, slot: number, pose: Pose): void {
  const { columns, routes } = world.agents;
  const { points } = routes;
  const { at } = pose;
  const pace = paceOf(world, slot, at);
  let left = pace * secondsBehind(world, slot);
  for (pose.next = routes.next[slot]; ; pose.next += WAYPOINT_SIZE) {
    const towardX = points[pose.next] - at.x;
    const towardY = points[pose.next + 1] - at.y;
    const distance = lengthOf(towardX, towardY);
    if (distance > 0) {
      pose.headingX = towardX / distance + 0;
      pose.headingY = towardY / distance + 0;
    }
    if (distance > left) break;
    left -= distance;
    at.read(points, pose.next);
    if (pose.next + WAYPOINT_SIZE === routes.end[slot]) return;
  }
  const { headingX, headingY } = pose;
  pose.velocity.set(headingX * pace + 0, headingY * pace + 0, 0);
  if (world.ground.map.isFlat) at.set(at.x + headingX * left, at.y + headingY * left, at.height);
  else world.terrainOf(slot).slide(at, headingX * left, headingY * left, columns.radius[slot]);
}

function paceOf(world: World, slot: number, at: Spot): number {
  const { speed, slowedByCost, marchSpeed } = world.agents.columns;
  const own = slowedByCost[slot] === 1 ? speed[slot] / world.terrainOf(slot).costAt(at) : speed[slot];
  return marchSpeed[slot] > 0 && marchSpeed[slot] < own ? marchSpeed[slot] : own;
}
