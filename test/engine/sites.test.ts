import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { startEngine, worldOn } from '../support/engine.js';
import { range } from '../support/oracle.js';
import { apart, box, GATE, GROUNDS, YARD, yard } from '../support/scenes.js';

const check = async (world, site, options = {}) =>
  (await world.call('obstacles.check', { sites: [site], ...options })).sites[0];
const ACROSS = [
  [5, 12],
  [30, 12],
  [10, 20],
];

describe.each(Object.keys(GROUNDS))('obstacles.check on a %s', (ground) => {
  it.each([
    ['in the open', { box: box(4, 4, 8, 8) }, true],
    ['against a wall', { box: box(16, 8, 20, 12) }, true],
    ['over a wall', { box: box(16, 8, 20.1, 12) }, false],
    ['round the end of a wall', { circle: { at: [20.5, 3], radius: 2 } }, false],
    [
      'off the map',
      {
        polygon: [
          [38, 5],
          [42, 6],
          [38, 7],
        ],
      },
      false,
    ],
    ['over a building', { box: box(28, 8, 36, 16) }, false],
    ['over a thin fence', { box: box(2, 14, 10, 22) }, false],
  ])('says whether a site fits %s', async (_, site, fits) => {
    const world = await yard(ground);
    await world.add({ id: 1, box: box(31, 11, 32, 12) }, { id: 2, box: box(4, 18.05, 8, 18.1) });
    expect((await check(world, site)).fits).toBe(fits);
  });

  it('goes by the size of the walker, its doors and the links', async () => {
    const world = await yard(ground);
    const narrowing = { box: box(20, 0, 21, 3), points: ACROSS };
    expect((await check(world, narrowing)).cuts).toEqual([]);
    expect((await check(world, narrowing, { radius: 0.9 })).cuts).toEqual([
      [0, 1],
      [1, 2],
    ]);
    await world.add({ ...GATE, open: [1] });
    const barring = { box: box(22, 0, 23, 24), points: ACROSS };
    expect((await check(world, barring)).cuts).toEqual([]);
    expect((await check(world, barring, { team: 1 })).cuts).toHaveLength(2);
    await world.batch('links.add', { links: [{ id: 1, from: [18, 20], to: [26, 20], twoWay: true }] });
    expect((await check(world, barring, { team: 1 })).cuts).toEqual([]);
  });
});

describe.each([
  ['a grid', { rows: YARD }, 1],
  ['a grid with a cell size', { rows: YARD, cellSize: 3, origin: [-7, 5] }, 3],
  ['a navmesh', { rows: YARD, as: 'mesh' }, 1],
  ['storeys', { file: 'keep.obj', radii: [0.4, 0.9] }, 1],
])('obstacles.check on %s', (_, source, scale) => {
  it('foretells whom obstacles.add moves and what it cuts off, and changes nothing', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world(source);
    const random = seededRandom(5);
    const queries = range(150).map(() => ({}));
    const { points: places } = await world.call('points.random', { seed: 1, radius: 0.9 * scale, queries });
    await world.spawn(...places.map((at, id) => ({ id, at, radius: [0.2, 0.4, 0.7][id % 3] * scale, solid: false })));
    const totals = { covers: 0, cuts: 0 };
    for (let id = 0; id < 12; id++) {
      const [at, size] = [places[id], (1 + 3 * random()) * scale];
      const corners = [-size, size].map((offset) =>
        at.map((value, axis) => value + (at.length === 3 && axis === 1 ? offset / size : offset)),
      );
      const outline = id % 2 ? { circle: { at, radius: size } } : { box: corners };
      const points = places.slice(id, id + 4);
      const pairs = range(4).flatMap((first) =>
        range(4)
          .slice(first + 1)
          .map((second) => [first, second]),
      );
      const ways = () =>
        world.paths(
          pairs.map(([from, to]) => ({ from: points[from], to: points[to] })),
          { radius: 0.4 * scale },
        );
      const [hash, agents, before] = [await world.hash(), await world.agents(), await ways()];
      const { covers, cuts } = await check(world, { ...outline, points });
      expect([await world.hash(), await ways()]).toEqual([hash, before]);
      await world.add({ id, ...outline });
      await world.step();
      const after = await ways();
      const moved = (await world.agents()).filter((agent, index) => apart(agent.at, agents[index].at) > 0);
      expect(covers).toEqual(moved.map((agent) => agent.id));
      expect(cuts).toEqual(
        pairs.filter((_, index) => before[index].status === 'complete' && after[index].status !== 'complete'),
      );
      await world.clear(id);
      totals.covers += covers.length;
      totals.cuts += cuts.length;
    }
    expect(Math.min(totals.covers, totals.cuts)).toBeGreaterThan(5);
  });
});

describe('obstacles.check', () => {
  it('fits a site to one storey', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0] });
    const overEdge = (height) => check(world, { circle: { at: [32, height, 23], radius: 2 } });
    expect([(await overEdge(0)).fits, (await overEdge(4)).fits]).toEqual([true, false]);
    expect((await check(world, { box: box(28, 4, 18, 32, 7, 22) })).fits).toBe(true);
  });

  it('neither covers nor cuts off those who fly', async () => {
    const world = await worldOn({ rows: YARD, classes: { bird: { flies: true } } });
    await world.spawn({ id: 1, at: [10, 5], class: 'bird' }, { id: 2, at: [10, 9] });
    const site = { box: box(9, 0, 12, 24), points: ACROSS.slice(0, 2) };
    expect(await check(world, site, { class: 'bird' })).toMatchObject({ covers: [2], cuts: [] });
  });

  it('names a malformed site', async () => {
    const world = await yard();
    await expect(check(world, {})).rejects.toThrow('sites[0]');
    await expect(check(world, { box: GATE.box, points: [[1, 2, 3]] })).rejects.toThrow('sites[0].points');
  });
});
