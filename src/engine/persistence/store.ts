import { mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { CallError } from '../../core/errors.js';
import type { Steps } from '../../core/steps.js';
import type { Context } from '../context.js';
import { runSliced } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { LoadedMap } from '../hosting/loaded-map.js';
import type { EngineSettings } from '../settings.js';
import { Checkpointer, type SnapshotCounts } from './checkpointer.js';
import { DataFolder } from './data-folder.js';
import { fileNameFor, numberOfFile, OWNER_ONLY, writeWhole } from './disk.js';
import { headEntry, type Intent } from './entries.js';
import { GroupCommit } from './group-commit.js';
import { Journal, type JournalFiles } from './journal.js';
import { RecordFile } from './record-file.js';
import { fileOf } from './records.js';
import { snapshotOf } from './snapshots/snapshot.js';
import type { Storage, WorldStorage } from './storage.js';
import type { StoredMap } from './stored-map.js';

const MILLISECONDS_BETWEEN_ROUNDS = 1000;
/** Snapshots are taken one at a time, but a world in a long step does not keep the others waiting. */
const MILLISECONDS_FOR_A_SNAPSHOT = 200;
/** A small world's snapshot is mostly waiting for the disk, and a large one's is memory. */
const SMALL_WORLD_AGENTS = 10_000;
const SMALL_SNAPSHOTS_AT_ONCE = 16;

/** Keeps an engine's maps and worlds in its storage, and their recordings in a folder. It may have just one of the two. */
export class Store {
  readonly groupCommit: GroupCommit;
  readonly storage: Storage | undefined;
  readonly snapshotCounts: SnapshotCounts = { written: 0, failed: 0, holdMilliseconds: 0 };
  readonly checkpointers = new Map<HostedWorld, Checkpointer>();
  private readonly settings: EngineSettings;
  private readonly log: Logger;
  private readonly journalled = new Set<HostedWorld>();
  private readonly intents = new Set<Intent>();
  private context: Context | undefined;
  private isStopping = false;
  private lastRecording = 0;
  private timer: NodeJS.Timeout | undefined;
  private round: Promise<void> | undefined;
  private marking: Promise<void> | undefined;

  private constructor(settings: EngineSettings, log: Logger, groupCommit: GroupCommit, storage: Storage | undefined) {
    this.settings = settings;
    this.log = log;
    this.groupCommit = groupCommit;
    this.storage = storage;
  }

  /** `given` stands in for a data folder. The group commit does not sync its journals: whoever gives it must. */
  static async open(settings: EngineSettings, log: Logger, given?: Storage): Promise<Store | undefined> {
    const { data, record, sync } = settings;
    if (given === undefined && data === undefined && record === undefined) return undefined;
    if (record !== undefined) mkdirSync(record, { recursive: true, mode: OWNER_ONLY.folder });
    const groupCommit = new GroupCommit(given ? 'never' : sync, log);
    const storage = given ?? (data === undefined ? undefined : await DataFolder.open(data, groupCommit.syncs));
    return new Store(settings, log, groupCommit, storage);
  }

  /** Stores all that is there, and from now on all that is made. */
  async begin(context: Context): Promise<void> {
    this.context = context;
    for (const map of context.maps.all()) await this.addMap(map);
    for (const hosted of context.worlds.all()) await this.addWorld(hosted);
    this.timer = setInterval(() => this.runPeriodicWork(), MILLISECONDS_BETWEEN_ROUNDS).unref();
  }

  /** Nothing new is stored once the stop has begun, so a call that was still making it must fail. */
  requireNotStopping(): void {
    if (this.isStopping) throw new CallError('busy', 'the server is stopping');
  }

  async addMap(map: LoadedMap): Promise<void> {
    if (this.context === undefined) return;
    await this.orRefuse(this.storage?.addMap(map));
    // Only a recording needs it again.
    if (this.settings.record === undefined) map.stored = undefined;
  }

  async removeMap(map: LoadedMap): Promise<void> {
    await this.orRefuse(this.storage?.removeMap(map));
  }

  /** Nothing may change the world meanwhile. */
  async addWorld(hosted: HostedWorld): Promise<void> {
    if (this.context === undefined || hosted.isStopped) return;
    await this.orRefuse(this.openFiles(hosted));
    this.journalled.add(hosted);
  }

  async removeWorld(hosted: HostedWorld): Promise<void> {
    await this.hashForRecording(hosted);
    await this.orRefuse(this.checkpointers.get(hosted)?.remove());
    await this.release(hosted);
  }

  /** Closes a world's journal, and leaves what is stored of it. */
  async release(hosted: HostedWorld): Promise<void> {
    this.checkpointers.delete(hosted);
    await this.closeJournal(hosted);
  }

  /** Stores what a keyed call is about to do, so that a restart can tell whether it did. `end` stores the keys as they are then. */
  async beginKeyedCall(intent: Intent): Promise<{ end(): Promise<void> }> {
    const { context, intents } = this;
    intents.add(intent);
    await this.orRefuse(this.writeKeys(context)).catch((error) => {
      intents.delete(intent);
      throw error;
    });
    const end = (): Promise<void> => {
      intents.delete(intent);
      // If this fails the intent is still stored, and serves as well.
      return this.saveKeys(context);
    };
    return { end };
  }

  /** For a call that has had its effect, so a failure is only logged. */
  async saveKeys(context = this.context): Promise<void> {
    await this.writeKeys(context)?.catch((error) => this.log.error({ err: error }, 'a key was not stored'));
  }

  /** Ends each world with a snapshot, since a later revision would have to recompute a journal. */
  async finish(): Promise<void> {
    clearInterval(this.timer);
    const { context } = this;
    this.context = undefined;
    this.isStopping = true;
    const finishEach = async (left: HostedWorld[]): Promise<void> => {
      for (let hosted = left.pop(); hosted; hosted = left.pop()) {
        const checkpointer = this.checkpointers.get(hosted);
        if (checkpointer?.saving) await waitBriefly(checkpointer.saving);
        // Half a call is in no snapshot. The journal has it.
        if (context?.queues.isWorldBusy(hosted.name)) continue;
        await checkpointer?.saveLast();
        await this.hashForRecording(hosted);
      }
    };
    const all = context ? [...this.journalled] : [];
    const isSmall = ({ world }: HostedWorld): boolean => world.agents.count <= SMALL_WORLD_AGENTS;
    const [small, large] = [all.filter(isSmall), all.filter((hosted) => !isSmall(hosted))];
    await Promise.all([finishEach(large), ...Array.from({ length: SMALL_SNAPSHOTS_AT_ONCE }, () => finishEach(small))]);
  }

  async close(): Promise<void> {
    await Promise.all([...this.journalled].map((hosted) => this.closeJournal(hosted)));
    await Promise.all([...this.checkpointers.values()].map(({ saving }) => saving));
    this.storage?.close?.();
  }

  private writeKeys(context: Context | undefined): Promise<unknown> | undefined {
    return context && this.storage?.saveIdempotencyCache?.(context.idempotencyCache, this.intents);
  }

  private async openFiles(hosted: HostedWorld): Promise<void> {
    const { storage, groupCommit, settings } = this;
    const isNew = storage !== undefined && !this.checkpointers.has(hosted);
    const needsSnapshot = isNew || settings.record !== undefined;
    const snapshot = needsSnapshot ? (await (await snapshotOf(hosted, true)).result).data : undefined;
    const recording = snapshot && (await this.beginRecording(hosted, snapshot));
    try {
      if (snapshot && isNew) {
        this.addCheckpointer(hosted, await storage.addWorld(hosted, snapshot));
        hosted.storedSeq = hosted.world.events.lastSeq;
      }
      const files: JournalFiles = {
        durable: this.checkpointers.get(hosted)?.storage.openJournal(),
        recording: recording ? new RecordFile(recording) : undefined,
      };
      hosted.journal = new Journal(groupCommit, files, hosted, settings.hashTicks);
    } catch (error) {
      if (recording) await rm(recording, { force: true });
      throw error;
    }
  }

  addCheckpointer(hosted: HostedWorld, storage: WorldStorage): Checkpointer {
    const checkpointer = new Checkpointer(hosted, storage, {
      groupCommit: this.groupCommit,
      log: this.log,
      counts: this.snapshotCounts,
    });
    this.checkpointers.set(hosted, checkpointer);
    return checkpointer;
  }

  /** It holds the map too, so it can be replayed anywhere. Returns its path. */
  private async beginRecording(hosted: HostedWorld, data: Uint8Array): Promise<string | undefined> {
    const { record } = this.settings;
    if (record === undefined) return undefined;
    this.lastRecording ||= readdirSync(record).reduce((last, name) => Math.max(last, numberOfFile(name)), 0);
    const path = join(record, `${fileNameFor(++this.lastRecording, hosted.name)}.mfrec`);
    await writeWhole(
      path,
      fileOf('recording', [headEntry(), hosted.map.stored as StoredMap, { type: 'snapshot', data }]),
      false,
    );
    return path;
  }

  private async hashForRecording(hosted: HostedWorld): Promise<void> {
    if (hosted.journal?.files.recording && !hosted.isStopped) await hosted.hash();
  }

  private async closeJournal(hosted: HostedWorld): Promise<void> {
    const { journal } = hosted;
    if (journal === undefined) return;
    const { durable, recording } = journal.files;
    journal.write();
    journal.finishHash();
    hosted.journal = undefined;
    this.journalled.delete(hosted);
    await Promise.all([durable, recording].map((file) => file && this.groupCommit.close(file)));
  }

  private runPeriodicWork(): void {
    const { groupCommit, settings } = this;
    // A failure reaches the server through the group commit.
    groupCommit.commit()?.catch(() => {});
    groupCommit.sync()?.catch(() => {});
    this.marking ??= runSliced(this.markTicks()).then(() => {
      this.marking = undefined;
    });
    void this.saveWorlds((checkpointer) => checkpointer.isDue(settings.snapshotSeconds));
  }

  private *markTicks(): Steps<void> {
    for (const hosted of this.journalled) {
      if (!hosted.isStopped) hosted.journal?.mark();
      yield;
    }
  }

  private saveWorlds(isDue: (checkpointer: Checkpointer) => boolean): Promise<void> {
    const saveEach = async (): Promise<void> => {
      for (const [{ name }, checkpointer] of this.checkpointers) {
        const queues = this.context?.queues;
        if (queues && checkpointer.saving === undefined && checkpointer.isDirty && isDue(checkpointer))
          await waitBriefly(checkpointer.save((take) => queues.inWorld(name, take)));
      }
    };
    this.round ??= saveEach().finally(() => {
      this.round = undefined;
    });
    return this.round;
  }

  private async orRefuse(work: Promise<unknown> | undefined): Promise<void> {
    await work?.catch((error) => {
      throw this.groupCommit.refusalFor(error);
    });
  }
}

function waitBriefly(saving: Promise<void>): Promise<void> {
  return Promise.race([saving, sleep(MILLISECONDS_FOR_A_SNAPSHOT, undefined, { ref: false })]);
}
