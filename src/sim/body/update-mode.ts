// How an agent is moved. That follows its tier, except that it gets a dearer gait for as long as a cheaper one could
// take it through a wall, past a turn, or to its goal too soon.

import { RayHit } from '../../nav/terrain.js';
import { SPOT_SIZE, Spot } from '../../nav/vector.js';
import { UNKNOWN_REMAINING } from '../kernels/movement/notes.js';
import { fanOut, keepsTime } from '../navigation/rails.js';
import { regroup, requestRoute, restartClocks } from '../navigation/transitions.js';
import { GAIT, PLACE, ROUTE } from '../state/columns.js';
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
const position = new Spot();
const waypoint = new Spot();
const hit = new RayHit();

export function fitGait(world: World, slot: number): void {
  const { tier, gait, flow, speed } = world.agents.columns;
  const { lod, tickRate } = world.settings;
  const isOnField = flow[slot] !== 0;
  if (tier[slot] === TIER.far && isOnField) leaveFieldSoon(world, slot);
  if (tier[slot] === TIER.near || (isOnField && speed[slot] * lod.midPeriod > LONGEST_STEP_ON_FIELD * tickRate))
    changeGait(world, slot, GAIT.steering);
  else if (tier[slot] === TIER.far && gait[slot] === GAIT.jumping) return;
  else if (tier[slot] === TIER.far && mayJump(world, slot)) startJumping(world, slot);
  else if (gait[slot] < GAIT.striding) changeGait(world, slot, stridingGaitOf(world, slot));
}

/** For one that jumps and has been given a route. It may have walked on since that was asked for. */
export function jumpOnNewRoute(world: World, slot: number): void {
  if (keepsTime(world, slot) && seesWaypoint(world, slot)) fanOut(world, slot);
  else stopJumping(world, slot);
}

function startJumping(world: World, slot: number): void {
  changeGait(world, slot, GAIT.jumping);
  fanOut(world, slot);
}

/** For one whose way may no longer be clear. It jumps again once a sweep finds that it is. */
export function stopJumping(world: World, slot: number): void {
  const { columns, routes } = world.agents;
  if (columns.gait[slot] === GAIT.jumping && routes.has(slot)) changeGait(world, slot, stridingGaitOf(world, slot));
}

export function stridingGaitOf({ agents: { columns }, settings }: World, slot: number): number {
  const column = Math.floor(columns.position[slot * SPOT_SIZE] / SQUARE_SIDE);
  const row = Math.floor(columns.position[slot * SPOT_SIZE + 1] / SQUARE_SIDE);
  return GAIT.striding + (((column + 2 * row) & 0xffff) % settings.lod.midPeriod);
}

export function changeGait(world: World, slot: number, gait: number): void {
  const { agents } = world;
  const { columns } = agents;
  const old = columns.gait[slot];
  if (old === gait) return;
  catchUp(world, slot);
  if (old === GAIT.jumping) {
    poseOf(world, slot, pose).velocity.write(columns.velocity, slot * SPOT_SIZE);
    columns.leastRemaining[slot] = UNKNOWN_REMAINING;
    restartClocks(world, slot);
  } else if (gait === GAIT.jumping && columns.isCrossing[slot] === 0) {
    columns.velocity.fill(0, slot * SPOT_SIZE, (slot + 1) * SPOT_SIZE);
  }
  columns.movedAt[slot] = world.movedTick;
  columns.isCrowded[slot] = 0;
  columns.room[slot] = 0;
  agents.setGait(slot, gait);
  noteUpdate(world, slot);
}

function mayJump(world: World, slot: number): boolean {
  const { columns, routes } = world.agents;
  if (!routes.has(slot)) return columns.flow[slot] === 0 && columns.isDriven[slot] === 0;
  // Edits are checked against the routes of those who jump, and of those who are not waiting for another.
  if (columns.routeState[slot] === ROUTE.interim || columns.placeState[slot] === PLACE.awaited) return false;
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
  return world.terrainOf(slot).raycast(agents.positionOf(slot, position), waypoint, columns.radius[slot], hit);
}

/** A group changes over to lanes as one, so that its places are found together. */
function leaveFieldSoon(world: World, slot: number): void {
  const { flow, order, placeState, routeState } = world.agents.columns;
  if (routeState[slot] === ROUTE.interim || placeState[slot] === PLACE.awaited) return;
  const isFellow = (other: number): boolean =>
    flow[other] === flow[slot] && order[other] === order[slot] && placeState[other] === PLACE.deferred;
  if (placeState[slot] === PLACE.deferred) regroup(world, world.flows.get(flow[slot]).slots.filter(isFellow));
  else requestRoute(world, slot);
}
