import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Pool } from '../../dist/src/engine/jobs/pool.js';
import { TickLoad } from '../../dist/src/engine/jobs/tick-load.js';
import { LIMITS } from '../../src/core/limits.js';
import { Pool as SourcePool } from '../../src/engine/jobs/pool.js';
import { defaultWorkers } from '../../src/engine/settings.js';
import { ground } from '../support/armies.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';

const EMPTY_JOB = { kind: 'plan', micros: 2000, views: [], requests: new Float64Array(), members: new Float64Array() };

async function startPool(workers) {
  const pool = await Pool.start(workers, pino({ level: 'silent' }));
  onTestFinished(() => pool.stop());
  return pool;
}

it.each([0, 1])('with %i workers, an urgent job overtakes those that wait', async (workers) => {
  const pool = await startPool(workers);
  const finished = [];
  const priorities = [...range(10).map(() => 2), 0];
  await Promise.all(
    priorities.map((priority) => pool.submit(EMPTY_JOB, priority).settled.then(() => finished.push(priority))),
  );
  expect(finished.indexOf(0)).toBeLessThanOrEqual(2);
});

it.each([0, 1])('with %i workers, a job that throws fails alone, and a cancelled one never runs', async (workers) => {
  const pool = await startPool(workers);
  const tickets = [{ ...EMPTY_JOB, views: null }, ...range(4).map(() => EMPTY_JOB)].map((job) => pool.submit(job, 1));
  tickets[4].cancel();
  const [broken, ...rest] = await Promise.allSettled(tickets.map(({ settled }) => settled));
  expect(broken.status).toBe('rejected');
  expect(rest.map(({ value }) => value !== undefined)).toEqual([true, true, true, false]);
});

it.each([0, 1])('with %i workers, owners take turns, and the least urgent are not starved', async (workers) => {
  const pool = await startPool(workers);
  const finished = [];
  const submit = (owner, priority) => pool.submit(EMPTY_JOB, priority, owner).settled.then(() => finished.push(owner));
  const all = [...range(100).map(() => submit('greedy', 1)), submit('modest', 1), submit('bulk', 2)];
  expect(pool.measures().waiting).toEqual({ high: 0, normal: 101 - 2 * workers, low: 1 });
  await Promise.all(all);
  expect(finished.indexOf('modest')).toBeLessThanOrEqual(3);
  expect(finished.indexOf('bulk')).toBeLessThanOrEqual(10);
});

it('a job that a tick needs does not wait behind a long one', async () => {
  const pool = await startPool(1);
  const side = 256;
  const source = {
    width: side,
    height: side,
    types: new Uint8Array(side * side),
    costs: new Uint8Array(side * side).fill(1),
  };
  const recipe = { source, typeCosts: new Uint8Array(1), size: 1 };
  const long = pool.submit({ kind: 'landmarks', recipe, basis: { edits: new Map(), cleared: new Set() }, count: 4 }, 2);
  const hurried = [];
  // The worker may begin one of them in the moment before it is hurried.
  const doneAtOnce = range(6).filter(() => {
    const ticket = pool.submit({ ...EMPTY_JOB, micros: 50 }, 0);
    hurried.push(pool.hurry([ticket]));
    return ticket.result !== undefined;
  });
  await Promise.all([...hurried, long.settled]);
  expect(doneAtOnce.length).toBeGreaterThan(0);
  await vi.waitFor(() => expect(pool.measures()).toMatchObject({ running: 0, redone: 0 }));
});

it('a worker takes several small jobs at once, beside its two normal ones', async () => {
  const pool = await startPool(1);
  const tickets = [2000, 2000, 2000, 50, 50, 50, 50].map((micros) => pool.submit({ ...EMPTY_JOB, micros }, 0));
  expect(pool.measures()).toMatchObject({ running: 6, waiting: { high: 1 } });
  expect(await Promise.all(tickets.map(({ settled }) => settled))).not.toContain(undefined);
});

