// The state machine of an agent's navigation. Every change to its route, field or request is one of these transitions.
//
//                 beginMove             setRoute, followLane, followStraight
//   any state ---------------> planning ---------------------------------------> onRoute --enterLink--> crossing
//                                ^   |        setField                         |  ^                     |
//   any state ----halt---> idle  |   +--------------------------> onField         |  | a detour            |
//                           |    |                                   |            |  | or a renewed route  |
//                     drive v    +-------- replan, markInterim ------+------------+--+---------------------+
//                        driven
//
// An agent that is planning walks on along whatever route or field it had, so that it does not falter.

import { PRIORITY, type Priority } from '../../core/jobs.js';
import { addToList } from '../../core/lists.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { catchUpOnRails } from '../body/catch-up.js';
import { restartProgress, setBestRemaining, setHolding, turnToward } from '../body/motion.js';
import { endCruise, unsettle } from '../body/sleep.js';
import { changeUpdateMode, leaveRails, reducedModeOf } from '../body/update-mode.js';
import { swingOf } from '../kernels/movement/follow-route.js';
import {
  DESTINATION,
  DETOUR,
  goalKeyOf,
  ROUTE,
  TURNS,
  UNKNOWN_REMAINING,
  UPDATE_MODE,
  writeIfChanged,
} from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';
import type { Style } from '../state/order-book.js';
import { TIER } from '../state/settings.js';
import type { SimState } from '../state/sim-state.js';
import { navigationColumns, writableRoutes } from './columns.js';
import type { Lanes } from './corridors/lanes.js';
import { awaitDestination, leaveArrivalPool, moveDestination, resetDestination, setGoal } from './destination.js';
import { requestDestinations } from './requests/planner.js';
import type { NavigationContext } from './system.js';

export type NavigationState = 'idle' | 'driven' | 'planning' | 'onRoute' | 'onField' | 'crossing';

/** One move for one or more agents: an order of the game, or a leg of a task. */
export interface Move {
  readonly id: number;
  readonly goal: Vector3;
  readonly goalKey: number;
  readonly priority: Priority;
  readonly style: Style;
  /** How its agents come by their destinations, as in `DESTINATION`. */
  readonly destinationState: number;
  readonly byField: boolean;
}

/** Two routes whose lengths differ by less than so many of the agent's swings at a bend count as the same route. */
const SAME_ROUTE_SWINGS = 4;

const position = new Vector3();

export function navigationStateOf({ agents: { columns } }: SimState, slot: number): NavigationState {
  if (columns.isOffGround[slot] === 1) return 'crossing';
  if (columns.order[slot] === 0) return columns.isDriven[slot] === 1 ? 'driven' : 'idle';
  if (columns.routeState[slot] === ROUTE.interim) return 'planning';
  return columns.flow[slot] === 0 ? 'onRoute' : 'onField';
}

/** An agent keeps to the field of its last move until the plan of this one comes, and that field is no such plan. */
export function isOnFieldOfMove({ agents: { columns }, flows }: NavigationContext, slot: number): boolean {
  return columns.flow[slot] !== 0 && flows.get(columns.flow[slot]).order === columns.order[slot];
}

/** For an agent that has a route: how much of it is left from its stored position. */
export function remainingOf({ agents }: SimState, slot: number): number {
  return agents.routes.lengthFrom(slot, agents.storedPosition(slot, position), agents.columns.inVolume[slot]);
}

/** The caller then requests its plan. */
export function beginMove(world: NavigationContext, slot: number, move: Move): void {
  const columns = navigationColumns(world);
  catchUpOnRails(world, slot);
  unsettle(world, slot);
  setHolding(world, slot, false);
  turnToward(world, slot, undefined);
  columns.order[slot] = move.id;
  columns.priority[slot] = move.priority;
  setGoal(world, slot, move.goal, move.goalKey);
  resetDestination(world, slot, move.destinationState);
  capSpeed(world, slot, move.style.marchSpeed);
  columns.routeState[slot] = ROUTE.interim;
  columns.nextPassage[slot] = 0;
  columns.detourState[slot] = DETOUR.none;
  columns.detours[slot] = 0;
  columns.backOffs[slot] = 0;
  writeIfChanged(columns.backsOffUntil, slot, 0);
  world.planner.waits.begin(world, slot);
  restartProgress(world, slot);
}

/** The agent keeps its route, so `beginMove` or `halt` must follow. */
export function endMove(world: NavigationContext, slot: number): void {
  navigationColumns(world).order[slot] = 0;
  leaveArrivalPool(world, slot);
}

