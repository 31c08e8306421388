// What the key-value store says, as JSON. A key is the kind, a dot, and the name as a token.
import type { Arrival, IdempotencyKey } from '../../engine/cluster-port/index.js';
import type { Checked } from '../../protocol/calls.js';
import type { WorldInfo } from '../../protocol/worlds.js';

/** What decides the world that a node makes from given calls. */
export interface NodeVersion {
  /** Of the simulation. */
  readonly revision: number;
  readonly settingsVersion: number;
  /** What a new world takes from its node. The profiles are a digest. */
  readonly settings?: { readonly profiles: string; readonly routeBudget: number };
}

/** A node's lease on all its worlds. It lasts while the node writes it again and again. */
export interface NodeRecord {
  readonly name: string;
  readonly release: string;
  /** A node of release 0.1.0 has none. */
  readonly version?: NodeVersion;
  readonly leaseSeconds: number;
  readonly capacity: number;
  readonly agents: number;
  readonly busy: number;
  readonly memoryMegabytes: number;
  readonly state: 'up' | 'draining' | 'full';
}

/** Release 0.1.0 wrote only the first two fields. */
export interface SnapshotRecord {
  readonly object: string;
  /** Of the last message of the journal that it includes. */
  readonly sequence: number;
  /** Of the owner that wrote that message. */
  readonly epoch?: number;
  /** The world's departures up to this number have ended. */
  readonly transfers?: number;
  /** In milliseconds since 1970. */
  readonly storedAt?: number;
}

/** The idempotent call that created a map or a world: the hash of its request key, and the digest of the call. */
export type CreatorKey = IdempotencyKey;

export interface WorldRecord {
  /** Tells it from an earlier or later world of the same name. */
  readonly id: string;
  /** Its owner, or the node that is to take it next. */
  readonly node: string;
  /** Goes up each time that a node takes it. */
  readonly epoch: number;
  readonly mapDigest: string;
  readonly snapshot: SnapshotRecord;
  /** As of that snapshot. */
  readonly info: WorldInfo;
  /** Snapshots to fall back on, oldest first. The journal is kept from the first of them. */
  readonly earlier?: readonly SnapshotRecord[];
  /** The transfers that it turned away while it could not write to its journal: the latest of each other world. */
  readonly refusals?: readonly Arrival[];
  readonly madeBy?: CreatorKey & { readonly tick: number };
  /** Why the last try at restoring it failed. */
  readonly fault?: string;
}

/** Whether nobody can have served a world since its record was `failed`. */
export function isStillFailed({ id, epoch, fault }: WorldRecord, failed: WorldRecord): boolean {
  return id === failed.id && epoch === failed.epoch && fault !== undefined;
}

export interface MapRecord {
  readonly digest: string;
  readonly madeBy?: CreatorKey;
}

/** A stream that is published to a subject, by whichever node owns its world. */
export interface StreamRecord {
  readonly worldId: string;
  readonly params: Checked<'subscribe'>;
}

/** The startup calls that a node has begun and not finished. */
export interface StartupRecord {
  readonly id: string;
  readonly node: string;
  readonly made: readonly { readonly kind: 'map' | 'world'; readonly name: string }[];
}

export interface Records {
  node: NodeRecord;
  world: WorldRecord;
  map: MapRecord;
  stream: StreamRecord;
  startup: StartupRecord;
}

export type Kind = keyof Records;
