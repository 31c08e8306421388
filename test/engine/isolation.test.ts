// What happens to one world, or is asked of it, must not harm the others.
import { describe, expect, it, vi } from 'vitest';
import { move, startEngine } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';
import { storedEngine } from '../support/stored.js';

async function twoWorlds(settings = {}, options = {}) {
  const server = await storedEngine(settings);
  await server.call('map.load', { name: 'yard', rows: openRows(200, 200) });
  for (const world of ['sick', 'well']) {
    await server.call('world.create', { world, map: 'yard', ...options });
    await server.call('agents.spawn', { world, agents: [{ id: 1, at: [2, 2] }] });
    await server.call('orders.submit', { world, orders: [move([1], [190, 4])] });
  }
  return server;
}

const breakInvariant = () => {
  throw new Error('a broken invariant');
};

describe('a broken invariant', () => {
  it.each([
    ['a tick', (world) => vi.spyOn(world.spatialHash, 'dropIfUnused'), 'world.step', {}],
    ['a call', (world) => vi.spyOn(world.agents, 'awakeIn'), 'agents.spawn', { agents: [{ id: 2, at: [5, 5] }] }],
  ])('in %s stops that world alone, and a restart has it as it was before', async (_, spyOn, method, params) => {
    const server = await twoWorlds();
    const world = 'sick';
    await server.call('world.step', { world, ticks: 5 });
    const { subscription } = await server.call('subscribe', { world, format: 'plain' });
    const hash = await server.hash(world);
    spyOn(server.engine.worldNamed(world)).mockImplementation(breakInvariant);
    await expect(server.call(method, { world, ...params })).rejects.toThrow(/^internal: .* stopped/);
    await expect(server.call('agents.get', { world })).rejects.toThrow(/^badState: .* stopped/);
    expect(await server.call('frames.pull', { subscription })).toMatchObject({ ended: 'worldStopped', entered: [] });
    expect(server.logged).toMatchObject([{ world, err: { message: 'a broken invariant' } }]);
    expect((await server.call('world.list')).worlds.map(({ stopped }) => stopped)).toEqual([true, false]);
    expect((await server.call('world.step', { world: 'well' })).tick).toBe(1);
    expect(await (await server.afterStop()).hash(world)).toBe(hash);
  });

  it('among its tasks leaves no walk for another world to begin', async () => {
    const engine = await startEngine();
    const [sick, well] = [await engine.world({ rows: openRows(9, 9) }), await engine.world({ rows: openRows(9, 9) })];
    for (const world of [sick, well]) await world.spawn({ id: 1, at: [1.5, 1.5] }, { id: 2, at: [1.5, 5.5] });
    await sick.order({ type: 'path', agents: [1], points: [[7, 7]] });
    await well.order({ type: 'guard', agents: [2], at: [1.5, 5.5] });
    vi.spyOn(engine.worldNamed(sick.name).orders, 'nextInternalId').mockImplementation(breakInvariant);
    await expect(sick.step()).rejects.toThrow(/^internal/);
    await well.step(20);
    expect((await well.agent(1)).at).toEqual([1.5, 1.5]);
  });

  it('stops a realtime clock for good, and the world can be destroyed', async () => {
    const server = await twoWorlds({}, { clock: 'realtime', tickRate: 200 });
    const stats = (world) => server.call('world.stats', { world });
    vi.spyOn(server.engine.worldNamed('sick').spatialHash, 'dropIfUnused').mockImplementation(breakInvariant);
    await vi.waitFor(async () => expect((await stats('sick')).stopped).toBe(true));
    const [sick, well] = [await stats('sick'), await stats('well')];
    await expect(server.call('world.resume', { world: 'sick' })).rejects.toThrow(/^badState/);
    await vi.waitFor(async () => expect((await stats('well')).tick).toBeGreaterThan(well.tick + 3));
    expect((await stats('sick')).tick).toBe(sick.tick);
    await server.call('world.destroy', { world: 'sick' });
    expect((await (await server.afterCrash()).call('world.list')).worlds).toMatchObject([{ world: 'well' }]);
  });
});

describe('a large batch', () => {
  it('lets other worlds tick, and falls between two ticks of its own', async () => {
    const server = await twoWorlds({}, { clock: 'realtime', tickRate: 1000 });
    const [own, other] = ['sick', 'well'].map((name) => server.engine.worldNamed(name));
    const [ownTicks, otherTicks] = [new Set(), new Set()];
    const { dynamicMap } = own;
    const { add } = dynamicMap;
    dynamicMap.add = (obstacle) => {
      ownTicks.add(own.tick);
      otherTicks.add(other.tick);
      // However fast the machine, the batch lasts many slices.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      add.call(dynamicMap, obstacle);
    };
    const obstacles = range(200).map((id) => ({ id: id % 199, circle: { at: [id, 100], radius: 0.4 } }));
    const [{ errors }, stats] = await Promise.all([
      server.call('obstacles.add', { world: 'sick', obstacles }),
      server.call('world.stats', { world: 'sick' }),
    ]);
    expect(errors).toMatchObject([{ index: 199 }]);
    expect(stats.obstacles).toBe(199);
    expect(ownTicks.size).toBe(1);
    expect(otherTicks.size).toBeGreaterThan(5);
    await server.call('world.pause', { world: 'sick' });
    expect(await (await server.afterCrash()).hash('sick')).toBe(await server.hash('sick'));
  });
});

describe('the memory limit', () => {
  it('refuses growth by name, and still lets worlds come back, run, be read and be emptied', async () => {
    const server = await (await twoWorlds()).afterCrash({ memoryMegabytes: 1 });
    const world = 'well';
    for (const [method, params] of [
      ['agents.spawn', { world, agents: [{ id: 2, at: [5, 5] }] }],
      ['world.create', { world: 'third', map: 'yard' }],
      ['map.load', { name: 'more', rows: ['.'] }],
    ])
      await expect(server.call(method, params)).rejects.toThrow(/^busy: .* memoryMegabytes of 1$/);
    await server.call('world.step', { world, ticks: 20 });
    expect((await server.call('agents.get', { world })).agents[0].at[0]).toBeGreaterThan(3);
    expect(await server.call('agents.remove', { world, ids: [1] })).toEqual({ errors: [] });
    expect(await server.call('world.destroy', { world })).toEqual({});
  });
});
