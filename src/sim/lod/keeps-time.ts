// A jump is at full speed and turns at once, which would bring a heavy vehicle to its goal too soon.
import { lengthOf } from '../../core/geometry.js';
import { SPOT_SIZE } from '../../nav/spot.js';
import { WAYPOINT_SIZE } from '../agents/routes.js';
import { accelerationOf } from '../agents/traits.js';
import type { World } from '../world/world.js';

/** Of the time that the rest of its route takes. */
const GREATEST_GAIN = 0.05;

/** Whether jumping along the rest of its route would take an agent about as long as walking it. */
export function keepsTime({ agents: { columns, routes } }: World, slot: number): boolean {
  const { acceleration, turnRate, speed, position, heading } = columns;
  if (acceleration[slot] === 0 && turnRate[slot] === 0) return true;
  let [x, y] = [position[slot * SPOT_SIZE], position[slot * SPOT_SIZE + 1]];
  let [inX, inY] = [heading[2 * slot], heading[2 * slot + 1]];
  let [length, turning] = [0, 0];
  for (let at = routes.next[slot]; at < routes.end[slot]; at += WAYPOINT_SIZE) {
    const [towardX, towardY] = [routes.points[at] - x, routes.points[at + 1] - y];
    const leg = lengthOf(towardX, towardY);
    if (leg === 0) continue;
    length += leg;
    turning += lengthOf(towardX / leg - inX, towardY / leg - inY);
    [x, y, inX, inY] = [routes.points[at], routes.points[at + 1], towardX / leg, towardY / leg];
  }
  // The start and the stop together cost about as much as a sharp bend.
  const forBraking = ((1 + turning) * speed[slot]) / accelerationOf(columns, slot);
  const forTurning = turnRate[slot] > 0 ? turning / turnRate[slot] : 0;
  return (forBraking + forTurning) * speed[slot] <= GREATEST_GAIN * length;
}
