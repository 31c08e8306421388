// From a route to the velocity that an agent wants.
import { cosine, cross, lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit, type Terrain } from '../../nav/terrain.js';
import type { Agents } from '../agents/agents.js';
import type { Columns } from '../agents/columns.js';
import { accelerationOf } from '../agents/traits.js';

/** Nearer than this, an agent is on its waypoint. */
export const ON_WAYPOINT = 1e-3;
/** Braking is planned with this share of the acceleration. The rest is left for steering meanwhile. */
const BRAKING_SHARE = 0.8;
/** How wide of its route even the smallest body may swing at a bend. Others may swing by their radius. */
const LEAST_SWING = 0.25;

/** Looking past a bend, a body counts as slimmer than it is, since it slides off a corner that it only brushes. */
const SIGHT_PER_RADIUS = 0.7;

/** What `steer` worked out. */
export class Intent {
  velocityX = 0.5;
  velocityY = 0.5;
}

const waypoint = new Spot();
const hit = new RayHit();

export function steer(
  agents: Agents,
  slot: number,
  position: Spot,
  terrain: Terrain,
  stepSeconds: number,
  intent: Intent,
): void {
  const { columns, routes } = agents;
  passWaypoints(agents, slot, position, terrain, stepSeconds);
  const towardX = routes.points[routes.next[slot]] - position.x;
  const towardY = routes.points[routes.next[slot] + 1] - position.y;
  const distance = lengthOf(towardX, towardY);
  intent.velocityX = 0;
  intent.velocityY = 0;
  if (distance < ON_WAYPOINT) return;

  const topSpeed =
    columns.slowedByCost[slot] === 1 ? columns.speed[slot] / terrain.costAt(position) : columns.speed[slot];
  let speed = Math.min(topSpeed, speedForRoad(agents, slot, towardX, towardY, distance, stepSeconds));
  const alignment = turnToward(columns, slot, towardX / distance, towardY / distance, stepSeconds);
  if (alignment < 1) {
    // Slowly while it faces the wrong way, and never on a circle so wide that it would orbit its waypoint.
    const onCircle = (columns.turnRate[slot] * distance) / (2 * Math.sqrt(1 - alignment * alignment));
    speed = alignment > 0 ? Math.min(speed * alignment * alignment, onCircle) : 0;
  }
  intent.velocityX = columns.heading[2 * slot] * speed;
  intent.velocityY = columns.heading[2 * slot + 1] * speed;
}

/** A bend is left behind once the agent is on it, or is close to it and sees the next waypoint. */
function passWaypoints(
  { columns, routes }: Agents,
  slot: number,
  position: Spot,
  terrain: Terrain,
  stepSeconds: number,
): void {
  const { points } = routes;
  const velocityX = columns.velocity[slot * SPOT_SIZE];
  const velocityY = columns.velocity[slot * SPOT_SIZE + 1];
  const pace = lengthOf(velocityX, velocityY);
  for (let at = routes.next[slot]; at + SPOT_SIZE < routes.end[slot]; at += SPOT_SIZE) {
    const towardX = points[at] - position.x;
    const towardY = points[at + 1] - position.y;
    const distance = lengthOf(towardX, towardY);
    if (distance >= ON_WAYPOINT) {
      const overshot = towardX * velocityX + towardY * velocityY < 0;
      const close = Math.max(columns.radius[slot], pace * stepSeconds) + (overshot ? 2 * swingOf(columns, slot) : 0);
      if (distance > close) return;
      if (
        !terrain.raycast(position, waypoint.read(points, at + SPOT_SIZE), SIGHT_PER_RADIUS * columns.radius[slot], hit)
      ) {
        if (overshot) columns.missedBend[slot] = 1;
        return;
      }
    }
    columns.missedBend[slot] = 0;
    routes.next[slot] = at + SPOT_SIZE;
    columns.lengthBeyond[slot] -= lengthOf(
      points[at + SPOT_SIZE] - points[at],
      points[at + SPOT_SIZE + 1] - points[at + 1],
    );
  }
}

