// Takes a world that the records give to this node: after a failover, or as the second half of a migration.

import { messageOf } from '../../core/errors.js';
import type { DepartureEntry, EnginePort, Entry, RestoredWorld } from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { hasCode, isUnavailable, unavailable } from '../failures.js';
import { readJournal } from '../storage/journal-reader.js';
import { getObject } from '../storage/objects.js';
import type { SnapshotRecord, WorldRecord } from '../storage/records.js';
import type { Resources } from '../storage/resources.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import { snapshotsOf } from '../storage/snapshot-retention.js';
import { StoredWorld } from '../storage/stored-world.js';

export interface Adopted {
  readonly stored: StoredWorld;
  /** A transfer that the last owner left open. */
  readonly departure: DepartureEntry | undefined;
}

/** Resolves with nothing if the world is not for this node after all. Its clock is not started. */
export async function adopt(
  cluster: ClusterContext,
  engine: EnginePort,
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
    return await maps.with(record.info.map, record.mapDigest, () => restore(cluster, engine, stored, record));
  } catch (error) {
    // A node that is stopping loads no map, which is no fault of the world.
    if (hasCode(error, 'busy')) throw unavailable(error.detail);
    if (!isUnavailable(error)) await stored.change((present) => ({ ...present, fault: messageOf(error) }));
    throw error;
  }
}

async function restore(
  { resources, directory }: ClusterContext,
  engine: EnginePort,
  stored: StoredWorld,
  record: WorldRecord,
): Promise<Adopted> {
  const { restored, entries, snapshot, earlier } = await openNewestUsable(resources, engine, stored, record);
  const hasFallenBack = snapshot !== record.snapshot;
  const { hosted } = restored;
  stored.hosted = hosted;
  try {
    // Before the next snapshot, which would keep the unusable ones to fall back on.
    if (hasFallenBack) await stored.change((present) => ({ ...present, snapshot, earlier }));
    const departure = await restored.replay(entries, stored);
    // Its published streams are taken up from the records.
    await directory.catchUp();
    // Other nodes add refusals for as long as the record has a fault.
    const { refusals = [] } =
      record.fault === undefined ? record : await stored.change((present) => ({ ...present, fault: undefined }));
    for (const refusal of refusals) {
      const known = hosted.arrivals.get(refusal.from.id);
      if (!known || known.from.number < refusal.from.number) hosted.arrivals.set(refusal.from.id, refusal);
    }
    return { stored, departure };
  } catch (error) {
    await hosted.free();
    throw error;
  }
}

/**
 * A snapshot is usable only if the journal goes on from it. All worlds share one stream, so whatever end of that is lost,
 * they come back as of one moment, and both sides of a transfer agree.
 */
async function openNewestUsable(
  resources: Resources,
  engine: EnginePort,
  stored: StoredWorld,
  record: WorldRecord,
): Promise<{ restored: RestoredWorld; entries: Entry[]; snapshot: SnapshotRecord; earlier: SnapshotRecord[] }> {
  const earlier = snapshotsOf(record);
  const faults: unknown[] = [];
  for (let snapshot = earlier.pop(); snapshot; snapshot = earlier.pop()) {
    try {
      const [data, entries] = await Promise.all([
        getObject(resources, snapshot.object),
        readJournal(resources, stored.id, snapshot, stored.journal.sequence),
      ]);
      const restored = await engine.restoreWorld(stored.name, data);
      if (faults.length > 0)
        engine.log.warn(
          { world: stored.name, reason: messageOf(faults[0]) },
          'a world is restored from an earlier snapshot',
        );
      return { restored, entries, snapshot, earlier };
    } catch (error) {
      if (isUnavailable(error)) throw error;
      faults.push(error);
    }
  }
  throw faults[0];
}
