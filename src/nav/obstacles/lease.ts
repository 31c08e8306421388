import type { Ticket } from '../../core/jobs.js';
import { patchWordsFor, type TerrainOverlay } from '../nav-map.js';
import type { LinkedTerrainView } from '../query/linked-terrain.js';
import type { Obstacle } from './obstacle.js';
import type { WordPool } from './word-pool.js';

/** A linked terrain that stays as it is for a job to read, whatever is built meanwhile. */
export interface Lease {
  readonly view: LinkedTerrainView;
  release(): void;
}

/** Releases the leases once no thread is on the job any more. */
export function releaseWhenSettled<Result>(leases: readonly Lease[], ticket: Ticket<Result>): Ticket<Result> {
  const release = (): void => {
    for (const lease of leases) lease.release();
  };
  ticket.settled.then(release, release);
  return ticket;
}

/** It sets aside the words in which the job's thread will write the walls. */
export function leaseWithWalls(overlay: TerrainOverlay, pool: WordPool, walls: readonly Obstacle[]): Lease {
  const { view } = overlay.terrain();
  const spareWords = patchWordsFor(view, walls);
  const patch = { walls, spareAt: pool.allocate(spareWords), spareWords };
  const letGo = overlay.hold();
  const release = (): void => {
    pool.free(patch.spareAt, spareWords);
    letGo();
  };
  return { view: { terrain: { ...view, words: pool.words }, patch }, release };
}
