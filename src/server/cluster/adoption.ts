// Takes a world that the records give to this node: after a failover, or as the second half of a migration.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../core/errors.js';
import type { Context } from '../../engine/context.js';
import { RELEASE } from '../../engine/release.js';
import type { Entry } from '../../engine/store/entries.js';
import { Playback } from '../../engine/store/playback.js';
import { MILLISECONDS_BETWEEN_TURNS } from '../../engine/turns.js';
import type { Commons } from './commons.js';
import { isUnavailable } from './failures.js';
import { readJournal } from './journal-reader.js';
import { getObject } from './objects.js';
import type { WorldRecord } from './records.js';
import type { SharedMaps } from './shared-maps.js';
import { StoredWorld } from './stored-world.js';
import { freeWorld } from './tenure.js';

export interface Adopted {
  readonly stored: StoredWorld;
  readonly playback: Playback;
}

/** Resolves with nothing if the world is not for this node after all. Its clock is not started. */
export async function adopt(
  commons: Commons,
  context: Context,
  maps: SharedMaps,
  name: string,
): Promise<Adopted | undefined> {
  const { directory, lease } = commons;
  const { node } = lease;
  const record = await directory.change(
    'world',
    name,
    (present) => present.node === node,
    (present) => ({ ...present, epoch: present.epoch + 1 }),
  );
  if (record === undefined) return undefined;
  const stored = new StoredWorld(commons, name, { ...record, epoch: record.epoch + 1 });
  try {
    const playback = await maps.with(record.info.map, record.mapDigest, () =>
      restore(commons, context, stored, record),
    );
    return { stored, playback };
  } catch (error) {
    if (!isUnavailable(error)) await stored.change((present) => ({ ...present, fault: messageOf(error) }));
    throw error;
  }
}

async function restore(
  { resources, directory }: Commons,
  context: Context,
  stored: StoredWorld,
  { snapshot, fault }: WorldRecord,
): Promise<Playback> {
  await stored.journal.fence();
  const [data, entries] = await Promise.all([
    getObject(resources, snapshot.object),
    readJournal(resources, stored.id, snapshot.sequence, stored.journal.sequence),
  ]);
  // In its lane, so that an earlier tenure has gone.
  const playback = await context.lanes.inWorld(stored.name, () => Playback.from(context, data));
  const { hosted } = playback;
  stored.hosted = hosted;
  try {
    await replay(context, playback, entries);
    const kept = context.store?.keep(hosted, stored);
    // A snapshot cannot hold an open departure. One falls due when that has ended.
    if (kept) kept.isBehind = playback.openDeparture === undefined && entries.some((entry) => 'tick' in entry);
    await context.store?.addWorld(hosted);
    // In its lane, or a snapshot would hold half of the step, and cut off the entry that says how it ends.
    await context.lanes.inWorld(stored.name, () => playback.finishOpenStep());
    // Its published streams are taken up from the records.
    await directory.catchUp();
    if (fault !== undefined) await stored.change((present) => ({ ...present, fault: undefined }));
    return playback;
  } catch (error) {
    await freeWorld(context, hosted);
    throw error;
  }
}

async function replay({ log }: Context, playback: Playback, entries: readonly Entry[]): Promise<void> {
  let turnedAt = performance.now();
  for (const entry of entries) {
    await playback.applyOrStop(entry);
    if (performance.now() - turnedAt < MILLISECONDS_BETWEEN_TURNS) continue;
    // The lease must be renewed meanwhile.
    await nextTurn();
    turnedAt = performance.now();
  }
  const other = entries.find(
    (entry, index) =>
      entry.type === 'head' && entry.release !== RELEASE.version && 'tick' in (entries[index + 1] ?? {}),
  );
  if (other?.type === 'head')
    log.warn(
      { world: playback.hosted.name, release: other.release },
      'a journal of another release was applied; its world may differ',
    );
}
