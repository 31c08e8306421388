// Decides, after the agents have moved, whose order is over and who may sleep.
import { lengthOf } from '../../core/geometry.js';
import { PathFinder } from '../../nav/paths.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { DEFAULT_SNAP, SAME_STOREY } from '../../nav/terrain.js';
import { attachWays } from '../../nav/ways.js';
import { type Columns, PLACE, ROUTE } from '../agents/columns.js';
import { accelerationOf } from '../agents/traits.js';
import { enterLink } from '../movement/crossings.js';
import { ON_WAYPOINT } from '../movement/steering.js';
import { walkingOptions } from '../routing/plan-group.js';
import { planAfresh, regroup, requestRoute } from '../routing/requests.js';
import type { World } from '../world/world.js';
import { finishOrder } from './orders.js';

/** Less than this is rounding, or creeping along a wall. */
const LEAST_PROGRESS = 1e-4;
/** An agent that makes no progress asks for a new route this often, until it gives up. */
const SECONDS_BETWEEN_RETRIES = 1;

const finder = new PathFinder();
const position = new Spot();
const goal = new Spot();

export function endOrders(world: World): void {
  const { awake, columns, routes } = world.agents;
  const misplaced: number[] = [];
  let stillAwake = 0;
  for (const slot of awake) {
    if (routes.has(slot)) checkProgress(world, slot, misplaced);
    if (columns.order[slot] === 0 && columns.isCrossing[slot] === 0 && isStill(columns, slot))
      columns.isAwake[slot] = 0;
    else awake[stillAwake++] = slot;
  }
  awake.length = stillAwake;
  if (misplaced.length > 0) regroup(world, misplaced);
}

function isStill({ velocity }: Columns, slot: number): boolean {
  return velocity[slot * SPOT_SIZE] === 0 && velocity[slot * SPOT_SIZE + 1] === 0;
}

function checkProgress(world: World, slot: number, misplaced: number[]): void {
  const { columns, routes } = world.agents;
  const { tickRate, stuckSeconds } = world.settings;
  const at = slot * SPOT_SIZE;
  const next = routes.next[slot];
  const distance = lengthOf(
    routes.points[next] - columns.position[at],
    routes.points[next + 1] - columns.position[at + 1],
  );
  const isOnStorey = Math.abs(routes.points[next + 2] - columns.position[at + 2]) < SAME_STOREY;
  if (distance < ON_WAYPOINT && isOnStorey && next + SPOT_SIZE === routes.end[slot]) {
    if (isStill(columns, slot)) reachEnd(world, slot, misplaced);
    return;
  }

  const remaining = distance + columns.lengthBeyond[slot];
  if (remaining < columns.leastRemaining[slot] - LEAST_PROGRESS) {
    columns.leastRemaining[slot] = remaining;
    columns.stalledTicks[slot] = 0;
  } else if (columns.routeState[slot] !== ROUTE.interim && columns.waitingAs[slot] === 0) {
    const stalled = ++columns.stalledTicks[slot];
    if (stalled >= (stuckSeconds + secondsToComeRound(columns, slot)) * tickRate) finishOrder(world, slot, 'stuck');
    else if (stalled % Math.ceil(SECONDS_BETWEEN_RETRIES * tickRate) === 0) requestRoute(world, slot);
  }
}

/** A heavy agent loses ground while it brakes and turns, through no fault of its route. */
function secondsToComeRound(columns: Columns, slot: number): number {
  const turning = columns.turnRate[slot] > 0 ? (2 * Math.PI) / columns.turnRate[slot] : 0;
  return turning + (columns.speed[slot] > 0 ? (2 * columns.speed[slot]) / accelerationOf(columns, slot) : 0);
}

function reachEnd(world: World, slot: number, misplaced: number[]): void {
  const { columns, routes } = world.agents;
  columns.position.set(routes.ahead(slot), slot * SPOT_SIZE);
  routes.clear(slot);
  if (columns.nextPassage[slot] !== 0) {
    enterLink(world, slot);
  } else if (columns.routeState[slot] !== ROUTE.interim) {
    const arrives = columns.routeState[slot] === ROUTE.arrives;
    if (isStillBest(world, slot, arrives)) finishOrder(world, slot, arrives ? 'arrived' : 'partial');
    else if (columns.placeState[slot] === PLACE.goal) planAfresh(world, slot);
    else awaitNewPlace(world, slot, misplaced);
  }
}

function awaitNewPlace({ agents: { columns } }: World, slot: number, misplaced: number[]): void {
  columns.routeState[slot] = ROUTE.interim;
  if (columns.placeState[slot] !== PLACE.awaited) misplaced.push(slot);
}

/** Whether the route's end and outcome still hold. Ways may have opened or shut since it was planned. */
function isStillBest({ agents, ground }: World, slot: number, arrives: boolean): boolean {
  const { layer, team, radius, placeState, placedAt, shortfall } = agents.columns;
  const isAlone = placeState[slot] === PLACE.goal;
  const gap = agents.positionOf(slot, position).distanceTo(goal.read(agents.columns.goal, slot * SPOT_SIZE));
  if (isAlone ? gap < ON_WAYPOINT : placedAt[slot] === ground.version + 1) return true;
  const status = finder.placeEnds(
    attachWays(ground.view(layer[slot], team[slot])),
    position,
    goal,
    walkingOptions(radius[slot]),
  );
  if (status === 'offMap') return true;
  // A group's places are centred for its widest body, so a slimmer one may get a little nearer.
  const [planned, tolerance] = isAlone ? [gap, ON_WAYPOINT] : [shortfall[slot], DEFAULT_SNAP];
  return (status === 'complete') === arrives && finder.goal.distanceTo(goal) > planned - tolerance;
}
