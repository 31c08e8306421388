import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { startEngine, worldOn } from '../support/engine.js';
import { brokenGround, Oracle, openRows, range, rowsWhere } from '../support/oracle.js';
import { CORNERS, ring, ringRoad } from '../support/roads.js';

const [A, B, C, D] = CORNERS;
const [DIRECT, ROUND] = [
  [A, B],
  [A, D, C, B],
];
const along = (world, from, to, options = {}) => world.path(from, to, { graph: 'roads', ...options });
const block = (world, edges, blocked = true) => world.call('graphs.block', { graph: 'roads', edges, blocked });

describe.each([{}, { as: 'mesh' }])('a graph placed by hand on %o', (source) => {
  it('is entered and left at the nearest nodes, unless a shortcut passes them', async () => {
    const world = await ringRoad({}, source);
    expect(await along(world, [8, 9], [42, 9])).toMatchObject({ points: [[8, 9], A, B, [42, 9]], cost: 50 });
    expect(await along(world, [8, 9], [42, 9], { shortcuts: true })).toMatchObject({ cost: 34 });
    expect((await along(world, [15, 5.5], [35, 5])).points).toEqual([
      [15, 5.5],
      [35, 5],
    ]);
  });

  it('passes over a nearer node that is out of sight, and walks to one if none is in sight', async () => {
    const world = await ringRoad({}, source);
    await world.add({
      id: 1,
      box: [
        [6, 8],
        [14, 9],
      ],
    });
    expect((await along(world, [10, 10], C)).points).toEqual([[10, 10], D, C]);
    await world.add(
      {
        id: 2,
        box: [
          [6, 11],
          [14, 12],
        ],
      },
      {
        id: 3,
        box: [
          [13, 8],
          [14, 12],
        ],
      },
    );
    const { status, points } = await along(world, [12, 10], B);
    expect([status, points.length > 3, ...points.slice(-2)]).toEqual(['complete', true, A, B]);
  });

  it.each([
    [{ weight: 1.9 }, {}, DIRECT],
    [{ weight: 2.1 }, {}, ROUND],
    [{ width: 1 }, { radius: 0.5 }, DIRECT],
    [{ width: 1 }, { radius: 0.6 }, ROUND],
    [{ oneWay: true }, {}, DIRECT],
    [{ from: 1, to: 0, oneWay: true }, {}, ROUND],
    [{ blocked: true }, {}, ROUND],
  ])('obeys an edge with %o, and so do its shortcuts', async (edge, body, points) => {
    const world = await ringRoad(edge, source);
    expect(await along(world, A, B, body)).toMatchObject({
      points,
      cost: points === DIRECT ? 40 * (edge.weight ?? 1) : 80,
    });
    if (points === ROUND) expect((await along(world, A, B, { ...body, shortcuts: true })).points).toEqual([A, C, B]);
  });

  it('loses edges to blocks, obstacles and doors, and gets them back', async () => {
    const world = await ringRoad({}, source);
    await world.add({
      id: 1,
      box: [
        [20, 3],
        [22, 7],
      ],
      open: [2],
    });
    expect((await along(world, A, B)).points).toEqual(ROUND);
    expect((await along(world, A, B, { team: 2 })).points).toEqual(DIRECT);
    await block(world, [1]);
    expect(await along(world, A, B)).toMatchObject({ status: 'partial', points: [A, D, C] });
    expect(await along(world, A, B, { partial: false })).toMatchObject({ status: 'unreachable', points: [] });
    await block(world, [1], false);
    expect((await along(world, A, B)).points).toEqual(ROUND);
    await world.clear(1);
    expect((await along(world, A, B)).points).toEqual(DIRECT);
  });
});

