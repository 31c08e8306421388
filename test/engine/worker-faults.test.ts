import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Pool } from '../../dist/src/engine/jobs/pool.js';
import { Thread } from '../../dist/src/engine/jobs/thread.js';
import { Loader } from '../../dist/src/maps/loading/loader.js';
import { PathFinder } from '../../src/nav/query/paths.js';
import { CALLS } from '../../src/protocol/calls.js';
import { ground, march, muster } from '../support/armies.js';
import { move, startEngine } from '../support/engine.js';
import { JOBS, KINDS, startFaultyEngine } from '../support/faults.js';
import { range } from '../support/oracle.js';

const rows = ground(96, 48, [40, 0, 42, 36]);
const JOURNEY = { from: [1.5, 1.5], to: [90.5, 3.5] };

afterEach(() => vi.restoreAllMocks());

/** Each needs a job of its kind, and gives what came of it. */
const PLAYS = {
  plan: (world, ids) => play(world, move(ids, [80, 10], { routing: 'path' })),
  corridor: (world, ids) => play(world, move(ids, [80, 40], { routing: 'flow' })),
  tiles: (world, ids) => play(world, move(ids, [60, 5], { routing: 'flow' })),
  query: (world) => world.paths([JOURNEY]),
  wholeField: async (world) => Buffer.from((await world.call('fields.get', { to: JOURNEY.to })).flow).toString('hex'),
};

async function play(world, order) {
  await world.order(order);
  return [await world.step(10), await world.hash()];
}

async function army(engine) {
  const world = await engine.world({ rows });
  return [world, await muster(world, 9, [2, 2])];
}

const patienceFor = (kind) => (kind === 'hangs' ? { workerHangSeconds: 0.4 } : {});
const endsIn = (events) => events.filter(({ type }) => type === 'done');

describe('a worker that fails once', () => {
  it.each(KINDS)('and %s, in each kind of job, changes nothing', async (kind) => {
    const { faults, pool, errors, ...engine } = await startFaultyEngine(patienceFor(kind));
    const [calm, faulty] = [await army(await startEngine()), await army(engine)];
    for (const [index, job] of JOBS.entries()) {
      faults.arm(kind, job);
      expect(await PLAYS[job](...faulty)).toEqual(await PLAYS[job](...calm));
      await faults.recovered();
      expect([faults.count(), pool.measures().workersReplaced]).toEqual([index + 1, index + 1]);
    }
    expect(pool.measures()).toMatchObject({ running: 0, redone: JOBS.length, failed: 0, waitingQueries: 0 });
    expect(errors).toEqual([]);
  });

  it.each(['exits', 'hangs'])('and %s between jobs is replaced', async (kind) => {
    const { faults, pool, ...engine } = await startFaultyEngine(patienceFor(kind));
    const world = await engine.world({ rows });
    faults.arm(kind, 'betweenJobs');
    expect((await world.paths([JOURNEY]))[0].status).toBe('complete');
    expect(pool.measures().workersReplaced).toBe(1);
  });

  it('holds up no tick whose job was sent to it after the one that it hangs on', async () => {
    const { faults, ...engine } = await startFaultyEngine({ workerHangSeconds: 3600 });
    const [calm, faulty] = [await army(await startEngine()), await army(engine)];
    faults.arm('hangs', 'query');
    const hanging = faulty[0].paths([JOURNEY]);
    expect(await PLAYS.plan(...faulty)).toEqual(await PLAYS.plan(...calm));
    expect(faults.count()).toBe(1);
    await faults.kill();
    expect((await hanging)[0].status).toBe('complete');
  });

  it('and has no successor leaves the work to the main thread, until one starts', async () => {
    const { faults, pool, ...engine } = await startFaultyEngine();
    const world = await engine.world({ rows });
    faults.arm('throws', 'start', Infinity);
    await faults.kill();
    expect((await world.paths([JOURNEY]))[0].status).toBe('complete');
    faults.disarm();
    await faults.recovered();
    expect(pool.threads.areAbsent).toBe(false);
  });
});

