// Which of a world's snapshots are kept. NATS acknowledges a write before it syncs it, and syncs each stream by itself. So
// after a power loss the record may be an older one, and a recent snapshot or the end of the journal may be gone.
import type { SnapshotRecord, WorldRecord } from './records.js';

/** NATS syncs every two minutes by default. The rest is for a slow disk, and for nodes whose clocks differ. */
export const SYNCED_AFTER_MILLISECONDS = 180_000;

/** Oldest first. */
export function snapshotsOf({ earlier = [], snapshot }: WorldRecord): SnapshotRecord[] {
  return [...earlier, snapshot];
}

/**
 * What to keep beside a new snapshot: the newest that is surely on disk, and the one after it, which will take its place.
 * Every record that a power loss could bring back names the first of those.
 */
export function fallbacksAmong(snapshots: readonly SnapshotRecord[], now: number): SnapshotRecord[] {
  const synced = snapshots.findLastIndex(({ storedAt = 0 }) => now - storedAt >= SYNCED_AFTER_MILLISECONDS);
  return snapshots.slice(Math.max(0, synced)).slice(0, 2);
}
