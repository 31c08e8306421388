// What a node does when another asks.

import { CallError } from '../../core/errors.js';
import type { Engine } from '../../engine/engine.js';
import { describeWorld } from '../../engine/handlers/results/describe-world.js';
import { unknownName } from '../../engine/hosting/registry.js';
import { prepareFor } from '../../engine/transfer/convert-agents.js';
import { checkerFor } from '../../protocol/check.js';
import { decodeValue, type Incoming, paramsOf, readMessage } from '../../server/rpc/message.js';
import { type Moving, migrate, placementOf } from '../ownership/handover.js';
import type { Tenure } from '../ownership/ownership.js';
import type { Border } from '../ownership/transfer-coordinator.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import type { Broadcasts } from '../streams/broadcasts.js';
import type { Feeds } from '../streams/feeds.js';
import type { Operations } from './operations.js';
import { bufferOf } from './parts.js';

const checkSubscribe = checkerFor('subscribe');

export interface NodeParts extends Moving {
  readonly engine: Engine;
  readonly maps: SharedMaps;
  readonly feeds: Feeds;
  readonly broadcasts: Broadcasts;
  borderOf(tenure: Tenure): Border;
  isDraining(): boolean;
  drain(draining: boolean): Promise<void>;
}

export function operationsOf(parts: NodeParts): Operations {
  const { engine, owner, maps, feeds, broadcasts, borderOf } = parts;
  const inWorld = <Value>(world: string, work: (tenure: Tenure) => Value | Promise<Value>): Promise<Value> => {
    const tenure = owner.serving(world);
    return tenure.answer(() => work(tenure));
  };
  return {
    call(request) {
      const tenure = owner.serving(request.world);
      const caller = tenure.admit(request);
      const message = request.message instanceof Uint8Array ? incomingOf(bufferOf(request.message)) : request.message;
      return tenure.answer(() => engine.call(message.method, paramsOf(message.args), caller, message));
    },
    worlds: () =>
      [...owner.tenures.values()].filter(({ isServing }) => isServing).map(({ hosted }) => describeWorld(hosted)),
    make: (making) => owner.make(making),
    destroy: ({ world, worldId }) => owner.destroy(owner.serving(world, worldId)),
    drain: ({ draining }) => parts.drain(draining),

    migrate: ({ world, worldId, to }) => migrate(parts, owner.serving(world, worldId), to ?? undefined),
    async prepare({ map, digest, layers }) {
      if (parts.isDraining()) throw new CallError('busy', 'the node that was to take the world is draining');
      engine.context.memory?.check();
      await maps.with(map, digest, (loaded) => loaded.withLayers(layers, () => {}));
    },
    async adopt({ world }) {
      await owner.adopt(world);
      return placementOf(owner.serving(world));
    },

    transfer: ({ world, toWorld, tickets, voucher }) =>
      inWorld(world, (tenure) => {
        const given = tickets.map(({ id, at, newId }) => ({ id, at, newId: newId ?? id }));
        return borderOf(tenure).depart(toWorld, given, voucher ?? undefined);
      }),
    async expect({ world, bodies, origin }) {
      const { stored } = owner.serving(world);
      await prepareFor(engine.context.worlds.get(world), [], bodies, origin)?.ready;
      return stored.id;
    },
    arrive({ world, worldId, transfer }) {
      const leaving = owner.tenures.get(world);
      // A world cannot leave before its own departure ends, and that may be waiting for the very world that asks here.
      const tenure = leaving?.state === 'leaving' && borderOf(leaving).isWaiting ? leaving : owner.serving(world);
      if (tenure.stored.id !== worldId) throw unknownName('world', world);
      return tenure.answer(() => borderOf(tenure).arrive(transfer));
    },

    openFeed: (opening) => feeds.open(owner.serving(opening.world), opening),
    readFeed: ({ key }) => feeds.read(key),
    steerFeed: ({ key, method }) => feeds.steer(key, method),

    broadcast: ({ world, params }) => inWorld(world, (tenure) => broadcasts.open(tenure, checkSubscribe(params))),
    steerBroadcast: ({ world, id, method }) => inWorld(world, () => broadcasts.steer(id, method)),
  };
}

function incomingOf(bytes: Buffer): Incoming {
  return readMessage(decodeValue(bytes) as unknown[], bytes, 0, bytes.length);
}
