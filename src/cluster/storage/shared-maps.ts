import { messageOf, quote, quoteAll } from '../../core/errors.js';
import {
  CallQueues,
  type EnginePort,
  type MapPort,
  nameTaken,
  needsMigration,
  requireUnused,
  storedMap,
  unknownName,
} from '../../engine/cluster-port/index.js';
import type { Checked, Result } from '../../protocol/calls.js';
import { decode, encode } from '../../protocol/codec.js';
import type { MapInfo } from '../../protocol/maps.js';
import type { ClusterContext } from '../context.js';
import { hasCode, unavailable } from '../failures.js';
import { completeKey, type IdempotentCall } from '../routing/idempotent-call.js';
import { getObject, hasWholeObject, putObject } from './objects.js';
import type { MapRecord } from './records.js';
import { builtMapObjectOf, type NatsStorage, objectsOfMap } from './storage.js';

/** Enough to act on, in a message of one line. */
const MAX_NAMED_WORLDS = 20;

/** The cluster's maps. A node fetches and indexes one when it first needs it. */
export class SharedMaps {
  private readonly cluster: ClusterContext;
  private readonly engine: EnginePort;
  private readonly storage: NatsStorage;
  /** How many calls are between fetching a map and making a world on it. */
  private users = 0;
  /** Apart from the engine's, which the load itself takes. */
  private readonly loads = new CallQueues();

  constructor(cluster: ClusterContext, engine: EnginePort, storage: NatsStorage) {
    this.cluster = cluster;
    this.engine = engine;
    this.storage = storage;
  }

  /** It replaces a map of which NATS has lost a part. From the same file, that brings back the worlds that need it. */
  async load(params: Checked<'map.load'>, idempotent: IdempotentCall | undefined): Promise<unknown> {
    const { directory } = this.cluster;
    const { name } = params;
    const load = async (): Promise<unknown> => {
      const known = await directory.read('map', name);
      if (known && (await this.storage.hasWholeMap(known.value.digest))) throw nameTaken('map', name);
      await this.engine.inMapQueue(name, () => this.dropOutdated(name, undefined));
      if (known) await directory.replace('map', name, known.revision, undefined);
      const creatorKey = await idempotent?.beginCreate(name);
      const result = await this.storage.withCreatorKey(creatorKey, 'map', name, async () =>
        this.engine.call('map.load', params),
      );
      await directory.catchUp();
      return result;
    };
    return this.loads.inMap(name, () => this.inUse(load));
  }

  /**
   * Loads a startup map anew if its file or params were edited, and throws if it has worlds. One compare-and-set puts the
   * new map in place, so a crash or a failed load leaves the old one.
   */
  async renew(params: Checked<'map.load'>): Promise<void> {
    const { directory } = this.cluster;
    const { engine } = this;
    const { name } = params;
    const known = await directory.read('map', name);
    if (known === undefined) throw unknownName('map', name);
    const isEdited = await this.with(name, known.value.digest, () => engine.hasSourceChanged(params)).catch((error) =>
      this.noteUnreadable(name, error),
    );
    if (!isEdited) return;
    await this.requireNoWorldsOnEdited(name);
    const digest = await this.storage.uploadMap(await engine.buildMap(params));
    await this.completeKey(name);
    // Again, since a bake may take minutes.
    await this.requireNoWorldsOnEdited(name);
    if (!(await directory.replace('map', name, known.revision, { digest })))
      throw new Error(`a client unloaded map ${quote(name)} while it was being loaded anew`);
    engine.log.warn({ map: name }, "a startup map's source has changed, so it was loaded anew");
  }

  /** A map that cannot be read is left out. */
  async list(): Promise<Result<'map.list'>> {
    const { directory } = this.cluster;
    await directory.catchUp();
    const maps = Array.from(directory.all('map'), async ([name, { value }]) => {
      const info = await this.infoOf(name, value);
      return info ? [{ ...info, worlds: this.worldsOn(name) }] : [];
    });
    return { maps: (await Promise.all(maps)).flat() };
  }

