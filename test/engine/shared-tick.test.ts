import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { Board } from '../../dist/src/engine/pool/board.js';
import { mainKernel } from '../../dist/src/engine/pool/kernel-source.js';
import { Pool } from '../../dist/src/engine/pool/pool.js';
import { block, GROUNDS, idsOf } from '../support/crowd.js';
import { move, startEngine } from '../support/engine.js';
import { range, rowsWhere } from '../support/oracle.js';

const TICKS = 12;
/** Only a broken worker makes a test wait this long. */
const WAIT_MILLISECONDS = 20_000;
const { post, drain, run } = Board.prototype;

afterEach(() => vi.restoreAllMocks());

/** Two armies of 3,900 that meet at once among pillars and bystanders: enough to call in three workers. */
async function battle(workers, ground = 'grid') {
  const rows = rowsWhere(160, 90, (x, y) => (x % 16 === 0 && y % 16 === 8 ? '#' : '.'));
  const world = await (await startEngine({ workers })).world({ rows, ...GROUNDS[ground] }, { routeBudget: 1e9 });
  const kindOf = (index) => (index % 7 === 0 ? { radius: 0.3, speed: 4, turnRate: 6 } : {});
  const west = block(0, 3900, 60, [12, 6], 1.1, kindOf);
  const east = block(5000, 3900, 60, [79, 6], 1.1, { team: 1 });
  await world.spawn(...west, ...east, ...block(10_000, 30, 1, [78, 7], 2.3));
  await world.order(
    move(idsOf(west), [150, 45], { routing: 'flow' }),
    move(idsOf(east), [10, 45], { routing: 'path' }),
  );
  await world.step(8);
  return world;
}

const hashesAlone = {};

async function hashAlone(ground = 'grid') {
  if (hashesAlone[ground] === undefined) {
    const world = await battle(0, ground);
    await world.step(TICKS);
    expect((await world.agents()).filter(({ velocity }) => velocity[0] !== 0).length).toBeGreaterThan(7500);
    hashesAlone[ground] = await world.hash();
  }
  return hashesAlone[ground];
}

it.each([
  [1, 'grid'],
  [3, 'grid'],
  [3, 'navmesh'],
])('%i workers on a %s take chunks of the tick, and the hash is that of none', async (workers, ground) => {
  const world = await battle(workers, ground);
  const rows = { posted: 0, runHere: 0 };
  let phases = 0;
  vi.spyOn(Board.prototype, 'post').mockImplementation(function (phase, count) {
    rows.posted += count;
    post.call(this, phase, count);
  });
  vi.spyOn(Board.prototype, 'run').mockImplementation(function (chunk, work) {
    run.call(this, chunk, (phase, begin, end) => {
      rows.runHere += end - begin;
      work(phase, begin, end);
    });
  });
  // On a busy machine the main thread might do it all, so it sits out every third phase.
  vi.spyOn(Board.prototype, 'drain').mockImplementation(function (work) {
    if (phases++ % 3 === 0) this.awaitChunks(WAIT_MILLISECONDS);
    drain.call(this, work);
  });
  await world.step(TICKS);
  expect(rows.runHere).toBeLessThan(0.7 * rows.posted);
  expect(await world.hash()).toBe(await hashAlone(ground));
});

/** Steps with a worker that fails in the `phaseToFail(tick)`th phase of each tick. Returns how often it did. */
async function stepWithFaults(world, fault, phaseToFail) {
  const armed = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { source: mainKernel().source, armed, fault };
  const worker = new Worker(new URL('../support/faulty-worker.mjs', import.meta.url), { workerData });
  onTestFinished(() => worker.terminate());
  await once(worker, 'online');
  let [tick, phases, faults, fails] = [-1, 0, 0, false];
  vi.spyOn(Pool.prototype, 'joinShift').mockImplementation((job) => {
    [tick, phases] = [tick + 1, 0];
    worker.postMessage(job);
  });
  vi.spyOn(Board.prototype, 'post').mockImplementation(function (phase, count) {
    fails = count > 0 && phases++ === phaseToFail(tick);
    if (fails) Atomics.store(armed, 0, 1);
    post.call(this, phase, count);
  });
  vi.spyOn(Board.prototype, 'drain').mockImplementation(function (work) {
    if (fails && Atomics.wait(armed, 0, 1, WAIT_MILLISECONDS) !== 'timed-out') faults++;
    drain.call(this, work);
  });
  for (const _ of range(TICKS)) await world.step();
  return faults;
}

it('a worker that throws, in each phase in turn, changes nothing', async () => {
  const world = await battle(1);
  const faults = await stepWithFaults(world, 'throws', (tick) => tick % 8);
  expect(faults).toBe(TICKS);
  expect(await world.hash()).toBe(await hashAlone());
});

it('a worker that dies with a chunk in hand is given up on, and changes nothing', async () => {
  const world = await battle(1);
  const laggards = vi.spyOn(Board.prototype, 'laggards');
  const faults = await stepWithFaults(world, 'dies', (tick) => (tick === 3 ? 7 : -1));
  expect(faults).toBe(1);
  expect(laggards.mock.results.map(({ value }) => value.length)).toEqual([1]);
  expect(await world.hash()).toBe(await hashAlone());
});
