import type { ClusterContext } from '../context.js';
import { keyOf } from './directory.js';
import { journalSubject } from './journal-stream.js';
import { holdsAwaitedAnswers } from './last-answers.js';
import { removeObject } from './objects.js';
import { snapshotsOf } from './snapshot-retention.js';
import { builtMapObjectOf, objectsOfMap } from './storage.js';

/** What is to be removed, under a name that tells it from anything that may later take its place. */
type Garbage = Map<string, () => Promise<unknown>>;

/** Collects garbage in NATS. Data that is still being written looks the same, so it goes only if two sweeps find it. */
export class Janitor {
  private readonly cluster: ClusterContext;
  private suspects = new Set<string>();

  constructor(cluster: ClusterContext) {
    this.cluster = cluster;
  }

  async sweep(): Promise<void> {
    const { directory, resources } = this.cluster;
    await directory.catchUp();
    const garbage: Garbage = new Map();
    await resources.nats.guard(async () => {
      await this.findObjects(garbage);
      await this.findJournals(garbage);
      await this.findRecords(garbage);
    });
    const { suspects } = this;
    this.suspects = new Set(garbage.keys());
    for (const [name, remove] of garbage) if (suspects.has(name)) await resources.nats.guard(remove);
  }

  private async findObjects(garbage: Garbage): Promise<void> {
    const { directory, resources } = this.cluster;
    const { objects, streams, names } = resources;
    const stream = `OBJ_${names.objects}`;
    const chunks = await this.subjectsOf(stream, `$O.${names.objects}.C.>`);
    const stored = await objects.list();
    const worlds = Array.from(directory.all('world').values(), ({ value }) => value);
    const digests = [
      ...worlds.map(({ mapDigest }) => mapDigest),
      ...Array.from(directory.all('map').values(), ({ value }) => value.digest),
    ];
    const used = new Set([
      ...worlds.flatMap(snapshotsOf).map(({ object }) => object),
      ...digests.flatMap((digest) => [...Object.values(objectsOfMap(digest)), builtMapObjectOf(digest)]),
    ]);
    for (const { name, nuid } of stored) {
      if (used.has(name) || (await holdsAwaitedAnswers(this.cluster, name))) continue;
      garbage.set(nuid, () => removeObject(resources, name));
    }
    // An upload that was cut short has chunks, and no object.
    const finished = new Set(stored.map(({ nuid }) => `$O.${names.objects}.C.${nuid}`));
    for (const filter of chunks)
      if (!finished.has(filter)) garbage.set(filter, () => streams.purge(stream, { filter }));
  }

  private async findJournals(garbage: Garbage): Promise<void> {
    const { directory, resources } = this.cluster;
    const { streams, names } = resources;
    const subjects = await this.subjectsOf(names.journal, '>');
    const used = new Set(
      Array.from(directory.all('world').values(), ({ value }) => journalSubject(resources, value.id)),
    );
    for (const filter of subjects)
      if (!used.has(filter)) garbage.set(filter, () => streams.purge(names.journal, { filter }));
  }

  /** Streams of worlds that are gone, and the marks that deleted records leave. */
  private async findRecords(garbage: Garbage): Promise<void> {
    const { directory, resources } = this.cluster;
    const { streams, names } = resources;
    for (const [id, { value }] of directory.all('stream')) {
      if (directory.find('world', value.params.world)?.id !== value.worldId)
        garbage.set(keyOf('stream', id), () => directory.remove('stream', id));
    }
    for (const [key, revision] of directory.deletions) {
      const purge = { filter: `$KV.${names.records}.${key}`, seq: revision + 1 };
      garbage.set(`${key} ${revision}`, () => streams.purge(`KV_${names.records}`, purge));
    }
  }

  private async subjectsOf(stream: string, filter: string): Promise<string[]> {
    return Object.keys(
      (await this.cluster.resources.streams.info(stream, { subjects_filter: filter })).state.subjects ?? {},
    );
  }
}
