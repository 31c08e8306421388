// The calls that no single owner can answer: those that make, end, list or join worlds and maps, and streams.

import { CallError } from '../../core/errors.js';
import {
  type Caller,
  type EnginePort,
  type HandlerResult,
  mapNameIn,
  notPulled,
  PendingResult,
  requireOtherWorld,
  type Subscriptions,
} from '../../engine/cluster-port/index.js';
import type { Checked, Method, Result } from '../../protocol/calls.js';
import type { PlacedWorld } from '../../protocol/cluster.js';
import { bytesFrom } from '../../protocol/fields.js';
import type { WorldInfo } from '../../protocol/worlds.js';
import type { ClusterContext } from '../context.js';
import type { Placer } from '../ownership/placer.js';
import { completeKeyOfWorld, createWorld, destroyWorld, targetIdOf } from '../ownership/world-lifecycle.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import { BROADCAST_IDS } from '../streams/broadcasts.js';
import { Relay } from '../streams/relay.js';
import type { IdempotentCall } from './idempotent-call.js';
import type { StreamControl } from './operations.js';
import type { Router } from './router.js';

/** What the gateway answers calls with. */
export interface GatewayContext extends ClusterContext {
  readonly engine: EnginePort;
  readonly router: Router;
  readonly placer: Placer;
  readonly maps: SharedMaps;
  readonly relays: Subscriptions<Relay>;
}

type ClusterCalls = {
  readonly [Name in Method]?: (
    gateway: GatewayContext,
    params: Checked<Name>,
    caller: Caller,
    idempotent?: IdempotentCall,
  ) => HandlerResult<unknown>;
};

export const CLUSTER_CALLS: ClusterCalls = {
  'map.load': ({ maps }, params, _, idempotent) => maps.load(params, idempotent),
  'map.list': ({ maps }) => maps.list(),
  'map.unload': ({ maps }, { name }, _, idempotent) => maps.unload(name, idempotent),

  'world.create': (gateway, params, _, idempotent) =>
    createWorld(gateway, { method: 'world.create', params, map: params.map }, idempotent),
  'world.upload': ({ engine }, params, caller) => engine.upload(params, caller),
  async 'world.restore'(gateway, given, _, idempotent) {
    const { uploads } = gateway.engine;
    const params = {
      ...given,
      data: given.data === undefined ? await uploads.get(given.world) : bytesFrom(given.data),
    };
    const map = mapNameIn(params.data);
    const made = await createWorld(gateway, { method: 'world.restore', params, map }, idempotent);
    uploads.delete(params.world);
    return made;
  },
  'world.destroy': (gateway, { world }, _, idempotent) => destroyWorld(gateway, world, idempotent).then(() => ({})),
  'world.list': async (gateway) => ({
    worlds: (await listWorlds(gateway)).map(({ info, placed }) => ({ ...info, node: placed.node })),
  }),
  async 'world.migrate'(gateway, { world, node }, _, idempotent) {
    const { directory, router, placer } = gateway;
    await directory.catchUp();
    const to = node && placer.nodeNamed(node);
    if (to && to.state !== 'up') throw new CallError('busy', `node ${to.node} is ${to.state}`);
    const worldId = await targetIdOf(gateway, world, idempotent);
    // The caller's later calls go on while the other node loads the map.
    return new PendingResult(router.askOwner('migrate', { world, worldId, to: to ? to.node : undefined }, false));
  },

  'agents.transfer'({ router }, { world, toWorld, agents }, _, idempotent) {
    const voucher = idempotent?.key;
    requireOtherWorld(world, toWorld);
    return router.askOwner('transfer', { world, toWorld, tickets: agents, voucher }, voucher !== undefined);
  },

  async 'cluster.status'(gateway): Promise<Result<'cluster.status'>> {
    const worlds = (await listWorlds(gateway)).map(({ placed }) => placed);
    return { nodes: gateway.placer.nodes(), worlds };
  },
  async 'cluster.drain'({ directory, router, placer }, { node, draining }) {
    await directory.catchUp();
    await router.peers.ask(placer.nodeNamed(node).node, 'drain', { draining });
    return {};
  },

  subscribe({ router, lease, relays }, params, caller) {
    const { world } = params;
    if (params.subject === undefined)
      return relays
        .open(world, caller, (id, onClose) => new Relay(router, lease, { id, params, caller, onClose }))
        .subscription.begin();
    requireFullAccess(caller);
    return router.askOwner('broadcast', { world, params }, false);
  },
  unsubscribe: (gateway, { subscription }, caller) => control(gateway, subscription, caller, 'unsubscribe'),
  'frames.keyframe': (gateway, { subscription }, caller) => control(gateway, subscription, caller, 'frames.keyframe'),
  'frames.pull'({ relays, directory }, { subscription, after }, caller) {
    if (directory.find('stream', String(subscription))) throw notPulled(subscription);
    return relays.get(subscription, caller).pull(after);
  },
};

/** Stores the result of the idempotent call that created the map or world of that name, if there is one. */
export async function recoverKey(gateway: GatewayContext, method: Method, params: Checked<Method>): Promise<void> {
  if (method === 'map.load') await gateway.maps.completeKey((params as Checked<typeof method>).name);
  if (method === 'world.create' || method === 'world.restore')
    await completeKeyOfWorld(gateway, (params as Checked<typeof method>).world);
}

/** Every world, as its owner has it now, or else as it was last stored. */
async function listWorlds({
  directory,
  router,
  placer,
}: GatewayContext): Promise<{ info: WorldInfo; placed: PlacedWorld }[]> {
  await directory.catchUp();
  const asking = placer
    .nodes()
    .filter(({ state }) => state !== 'silent')
    .map(({ node }) => router.peers.ask(node, 'worlds', null).catch(() => []));
  const served = new Map((await Promise.all(asking)).flat().map((info) => [info.world, info]));
  const records = [...directory.all('world')].sort(([first], [second]) => (first < second ? -1 : 1));
  return records.map(([world, { value }]) => {
    const { node, epoch, fault } = value;
    const info = served.get(world) ?? value.info;
    const state = served.has(world) ? 'served' : fault === undefined ? 'moving' : 'failed';
    return {
      info,
      placed: {
        world,
        node,
        epoch,
        map: info.map,
        tick: info.tick,
        agents: info.agents,
        state,
        ...(state === 'failed' && { fault }),
      },
    };
  });
}

async function control(
  { directory, router, relays }: GatewayContext,
  id: number,
  caller: Caller,
  method: StreamControl,
): Promise<Result<StreamControl>> {
  if (id >= BROADCAST_IDS[0] && id < BROADCAST_IDS[1]) {
    requireFullAccess(caller);
    const world = (await directory.read('stream', String(id)))?.value.params.world;
    if (world !== undefined) return router.askOwner('steerBroadcast', { world, id, method }, true);
  }
  await relays.get(id, caller).control(method);
  return {};
}

function requireFullAccess({ isReadOnly }: Caller): void {
  if (isReadOnly)
    throw new CallError('unauthorized', 'the token is read-only, and a stream with a subject is stored with its world');
}
