import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { ChunkQueue } from '../../dist/src/engine/jobs/chunk-queue.js';
import { TickLoad } from '../../dist/src/engine/jobs/tick-load.js';
import { channelName, ViewReceiver, ViewSender } from '../../dist/src/engine/jobs/view-channel.js';
import { move, startEngine } from '../support/engine.js';
import { leaveChunksToWorkers, startFaultyEngine } from '../support/faults.js';
import { range } from '../support/oracle.js';
import { square, squaresView, subtractNext } from '../support/square-kernels.mjs';

const COUNT = 1000;
const EAGER = { isEager: true, chunkRows: 16 };
const SQUARES = range(COUNT).map((row) => row * row);
const ODD_NUMBERS = range(COUNT - 1).map((row) => 2 * row + 1);

afterEach(() => vi.restoreAllMocks());

function runBoth(parallel, view) {
  parallel.section(new TickLoad(), () => {
    parallel.parallelFor(square, view, COUNT);
    parallel.parallelFor(subtractNext, view, COUNT - 1);
  });
}

it('a section sends its view to the workers once, and they run its kernels in turn', async () => {
  const { pool } = await startFaultyEngine({ workers: 2 }, (settings) => startEngine(settings, EAGER));
  const view = squaresView(COUNT);
  const sharing = vi.spyOn(view, 'share');
  leaveChunksToWorkers(() => true);
  runBoth(pool.parallel, view);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
  expect(view.input.ranBy.filter((index) => index !== 1 && index !== 2)).toHaveLength(0);
  expect(sharing).toHaveBeenCalledTimes(1);
});

it('workers stay for the kernels of other views, and only one broadcast is made for each doubling of them', async () => {
  const { parallel } = (await startFaultyEngine({ workers: 4 }, (settings) => startEngine(settings, EAGER))).pool;
  const views = range(3).map(() => squaresView(COUNT));
  const broadcasts = vi.spyOn(BroadcastChannel.prototype, 'postMessage');
  leaveChunksToWorkers(() => true);
  parallel.section(new TickLoad(), () => {
    for (const view of views) parallel.parallelFor(square, view, COUNT);
  });
  expect(views.map(({ input }) => [...input.squares])).toEqual(views.map(() => SQUARES));
  expect(views.some(({ input }) => input.ranBy.includes(0))).toBe(false);
  expect(broadcasts).toHaveBeenCalledTimes(9);
});

it.each([
  ['no workers', 0, EAGER],
  ['no work measured yet', 1, undefined],
])('with %s, the kernels run inline', async (_, workers, options) => {
  const { pool } = (await startEngine({ workers }, options)).context;
  const view = squaresView(COUNT);
  const sharing = vi.spyOn(view, 'share');
  runBoth(pool.parallel, view);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
  expect(sharing).not.toHaveBeenCalled();
});

/** A world's load after many ticks, in each of which one thread would take `work` and each worker cost `perWorker`. */
function loadAfter(work, perWorker, workers, load = new TickLoad()) {
  for (const _ of range(60)) {
    const threads = load.usefulWorkers(workers) + 1;
    load.beginTick(threads);
    load.noteOverhead((threads - 1) * perWorker);
    load.noteKernel(square, 1024, 1024 / threads, work / threads, 0);
    load.endTick();
  }
  return load;
}

it.each([
  [0.2, 0.05, 15, 0],
  [2, 0.05, 15, 3],
  [30, 0.05, 15, 15],
  [30, 0.05, 5, 5],
  [30, 0.05, 63, 15],
  [30, 1, 15, 3],
])('%f ms of work, at %f ms a worker, calls in of %i workers %i', (work, perWorker, workers, expected) => {
  expect(loadAfter(work, perWorker, workers).usefulWorkers(workers)).toBe(expected);
});

it('workers that cost more than they gained are called in again once the machine is free', () => {
  const load = loadAfter(4, 0.05, 1);
  load.beginTick(2);
  load.noteKernel(square, 1024, 512, 2, 200);
  load.endTick();
  expect(load.usefulWorkers(1)).toBe(0);
  expect(loadAfter(4, 0.05, 1, load).usefulWorkers(1)).toBe(1);
});

it('a chunk is few rows where a row is much work, and many where it is little', () => {
  const load = new TickLoad();
  load.noteKernel(square, 300, 300, 15, 0);
  load.noteKernel(subtractNext, 300, 300, 0.01, 0);
  expect([load.chunkRows(square), load.chunkRows(subtractNext)]).toEqual([2, 512]);
  expect([load.isWorthSharing(square, 4), load.isWorthSharing(subtractNext, 300)]).toEqual([true, false]);
  expect(load.parallelMilliseconds).toBe(15);
});

