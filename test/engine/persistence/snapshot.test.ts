import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { move, startEngine } from '../../support/engine.js';
import { distance, openRows, range, rowsWhere } from '../../support/oracle.js';

const YARD = { rows: openRows(30, 20) };

/** A squad on its way with a second order queued, a boat, an obstacle and one undelivered event. */
async function snapshotOf(options = {}) {
  const world = await (await startEngine()).world(YARD, { profiles: { scout: { speed: 7 } }, ...options });
  await world.spawn(...range(4).map((id) => ({ id, at: [2, 2 + id] })), { id: 9, at: [10.5, 10.5], class: 'air' });
  await world.add({
    id: 1,
    box: [
      [5, 0],
      [6, 8],
    ],
  });
  if (options.clock) await world.call('world.pause');
  await world.order(move(range(4), [25, 4]), move(range(4), [25, 15], { queue: true }), move([9], [1, 1]));
  await world.step(3);
  await world.order({ type: 'stop', agents: [9] });
  return { map: world.name, data: (await world.call('world.snapshot')).data, hash: await world.hash() };
}

async function restore({ map, data }, source, options = {}) {
  const engine = await startEngine();
  await engine.call('map.load', { name: map, ...source });
  const world = engine.attach('restored');
  await world.call('world.restore', { data, ...options });
  return world;
}

describe('world.restore', () => {
  it('brings back the hash, the undelivered events and the profiles, from bin or base64', async () => {
    const saved = await snapshotOf();
    const world = await restore({ ...saved, data: Buffer.from(saved.data).toString('base64') }, YARD);
    expect(await world.hash()).toBe(saved.hash);
    expect(await world.step(0)).toEqual([{ type: 'done', seq: 1, tick: 3, order: 3, agent: 9, outcome: 'cancelled' }]);
    await world.spawn({ id: 20, at: [1, 1], profile: 'scout' });
    expect((await world.agent(20)).speed).toBe(7);
  });

  it('keeps the clock as it was, unless told otherwise', async () => {
    const saved = await snapshotOf({ clock: 'realtime' });
    expect(await (await restore(saved, YARD)).stats()).toMatchObject({ clock: 'realtime', paused: true });
    expect(await (await restore(saved, YARD, { clock: 'manual' })).stats()).toMatchObject({
      clock: 'manual',
      paused: false,
    });
  });

  it('refuses damage anywhere, and a later format by name', async () => {
    const saved = await snapshotOf();
    const engine = await startEngine();
    await engine.call('map.load', { name: saved.map, ...YARD });
    for (let at = 0; at < saved.data.length; at += 37) {
      for (const data of [saved.data.subarray(0, at), Buffer.from(saved.data).fill(saved.data[at] ^ 1, at, at + 1)]) {
        await expect(engine.call('world.restore', { world: 'broken', data })).rejects.toThrow(/^badSnapshot: /);
      }
    }
    await expect(
      engine.call('world.restore', { world: 'later', data: Buffer.from(saved.data).fill(9, 6, 7) }),
    ).rejects.toThrow('format version 9');
  });

  it('says what is wrong with the map', async () => {
    const saved = await snapshotOf();
    await expect(restore({ ...saved, map: 'other' }, YARD)).rejects.toThrow(/^unknownMap: .*"w1"/);
    await expect(restore(saved, { rows: openRows(30, 21) })).rejects.toThrow(/^badSnapshot: .*remap/);
    await expect(restore(saved, { ...YARD, landmarks: 4 })).rejects.toThrow(/^badSnapshot: .*landmarks 16/);
    await expect(restore(saved, { rows: ['#'] }, { remap: true })).rejects.toThrow(
      /^badSnapshot: .*no ground for agent 0/,
    );
  });

  it('builds the layer of a field that is being planned for agents who have since changed their size', async () => {
    const source = await (await startEngine()).world({ rows: openRows(64, 64) });
    const ids = range(20);
    await source.spawn(...ids.map((id) => ({ id, at: [4, 4 + 2 * id], radius: 0.9 })));
    await source.order(move(ids, [54, 54], { routing: 'flow' }));
    await source.step();
    await source.set(...ids.map((id) => ({ id, radius: 0.4 })));
    const world = await restore(
      { map: source.name, ...(await source.call('world.snapshot')) },
      { rows: openRows(64, 64) },
    );
    await Promise.all([world.step(30), source.step(30)]);
    expect(await world.hash()).toBe(await source.hash());
  });

  it('keeps no flow tile of a world that it refuses', async () => {
    const first = await startEngine();
    const source = await first.world({ ...YARD, classes: { boat: { costs: {} } } });
    await source.spawn({ id: 1, at: [2, 2] });
    await source.order(move([1], [25, 4], { routing: 'flow' }));
    await source.step(5);
    expect(first.worldNamed(source.name).jobSystem.tiles.usage.pinned).toBeGreaterThan(0);
    const { data } = await source.call('world.snapshot');
    const engine = await startEngine();
    const { jobSystem } = engine.worldNamed((await engine.world(YARD)).name);
    await expect(engine.call('world.restore', { world: 'other', data, remap: true })).rejects.toThrow(/^unknownClass/);
    expect(jobSystem.tiles.usage.pinned).toBe(0);
  });

  it('with remap carries agents, obstacles and orders over to a changed map in other units', async () => {
    const rows = rowsWhere(64, 40, (x, y) => ((x === 34 && y < 30) || (x < 14 && y < 8) ? '#' : '.'));
    const world = await restore(await snapshotOf(), { rows, cellSize: 0.5, origin: [-2, 0] }, { remap: true });
    expect(await world.agent(0)).toMatchObject({
      radius: 0.4,
      speed: 3,
      at: [expect.closeTo(2, 0), expect.closeTo(4.4, 6)],
    });
    expect((await world.call('points.nearest', { points: [[5.5, 7.9]], within: 0 })).points).toEqual([null]);
    const done = await world.finish(9, 600);
    expect(done.filter(({ outcome }) => outcome === 'arrived')).toHaveLength(8);
    const squad = (await world.agents()).slice(0, 4);
    for (const { at } of squad) expect(distance(at, [25, 15])).toBeLessThan(1.5);
    expect(new Set(squad.map(({ at }) => String(at))).size).toBe(4);
  });
});

