import { BoxTree } from '../../../core/box-tree.js';
import { type Box, distanceToBox, enclose, segmentTouchesBox } from '../../../core/geometry.js';
import { PRIORITY } from '../../../core/jobs.js';
import type { EarlierSectors } from '../../../nav/grid/edits/grid-grounds.js';
import { isForLayer } from '../../../nav/obstacles/filters.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import { freeCovered, obstacleReachFor, obstacleReachOf } from '../../body/covered.js';
import { CROWDED_SWINGS, swingOf } from '../../kernels/movement/follow-route.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import { takeInCells } from '../cells/set-cells.js';
import type { NavigationContext } from '../system.js';
import { cutRoute, dropPlans, regroup, replan, requestRoute } from '../transitions.js';
import { type Edit, type EditGroup, groupEdits } from './edit-log.js';

/** A way through an opening is looked for if, at best, it would be less than this share of the present one. */
const SHORTCUT_SHARE = 0.7;
/** Of the radius of a group at rest: how far its outer lane may lie from its leader's path. */
const MAX_SWING = 2.5;

/** Returns the edits to the ground that this tick is the first to see. */
export function reactToEdits(world: NavigationContext): readonly Edit[] {
  const { edits, dynamicMap } = world;
  const earlierCells = takeInCells(world);
  if (edits.recent.length === 0) return edits.recent;
  const unseen = edits.since(edits.seenVersion);
  edits.seenVersion = dynamicMap.version;
  edits.recent = edits.since(
    world.planner.jobs.reduce((oldest, { header }) => Math.min(oldest, header.mapVersion), dynamicMap.version),
  );
  if (unseen.length === 0) return unseen;
  const toGround = unseen.filter(({ graph }) => graph === undefined);
  if (toGround.length > 0) moveCoveredAgents(world, toGround, earlierCells);
  renewRoutes(world, groupEdits(unseen));
  return toGround;
}

/** Whether a new obstacle lies on the agent's route, or one has gone while its route falls short. */
export function needsNewRoute(world: NavigationContext, slot: number, edits: readonly EditGroup[]): boolean {
  const { columns, routes } = world.agents;
  const reach = obstacleReachOf(world, slot) + columns.inVolume[slot] * columns.radius[slot];
  const [x, y] = [columns.position[slot * VECTOR_SIZE], columns.position[slot * VECTOR_SIZE + 1]];
  for (const each of edits) {
    if (!concerns(world, slot, each)) continue;
    const margin = each.graph === undefined ? reach : strayingOf(world, slot);
    const touches = (box: Box): boolean => routes.touches(slot, x, y, box, margin);
    if (each.closes ? each.boxes.some(touches) : columns.routeState[slot] === ROUTE.short) return true;
  }
  return false;
}

function concerns({ agents: { columns }, orders }: NavigationContext, slot: number, each: EditGroup): boolean {
  if (each.graph === undefined) return isForLayer(each, columns.layer[slot]);
  return each.graph === orders.styles.of(columns.order[slot]).graph;
}

/** How far a route may lie from its edge: by a bend that was cut in a crowd, or taken wide by a lane. */
function strayingOf({ agents: { columns } }: NavigationContext, slot: number): number {
  return Math.max(CROWDED_SWINGS * swingOf(columns, slot), MAX_SWING * columns.formationRadius[slot]);
}

function moveCoveredAgents(world: NavigationContext, edits: readonly Edit[], earlierCells?: EarlierSectors): void {
  const newIds = new Set(edits.map(({ obstacle }) => obstacle));
  // A field serves wherever its follower stands.
  for (const slot of freeCovered(world, new BoxTree(edits.map(({ box }) => box)), newIds, earlierCells))
    if (world.offMesh.has(slot)) dropPlans(world, slot);
    else if (world.agents.columns.flow[slot] === 0) replan(world, slot);
}

