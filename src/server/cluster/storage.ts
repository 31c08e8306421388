import { createHash } from 'node:crypto';
import { canonical } from '../../engine/canonical.js';
import type { HostedWorld } from '../../engine/hosted-world.js';
import type { LoadedMap } from '../../engine/loaded-map.js';
import { nameTaken, unknownName } from '../../engine/registry.js';
import type { Storage } from '../../engine/store/storage.js';
import type { StoredMap } from '../../engine/store/stored-map.js';
import { encode } from '../../protocol/codec.js';
import type { Commons } from './commons.js';
import { putObject } from './objects.js';
import { StoredWorld } from './stored-world.js';

/** A map's source, and the result of loading it. Neither holds its name. */
export function objectsOfMap(digest: string): { source: string; info: string } {
  return { source: `map-${digest}`, info: `info-${digest}` };
}

/** What a data folder is to a server alone. */
export class NatsStorage implements Storage {
  /** Of the maps that are stored. */
  readonly digests = new WeakMap<LoadedMap, string>();
  private readonly commons: Commons;

  constructor(commons: Commons) {
    this.commons = commons;
  }

  async addMap(map: LoadedMap): Promise<void> {
    if (this.digests.has(map)) return;
    const { resources, directory } = this.commons;
    const stored = map.stored as StoredMap;
    const source = encode({ ...stored, params: canonical({ ...stored.params, name: undefined }) });
    const digest = createHash('sha256').update(source).digest('hex');
    // An object that no record names may be there too, but the janitor may be about to remove it.
    if (![...directory.all('map').values()].some(({ value }) => value.digest === digest)) {
      await putObject(resources, objectsOfMap(digest).source, source);
      await putObject(resources, objectsOfMap(digest).info, encode({ ...map.describe(), name: undefined }));
    }
    this.digests.set(map, digest);
    if (!(await directory.create('map', map.name, { digest }))) throw nameTaken('map', map.name);
  }

  async removeMap({ name }: Pick<LoadedMap, 'name'>): Promise<void> {
    if (!(await this.commons.directory.remove('map', name))) throw unknownName('map', name);
  }

  addWorld(hosted: HostedWorld, snapshot: Uint8Array): Promise<StoredWorld> {
    return StoredWorld.create(this.commons, hosted, this.digests.get(hosted.map) as string, snapshot);
  }
}
