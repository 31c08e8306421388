import { setTimeout as sleep } from 'node:timers/promises';
import type { KvEntry } from '@nats-io/kv';
import { unavailable, winsCompareAndSet } from '../failures.js';
import { nameOf, tokenOf } from '../name-tokens.js';
import type { Kind, Records } from './records.js';
import type { Resources } from './resources.js';

const CATCH_UP = { tries: 400, milliseconds: 5 };

export interface Versioned<Value> {
  readonly value: Value;
  readonly revision: number;
  /** When this node learnt of it. */
  readonly seenAt: number;
}

type Tables = { [Each in Kind]: Map<string, Versioned<Records[Each]>> };

interface Cache {
  readonly tables: Tables;
  readonly deletions: Map<string, number>;
}

/** The cluster's records: a copy that follows the store a little behind, and reads and writes that go to the store itself. */
export class Directory {
  /** The copy holds every change up to this one. */
  revision = 0;
  onChange: (kind: Kind, name: string) => void = () => {};
  private readonly resources: Resources;
  private cache = emptyCache();
  private watch: { stop(): void } | undefined;

  constructor(resources: Resources) {
    this.resources = resources;
  }

  find<Each extends Kind>(kind: Each, name: string): Records[Each] | undefined {
    return this.cache.tables[kind].get(name)?.value;
  }

  all<Each extends Kind>(kind: Each): ReadonlyMap<string, Versioned<Records[Each]>> {
    return this.cache.tables[kind];
  }

  /** The revisions of the marks that deleted records have left, by key. */
  get deletions(): ReadonlyMap<string, number> {
    return this.cache.deletions;
  }

  /** Reads everything anew, and then follows. The old copy serves until the new one is whole. */
  async follow(): Promise<void> {
    const { nats, records } = this.resources;
    const entries = await nats.guard(() => records.watch());
    const last = await this.lastRevision().catch((error) => {
      entries.stop();
      throw error;
    });
    this.stop();
    this.watch = entries;
    const cache = emptyCache();
    const take = async (): Promise<void> => {
      for await (const entry of entries) {
        if (this.watch !== entries) return;
        const change = apply(cache, entry);
        // NATS 2.9 never counts down to 0 if a record is written again while the watch begins.
        if (entry.delta === 0 || entry.revision >= last) this.cache = cache;
        if (this.cache !== cache) continue;
        this.revision = entry.revision;
        if (change) this.onChange(...change);
      }
    };
    // The lease notices a watch that has ended, as it does one that only falls silent.
    take().catch(() => {});
  }

  stop(): void {
    this.watch?.stop();
    this.watch = undefined;
  }

  /** After it, the copy holds all that was written before it was called. */
  async catchUp(): Promise<void> {
    const last = await this.lastRevision();
    for (let tries = 0; this.revision < last; tries++) {
      if (tries === CATCH_UP.tries) throw unavailable("this node is behind the cluster's records");
      await sleep(CATCH_UP.milliseconds);
    }
  }

  async read<Each extends Kind>(kind: Each, name: string): Promise<Versioned<Records[Each]> | undefined> {
    const { nats, records } = this.resources;
    const entry = await nats.guard(() => records.get(keyOf(kind, name)));
    return entry?.operation === 'PUT' ? versionedOf(entry) : undefined;
  }

  /** Resolves with whether the name was free. */
  create<Each extends Kind>(kind: Each, name: string, value: Records[Each]): Promise<boolean> {
    const { nats, records } = this.resources;
    return nats.guard(() => winsCompareAndSet(records.create(keyOf(kind, name), JSON.stringify(value))));
  }

  /** Resolves with whether the record was still at that revision. With no value it is deleted. */
  replace<Each extends Kind>(
    kind: Each,
    name: string,
    previousSeq: number,
    value: Records[Each] | undefined,
  ): Promise<boolean> {
    const { nats, records } = this.resources;
    const [key, options] = [keyOf(kind, name), { previousSeq }];
    return nats.guard(() =>
      winsCompareAndSet(value ? records.put(key, JSON.stringify(value), options) : records.delete(key, options)),
    );
  }

  /** Replaces the record if it is there and `applies`, however others write meanwhile. Resolves with what it replaced. */
  async change<Each extends Kind>(
    kind: Each,
    name: string,
    applies: (present: Records[Each]) => boolean,
    next: (present: Records[Each]) => Records[Each] | undefined,
  ): Promise<Records[Each] | undefined> {
    for (;;) {
      const known = await this.read(kind, name);
      if (known === undefined || !applies(known.value)) return undefined;
      if (await this.replace(kind, name, known.revision, next(known.value))) return known.value;
    }
  }

  remove<Each extends Kind>(
    kind: Each,
    name: string,
    applies: (present: Records[Each]) => boolean = () => true,
  ): Promise<Records[Each] | undefined> {
    return this.change(kind, name, applies, () => undefined);
  }

  private async lastRevision(): Promise<number> {
    const { nats, streams, names } = this.resources;
    return (await nats.guard(() => streams.info(`KV_${names.records}`))).state.last_seq;
  }
}

export function keyOf(kind: Kind, name: string): string {
  return `${kind}.${tokenOf(name)}`;
}

function emptyCache(): Cache {
  return {
    tables: { node: new Map(), world: new Map(), map: new Map(), stream: new Map(), startup: new Map() },
    deletions: new Map(),
  };
}

function versionedOf<Value>(entry: KvEntry): Versioned<Value> {
  return { value: entry.json(), revision: entry.revision, seenAt: performance.now() };
}

function apply({ tables, deletions }: Cache, entry: KvEntry): [Kind, string] | undefined {
  const [kind, token] = entry.key.split('.') as [Kind, string | undefined];
  if (token === undefined || !Object.hasOwn(tables, kind)) return undefined;
  const name = nameOf(token);
  if (entry.operation === 'PUT') {
    tables[kind].set(name, versionedOf<never>(entry));
    deletions.delete(entry.key);
  } else {
    tables[kind].delete(name);
    deletions.set(entry.key, entry.revision);
  }
  return [kind, name];
}
