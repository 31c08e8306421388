import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { ground, march, muster } from '../support/armies.js';
import { move, startEngine } from '../support/engine.js';
import { rowsWhere } from '../support/oracle.js';

const WALL_END = ground(110, 70, [45, 30, 50, 70]);
const DOOR = ground(130, 40, [40, 0, 42, 40], [40, 19, 42, 22, '.']);
const SLOW = { speed: 5 };

const extent = (values) => Math.max(...values) - Math.min(...values);
const spanOf = (agents) =>
  Math.max(...agents.flatMap(({ at }) => agents.map((other) => Math.hypot(at[0] - other.at[0], at[1] - other.at[1]))));

describe.each([
  ['a grid', undefined],
  ['a navmesh', 'mesh'],
])('a group on %s', (_, as) => {
  const worldOn = async (rows, options = {}) => (await startEngine()).world({ rows, as, landmarks: 1 }, options);

  it.each(['near', 'mid', 'far'])('keeps its breadth round a corner at the %s tier', async (unobserved) => {
    const world = await worldOn(WALL_END, { lod: { unobserved } });
    await world.order(move(await muster(world, 49, [12, 45], SLOW), [100, 50]));
    const { outcomes, crossings } = await march(world, 47);
    expect(outcomes).toEqual({ arrived: 49 });
    expect(extent(crossings.map(({ y }) => y))).toBeGreaterThan(5);
  });

  it('opens out again after a door', async () => {
    const world = await worldOn(DOOR);
    await world.order(move(await muster(world, 49, [12, 17], SLOW), [120, 20]));
    const { outcomes, crossings } = await march(world, 70);
    expect(outcomes).toEqual({ arrived: 49 });
    expect(extent(crossings.map(({ y }) => y))).toBeGreaterThan(5);
  });

  it.each([
    [4, true],
    [100, false],
  ])('of %i takes a narrow gap rather than a wide one further off: %s', async (count, isNarrow) => {
    const world = await worldOn(ground(100, 60, [48, 0, 52, 60], [48, 40, 52, 42, '.'], [48, 14, 52, 26, '.']));
    await world.order(move(await muster(world, count, [12, 38]), [88, 41]));
    const { outcomes, crossings } = await march(world, 48);
    expect(outcomes).toEqual({ arrived: count });
    expect(crossings.filter(({ y }) => y > 33 === isNarrow)).toHaveLength(count);
  });

  it('goes through a door three wide at over seven a second', async () => {
    const world = await worldOn(DOOR);
    await world.order(move(await muster(world, 100, [24, 15], { speed: 3.15, radius: 0.375 }), [120, 20]));
    const passedAt = new Map();
    for (let tick = 0; passedAt.size < 100 && tick < 600; tick += 5) {
      await world.step(5);
      for (const { id, at } of await world.agents()) if (at[0] > 42 && !passedAt.has(id)) passedAt.set(id, tick);
    }
    expect(passedAt.size).toBe(100);
    expect(extent([...passedAt.values()]) / 20).toBeLessThan(100 / 7);
  });

  it('sets off for a goal that lies in or just past the gap which it weighs', async () => {
    const rows = ground(70, 40, [48, 0, 50, 40], [48, 30, 50, 33, '.'], [48, 4, 50, 14, '.']);
    const world = await worldOn(rows);
    const ids = await muster(world, 30, [4, 24], { radius: 0.9 }, { pitch: 2 });
    for (let x = 49; x < 54; x += 0.25) {
      await world.order(move(ids, [x, 31.5]));
      expect((await world.step(3)).filter(({ outcome }) => outcome === 'stuck')).toEqual([]);
    }
  });

  it('turns round as one when a member finds the gap plugged', async () => {
    const world = await worldOn(ground(90, 50, [44, 0, 48, 50], [44, 30, 48, 31, '.'], [44, 5, 48, 9, '.']));
    const ids = await muster(world, 16, [25, 28], SLOW);
    await world.spawn({ id: 99, team: 1, at: [44.6, 30.5] });
    await world.order({ type: 'hold', agents: [99] });
    await world.order(move(ids, [65, 30]));
    const done = await world.finish(16, 700);
    expect(done.every(({ outcome }) => outcome === 'arrived')).toBe(true);
    expect(extent(done.map(({ tick }) => tick))).toBeLessThan(100);
  });

  it('is not funnelled into one file among scattered rocks', async () => {
    const random = seededRandom(5);
    const world = await worldOn(rowsWhere(130, 50, (x) => (x > 20 && x < 110 && random() < 0.13 ? '#' : '.')));
    await world.order(move(await muster(world, 81, [6, 20], SLOW), [120, 25]));
    await world.step(20);
    const { agents } = await world.call('agents.explain', { ids: [0, 40, 80] });
    expect(agents.map(({ route }) => route.by)).not.toContain('lane');
    const done = await world.finish(81, 1500);
    expect(done.filter(({ outcome }) => outcome === 'arrived')).toHaveLength(81);
    expect(extent(done.map(({ tick }) => tick))).toBeLessThan(700);
  });

  it('holds a box round a corner', async () => {
    const world = await worldOn(WALL_END);
    const ids = await muster(world, 25, [12, 45], SLOW, { pitch: 1.2 });
    const first = spanOf(await world.agents());
    await world.order(move(ids, [100, 50], { formation: 'box' }));
    for (let look = 0; look < 20; look++) {
      await world.step(20);
      expect(spanOf(await world.agents())).toBeLessThan(1.45 * first);
    }
  });

  it('forms its box again after a door', async () => {
    const world = await worldOn(DOOR);
    await world.order(move(await muster(world, 36, [12, 17], SLOW, { pitch: 1.2 }), [125, 20.5], { formation: 'box' }));
    await world.step(420);
    const agents = await world.agents();
    expect(Math.min(...agents.map(({ at }) => at[0]))).toBeGreaterThan(60);
    for (const axis of [0, 1]) expect(extent(agents.map(({ at }) => at[axis]))).toBeCloseTo(6, -0.6);
  });
});

