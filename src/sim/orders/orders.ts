// The life of an order: given, perhaps queued, begun, and ended with exactly one event.
import type { Priority } from '../../core/jobs.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { PLACE, ROUTE } from '../agents/columns.js';
import { dropRoute, requestPlaces, requestRoute } from '../routing/requests.js';
import type { World } from '../world/world.js';
import type { Outcome } from './events.js';
import type { QueuedOrder } from './order-book.js';

export interface Command {
  readonly type: QueuedOrder['type'];
  readonly queue: boolean;
  /** These two mean something only to a move. */
  readonly priority: Priority;
  readonly goal: Spot;
}

const queuedGoal = new Spot();
const queuedPlace = new Spot();

/** Gives one order to distinct agents, and returns its id. */
export function giveOrder(world: World, { type, queue, priority, goal }: Command, slots: number[]): number {
  const id = ++world.orders.lastId;
  const isGroupMove = type === 'move' && slots.length > 1;
  const placeState = isGroupMove ? PLACE.awaited : PLACE.goal;
  for (const slot of slots) {
    if (queue && world.agents.columns.order[slot] !== 0) {
      world.orders.append(slot, {
        id,
        type,
        priority,
        goal: goal.toTuple(),
        place: goal.toTuple(),
        placeState,
        shortfall: 0,
      });
      continue;
    }
    cancelOrders(world, slot);
    if (type === 'move') beginMove(world, slot, id, priority, goal, goal, placeState);
    else halt(world, slot, type);
  }
  if (isGroupMove) requestPlaces(world, id, priority, goal, slots);
  return id;
}

export function cancelOrders(world: World, slot: number): void {
  const { order, id } = world.agents.columns;
  if (order[slot] === 0) return;
  world.events.raise('cancelled', world.tick, order[slot], id[slot]);
  order[slot] = 0;
  for (let next = world.orders.takeNext(slot); next !== undefined; next = world.orders.takeNext(slot)) {
    if (next.type === 'move') world.events.raise('cancelled', world.tick, next.id, id[slot]);
  }
}

/** Ends the order in hand and begins the next in the queue. */
export function finishOrder(world: World, slot: number, outcome: Outcome): void {
  const { order, id } = world.agents.columns;
  world.events.raise(outcome, world.tick, order[slot], id[slot]);
  order[slot] = 0;
  halt(world, slot, 'stop');
  for (let next = world.orders.takeNext(slot); next !== undefined; next = world.orders.takeNext(slot)) {
    if (next.type === 'move') {
      beginMove(
        world,
        slot,
        next.id,
        next.priority,
        queuedGoal.read(next.goal, 0),
        queuedPlace.read(next.place, 0),
        next.placeState,
      );
      world.agents.columns.shortfall[slot] = next.shortfall;
      return;
    }
    halt(world, slot, next.type);
  }
}

function beginMove(
  world: World,
  slot: number,
  id: number,
  priority: Priority,
  goal: Spot,
  place: Spot,
  placeState: number,
): void {
  const { columns } = world.agents;
  columns.order[slot] = id;
  columns.holding[slot] = 0;
  columns.priority[slot] = priority;
  goal.write(columns.goal, slot * SPOT_SIZE);
  place.write(columns.place, slot * SPOT_SIZE);
  columns.placeState[slot] = placeState;
  columns.placedAt[slot] = 0;
  columns.routeState[slot] = ROUTE.interim;
  columns.nextPassage[slot] = 0;
  columns.stalledTicks[slot] = 0;
  world.agents.wake(slot);
  if (placeState !== PLACE.awaited) requestRoute(world, slot);
}

function halt(world: World, slot: number, type: 'stop' | 'hold'): void {
  const { holding, waitingAs } = world.agents.columns;
  holding[slot] = Number(type === 'hold');
  waitingAs[slot] = 0;
  dropRoute(world, slot);
}
