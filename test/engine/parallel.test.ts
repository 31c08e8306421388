import { afterEach, expect, it, vi } from 'vitest';
import { ChunkQueue } from '../../dist/src/engine/jobs/chunk-queue.js';
import { startEngine } from '../support/engine.js';
import { leaveChunksToWorkers, startFaultyEngine } from '../support/faults.js';
import { range } from '../support/oracle.js';
import { square, squaresView, subtractNext } from '../support/square-kernels.mjs';

const COUNT = 1000;
const ENOUGH_FOR_ALL = 1e9;
const SQUARES = range(COUNT).map((row) => row * row);
const ODD_NUMBERS = range(COUNT - 1).map((row) => 2 * row + 1);

afterEach(() => vi.restoreAllMocks());

function runBoth(parallel, view) {
  parallel.section(view, () => {
    parallel.parallelFor(square, view, COUNT);
    parallel.parallelFor(subtractNext, view, COUNT - 1);
  });
}

it('a section sends its view to the workers once, and they run its kernels in turn', async () => {
  const { pool } = await startFaultyEngine({ workers: 2 });
  const view = squaresView(COUNT, ENOUGH_FOR_ALL);
  const sharing = vi.spyOn(view, 'share');
  leaveChunksToWorkers(() => true);
  runBoth(pool.parallel, view);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
  expect(view.input.ranBy.filter((index) => index !== 1 && index !== 2)).toHaveLength(0);
  expect(sharing).toHaveBeenCalledTimes(1);
});

it('a parallelFor outside a section has a section of its own', async () => {
  const { pool } = await startFaultyEngine();
  const view = squaresView(COUNT, ENOUGH_FOR_ALL);
  leaveChunksToWorkers(() => true);
  pool.parallel.parallelFor(square, view, COUNT);
  expect([...view.input.squares]).toEqual(SQUARES);
  expect(new Set(view.input.ranBy)).toEqual(new Set([1]));
});

it.each([
  ['no workers', 0, ENOUGH_FOR_ALL],
  ['too little work', 1, 10],
])('with %s, the kernels run inline', async (_, workers, cost) => {
  const { pool } = (await startEngine({ workers })).context;
  const view = squaresView(COUNT, cost);
  const sharing = vi.spyOn(view, 'share');
  runBoth(pool.parallel, view);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
  expect(sharing).not.toHaveBeenCalled();
});

it('a chunk is run again after its worker has died half way through it', async () => {
  const { pool, faults } = await startFaultyEngine();
  const view = squaresView(COUNT, ENOUGH_FOR_ALL);
  faults.armInTick('exits');
  runBoth(pool.parallel, view);
  expect(faults.count()).toBe(1);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
});

it('more rows than the queue has chunks for are each run once', () => {
  const queue = new ChunkQueue();
  const runs = new Uint8Array(100_001);
  queue.post(0, runs.length, 1);
  queue.drain((_, begin, end) => {
    for (let row = begin; row < end; row++) runs[row]++;
  });
  expect(new Set(runs)).toEqual(new Set([1]));
});

it('refuses a kernel of another set and a nested section, and can be used afterward', async () => {
  const { parallel } = (await startEngine()).context.pool;
  const [view, other] = [squaresView(COUNT, 0), squaresView(COUNT, 0)];
  expect(() => parallel.parallelFor(() => {}, view, COUNT)).toThrow('not in the set squares');
  expect(() => parallel.section(view, () => parallel.parallelFor(square, other, COUNT))).toThrow('nested');
  parallel.parallelFor(square, other, COUNT);
  expect([...other.input.squares]).toEqual(SQUARES);
});
