import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { distance, openRows, range } from '../support/oracle.js';

const ROAD = openRows(300, 4);
const observe = (world, ...observers) => world.batch('observers.set', { observers });
const observersOf = async (world) => (await world.call('observers.get')).observers;
const tiersOf = async (world) => (await world.agents()).map(({ tier }) => tier);
const spawnAlong = (world, ...places) => world.spawn(...places.map((x, id) => ({ id, at: [x, 2] })));

async function tiersAfterASecond(world) {
  await world.step(20);
  return tiersOf(world);
}

describe('tiers', () => {
  it.each([
    [1, 20],
    [0.25, 7],
  ])('change within a second and with hysteresis, on cells of %d at %i Hz', async (cellSize, tickRate) => {
    const world = await worldOn({ rows: ROAD, cellSize }, { tickRate });
    await world.spawn({ id: 1, at: [2 * cellSize, 2 * cellSize] });
    const tiers = [];
    for (const away of [200, 125, 115, 125, 42, 38, 42, 46, 135]) {
      await observe(world, { id: 1, at: [(2 + away) * cellSize, 2 * cellSize] });
      await world.step(tickRate);
      tiers.push(...(await tiersOf(world)));
    }
    expect(tiers).toEqual(['far', 'far', 'mid', 'mid', 'mid', 'near', 'near', 'mid', 'far']);
  });

  it('agree with the distances to hundreds of observers that have ranges of their own', async () => {
    const world = await worldOn(openRows(400, 400), { lod: { near: 0, far: 0, hysteresis: 0 } });
    const random = seededRandom(3);
    const anywhere = () => [1 + 398 * random(), 1 + 398 * random()];
    await world.spawn(...range(600).map((id) => ({ id, at: anywhere(), solid: false })));
    const observers = range(200).map((id) => ({
      id,
      at: anywhere(),
      near: 9 * random(),
      far: id ? 9 + (id % 9) : 150,
    }));
    await observe(world, ...observers);
    const tiers = await tiersAfterASecond(world);
    const isWithin = (at, key) => observers.some((observer) => distance(observer.at, at) <= observer[key]);
    const expected = ({ at }) => (isWithin(at, 'near') ? 'near' : isWithin(at, 'far') ? 'mid' : 'far');
    expect(tiers).toEqual((await world.agents()).map(expected));
    expect(new Set(tiers).size).toBe(3);
  });

  it('go back to the unobserved one when the last observer goes', async () => {
    const world = await worldOn(ROAD);
    await spawnAlong(world, 2, 290);
    await observe(world, { id: 1, at: [2, 2] });
    expect(await tiersAfterASecond(world)).toEqual(['near', 'far']);
    await world.batch('observers.remove', { ids: [1] });
    expect(await tiersAfterASecond(world)).toEqual(['near', 'near']);
  });

  it('give a capped tier to the nearest, after those who are pinned', async () => {
    const world = await worldOn(ROAD, { lod: { nearCap: 2, midCap: 1 } });
    await observe(world, { id: 1, at: [0, 2] });
    await spawnAlong(world, 30, 20, 10, 5, 290);
    expect(await tiersAfterASecond(world)).toEqual(['far', 'mid', 'near', 'near', 'far']);
    await world.set({ id: 4, pin: 'near' }, { id: 3, pin: 'far' });
    expect(await tiersAfterASecond(world)).toEqual(['far', 'mid', 'near', 'far', 'near']);
    await world.set({ id: 0, pin: 'near' }, { id: 1, pin: 'near' });
    expect(await tiersAfterASecond(world)).toEqual(['near', 'near', 'mid', 'far', 'near']);
    await world.set(...range(5).map((id) => ({ id, pin: 'none' })));
    expect(await tiersAfterASecond(world)).toEqual(['far', 'mid', 'near', 'near', 'far']);
  });

  it.each([
    ['a holder', [], 'near'],
    ['a holder whom an observer follows', [{ id: 1, agent: 0, near: 9 }], 'mid'],
  ])('count enemies behind the first who comes at %s', async (_, observers, tier) => {
    const world = await worldOn(openRows(64, 16), { lod: { near: 1, far: 60, unobserved: 'mid' } });
    await world.spawn({ id: 0, at: [10, 8] }, ...[12, 24].map((x) => ({ id: x, at: [x, 8], team: 1, speed: 1 })));
    await world.batch('observers.set', { observers });
    await world.order({ type: 'hold', agents: [0] }, move([12], [2, 8]), move([24], [24, 15]));
    await world.step(25);
    expect((await world.agents()).find(({ id }) => id === 24).tier).toBe(tier);
  });

  it('leave the last vacancy under a cap with its holder until another is clearly nearer', async () => {
    const world = await worldOn(ROAD, { lod: { nearCap: 1 } });
    await spawnAlong(world, 80, 120);
    const winners = [];
    for (const x of [98, 100.5, 102, 99.5]) {
      await observe(world, { id: 1, at: [x, 2] });
      winners.push((await tiersAfterASecond(world)).indexOf('near'));
    }
    expect(winners).toEqual([0, 0, 1, 1]);
  });

  it('keep within their caps on every tick while a crowd streams past', async () => {
    const world = await worldOn(openRows(120, 30), { lod: { near: 15, far: 40, nearCap: 20, midCap: 50 } });
    await observe(world, { id: 1, at: [60, 15] });
    await world.spawn(...range(300).map((id) => ({ id, at: [1 + (id % 12), 2 + Math.floor(id / 12)], speed: 12 })));
    await world.order(move(range(300), [108, 15]));
    const counts = [];
    for (const _ of range(150)) {
      await world.step();
      counts.push((await world.stats()).tiers);
    }
    expect(['near', 'mid'].map((tier) => Math.max(...counts.map((each) => each[tier])))).toEqual([20, 50]);
  });
});

