// Shared memory is freed only when every thread that has seen it has collected its garbage. V8 does not count it
// toward the next collection, so a worker that makes little other garbage would keep every map and world for good.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { MEBIBYTE } from '../../core/limits.js';
import { RecentCache } from '../../core/recent-cache.js';

export interface SweepJob {
  readonly kind: 'sweep';
  /** A map has gone, and a thread's caches may be holding on to it. */
  readonly clearsCaches: boolean;
}

/** A collection stops its thread for some tens of milliseconds, which less than this is not worth. */
const BYTES_BETWEEN_SWEEPS = 32 * MEBIBYTE;
/** Lets the last jobs of a world end first, and many worlds that go together share one sweep. */
const MILLISECONDS_BEFORE_SWEEP = 250;

let collect: (() => void) | undefined;

/** Collects on the calling thread only. */
export function collectGarbage(): void {
  collect ??= runInNewContext('globalThis.gc');
  // The flag is the whole process's. Left on, it would put `gc` in every sandbox of a game that embeds the engine.
  // Another thread may turn it off in between, so it is tried until it works.
  while (collect === undefined) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('globalThis.gc');
    setFlagsFromString('--no-expose-gc');
  }
  collect();
}

export function sweep({ clearsCaches }: SweepJob): void {
  if (clearsCaches) RecentCache.clearAll();
  collectGarbage();
}

/** Has every thread sweep once enough shared memory has been dropped. */
export class Sweeper {
  private bytes = 0;
  private clearsCaches = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly tellWorkers: (job: SweepJob) => void;

  constructor(tellWorkers: (job: SweepJob) => void) {
    this.tellWorkers = tellWorkers;
  }

  noteDropped(what: 'map' | 'world', bytes: number): void {
    this.bytes += bytes;
    this.clearsCaches ||= what === 'map';
    if (this.bytes >= BYTES_BETWEEN_SWEEPS)
      this.timer ??= setTimeout(() => this.sweepAll(), MILLISECONDS_BEFORE_SWEEP).unref();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private sweepAll(): void {
    const job = { kind: 'sweep', clearsCaches: this.clearsCaches } as const;
    [this.bytes, this.clearsCaches, this.timer] = [0, false, undefined];
    this.tellWorkers(job);
    sweep(job);
  }
}