it('a part of a view is sent once in a section, and a worker that has missed it takes no part', () => {
  const [sender, receiver] = [new ViewSender('test', 1), new ViewReceiver(channelName('test', 1))];
  onTestFinished(() => [sender, receiver.channel].map((each) => each.close()));
  const large = { rows: [1, 2] };
  const first = receiver.take(sender.send('a', { large, small: 1 }, 1)).shared;
  const second = receiver.take(sender.send('b', { large, small: 2 }, 1)).shared;
  expect(second).toEqual({ large, small: 2 });
  expect(second.large).toBe(first.large);
  receiver.clear();
  expect(receiver.take(sender.send('c', { large }, 1))).toBeUndefined();
  sender.forget();
  expect(receiver.take(sender.send('d', { large }, 1))).toEqual({ setName: 'd', shared: { large } });
});

it('a chunk is run again after its worker has died half way through it', async () => {
  const { pool, faults } = await startFaultyEngine({}, (settings) => startEngine(settings, EAGER));
  const view = squaresView(COUNT);
  faults.armInTick('exits');
  runBoth(pool.parallel, view);
  expect(faults.count()).toBe(1);
  expect([...view.input.differences]).toEqual(ODD_NUMBERS);
});

it('more rows than the queue has chunks for are each run once', () => {
  const queue = new ChunkQueue();
  const runs = new Uint8Array(100_001);
  queue.post({ view: 1, kernel: 0, count: runs.length, chunkRows: 1, threads: 5 });
  queue.drain((_, begin, end) => {
    for (let row = begin; row < end; row++) runs[row]++;
  });
  expect(new Set(runs)).toEqual(new Set([1]));
});

it('a thread works through its own range from the front, and then steals from the backs of the others', () => {
  const queue = new ChunkQueue();
  const order = [];
  queue.post({ view: 1, kernel: 0, count: 9, chunkRows: 1, threads: 3 });
  queue.drain((_, begin) => order.push(begin));
  expect(order).toEqual([0, 1, 2, 5, 4, 3, 8, 7, 6]);
});

it('refuses a kernel of another set and a nested section, and can be used afterward', async () => {
  const { parallel } = (await startEngine()).context.pool;
  const [view, other] = [squaresView(COUNT), squaresView(COUNT)];
  expect(() => parallel.parallelFor(() => {}, view, COUNT)).toThrow('not in the set squares');
  expect(() => parallel.section(new TickLoad(), () => runBoth(parallel, other))).toThrow('nested');
  parallel.parallelFor(square, other, COUNT);
  expect([...other.input.squares]).toEqual(SQUARES);
});

it('a worker that lacks a terrain leaves its chunk to the main thread, and is not replaced', async () => {
  const engine = await startEngine({ workers: 1 }, { isEager: true, chunkRows: 2 });
  const world = await engine.world({ rows: range(16).map(() => '.'.repeat(32)) });
  // No call has asked for the ground as this team finds it.
  await world.spawn(...range(8).map((id) => ({ id, at: [4 + 2 * id, 8], team: 1 + (id % 2), sight: 10 })));
  await world.add({
    id: 1,
    box: [
      [28, 0],
      [29, 2],
    ],
    open: [1, 2],
  });
  const redone = vi.spyOn(ChunkQueue.prototype, 'run');
  leaveChunksToWorkers(() => true);
  const events = await world.step(5);
  expect(events.filter(({ type }) => type === 'noticed')).toHaveLength(8);
  expect(redone).toHaveBeenCalled();
  expect(engine.context.pool.measures().workersReplaced).toBe(0);
});

it('world.stats and the meter split each tick into serial and parallel time', async () => {
  const engine = await startEngine({ workers: 1 }, { isEager: true, chunkRows: 2 });
  const world = await engine.world({ rows: range(16).map(() => '.'.repeat(32)) });
  await world.spawn(...range(8).map((id) => ({ id, at: [4 + 2 * id, 8] })));
  await world.order(move(range(8), [30, 2]));
  leaveChunksToWorkers(() => true);
  await world.step(4);
  const { ticks, tickMs } = await world.call('world.stats', { ticksAfter: 0 });
  for (const { ms, serialMs, parallelMs, phaseMs } of ticks) {
    expect(serialMs + parallelMs).toBeCloseTo(ms, 6);
    expect(serialMs).toBeGreaterThan(0);
    expect(parallelMs).toBeGreaterThanOrEqual(phaseMs.waiting);
  }
  expect(ticks[0].threads).toBe(2);
  expect(ticks[0].parallelMs).toBeGreaterThan(ticks[0].phaseMs.waiting);
  const { serial, parallel } = engine.context.meter.millisecondsByKind;
  expect([serial / 4, parallel / 4]).toEqual([expect.closeTo(tickMs.serial, 6), expect.closeTo(tickMs.parallel, 6)]);
});
