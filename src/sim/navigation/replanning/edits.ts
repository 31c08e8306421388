import { type Box, boxesTouch, distanceToBox, enclose, segmentTouchesBox } from '../../../core/geometry.js';
import { PRIORITY } from '../../../core/jobs.js';
import { LIMITS } from '../../../core/limits.js';
import { sizeClassOfLayer, type TerrainOverlay } from '../../../nav/nav-map.js';
import { isForLayer } from '../../../nav/obstacles/dynamic-map.js';
import { boundsOf, type Obstacle } from '../../../nav/obstacles/obstacle.js';
import { MIN_SHIFT, type Terrain } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { catchUp } from '../../body/catch-up.js';
import { driftOf } from '../../body/pose.js';
import { leaveRails } from '../../body/update-mode.js';
import { CROWDED_SWINGS, swingOf } from '../../kernels/movement/follow-route.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import { putDown, relocate } from '../../world/lifecycle.js';
import type { World } from '../../world/world.js';
import { WIDEST_SWING } from '../rails.js';
import { regroup, requestRoute } from '../transitions.js';
import { type Edit, type EditGroup, groupEdits } from './edit-log.js';

/** An obstacle blocks whole cells, or has its grown corners cut straight, so it reaches a little beyond its outline. */
const OVERREACH = 1;
/** A way through an opening is looked for if, at best, it would be less than this share of the present one. */
const SHORTCUT_SHARE = 0.7;

const position = new Vector3();
const freed = new Vector3();

/** Returns the edits to the ground that this tick is the first to see. */
export function reactToEdits(world: World): readonly Edit[] {
  const { edits, dynamicMap } = world;
  if (edits.recent.length === 0) return edits.recent;
  const unseen = edits.since(edits.seenVersion);
  edits.seenVersion = dynamicMap.version;
  edits.recent = edits.since(
    world.jobs.reduce((oldest, { header }) => Math.min(oldest, header.mapVersion), dynamicMap.version),
  );
  if (unseen.length === 0) return unseen;
  const toGround = unseen.filter(({ graph }) => graph === undefined);
  if (toGround.length > 0) moveCoveredAgents(world, toGround);
  renewRoutes(world, groupEdits(unseen));
  return toGround;
}

/** Whether a new obstacle lies on the agent's route, or one has gone while its route falls short. */
export function needsNewRoute(world: World, slot: number, edits: readonly EditGroup[]): boolean {
  const { columns, routes } = world.agents;
  const reach = reachOf(world, slot);
  const [x, y] = [columns.position[slot * VECTOR_SIZE], columns.position[slot * VECTOR_SIZE + 1]];
  for (const each of edits) {
    if (!concerns(world, slot, each)) continue;
    const margin = each.graph === undefined ? reach : strayingOf(world, slot);
    const touches = (box: Box): boolean => routes.touches(slot, x, y, box, margin);
    if (each.closes ? each.boxes.some(touches) : columns.routeState[slot] === ROUTE.short) return true;
  }
  return false;
}

function concerns({ agents: { columns }, orders }: World, slot: number, each: EditGroup): boolean {
  if (each.graph === undefined) return isForLayer(each, columns.layer[slot]);
  return each.graph === orders.styles.of(columns.order[slot]).graph;
}

/** How far a route may lie from its edge: by a bend that was cut in a crowd, or taken wide by one of a far group. */
function strayingOf({ agents: { columns } }: World, slot: number): number {
  return Math.max(CROWDED_SWINGS * swingOf(columns, slot), WIDEST_SWING * columns.formationRadius[slot]);
}

/** Until its next route comes, the agent must feel for walls. */
export function distrustRoute(world: World, slot: number): void {
  world.agents.columns.isRouteCut[slot] = 1;
  leaveRails(world, slot);
}

/** How far from an obstacle an agent may be affected. Obstacles are grown by the size class, where there is one. */
function reachOf({ agents, dynamicMap }: World, slot: number): number {
  const largest = dynamicMap.staticMap.radii[sizeClassOfLayer(agents.columns.layer[slot])];
  return (largest < Infinity ? largest * Math.SQRT2 : 0) + OVERREACH;
}

/** Those whom a change within the box may have covered or freed. Whoever's room reaches into it has none left. */
function findBystanders(world: World, box: Box): number[] {
  const { alive, position, radius, layer, clearance, isBuried, isCrossing } = world.agents.columns;
  const slots: number[] = [];
  for (let slot = 0, latestLayer = -1, reach = 0; slot < world.agents.slotCount; slot++) {
    if (layer[slot] !== latestLayer) reach = reachOf(world, slot);
    latestLayer = layer[slot];
    const gap =
      distanceToBox(position[slot * VECTOR_SIZE], position[slot * VECTOR_SIZE + 1], box) - reach - driftOf(world, slot);
    if (gap <= clearance[slot] + radius[slot]) clearance[slot] = 0;
    if ((gap <= 0 || isBuried[slot] === 1) && alive[slot] === 1 && isCrossing[slot] === 0) slots.push(slot);
  }
  return slots;
}