/** The highest speed from which the agent can still take the bends ahead and stop at the end. */
function speedForRoad(
  { columns, routes }: Agents,
  slot: number,
  towardX: number,
  towardY: number,
  distance: number,
  stepSeconds: number,
): number {
  const { points } = routes;
  const braking = BRAKING_SHARE * accelerationOf(columns, slot);
  const topSpeed = columns.speed[slot];
  const horizon = (topSpeed * topSpeed) / (2 * braking) + topSpeed * stepSeconds;
  if (!(distance <= horizon)) return topSpeed;

  // A bend may be overshot a little. On the end, and on a bend that it has missed once, the agent lands.
  if (routes.next[slot] + SPOT_SIZE === routes.end[slot] || columns.missedBend[slot] === 1) {
    return Math.min(distance / stepSeconds, speedToSlowFrom(0, distance, braking, stepSeconds));
  }
  let limit = (distance + columns.radius[slot] / 2) / stepSeconds;
  let inX = towardX / distance;
  let inY = towardY / distance;
  let ahead = distance;
  for (let at = routes.next[slot]; ahead <= horizon; at += SPOT_SIZE) {
    if (at + SPOT_SIZE === routes.end[slot]) return Math.min(limit, speedToSlowFrom(0, ahead, braking, stepSeconds));
    const outX = points[at + SPOT_SIZE] - points[at];
    const outY = points[at + SPOT_SIZE + 1] - points[at + 1];
    const leg = lengthOf(outX, outY);
    if (leg < ON_WAYPOINT) continue;
    // Changing velocity by `v * sharpness` carries the agent `(v * sharpness)^2 / 2a` wide.
    const sharpness = lengthOf(outX / leg - inX, outY / leg - inY);
    const atBend = Math.sqrt(2 * braking * swingOf(columns, slot)) / sharpness;
    limit = Math.min(limit, Math.max(atBend, speedToSlowFrom(atBend, ahead, braking, stepSeconds)));
    inX = outX / leg;
    inY = outY / leg;
    ahead += leg;
  }
  return limit;
}

/** Speed falls by a whole step each tick, which makes this a little less than the textbook's. */
function speedToSlowFrom(finalSpeed: number, distance: number, braking: number, stepSeconds: number): number {
  const halfStep = (braking * stepSeconds) / 2;
  const squared = finalSpeed * finalSpeed + 2 * braking * distance;
  return squared === Infinity ? squared : squared / (Math.sqrt(squared + halfStep * halfStep) + halfStep);
}

export function swingOf(columns: Columns, slot: number): number {
  return Math.max(columns.radius[slot], LEAST_SWING);
}

/** Turns the heading as far as the agent may. Returns the cosine of the angle that is left. */
function turnToward(
  { heading, turnRate }: Columns,
  slot: number,
  wantedX: number,
  wantedY: number,
  stepSeconds: number,
): number {
  const x = heading[2 * slot];
  const y = heading[2 * slot + 1];
  const turn = turnRate[slot] * stepSeconds;
  const keep = turn === 0 || turn >= Math.PI ? -2 : cosine(turn);
  if (x * wantedX + y * wantedY >= keep) {
    heading[2 * slot] = wantedX + 0;
    heading[2 * slot + 1] = wantedY + 0;
    return 1;
  }
  const aside = Math.sqrt(1 - keep * keep) * (cross(x, y, wantedX, wantedY) < 0 ? -1 : 1);
  const scale = 1 / lengthOf(x, y);
  heading[2 * slot] = (x * keep - y * aside) * scale + 0;
  heading[2 * slot + 1] = (y * keep + x * aside) * scale + 0;
  return heading[2 * slot] * wantedX + heading[2 * slot + 1] * wantedY;
}
