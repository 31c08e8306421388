// Where a store keeps things: a data folder, or a cluster's NATS.

import type { SetAside } from '../../protocol/worlds.js';
import type { IdempotencyCache } from '../dispatch/idempotency.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import type { Intent } from './entries.js';

export interface Storage {
  /** It does nothing for a map that came from here. */
  addMap(map: LoadedMap): Promise<void>;
  removeMap(map: LoadedMap): Promise<void>;
  addWorld(hosted: HostedWorld, snapshot: Uint8Array): Promise<WorldStorage>;
  saveIdempotencyCache?(cache: IdempotencyCache, intents: Iterable<Intent>): Promise<unknown>;
  listSetAside?(): SetAside[];
  close?(): void;
}

/** One world's latest snapshot, and the journal since. */
export interface WorldStorage {
  openJournal(): RecordSink;
  /** Marks the moment of a snapshot, without waiting. `close` is for a journal that is not added to any more. */
  cut(journal: RecordSink, close: (ended: RecordSink) => Promise<void>): Cut;
  remove(): Promise<void>;
}

export interface Cut {
  /** Takes all that follows the snapshot. */
  readonly journal: RecordSink;
  addSnapshot(pieces: readonly Uint8Array[]): Promise<void>;
}

export interface RecordSink {
  /** The bytes since the latest cut. */
  readonly length: number;
  /** Throws if there cannot be so much space. */
  reserve(bytes: number): void;
  append(encoded: Uint8Array): void;
  /** Resolves when all that was appended will outlast a crash of this machine. */
  sync(): Promise<void>;
  close(syncs: boolean): Promise<void>;
}
