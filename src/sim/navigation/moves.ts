// The start and the end of one move, be it an order or the leg of a task.
import { PRIORITY, type Priority } from '../../core/jobs.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { catchUp } from '../body/catch-up.js';
import { currentPosition } from '../body/pose.js';
import { DESTINATION, DETOUR, goalKeyOf, ROUTE, UPDATE_MODE, writeIfChanged } from '../state/columns.js';
import { PLAIN_STYLE } from '../state/order-book.js';
import type { World } from '../world/world.js';
import { goesByField } from './flows/order-flows.js';
import { headForPlace } from './formations/claims.js';
import { dropRoute, leaveGathering, requestFlow, requestPlaces, requestRoute, restartProgress } from './transitions.js';

/** Beyond this, a look along the straight way costs about what a search does. */
export const LONGEST_LOOK = 48;

const position = new Vector3();

/** It replaces the legs that they are on. One agent with a short way that is clear sets off at once. */
export function beginLeg(world: World, slots: number[], goal: Vector3): void {
  const { agents, orders } = world;
  const id = orders.nextInternalId();
  const byField = goesByField(world, PLAIN_STYLE, slots);
  const goalKey = goalKeyOf(goal);
  for (const slot of slots) {
    if (agents.columns.updateMode[slot] !== UPDATE_MODE.full) catchUp(world, slot);
    forgetMove(world, slot);
    beginMove(world, slot, id, PRIORITY.normal, goal, goalKey);
    agents.columns.destinationState[slot] =
      slots.length === 1 ? DESTINATION.goal : byField ? DESTINATION.deferred : DESTINATION.awaited;
  }
  if (byField) requestFlow(world, id, PRIORITY.normal, goal, slots);
  else if (slots.length > 1) requestPlaces(world, id, PRIORITY.normal, goal, slots);
  else if (currentPosition(world, slots[0], position).distanceTo(goal) <= LONGEST_LOOK) headForPlace(world, slots[0]);
  else requestRoute(world, slots[0]);
}

export function endLeg(world: World, slot: number): void {
  forgetMove(world, slot);
  halt(world, slot, 'stop');
}

/** Whether a leg is on a route of its own that ends at its goal. */
export function hasPlainLeg({ agents: { columns } }: World, slot: number): boolean {
  const { order, routeState, destinationState, nextPassage, isRouteCut, detourState } = columns;
  const isPlanned =
    order[slot] !== 0 && routeState[slot] === ROUTE.arrives && destinationState[slot] === DESTINATION.goal;
  return isPlanned && nextPassage[slot] === 0 && isRouteCut[slot] === 0 && detourState[slot] === DETOUR.none;
}

/** Gives a plain leg another goal, which the last bend of its route or, with none, the agent must see. */
export function moveGoal(world: World, slot: number, goal: Vector3): void {
  const { columns, routes } = world.agents;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails) catchUp(world, slot);
  goal.write(columns.goal, slot * VECTOR_SIZE);
  goal.write(columns.destination, slot * VECTOR_SIZE);
  if (routes.countAhead(slot) === 1) {
    routes.moveOnly(slot, goal);
  } else {
    const vectors = routes.waypointsAhead(slot);
    goal.write(vectors, vectors.length - VECTOR_SIZE);
    routes.set(slot, vectors, 0, vectors.length);
  }
  columns.goalKey[slot] = goalKeyOf(goal);
  columns.bestRemaining[slot] = routes.lengthFrom(slot, world.agents.storedPosition(slot, position));
  restartProgress(world, slot);
}

/** It keeps to its route, so that it does not falter if another move follows. */
export function forgetMove(world: World, slot: number): void {
  world.agents.columns.order[slot] = 0;
  leaveGathering(world, slot);
}

/** Until it is told of a place of its own, the agent's place is the goal. */
export function beginMove(
  world: World,
  slot: number,
  id: number,
  priority: Priority,
  goal: Vector3,
  goalKey: number,
): void {
  const { agents } = world;
  const { columns } = agents;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails) catchUp(world, slot);
  agents.wake(slot);
  agents.setSettled(slot, false);
  columns.order[slot] = id;
  columns.holding[slot] = 0;
  columns.isFacing[slot] = 0;
  columns.priority[slot] = priority;
  goal.write(columns.goal, slot * VECTOR_SIZE);
  goal.write(columns.destination, slot * VECTOR_SIZE);
  columns.goalKey[slot] = goalKey;
  writeIfChanged(columns.marchSpeed, slot, world.orders.styles.of(id).marchSpeed);
  columns.shortfall[slot] = 0;
  columns.formationRadius[slot] = 0;
  columns.destinationVersion[slot] = 0;
  columns.routeState[slot] = ROUTE.interim;
  columns.nextPassage[slot] = 0;
  columns.detourState[slot] = DETOUR.none;
  columns.detours[slot] = 0;
  columns.backOffs[slot] = 0;
  writeIfChanged(columns.backsOffUntil, slot, 0);
  world.planner.waits.begin(world, slot);
  restartProgress(world, slot);
}

export function halt(world: World, slot: number, type: 'stop' | 'hold'): void {
  const { holding, requestPriority } = world.agents.columns;
  // One that is let off hold may now be pushed by those who lean on it.
  if (holding[slot] === 1 && type === 'stop') world.agents.wake(slot);
  holding[slot] = Number(type === 'hold');
  requestPriority[slot] = 0;
  dropRoute(world, slot);
  restartProgress(world, slot);
}
