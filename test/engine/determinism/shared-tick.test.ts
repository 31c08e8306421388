import { afterEach, expect, it, vi } from 'vitest';
import { ChunkQueue } from '../../../dist/src/engine/jobs/chunk-queue.js';
import { block, GROUNDS, idsOf } from '../../support/crowd.js';
import { move, startEngine } from '../../support/engine.js';
import { leaveChunksToWorkers, startFaultyEngine } from '../../support/faults.js';
import { range, rowsWhere } from '../../support/oracle.js';

const TICKS = 12;
const { post, run } = ChunkQueue.prototype;

const startEager = (settings) => startEngine(settings, { isEager: true });

afterEach(() => vi.restoreAllMocks());

/** Two armies of 3,900 that meet at once among pillars and bystanders. */
async function battle(engine, ground = 'grid') {
  const rows = rowsWhere(160, 90, (x, y) => (x % 16 === 0 && y % 16 === 8 ? '#' : '.'));
  const world = await engine.world({ rows, ...GROUNDS[ground] }, { routeBudget: 1e9 });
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
    const world = await battle(await startEngine(), ground);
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
  const world = await battle(await startEager({ workers }), ground);
  const rows = { posted: 0, runHere: 0 };
  let kernels = 0;
  vi.spyOn(ChunkQueue.prototype, 'post').mockImplementation(function (loop) {
    rows.posted += loop.count;
    post.call(this, loop);
  });
  vi.spyOn(ChunkQueue.prototype, 'run').mockImplementation(function (chunk, work) {
    run.call(this, chunk, (kernel, begin, end) => {
      rows.runHere += end - begin;
      work(kernel, begin, end);
    });
  });
  leaveChunksToWorkers(() => kernels++ % 3 === 0);
  await world.step(TICKS);
  expect(rows.runHere).toBeLessThan(0.7 * rows.posted);
  expect(await world.hash()).toBe(await hashAlone(ground));
});

it.each([
  ['throws in each kernel', range(8).map((kernel) => ['throws', 'chunk', kernel])],
  ['exits', [['exits', 'chunk', 7]]],
  ['outgrows its heap', [['outgrows', 'chunk', 0]]],
  ['hangs', [['hangs', 'chunk', 2]]],
  ['fails before it has a chunk', ['exits', 'hangs'].map((kind) => [kind, 'section'])],
])('a worker that %s in a tick is replaced, and changes nothing', async (name, plan) => {
  const { faults, pool, ...engine } = await startFaultyEngine(
    { workerHangSeconds: name.startsWith('fails') ? 1 : 30 },
    startEager,
  );
  const world = await battle(engine);
  const waits = vi.spyOn(ChunkQueue.prototype, 'stragglers');
  for (const fault of plan) {
    await faults.recovered();
    faults.armInTick(...fault);
    await world.step();
  }
  await world.step(TICKS - plan.length);
  await faults.recovered();
  expect([faults.count(), pool.measures().workersReplaced]).toEqual([plan.length, plan.length]);
  expect(await world.hash()).toBe(await hashAlone());
  // The tick saw that the thread had stopped, and did not just run out of patience.
  expect(waits.mock.calls.length).toBeLessThan(name === 'exits' ? 100 : 600);
});
