// Brings back what a data folder holds. Nothing in it is touched until all of it has been read.
import { existsSync, truncateSync } from 'node:fs';
import { basename } from 'node:path';
import { SIMULATION_REVISION } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import { DataFolder } from './data-folder.js';
import type { TransferEntry } from './entries.js';
import { resolveIntents } from './intents.js';
import { Journal } from './journal.js';
import { naming, type ReadWorld, readWorld } from './read-world.js';
import { Damage, readSoleEntry } from './records.js';
import type { Store } from './store.js';
import { needsMigration, reloadMap } from './stored-map.js';

export async function recover(context: Context, store: Store): Promise<void> {
  const { storage: data } = store;
  if (!(data instanceof DataFolder)) return;
  const { idempotencyCache, log } = context;
  const startedAt = performance.now();
  const transfers: TransferEntry[] = [];
  const worlds: ReadWorld[] = [];
  const migrated: LoadedMap[] = [];
  const unreadable = new Map<string, string>();
  const orSetAside = <Value>(path: string, read: () => Promise<Value>): Promise<Value | undefined> =>
    naming(path, read).catch((error) => {
      if (!(error instanceof Damage)) throw error;
      unreadable.set(path, error.message);
      return undefined;
    });

  const { keysFile } = data;
  const keys = await orSetAside(keysFile, async () =>
    existsSync(keysFile) ? readSoleEntry(keysFile, 'list of request keys', 'receipts') : undefined,
  );
  for (const path of data.storedMaps()) {
    await orSetAside(path, async () => {
      const stored = readSoleEntry(path, 'stored map', 'map');
      const map = await reloadMap(context, stored);
      data.mapFiles.set(map, path);
      if (needsMigration(stored)) migrated.push(map);
    });
  }
  for (const folder of data.storedWorlds())
    await orSetAside(folder.path, async () => worlds.push(await readWorld(context, folder, transfers)));

  data.tidy();
  for (const [path, reason] of unreadable) {
    data.setAside.move(path, reason);
    log.error({ name: basename(path), reason }, 'something in the data folder cannot be read, and is set aside');
  }
  for (const map of migrated) {
    await data.replaceMap(map, map);
    log.warn({ map: map.name }, 'a map that was stored as its source was built again, and is now stored as built');
  }
  idempotencyCache.restore(keys?.receipts ?? []);
  if (keys?.intents.length) {
    resolveIntents(context, keys.intents);
    await data.saveIdempotencyCache(idempotencyCache, []);
  }
  for (const world of worlds) {
    await repairFolder(context, data, world);
    await resume(store, world, transfers);
  }
  const milliseconds = Math.round(performance.now() - startedAt);
  log.info({ maps: data.mapFiles.size, worlds: worlds.length, milliseconds }, 'read the data folder');
}

/** Makes the journal fit to be added to. Whatever whole record it drops is kept in a copy. */
async function repairFolder({ log }: Context, { setAside }: DataFolder, world: ReadWorld): Promise<void> {
  const { folder, journal, earlier, revision, passedOver } = world;
  const nameOf = (path: string): string => `${basename(folder.path)}.${basename(path)}`;
  for (const { path, message } of passedOver) {
    setAside.move(path, message, nameOf(path));
    log.error({ reason: message }, 'a snapshot is set aside; the one before it and the journals gave the same world');
  }
  const later = folder.numbersOf('journal').filter((number) => number > folder.journalNumber);
  const reason = `${journal.path}: from byte ${journal.end} on it was never synced, and is damaged`;
  for (const path of later.reverse().map((number) => folder.pathOf(number, 'journal')))
    setAside.move(path, reason, nameOf(path));
  if (journal.hasLaterRecords) setAside.copy(journal.path, reason, nameOf(journal.path));
  if (journal.hasLaterRecords || later.length > 0) log.error({ reason }, 'the end of a journal is dropped');
  else if (journal.isTorn) log.warn({ file: journal.path, byte: journal.end }, 'a torn last record is dropped');
  for (const { path, end } of earlier) await folder.seal(path, end);
  if (revision === undefined) return folder.renewJournal();
  truncateSync(journal.path, journal.end);
  if (revision !== SIMULATION_REVISION) await folder.beginJournal();
}

/** Finishes what the crash cut short. */
async function resume(store: Store, { playback, folder }: ReadWorld, transfers: TransferEntry[]): Promise<void> {
  const { hosted, openStep } = playback;
  const checkpointer = store.addCheckpointer(hosted, folder);
  checkpointer.isSnapshotOwed = playback.isDirty;

  const isMissed = ({ from, to }: TransferEntry): boolean =>
    [from, to].some(({ id, transfers: count }) => id === hosted.id && count > hosted.transfers);
  if (hosted.isStopped || !(openStep || transfers.some(isMissed))) return;
  const file = folder.openJournal();
  hosted.journal = new Journal(store.groupCommit, { durable: file }, hosted, Infinity);
  checkpointer.isSnapshotOwed = true;
  await playback.finishOpenStep();
  const countIn = ({ from, to }: TransferEntry): number => (from.id === hosted.id ? from : to).transfers;
  for (const missed of transfers.filter(isMissed).sort((first, second) => countIn(first) - countIn(second))) {
    const entry = { ...missed, tick: hosted.world.tick, results: undefined };
    await playback.applyOrStop(entry);
    hosted.journal.add(entry);
  }
  hosted.journal.write();
  hosted.journal = undefined;
  await store.groupCommit.close(file);
}
