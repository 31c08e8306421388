import { messageOf, quote } from '../../core/errors.js';
import { CallQueues } from '../../engine/dispatch/call-queues.js';
import type { Engine } from '../../engine/engine.js';
import { cancelLoad, dropMap, requireUnused } from '../../engine/handlers/maps.js';
import type { LoadedMap } from '../../engine/hosting/loaded-map.js';
import { nameTaken, unknownName } from '../../engine/hosting/registry.js';
import { needsMigration, reloadMap, storedMap } from '../../engine/persistence/stored-map.js';
import type { Checked, Result } from '../../protocol/calls.js';
import { decode, encode } from '../../protocol/codec.js';
import type { MapInfo } from '../../protocol/maps.js';
import type { ClusterContext } from '../context.js';
import { isUnavailable, unavailable } from '../failures.js';
import { completeKey, type IdempotentCall } from '../routing/idempotent-call.js';
import { getObject, hasWholeObject, putObject } from './objects.js';
import type { MapRecord } from './records.js';
import { builtMapObjectOf, type NatsStorage, objectsOfMap } from './storage.js';

/** The cluster's maps. A node fetches and indexes one when it first needs it. */
export class SharedMaps {
  private readonly cluster: ClusterContext;
  private readonly engine: Engine;
  private readonly storage: NatsStorage;
  /** How many calls are between fetching a map and making a world on it. */
  private users = 0;
  /** Apart from the engine's, which the load itself takes. */
  private readonly loads = new CallQueues();

  constructor(cluster: ClusterContext, engine: Engine, storage: NatsStorage) {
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
      await this.inLane(name, () => this.dropOutdated(name, undefined));
      if (known) await directory.replace('map', name, known.revision, undefined);
      const maker = await idempotent?.beginCreate(name);
      const result = await this.storage.withCreatorKey(maker, 'map', name, async () =>
        this.engine.call('map.load', params),
      );
      await directory.catchUp();
      return result;
    };
    return this.loads.inMap(name, () => this.inUse(load));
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
    if (cancelLoad(this.engine.context, name)) return {};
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
  with<Value>(name: string, digest: string, use: (map: LoadedMap) => Value | Promise<Value>): Promise<Value> {
    return this.inUse(async () => use(await this.inLane(name, () => this.fetch(name, digest))));
  }

  /** Frees the maps that have been unloaded from the cluster. */
  prune(): void {
    const { maps, worlds } = this.engine.context;
    for (const map of this.users === 0 ? maps.all() : []) {
      const isCurrent = this.cluster.directory.find('map', map.name)?.digest === this.storage.digests.get(map);
      if (!isCurrent && !worlds.all().some((hosted) => hosted.map === map)) dropMap(this.engine.context, map);
    }
  }

  private async infoOf(name: string, { digest }: MapRecord): Promise<MapInfo | undefined> {
    try {
      return { ...(decode(await getObject(this.cluster.resources, objectsOfMap(digest).info)) as MapInfo), name };
    } catch (error) {
      if (isUnavailable(error)) throw error;
      this.engine.context.log.error({ map: name, reason: messageOf(error) }, 'a map cannot be read; load it again');
      return undefined;
    }
  }

  private async inUse<Value>(use: () => Promise<Value>): Promise<Value> {
    this.users++;
    return use().finally(() => this.users--);
  }

  private async inLane<Value>(name: string, task: () => Value | Promise<Value>): Promise<Value> {
    return this.engine.context.queues.inMap(name, task);
  }

  private async fetch(name: string, digest: string): Promise<LoadedMap> {
    const { context } = this.engine;
    this.dropOutdated(name, digest);
    const known = context.maps.find(name);
    if (known) return known;
    const { resources } = this.cluster;
    const built = builtMapObjectOf(digest);
    const object = (await hasWholeObject(resources, built)) ? built : objectsOfMap(digest).source;
    const stored = storedMap.parse(decode(await getObject(resources, object)));
    const map = await reloadMap(context, { ...stored, params: { ...stored.params, name } });
    // Beside its files, which older nodes still need. If this fails, the next node builds it again.
    if (needsMigration(stored)) await putObject(resources, built, encode(map.stored)).catch(() => {});
    this.storage.digests.set(map, digest);
    await context.store?.addMap(map);
    return map;
  }

  private dropOutdated(name: string, digest: string | undefined): void {
    const { context } = this.engine;
    const map = context.maps.find(name);
    if (map === undefined || (digest !== undefined && this.storage.digests.get(map) === digest)) return;
    if (context.worlds.all().some((hosted) => hosted.map === map))
      throw unavailable(`this node still has a world on an earlier map ${quote(name)}`);
    dropMap(context, map);
  }

  private worldsOn(map: string): string[] {
    return [...this.cluster.directory.all('world')].flatMap(([world, { value }]) =>
      value.info.map === map ? world : [],
    );
  }
}
