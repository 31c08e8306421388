// When an agent may go on rails: along its route, with no steering and no crowd.

import { lengthOf } from '../../core/geometry.js';
import { RayHit } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { catchUp } from '../body/catch-up.js';
import { changeUpdateMode, leaveRails } from '../body/update-mode.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../state/columns.js';
import { WAYPOINT_SIZE } from '../state/routes.js';
import { accelerationOf } from '../state/traits.js';
import type { NavigationContext } from './system.js';

const position = new Vector3();
const waypoint = new Vector3();
const hit = new RayHit();

// An agent on rails goes at full speed and turns at once, which would bring a heavy vehicle to its goal too soon.

/** Of the time that the rest of its route takes. */
const MAX_GAIN = 0.05;

/** Whether the rest of its route on rails would take an agent about as long as walking it. */
function keepsTime({ agents: { columns, routes } }: NavigationContext, slot: number): boolean {
  const { acceleration, turnRate, speed, position, heading } = columns;
  if (columns.turnRadius[slot] > 0) return false;
  if (acceleration[slot] === 0 && turnRate[slot] === 0) return true;
  let [x, y] = [position[slot * VECTOR_SIZE], position[slot * VECTOR_SIZE + 1]];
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
  return (forBraking + forTurning) * speed[slot] <= MAX_GAIN * length;
}

/** For an agent on rails that has been given a route. It may have walked on since that was asked for. */
export function railNewRoute(world: NavigationContext, slot: number): void {
  if (!keepsTime(world, slot) || !seesWaypoint(world, slot)) leaveRails(world, slot);
}

export function enterRails(world: NavigationContext, slot: number): void {
  changeUpdateMode(world, slot, UPDATE_MODE.onRails);
}

export function mayRideRails(world: NavigationContext, slot: number): boolean {
  const { columns, routes } = world.agents;
  if (columns.flow[slot] !== 0) return false;
  if (!routes.has(slot)) return columns.isDriven[slot] === 0;
  // Edits are checked against the routes of those on rails, and of those who are not waiting for another.
  if (columns.routeState[slot] === ROUTE.interim || columns.destinationState[slot] === DESTINATION.awaited)
    return false;
  // One that cannot move has to be found stuck.
  if (columns.isRouteCut[slot] === 1 || columns.speed[slot] === 0) return false;
  if (!keepsTime(world, slot)) return false;
  catchUp(world, slot);
  return seesWaypoint(world, slot);
}

function seesWaypoint(world: NavigationContext, slot: number): boolean {
  const { agents } = world;
  const { columns, routes } = agents;
  waypoint.read(routes.points, routes.next[slot]);
  return world.terrainOf(slot).raycast(agents.storedPosition(slot, position), waypoint, columns.radius[slot], hit);
}
