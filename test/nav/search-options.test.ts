import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { worldOn } from '../support/engine.js';
import { brokenGround, distance, lengthOf, Oracle, openRows, range } from '../support/oracle.js';

function scene(seed, letters, side = 40) {
  const random = seededRandom(seed);
  const oracle = new Oracle(brokenGround(random, side, side, letters, 0.05));
  const stands = oracle.stands();
  const from = stands[Math.floor(stands.length / 20)];
  const costTo = oracle.costsFrom(from);
  const reached = stands.filter((to) => costTo(to) < Infinity);
  const queries = range(25).map(() => ({ from, to: reached[Math.floor(random() * reached.length)] }));
  return { oracle, rows: oracle.rows, queries, costTo };
}

const totalOf = (paths, key) => paths.reduce((sum, path) => sum + path[key], 0);

describe.each(['#', '#38'])('a chosen search on ground of %s', (letters) => {
  const { oracle, rows, queries, costTo } = scene(5, letters);
  const find = async (options) => (await worldOn(rows)).paths(queries, { smooth: 'none', ...options });

  it('is optimal with a heuristic that never overestimates, and does less the better that is', async () => {
    const answers = await Promise.all(['none', 'euclidean', 'octile'].map((heuristic) => find({ heuristic })));
    for (const paths of answers)
      expect(paths.map(({ cost }) => cost)).toEqual(queries.map(({ to }) => expect.closeTo(costTo(to), 3)));
    const [none, euclidean, octile] = answers.map((paths) => totalOf(paths, 'expanded'));
    expect(none > euclidean && euclidean > octile).toBe(true);
  });

  it('stays within its weight of the optimum', async () => {
    const paths = await find({ weight: 2 });
    for (const [index, { cost }] of paths.entries()) expect(cost).toBeLessThanOrEqual(2 * costTo(queries[index].to));
    expect(totalOf(paths, 'expanded')).toBeLessThan(totalOf(await find({ heuristic: 'octile' }), 'expanded'));
  });

  it.each([undefined, 'euclidean', 'octile', 'none'])(
    'takes the cheapest straight steps with heuristic %s',
    async (heuristic) => {
      const best = new Map([[String(queries[0].from), 0]]);
      for (const open = [queries[0].from]; open.length > 0; ) {
        const [x, y] = open.shift();
        for (const next of [
          [x + 1, y],
          [x - 1, y],
          [x, y + 1],
          [x, y - 1],
        ]) {
          const cost = best.get(String([x, y])) + (oracle.costUnder([x, y]) + oracle.costUnder(next)) / 2;
          if (cost < (best.get(String(next)) ?? Infinity)) open.push(next) && best.set(String(next), cost);
        }
      }
      const paths = await find({ neighbours: 4, heuristic });
      expect(paths.map(({ cost }) => cost)).toEqual(queries.map(({ to }) => expect.closeTo(best.get(String(to)), 6)));
      for (const { points } of paths)
        expect(points.slice(1).every(([x, y], before) => x === points[before][0] || y === points[before][1])).toBe(
          true,
        );
    },
  );

  it.each([{ neighbours: 4 }, { heuristic: 'manhattan', weight: 50 }])('can be smoothed with %o', async (options) => {
    const [steps, smooth] = [
      await find({ ...options, radius: 0.4 }),
      await find({ ...options, radius: 0.4, smooth: 'funnel' }),
    ];
    for (const [index, { points, cost }] of smooth.entries()) {
      expect(oracle.isClear(points, 0.4)).toBe(true);
      expect(cost).toBeLessThanOrEqual(steps[index].cost + 1e-6);
    }
  });
});

const LINKS = range(3).map((id) => ({ id, from: [5 + 10 * id, 5 + 9 * id], to: [12 + 10 * id, 12 + 9 * id], cost: 1 }));

describe('the cap on work', () => {
  it.each([
    ['jump point search', '#', {}, {}],
    ['the weighted search', '#38', {}, { smooth: 'none' }],
    ['the hierarchy', '#38', {}, { algorithm: 'hierarchical' }],
    ['a chosen search', '#38', {}, { neighbours: 4, smooth: 'spline' }],
    ['a navmesh', '#38', { as: 'mesh' }, {}],
    ['a navmesh with no heuristic', '#', { as: 'mesh' }, { heuristic: 'none', smooth: 'none' }],
    ['hex steps', '#38', { hex: {} }, { smooth: 'none' }],
    ['a graph', '#', {}, { graph: 'corners' }],
    ['links', '#', { links: LINKS }, {}],
  ])('stops %s just where its count says', async (_, letters, { links = [], ...source }, options) => {
    const { oracle, rows, queries } = scene(7, letters, options.algorithm ? 90 : 40);
    const world = await worldOn({ rows, ...source });
    await world.call('links.add', { links });
    await world.call('graphs.define', { graph: 'corners', generate: true });
    const wholes = await world.paths(queries, options);
    expect(await world.paths(queries, options)).toEqual(wholes);
    let [tried, gain] = [0, 0];
    for (const [index, whole] of wholes.entries()) {
      if (whole.expanded < 4 || whole.status !== 'complete') continue;
      const { from, to } = queries[index];
      const within = (maxExpanded, more) => world.path(from, to, { ...options, maxExpanded, ...more });
      expect(await within(whole.expanded)).toEqual(whole);
      expect(await within(whole.expanded - 1, { partial: false })).toMatchObject({
        status: 'capped',
        points: [],
        cost: 0,
      });
      const half = await within(whole.expanded >> 1);
      expect(half).toMatchObject({
        status: 'capped',
        expanded: whole.expanded >> 1,
        length: expect.closeTo(lengthOf(half.points)),
      });
      expect(half.points[0]).toEqual(whole.points[0]);
      if (!source.hex && !half.links) expect(oracle.isClear(half.points, 0)).toBe(true);
      gain += distance(from, to) - distance(half.points.at(-1), to);
      tried++;
    }
    expect(tried).toBeGreaterThan(5);
    expect(gain).toBeGreaterThan(tried);
  });
});

it('lets a navmesh be searched with a plainer heuristic, for as good a path', async () => {
  const { rows, queries } = scene(3, '#');
  const world = await worldOn({ rows, as: 'mesh' });
  const [usual, none] = [await world.paths(queries), await world.paths(queries, { heuristic: 'none' })];
  expect(totalOf(none, 'expanded')).toBeGreaterThan(2 * totalOf(usual, 'expanded'));
  expect(totalOf(none, 'cost') / totalOf(usual, 'cost')).toBeCloseTo(1, 1);
});

it.each([
  [{ as: 'mesh' }, { neighbours: 4 }, 'neighbours: a navmesh'],
  [{ hex: {} }, { neighbours: 8 }, 'neighbours: a hexagon'],
  [{ hex: {} }, { heuristic: 'octile' }, 'heuristic: "octile"'],
  [{}, { neighbours: 6 }, 'neighbours'],
  [{}, { heuristic: 'none', weight: 2 }, 'weight'],
  [{}, { algorithm: 'hierarchical', neighbours: 4 }, 'algorithm'],
  [{}, { shortcuts: true }, 'shortcuts'],
  [{}, { maxExpanded: 0 }, 'maxExpanded'],
])('refuses on %o the options %o', async (source, options, cause) => {
  const world = await worldOn({ rows: openRows(4, 4), ...source });
  await expect(world.path([1, 1], [2, 2], options)).rejects.toThrow(`badParams: ${cause}`);
});
