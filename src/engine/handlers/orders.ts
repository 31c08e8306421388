import { type ItemError, quote, refusal } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { afterEach, type Steps } from '../../core/steps.js';
import type { LayerAndTeam } from '../../nav/obstacles/dynamic-map.js';
import { keyOfWeighting, weightedLayer } from '../../nav/obstacles/weightings.js';
import type { Checked, Result } from '../../protocol/calls.js';
import type { orderCalls } from '../../protocol/orders.js';
import type { GoalKeys, TravelKeys } from '../../protocol/tasks.js';
import { checkOrder, commands, type OrderSpec, RIDING, type WorldView } from '../../sim/world/index.js';
import type { Retry } from '../dispatch/call-queues.js';
import { betweenTicks } from '../dispatch/time-slicing.js';
import { overLimit, unknownAgent, unknownObstacle, wideInteger } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { requestGround } from '../hosting/prepare-ground.js';
import type { Handlers } from './handler.js';
import { checkAvoid } from './params/influence-layers.js';
import { checkTypes } from './params/terrain-weights.js';
import { refuseRider } from './riding.js';

type OrderParams = Checked<'orders.submit'>['orders'][number];

type Submitted = Result<'orders.submit'>;

export const orderHandlers: Handlers<keyof typeof orderCalls> = {
  'orders.submit'({ worlds }, { world: name, orders }) {
    const hosted = worlds.get(name);
    return afterEach(
      orders,
      (order, index) => check(hosted, order, index),
      () => submit(hosted, orders),
    );
  },
};

function check({ world, map }: HostedWorld, order: OrderParams, index: number): void {
  const prefix = (): string => `orders[${index}].`;
  const { terrainWeights, avoid } = order as TravelKeys;
  if (order.type !== 'stop') checkOrder(map.transform, order, prefix);
  if (avoid) checkAvoid(world, avoid, prefix());
  if (terrainWeights) checkTypes(map, Object.keys(terrainWeights), prefix());
}

function submit(hosted: HostedWorld, orders: readonly OrderParams[]): Submitted | Promise<Submitted> {
  hosted.requireEventCapacity();
  const ready = orders.some(keyOf) ? requestWeightedGround(hosted, orders)?.ready : undefined;
  if (ready === undefined) return betweenTicks(hosted, submitEach(hosted, orders));
  const submitted = ready.then(() => betweenTicks(hosted, submitEach(hosted, orders)));
  hosted.holdClockUntil(submitted);
  return submitted;
}

/** A new weighting changes ground all over the map, which the first agent to take it up would write at one go. */
function requestWeightedGround(hosted: HostedWorld, orders: readonly OrderParams[]): Retry | undefined {
  const { world } = hosted;
  const { layer, team } = world.agents.columns;
  const weighted = orders.filter((order) => weightingOf(world, order));
  const walkers: LayerAndTeam[] = [];
  for (const order of weighted) {
    // A later one of the batch may have taken its place.
    const key = keyOf(order) as string;
    const weighting = world.dynamicMap.weightings.entries.get(world.stampedKeys.get(key)?.key ?? key);
    for (const id of order.agents) {
      const slot = world.agents.slotOf(id);
      if (weighting && slot !== undefined)
        walkers.push({ layer: weightedLayer(layer[slot], weighting), team: team[slot] });
    }
  }
  return walkers.length > 0 ? requestGround(hosted, walkers) : undefined;
}

function weightingOf(world: WorldView, order: OrderParams): number | undefined {
  return commands.reserveWeighting(world, keyOf(order));
}

function keyOf(order: OrderParams): string | undefined {
  return keyOfWeighting(order as TravelKeys);
}

function* submitEach(hosted: HostedWorld, orders: readonly OrderParams[]): Steps<Submitted> {
  const { world } = hosted;
  const errors: ItemError[] = [];
  const ids: (number | null)[] = [];
  for (let index = 0; index < orders.length; index++) {
    if (index > 0) yield;
    const order = orders[index];
    const slots = takersOf(world, order, index, errors);
    const id = slots && (yield* commands.giveOrder(world, specOf(order), slots, order.queue ?? false));
    if (id && 'overridesInputs' in order && order.overridesInputs) commands.overrideInputs(world, id, slots);
    ids.push(id ? wideInteger(id) : null);
  }
  return { ids, errors };
}

/** The slots of those who can take it. Undefined if its goal is not there, or it names agents and none of them can. */
function takersOf(world: WorldView, order: OrderParams, index: number, errors: ItemError[]): number[] | undefined {
  const error =
    whatIsMissing(world, order) ??
    (weightingOf(world, order) === undefined ? overLimit('weightings', LIMITS.weightings + 1) : undefined);
  if (error !== undefined) return void errors.push({ index, error });
  const slots = slotsFor(world, order, index, errors);
  return slots.length === 0 && order.agents.length > 0 ? undefined : slots;
}

/** The refusal of an order that names an obstacle, a graph or a target that the world lacks. */
function whatIsMissing({ dynamicMap, graphs, agents }: WorldView, order: OrderParams): string | undefined {
  const { obstacle, graph } = order as GoalKeys & TravelKeys;
  if (obstacle !== undefined && !dynamicMap.obstacles.has(obstacle)) return unknownObstacle(obstacle);
  if (graph !== undefined && !graphs.byName.has(graph))
    return refusal('unknownGraph', `there is no graph ${quote(graph)}`);
  const target = 'target' in order ? order.target : undefined;
  return target !== undefined && agents.slotOf(target) === undefined ? unknownAgent(target) : undefined;
}

/** A task's spec is kept, and so is copied without its list of agents. A move's is only read. */
function specOf(order: OrderParams): OrderSpec {
  if (order.type === 'move') return order;
  const { agents: _agents, queue: _queue, overridesInputs: _overrides, ...spec } = { overridesInputs: false, ...order };
  return spec;
}

/** Most lists of ids ascend, which proves without a set that none is there twice. */
function isAscending(ids: readonly number[]): boolean {
  for (let index = 1; index < ids.length; index++) if (ids[index] <= ids[index - 1]) return false;
  return true;
}

function isForRiders(order: OrderParams): boolean {
  return order.type === 'stop' || (order.type === 'hold' && order.range === undefined);
}

function slotsFor(world: WorldView, order: OrderParams, index: number, errors: ItemError[]): number[] {
  const { agents: ids, queue } = order;
  const slots: number[] = [];
  for (const id of isAscending(ids) ? ids : new Set(ids)) {
    const slot = world.agents.slotOf(id);
    if (slot === undefined) {
      errors.push({ index, error: unknownAgent(id) });
    } else if ('target' in order && order.target === id) {
      errors.push({ index, error: refusal('badParams', `agent ${id} cannot be its own target`) });
    } else if (world.agents.columns.riding[slot] !== RIDING.no && !isForRiders(order)) {
      errors.push({ index, error: refuseRider(world, slot) as string });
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