describe('a job that fails every time', () => {
  it('fails its own call, and not the one that shared its worker', async () => {
    const { faults, pool, errors, ...engine } = await startFaultyEngine();
    const world = await engine.world({ rows });
    faults.arm('exits', 'query', Infinity);
    const [paths, field] = await Promise.allSettled([PLAYS.query(world), PLAYS.wholeField(world)]);
    expect([paths.reason.code, field.status]).toEqual(['internal', 'fulfilled']);
    expect(errors.map(({ err }) => err.message)).toEqual(['the worker exited with code 3']);
    expect(pool.measures()).toMatchObject({ failed: 1, waitingQueries: 0 });
  });

  it.each([
    ['plan', 'path', 1],
    ['corridor', 'flow', 1],
    ['tiles', 'flow', 2],
  ])('ends the orders of a %s job as stuck, and so does a snapshot of it', async (job, routing, ticks) => {
    const { faults, pool, errors, ...engine } = await startFaultyEngine({ tileCacheMegabytes: 0 });
    const [world, ids] = await army(engine);
    faults.arm('throws', job, Infinity);
    const [doomed] = await world.order(move(ids, [80, 10], { routing }));
    await world.step(ticks);
    const { data } = await world.call('world.snapshot');
    faults.disarm();
    await engine.call('world.restore', { world: 'twin', data });
    const twin = engine.attach('twin');
    expect(await twin.hash()).toBe(await world.hash());

    for (const each of [world, twin]) {
      await each.order(move(ids, [10, 20], { queue: true }));
      const { events, outcomes } = await march(each);
      const stuck = endsIn(events).filter(({ outcome }) => outcome === 'stuck');
      expect(stuck.map(({ order, agent }) => [order, agent])).toEqual(ids.map((id) => [doomed, id]));
      expect(outcomes).toEqual({ stuck: ids.length, arrived: ids.length });
    }
    expect(await twin.hash()).toBe(await world.hash());
    expect([world, twin].map(({ name }) => engine.worldNamed(name).planner.failedJobs)).toEqual([1, 1]);
    expect(errors.map(({ err }) => err.message)).toEqual(['the planned fault']);
    expect(pool.tiles.usage.takenBytes).toBe(0);
  });

  it('ends only the request that throws, even one that is still queued', async () => {
    const [world, ids] = await army(await startEngine());
    const { find, snapEnds } = PathFinder.prototype;
    for (const [name, real] of Object.entries({ find, snapEnds })) {
      vi.spyOn(PathFinder.prototype, name).mockImplementation(function (ways, from, to, ...rest) {
        if (to.x === 77) throw new Error('the planned fault');
        return real.call(this, ways, from, to, ...rest);
      });
    }
    const orders = await world.order(
      ...ids.map((id) => move([id], [id === 4 ? 77 : 80, 3 + 3 * id])),
      move([0, 1], [77, 20], { queue: true }),
    );
    const { events, outcomes } = await march(world);
    const stuck = endsIn(events).filter(({ outcome }) => outcome === 'stuck');
    expect(stuck.map(({ order }) => order)).toEqual([orders[4], orders[9], orders[9]]);
    expect(outcomes).toEqual({ stuck: 3, arrived: 8 });
  });
});

it('a pool whose workers cannot load says why', async () => {
  const workerFile = new URL('./missing.js', import.meta.url).href;
  await expect(Pool.start(2, pino({ level: 'silent' }), 0, { workerFile })).rejects.toThrow('missing.js');
});

it('a worker may be ended at any point of its start', async () => {
  const pool = await Pool.start(1, pino({ level: 'silent' }));
  onTestFinished(() => pool.stop());
  const start = () => new Thread(pool.threads.settings, 1, 'unused', () => {});
  const [began, first] = [performance.now(), start()];
  await first.started;
  const milliseconds = performance.now() - began;
  first.terminate();
  for (const step of range(40)) {
    const thread = start();
    await sleep(milliseconds * (0.5 + step / 80));
    thread.terminate('enough');
    expect(await thread.ended).toBe('enough');
  }
});

it('a loading thread that dies fails only its own task', async () => {
  const loader = new Loader(true);
  onTestFinished(() => loader.stop());
  const params = CALLS['map.load'].params.parse({ name: 'm', rows });
  const read = (tasks) => tasks.readMap(params, { landmarkMegabytes: 1 });
  const loads = Promise.allSettled(range(2).map(() => loader.load(read)));
  await [...loader.threads][0].worker.terminate();
  expect((await loads).map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});