function renewRoutes(world: NavigationContext, edits: readonly EditGroup[]): void {
  const { agents } = world;
  const { updateMode, routeState, destinationState, requestPriority, arrivalPool, flow, isOnLane } = agents.columns;
  const anyOpened = edits.some(({ closes }) => !closes);
  const regrouped: number[] = [];
  for (const slot of findConcerned(world, edits, anyOpened)) {
    if (routeState[slot] === ROUTE.interim || destinationState[slot] === DESTINATION.awaited) {
      if (updateMode[slot] === UPDATE_MODE.onRails && needsNewRoute(world, slot, edits)) cutRoute(world, slot);
      continue;
    }
    if (
      flow[slot] !== 0 &&
      (destinationState[slot] === DESTINATION.deferred || destinationState[slot] === DESTINATION.goal)
    )
      continue;
    const isAffected = needsNewRoute(world, slot, edits);
    if (isAffected && flow[slot] === 0) cutRoute(world, slot);
    const hasPeers =
      isOnLane[slot] === 1 && flow[slot] === 0 && (arrivalPool[slot] !== 0 || agents.routes.countAhead(slot) > 1);
    const mayGetNearer =
      isAffected && anyOpened && routeState[slot] === ROUTE.short && destinationState[slot] !== DESTINATION.goal;
    if (
      mayGetNearer ||
      (isAffected && hasPeers) ||
      (destinationState[slot] === DESTINATION.own && isPartedFromGoal(world, slot, edits))
    )
      regrouped.push(slot);
    else if (flow[slot] !== 0) continue;
    else if (isAffected) requestRoute(world, slot);
    // Its route still serves, so the search for a better one can wait.
    else if (anyOpened && requestPriority[slot] === 0 && mayHaveShortcut(world, slot, edits)) {
      if (hasPeers) regrouped.push(slot);
      else requestRoute(world, slot, PRIORITY.low);
    }
  }
  // The arrival slots of a pool are anybody's, so all who have yet to claim one need new ones.
  const spoilt = new Set(regrouped.map((slot) => arrivalPool[slot]).filter((id) => id !== 0));
  // And those who share a corridor get a new one together.
  const { order } = agents.columns;
  const marches = new Set(regrouped.filter((slot) => isOnLane[slot] === 1).map((slot) => order[slot]));
  const isPeer = (slot: number): boolean => spoilt.has(arrivalPool[slot]) || marches.has(order[slot]);
  const peers = spoilt.size + marches.size > 0 ? agents.slotsWhere(isPeer) : [];
  regroup(world, [...new Set([...regrouped, ...peers])]);
}

/** The awake agents, less those who plainly have nothing to do with the edits. In a zone that is nearly all. */
function findConcerned(world: NavigationContext, edits: readonly EditGroup[], anyOpened: boolean): number[] {
  const { agents, dynamicMap } = world;
  const { isAwake, position, routeState, destinationState, bestRemaining, inVolume, radius } = agents.columns;
  if (edits.some(({ graph }) => graph !== undefined)) return agents.slotsWhere((slot) => isAwake[slot] === 1);
  const box = enclose(edits.map(({ boxes }) => boxes.bounds));
  const reach = Math.max(...dynamicMap.staticMap.radii.map(obstacleReachFor));
  const slots: number[] = [];
  for (let slot = 0; slot < agents.slotCount; slot++) {
    if (isAwake[slot] === 0) continue;
    const x = position[slot * VECTOR_SIZE];
    const y = position[slot * VECTOR_SIZE + 1];
    const mayGain = routeState[slot] === ROUTE.short || distanceToBox(x, y, box) < SHORTCUT_SHARE * bestRemaining[slot];
    const mayLose =
      destinationState[slot] === DESTINATION.own ||
      agents.routes.touches(slot, x, y, box, reach + inVolume[slot] * radius[slot]);
    if (mayLose || (mayGain && anyOpened)) slots.push(slot);
  }
  return slots;
}

/** Whether a new obstacle lies between the agent's own destination and the goal that it is to stand by. */
function isPartedFromGoal(
  { agents: { columns } }: NavigationContext,
  slot: number,
  edits: readonly EditGroup[],
): boolean {
  const { destination, goal } = columns;
  const at = slot * VECTOR_SIZE;
  return edits.some(
    (each) =>
      each.closes &&
      isForLayer(each, columns.layer[slot]) &&
      each.boxes.some((box) => segmentTouchesBox(destination[at], destination[at + 1], goal[at], goal[at + 1], box, 0)),
  );
}

/** Whether a way has opened where it could make the agent's route much shorter. */
export function mayHaveShortcut(world: NavigationContext, slot: number, edits: readonly EditGroup[]): boolean {
  const { columns } = world.agents;
  const { position, destination } = columns;
  const at = slot * VECTOR_SIZE;
  const isOnShorterWay = (box: Box): boolean =>
    distanceToBox(position[at], position[at + 1], box) + distanceToBox(destination[at], destination[at + 1], box) <
    SHORTCUT_SHARE * columns.bestRemaining[slot];
  return edits.some((each) => !each.closes && concerns(world, slot, each) && each.boxes.some(isOnShorterWay));
}
