import { addToList, fillMap } from '../../core/lists.js';
import { Vector3 } from '../../nav/vector.js';
import { requestDestinations } from '../navigation/requests/planner.js';
import type { PerceptionContext } from '../perception/system.js';
import { DESTINATION } from '../state/columns.js';
import {
  currentOrderOf,
  FIRST_INTERNAL_ID,
  type OrderBook,
  type QueuedOrder,
  savedOrders,
} from '../state/order-book.js';
import type { Remapping } from '../state/remapping.js';
import { savedTasks } from '../state/saved-tasks.js';
import { type Check, type System, section, sectionOf } from '../state/sim-state.js';
import type { Task, TaskTable } from '../state/task-table.js';
import { type Avatar, type StatusEffects, savedForces } from './forces/effects.js';
import { cancelOrders } from './orders.js';
export interface OrdersContext extends PerceptionContext {
  readonly orders: OrderBook;
  readonly tasks: TaskTable;
  /** These three are by slot. */
  readonly statusEffects: Map<number, StatusEffects>;
  readonly avatars: Map<number, Avatar>;
  /** The lead of each that an order has taken from its player. Otherwise orders would wipe it out. */
  readonly leads: Map<number, number>;
}

export const ORDERS = {
  sections: {
    orders: sectionOf(savedOrders, ({ orders }: OrdersContext) => orders),
    tasks: sectionOf(savedTasks, ({ tasks }: OrdersContext) => tasks),
    forces: section(
      savedForces,
      ({ statusEffects, avatars, leads }: OrdersContext) => ({
        version: 1 as const,
        afflictions: [...statusEffects],
        avatars: [...avatars],
        leads: [...leads],
      }),
      (world, saved) => {
        fillMap(world.statusEffects, saved.afflictions);
        fillMap(world.avatars, saved.avatars);
        fillMap(world.leads, saved.leads);
      },
    ),
  },
  remap,
  removeAgent(world, slot) {
    cancelOrders(world, slot);
    for (const bySlot of [world.statusEffects, world.avatars, world.leads]) bySlot.delete(slot);
  },
  validate,
} satisfies System<OrdersContext>;

/** A task's own order is kept in the game's units. */
function remap({ orders, tasks, statusEffects }: OrdersContext, remapping: Remapping): void {
  const { scale } = remapping;
  for (const queued of [...orders.queues.values()].flat()) queued.goal = remapping.point(queued.goal);
  for (const entry of orders.styles.byOrder.values()) {
    const { spacing, marchSpeed, area } = entry.style;
    entry.style = {
      ...entry.style,
      spacing: spacing && spacing * scale,
      marchSpeed: marchSpeed * scale,
      area: area && remapping.shape(area),
    };
  }
  for (const slot of tasks.slots.list) {
    const task = tasks.of(slot) as Task;
    for (const key of ['anchor', 'plannedFor', 'lastSeenAt', 'legEnd'] as const) task[key] = remapping.point(task[key]);
    // No ground has this version: what it could not reach on the old map, it may on the new.
    task.legVersion = Number.MAX_SAFE_INTEGER;
    task.patience = undefined;
  }
  for (const { knock } of statusEffects.values())
    if (knock) Object.assign(knock, { stepX: knock.stepX * scale, stepY: knock.stepY * scale });
}

/** For a world that has been set down on another map. */
export function replanQueuedMoves(world: OrdersContext): void {
  const groups = new Map<number, { order: QueuedOrder; slots: number[] }>();
  for (const [slot, queue] of world.orders.queues) {
    for (const order of queue) {
      const { state, pool } = order.destination;
      world.arrivalPools.leave(pool);
      order.destination = {
        ...order.destination,
        at: order.goal,
        pool: 0,
        state: state === DESTINATION.goal ? state : DESTINATION.awaited,
      };
      if (state === DESTINATION.goal) continue;
      if (!groups.has(order.id)) groups.set(order.id, { order, slots: [] });
      groups.get(order.id)?.slots.push(slot);
    }
  }
  for (const { order, slots } of groups.values())
    requestDestinations(world, order.id, order.priority, new Vector3(...order.goal), slots);
}

function validate(world: OrdersContext, check: Check): void {
  const { agents, orders, tasks, statusEffects, avatars, leads } = world;
  const { order, alive, slowing, isDriven, holding } = agents.columns;
  const holders = new Map<number, number[]>();
  for (const slot of agents.liveSlots()) {
    const [hasTask, queue, avatar] = [tasks.serialOf(slot) !== 0, orders.queueOf(slot), avatars.get(slot)];
    check(
      order[slot] === 0 || hasTask === order[slot] > FIRST_INTERNAL_ID,
      'its move is a leg exactly if it has a task',
      slot,
    );
    check(hasTask === tasks.slots.has(slot), 'it is listed if it has a task', slot);
    check(hasTask || isDriven[slot] === 0, 'only a task drives it', slot);
    check(queue.length === 0 || currentOrderOf(world, slot) !== 0, 'its queue waits behind an order of the game', slot);
    check(!orders.hasDeadline(slot) || hasTask || order[slot] !== 0, "its deadline is an order's", slot);
    check(slowing[slot] === 0 || statusEffects.has(slot), 'only a status effect slows it', slot);
    check(
      !avatar || avatar.isReleased === true || (holding[slot] === 1 && !hasTask),
      'as an avatar it holds, and has no task',
      slot,
    );
    for (const id of [order[slot], ...queue.map((each) => each.id)]) addToList(holders, id, slot);
  }
  for (const [id, { agents: count }] of orders.styles.byOrder)
    check(holders.get(id)?.length === count, 'each style counts its agents');
  for (const slots of [orders.queues.keys(), statusEffects.keys(), avatars.keys(), leads.keys(), tasks.slots.list])
    for (const slot of slots) check(alive[slot] === 1, 'nothing is kept for an agent that has gone', slot);
}
