import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';

describe('a call of the wrong shape', () => {
  const good = { id: 1, at: [2, 2] };
  it.each([
    ['agents.spawn', { agents: [good, { id: 2, at: [1, Infinity] }] }, /^badParams: agents\[1\]\.at\[1\]: /],
    [
      'agents.spawn',
      { agents: [good, { id: 2, at: [1, 1, 1] }] },
      /^badParams: agents\[1\]\.at: a point on this map has 2/,
    ],
    ['agents.spawn', { agents: [good, { id: 2.5, at: [1, 1] }] }, /^badParams: agents\[1\]\.id: /],
    ['agents.spawn', { agents: [good, { id: 2, at: [1, 1], heading: [0, 0] }] }, /^badParams: agents\[1\]\.heading: /],
    ['agents.spawn', { agents: [{ ...good, sped: 1 }] }, /^badParams: agents\[0\]: unknown key "sped"/],
    ['agents.remove', { ids: range(LIMITS.batchItems + 1) }, /^tooLarge: ids: /],
    ['orders.submit', { orders: [move([7], [1, 1]), move([7], [1, 1, 1])] }, /^badParams: orders\[1\]\.to: /],
    ['orders.submit', { orders: [{ type: 'dance', agents: [7] }] }, /^badParams: orders\[0\]\.type: /],
    [
      'obstacles.add',
      {
        obstacles: [
          {
            id: 1,
            box: [
              [0, 0],
              [1, 1],
            ],
          },
          { id: 2 },
        ],
      },
      /^badParams: obstacles\[1\]: give one of/,
    ],
    [
      'obstacles.add',
      {
        obstacles: [
          {
            id: 1,
            polygon: [
              [0, 0],
              [4, 0],
              [1, 1],
              [0, 4],
            ],
          },
        ],
      },
      /^badParams: obstacles\[0\]\.polygon: .*not convex/,
    ],
    ['points.random', { queries: [{ within: 3 }] }, /^badParams: queries\[0\]\.within: /],
    ['paths.find', { queries: [], radius: 17 }, /^tooLarge: radius 17/],
    ['events.read', { after: 5 }, /^badParams: after: /],
    ['world.pause', {}, /^badState: .*manual/],
  ])('%s is refused whole, by its key (%#)', async (method, params, error) => {
    const world = await worldOn(openRows(8, 8));
    await world.spawn({ id: 7, at: [5, 5] });
    const before = await world.hash();
    await expect(world.call(method, params)).rejects.toThrow(error);
    expect(await world.hash()).toBe(before);
  });
});

it('nil for an optional key means that it is absent', async () => {
  const world = await worldOn(openRows(8, 8), { clock: null, seed: null, profiles: { scout: { speed: null } } });
  await world.spawn({ id: 1, at: [2, 2], radius: null, profile: 'scout' });
  expect(await world.agent(1)).toMatchObject({ radius: 0.4, speed: 3 });
});

it('names stay text, whatever they are', async () => {
  const { call } = await startEngine();
  for (const name of ['__proto__', 'constructor', 'a "b"\n../c']) {
    await expect(call('world.hash', { world: name })).rejects.toThrow(
      `unknownWorld: there is no world ${JSON.stringify(name)}`,
    );
    await call('map.load', { name, rows: ['.'] });
    await call('world.create', { world: name, map: name });
    expect((await call('world.list')).worlds.at(-1)).toMatchObject({ world: name, map: name });
  }
});

describe('maps and worlds', () => {
  it('are listed, are not replaced by a namesake, and a map in use stays', async () => {
    const engine = await startEngine();
    const { name } = await engine.world({ rows: openRows(4, 4) });
    await engine.call('world.create', { world: 'twin', map: name });
    expect((await engine.call('map.list')).maps).toMatchObject([{ name, area: 16, worlds: [name, 'twin'] }]);
    await expect(engine.call('map.load', { name, rows: ['.'] })).rejects.toThrow(/^duplicateId: /);
    await expect(engine.call('world.create', { world: 'twin', map: name })).rejects.toThrow(/^duplicateId: /);
    await expect(engine.call('map.unload', { name })).rejects.toThrow(/^badState: .*"twin"/);
  });

  it('take pipelined calls in order, from the load to the unload', async () => {
    const { call } = await startEngine({ workers: 1 });
    const world = 'zone';
    const replies = await Promise.all([
      call('map.load', { name: 'yard', rows: openRows(40, 40) }),
      call('world.create', { world, map: 'yard' }),
      call('agents.spawn', { world, agents: [{ id: 1, at: [5, 5], radius: 2 }] }),
      call('orders.submit', { world, orders: [move([1], [9, 5])] }),
      call('world.step', { world, ticks: 60 }),
      call('world.destroy', { world }),
      call('map.unload', { name: 'yard' }),
    ]);
    expect(replies[4].events).toMatchObject([{ outcome: 'arrived' }]);
    expect(await call('map.list')).toEqual({ maps: [] });
  });

  it('answer for one world while another map loads', async () => {
    const engine = await startEngine({ workers: 1 });
    const world = await engine.world({ rows: openRows(4, 4) });
    const loading = engine.call('map.load', { name: 'big', rows: openRows(500, 500) }).then(() => 'load');
    expect(await Promise.race([loading, world.step().then(() => 'step')])).toBe('step');
    await loading;
  });

  it('give back the shared memory of obstacles', async () => {
    const engine = await startEngine();
    const { name } = await engine.world({ rows: openRows(128, 128) });
    const bytesAfterRound = async () => {
      await engine.call('world.create', { world: 'brief', map: name });
      const world = engine.attach('brief');
      for (const id of range(12)) {
        await world.add({
          id,
          box: [
            [10 * id, 0],
            [10 * id + 3, 120],
          ],
        });
        await world.path([5, 5], [125, 5]);
      }
      await world.call('world.destroy');
      return (await engine.call('map.list')).maps[0].bytes;
    };
    const first = await bytesAfterRound();
    expect([await bytesAfterRound(), await bytesAfterRound()]).toEqual([first, first]);
  });

  it('keep their own obstacles while the shared tiles outgrow their first array', async () => {
    const engine = await startEngine({ workers: 2 });
    const { name } = await engine.world({ rows: openRows(64, 64) });
    const lengths = range(30).map(async (gap) => {
      const world = engine.attach(`twin${gap}`);
      await world.call('world.create', { map: name });
      await world.add(
        {
          id: 1,
          box: [
            [31, 0],
            [33, gap + 10],
          ],
        },
        {
          id: 2,
          box: [
            [31, gap + 11],
            [33, 64],
          ],
        },
      );
      return (await world.path([1, 0], [63, 0])).length;
    });
    expect(await Promise.all(lengths)).toEqual(
      range(30).map((gap) => expect.closeTo(2 * Math.hypot(30, gap + 10) + 2, 4)),
    );
  });
});
