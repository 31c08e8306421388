import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { MEBIBYTE } from '../../core/limits.js';
import type { Steps } from '../../core/steps.js';
import { runSliced } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { GroupCommit } from './group-commit.js';
import type { CopyMemory } from './snapshots/copy-memory.js';
import { prepareSnapshot, takeSnapshot } from './snapshots/snapshot.js';
import type { Cut, WorldStorage } from './storage.js';

/** A flood of calls brings the next snapshot forward, so that a restart never has much more than this to read. */
const LONG_JOURNAL_BYTES = 64 * MEBIBYTE;

export interface SnapshotCounts {
  written: number;
  failed: number;
  /** How long the latest held its world still. */
  holdMilliseconds: number;
}

export interface CheckpointContext {
  readonly groupCommit: GroupCommit;
  readonly log: Logger;
  readonly counts: SnapshotCounts;
}

type Taken = { cut: Cut; steps: Steps<Uint8Array[]>; transfers: number } | undefined;

/** Takes the checkpoints of one stored world: each is a snapshot, and a cut in its journal. */
export class Checkpointer {
  readonly storage: WorldStorage;
  saving: Promise<void> | undefined;
  /** A snapshot is owed even if the open journal is not dirty: after a replay, or after one that failed. */
  isSnapshotOwed = false;
  private readonly hosted: HostedWorld;
  private readonly context: CheckpointContext;
  private triedAt = performance.now();
  private writing: Promise<void> | undefined;
  private failedJobs = 0;
  private syncedTransfers = 0;
  private isRemoved = false;

  constructor(hosted: HostedWorld, storage: WorldStorage, context: CheckpointContext) {
    this.hosted = hosted;
    this.storage = storage;
    this.context = context;
  }

  get isDirty(): boolean {
    const { journal, isStopped } = this.hosted;
    return journal !== undefined && !isStopped && (this.isSnapshotOwed || journal.isDirty);
  }

  isDue(seconds: number): boolean {
    // A job that failed with its workers may succeed in a replay.
    if (this.hosted.world.planner.failedJobs > this.failedJobs) return true;
    const isLong = (this.hosted.journal?.files.durable?.length ?? 0) > LONG_JOURNAL_BYTES;
    return isLong || performance.now() - this.triedAt >= 1000 * seconds;
  }

  /** `betweenCalls` finds the moment to take it. It never fails: the journals still hold everything. */
  save(betweenCalls: (take: () => Promise<Taken>) => Taken | Promise<Taken>): Promise<void> {
    const { counts, log, groupCommit } = this.context;
    const save = async (memory: CopyMemory): Promise<void> => {
      const taken = await betweenCalls(async () =>
        this.isDirty ? this.hosted.whenSettled(() => this.take(memory)) : undefined,
      );
      if (taken === undefined) return;
      // The copy has had a time slice of its own.
      await nextTurn();
      const pieces = await runSliced(taken.steps);
      // The old journal may hold a transfer that the other world's has yet to be sure of.
      if (taken.transfers !== this.syncedTransfers) await groupCommit.sync();
      this.syncedTransfers = taken.transfers;
      if (this.isRemoved) return;
      // A snapshot is of no use without the journal that follows it.
      this.writing = groupCommit.syncOnly(taken.cut.journal).then(() => taken.cut.addSnapshot(pieces));
      await this.writing;
      counts.written++;
    };
    this.saving = runSliced(prepareSnapshot(this.hosted))
      .then((memory) => save(memory).finally(() => runSliced(memory.release())))
      .catch((error) => {
        this.isSnapshotOwed = true;
        counts.failed++;
        log.error({ err: error, world: this.hosted.name }, 'a snapshot was not written; the journal goes on');
      })
      .finally(() => {
        this.triedAt = performance.now();
        this.saving = undefined;
      });
    return this.saving;
  }

  /** For a world that nothing will change any more. */
  async saveLast(): Promise<void> {
    while (this.saving) await this.saving;
    if (this.isDirty) await this.save((take) => take());
  }

  async remove(): Promise<void> {
    this.isRemoved = true;
    // Not `saving`, which may be waiting for this very call.
    await this.writing?.catch(() => {});
    this.hosted.journal?.write();
    await this.storage.remove().catch((error) => {
      this.isRemoved = false;
      throw error;
    });
  }

  private async take(memory: CopyMemory): Promise<Taken> {
    const { hosted, context } = this;
    const { journal } = hosted;
    const old = journal?.files.durable;
    if (!journal || !old || hosted.isStopped) return undefined;
    const startedAt = performance.now();
    this.failedJobs = hosted.world.planner.failedJobs;
    journal.write();
    if (context.groupCommit.isBroken) return undefined;
    const cut = this.storage.cut(old, (ended) => context.groupCommit.close(ended));
    journal.files = { ...journal.files, durable: cut.journal };
    journal.isDirty = false;
    this.isSnapshotOwed = false;
    const steps = await runSliced(takeSnapshot(hosted, memory, true));
    context.counts.holdMilliseconds = performance.now() - startedAt;
    return { cut, steps, transfers: hosted.transfers };
  }
}