describe('an observer', () => {
  it('follows an agent, and stays where that is removed', async () => {
    const world = await worldOn(ROAD);
    await spawnAlong(world, 2, 250);
    await world.set({ id: 0, speed: 20 });
    await observe(world, { id: 7, agent: 0 });
    await world.order(move([0], [230, 2]));
    expect(await tiersAfterASecond(world)).toEqual(['near', 'far']);
    await world.finish(1, 300);
    await world.batch('agents.remove', { ids: [0] });
    expect(await tiersAfterASecond(world)).toEqual(['near']);
    expect(await observersOf(world)).toMatchObject([{ id: 7, at: [230, 2], agent: null }]);
  });

  it("sees no further than its own far distance, even if the world's near one is greater", async () => {
    const world = await worldOn(ROAD);
    await spawnAlong(world, 5, 30);
    await observe(world, { id: 1, at: [0, 2], far: 10 });
    expect(await tiersAfterASecond(world)).toEqual(['near', 'far']);
    expect(await observersOf(world)).toMatchObject([{ near: 10, far: 10 }]);
  });

  it('is refused without a position, or with an unknown agent', async () => {
    const world = await worldOn(ROAD);
    const { errors } = await world.call('observers.set', { observers: [{ id: 1 }, { id: 2, agent: 9 }] });
    expect(errors.map(({ error }) => error.split(':')[0])).toEqual(['unknownObserver', 'unknownAgent']);
  });
});

describe('a world that is restored on a changed map', () => {
  async function remapped() {
    const engine = await startEngine();
    const world = await engine.world({ rows: ROAD });
    await observe(world, { id: 1, at: [290, 2], near: 20 });
    await world.batch('triggers.add', { triggers: [{ id: 1, circle: { at: [150, 2], radius: 3 } }] });
    await world.spawn({ id: 1, at: [2, 2], speed: 20 });
    await world.order(move([1], [280, 2]));
    await world.step(47);
    const [{ data }, before] = [await world.call('world.snapshot'), await world.agent(1)];
    await world.call('world.destroy');
    await engine.call('map.unload', { name: world.name });
    await engine.call('map.load', { name: world.name, rows: openRows(600, 8), cellSize: 0.5, as: 'mesh' });
    await world.call('world.restore', { data, remap: true });
    return { world, before };
  }

  it('keeps its observers, triggers and orders', async () => {
    const { world } = await remapped();
    expect(await observersOf(world)).toMatchObject([{ at: [290, 2], near: 20, far: 120 }]);
    expect(await tiersAfterASecond(world)).toEqual(['far']);
    expect((await world.step(300)).map(({ type }) => type)).toEqual(['triggerEntered', 'triggerLeft', 'done']);
    expect(await tiersOf(world)).toEqual(['near']);
  });

  it('has a far agent where it was read before', async () => {
    const { world, before } = await remapped();
    expect(distance((await world.agent(1)).at, before.at)).toBeLessThan(0.01);
  });
});
