// What a node does when another asks.

import { CallError } from '../../core/errors.js';
import {
  CallQueues,
  type EnginePort,
  type HandlerResult,
  PendingResult,
  unknownName,
} from '../../engine/cluster-port/index.js';
import { checkerFor } from '../../protocol/check.js';
import { LONG } from '../../protocol/long-values.js';
import { decodeBulkRequest } from '../../server/rpc/bulk-queries.js';
import { decodeLongValue, decodeValue, type Incoming, paramsOf, readMessage } from '../../server/rpc/message.js';
import { type MigrationParts, migrate, placementOf } from '../ownership/migration.js';
import type { Ownership } from '../ownership/ownership.js';
import type { TransferCoordinator } from '../ownership/transfer-coordinator.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import type { Broadcasts } from '../streams/broadcasts.js';
import type { Feeds } from '../streams/feeds.js';
import type { Operations } from './operations.js';
import { bufferOf } from './parts.js';

const checkSubscribe = checkerFor('subscribe');

export interface NodeParts extends MigrationParts {
  readonly engine: EnginePort;
  readonly maps: SharedMaps;
  readonly feeds: Feeds;
  readonly broadcasts: Broadcasts;
  coordinatorOf(ownership: Ownership): TransferCoordinator;
  isDraining(): boolean;
  drain(draining: boolean): Promise<void>;
}

export function operationsOf(parts: NodeParts): Operations {
  const { engine, owner, maps, feeds, broadcasts, coordinatorOf } = parts;
  // A long call is decoded in time slices, and its caller's later calls to that world wait.
  const decoding = new CallQueues();
  const inWorld = <Value>(world: string, work: (ownership: Ownership) => Value | Promise<Value>): Promise<Value> => {
    const ownership = owner.serving(world);
    return ownership.answer(() => work(ownership));
  };
  return {
    call(request) {
      const ownership = owner.serving(request.world);
      const caller = ownership.admit(request);
      const { message } = request;
      const begin = (call: Incoming): PendingResult<unknown> =>
        new PendingResult(Promise.resolve(engine.call(call.method, paramsOf(call.args), caller, call)));
      const decodeAndBegin = (): HandlerResult<unknown> => {
        const call = message instanceof Uint8Array ? incomingOf(bufferOf(message)) : message;
        return call instanceof Promise ? call.then(begin) : begin(call);
      };
      return ownership.answer(() => decoding.inWorld(`${request.caller} ${request.world}`, decodeAndBegin));
    },
    worlds: () =>
      [...owner.ownerships.values()].filter(({ isServing }) => isServing).map(({ hosted }) => hosted.describe()),
    make: (request) => owner.make(request),
    destroy: ({ world, worldId }) => owner.destroy(owner.serving(world, worldId)),
    drain: ({ draining }) => parts.drain(draining),

    migrate: ({ world, worldId, to }) => migrate(parts, owner.serving(world, worldId), to ?? undefined),
    async prepare({ map, digest, layers }) {
      if (parts.isDraining()) throw new CallError('busy', 'the node that was to take the world is draining');
      engine.requireMemory();
      await maps.with(map, digest, (loaded) => loaded.withLayers(layers, () => {}));
    },
    async adopt({ world }) {
      await owner.adopt(world);
      return placementOf(owner.serving(world));
    },

    transfer: ({ world, toWorld, tickets, voucher }) =>
      inWorld(world, (ownership) => {
        // Between nodes, what is absent comes as nil.
        for (const item of tickets) {
          item.newId ??= item.id;
          item.keepOrders ??= false;
        }
        return coordinatorOf(ownership).depart(toWorld, tickets, voucher ?? undefined);
      }),
    async expect({ world, ...agents }) {
      const { hosted, stored } = owner.serving(world);
      await hosted.prepareFor(agents);
      return stored.id;
    },
    arrive({ world, worldId, transfer }) {
      const leaving = owner.ownerships.get(world);
      // A world cannot leave before its own departure ends, and that may be waiting for the very world that asks here.
      const ownership =
        leaving?.state === 'leaving' && coordinatorOf(leaving).isWaiting ? leaving : owner.serving(world);
      if (ownership.stored.id !== worldId) throw unknownName('world', world);
      return ownership.answer(() => coordinatorOf(ownership).arrive(transfer));
    },

    openFeed: (opening) => feeds.open(owner.serving(opening.world), opening),
    readFeed: ({ key }) => feeds.read(key),
    steerFeed: ({ key, method }) => feeds.control(key, method),

    broadcast: ({ world, params }) => inWorld(world, (ownership) => broadcasts.open(ownership, checkSubscribe(params))),
    steerBroadcast: ({ world, id, method }) => inWorld(world, () => broadcasts.control(id, method)),
  };
}

function incomingOf(bytes: Buffer): Incoming | Promise<Incoming> {
  const read = (message: unknown): Incoming => readMessage(message as unknown[], bytes, 0, bytes.length);
  const bulk = decodeBulkRequest(bytes);
  return bulk === undefined && bytes.length > LONG.bytes
    ? decodeLongValue(bytes).then(read)
    : read(bulk ?? decodeValue(bytes));
}
