import { randomBytes } from 'node:crypto';
import { quote } from '../../core/errors.js';
import { type Cut, nameTaken, type WorldPort, type WorldStorage } from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { unavailable } from '../failures.js';
import { JournalStream, journalSubject } from './journal-stream.js';
import { putObject, removeObject } from './objects.js';
import type { CreatorKey, SnapshotRecord, WorldRecord } from './records.js';
import type { Resources } from './resources.js';
import { fallbacksAmong, snapshotsOf } from './snapshot-retention.js';

/** A world in NATS, as its owner of one epoch writes it. What a crash leaves half done here, the janitor clears. */
export class StoredWorld implements WorldStorage {
  readonly name: string;
  readonly id: string;
  readonly node: string;
  readonly epoch: number;
  readonly journal: JournalStream;
  /** There once it is made or restored. */
  hosted!: WorldPort;
  private readonly cluster: ClusterContext;

  constructor(cluster: ClusterContext, name: string, { id, node, epoch }: Pick<WorldRecord, 'id' | 'node' | 'epoch'>) {
    this.cluster = cluster;
    this.name = name;
    this.id = id;
    this.node = node;
    this.epoch = epoch;
    this.journal = new JournalStream(cluster.resources, id, epoch, () => cluster.lease.require(node));
  }

  /** The world exists from the moment that its record does. */
  static async create(
    cluster: ClusterContext,
    hosted: WorldPort,
    mapDigest: string,
    data: Uint8Array,
    creatorKey: CreatorKey | undefined,
  ): Promise<StoredWorld> {
    const ownership = { id: hosted.id, node: cluster.lease.node, epoch: 1 };
    const stored = Object.assign(new StoredWorld(cluster, hosted.name, ownership), { hosted });
    await stored.journal.fence();
    const snapshot = await stored.upload(data, stored.journal.sequence, hosted.transfers);
    const info = hosted.describe();
    const madeBy = creatorKey && { ...creatorKey, tick: Number(info.tick) };
    const record = { ...ownership, mapDigest, snapshot, info, madeBy };
    if (await cluster.directory.create('world', hosted.name, record)) return stored;
    await removeStoredData(cluster.resources, record);
    throw nameTaken('world', hosted.name);
  }

  isOwnerIn({ id, node, epoch }: WorldRecord): boolean {
    return id === this.id && node === this.node && epoch === this.epoch;
  }

  openJournal(): JournalStream {
    return this.journal;
  }

  cut(): Cut {
    const sequenceOnceStored = this.journal.cut();
    const info = this.hosted.describe();
    const { transfers } = this.hosted;
    const addSnapshot = async (pieces: readonly Uint8Array[]): Promise<void> => {
      const sequence = await sequenceOnceStored();
      const snapshot = await this.upload(Buffer.concat(pieces), sequence, transfers);
      const now = Date.now();
      const keptOf = (record: WorldRecord): SnapshotRecord[] => fallbacksAmong(snapshotsOf(record), now);
      const before = await this.change((record) => ({ ...record, snapshot, info, earlier: keptOf(record) }));
      await removeStoredData(this.cluster.resources, before, keptOf(before));
    };
    return { journal: this.journal, addSnapshot };
  }

  async remove(): Promise<void> {
    const record = await this.change(() => undefined);
    this.journal.end();
    await removeStoredData(this.cluster.resources, record);
  }

  /** Resolves with the record as it was. */
  async change(next: (record: WorldRecord) => WorldRecord | undefined): Promise<WorldRecord> {
    const before = await this.cluster.directory.change('world', this.name, (record) => this.isOwnerIn(record), next);
    if (before) return before;
    throw unavailable(`world ${quote(this.name)} has been taken from this node`);
  }

  /** Never over another, which the record might still come to name. */
  private async upload(data: Uint8Array, sequence: number, transfers: number): Promise<SnapshotRecord> {
    const object = `world-${this.id}-${randomBytes(6).toString('hex')}`;
    await putObject(this.cluster.resources, object, data);
    return { object, sequence, epoch: this.epoch, transfers, storedAt: Date.now() };
  }
}

/** Removes the record's snapshots but for those `kept`, and its journal up to the first of them. It never fails. */
export async function removeStoredData(
  resources: Resources,
  record: WorldRecord,
  kept: readonly SnapshotRecord[] = [],
): Promise<void> {
  const { nats, streams, names } = resources;
  const dropped = snapshotsOf(record).filter((snapshot) => !kept.includes(snapshot));
  const purge = { filter: journalSubject(resources, record.id), ...(kept.length > 0 && { seq: kept[0].sequence }) };
  // Only when the oldest snapshot goes. That also never asks for a purge up to sequence 1, which NATS takes to mean all.
  const isShortened = kept[0] !== snapshotsOf(record)[0];
  await Promise.allSettled([
    ...dropped.map(({ object }) => removeObject(resources, object)),
    isShortened && nats.guard(() => streams.purge(names.journal, purge)),
  ]);
}