describe('a patrol of three sizes in formation', () => {
  const traits = (id) =>
    id % 12 === 5 ? { radius: 1.25, speed: 2.6 } : { radius: id % 5 === 0 ? 0.875 : 0.375, speed: 4 };

  /** Returns where its agents stand in each second. */
  async function patrol(rows, to, formation) {
    const world = await (await startEngine()).world({ rows });
    const agents = await muster(world, 49, [4, 10], traits, { pitch: 2.6 });
    await world.order({ type: 'patrol', agents, points: [to, [10, 10]], formation, march: true });
    const looks = [];
    for (let second = 0; second < 60; second++) {
      await world.step(20);
      looks.push((await world.agents()).map(({ at }) => at));
    }
    return looks;
  }

  it.each([
    ['round the end of a wall', [[70, 0, 73, 60]], [80, 50], 0],
    [
      'through a gate',
      [
        [70, 0, 73, 50],
        [70, 54, 73, 70],
      ],
      [80, 46],
      3,
    ],
  ])('goes %s, and does not split at a gap that only some fit', async (_, walls, to, mostStrays) => {
    const places = (await patrol(ground(120, 70, ...walls, [70, 21, 73, 23, '.']), to, 'line')).flat();
    expect(places.filter(([x]) => x > 75).length).toBeGreaterThan(49);
    expect(places.filter(([x, y]) => x > 70 && x < 73 && y < 30).length).toBeLessThanOrEqual(mostStrays);
  });

  it('does not let its head run off down a passage while the rest are held up', async () => {
    const rows = ground(150, 40, [26, 0, 150, 16], [26, 24, 150, 40], [26, 16, 29, 21], [33, 19, 36, 24]);
    const gaps = (await patrol(rows, [140, 20], 'box')).flatMap((places) =>
      places
        .map(([x]) => x)
        .sort((first, second) => first - second)
        .map((x, index, xs) => x - (xs[index - 1] ?? x)),
    );
    expect(Math.max(...gaps)).toBeLessThan(13);
  });
});

it('members who are taken out of a crowd on a field turn to their new goal at once', async () => {
  const world = await (await startEngine()).world({ rows: ground(200, 100) });
  const ids = await muster(world, 100, [10, 10], SLOW);
  await world.order(move(ids, [190, 15], { routing: 'flow' }));
  await world.step(40);
  await world.order(move(ids.slice(90), [25, 90]));
  await world.step(100);
  for (const { at } of (await world.agents()).slice(90)) expect(at[1]).toBeGreaterThan(35);
  const { near } = (await world.stats()).routeWaits;
  expect(near.slice(0, 5).reduce((sum, count) => sum + count)).toBe(110);
});
