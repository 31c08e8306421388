// Brings back what a data folder holds. Nothing in it is touched until all of it has been read.
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { CallError, messageOf } from '../../core/errors.js';
import type { Context } from '../context.js';
import { RELEASE } from '../release.js';
import { DataFolder } from './data-folder.js';
import type { TransferEntry } from './entries.js';
import { Journal } from './journal.js';
import { Playback } from './playback.js';
import { Damage, RecordReader, readSoleEntry } from './records.js';
import type { Store } from './store.js';
import { reloadMap } from './stored-map.js';
import type { WorldFolder } from './world-folder.js';

interface Recovered {
  readonly playback: Playback;
  readonly folder: WorldFolder;
  /** The last journal, read to its end. */
  readonly journal: RecordReader;
  readonly release: string;
  readonly entryCount: number;
}

export async function recover(context: Context, store: Store): Promise<void> {
  const { storage: folder } = store;
  if (!(folder instanceof DataFolder)) return;
  const startedAt = performance.now();
  const transfers: TransferEntry[] = [];
  const worlds: Recovered[] = [];
  context.receipts.restore(folder.storedReceipts());
  for (const path of folder.storedMaps())
    folder.mapFiles.set(await naming(path, () => reloadMap(context, readSoleEntry(path, 'stored map', 'map'))), path);
  for (const each of folder.storedWorlds())
    worlds.push(await naming(each.path, () => readWorld(context, each, transfers)));

  folder.tidy();
  for (const world of worlds) await resume(context, store, world, transfers);
  const milliseconds = Math.round(performance.now() - startedAt);
  context.log.info({ maps: folder.mapFiles.size, worlds: worlds.length, milliseconds }, 'read the data folder');
}

async function naming<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Damage) throw error;
    throw new Damage(path, error instanceof CallError ? error.detail : messageOf(error));
  }
}

async function readWorld(context: Context, folder: WorldFolder, transfers: TransferEntry[]): Promise<Recovered> {
  const first = folder.numbersOf('snapshot').at(-1);
  if (first === undefined) throw new Damage(folder.path, 'it holds no snapshot');
  const snapshot = folder.pathOf(first, 'snapshot');
  const playback = await naming(snapshot, () => Playback.from(context, readFileSync(snapshot)));
  const last = Math.max(first, ...folder.numbersOf('journal'));
  folder.journalNumber = last;
  let [release, entryCount] = [RELEASE.version, 0];
  let previous: RecordReader | undefined;
  for (let number = first; number <= last; number++) {
    const journal = new RecordReader(folder.pathOf(number, 'journal'), 'journal');
    if (!existsSync(journal.path)) throw new Damage(journal.path, 'it is missing');
    const entries = journal.entries();
    const { value: head } = entries.next();
    if (head?.type !== 'head') throw new Damage(journal.path, 'its first record is damaged or cut short');
    if (previous && previous.end !== head.previousBytes)
      throw new Damage(previous.path, `the record at byte ${previous.end} is damaged, and a later journal follows it`);
    release = head.release;
    const countBefore = entryCount;
    for (const entry of entries) {
      entryCount++;
      if (entry.type === 'transfer') transfers.push(entry);
      await playback.applyOrStop(entry);
    }
    if (release !== RELEASE.version && entryCount > countBefore)
      context.log.warn(
        { file: journal.path, release },
        'a journal of another release was applied; its world may differ',
      );
    previous = journal;
  }
  return { playback, folder, journal: previous as RecordReader, release, entryCount };
}

/** Makes the journal fit to be added to, and finishes what the crash cut short. */
async function resume(
  context: Context,
  store: Store,
  world: Recovered,
  transfers: readonly TransferEntry[],
): Promise<void> {
  const { playback, folder, journal, release } = world;
  const { hosted, openStep } = playback;
  if (journal.isTorn) context.log.warn({ file: journal.path, byte: journal.end }, 'a torn last record is dropped');
  truncateSync(journal.path, journal.end);
  if (release !== RELEASE.version) folder.beginJournal(journal.end);
  const kept = store.keep(hosted, folder);
  kept.isBehind = world.entryCount > 0;

  const isMissed = ({ from, to }: TransferEntry): boolean =>
    [from, to].some(({ id, transfers: count }) => id === hosted.id && count > hosted.transfers);
  if (hosted.isStopped || !(openStep || transfers.some(isMissed))) return;
  const file = folder.openJournal();
  hosted.journal = new Journal(store.ledger, { kept: file }, hosted.world.tick, Infinity);
  kept.isBehind = true;
  await playback.finishOpenStep();
  const countIn = ({ from, to }: TransferEntry): number => (from.id === hosted.id ? from : to).transfers;
  for (const missed of transfers.filter(isMissed).sort((first, second) => countIn(first) - countIn(second))) {
    const entry = { ...missed, tick: hosted.world.tick };
    await playback.applyOrStop(entry);
    hosted.journal.add(entry);
  }
  hosted.journal.write();
  hosted.journal = undefined;
  await store.ledger.close(file);
}
