import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { between, brokenGround, distance, lengthOf, Oracle, openRows, range, rowsWhere } from '../support/oracle.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 2));
const closeTo = (point, digits = 4) => point.map((value) => expect.closeTo(value, digits));

/** Boxes of [left, top, right, bottom], each a polygon of its own. */
function boxes(...list) {
  const vertices = list.flatMap(([left, top, right, bottom]) => [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ]);
  return { vertices, polygons: list.map((_, box) => range(4).map((corner) => 4 * box + corner)) };
}

/** A floor from x = 0 to 10, a ramp up to x = 20, a landing, and a deck at height 4 that runs back over the floor. */
const TWO_STOREYS = {
  vertices: [
    [0, 0, 0],
    [10, 0, 0],
    [10, 0, 4],
    [0, 0, 4],
    [20, 4, 0],
    [20, 4, 4],
    [24, 4, 0],
    [24, 4, 8],
    [20, 4, 8],
    [8, 4, 8],
    [8, 4, 4],
    [0, 4, 8],
    [0, 4, 0],
    [8, 4, 0],
  ],
  polygons: [
    [0, 1, 2, 3],
    [1, 4, 5, 2],
    [4, 6, 7, 8, 5],
    [5, 8, 9, 10],
    [12, 13, 10, 9, 11],
  ],
};

describe.each(['convex', 'triangles'])('on a mesh of %s made from broken ground', (polygons) => {
  it.each(SEEDS)('paths, rays and slides agree with the cells, as obstacles come and go (seed %i)', async (seed) => {
    const random = seededRandom(seed, 5);
    const bare = brokenGround(random, 48, 40, '#', seed % 2 ? 0.04 : 0);
    const [mesh, grid] = [await worldOn({ rows: bare, as: 'mesh', polygons }), await worldOn(bare)];
    const anywhere = () =>
      random() < 0.5
        ? [48 * random(), 40 * random()]
        : [Math.floor(48 * random()) + 0.5, Math.floor(40 * random()) + 0.5];
    const queries = range(120).map(() => ({ from: anywhere(), to: anywhere() }));
    const first = await mesh.paths(queries);
    const obstacles = range(30).map((id) => {
      const [x, y] = [Math.floor(48 * random()), Math.floor(40 * random())];
      return {
        id,
        box: [
          [x, y],
          [x + 1 + (id % 4), y + 1 + (id % 3)],
        ],
      };
    });
    for (const world of [mesh, grid]) await world.add(...obstacles);
    const covers = (x, y) =>
      obstacles.some(({ box: [min, max] }) => x >= min[0] && x < max[0] && y >= min[1] && y < max[1]);
    const oracle = new Oracle(rowsWhere(48, 40, (x, y) => (covers(x, y) ? '#' : bare[y][x])));
    const onGround = queries.filter(({ from, to }) => oracle.fits(from, 0.01) && oracle.fits(to, 0.01));

    const [paths, expected] = [await mesh.paths(onGround), await grid.paths(onGround)];
    expect(paths.map(({ status }) => status)).toEqual(expected.map(({ status }) => status));
    for (const [index, { points, length, status }] of paths.entries()) {
      expect(oracle.isClear(points, 0), points.join(' to ')).toBe(true);
      const { to } = onGround[index];
      expect(distance(points.at(-1), to)).toBeCloseTo(distance(expected[index].points.at(-1), to), 4);
      if (status === 'complete') expect(length).toBeLessThan(1.2 * expected[index].length + 0.5);
    }
    const ask = async (world, method, key) => (await world.call(method, { queries: onGround }))[key];
    const legs = paths.flatMap(({ points }) => points.slice(1).map((to, before) => ({ from: points[before], to })));
    expect((await mesh.call('rays.cast', { queries: legs })).rays.map(({ status }) => status)).not.toContain('hit');
    const rays = await ask(grid, 'rays.cast', 'rays');
    expect((await ask(mesh, 'rays.cast', 'rays')).map(({ status, at }) => [status, at])).toEqual(
      rays.map(({ status, at }) => [status, closeTo(at, 3)]),
    );
    const slides = (await ask(mesh, 'points.slide', 'points')).map((to, index) => ({ from: onGround[index].from, to }));
    expect((await grid.call('paths.reachable', { queries: slides, snap: 0 })).reachable).not.toContain(false);

    await mesh.clear(...obstacles.map(({ id }) => id));
    expect(await mesh.paths(queries)).toEqual(first);
  });

  it.each(SEEDS)('agents of any build arrive, and keep their size class clear of walls (seed %i)', async (seed) => {
    const random = seededRandom(seed, 6);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const oracle = new Oracle(brokenGround(random, 50, 50, '###4', seed % 2 ? 0.04 : 0));
    const world = await worldOn({ rows: oracle.rows, as: 'mesh', polygons }, { tickRate: pick([10, 20]) });
    const agents = range(30).map((id) => {
      const [radius, speed] = [pick([0, 0.4, 0.9]), pick([4, 9, 40])];
      const at = pick(oracle.stands(Math.max(1, Math.ceil(2 * radius))));
      return {
        id,
        at,
        radius,
        speed,
        acceleration: pick([undefined, speed, 1000 * speed]),
        turnRate: pick([undefined, undefined, 4]),
      };
    });
    const goals = agents.map(() => [50 * random(), 50 * random()]);
    const paths = await Promise.all(agents.map(({ id, at, radius }) => world.path(at, goals[id], { radius })));
    await world.spawn(...agents);
    await world.order(...agents.map(({ id }) => move([id], goals[id])));
    const done = await world.finish(30, 2400, (now) => {
      for (const { id, at } of now)
        if (!oracle.fits(at, agents[id].radius)) expect.fail(`agent ${id} is in a wall at ${at}`);
    });
    for (const { agent, outcome } of done)
      expect(outcome, JSON.stringify(agents[agent])).toBe(paths[agent].status === 'complete' ? 'arrived' : 'partial');
  });
});

