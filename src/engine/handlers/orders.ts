import { CallError, type ItemError, quote, refusal } from '../../core/errors.js';
import { PRIORITY } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import type { Frame } from '../../nav/frame.js';
import { Spot } from '../../nav/spot.js';
import type { Checked } from '../../protocol/calls.js';
import type { orderCalls } from '../../protocol/orders.js';
import { faultOfTask } from '../../protocol/tasks.js';
import { giveOrder, giveTaskOrder } from '../../sim/orders/orders.js';
import { PLAIN_STYLE } from '../../sim/orders/styles.js';
import type { World } from '../../sim/world/world.js';
import type { HostedWorld } from '../hosted-world.js';
import { checkMove, readMove } from '../move-orders.js';
import { inSlices } from '../slices.js';
import { unknownAgent, wideInteger } from '../wire.js';
import type { Handlers } from './handler.js';

type OrderParams = Checked<'orders.submit'>['orders'][number];
type TaskOrder = Exclude<OrderParams, { type: 'move' | 'stop' | 'hold' }>;

const goal = new Spot();

export const orderHandlers: Handlers<keyof typeof orderCalls> = {
  'orders.submit'({ worlds }, { world: name, orders }) {
    const hosted = worlds.get(name);
    orders.forEach((order, index) => {
      if (order.type === 'move') checkMove(hosted.map.frame, order, index);
      else if (isTask(order)) checkTask(hosted.map.frame, order, index);
    });
    if (hosted.world.events.count >= LIMITS.undeliveredEvents) {
      throw new CallError(
        'busy',
        `the limit undeliveredEvents of ${LIMITS.undeliveredEvents} is reached; step the world to collect them`,
      );
    }
    const errors: ItemError[] = [];
    const ids: (number | null)[] = [];
    return inSlices(
      hosted,
      orders,
      (order, index) => void ids.push(submit(hosted, order, index, errors)),
      () => ({ ids, errors }),
    );
  },
};

/** The order's id, or null if it names agents and none of them can take it, or an obstacle or a graph that is not there. */
function submit(hosted: HostedWorld, order: OrderParams, index: number, errors: ItemError[]): number | null {
  const { world } = hosted;
  const { queue = false } = order;
  if (order.type === 'move' && order.obstacle !== undefined && !world.ground.obstacles.has(order.obstacle)) {
    errors.push({ index, error: refusal('unknownObstacle', `there is no obstacle ${order.obstacle}`) });
    return null;
  }
  if (order.type === 'move' && order.graph !== undefined && !world.graphs.byName.has(order.graph)) {
    errors.push({ index, error: refusal('unknownGraph', `there is no graph ${quote(order.graph)}`) });
    return null;
  }
  const target = 'target' in order ? order.target : undefined;
  if (target !== undefined && world.agents.slotOf(target) === undefined) {
    errors.push({ index, error: unknownAgent(target) });
    return null;
  }
  const slots = slotsFor(world, order, index, errors);
  if (slots.length === 0 && order.agents.length > 0) return null;
  if (isTask(order)) {
    const { agents: _agents, queue: _queue, ...spec } = order;
    return wideInteger(giveTaskOrder(world, spec, queue, slots));
  }
  const { type } = order;
  const style = type === 'move' ? readMove(hosted, order, slots, goal) : PLAIN_STYLE;
  if (type !== 'move') goal.set(0, 0, 0);
  const priority = type === 'move' && order.priority ? PRIORITY[order.priority] : PRIORITY.normal;
  return wideInteger(giveOrder(world, { type, queue, goal, priority, style }, slots));
}

function isTask(order: OrderParams): order is TaskOrder {
  return order.type !== 'move' && order.type !== 'stop' && order.type !== 'hold';
}

function checkTask({ origin }: Frame, order: TaskOrder, index: number): void {
  const fault = faultOfTask(order, origin.length);
  if (fault) throw new CallError('badParams', `orders[${index}].${fault}`);
}

/** Most lists of ids are, and then have none twice. */
function isAscending(ids: readonly number[]): boolean {
  for (let index = 1; index < ids.length; index++) if (ids[index] <= ids[index - 1]) return false;
  return true;
}

function slotsFor(world: World, order: OrderParams, index: number, errors: ItemError[]): number[] {
  const { agents: ids, queue } = order;
  const slots: number[] = [];
  for (const id of isAscending(ids) ? ids : new Set(ids)) {
    const slot = world.agents.slotOf(id);
    if (slot === undefined) {
      errors.push({ index, error: unknownAgent(id) });
    } else if ('target' in order && order.target === id) {
      errors.push({ index, error: refusal('badParams', `agent ${id} cannot be its own target`) });
    } else if (queue && world.orders.queueOf(slot).length >= LIMITS.queuedOrders) {
      errors.push({
        index,
        error: refusal('busy', `agent ${id} has reached the limit queuedOrders of ${LIMITS.queuedOrders}`),
      });
    } else {
      slots.push(slot);
    }
  }
  return slots;
}
