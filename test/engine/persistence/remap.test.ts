import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnServer } from '../../../dist/src/client/index.js';
import { decode, encode } from '../../../src/protocol/codec.js';
import { face, floor } from '../../support/baking.js';
import { move, startEngine } from '../../support/engine.js';
import { temporaryFolder } from '../../support/process.js';
import { resealSnapshot, storedEngine } from '../../support/stored.js';

function rock(west, north, side, height) {
  const [east, south] = [west + side, north + side];
  const corners = [
    [west, north],
    [east, north],
    [east, south],
    [west, south],
  ];
  const sides = corners.map(([x, z], index) => {
    const [nextX, nextZ] = corners[(index + 1) % 4];
    return face([x, 0, z], [x, height, z], [nextX, height, nextZ], [nextX, 0, nextZ]);
  });
  return sides.join('') + floor(west, north, east, south, height);
}

const level = (...parts) => ({ fileName: 'level.obj', data: Buffer.from(parts.join('')), radii: [0, 0.4] });

async function carriedOver(before, after, places) {
  const old = await (await startEngine()).world(before);
  await old.spawn(...places.map((at, id) => ({ id, at })));
  const { data } = await old.call('world.snapshot');
  const engine = await startEngine();
  await engine.call('map.load', { name: old.name, ...after });
  const { displaced } = await engine.call('world.restore', { world: 'new', data, remap: true });
  return { displaced, world: engine.attach('new') };
}

describe('remap', () => {
  it.each([
    [40, 8, 4],
    [40, 10, 1],
    [200, 20, 6],
  ])('leaves nobody in or on a new rock: a level of %i, a rock %i wide and %i high', async (size, side, height) => {
    const [ground, cell] = [floor(0, 0, size, size), rock(1, 1, 6, 4)];
    const places = [
      [12 + side / 2, 0, 12 + side / 2],
      [13, 0, 14],
      [4, 0, 4],
      [36, 0, 4],
    ];
    const { displaced, world } = await carriedOver(
      level(ground, cell),
      level(ground, cell, rock(12, 12, side, height)),
      places,
    );
    expect(displaced).toEqual([0, 1]);
    const agents = await world.agents();
    expect(await world.step(0)).toMatchObject(
      displaced.map((agent) => ({ type: 'displaced', agent, at: agents[agent].at })),
    );
    expect(agents[1].at[0]).toBeCloseTo(11.5, 0);
    await world.order(...[0, 1, 2].map((id) => move([id], [36, 0, 10 + 2 * id])));
    const outcomes = Object.fromEntries((await world.finish(3, 900)).map(({ agent, outcome }) => [agent, outcome]));
    expect(outcomes).toEqual({ 0: 'arrived', 1: 'arrived', 2: 'partial' });
  });

  it('takes nobody off a roof, and leaves nobody under one, with a snapshot that does not list the enclosed', async () => {
    const [ground, tower] = [floor(0, 0, 40, 40), rock(1, 1, 6, 4)];
    const old = await storedEngine();
    await old.call('map.load', { name: 'm', ...level(ground, tower) });
    await old.call('world.create', { world: 'w', map: 'm' });
    await old.call('agents.spawn', {
      world: 'w',
      agents: [
        [4, 4, 4],
        [16, 0, 16],
      ].map((at, id) => ({ id, at })),
    });
    await old.snapshot();
    const engine = await startEngine();
    await engine.call('map.load', { name: 'm', ...level(ground, tower, rock(12, 12, 8, 4)) });
    const data = readFileSync(join(old.data, 'worlds/2-w/2.snapshot'));
    expect((await engine.call('world.restore', { world: 'w', data, remap: true })).displaced).toEqual([1]);
  });

  it('is not needed where another revision bakes a level differently, and leaves nobody off the ground', async () => {
    const old = await (await startEngine()).world(level(floor(0, 0, 20, 20)));
    await old.spawn({ id: 0, at: [19, 0, 10] }, { id: 1, at: [5, 0, 10] });
    const { data } = await old.call('world.snapshot');
    const engine = await startEngine();
    await engine.call('map.load', { name: old.name, ...level(floor(0, 0, 19, 20)) });
    const sectionsAt = 44 + data.readUInt32LE(40);
    const { fingerprint } = engine.context.maps.get(old.name);
    const label = encode({ ...decode(data.subarray(44, sectionsAt)), fingerprint, revision: 1 });
    const relabelled = Buffer.concat([data.subarray(0, 44), label, data.subarray(sectionsAt)]);
    relabelled.writeUInt32LE(label.length, 40);
    const restored = await engine.call('world.restore', { world: 'w', data: resealSnapshot(relabelled) });
    expect(restored.displaced).toEqual([0]);
  });

  it('passes over a hole in new rock on a grid, and moves nobody whose ground is still there', async () => {
    const open = '.'.repeat(12);
    const rows = [open, open, '...######...', '...#.####...', '...######...', '...######...', open, open];
    const places = [
      [5.5, 3.5],
      [4.5, 3.5],
      [1.5, 1.5],
    ];
    const { displaced, world } = await carriedOver({ rows: rows.map(() => open) }, { rows }, places);
    expect(displaced).toEqual([0]);
    expect((await world.agents()).map(({ at }) => at)).toEqual([[5.5, expect.closeTo(1.5, 0)], places[1], places[2]]);
  });
});

describe('a startup map whose file is edited', () => {
  const world = 'zone';

  function site() {
    const folder = temporaryFolder();
    const startup = [
      { method: 'map.load', params: { name: 'yard', file: 'yard.txt' } },
      { method: 'world.create', params: { world, map: 'yard' } },
      { method: 'agents.spawn', params: { world, agents: [{ id: 1, at: [2.5, 0.5] }] } },
    ];
    writeFileSync(join(folder, 'server.json'), JSON.stringify({ startup }));
    const clients = [];
    const start = async (rows) => {
      clients.at(-1)?.destroy();
      await clients.at(-1)?.closed;
      if (rows) writeFileSync(join(folder, 'yard.txt'), rows);
      const client = await spawnServer({
        config: join(folder, 'server.json'),
        maps: folder,
        data: join(folder, 'data'),
        workers: 0,
      });
      clients.push(client);
      return client;
    };
    onTestFinished(() => clients.at(-1)?.destroy());
    return { folder, start };
  }

  it('is loaded anew, and its worlds are carried over with all that was acknowledged', async () => {
    const { start } = site();
    let client = await start('......\n......\n');
    await client.agents.spawn({ world, agents: [{ id: 2, at: [5.5, 1.5] }] });
    await client.orders.submit({ world, orders: [move([2], [0.5, 1.5])] });
    await client.world.step({ world, ticks: 5 });
    client = await start('..#...\n......\n');
    expect((await client.map.list()).maps).toMatchObject([{ area: 11, worlds: [world] }]);
    expect((await client.world.step({ world, ticks: 100 })).events).toMatchObject([
      { type: 'displaced', agent: 1, seq: 1 },
      { type: 'done', agent: 2, outcome: 'arrived' },
    ]);
    const hash = await client.world.hash({ world });
    expect(await (await start()).world.hash({ world })).toEqual(hash);
  });

  it('stops the start if it cannot take a world, and is not missed if it is gone', async () => {
    const { folder, start } = site();
    const hash = await (await start('......\n')).world.hash({ world });
    await expect(start('######\n')).rejects.toThrow(/startup\[0\].*has no ground for agent 1/);
    rmSync(join(folder, 'yard.txt'));
    expect(await (await start()).world.hash({ world })).toEqual(hash);
  });
});
