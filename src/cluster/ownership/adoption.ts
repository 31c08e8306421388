// Takes a world that the records give to this node: after a failover, or as the second half of a migration.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { CallError, messageOf } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import { TIME_SLICE_MILLISECONDS } from '../../engine/dispatch/time-slicing.js';
import type { Entry } from '../../engine/persistence/entries.js';
import { Playback } from '../../engine/persistence/playback.js';
import { SIMULATION_REVISION } from '../../sim/world/revision.js';
import type { ClusterContext } from '../context.js';
import { isUnavailable, unavailable } from '../failures.js';
import { snapshotsOf } from '../storage/fallbacks.js';
import { readJournal } from '../storage/journal-reader.js';
import { getObject } from '../storage/objects.js';
import type { SnapshotRecord, WorldRecord } from '../storage/records.js';
import type { Resources } from '../storage/resources.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import { StoredWorld } from '../storage/stored-world.js';
import { freeWorld } from './ownership.js';

export interface Adopted {
  readonly stored: StoredWorld;
  readonly playback: Playback;
}

/** Resolves with nothing if the world is not for this node after all. Its clock is not started. */
export async function adopt(
  cluster: ClusterContext,
  context: Context,
  maps: SharedMaps,
  name: string,
): Promise<Adopted | undefined> {
  const { directory, lease } = cluster;
  const { node } = lease;
  const record = await directory.change(
    'world',
    name,
    (present) => present.node === node,
    (present) => ({ ...present, epoch: present.epoch + 1 }),
  );
  if (record === undefined) return undefined;
  const stored = new StoredWorld(cluster, name, { ...record, epoch: record.epoch + 1 });
  try {
    await stored.journal.fence();
    const playback = await maps.with(record.info.map, record.mapDigest, () =>
      restore(cluster, context, stored, record),
    );
    return { stored, playback };
  } catch (error) {
    // A node that is stopping loads no map, which is no fault of the world.
    if (error instanceof CallError && error.code === 'busy') throw unavailable(error.detail);
    if (!isUnavailable(error)) await stored.change((present) => ({ ...present, fault: messageOf(error) }));
    throw error;
  }
}

async function restore(
  { resources, directory }: ClusterContext,
  context: Context,
  stored: StoredWorld,
  record: WorldRecord,
): Promise<Playback> {
  const { playback, entries, snapshot, earlier } = await openNewestUsable(resources, context, stored, record);
  const hasFallenBack = snapshot !== record.snapshot;
  const { hosted } = playback;
  stored.hosted = hosted;
  try {
    // Before the next snapshot, which would keep the unusable ones to fall back on.
    if (hasFallenBack) await stored.change((present) => ({ ...present, snapshot, earlier }));
    await replay(playback, entries);
    const kept = context.store?.addCheckpointer(hosted, stored);
    // A snapshot cannot hold an open departure. One falls due when that has ended.
    if (kept) kept.isSnapshotOwed = playback.openDeparture === undefined && playback.isDirty;
    await context.store?.addWorld(hosted);
    // In its lane, or a snapshot would hold half of the step, and cut off the entry that says how it ends.
    await context.queues.inWorld(stored.name, () => playback.finishOpenStep());
    // Its published streams are taken up from the records.
    await directory.catchUp();
    // Other nodes add refusals for as long as the record has a fault.
    const { refusals = [] } =
      record.fault === undefined ? record : await stored.change((present) => ({ ...present, fault: undefined }));
    for (const refusal of refusals) {
      const known = hosted.arrivals.get(refusal.from.id);
      if (!known || known.from.number < refusal.from.number) hosted.arrivals.set(refusal.from.id, refusal);
    }
    return playback;
  } catch (error) {
    await freeWorld(context, hosted);
    throw error;
  }
}

/**
 * A snapshot is usable only if the journal goes on from it. All worlds share one stream, so whatever end of that is lost,
 * they come back as of one moment, and both sides of a transfer agree.
 */
async function openNewestUsable(
  resources: Resources,
  context: Context,
  stored: StoredWorld,
  record: WorldRecord,
): Promise<{ playback: Playback; entries: Entry[]; snapshot: SnapshotRecord; earlier: SnapshotRecord[] }> {
  const earlier = snapshotsOf(record);
  const faults: unknown[] = [];
  for (let snapshot = earlier.pop(); snapshot; snapshot = earlier.pop()) {
    try {
      const [data, entries] = await Promise.all([
        getObject(resources, snapshot.object),
        readJournal(resources, stored.id, snapshot, stored.journal.sequence),
      ]);
      // In its lane, so that an earlier tenure has gone.
      const playback = await context.queues.inWorld(stored.name, () => Playback.from(context, data));
      if (faults.length > 0)
        context.log.warn(
          { world: stored.name, reason: messageOf(faults[0]) },
          'a world is restored from an earlier snapshot',
        );
      return { playback, entries, snapshot, earlier };
    } catch (error) {
      if (isUnavailable(error)) throw error;
      faults.push(error);
    }
  }
  throw faults[0];
}

async function replay(playback: Playback, entries: readonly Entry[]): Promise<void> {
  let turnedAt = performance.now();
  for (const entry of entries) {
    await playback.applyOrStop(entry);
    if (performance.now() - turnedAt < TIME_SLICE_MILLISECONDS) continue;
    // The lease must be renewed meanwhile.
    await nextTurn();
    turnedAt = performance.now();
  }
  playback.turnTo(SIMULATION_REVISION);
}
