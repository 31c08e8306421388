// Reads one world's folder, and changes no file.
import { existsSync, readFileSync } from 'node:fs';
import { detailOf } from '../../core/errors.js';
import { SIMULATION_REVISION } from '../../sim/world/index.js';
import type { Context } from '../context.js';
import { LaterFormat } from '../release.js';
import type { TransferEntry } from './entries.js';
import { Playback } from './playback.js';
import { Damage, RecordReader } from './records.js';
import type { WorldFolder } from './world-folder.js';

/** The machine is short of something, which says nothing about the file. */
const SHORTAGES = new Set(['EMFILE', 'ENFILE', 'ENOMEM']);

export interface ReadWorld {
  readonly playback: Playback;
  readonly folder: WorldFolder;
  /** The last journal that counts, read as far as it can be. `folder` has its number. */
  readonly journal: RecordReader;
  /** The journals that were read ahead of it. */
  readonly earlier: readonly RecordReader[];
  /** That of the journal's head. Undefined if not even that reached the disk. */
  readonly revision: number | undefined;
  /** Snapshots that could not be read, so that an earlier one had to serve. */
  readonly passedOver: readonly Damage[];
}

/** Gives whatever `read` throws the name of the file, as a `Damage`, unless the fault is not the file's. */
export async function naming<Value>(path: string, read: () => Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Damage || SHORTAGES.has((error as NodeJS.ErrnoException).code ?? '')) throw error;
    if (error instanceof LaterFormat) throw new LaterFormat(error.code, `${path}: ${error.detail}`);
    throw new Damage(path, detailOf(error));
  }
}

/** Adds to `transfers` those that its journals hold. If it throws, the engine does not have the world. */
export async function readWorld(context: Context, folder: WorldFolder, transfers: TransferEntry[]): Promise<ReadWorld> {
  const passedOver: Damage[] = [];
  for (const number of folder.numbersOf('snapshot').reverse()) {
    const path = folder.pathOf(number, 'snapshot');
    const playback = await naming(path, async () => Playback.from(context, readFileSync(path))).catch((error) => {
      if (!(error instanceof Damage)) throw error;
      passedOver.push(error);
    });
    if (!playback) continue;
    try {
      return { playback, folder, passedOver, ...(await readJournals(playback, folder, number, transfers)) };
    } catch (error) {
      context.worlds.delete(playback.hosted.name);
      playback.hosted.dispose();
      throw passedOver[0] && error instanceof Damage ? passedOver[0] : error;
    }
  }
  throw passedOver[0] ?? new Damage(folder.path, 'it holds no snapshot');
}

/** Stops at the first damage. It throws unless that lies in what was never synced, which a power loss may have spoilt. */
async function readJournals(
  playback: Playback,
  folder: WorldFolder,
  first: number,
  transfers: TransferEntry[],
): Promise<Pick<ReadWorld, 'journal' | 'earlier' | 'revision'>> {
  const last = Math.max(first, ...folder.numbersOf('journal'));
  const earlier: RecordReader[] = [];
  for (let number = first; ; number++) {
    const journal = readerOf(folder, number);
    let revision: number | undefined;
    for (const entry of journal.entriesUpToDamage()) {
      if (entry.type === 'head') revision = entry.revision;
      if (entry.type === 'transfer') transfers.push(entry);
      await playback.applyOrStop(entry);
    }
    if (journal.hasLaterRecords && mayBeSyncedPast(journal, journal.end)) throw journal.damage();
    if (number < last && !journal.hasLaterRecords && followsOn(folder, number + 1, journal)) {
      earlier.push(journal);
      continue;
    }
    if (number < last && wasBegunOnDisk(folder, number + 1, last))
      throw new Damage(journal.path, `the record at byte ${journal.end} is damaged, and a later journal follows it`);
    folder.journalNumber = number;
    playback.setRevision(SIMULATION_REVISION);
    return { journal, earlier, revision };
  }
}

function readerOf(folder: WorldFolder, number: number): RecordReader {
  const path = folder.pathOf(number, 'journal');
  if (!existsSync(path)) throw new Damage(path, 'it is missing');
  return new RecordReader(path, 'journal');
}

/** Whether that journal begins where the one before it ends. One whose head is lost is judged when it is read. */
function followsOn(folder: WorldFolder, number: number, previous: RecordReader): boolean {
  const [head] = readerOf(folder, number).entriesUpToDamage();
  return head?.type === 'head' ? head.previousBytes === previous.end : !previous.isTorn;
}

/** A journal is synced only after the one before it, and before its own snapshot is written. */
function wasBegunOnDisk(folder: WorldFolder, first: number, last: number): boolean {
  if (folder.numbersOf('snapshot').some((number) => number >= first)) return true;
  for (let number = first; number <= last; number++) {
    const journal = readerOf(folder, number);
    for (const _ of journal.entriesUpToDamage());
    if (mayBeSyncedPast(journal, 0)) return true;
  }
  return false;
}

/** For a journal that has been read. The first format has no notes of what was synced. */
function mayBeSyncedPast(journal: RecordReader, byte: number): boolean {
  return journal.version === 1 || journal.syncedBytes > byte;
}
