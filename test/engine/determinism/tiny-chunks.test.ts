// The games have too few agents to call a worker in, so here every section does, and its chunks are a few rows each.
import { expect, it, onTestFinished } from 'vitest';
import { ChunkQueue } from '../../../dist/src/engine/jobs/chunk-queue.js';
import { ParallelRunner } from '../../../dist/src/engine/jobs/parallel-runner.js';
import { startEngine } from '../../support/engine.js';
import { leaveChunksToWorkers } from '../../support/faults.js';
import { GAMES, playGame } from '../../support/games/all.js';

/** No multiple of the SIMD width, and different at each count of workers, so that the ranges differ too. */
const CHUNK_ROWS = { 0: 7, 1: 5, 3: 3 };
/** A prime, so that it comes round to every kernel of a step. */
const KERNELS_PER_SIT_OUT = 37;

/** Counts, by tier, the chunks that were shared out and that the main thread did not run. */
function countWorkerChunks() {
  const chunks = { near: 0, mid: 0 };
  const kernels = { near: 0, mid: 0 };
  const { section } = ParallelRunner.prototype;
  const { post, run } = ChunkQueue.prototype;
  let tier: string;
  // Not spies, which would keep the arguments of every call.
  ParallelRunner.prototype.section = function (view, body) {
    tier = view.input.step.isReduced ? 'mid' : 'near';
    section.call(this, view, body);
  };
  ChunkQueue.prototype.post = function (...given) {
    post.apply(this, given);
    chunks[tier] += this.chunkCount;
  };
  ChunkQueue.prototype.run = function (...given) {
    chunks[tier]--;
    run.apply(this, given);
  };
  onTestFinished(() => {
    Object.assign(ParallelRunner.prototype, { section });
    Object.assign(ChunkQueue.prototype, { post, run });
  });
  leaveChunksToWorkers(() => kernels[tier]++ % KERNELS_PER_SIT_OUT === 0);
  /** The first kernel after this is left to the workers, however short the game. */
  const reset = () => {
    for (const counts of [chunks, kernels]) Object.assign(counts, { near: 0, mid: 0 });
  };
  return { chunks, reset };
}

/** One engine plays all the games, since starting threads and warming them up costs more than a game. */
const start = (workers) => startEngine({ workers, maps: 'maps' }, { costPerWorker: 1, chunkRows: CHUNK_ROWS[workers] });

it('every game goes the same in tiny chunks on 0, 1 and 3 workers', { timeout: 600_000 }, async () => {
  const [alone, ...withWorkers] = [await start(0), await start(1), await start(3)];
  const { chunks, reset } = countWorkerChunks();
  for (const [name, game] of Object.entries(GAMES)) {
    const expected = await playGame(alone, game);
    for (const engine of withWorkers) {
      const { pool } = engine.context;
      const title = `${name}, on ${pool.workerCount} workers`;
      reset();
      expect(await playGame(engine, game), title).toEqual(expected);
      expect(chunks.near, title).toBeGreaterThan(0);
      if (name.startsWith('tiers')) expect(chunks.mid, title).toBeGreaterThan(0);
      // The main thread would have run a failed worker's chunks again, and so hidden the failure.
      expect(pool.measures().workersReplaced, title).toBe(0);
    }
  }
});