describe('a snapshot of format version 1', () => {
  // Each was taken with a squad on its way, a second order queued, an agent on a link, and a door open to one team.
  const rows = rowsWhere(30, 12, (x, y) => (x === 20 || (x === 8 && y !== 5) ? '#' : '.'));

  it.each([
    ['grid', { rows }],
    ['mesh', { rows, as: 'mesh' }],
  ])('on a %s opens whole, and its orders end', async (kind, source) => {
    const data = readFileSync(new URL(`../fixtures/${kind}-1.snapshot`, import.meta.url));
    const world = await restore({ map: 'yard', data }, source);
    expect(await world.stats()).toMatchObject({ tick: 12, agents: 4, obstacles: 1, links: 1 });
    expect(await world.agent(9)).toMatchObject({ state: 'crossing', speed: 7, team: 1 });
    const done = await world.finish(7, 600);
    expect(done.map(({ outcome }) => outcome)).toEqual(range(7).map(() => 'arrived'));
    for (const { at } of await world.agents()) expect(distance(at, [26, 6])).toBeLessThan(2);
  });
});

describe('a snapshot of format version 1 with crowds, tiers and minds', () => {
  // An army on a field, a far one on lanes, a formation being planned, a guard that waits for the answer to an attack on
  // a slowed avatar, a worker on its way to an offer, a squad, and a trigger with somebody in it.
  const rows = rowsWhere(200, 40, (x, y) => (x % 100 === 40 && y > 8 ? '#' : '.'));

  it('opens whole, and goes on', async () => {
    const data = readFileSync(new URL('../fixtures/zone-1.snapshot', import.meta.url));
    const world = await restore({ map: 'zone', data }, { rows });
    expect(await world.stats()).toMatchObject({ tick: 60, agents: 71, flowFields: 1, observers: 1, triggers: 1 });
    const explain = async (id) => (await world.call('agents.explain', { ids: [id] })).agents[0];
    expect(await explain(0)).toMatchObject({ tier: 'near', route: { by: 'field' } });
    expect(await explain(100)).toMatchObject({ tier: 'far', route: { by: 'lane' } });
    expect(await explain(300)).toMatchObject({ forces: ['slow'], order: { type: 'input' } });
    expect((await explain(301)).mind.active.at(-1)).toMatchObject({ type: 'ask' });
    expect((await explain(302)).mind.active.at(-1)).toMatchObject({ type: 'use' });
    expect(await explain(303)).toMatchObject({ order: { from: 'group' }, group: { id: 1, mind: 'squad' } });
    expect((await world.call('blackboard.get', { boards: [{ agent: 301 }] })).boards).toEqual([
      { leash: 9, quarry: 300 },
    ]);

    await world.batch('minds.answer', { answers: [{ request: 1 }] });
    const events = await world.step(1200);
    expect(events.filter(({ outcome }) => outcome === 'arrived')).toHaveLength(66);
    expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(['action', 'offerUsed', 'triggerLeft']));
  });
});
