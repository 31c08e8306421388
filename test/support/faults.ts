// Makes the real worker threads of a running engine fail.
import { setTimeout as sleep } from 'node:timers/promises';
import { setEnvironmentData } from 'node:worker_threads';
import { onTestFinished, vi } from 'vitest';
import { ChunkQueue } from '../../dist/src/engine/jobs/chunk-queue.js';
import { Pool } from '../../dist/src/engine/jobs/pool.js';
import { startEngine } from './engine.js';

export const KINDS = ['throws', 'exits', 'hangs', 'outgrows'];
export const JOBS = ['plan', 'corridor', 'tiles', 'query', 'wholeField'];
/** `chunk` is half way through a chunk of a kernel. `section` is in a parallel section and before any chunk. */
export const PLACES = [...JOBS, 'chunk', 'section', 'betweenJobs', 'start'];

const workerFile = new URL('./faulty-worker.mjs', import.meta.url).href;
/** Only a broken worker makes a test wait this long. */
const WAIT_MILLISECONDS = 20_000;
const sharedWords = (count) => new Int32Array(new SharedArrayBuffer(4 * count));

/** On a busy machine the main thread might take every chunk. This has it sit out each kernel for which `sitsOut` is true. */
export function leaveChunksToWorkers(sitsOut) {
  const { drain } = ChunkQueue.prototype;
  ChunkQueue.prototype.drain = function (runRange) {
    if (sitsOut()) this.awaitChunks(WAIT_MILLISECONDS);
    drain.call(this, runRange);
  };
  onTestFinished(() => {
    ChunkQueue.prototype.drain = drain;
  });
}

/**
 * An engine as `startEngine` gives it, with its pool, its error log and its `faults`. Only one may run at a time.
 * For hangs, give it a short `workerHangSeconds`.
 */
export async function startFaultyEngine(settings = {}, startOne = startEngine) {
  const [armed, struck] = [sharedWords(PLACES.length * KINDS.length), sharedWords(1)];
  setEnvironmentData('faults', { armed, struck, kinds: KINDS, places: PLACES });
  const { start } = Pool;
  const errors = [];
  const log = { warn() {}, error: (entry) => errors.push(entry) };
  const starting = vi.spyOn(Pool, 'start');
  starting.mockImplementation((workers, _, bytes, options) => start(workers, log, bytes, { ...options, workerFile }));
  const engine = await startOne({ workers: 1, workerHeapMegabytes: 48, ...settings });
  const pool = await starting.mock.results[0].value;
  starting.mockRestore();

  const faults = {
    /** The next workers to come to the place fail there, so many times in all. Three in a row fail a job for good. */
    arm: (kind, place, times = 1) =>
      Atomics.store(armed, PLACES.indexOf(place) * KINDS.length + KINDS.indexOf(kind), Math.min(times, 1e9)),
    disarm: () => armed.fill(0),
    /** How many have happened. */
    count: () => Atomics.load(struck, 0),
    /** Ends a worker now, whatever it is doing. */
    kill: (index = 0) => pool.threads.all[index].worker.terminate(),
    /** Waits until every worker is alive and free. Until then the main thread does a tick's work, and meets no fault. */
    async recovered() {
      while (pool.threads.all.some((thread) => thread.taskCount > 0 || !thread.hasCapacityFor('normal')))
        await sleep(5);
    },
    /** Arms a fault for the nth kernel from now, and keeps the main thread from running that kernel first. */
    armInTick(kind, place = 'chunk', nth = 0) {
      const { post } = ChunkQueue.prototype;
      const before = faults.count();
      let posted = 0;
      if (place !== 'chunk') faults.arm(kind, place);
      const posting = vi.spyOn(ChunkQueue.prototype, 'post').mockImplementation(function (...given) {
        if (posted++ < nth) return post.apply(this, given);
        if (place === 'chunk') faults.arm(kind, place);
        post.apply(this, given);
        Atomics.wait(struck, 0, before, WAIT_MILLISECONDS);
        posting.mockRestore();
      });
      onTestFinished(() => posting.mockRestore());
    },
  };
  return { ...engine, pool, errors, faults };
}
