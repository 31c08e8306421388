// What one node asks of another, or of itself. These names are on the wire, where nil stands for an absent value.

import type {
  Arrival,
  ExpectedAgents,
  IdempotencyKey,
  RemoteTransfer,
  TransferItem,
} from '../../engine/cluster-port/index.js';
import type { Checked, Result } from '../../protocol/calls.js';
import type { Placement } from '../../protocol/cluster.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { StreamFrame } from '../../protocol/frames.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';
import type { WorldInfo } from '../../protocol/worlds.js';
import type { Incoming } from '../../server/rpc/message.js';
import type { CallOrder } from '../ownership/ownership.js';
import type { CreatorKey } from '../storage/records.js';

interface OfWorld {
  readonly world: string;
}

/** With an id, it is not for another world of that name. */
interface OfOneWorld extends OfWorld {
  readonly worldId?: string | null;
}

export interface Forwarded extends OfWorld, CallOrder {
  /** The call's own MessagePack-RPC message. Within one node it need not be decoded again. */
  readonly message: Uint8Array | Incoming;
}

export interface CreateRequest {
  readonly method: 'world.create' | 'world.restore';
  readonly params: OfWorld;
  readonly map: string;
  readonly digest: string;
  /** Of the idempotent call that asks for the world. */
  readonly maker?: CreatorKey | null;
}

export interface OpenFeedRequest extends OfWorld {
  readonly key: string;
  /** The node that reads it. */
  readonly reader: string;
  readonly isReadOnly: boolean;
  readonly params: Checked<'subscribe'>;
  /** For a stream that goes on from an earlier feed. */
  readonly worldId?: string | null;
}

export type StreamControl = 'unsubscribe' | 'frames.keyframe';

export interface Operations {
  call(request: Forwarded): Promise<unknown>;
  worlds(request: null): WorldInfo[];
  make(request: CreateRequest): Promise<unknown>;
  destroy(request: OfOneWorld): Promise<unknown>;
  drain(request: { draining: boolean }): Promise<void>;

  migrate(request: OfOneWorld & { to?: string | null }): Promise<Placement>;
  /** Loads a map and builds its layers, while the world that will need them still runs. */
  prepare(request: { map: string; digest: string; layers: number[] }): Promise<void>;
  adopt(request: OfWorld): Promise<Placement>;

  transfer(
    request: OfWorld & { toWorld: string; tickets: TransferItem[]; voucher?: IdempotencyKey | null },
  ): Promise<BatchResult>;
  /** Resolves with the world's id once it is ready for such bodies. */
  expect(request: OfWorld & ExpectedAgents): Promise<string>;
  arrive(request: OfWorld & { worldId: string; transfer: RemoteTransfer }): Promise<Arrival>;

  openFeed(
    request: OpenFeedRequest,
  ): Promise<{ info: SubscriptionInfo; node: string; worldId: string; cursor: number }>;
  /** `hasMoved` says that the world has left the node, after these frames. */
  readFeed(request: { key: string }): Promise<{ frames: StreamFrame[]; hasMoved: boolean }>;
  steerFeed(request: { key: string; method: StreamControl | 'close' }): Promise<void>;

  broadcast(request: OfWorld & { params: Checked<'subscribe'> }): Promise<SubscriptionInfo>;
  steerBroadcast(request: OfWorld & { id: number; method: StreamControl }): Promise<Result<StreamControl>>;
}
