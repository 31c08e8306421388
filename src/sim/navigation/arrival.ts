// When an agent has come as near to its goal as it will.
import { lengthOf } from '../../core/geometry.js';
import { attachLinkedTerrain } from '../../nav/query/linked-terrain.js';
import { PathFinder } from '../../nav/query/paths.js';
import { DEFAULT_SNAP, SAME_STOREY } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { ON_WAYPOINT } from '../kernels/movement/follow-route.js';
import { ALERT } from '../kernels/movement/notes.js';
import { finishOrder } from '../orders/orders.js';
import { DESTINATION, ROUTE } from '../state/columns.js';
import type { World } from '../world/world.js';
import { enterLink } from './crossings.js';
import { walkingOptions } from './requests/path-groups.js';
import { planAfresh } from './transitions.js';

/** Alone, an agent lands on its place. Among others this share of its radius is near enough, and all of it once it is held up. */
const CROWDED_SHARE = 0.25;
const SECONDS_HELD_UP = 0.25;
/** A crowd at a link would circle its end for ever if each had to stand on it. The reach is a little under what a link allows. */
const LINK_RADII = 2;
const LINK_REACH = 0.9 * DEFAULT_SNAP;
/** A crowd round one goal covers at least this much of the ground that it takes up. */
const LOOSEST_PACKING = 0.4;
/** How far beyond a crowd's places, in radii, an agent may settle behind its fellows. */
const FRINGE_RADII = 4;
/** Further out it does so only after this long, as it must where walls leave the crowd less room. */
const SECONDS_AT_FULL_GOAL = 1.5;
/** An agent that is stopped this near to its place, in radii, has somebody standing on it. If we chose the place, that will do. */
const TAKEN_PLACE_RADII = 3;

const finder = new PathFinder();
const position = new Vector3();
const end = new Vector3();
const goal = new Vector3();

export function arriveIfAtEnd(world: World, slot: number): 'notYet' | 'done' | 'misplaced' {
  const { agents } = world;
  const { columns, routes } = agents;
  if (routes.countAhead(slot) !== 1) return 'notYet';
  const distance = routes.lengthFrom(slot, agents.storedPosition(slot, position));
  if (Math.abs(routes.lastOf(slot, end).height - position.height) >= SAME_STOREY + distance) return 'notYet';
  if (columns.isCrowded[slot] === 1) {
    if (distance > toleranceInCrowd(world, slot)) return 'notYet';
  } else {
    const pace = lengthOf(columns.velocity[slot * VECTOR_SIZE], columns.velocity[slot * VECTOR_SIZE + 1]);
    if (distance >= ON_WAYPOINT || pace > 0) return 'notYet';
    end.write(columns.position, slot * VECTOR_SIZE);
    columns.clearance[slot] = 0;
  }
  routes.clear(slot);
  return reachEnd(world, slot) ? 'done' : 'misplaced';
}

function toleranceInCrowd({ agents: { columns }, orders, tick, settings }: World, slot: number): number {
  const radius = columns.radius[slot];
  if (columns.nextPassage[slot] !== 0) return Math.min(LINK_RADII * radius, LINK_REACH);
  const isHeldUp = tick - columns.progressTick[slot] >= SECONDS_HELD_UP * settings.tickRate;
  return isHeldUp || orders.queueOf(slot).length > 0 ? radius : CROWDED_SHARE * radius;
}

/** Returns false if it needs a new place. */
function reachEnd(world: World, slot: number): boolean {
  const { columns } = world.agents;
  const arrives = columns.routeState[slot] === ROUTE.arrives;
  if (columns.nextPassage[slot] !== 0) enterLink(world, slot);
  else if (columns.routeState[slot] === ROUTE.interim) return true;
  else if (isStillBest(world, slot, arrives)) finishOrder(world, slot, arrives ? 'arrived' : 'partial');
  else if (columns.destinationState[slot] === DESTINATION.goal) planAfresh(world, slot);
  else {
    columns.routeState[slot] = ROUTE.interim;
    return false;
  }
  return true;
}

/** Ends the order of an agent that others at the same goal keep from its place. Returns whether it did. */
export function arriveIfHemmedIn(world: World, slot: number, alerts: number): boolean {
  const { agents, tick, settings } = world;
  const { columns, routes } = agents;
  if (columns.routeState[slot] === ROUTE.interim || columns.nextPassage[slot] !== 0) return false;
  const radius = columns.radius[slot];
  const remaining = routes.has(slot)
    ? routes.lengthFrom(slot, agents.storedPosition(slot, position))
    : columns.bestRemaining[slot];
  const isPlaceOurs = columns.destinationState[slot] !== DESTINATION.goal || columns.routeState[slot] === ROUTE.short;
  let isHemmedIn = (alerts & ALERT.stalled) !== 0 && isPlaceOurs && remaining <= TAKEN_PLACE_RADII * radius;
  if (alerts & ALERT.behindSettled) {
    const settledRadius = radius * Math.sqrt(agents.settledAt(columns.goalKey[slot]) / LOOSEST_PACKING);
    const reach = Math.max(columns.formationRadius[slot], settledRadius) + FRINGE_RADII * radius;
    const toGoal = agents.storedPosition(slot, position).distanceTo(goal.read(columns.goal, slot * VECTOR_SIZE));
    const isAtGoal =
      columns.destinationState[slot] === DESTINATION.goal
        ? remaining <= reach
        : remaining <= 2 * reach && toGoal <= columns.shortfall[slot] + reach;
    isHemmedIn ||= isAtGoal || tick - columns.progressTick[slot] >= SECONDS_AT_FULL_GOAL * settings.tickRate;
  }
  if (isHemmedIn) finishOrder(world, slot, columns.routeState[slot] === ROUTE.arrives ? 'arrived' : 'partial');
  return isHemmedIn;
}

/** Whether the route's end and outcome still hold. Ways may have opened or shut since it was planned. */
function isStillBest({ agents, dynamicMap, orders }: World, slot: number, arrives: boolean): boolean {
  const { layer, team, radius, order, destinationState, destinationVersion, shortfall } = agents.columns;
  const isAlone = destinationState[slot] === DESTINATION.goal;
  const gap = end.distanceTo(goal.read(agents.columns.goal, slot * VECTOR_SIZE));
  if (isAlone ? gap < ON_WAYPOINT : destinationVersion[slot] === dynamicMap.version + 1) return true;
  const { area, graph } = orders.styles.of(order[slot]);
  // The ground does not say how far a graph leads. A change to either renews a short route, but not a queued place.
  if (graph !== undefined) return isAlone || arrives;
  if (area !== undefined) return true;
  const ways = attachLinkedTerrain(dynamicMap.view(layer[slot], team[slot]));
  const status = finder.snapEnds(ways, end, goal, walkingOptions(radius[slot]));
  if (status === 'offMap') return true;
  // A group's places are centred for its widest body, so a slimmer one may get a little nearer.
  const [planned, tolerance] = isAlone ? [gap, ON_WAYPOINT] : [shortfall[slot], DEFAULT_SNAP];
  return (status === 'complete') === arrives && finder.goal.distanceTo(goal) > planned - tolerance;
}
