import { createHash } from 'node:crypto';
import { canonical } from '../../core/canonical.js';
import {
  type ClusterStorage,
  type MapPort,
  nameTaken,
  type StoredMap,
  unknownName,
  type WorldPort,
} from '../../engine/cluster-port/index.js';
import { encode } from '../../protocol/codec.js';
import type { ClusterContext } from '../context.js';
import { keyOf } from './directory.js';
import { hasWholeObject, putObject } from './objects.js';
import type { CreatorKey } from './records.js';
import { StoredWorld } from './stored-world.js';

/** A map's source, and the result of loading it. Neither holds its name. */
export function objectsOfMap(digest: string): { source: string; info: string } {
  return { source: `map-${digest}`, info: `info-${digest}` };
}

/** The built form of a map that release 0.1.0 stored as its files. The first node to need it builds it. */
export function builtMapObjectOf(digest: string): string {
  return `ground-${digest}`;
}

/** The engine's storage in a cluster, in place of a standalone server's data folder. */
export class NatsStorage implements ClusterStorage {
  /** Of the maps that are stored. */
  readonly digests = new WeakMap<MapPort, string>();
  private readonly cluster: ClusterContext;
  /** By the key of the record that each is about to make. */
  private readonly creatorKeys = new Map<string, CreatorKey>();

  constructor(cluster: ClusterContext) {
    this.cluster = cluster;
  }

  /** The record that `make` stores under that name carries the creator's key. One call at a time may be making a name. */
  async withCreatorKey<Value>(
    creatorKey: CreatorKey | undefined,
    kind: 'map' | 'world',
    name: string,
    make: () => Promise<Value>,
  ): Promise<Value> {
    if (creatorKey) this.creatorKeys.set(keyOf(kind, name), creatorKey);
    return make().finally(() => this.creatorKeys.delete(keyOf(kind, name)));
  }

  async hasWholeMap(digest: string): Promise<boolean> {
    const objects = Object.values(objectsOfMap(digest));
    return !(await Promise.all(objects.map((name) => hasWholeObject(this.cluster.resources, name)))).includes(false);
  }

  async addMap(map: MapPort): Promise<void> {
    if (this.digests.has(map)) return;
    const digest = await this.uploadMap(map);
    this.digests.set(map, digest);
    const madeBy = this.creatorKeys.get(keyOf('map', map.name));
    if (!(await this.cluster.directory.create('map', map.name, { digest, madeBy }))) throw nameTaken('map', map.name);
  }

  /** Stores a map's objects, and resolves with its digest. The janitor removes them unless a record comes to name it. */
  async uploadMap(map: MapPort): Promise<string> {
    const { resources, directory } = this.cluster;
    const stored = map.stored as StoredMap;
    const source = encode({ ...stored, params: canonical({ ...stored.params, name: undefined }) });
    const digest = createHash('sha256').update(source).digest('hex');
    // An object that no record names may be there too, but the janitor may be about to remove it.
    const isNamed = [...directory.all('map').values()].some(({ value }) => value.digest === digest);
    if (!isNamed || !(await this.hasWholeMap(digest))) {
      await putObject(resources, objectsOfMap(digest).source, source);
      await putObject(resources, objectsOfMap(digest).info, encode({ ...map.describe(), name: undefined }));
    }
    return digest;
  }

  async removeMap({ name }: MapPort): Promise<void> {
    if (!(await this.cluster.directory.remove('map', name))) throw unknownName('map', name);
  }

  addWorld(hosted: WorldPort, snapshot: Uint8Array): Promise<StoredWorld> {
    const creatorKey = this.creatorKeys.get(keyOf('world', hosted.name));
    return StoredWorld.create(this.cluster, hosted, this.digests.get(hosted.map) as string, snapshot, creatorKey);
  }
}
