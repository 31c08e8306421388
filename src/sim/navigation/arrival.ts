// When an agent has come as near to its goal as it will.

import { cosine } from '../../core/geometry.js';
import { attachLinkedTerrain } from '../../nav/query/linked-terrain.js';
import { PathFinder } from '../../nav/query/paths.js';
import { DEFAULT_SNAP, RayHit, SAME_STOREY } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Outcome } from '../../protocol/worlds.js';
import { moveTo } from '../body/move.js';
import { ON_WAYPOINT } from '../kernels/movement/follow-route.js';
import { ALERT } from '../kernels/movement/notes.js';
import { arrivalReachOf } from '../kernels/movement/vehicles.js';
import { currentSpeedOf, DESTINATION, ROUTE } from '../state/columns.js';
import { enterLink } from './crossings.js';
import { walkingOptions } from './requests/path-groups.js';
import type { NavigationContext } from './system.js';
import { isBesideTakenEnd, joinCrowd, PACKING } from './taken-goals.js';
import { clearRoute, markInterim, remainingOf, replan } from './transitions.js';

/** Alone, an agent lands on its destination. Among others this share of its radius is near enough, and all of it once it is held up. */
const CROWDED_SHARE = 0.25;
const SECONDS_HELD_UP = 0.25;
/** A crowd at a link would circle its end for ever if each had to stand on it. The reach is a little under what a link allows. */
const LINK_RADII = 2;
const LINK_REACH = 0.9 * DEFAULT_SNAP;
/** A crowd round one goal covers at least this much of the ground that it takes up. */
const MIN_PACKING = 0.4;
/** How far beyond a crowd's destinations, in radii, an agent may settle behind its peers. */
const FRINGE_RADII = 4;
/** Further out it does so only after this long, as it must where walls leave the crowd less space. */
const SECONDS_AT_FULL_GOAL = 1.5;
/** Of `stuckSeconds`, so that one who waits for its group to close up ends as arrived. */
const MAX_SHARE_OF_STUCK = 0.7;
/** A way round takes some ticks to find, however long each is. */
const MIN_TICKS_AT_FULL_GOAL = 8;
/** An agent that is stopped this near to its destination, in radii, has somebody standing on it. If we chose the destination, that will do. */
const TAKEN_DESTINATION_RADII = 3;
const GOLDEN_TURN = (3 - Math.sqrt(5)) / 2;

const aside = new Vector3();
const hit = new RayHit();
const finder = new PathFinder();
const position = new Vector3();
const end = new Vector3();
const goal = new Vector3();

/** `goesOn` is for an agent that is at the end of its route and not of its move. `misplaced` needs a new destination. */
type Arrival = 'notYet' | 'goesOn' | 'misplaced' | 'arrived' | 'partial';

export function arriveIfAtEnd(world: NavigationContext, slot: number): Arrival {
  const { agents } = world;
  const { columns, routes } = agents;
  if (routes.countAhead(slot) !== 1) return 'notYet';
  if (joinCrowd(world, slot)) return 'goesOn';
  const distance = remainingOf(world, slot);
  agents.storedPosition(slot, position);
  if (Math.abs(routes.lastOf(slot, end).height - position.height) >= SAME_STOREY + distance) return 'notYet';
  if (columns.isCrowded[slot] === 1 || columns.turnRadius[slot] > 0) {
    if (distance > toleranceInCrowd(world, slot) && !isStoppedBeside(world, slot)) return 'notYet';
  } else {
    if (distance >= ON_WAYPOINT || currentSpeedOf(columns, slot) > 0) return 'notYet';
    moveTo(world, slot, end);
  }
  clearRoute(world, slot);
  return reachEnd(world, slot, end);
}

function toleranceInCrowd(world: NavigationContext, slot: number): number {
  const { columns } = world.agents;
  const radius = columns.radius[slot];
  if (columns.nextPassage[slot] !== 0) return Math.min(LINK_RADII * radius, LINK_REACH);
  const share = isHeldUp(world, slot) || world.orders.queueOf(slot).length > 0 ? 1 : CROWDED_SHARE;
  return Math.max(share * radius, columns.turnRadius[slot] > 0 ? arrivalReachOf(columns, slot) : 0);
}

function isHeldUp({ agents, tick, settings }: NavigationContext, slot: number): boolean {
  return tick - agents.columns.progressTick[slot] >= SECONDS_HELD_UP * settings.tickRate;
}

/** The members of a group wait until they are stalled, since there are many and most are held up by each other. */
function isStoppedBeside(world: NavigationContext, slot: number): boolean {
  const { destinationState, nextPassage } = world.agents.columns;
  const isAlone = destinationState[slot] === DESTINATION.goal && nextPassage[slot] === 0;
  return isAlone && isHeldUp(world, slot) && isBesideTakenEnd(world, slot, false);
}

function reachEnd(world: NavigationContext, slot: number, last: Vector3): Arrival {
  const { columns } = world.agents;
  const arrives = columns.routeState[slot] === ROUTE.arrives;
  if (columns.nextPassage[slot] !== 0) enterLink(world, slot);
  else if (columns.routeState[slot] === ROUTE.interim) return 'goesOn';
  else if (isStillBest(world, slot, last, arrives)) return arrives ? 'arrived' : 'partial';
  else if (columns.destinationState[slot] === DESTINATION.goal) replan(world, slot);
  else {
    markInterim(world, slot);
    return 'misplaced';
  }
  return 'goesOn';
}