/** An agent may be moved across the new obstacles, and not across those that stood before, such as a shut door. */
function moveCoveredAgents(world: World, edits: readonly Edit[]): void {
  const { agents, dynamicMap } = world;
  const { radius, layer, team, isBuried, flow } = agents.columns;
  const box = enclose(edits.map((each) => each.box));
  const newIds = new Set(edits.map(({ obstacle }) => obstacle));
  const stoodNear = ({ id, shape }: Obstacle): boolean =>
    !newIds.has(id) && boxesTouch(boundsOf(shape), box, LIMITS.bodyCells);
  const before = new Map<Terrain, TerrainOverlay>();
  for (const slot of findBystanders(world, box)) {
    catchUp(world, slot);
    agents.storedPosition(slot, position);
    const terrain = world.terrainOf(slot);
    isBuried[slot] = 0;
    if (terrain.nearest(position, radius[slot], 0, undefined, freed) && freed.distanceTo(position) < MIN_SHIFT)
      continue;
    const overlay = before.get(terrain) ?? dynamicMap.overlayOf(layer[slot], team[slot], stoodNear);
    before.set(terrain, overlay);
    if (!terrain.escape(freed.copy(position), radius[slot], overlay.terrain())) isBuried[slot] = 1;
    else if (flow[slot] === 0) relocate(world, slot, freed);
    else putDown(world, slot, freed);
  }
  for (const overlay of before.values()) overlay.dispose();
}

function renewRoutes(world: World, edits: readonly EditGroup[]): void {
  const { agents } = world;
  const { isAwake, updateMode, routeState, destinationState, requestPriority, arrivalSlots, flow, isOnLane } =
    agents.columns;
  const anyOpened = edits.some(({ closes }) => !closes);
  const regrouped: number[] = [];
  for (let slot = 0; slot < agents.slotCount; slot++) {
    if (isAwake[slot] === 0) continue;
    if (routeState[slot] === ROUTE.interim || destinationState[slot] === DESTINATION.awaited) {
      if (updateMode[slot] === UPDATE_MODE.onRails && needsNewRoute(world, slot, edits)) distrustRoute(world, slot);
      continue;
    }
    if (
      flow[slot] !== 0 &&
      (destinationState[slot] === DESTINATION.deferred || destinationState[slot] === DESTINATION.goal)
    )
      continue;
    const isAffected = needsNewRoute(world, slot, edits);
    if (isAffected && flow[slot] === 0) distrustRoute(world, slot);
    const hasFellows = isOnLane[slot] === 1 && arrivalSlots[slot] !== 0;
    const mayGetNearer =
      isAffected && anyOpened && routeState[slot] === ROUTE.short && destinationState[slot] !== DESTINATION.goal;
    if (
      mayGetNearer ||
      (isAffected && hasFellows) ||
      (destinationState[slot] === DESTINATION.own && isPartedFromGoal(world, slot, edits))
    )
      regrouped.push(slot);
    else if (flow[slot] !== 0) continue;
    else if (isAffected) requestRoute(world, slot);
    // Its route still serves, so the search for a better one can wait.
    else if (anyOpened && requestPriority[slot] === 0 && mayHaveShortcut(world, slot, edits)) {
      if (hasFellows) regrouped.push(slot);
      else requestRoute(world, slot, PRIORITY.low);
    }
  }
  // The places of a gathering are anybody's, so all who have yet to claim one need new ones.
  const spoilt = new Set(regrouped.map((slot) => arrivalSlots[slot]).filter((id) => id !== 0));
  const fellows = spoilt.size > 0 ? agents.slotsWhere((slot) => spoilt.has(arrivalSlots[slot])) : [];
  regroup(world, [...new Set([...regrouped, ...fellows])]);
}

/** Whether a new obstacle lies between the agent's own place and the goal that it is to stand by. */
function isPartedFromGoal({ agents: { columns } }: World, slot: number, edits: readonly EditGroup[]): boolean {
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
export function mayHaveShortcut(world: World, slot: number, edits: readonly EditGroup[]): boolean {
  const { columns } = world.agents;
  const { position, destination } = columns;
  const at = slot * VECTOR_SIZE;
  const isOnShorterWay = (box: Box): boolean =>
    distanceToBox(position[at], position[at + 1], box) + distanceToBox(destination[at], destination[at + 1], box) <
    SHORTCUT_SHARE * columns.bestRemaining[slot];
  return edits.some((each) => !each.closes && concerns(world, slot, each) && each.boxes.some(isOnShorterWay));
}
