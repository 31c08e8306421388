// The games have too few agents to call a worker in, so here every section does, and its chunks are a few rows each.
import { expect, it, onTestFinished } from 'vitest';
import { ChunkQueue } from '../../../dist/src/engine/jobs/chunk-queue.js';
import { ParallelRunner } from '../../../dist/src/engine/jobs/parallel-runner.js';
import { KERNEL_SETS } from '../../../dist/src/sim/world/jobs.js';
import { startEngine } from '../../support/engine.js';
import { leaveChunksToWorkers } from '../../support/faults.js';
import { GAMES, playGame } from '../../support/games/all.js';

/** No multiple of the SIMD width, and different at each count of workers, so that the ranges differ too. */
const CHUNK_ROWS = { 0: 7, 1: 5, 3: 3 };
const RUNS_PER_SIT_OUT = 37;

const nameOf = ({ set, input }, kernel) =>
  `${input.step?.isReduced ? 'mid ' : ''}${set.name} ${set.kernels.indexOf(kernel)}`;

/** Counts, by kernel, the chunks that were shared out and that the main thread did not run. */
function countWorkerChunks() {
  const chunks = new Map();
  const runs = new Map();
  const { parallelFor } = ParallelRunner.prototype;
  const { post, run } = ChunkQueue.prototype;
  let name: string;
  const add = (counts, change) => counts.set(name, (counts.get(name) ?? 0) + change).get(name);
  // Not spies, which would keep the arguments of every call.
  ParallelRunner.prototype.parallelFor = function (kernel, view, count) {
    name = nameOf(view, kernel);
    parallelFor.call(this, kernel, view, count);
  };
  ChunkQueue.prototype.post = function (...given) {
    post.apply(this, given);
    add(chunks, this.chunkCount);
  };
  ChunkQueue.prototype.run = function (...given) {
    add(chunks, -1);
    run.apply(this, given);
  };
  onTestFinished(() => {
    Object.assign(ParallelRunner.prototype, { parallelFor });
    Object.assign(ChunkQueue.prototype, { post, run });
  });
  leaveChunksToWorkers(() => add(runs, 1) % RUNS_PER_SIT_OUT === 1);
  /** The first run of each kernel after this is left to the workers, however short the game. */
  const reset = () => {
    chunks.clear();
    runs.clear();
  };
  return { chunks, reset };
}

/** One engine plays all the games, since starting threads and warming them up costs more than a game. */
const start = (workers) => startEngine({ workers, maps: 'maps' }, { isEager: true, chunkRows: CHUNK_ROWS[workers] });

it('every game goes the same in tiny chunks on 0, 1 and 3 workers', { timeout: 600_000 }, async () => {
  const [alone, ...withWorkers] = [await start(0), await start(1), await start(3)];
  const { chunks, reset } = countWorkerChunks();
  const shared = new Set();
  for (const [name, game] of Object.entries(GAMES)) {
    const expected = await playGame(alone, game);
    for (const engine of withWorkers) {
      const { pool } = engine.context;
      const title = `${name}, on ${pool.workerCount} workers`;
      reset();
      expect(await playGame(engine, game), title).toEqual(expected);
      expect(
        [...chunks].filter(([, count]) => count === 0),
        title,
      ).toEqual([]);
      for (const kernel of chunks.keys()) shared.add(kernel);
      // The main thread would have run a failed worker's chunks again, and so hidden the failure.
      expect(pool.measures().workersReplaced, title).toBe(0);
    }
  }
  // A kernel that no game runs would be untested.
  const kernels = KERNEL_SETS.flatMap(({ name, kernels }) => kernels.map((_, index) => `${name} ${index}`));
  expect(kernels.filter((name) => !shared.has(name) && !shared.has(`mid ${name}`))).toEqual([]);
});
