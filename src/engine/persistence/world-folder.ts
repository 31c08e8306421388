import { readdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ascending } from '../../core/lists.js';
import { move, numberOfFile, OWNER_ONLY, requireDiskSpace, UNFINISHED, writeWhole } from './disk.js';
import { headEntry } from './entries.js';
import { RecordFile } from './record-file.js';
import { fileOf } from './records.js';
import type { Cut, RecordSink, WorldStorage } from './storage.js';

type Suffix = 'snapshot' | 'journal';

/** If the latest snapshot is ever found damaged, the one before and the journals since lead to the same world. */
const SNAPSHOTS_KEPT = 2;

/** One world's snapshots and journals. Each journal begins where the snapshot of the same number was taken. */
export class WorldFolder implements WorldStorage {
  readonly path: string;
  /** Of the latest journal. Recovery sets it too. */
  journalNumber = 1;
  private readonly syncs: boolean;
  private journal: RecordFile | undefined;

  constructor(path: string, syncs: boolean) {
    this.path = path;
    this.syncs = syncs;
  }

  /** Makes it with its first snapshot and journal, or not at all. */
  async create(snapshot: Uint8Array): Promise<void> {
    const draft = new WorldFolder(this.path + UNFINISHED, this.syncs);
    await mkdir(draft.path, { mode: OWNER_ONLY.folder });
    try {
      await writeWhole(draft.pathOf(1, 'journal'), emptyJournal(0), this.syncs);
      await writeWhole(draft.pathOf(1, 'snapshot'), snapshot, this.syncs);
      await move(draft.path, this.path, this.syncs);
    } catch (error) {
      await rm(draft.path, { recursive: true, force: true });
      throw error;
    }
  }

  pathOf(number: number, suffix: Suffix): string {
    return join(this.path, `${number}.${suffix}`);
  }

  /** Ascending. */
  numbersOf(suffix: Suffix, names = readdirSync(this.path)): number[] {
    const numbers = names.filter((name) => name === `${numberOfFile(name)}.${suffix}`).map(numberOfFile);
    return ascending(numbers);
  }

  openJournal(): RecordFile {
    this.journal = new RecordFile(this.pathOf(this.journalNumber, 'journal'));
    return this.journal;
  }

  cut(ended: RecordSink, close: (ended: RecordSink) => Promise<void>): Cut {
    const number = this.journalNumber + 1;
    const journal = new RecordFile(this.writeEmptyJournal(number, ended.length));
    this.journalNumber = number;
    this.journal = journal;
    journal.syncAfter(close(ended));
    return { journal, addSnapshot: (pieces) => this.addSnapshot(number, pieces) };
  }

  // These four are for a start, when no journal is open.

  /** Trims and syncs a journal that another follows, since a crash may have come before its close. */
  async seal(path: string, end: number): Promise<void> {
    truncateSync(path, end);
    await new RecordFile(path).close(this.syncs);
  }

  async beginJournal(): Promise<void> {
    // It must not reach the disk ahead of the one before it.
    await this.openJournal().close(this.syncs);
    this.journalNumber++;
    await this.renewJournal();
  }

  async renewJournal(): Promise<void> {
    const previous = statSync(this.pathOf(this.journalNumber - 1, 'journal'), { throwIfNoEntry: false });
    await writeWhole(this.pathOf(this.journalNumber, 'journal'), emptyJournal(previous?.size ?? 0), this.syncs);
  }

  async checkpoint(snapshot: Uint8Array): Promise<void> {
    await this.beginJournal();
    await this.addSnapshot(this.journalNumber, [snapshot]);
  }

  /** It does not wait, since it must fall between two changes of the world. Returns the journal's path. */
  private writeEmptyJournal(number: number, previousBytes: number): string {
    const path = this.pathOf(number, 'journal');
    const bytes = emptyJournal(previousBytes);
    requireDiskSpace(this.path, bytes.length);
    writeFileSync(path + UNFINISHED, bytes, { mode: OWNER_ONLY.file });
    renameSync(path + UNFINISHED, path);
    return path;
  }

  private async addSnapshot(number: number, snapshot: readonly Uint8Array[]): Promise<void> {
    await writeWhole(this.pathOf(number, 'snapshot'), snapshot, this.syncs);
    const names = await readdir(this.path);
    const oldestKept = this.numbersOf('snapshot', names).at(-SNAPSHOTS_KEPT) ?? 0;
    for (const suffix of ['snapshot', 'journal'] as const)
      for (const old of this.numbersOf(suffix, names)) if (old < oldestKept) await rm(this.pathOf(old, suffix));
  }

  async remove(): Promise<void> {
    await this.journal?.releaseDescriptor(this.syncs);
    await move(this.path, this.path + UNFINISHED, this.syncs);
    // It is gone as far as a restart can tell, and that clears up what this cannot.
    await rm(this.path + UNFINISHED, { recursive: true, force: true }).catch(() => {});
  }
}

/** Clears away what a crash left half made or half removed. */
export function removeUnfinished(folder: string): void {
  for (const name of readdirSync(folder))
    if (name.endsWith(UNFINISHED)) rmSync(join(folder, name), { recursive: true, force: true });
}

function emptyJournal(previousBytes: number): Buffer {
  return fileOf('journal', [headEntry(previousBytes)]);
}