export function halt(world: NavigationContext, slot: number, isHolding = false): void {
  setHolding(world, slot, isHolding);
  cancelRequest(world, slot);
  dropRoute(world, slot);
  restartProgress(world, slot);
}

/** With 0 the agent goes at its own speed. */
export function capSpeed(world: NavigationContext, slot: number, speed: number): void {
  const { marchSpeed } = navigationColumns(world);
  if (marchSpeed[slot] === speed) return;
  marchSpeed[slot] = speed;
  endCruise(world, slot);
}

/** As `capSpeed`, for an agent that may be on rails: it first covers the way so far at its old speed. */
export function setPace(world: NavigationContext, slot: number, speed: number): void {
  if (world.agents.columns.marchSpeed[slot] === speed) return;
  catchUpOnRails(world, slot);
  capSpeed(world, slot, speed);
}

/** Has an agent with no move go at a velocity. */
export function drive(world: NavigationContext, slot: number, x: number, y: number, isMoving: boolean): void {
  const columns = navigationColumns(world);
  columns.drive[2 * slot] = x;
  columns.drive[2 * slot + 1] = y;
  columns.isDriven[slot] = Number(isMoving);
  capSpeed(world, slot, 0);
  if (!isMoving) return;
  unsettle(world, slot);
  if (columns.updateMode[slot] === UPDATE_MODE.onRails) changeUpdateMode(world, slot, reducedModeOf(world, slot));
}

export function stopDriving(world: NavigationContext, slot: number): void {
  navigationColumns(world).isDriven[slot] = 0;
}

/** An agent that is ordered again while it waits keeps its place in the queue, so a stream of orders cannot starve it. */
export function requestRoute(world: NavigationContext, slot: number, wanted?: Priority): void {
  const { requestPriority, isOffGround, tier, priority: own } = navigationColumns(world);
  const priority = tier[slot] === TIER.far ? PRIORITY.low : (wanted ?? (own[slot] as Priority));
  // One that is on a link asks again when it comes off.
  if (isOffGround[slot] === 1 || requestPriority[slot] === priority + 1) return;
  requestPriority[slot] = priority + 1;
  world.planner.queue.push(priority, slot);
}

/** Its entry in the queue is passed over. */
export function cancelRequest(world: NavigationContext, slot: number): void {
  navigationColumns(world).requestPriority[slot] = 0;
}

/** Finds new destinations and routes for agents, order by order. They keep to their routes meanwhile. */
export function regroup(world: NavigationContext, slots: readonly number[]): void {
  const { order, priority, goal } = world.agents.columns;
  const byOrder = new Map<number, number[]>();
  for (const slot of slots) {
    awaitDestination(world, slot);
    cancelRequest(world, slot);
    addToList(byOrder, order[slot], slot);
  }
  for (const [id, members] of byOrder)
    requestDestinations(
      world,
      id,
      priority[members[0]] as Priority,
      position.read(goal, members[0] * VECTOR_SIZE),
      members,
    );
}

/** Whatever the agent follows does not lead to its destination, and so cannot end its move. */
export function markInterim(world: NavigationContext, slot: number): void {
  navigationColumns(world).routeState[slot] = ROUTE.interim;
}

/** What the agent now follows is the plan of its current move. */
export function markPlanned(world: NavigationContext, slot: number, reachesGoal: boolean): void {
  const { routeState, destinationState } = navigationColumns(world);
  routeState[slot] = reachesGoal && destinationState[slot] !== DESTINATION.short ? ROUTE.arrives : ROUTE.short;
  world.planner.waits.end(world, slot);
}

/** Plans that are under way for the agent are not to be used. */
export function outdatePlans(world: NavigationContext, slot: number): void {
  const columns = navigationColumns(world);
  columns.detourState[slot] = DETOUR.none;
  columns.routeState[slot] = ROUTE.interim;
  columns.oldestUsefulJob[slot] = world.planner.lastSerial + 1;
}

/** Forgets the agent's route or field, and any that are being planned for it. */
export function dropRoute(world: NavigationContext, slot: number): void {
  leaveRoute(world, slot);
  clearRoute(world, slot);
  outdatePlans(world, slot);
  navigationColumns(world).nextPassage[slot] = 0;
}

/** For an agent that leaves the ground. It asks for a route again when it comes back. */
export function dropPlans(world: NavigationContext, slot: number): void {
  dropRoute(world, slot);
  cancelRequest(world, slot);
}