describe('a generated graph', () => {
  const SOURCES = [{}, { as: 'mesh' }, { hex: { orientation: 'flat' } }];

  it.each(SOURCES.flatMap((source) => [0, 0.5, 0.9].map((radius) => [source, radius])))(
    'on %o leads a body of radius %f wherever the ground does, nearly as directly',
    async (source, radius) => {
      const rows = brokenGround(seededRandom(10 * radius + 1), 48, 40, '#', 0.02);
      const world = await worldOn({ rows, ...source });
      await world.call('graphs.define', { graph: 'roads', generate: true, radius });
      const { points } = await world.call('points.random', { radius, queries: range(120).map(() => ({})) });
      const queries = range(60).map((index) => ({ from: points[index], to: points[60 + index] }));
      const ground = await world.paths(queries, { radius });
      const oracle = new Oracle(rows);
      for (const shortcuts of [false, true]) {
        const paths = await world.paths(queries, { radius, graph: 'roads', shortcuts });
        expect(paths.map(({ status }) => status)).toEqual(ground.map(({ status }) => status));
        if (!source.hex) expect(paths.filter((path) => !oracle.isClear(path.points, radius))).toEqual([]);
        const [total, least] = [paths, ground].map((all) => all.reduce((sum, { cost }) => sum + cost, 0));
        expect(total / least).toBeLessThan(shortcuts ? 1.04 : 1.2);
      }
    },
  );

  it('follows the storeys of a level', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    await world.call('graphs.define', { graph: 'roads', generate: true, radius: 0.4 });
    const { points } = await world.call('points.random', { queries: range(200).map(() => ({})) });
    const queries = range(100).map((index) => ({ from: points[index], to: points[100 + index] }));
    const [ground, paths] = [
      await world.paths(queries),
      await world.paths(queries, { graph: 'roads', shortcuts: true }),
    ];
    expect(paths.map(({ status }) => status)).toEqual(ground.map(({ status }) => status));
    const legs = paths.flatMap((path) => path.points.slice(1).map((to, before) => ({ from: path.points[before], to })));
    expect((await world.call('rays.cast', { queries: legs })).rays.filter(({ fraction }) => fraction < 0.999)).toEqual(
      [],
    );
  });

  it('has a node for each jutting corner, and a bounded count of edges for each', async () => {
    const world = await worldOn(rowsWhere(81, 81, (x, y) => (x % 5 === 2 && y % 5 === 2 ? '#' : '.')));
    const { nodeCount, edgeCount } = await world.call('graphs.define', { graph: 'roads', generate: true });
    expect(nodeCount).toBe(4 * 16 * 16);
    expect(edgeCount).toBeLessThan(37 * nodeCount);
  });

  it('is empty where there is no corner, and then the ground is used', async () => {
    const world = await worldOn(openRows(9, 9));
    expect((await world.call('graphs.define', { graph: 'roads', generate: true })).nodeCount).toBe(0);
    expect(await along(world, [1, 1], [4, 5])).toMatchObject({ status: 'complete', cost: 5 });
  });
});

describe('the calls for graphs', () => {
  it('give a graph back in the units of the game, and warn of edges through walls', async () => {
    const rows = rowsWhere(25, 15, (x, y) => (x === 12 && y < 5 ? '#' : '.'));
    const world = await worldOn({ rows, cellSize: 2, origin: [-1, 1] });
    const { warnings } = await world.call('graphs.define', ring({ width: 3, oneWay: true, weight: 2 }));
    expect(warnings).toEqual([expect.stringMatching(/cross a wall.*: 0$/)]);
    await block(world, [0]);
    const { nodes, edges } = await world.call('graphs.get', { graph: 'roads' });
    expect([nodes, edges[0]]).toEqual([CORNERS, { from: 0, to: 1, weight: 2, width: 3, oneWay: true, blocked: true }]);
    expect((await world.call('graphs.get', { graph: 'roads', firstEdge: 3 })).edges).toEqual(edges.slice(3));
  });

  it.each([
    ['graphs.define', { ...ring(), generate: true }, 'badParams: nodes'],
    ['graphs.define', { graph: 'roads' }, 'badParams: nodes'],
    ['graphs.define', ring({ to: 4 }), 'badParams: edges[0]: there is no node 4'],
    ['graphs.define', ring({ to: 0 }), 'badParams: edges[0]'],
    ['graphs.define', { ...ring(), nodes: CORNERS.map((at) => [...at, 0]) }, 'badParams: nodes[0]'],
    ['graphs.define', { ...ring(), class: 'mole' }, 'unknownClass'],
    ['graphs.block', { graph: 'roads', edges: [0, 4] }, 'badParams: edges[1]'],
    ['graphs.remove', { graph: 'rails' }, 'unknownGraph: there is no graph "rails"'],
    ['paths.find', { graph: 'rails', queries: [] }, 'unknownGraph'],
    ['orders.submit', { orders: [{ type: 'move', agents: [], to: A, graph: 'roads', routing: 'flow' }] }, 'routing'],
  ])('refuse a faulty %s, and change nothing', async (method, params, error) => {
    const world = await ringRoad();
    const hash = await world.hash();
    await expect(world.call(method, params)).rejects.toThrow(error);
    expect(await world.hash()).toBe(hash);
  });

  it('keep to the limit of graphs', async () => {
    const world = await ringRoad();
    for (const index of range(63)) await world.call('graphs.define', { ...ring(), graph: `g${index}` });
    await expect(world.call('graphs.define', { ...ring(), graph: 'more' })).rejects.toThrow('limit graphs');
    await world.call('graphs.define', ring());
  });
});
