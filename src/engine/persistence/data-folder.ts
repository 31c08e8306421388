import { mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { SetAside } from '../../protocol/worlds.js';
import type { IdempotencyCache } from '../dispatch/idempotency.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { fileNameFor, numberOfFile, OWNER_ONLY, syncFolder, UNFINISHED, writeWhole } from './disk.js';
import type { Intent } from './entries.js';
import { lockFolder } from './folder-lock.js';
import { fileOf } from './records.js';
import { SetAsideFolder } from './set-aside.js';
import type { Storage } from './storage.js';
import type { StoredMap } from './stored-map.js';
import { removeUnfinished, WorldFolder } from './world-folder.js';

const PARTS = ['maps', 'worlds'] as const;
type Part = (typeof PARTS)[number];

const MAP_SUFFIX = '.mfmap';
const KEYS_FILE = 'request.keys';

/** Where each thing is in a data folder. What is there is what exists: there is no list to fall out of step. */
export class DataFolder implements Storage {
  readonly close: () => void;
  /** Recovery fills it too. */
  readonly mapFiles = new Map<LoadedMap, string>();
  readonly setAside: SetAsideFolder;
  private readonly path: string;
  private readonly syncs: boolean;
  private lastNumber: number;
  private savingKeys: Promise<unknown> = Promise.resolve();

  private constructor(path: string, syncs: boolean, unlock: () => void) {
    this.path = path;
    this.syncs = syncs;
    this.close = unlock;
    this.setAside = new SetAsideFolder(path);
    // What is set aside may be put back, so its numbers stay taken.
    const names = PARTS.flatMap((part) => readdirSync(join(path, part))).concat(
      this.setAside.list.map(({ name }) => name),
    );
    this.lastNumber = names.reduce((last, name) => Math.max(last, numberOfFile(name)), 0);
  }

  static async open(path: string, syncs: boolean): Promise<DataFolder> {
    try {
      for (const part of PARTS) mkdirSync(join(path, part), { recursive: true, mode: OWNER_ONLY.folder });
      if (syncs) await syncFolder(path);
    } catch (error) {
      throw new Error(`the data folder ${path} cannot be used: ${messageOf(error)}`);
    }
    return new DataFolder(path, syncs, await lockFolder(path));
  }

  /** In the order in which they were made. */
  storedMaps(): string[] {
    return this.pathsIn('maps').filter((path) => path.endsWith(MAP_SUFFIX));
  }

  storedWorlds(): WorldFolder[] {
    return this.pathsIn('worlds').map((path) => new WorldFolder(path, this.syncs));
  }

  get keysFile(): string {
    return join(this.path, KEYS_FILE);
  }

  listSetAside(): SetAside[] {
    return this.setAside.list;
  }

  tidy(): void {
    for (const part of PARTS) removeUnfinished(join(this.path, part));
    for (const { path } of this.storedWorlds()) removeUnfinished(path);
  }

  async addMap(map: LoadedMap): Promise<void> {
    if (this.mapFiles.has(map)) return;
    await this.writeMap(map, this.newPath('maps', map.name) + MAP_SUFFIX);
  }

  async replaceMap(old: LoadedMap, map: LoadedMap): Promise<void> {
    const path = this.mapFiles.get(old) as string;
    this.mapFiles.delete(old);
    await this.writeMap(map, path);
  }

  async removeMap(map: LoadedMap): Promise<void> {
    const path = this.mapFiles.get(map);
    if (path === undefined) return;
    await rm(path, { force: true });
    this.mapFiles.delete(map);
    if (this.syncs) await syncFolder(join(this.path, 'maps'));
  }

  async addWorld({ name }: HostedWorld, snapshot: Uint8Array): Promise<WorldFolder> {
    const folder = new WorldFolder(this.newPath('worlds', name), this.syncs);
    await folder.create(snapshot);
    return folder;
  }

  saveIdempotencyCache(cache: IdempotencyCache, intents: Iterable<Intent>): Promise<unknown> {
    const save = (): Promise<void> => {
      const keys = fileOf('list of request keys', [
        { type: 'receipts', receipts: cache.save(), intents: [...intents] },
      ]);
      // It may take the spare space, since a keyed `world.destroy` is how a full disk is emptied.
      return writeWhole(this.keysFile, keys, this.syncs, { keepsSpare: false });
    };
    this.savingKeys = this.savingKeys.then(save, save);
    return this.savingKeys;
  }

  private async writeMap(map: LoadedMap, path: string): Promise<void> {
    await writeWhole(path, fileOf('stored map', [map.stored as StoredMap]), this.syncs);
    this.mapFiles.set(map, path);
  }

  private newPath(part: Part, name: string): string {
    return join(this.path, part, fileNameFor(++this.lastNumber, name));
  }

  private pathsIn(part: Part): string[] {
    return readdirSync(join(this.path, part))
      .filter((name) => numberOfFile(name) > 0 && !name.endsWith(UNFINISHED))
      .sort((first, second) => numberOfFile(first) - numberOfFile(second))
      .map((name) => join(this.path, part, name));
  }
}