export function replan(world: NavigationContext, slot: number): void {
  dropRoute(world, slot);
  if (world.agents.columns.order[slot] !== 0) requestRoute(world, slot);
}

/** For an agent that has walked all of it. */
export function clearRoute(world: NavigationContext, slot: number): void {
  writableRoutes(world).clear(slot);
}

export function leaveField(world: NavigationContext, slot: number): void {
  const { flow } = navigationColumns(world);
  if (flow[slot] !== 0) world.flows.leave(flow[slot]);
  flow[slot] = 0;
}

/** An obstacle lies on the route. Until the next one comes, the agent must feel for walls. */
export function cutRoute(world: NavigationContext, slot: number): void {
  navigationColumns(world).isRouteCut[slot] = 1;
  leaveRails(world, slot);
}

/** `takeUpRoute` must follow. */
export function setRoute(
  world: NavigationContext,
  slot: number,
  points: Float64Array,
  begin: number,
  end: number,
): void {
  leaveRoute(world, slot);
  writableRoutes(world).set(slot, points, begin, end, world.agents.columns.inVolume[slot]);
}

/**
 * Stores lanes, and returns the transition of one of their members onto its own. It holds until any route is set.
 * An agent may keep its field, which then leads it whenever it cannot see its lane.
 */
export function storeLanes(
  world: NavigationContext,
  { points, ends, beyond, places, entries }: Lanes,
): (slot: number, member: number, keepsField?: boolean) => void {
  const join = writableRoutes(world).store(points, ends, beyond);
  return function followLane(slot, member, keepsField = false) {
    if (!keepsField) leaveRoute(world, slot);
    join(slot, entries[2 * member] - 1, entries[2 * member + 1]);
    setPlace(world, slot, places?.[2 * member], places?.[2 * member + 1]);
    navigationColumns(world).isOnLane[slot] = 1;
  };
}

/** Two members of a formation, of one size and not on rails, take each other's lanes, places and destinations. */
export function tradeLanes(world: NavigationContext, first: number, second: number): void {
  const { placeAhead, placeLeft, destination, bestRemaining } = world.agents.columns;
  const [ahead, left] = [placeAhead[first], placeLeft[first]];
  setPlace(world, first, placeAhead[second], placeLeft[second]);
  setPlace(world, second, ahead, left);
  position.read(destination, first * VECTOR_SIZE);
  moveDestination(world, first, new Vector3().read(destination, second * VECTOR_SIZE));
  moveDestination(world, second, position);
  writableRoutes(world).swap(first, second);
  setBestRemaining(world, first, bestRemaining[first] + placeAhead[first] - ahead);
  setBestRemaining(world, second, bestRemaining[second] + ahead - placeAhead[first]);
}

/** A member that is not on rails goes over to a fellow's lane, whose next waypoint it sees. */
export function shareLane(world: NavigationContext, slot: number, fellow: number): void {
  writableRoutes(world).share(slot, fellow);
  navigationColumns(world).isOffLane[slot] = 0;
}

/** For an agent that has a field to go on by. */
export function leaveLane(world: NavigationContext, slot: number): void {
  clearRoute(world, slot);
  forgetLane(world, slot);
  setBestRemaining(world, slot, UNKNOWN_REMAINING);
}

/** Sets the agent off along the waypoints that the job of that serial has given it. */
export function takeUpRoute(world: NavigationContext, slot: number, serial: number): void {
  const columns = navigationColumns(world);
  columns.oldestUsefulJob[slot] = serial;
  columns.missedBend[slot] = 0;
  const remaining = remainingOf(world, slot);
  const isFirst = columns.routeState[slot] === ROUTE.interim;
  if (isFirst) restartProgress(world, slot);
  // A stalled agent that is given much the same route again must still beat its best, or it would never be stuck.
  const isSame = Math.abs(remaining - columns.bestRemaining[slot]) < SAME_ROUTE_SWINGS * swingOf(columns, slot);
  if (isFirst || !isSame || columns.progressTick[slot] >= world.tick - 1) setBestRemaining(world, slot, remaining);
}

/** Replaces a vehicle's waypoints by arcs along the same route or, with none, lets it keep them. */
export function takeUpTurns(world: NavigationContext, slot: number, arcs: Float64Array | undefined): void {
  if (arcs) {
    setRoute(world, slot, arcs, 0, arcs.length);
    setBestRemaining(world, slot, remainingOf(world, slot));
  }
  navigationColumns(world).turns[slot] = arcs ? TURNS.fitted : TURNS.asPlanned;
}