it.each([
  [0.01, 0],
  [10, 1],
])('in a tick with %f ms of kernels, %i job is held until its end', async (work, held) => {
  const pool = await startPool(1);
  const tickets = [];
  const load = new TickLoad();
  load.noteKernel({}, 1000, 1000, work, 0);
  load.endTick();
  pool.parallel.section(load, () => {
    tickets.push(pool.submit(EMPTY_JOB, 0));
    expect(pool.measures().waiting.high).toBe(held);
  });
  expect(pool.measures().waiting.high).toBe(0);
  expect(await tickets[0].settled).toBeDefined();
});

it('refuses the caller who fills the pool, and not another', async () => {
  const { backlog } = await startPool(0);
  const work = Promise.resolve();
  const [greedy, modest] = [{}, {}];
  const admitted = [backlog.admit(greedy, LIMITS.waitingQueries, () => work)];
  expect(() => backlog.admit(greedy, 1, () => work)).toThrow(/^busy: .*waitingQueries/);
  admitted.push(backlog.admit(modest, LIMITS.assuredQueries, () => work));
  await Promise.all(admitted);
  expect(backlog.total).toBe(0);
});

it.each([0, 1, 2])(
  'with %i workers, ticks and small calls overtake a large batch and whole fields',
  async (workers) => {
    const engine = await startEngine({ workers });
    const large = await engine.world({ rows: range(1024).map(() => '.'.repeat(1024)), landmarks: 0 });
    const small = await engine.world({ rows: ground(64, 16, [30, 0, 31, 12]) });
    await small.spawn({ id: 1, at: [1.5, 1.5] });
    const finished = [];
    const points = range(200_000).map((index) => [index % 1000, Math.floor(index / 1000)].map((at) => at + 0.5));
    const bulk = [
      large.call('points.nearest', { points }),
      ...range(2).map(() => large.call('fields.get', { to: [1, 1] })),
    ];
    for (const each of bulk) each.then(() => finished.push('bulk'));
    await small.order(move([1], [60, 2]));
    await small.step(2);
    expect((await small.path([1, 1], [60, 2])).status).toBe('complete');
    expect(finished).toEqual([]);
    expect(JSON.stringify((await Promise.all(bulk))[0].points)).toBe(JSON.stringify(points));
  },
);

it.each([
  [512, true],
  [513, false],
])('with %i links, whether a waiting tick plans routes itself is %s', async (count, isPlannedHere) => {
  const engine = await startEngine({ workers: 1 });
  const world = await engine.world({ rows: ground(200, 200) });
  const links = range(count).map((id) => ({ id, from: [1 + (id % 190), 1 + id / 190], to: [1 + (id % 190), 9] }));
  await world.batch('links.add', { links });
  await world.spawn(...range(60).map((id) => ({ id, at: [2 + 3 * id, 20] })));
  await world.order(...range(60).map((id) => move([id], [190 - 3 * id, 190])));
  const runHere = vi.spyOn(engine.context.pool, 'runHere');
  await world.step(20);
  expect(runHere.mock.calls.length > 0).toBe(isPlannedHere);
  expect((await world.agent(59)).state).toBe('moving');
});

it('a slice that runs out of time is finished later, with the same answers', async () => {
  const world = await (await startEngine()).world({ rows: ground(64, 16, [30, 0, 31, 12]) });
  const ask = () => world.call('points.random', { queries: range(50).map(() => ({})), seed: 7 });
  const atOnce = await ask();
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 4));
  onTestFinished(() => clock.mockRestore());
  const submitting = vi.spyOn(SourcePool.prototype, 'submit');
  expect(await ask()).toEqual(atOnce);
  expect(submitting.mock.calls.length).toBeGreaterThan(10);
});

it.each([
  [1, 4096, 1],
  [16, 65_536, 15],
  [96, 1024, 4],
  [512, 1e6, 256],
])('%i cores and %i MiB have %i workers by default', (cores, megabytes, workers) => {
  expect(defaultWorkers(cores, megabytes)).toBe(workers);
});