describe('a path on a mesh', () => {
  it('runs through portal midpoints when it is not smoothed', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 2, 2], [2, 1, 4, 6]) });
    expect((await world.path([1, 1], [3, 5], { smooth: 'none' })).points).toEqual([
      [1, 1],
      [2, 1.5],
      [3, 5],
    ]);
  });

  it("goes round a costly area, by each class's own cost for it", async () => {
    const mesh = {
      ...boxes([0, 0, 4, 10], [4, 0, 6, 8], [4, 8, 6, 10], [6, 0, 10, 10]),
      types: ['ground', 'mud', 'ground', 'ground'],
      costs: [1, 9, 1, 1],
    };
    const world = await worldOn({ mesh, classes: { frog: { costs: { mud: 1 } }, cart: { costs: { mud: 255 } } } });
    const path = (name) => world.path([1, 1], [9, 1], { class: name });
    const wayRound = 2 * Math.hypot(3, 7) + 2;
    expect((await path('frog')).cost).toBeCloseTo(8, 6);
    expect((await path('cart')).cost).toBeCloseTo(wayRound, 6);
    expect((await path('ground')).cost).toBeCloseTo(wayRound, 6);
    expect((await world.path([3, 1], [5, 1])).cost).toBeCloseTo(1 + 9, 1);
  });

  it('may bend where two pieces only touch, and a ray can go on from there to either side', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 1, 1], [1, 1, 2, 2]) });
    const queries = [
      [0.2, 0.5],
      [1.8, 1.5],
      [1.8, 0.5],
    ].map((to) => ({ from: [1, 1], to }));
    expect((await world.call('rays.cast', { queries })).rays.map(({ status }) => status)).toEqual([
      'clear',
      'clear',
      'hit',
    ]);
  });

  it('has no cap on its length', async () => {
    const rows = rowsWhere(6, 3001, (x, y) => (y % 2 === 1 && x !== (y % 4 === 1 ? 5 : 0) ? '#' : '.'));
    const { status, points } = await (await worldOn({ rows, as: 'mesh' })).path([0.5, 0.5], [5.5, 3000.5]);
    expect([status, points.length]).toEqual(['complete', 3002]);
  });

  it('passes a gap only in a size class that fits it', async () => {
    const world = await worldOn({
      rows: rowsWhere(21, 12, (x, y) => (x === 10 && y !== 5 && y !== 6 ? '#' : '.')),
      as: 'mesh',
    });
    const status = async (radius) => (await world.path([4, 4], [16, 8], { radius, partial: false })).status;
    expect([await status(0.5), await status(0.9), await status(0.91)]).toEqual(['complete', 'complete', 'unreachable']);
    await expect(status(2.5)).rejects.toThrow(/^tooLarge: radius 2.5 .* 2.4/);
  });

  it.each([undefined, 'mesh'])('as a spline is smoother, and stays on the ground (as: %s)', async (as) => {
    const oracle = new Oracle(brokenGround(seededRandom(1), 50, 50, '#', 0));
    const world = await worldOn({ rows: oracle.rows, as });
    const { points: ends } = await world.call('points.random', { radius: 0.4, queries: range(40).map(() => ({})) });
    const queries = ends.map((from, index) => ({ from, to: ends[39 - index] }));
    const [taut, curved] = [
      await world.paths(queries, { radius: 0.4 }),
      await world.paths(queries, { radius: 0.4, smooth: 'spline' }),
    ];
    const sharpest = ({ points }) =>
      Math.max(
        0,
        ...points
          .slice(2)
          .map((end, at) => lengthOf([points[at], points[at + 1], end]) / distance(points[at], end) - 1),
      );
    const total = (paths) => paths.reduce((sum, path) => sum + sharpest(path), 0);
    expect(total(curved)).toBeLessThan(0.7 * total(taut));
    for (const [index, { points, cost, length }] of curved.entries()) {
      expect(oracle.isClear(points, 0.4)).toBe(true);
      expect(points).toEqual(expect.arrayContaining(taut[index].points));
      expect(cost).toBeCloseTo(length, 3);
      expect(length).toBeLessThan(1.1 * taut[index].length + 1e-9);
    }
  });
});