  async unload(name: string, idempotent: IdempotentCall | undefined): Promise<Result<'map.unload'>> {
    if (this.engine.cancelLoad(name)) return {};
    const { directory } = this.cluster;
    // A map's record is written only once, so its revision tells it from a later map of that name.
    const present = (await directory.read('map', name))?.revision;
    const revision = idempotent ? await idempotent.pinTarget(present) : present;
    if (revision === undefined) throw unknownName('map', name);
    if (revision !== present) return {};
    await directory.catchUp();
    requireUnused(name, this.worldsOn(name));
    await this.completeKey(name);
    await directory.replace('map', name, revision, undefined);
    return {};
  }

  async completeKey(name: string): Promise<void> {
    const record = (await this.cluster.directory.read('map', name))?.value;
    if (record?.madeBy) await completeKey(this.cluster.resources, record.madeBy, () => this.infoOf(name, record));
  }

  async digestOf(name: string): Promise<string> {
    const known = await this.cluster.directory.read('map', name);
    if (known === undefined) throw unknownName('map', name);
    return known.value.digest;
  }

  /** Runs `use` with the map loaded on this node. */
  with<Value>(name: string, digest: string, use: (map: MapPort) => Value | Promise<Value>): Promise<Value> {
    return this.inUse(async () => use(await this.engine.inMapQueue(name, () => this.fetch(name, digest))));
  }

  /** Frees the maps that have been unloaded from the cluster. */
  prune(): void {
    for (const map of this.users === 0 ? this.engine.unusedMaps() : []) {
      const isCurrent = this.cluster.directory.find('map', map.name)?.digest === this.storage.digests.get(map);
      if (!isCurrent) this.engine.dropMap(map.name);
    }
  }

  private async infoOf(name: string, { digest }: MapRecord): Promise<MapInfo | undefined> {
    try {
      return { ...(decode(await getObject(this.cluster.resources, objectsOfMap(digest).info)) as MapInfo), name };
    } catch (error) {
      return this.noteUnreadable(name, error);
    }
  }

  private noteUnreadable(name: string, error: unknown): undefined {
    // A node that is stopping answers `busy`, which is no fault of the map.
    if (hasCode(error, 'unavailable', 'busy')) throw error;
    this.engine.log.error({ map: name, reason: messageOf(error) }, 'a map cannot be read; load it again');
  }

  /** Its worlds may be running on other nodes, which this one cannot stop and remap as one change. */
  private async requireNoWorldsOnEdited(name: string): Promise<void> {
    await this.cluster.directory.catchUp();
    const worlds = this.worldsOn(name).sort();
    if (worlds.length === 0) return;
    const more = worlds.length > MAX_NAMED_WORLDS ? ` and ${worlds.length - MAX_NAMED_WORLDS} more` : '';
    throw new Error(
      `the file or params of map ${quote(name)} have changed, and the cluster has worlds on the stored map: ` +
        `${quoteAll(worlds.slice(0, MAX_NAMED_WORLDS))}${more}. Undo the edit, or give the edited map a new name. ` +
        'To carry the worlds over, first use a running node to snapshot and destroy them, unload the map, ' +
        'load the edited one, and restore them with remap: true',
    );
  }

  private async inUse<Value>(use: () => Promise<Value>): Promise<Value> {
    this.users++;
    return use().finally(() => this.users--);
  }

  private async fetch(name: string, digest: string): Promise<MapPort> {
    this.dropOutdated(name, digest);
    const known = this.engine.findMap(name);
    if (known) return known;
    const { resources } = this.cluster;
    const built = builtMapObjectOf(digest);
    const object = (await hasWholeObject(resources, built)) ? built : objectsOfMap(digest).source;
    const stored = storedMap.parse(decode(await getObject(resources, object)));
    return this.engine.restoreMap({ ...stored, params: { ...stored.params, name } }, async (map) => {
      // Beside its files, which older nodes still need. If this fails, the next node builds it again.
      if (needsMigration(stored)) await putObject(resources, built, encode(map.stored)).catch(() => {});
      this.storage.digests.set(map, digest);
    });
  }

  private dropOutdated(name: string, digest: string | undefined): void {
    const { engine } = this;
    const map = engine.findMap(name);
    if (map === undefined || (digest !== undefined && this.storage.digests.get(map) === digest)) return;
    if (!engine.unusedMaps().includes(map))
      throw unavailable(`this node still has a world on an earlier map ${quote(name)}`);
    engine.dropMap(name);
  }

  private worldsOn(map: string): string[] {
    return [...this.cluster.directory.all('world')].flatMap(([world, { value }]) =>
      value.info.map === map ? world : [],
    );
  }
}