/** For a route that is no detour. `passage` is one more than that of the link at which it ends, or 0. */
export function endRouteAt(world: NavigationContext, slot: number, passage: number): void {
  const { nextPassage, detourState } = navigationColumns(world);
  nextPassage[slot] = passage;
  if (detourState[slot] === DETOUR.followed) detourState[slot] = DETOUR.none;
}

/** For an agent that sees its destination, so far off. */
export function followStraight(world: NavigationContext, slot: number, distance: number): void {
  dropRoute(world, slot);
  writableRoutes(world).set(slot, world.agents.columns.destination, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  cancelRequest(world, slot);
  markPlanned(world, slot, true);
  setBestRemaining(world, slot, distance);
}

/** For an agent that has left any other field. */
export function setField(world: NavigationContext, slot: number, flow: number, serial: number): void {
  const columns = navigationColumns(world);
  leaveLane(world, slot);
  if (columns.routeState[slot] === ROUTE.interim) restartProgress(world, slot);
  columns.flow[slot] = flow;
  columns.oldestUsefulJob[slot] = serial;
  columns.nextPassage[slot] = 0;
  columns.detourState[slot] = DETOUR.none;
}

/** Whether the agent is on a route of its own that ends at its goal. */
export function hasPlainRoute({ agents: { columns } }: FrozenWorld, slot: number): boolean {
  const { order, routeState, destinationState, nextPassage, isRouteCut, detourState } = columns;
  const isPlanned =
    order[slot] !== 0 && routeState[slot] === ROUTE.arrives && destinationState[slot] === DESTINATION.goal;
  return isPlanned && nextPassage[slot] === 0 && isRouteCut[slot] === 0 && detourState[slot] === DETOUR.none;
}

/** Gives a plain route another goal, which its last bend or, with none, the agent must see. */
export function moveGoal(world: NavigationContext, slot: number, goal: Vector3): void {
  const routes = writableRoutes(world);
  catchUpOnRails(world, slot);
  setGoal(world, slot, goal, goalKeyOf(goal));
  if (routes.countAhead(slot) === 1) {
    routes.moveOnly(slot, goal);
  } else {
    const points = routes.waypointsAhead(slot);
    goal.write(points, points.length - VECTOR_SIZE);
    routes.set(slot, points, 0, points.length, world.agents.columns.inVolume[slot]);
  }
  setBestRemaining(world, slot, remainingOf(world, slot));
  restartProgress(world, slot);
}

export function setDetourState(world: NavigationContext, slot: number, state: keyof typeof DETOUR): void {
  navigationColumns(world).detourState[slot] = DETOUR[state];
}

/** With a count of 0, the tries count from where the agent is now. */
export function setDetourTries(world: NavigationContext, slot: number, count: number): void {
  const { detours, detouredAt, bestRemaining } = navigationColumns(world);
  detours[slot] = count;
  if (count === 0) detouredAt[slot] = bestRemaining[slot];
}

export function backOff(world: NavigationContext, slot: number, count: number, untilTick: number): void {
  const { backOffs, backsOffUntil } = navigationColumns(world);
  backOffs[slot] = count;
  backsOffUntil[slot] = untilTick;
}

export function breakOut(world: NavigationContext, slot: number, untilTick: number): void {
  const { breaksOutUntil, isSqueezing } = navigationColumns(world);
  breaksOutUntil[slot] = untilTick;
  isSqueezing[slot] = 0;
}

export function squeeze(world: NavigationContext, slot: number, untilTick: number): void {
  breakOut(world, slot, untilTick);
  backOff(world, slot, 0, 0);
  navigationColumns(world).isSqueezing[slot] = 1;
}

function leaveRoute(world: NavigationContext, slot: number): void {
  catchUpOnRails(world, slot);
  endCruise(world, slot);
  leaveField(world, slot);
  forgetLane(world, slot);
}

function forgetLane(world: NavigationContext, slot: number): void {
  const columns = navigationColumns(world);
  columns.isOnLane[slot] = 0;
  columns.isOffLane[slot] = 0;
  columns.turns[slot] = TURNS.unfitted;
  setPlace(world, slot);
  columns.isRouteCut[slot] = 0;
}

function setPlace(world: NavigationContext, slot: number, ahead = 0, left = 0): void {
  const { placeAhead, placeLeft } = navigationColumns(world);
  writeIfChanged(placeAhead, slot, ahead + 0);
  writeIfChanged(placeLeft, slot, left + 0);
}