/** The outcome of the move of an agent that others at the same goal keep from its destination. */
export function arriveIfHemmedIn(world: NavigationContext, slot: number, alerts: number): Outcome | undefined {
  const { columns, routes } = world.agents;
  if (columns.routeState[slot] === ROUTE.interim || columns.nextPassage[slot] !== 0) return undefined;
  const radius = columns.radius[slot];
  const remaining = routes.has(slot) ? remainingOf(world, slot) : columns.bestRemaining[slot];
  const isDestinationOurs =
    columns.destinationState[slot] !== DESTINATION.goal || columns.routeState[slot] === ROUTE.short;
  let isHemmedIn = (alerts & ALERT.stalled) !== 0 && isDestinationOurs && remaining <= TAKEN_DESTINATION_RADII * radius;
  isHemmedIn ||= (alerts & ALERT.behindSettled) !== 0 && maySettleBehind(world, slot, remaining);
  isHemmedIn ||= (alerts & ALERT.stalled) !== 0 && isBesideTakenEnd(world, slot, true);
  if (!isHemmedIn) return undefined;
  return columns.routeState[slot] === ROUTE.arrives ? 'arrived' : 'partial';
}

/** For an agent that is held up by settled peers: whether it is at the fringe of their crowd, or has tried for long enough. */
function maySettleBehind({ agents, tick, settings }: NavigationContext, slot: number, remaining: number): boolean {
  const { radius, goalKey, formationRadius, destinationState, shortfall, speed, progressTick } = agents.columns;
  const settledRadius = radius[slot] * Math.sqrt(agents.settledAt(goalKey[slot]) / MIN_PACKING);
  const fringe = FRINGE_RADII * radius[slot];
  const hasWaited = (seconds: number): boolean =>
    tick - progressTick[slot] >= Math.max(seconds * settings.tickRate, MIN_TICKS_AT_FULL_GOAL);
  if (destinationState[slot] === DESTINATION.goal)
    return remaining <= Math.max(formationRadius[slot], settledRadius) + fringe || hasWaited(SECONDS_AT_FULL_GOAL);
  const reach = Math.max(formationRadius[slot] + fringe, settledRadius);
  const toGoal = agents.storedPosition(slot, position).distanceTo(goal.read(agents.columns.goal, slot * VECTOR_SIZE));
  // A large group takes as long to close up as to be crossed, and one that gave up sooner would be left outside it.
  const secondsToClose = Math.min((2 * reach) / speed[slot], MAX_SHARE_OF_STUCK * settings.stuckSeconds);
  return (
    (remaining <= 2 * reach && toGoal <= shortfall[slot] + reach) ||
    hasWaited(Math.max(SECONDS_AT_FULL_GOAL, secondsToClose))
  );
}

/** Whether the route's end and outcome still hold. Ways may have opened or shut since it was planned. */
function isStillBest(
  { agents, dynamicMap, orders }: NavigationContext,
  slot: number,
  last: Vector3,
  arrives: boolean,
): boolean {
  const { layer, team, radius, order, destinationState, destinationVersion, shortfall } = agents.columns;
  const isAlone = destinationState[slot] === DESTINATION.goal;
  const gap = last.distanceTo(goal.read(agents.columns.goal, slot * VECTOR_SIZE));
  if (isAlone ? gap < ON_WAYPOINT : destinationVersion[slot] === dynamicMap.version + 1) return true;
  const { area, graph } = orders.styles.of(order[slot]);
  // The ground does not say how far a graph leads. A change to either renews a short route, but not a queued destination.
  if (graph !== undefined) return isAlone || arrives;
  // Only a search could tell in a volume, and a way that opens renews a short route as it is.
  if (area !== undefined || agents.columns.inVolume[slot] === 1) return true;
  const linked = attachLinkedTerrain(dynamicMap.view(layer[slot], team[slot]));
  const status = finder.snapEnds(linked, last, goal, walkingOptions(radius[slot]));
  if (status === 'offMap') return true;
  // A group's destinations are centred for its widest body, so a slimmer one may get a little nearer.
  const [planned, tolerance] = isAlone ? [gap, ON_WAYPOINT] : [shortfall[slot], DEFAULT_SNAP];
  return (status === 'complete') === arrives && finder.goal.distanceTo(goal) > planned - tolerance;
}

/** Those who come to one goal by separate orders have no destinations of their own, and nothing else would keep them from being a heap. */
export function standAside(world: NavigationContext, slot: number): void {
  const { agents } = world;
  const { isSettled, destinationState, goalKey, radius, hasBody } = agents.columns;
  if (isSettled[slot] === 0 || destinationState[slot] !== DESTINATION.goal || hasBody[slot] === 0) return;
  const count = agents.settledAt(goalKey[slot]);
  if (count === 1) return;
  // Like the seeds of a sunflower, which lie evenly however many there are.
  const angle = (((count * GOLDEN_TURN) % 1) - 0.5) * 2 * Math.PI;
  const x = cosine(Math.abs(angle));
  const y = Math.sign(angle) * Math.sqrt(Math.max(0, 1 - x * x));
  const scale = radius[slot] * Math.sqrt(count / PACKING);
  agents.storedPosition(slot, position);
  aside.set(position.x + x * scale, position.y + y * scale, position.height);
  world.terrainOf(slot).raycast(position, aside, radius[slot], hit);
  moveTo(world, slot, hit.at);
}
