// How an agent is moved. That follows its tier, except that it gets a dearer update mode for as long as a cheaper one could
// take it through a wall, past a turn, or to its goal too soon.

import { RayHit } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { UNKNOWN_REMAINING } from '../kernels/movement/notes.js';
import { fanOut, keepsTime } from '../navigation/rails.js';
import { regroup, requestRoute, restartProgress } from '../navigation/transitions.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../state/columns.js';
import { TIER } from '../state/settings.js';
import type { World } from '../world/world.js';
import { catchUp } from './catch-up.js';
import { noteUpdate } from './move.js';
import { Pose, poseOf } from './pose.js';

/** Those in one square of this side stride in the same tick, so that they can part from each other. */
const SQUARE_SIDE = 64;
/** A field has a direction for each cell, and a longer step or stride would miss its turns. */
export const LONGEST_STEP_ON_FIELD = 1;

const pose = new Pose();
const position = new Vector3();
const waypoint = new Vector3();
const hit = new RayHit();

export function fitUpdateMode(world: World, slot: number): void {
  const { tier, updateMode, flow, speed } = world.agents.columns;
  const { lod, tickRate } = world.settings;
  const isOnField = flow[slot] !== 0;
  if (tier[slot] === TIER.far && isOnField) leaveFieldSoon(world, slot);
  if (tier[slot] === TIER.near || (isOnField && speed[slot] * lod.midPeriod > LONGEST_STEP_ON_FIELD * tickRate))
    changeUpdateMode(world, slot, UPDATE_MODE.full);
  else if (tier[slot] === TIER.far && updateMode[slot] === UPDATE_MODE.onRails) return;
  else if (tier[slot] === TIER.far && mayRideRails(world, slot)) enterRails(world, slot);
  else if (updateMode[slot] < UPDATE_MODE.reduced) changeUpdateMode(world, slot, reducedModeOf(world, slot));
}

/** For one that jumps and has been given a route. It may have walked on since that was asked for. */
export function railNewRoute(world: World, slot: number): void {
  if (keepsTime(world, slot) && seesWaypoint(world, slot)) fanOut(world, slot);
  else leaveRails(world, slot);
}

function enterRails(world: World, slot: number): void {
  changeUpdateMode(world, slot, UPDATE_MODE.onRails);
  fanOut(world, slot);
}

/** For one whose way may no longer be clear. It jumps again once a sweep finds that it is. */
export function leaveRails(world: World, slot: number): void {
  const { columns, routes } = world.agents;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails && routes.has(slot))
    changeUpdateMode(world, slot, reducedModeOf(world, slot));
}

export function reducedModeOf({ agents: { columns }, settings }: World, slot: number): number {
  const column = Math.floor(columns.position[slot * VECTOR_SIZE] / SQUARE_SIDE);
  const row = Math.floor(columns.position[slot * VECTOR_SIZE + 1] / SQUARE_SIDE);
  return UPDATE_MODE.reduced + (((column + 2 * row) & 0xffff) % settings.lod.midPeriod);
}

export function changeUpdateMode(world: World, slot: number, updateMode: number): void {
  const { agents } = world;
  const { columns } = agents;
  const old = columns.updateMode[slot];
  if (old === updateMode) return;
  catchUp(world, slot);
  if (old === UPDATE_MODE.onRails) {
    poseOf(world, slot, pose).velocity.write(columns.velocity, slot * VECTOR_SIZE);
    columns.bestRemaining[slot] = UNKNOWN_REMAINING;
    restartProgress(world, slot);
  } else if (updateMode === UPDATE_MODE.onRails && columns.isCrossing[slot] === 0) {
    columns.velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  }
  columns.movedAt[slot] = world.movedTick;
  columns.isCrowded[slot] = 0;
  columns.clearance[slot] = 0;
  agents.setUpdateMode(slot, updateMode);
  noteUpdate(world, slot);
}

function mayRideRails(world: World, slot: number): boolean {
  const { columns, routes } = world.agents;
  if (!routes.has(slot)) return columns.flow[slot] === 0 && columns.isDriven[slot] === 0;
  // Edits are checked against the routes of those who jump, and of those who are not waiting for another.
  if (columns.routeState[slot] === ROUTE.interim || columns.destinationState[slot] === DESTINATION.awaited)
    return false;
  // One that cannot move has to be found stuck.
  if (columns.isRouteCut[slot] === 1 || columns.speed[slot] === 0) return false;
  if (!keepsTime(world, slot)) return false;
  catchUp(world, slot);
  return seesWaypoint(world, slot);
}

function seesWaypoint(world: World, slot: number): boolean {
  const { agents } = world;
  const { columns, routes } = agents;
  waypoint.read(routes.points, routes.next[slot]);
  return world.terrainOf(slot).raycast(agents.storedPosition(slot, position), waypoint, columns.radius[slot], hit);
}

/** A group changes over to lanes as one, so that its places are found together. */
function leaveFieldSoon(world: World, slot: number): void {
  const { flow, order, destinationState, routeState } = world.agents.columns;
  if (routeState[slot] === ROUTE.interim || destinationState[slot] === DESTINATION.awaited) return;
  const isFellow = (other: number): boolean =>
    flow[other] === flow[slot] && order[other] === order[slot] && destinationState[other] === DESTINATION.deferred;
  if (destinationState[slot] === DESTINATION.deferred)
    regroup(world, world.flows.get(flow[slot]).slots.filter(isFellow));
  else requestRoute(world, slot);
}
