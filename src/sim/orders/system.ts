import { addToList, fillMap } from '../../core/lists.js';
import { Vector3 } from '../../nav/vector.js';
import { requestDestinations } from '../navigation/requests/planner.js';
import type { PerceptionContext } from '../perception/system.js';
import { DESTINATION, RIDING } from '../state/columns.js';
import {
  currentOrderOf,
  FIRST_INTERNAL_ID,
  type OrderBook,
  type QueuedOrder,
  savedOrders,
} from '../state/order-book.js';
import type { Remapping } from '../state/remapping.js';
import { type Check, type System, section, sectionOf } from '../state/sim-state.js';
import { NO_OUTCOME, NOBODY, SOURCE, savedTasks, steeringSizeFor, type TaskTable } from '../state/task-table.js';
import { orderColumns } from './columns.js';
import { type Avatar, type StatusEffects, savedForces } from './forces/effects.js';
import { releaseRides } from './forces/riding.js';
import { cancelOrders } from './orders.js';

export interface OrdersContext extends PerceptionContext {
  readonly orders: OrderBook;
  readonly tasks: TaskTable;
  /** These are by slot. */
  readonly statusEffects: Map<number, StatusEffects>;
  readonly avatars: Map<number, Avatar>;
  /** The lead of each avatar that an order has taken over, so that an order cannot be used to reset it. */
  readonly leads: Map<number, number>;
  /** The ids of each agent's latest orders that override its inputs. */
  readonly overrides: Map<number, number[]>;
}

export const ORDERS = {
  sections: {
    orders: sectionOf(savedOrders, ({ orders }: OrdersContext) => orders),
    tasks: sectionOf(savedTasks, ({ tasks }: OrdersContext) => tasks),
    forces: section(
      savedForces,
      ({ statusEffects, avatars, leads, overrides }: OrdersContext) => ({
        version: 1 as const,
        afflictions: [...statusEffects],
        avatars: [...avatars],
        leads: [...leads],
        ...(overrides.size > 0 && { overrides: [...overrides] }),
      }),
      function* (world, saved) {
        fillMap(world.statusEffects, saved.afflictions);
        yield;
        fillMap(world.avatars, saved.avatars);
        yield;
        fillMap(world.leads, saved.leads);
        fillMap(world.overrides, saved.overrides ?? []);
        for (const [slot, { isReleased }] of world.avatars) if (!isReleased) orderColumns(world).isAvatar[slot] = 1;
      },
    ),
  },
  remap,
  removeAgent(world, slot) {
    cancelOrders(world, slot);
    releaseRides(world, slot);
    for (const bySlot of [world.statusEffects, world.avatars, world.leads, world.overrides]) bySlot.delete(slot);
  },
  validate,
} satisfies System<OrdersContext>;

/** A task's spec is in the game's units, and needs no conversion. */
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
  const { anchor, plannedFor, lastSeenAt, legEnd, legVersion, leashFrom } = tasks.columns;
  for (const column of [anchor, plannedFor, lastSeenAt, legEnd, leashFrom])
    remapping.positions(column, tasks.slots.list);
  for (const slot of tasks.slots.list) {
    // No map has this version, so a goal that was unreachable on the old map is tried again.
    legVersion[slot] = Number.MAX_SAFE_INTEGER;
    tasks.clearProgress(slot);
  }
  for (const { knock } of statusEffects.values())
    if (knock) Object.assign(knock, { stepX: knock.stepX * scale, stepY: knock.stepY * scale });
}

/** Runs after the world has been moved to another map. */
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
  validateTasks(world, check);
  for (const slot of agents.liveSlots()) {
    const [hasTask, queue, avatar] = [tasks.serialOf(slot) !== 0, orders.queueOf(slot), avatars.get(slot)];
    check(
      order[slot] === 0 || hasTask === order[slot] > FIRST_INTERNAL_ID,
      'its move is a leg exactly if it has a task',
      slot,
    );
    check(
      hasTask === tasks.slots.has(slot) && hasTask === (tasks.specOf(slot) !== undefined),
      'it is listed, with a spec, exactly if it has a task',
      slot,
    );
    check(hasTask || !tasks.steeringSizes[slot], 'only a task has steering state', slot);
    check(!hasTask || agents.columns.riding[slot] === RIDING.no, 'as a rider it has no task', slot);
    check(hasTask || agents.columns.standsFirm[slot] === 0, 'only a task has it stand firm', slot);
    check(
      agents.columns.isPlanted[slot] === 0 || (tasks.isInRange(slot) && order[slot] === 0),
      'it is planted only while it stands in range',
      slot,
    );
    check(hasTask || isDriven[slot] === 0, 'only a task drives it', slot);
    check(queue.length === 0 || currentOrderOf(world, slot) !== 0, 'its queue waits behind an order of the game', slot);
    check(orders.deadlineOf(slot) === undefined || hasTask || order[slot] !== 0, "its deadline is an order's", slot);
    check(slowing[slot] === 0 || statusEffects.has(slot), 'only a status effect slows it', slot);
    check(
      !avatar || avatar.isReleased === true || (holding[slot] === 1 && !hasTask),
      'as an avatar it holds, and has no task',
      slot,
    );
    check(
      agents.columns.isAvatar[slot] === Number(avatar !== undefined && !avatar.isReleased),
      'it is marked if it is an avatar',
      slot,
    );
    for (const id of [order[slot], ...queue.map((each) => each.id)]) addToList(holders, id, slot);
  }
  for (const [id, { agents: count }] of orders.styles.byOrder)
    check(holders.get(id)?.length === count, 'each style counts its agents');
  for (const slots of [orders.queues.keys(), statusEffects.keys(), avatars.keys(), leads.keys(), tasks.slots.list])
    for (const slot of slots) check(alive[slot] === 1, 'nothing is kept for an agent that has gone', slot);
}

function validateTasks({ agents, tasks }: OrdersContext, check: Check): void {
  const { source, target, isInRange, isTargetUnreachable, legOutcome, hasProgress, pressUntil } = tasks.columns;
  const columns = Object.values(tasks.columns);
  for (const slot of tasks.slots.list) {
    const [spec, steeringSize] = [tasks.specOf(slot), tasks.steeringSizes[slot]];
    const isSound = columns.every((column) => {
      const width = column.length / source.length;
      return column.subarray(slot * width, (slot + 1) * width).every(Number.isFinite);
    });
    check(isSound, "its task's row is finite", slot);
    check(
      (source[slot] === SOURCE.game) === tasks.serialOf(slot) < FIRST_INTERNAL_ID,
      "its task has an order's id exactly if the game gave it",
      slot,
    );
    check(isInRange[slot] === 0 || target[slot] !== NOBODY, 'it is in range only of a target', slot);
    check(isTargetUnreachable[slot] === 0 || isInRange[slot] === 0, 'a target in range is not unreachable', slot);
    check(legOutcome[slot] === NO_OUTCOME || agents.columns.order[slot] === 0, 'a leg with an outcome is over', slot);
    check(hasProgress[slot] === 1 || pressUntil[slot] === 0, 'it presses on only from a record of progress', slot);
    check(
      steeringSize === 0 || (spec?.type === 'steer' && steeringSize === steeringSizeFor(spec.behaviours.length)),
      'its steering state fits its behaviours',
      slot,
    );
  }
}
