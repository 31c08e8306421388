// The life of an order: given, perhaps queued, begun, and ended with exactly one event.
import type { Priority } from '../../core/jobs.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { DETOUR, GAIT, PLACE, ROUTE } from '../agents/columns.js';
import { goalKeyOf } from '../agents/goal-key.js';
import { goesByField } from '../flows/order-flows.js';
import { catchUp } from '../lod/catch-up.js';
import { takePlace } from '../routing/apply-places.js';
import {
  dropRoute,
  leaveGathering,
  requestFlow,
  requestPlaces,
  requestRoute,
  restartClocks,
} from '../routing/requests.js';
import type { World } from '../world/world.js';
import type { Outcome } from './events.js';
import type { QueuedOrder } from './order-book.js';
import type { Style } from './styles.js';

export interface Command {
  readonly type: QueuedOrder['type'];
  readonly queue: boolean;
  /** These three mean something only to a move. */
  readonly priority: Priority;
  readonly goal: Spot;
  readonly style: Style;
}

const queuedGoal = new Spot();

/** Gives one order to distinct agents, and returns its id. */
export function giveOrder(world: World, { type, queue, priority, goal, style }: Command, slots: number[]): number {
  const { agents, orders } = world;
  const id = ++orders.lastId;
  const needsPlaces = type === 'move' && (slots.length > 1 || style.area !== undefined);
  // Those with the order in their queue will set off one by one, and gain nothing from a field.
  const beginsNow = !queue || slots.every((slot) => agents.columns.order[slot] === 0);
  const byField = type === 'move' && beginsNow && goesByField(world, style, slots);
  const placeState = needsPlaces ? (byField ? PLACE.deferred : PLACE.awaited) : PLACE.goal;
  const goalKey = goalKeyOf(goal);
  orders.styles.keep(id, style, slots.length);
  for (const slot of slots) {
    if (queue && agents.columns.order[slot] !== 0) {
      const place = goal.toTuple();
      orders.append(slot, { id, type, priority, goal: place, place, placeState, shortfall: 0, reach: 0, gathering: 0 });
      continue;
    }
    cancelOrders(world, slot);
    if (type !== 'move') {
      halt(world, slot, type);
      continue;
    }
    beginMove(world, slot, id, priority, goal, goalKey);
    agents.columns.placeState[slot] = placeState;
    if (!needsPlaces && !byField) requestRoute(world, slot);
  }
  if (byField) requestFlow(world, id, priority, goal, slots);
  else if (needsPlaces) requestPlaces(world, id, priority, goal, slots);
  return id;
}

export function cancelOrders(world: World, slot: number): void {
  const { orders, gatherings } = world;
  if (world.agents.columns.order[slot] === 0) return;
  endOrderInHand(world, slot, 'cancelled');
  for (let next = orders.takeNext(slot); next !== undefined; next = orders.takeNext(slot)) {
    if (next.type !== 'move') continue;
    gatherings.leave(next.gathering);
    raiseEnd(world, slot, next.id, 'cancelled');
  }
}

/** Ends the order in hand and begins the next in the queue. */
export function finishOrder(world: World, slot: number, outcome: Outcome): void {
  const { agents, orders } = world;
  const { facing } = orders.styles.of(agents.columns.order[slot]);
  endOrderInHand(world, slot, outcome);
  halt(world, slot, 'stop');
  if (outcome !== 'stuck') agents.setSettled(slot, true);
  if (outcome !== 'stuck' && facing) {
    agents.columns.facing.set(facing, 2 * slot);
    agents.columns.isFacing[slot] = 1;
  }
  for (let next = orders.takeNext(slot); next !== undefined; next = orders.takeNext(slot)) {
    if (next.type !== 'move') {
      halt(world, slot, next.type);
      continue;
    }
    beginMove(world, slot, next.id, next.priority, queuedGoal.read(next.goal, 0), goalKeyOf(queuedGoal));
    takePlace(world, slot, next);
    if (next.placeState !== PLACE.awaited) requestRoute(world, slot);
    return;
  }
}

function endOrderInHand(world: World, slot: number, outcome: Outcome): void {
  const { order } = world.agents.columns;
  raiseEnd(world, slot, order[slot], outcome);
  order[slot] = 0;
  leaveGathering(world, slot);
}

function raiseEnd({ agents, events, orders, tick }: World, slot: number, order: number, outcome: Outcome): void {
  events.raise(outcome, tick, order, agents.columns.id[slot]);
  orders.styles.release(order);
}

/** Until it is told of a place of its own, the agent's place is the goal. */
function beginMove(world: World, slot: number, id: number, priority: Priority, goal: Spot, goalKey: number): void {
  const { agents } = world;
  const { columns } = agents;
  if (columns.gait[slot] === GAIT.jumping) catchUp(world, slot);
  agents.wake(slot);
  agents.setSettled(slot, false);
  columns.order[slot] = id;
  columns.holding[slot] = 0;
  columns.isFacing[slot] = 0;
  columns.priority[slot] = priority;
  goal.write(columns.goal, slot * SPOT_SIZE);
  goal.write(columns.place, slot * SPOT_SIZE);
  columns.goalKey[slot] = goalKey;
  columns.marchSpeed[slot] = world.orders.styles.of(id).marchSpeed;
  columns.shortfall[slot] = 0;
  columns.gatherRadius[slot] = 0;
  columns.placedAt[slot] = 0;
  columns.routeState[slot] = ROUTE.interim;
  columns.nextPassage[slot] = 0;
  columns.detourState[slot] = DETOUR.none;
  columns.detours[slot] = 0;
  columns.backOffs[slot] = 0;
  columns.backsOffUntil[slot] = 0;
  restartClocks(world, slot);
}

function halt(world: World, slot: number, type: 'stop' | 'hold'): void {
  const { holding, waitingAs } = world.agents.columns;
  // One that is let off hold may now be pushed by those who lean on it.
  if (holding[slot] === 1 && type === 'stop') world.agents.wake(slot);
  holding[slot] = Number(type === 'hold');
  waitingAs[slot] = 0;
  dropRoute(world, slot);
  restartClocks(world, slot);
}