describe('storeys', () => {
  it('a path carries heights, with a point wherever the slope changes', async () => {
    const { points, length } = await (await worldOn({ mesh: TWO_STOREYS })).path([2, 0, 2], [22, 4, 2]);
    expect(points).toEqual(
      [
        [2, 0, 2],
        [10, 0, 2],
        [20, 4, 2],
        [22, 4, 2],
      ].map((point) => closeTo(point)),
    );
    expect(length).toBeCloseTo(10 + Math.hypot(10, 4), 4);
  });

  it('every query tells them apart', async () => {
    const world = await worldOn({ mesh: TWO_STOREYS });
    const points = async (method, params) => (await world.call(method, params)).points;
    expect(
      await points('points.nearest', {
        points: [
          [4, 1.9, 2],
          [4, 2.1, 2],
        ],
      }),
    ).toEqual([
      [4, 0, 2],
      [4, 4, 2],
    ]);
    expect(
      await points('points.below', {
        points: [
          [4, 3.9, 2],
          [4, 9, 2],
          [4, -1, 2],
          [15, 9, 2],
        ],
      }),
    ).toEqual([[4, 0, 2], [4, 4, 2], null, closeTo([15, 2, 2])]);
    expect(await points('points.below', { points: [[4, 3.9, 2]], within: 3 })).toEqual([null]);
    expect(await points('points.slide', { queries: [0, 4].map((y) => ({ from: [4, y, 2], to: [12, y, 3] })) })).toEqual(
      [closeTo([12, 0.8, 3]), closeTo([8, 4, 3])],
    );
    const { rays } = await world.call('rays.cast', {
      queries: [
        [6, 0, 3],
        [6, 4, 3],
        [4, 0, 7],
      ].map((to) => ({ from: [4, 0, 2], to })),
    });
    expect(rays.map(({ status }) => status)).toEqual(['clear', 'otherStorey', 'hit']);
    expect(rays[2].normal).toEqual([0, 0, -1]);
    const near = await points('points.random', { queries: range(50).map(() => ({ around: [4, 4, 2], within: 3 })) });
    expect(new Set(near.map(([, y]) => y))).toEqual(new Set([4]));
    expect(new Set(near.map(String)).size).toBe(50);
  });

  it('with z up, points and velocities come in those axes', async () => {
    const world = await worldOn({
      mesh: { ...TWO_STOREYS, vertices: TWO_STOREYS.vertices.map(([x, y, z]) => [x, z, y]) },
      up: 'z',
    });
    await world.spawn({ id: 1, at: [11, 2, 0.4] });
    await world.order(move([1], [19, 2, 3.6]));
    await world.step(20);
    expect(await world.agent(1)).toMatchObject({ velocity: closeTo([3, 0, 1.2]), heading: closeTo([1, 0, 0]) });
  });

  it('an obstacle cuts only between its heights, also partway up a ramp', async () => {
    const world = await worldOn({ mesh: TWO_STOREYS });
    const hasGround = async (...points) =>
      (await world.call('points.nearest', { points, within: 0 })).points.map(Boolean);
    await world.add(
      {
        id: 1,
        box: [
          [2, -1, -1],
          [6, 2, 9],
        ],
      },
      { id: 2, circle: { at: [15, 0, 2], radius: 4.5 }, heights: [1, 2] },
    );
    expect(await hasGround([4, 0, 2], [4, 4, 2])).toEqual([false, true]);
    expect(await hasGround([12, 0.8, 2], [13, 1.2, 2], [14.9, 1.96, 2], [15.1, 2.04, 2])).toEqual([
      true,
      false,
      false,
      true,
    ]);
  });

  it('on a baked level, any point that one query returns is accepted by the others, and agents climb only by ramps', async () => {
    const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
    const body = { radius: 0.4 };
    const { points: picked } = await world.call('points.random', { ...body, queries: range(200).map(() => ({})) });
    const journeys = picked.map((from, index) => ({ from, to: picked[199 - index] }));
    const returned = [
      ...(await world.call('rays.cast', { ...body, queries: journeys })).rays.map(({ at }) => at),
      ...(await world.call('points.slide', { ...body, queries: journeys })).points,
      ...(await world.paths(journeys, body)).flatMap(({ points }) => points),
    ];
    const again = (await world.call('points.nearest', { ...body, points: returned, within: 0.3 })).points;
    for (const [index, point] of returned.entries()) expect(distance(again[index] ?? [], point)).toBeLessThan(0.3);
    for (const { points } of await world.paths(journeys.slice(0, 40), body)) {
      const middles = points.slice(1).map((end, before) => between(points[before], end, 0.5));
      expect((await world.call('points.nearest', { ...body, points: middles, within: 0.3 })).points).not.toContain(
        null,
      );
    }

    await world.spawn(...range(12).map((id) => ({ id, at: [12 + (id % 4), 0, 12 + (id >> 2)], speed: 8 })));
    await world.order(move(range(12), [14, 8, 10]));
    const heights = range(12).map(() => 0);
    const done = await world.finish(12, 1200, (agents) => {
      for (const { id, at } of agents) {
        expect(Math.abs(at[1] - heights[id])).toBeLessThan(0.4);
        heights[id] = at[1];
      }
    });
    expect(new Set(done.map(({ outcome }) => outcome))).toEqual(new Set(['arrived']));
    expect(heights).toEqual(heights.map(() => expect.closeTo(8, 0)));
  });
});

