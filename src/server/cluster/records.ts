// What the key-value store says, as JSON. A key is the kind, a dot, and the name as a token.
import type { Checked } from '../../protocol/calls.js';
import type { WorldInfo } from '../../protocol/worlds.js';

/** A node's lease on all its worlds. It lasts while the node writes it again and again. */
export interface NodeRecord {
  readonly name: string;
  readonly release: string;
  readonly leaseSeconds: number;
  readonly capacity: number;
  readonly agents: number;
  readonly busy: number;
  readonly memoryMegabytes: number;
  readonly state: 'up' | 'draining' | 'full';
}

export interface WorldRecord {
  /** Tells it from an earlier or later world of the same name. */
  readonly id: string;
  /** Its owner, or the node that is to take it next. */
  readonly node: string;
  /** Goes up each time that a node takes it. */
  readonly epoch: number;
  readonly mapDigest: string;
  /** Its object, and the last message of the journal that it includes. */
  readonly snapshot: { readonly object: string; readonly sequence: number };
  /** As of that snapshot. */
  readonly info: WorldInfo;
  /** Why the last try at restoring it failed. */
  readonly fault?: string;
}

export interface MapRecord {
  readonly digest: string;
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
