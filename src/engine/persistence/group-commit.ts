import type { Logger } from 'pino';
import { CallError } from '../../core/errors.js';
import type { EngineSettings } from '../settings.js';
import { diskRefusal } from './disk.js';
import type { Journal } from './journal.js';
import type { RecordSink } from './storage.js';

const MILLISECONDS_BETWEEN_WARNINGS = 10_000;

/** Writes and syncs all journals together, so that many calls share one system call. */
export class GroupCommit {
  /** Resolves if a write or a sync fails. What is on the disk is then unknown, so nothing more may be acknowledged. */
  readonly broken: Promise<unknown>;
  readonly counts = { bytes: 0, refusals: 0 };
  /** Whether files are synced at all. */
  readonly syncs: boolean;
  private readonly syncsFirst: boolean;
  private readonly log: Logger;
  private readonly unwritten = new Set<Journal>();
  private readonly unsynced = new Set<RecordSink>();
  private syncing: Promise<void> | undefined;
  private nextSync: Promise<void> | undefined;
  private fault: { error: unknown } | undefined;
  private reportBroken!: (error: unknown) => void;
  private warnedAt = -Infinity;

  constructor(sync: EngineSettings['sync'], log: Logger) {
    this.syncs = sync !== 'never';
    this.syncsFirst = sync === 'always';
    this.log = log;
    this.broken = new Promise((resolve) => {
      this.reportBroken = resolve;
    });
  }

  get isBroken(): boolean {
    return this.fault !== undefined;
  }

  willWrite(journal: Journal): void {
    this.unwritten.add(journal);
  }

  willSync(file: RecordSink): void {
    if (this.syncs) this.unsynced.add(file);
  }

  append(file: RecordSink, encoded: Uint8Array, isSynced: boolean): void {
    if (this.fault) return;
    try {
      file.append(encoded);
      this.counts.bytes += encoded.length;
      if (isSynced) this.willSync(file);
    } catch (error) {
      this.break(error);
    }
  }

  /** After it, and after what it returns, a crash undoes nothing that has happened so far. */
  commit(): Promise<void> | undefined {
    for (const journal of this.unwritten) journal.write();
    this.unwritten.clear();
    if (this.fault) return Promise.reject(this.fault.error);
    return this.syncsFirst ? this.sync() : undefined;
  }

  /** Those who ask while a sync is under way share the next one. */
  sync(): Promise<void> | undefined {
    if (this.unsynced.size === 0) return this.syncing;
    this.nextSync ??= (this.syncing ?? Promise.resolve()).then(() => this.startSync());
    return this.nextSync;
  }

  /** Syncs one file ahead of the rest. */
  async syncOnly(file: RecordSink): Promise<void> {
    if (this.syncs) await file.sync().catch((error) => this.break(error));
    if (this.fault) throw this.fault.error;
  }

  /** It never rejects, since nobody may be waiting for it. */
  close(file: RecordSink): Promise<void> {
    return file.close(this.syncs).catch((error) => this.break(error));
  }

  refusalFor(error: unknown): unknown {
    if (error instanceof CallError) return error;
    this.counts.refusals++;
    if (performance.now() - this.warnedAt > MILLISECONDS_BETWEEN_WARNINGS) {
      this.warnedAt = performance.now();
      this.log.error({ err: error }, 'changes are refused, and clocks wait, until the disk takes them again');
    }
    return diskRefusal(error);
  }

  private async startSync(): Promise<void> {
    const files = [...this.unsynced];
    this.unsynced.clear();
    this.syncing = this.nextSync;
    this.nextSync = undefined;
    await Promise.all(files.map((file) => file.sync())).catch((error) => this.break(error));
    if (this.fault) throw this.fault.error;
    this.syncing = undefined;
  }

  private break(error: unknown): void {
    this.fault ??= { error };
    this.reportBroken(error);
  }
}