describe('an obstacle on a mesh', () => {
  it('is grown by the size class of a mesh that the server made', async () => {
    const world = await worldOn({ rows: openRows(20, 20), as: 'mesh' });
    await world.add({
      id: 1,
      box: [
        [8, 8],
        [12, 12],
      ],
    });
    const nearest = async (radius) => (await world.call('points.nearest', { points: [[8.5, 10]], radius })).points[0];
    expect([await nearest(0), await nearest(0.5)]).toEqual([closeTo([8, 10]), closeTo([7.1, 10])]);
  });

  it('that leaves a speck of ground does not make that speck hold every point', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 10, 10]) });
    await world.add({
      id: 1,
      polygon: [
        [-5, 5.00003],
        [5.00003, -5],
        [8, 8],
      ],
    });
    expect(
      (
        await world.call('points.nearest', {
          points: [
            [-50, -50],
            [4, 4],
          ],
          within: 1,
        })
      ).points,
    ).toEqual([null, null]);
  });

  it('with no thickness still parts the ground', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 10, 10]) });
    await world.add({
      id: 1,
      box: [
        [5, -1],
        [5, 11],
      ],
    });
    expect((await world.path([1, 1], [9, 9])).status).toBe('partial');
  });

  it('with a cost is crossed only where that is cheaper', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 20, 10]) });
    await world.add({
      id: 1,
      box: [
        [9, 0],
        [11, 8],
      ],
      cost: 2,
    });
    expect((await world.path([1, 1], [19, 1])).cost).toBeCloseTo(20, 1);
    await world.add({
      id: 2,
      box: [
        [9, 0],
        [11, 8],
      ],
      cost: 30,
    });
    expect((await world.path([1, 1], [19, 1])).cost).toBeCloseTo(2 * Math.hypot(8, 7) + 2, 4);
  });

  it('moves a covered agent out, and sends one on its way round', async () => {
    const world = await worldOn({ mesh: boxes([0, 0, 30, 10]) });
    await world.spawn({ id: 1, at: [14.5, 3] }, { id: 2, at: [1, 3] });
    await world.order(move([2], [29, 3]));
    await world.step(10);
    await world.add({
      id: 1,
      box: [
        [14, -1],
        [18, 8],
      ],
    });
    expect(await world.finish(1, 300)).toMatchObject([{ agent: 2, outcome: 'arrived' }]);
    expect((await world.agent(1)).at).toEqual(closeTo([14, 3]));
  });

  it('a thousand in one call all take effect, and taking them away restores the first answers', async () => {
    const random = seededRandom(9);
    const world = await worldOn({ mesh: boxes([0, 0, 100, 200], [100, 0, 200, 150]) });
    const queries = range(50).map(() => ({
      from: [200 * random(), 150 * random()],
      to: [200 * random(), 150 * random()],
    }));
    const first = await world.paths(queries);
    const circles = range(1000).map((id) => ({
      id,
      circle: { at: [200 * random(), 150 * random()], radius: 0.5 + random() },
    }));
    await world.add(...circles);
    expect(
      new Set(
        (await world.call('points.nearest', { points: circles.map(({ circle }) => circle.at), within: 0.4 })).points,
      ),
    ).toEqual(new Set([null]));
    for (const { points } of await world.paths(queries)) {
      const samples = points
        .slice(1)
        .flatMap((end, before) => range(8).map((step) => between(points[before], end, step / 8)));
      expect(
        samples.some((point) =>
          circles.some(
            ({ circle }) => Math.hypot(point[0] - circle.at[0], point[1] - circle.at[1]) < circle.radius - 1e-4,
          ),
        ),
      ).toBe(false);
    }
    await world.clear(...circles.map(({ id }) => id));
    expect(await world.paths(queries)).toEqual(first);
  });
});
