// How an agent asks for a route, and gives one up.
import { PRIORITY, type Priority } from '../../core/jobs.js';
import { addToList } from '../../core/lists.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { catchUp } from '../body/catch-up.js';
import { DESTINATION, DETOUR, ROUTE, UPDATE_MODE } from '../state/columns.js';
import { TIER } from '../state/settings.js';
import type { World } from '../world/world.js';

/** An agent that is ordered again while it waits keeps its turn, so a stream of orders cannot starve it. */
export function requestRoute(
  { agents, planner }: World,
  slot: number,
  wanted = agents.columns.priority[slot] as Priority,
): void {
  const { requestPriority, isCrossing, tier } = agents.columns;
  const priority = tier[slot] === TIER.far ? PRIORITY.low : wanted;
  // One that is on a link asks again when it comes off.
  if (isCrossing[slot] === 1 || requestPriority[slot] === priority + 1) return;
  requestPriority[slot] = priority + 1;
  planner.queue.push(priority, slot);
}

export function requestPlaces(
  { agents, planner }: World,
  order: number,
  priority: Priority,
  goal: Vector3,
  slots: number[],
): void {
  const areAllFar = slots.every((slot) => agents.columns.tier[slot] === TIER.far);
  planner.queue.push(areAllFar ? PRIORITY.low : priority, { order, goal: goal.toTuple(), slots });
}

export function requestFlow(
  { planner }: World,
  order: number,
  priority: Priority,
  goal: Vector3,
  slots: number[],
): void {
  planner.queue.push(priority, { order, goal: goal.toTuple(), slots, byField: true });
}

/** Finds new places and routes for agents, order by order. They keep to their routes meanwhile. */
export function regroup(world: World, slots: readonly number[]): void {
  const { order, priority, goal, destinationState, requestPriority } = world.agents.columns;
  const byOrder = new Map<number, number[]>();
  for (const slot of slots) {
    leaveGathering(world, slot);
    destinationState[slot] = DESTINATION.awaited;
    requestPriority[slot] = 0;
    addToList(byOrder, order[slot], slot);
  }
  for (const [id, fellows] of byOrder) {
    requestPlaces(
      world,
      id,
      priority[fellows[0]] as Priority,
      new Vector3().read(goal, fellows[0] * VECTOR_SIZE),
      fellows,
    );
  }
}

/** Forgets the agent's route, and any that are being planned for it. */
export function dropRoute(world: World, slot: number): void {
  const { agents, planner } = world;
  if (agents.columns.updateMode[slot] === UPDATE_MODE.onRails) catchUp(world, slot);
  leaveField(world, slot);
  agents.columns.isOnLane[slot] = 0;
  agents.columns.isRouteCut[slot] = 0;
  agents.columns.detourState[slot] = DETOUR.none;
  agents.routes.clear(slot);
  agents.columns.routeState[slot] = ROUTE.interim;
  agents.columns.nextPassage[slot] = 0;
  agents.columns.oldestUsefulBatch[slot] = planner.lastBatch + 1;
}

export function planAfresh(world: World, slot: number): void {
  dropRoute(world, slot);
  if (world.agents.columns.order[slot] !== 0) requestRoute(world, slot);
}

export function leaveGathering({ agents: { columns }, gatherings }: World, slot: number): void {
  gatherings.leave(columns.arrivalSlots[slot]);
  columns.arrivalSlots[slot] = 0;
  columns.claimsWithin[slot] = 0;
}

export function leaveField({ agents: { columns }, flows }: World, slot: number): void {
  if (columns.flow[slot] !== 0) flows.leave(columns.flow[slot]);
  columns.flow[slot] = 0;
}

/** The time that it has gone without progress counts from now. */
export function restartProgress({ agents: { columns }, tick }: World, slot: number): void {
  columns.progressTick[slot] = tick;
  columns.queueTick[slot] = tick;
}
