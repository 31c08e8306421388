import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { worldOn } from '../support/engine.js';
import { brokenGround, distance, lengthOf, Oracle, openRows, picture, range, rowsWhere } from '../support/oracle.js';

const EXACT = { smooth: 'none', partial: false, snap: 0 };
const SEEDS = range(Number(process.env.TEST_SEEDS ?? 4));

async function route(drawn, options = {}) {
  const { rows, from, to } = picture(drawn);
  return (await worldOn(rows)).path(from, to, options);
}

const pick = (random, items) => items[Math.floor(random() * items.length)];

describe('a path through cell centres', () => {
  it('does not cut a corner', async () => {
    expect((await route(['S.', '#G'], EXACT)).points).toEqual([
      [0.5, 0.5],
      [1.5, 0.5],
      [1.5, 1.5],
    ]);
  });

  it('pays the mean of two cells for each step', async () => {
    expect((await route(['S35G'], EXACT)).cost).toBeCloseTo(2 + 4 + 3, 9);
  });

  it('runs through corners for a body two cells wide', async () => {
    const { points } = await (await worldOn(openRows(6, 2))).path([1, 1], [5, 1], { ...EXACT, radius: 0.9 });
    expect(points).toEqual([
      [1, 1],
      [5, 1],
    ]);
  });

  it('is still the cheapest where its cost passes 32 bits of search units', async () => {
    const [width, height] = [200, 61];
    const isWall = (x, y) => y % 2 === 1 && x !== (y % 4 === 1 ? width - 1 : 0);
    const costs = Uint8Array.from(range(width * height), (cell) =>
      isWall(cell % width, Math.floor(cell / width)) ? 255 : 254,
    );
    costs[0] = 2;
    const { cost } = await (await worldOn({ grid: { width, height, costs } })).path([0.5, 0.5], [199.5, 60.5], EXACT);
    expect(cost).toBeCloseTo(254 * (31 * 199 + 60) - 126, 4);
  });

  // Sides on and beside a multiple of the sector's, with every kind of search and body.
  describe.each([
    ['walls', '#', 64, 64, 16],
    ['walls and no landmarks', '#', 65, 31, 0],
    ['many costs', '#2359', 70, 45, 16],
    ['many costs and three landmarks', '#29', 33, 96, 3],
  ])('over %s', (_, letters, width, height, landmarks) => {
    it.each(SEEDS)('costs what Dijkstra finds, with obstacles coming and going (seed %i)', async (seed) => {
      const random = seededRandom(seed, width);
      const bare = brokenGround(random, width, height, letters, seed % 2 ? 0.04 : 0);
      const world = await worldOn({ rows: bare, landmarks });
      const boxes = range(16).map((id) => {
        const [x, y] = [Math.floor(random() * width) - 2, Math.floor(random() * height) - 2];
        return {
          id,
          box: [
            [x, y],
            [x + 5, y + 3],
          ],
          cost: seed % 4 > 1 && id % 2 ? 6 : 255,
        };
      });
      for (const [size, standing] of [
        [1, 0],
        [2, 8],
        [1, 16],
        [3, 5],
        [4, 12],
      ]) {
        const wanted = boxes.slice(16 - standing);
        if (standing > 0) await world.add(...wanted);
        const letterAt = (x, y) => {
          const over = wanted.filter(({ box: [min, max] }) => x >= min[0] && x < max[0] && y >= min[1] && y < max[1]);
          const cost = Math.max(new Oracle(bare).cost(x, y), ...over.map((box) => box.cost));
          return cost >= 255 ? '#' : String(cost);
        };
        const oracle = new Oracle(rowsWhere(width, height, letterAt));
        const stands = oracle.stands(size);
        const [from, ...goals] = range(60).map(() => pick(random, stands));
        const costTo = oracle.costsFrom(from, size);
        const paths = await world.paths(
          goals.map((to) => ({ from, to })),
          { ...EXACT, radius: size / 2 - 0.1 },
        );
        for (const [index, { status, cost, points }] of paths.entries()) {
          expect(status).toBe(costTo(goals[index]) < Infinity ? 'complete' : 'unreachable');
          if (status === 'complete') expect(cost).toBeCloseTo(costTo(goals[index]), 6);
          if (status === 'complete') expect([points[0], points.at(-1)]).toEqual([from, goals[index]]);
        }
        await world.clear(...wanted.map(({ id }) => id));
      }
    });
  });
});

describe('a smoothed path', () => {
  it('bends on the corners of a wall, and nowhere else', async () => {
    const { points } = await route(['.......', '..###..', 'S.###.G', '#######']);
    expect(points).toEqual([
      [0.5, 2.5],
      [2, 1],
      [5, 1],
      [6.5, 2.5],
    ]);
  });

  it('keeps a body its radius from those corners', async () => {
    const { points } = await route(['.......', '..###..', 'S.###.G', '#######'], { radius: 0.25 });
    expect(points).toEqual([
      [0.5, 2.5],
      [1.75, 0.75],
      [5.25, 0.75],
      [6.5, 2.5],
    ]);
  });

  it('is straight where it only grazes a corner', async () => {
    expect((await route(['S#.', '...', '.#G'])).points).toHaveLength(2);
  });

  it('turns back round the end of a thin wall', async () => {
    expect((await route(['S#G', '.#.', '...'], { radius: 0.5 })).length).toBeCloseTo(6, 9);
  });

  it('takes a road that is longer and cheaper than the straight line', async () => {
    const { cost } = await (await worldOn(['5555555555', '1111111111'])).path([0.5, 0.5], [9.5, 0.5]);
    expect(cost).toBeCloseTo(2.5 + 9 + 2.5, 6);
  });

  it.each([0, 0.2, 0.5, 0.75, 1, 1.4].flatMap((radius) => ['#', '#259'].map((letters) => [radius, letters])))(
    'of radius %d over "%s" is clear, costs what it says and no more than the unsmoothed',
    async (radius, letters) => {
      for (const seed of SEEDS.slice(SEEDS.length / 2)) {
        const random = seededRandom(seed, 100 * radius);
        const oracle = new Oracle(brokenGround(random, 44, 40, letters, seed % 2 ? 0.03 : 0));
        const world = await worldOn(oracle.rows);
        const stands = oracle.stands(Math.max(1, Math.ceil(2 * radius)));
        const anywhere = (await world.call('points.random', { radius, seed, queries: range(30).map(() => ({})) }))
          .points;
        const queries = range(30).map((index) =>
          index < 15
            ? { from: pick(random, stands), to: pick(random, stands) }
            : { from: anywhere[index], to: anywhere[29 - index] },
        );
        const exact = await world.paths(queries, { ...EXACT, radius });
        for (const [index, { status, points, cost, length }] of (
          await world.paths(queries, { radius, partial: false })
        ).entries()) {
          const { from, to } = queries[index];
          expect(status).toBe(exact[index].status);
          if (status !== 'complete') continue;
          expect([points[0], points.at(-1)]).toEqual([from, to]);
          expect(oracle.isClear(points, radius), `seed ${seed}: ${points.join(' to ')}`).toBe(true);
          expect(length).toBeCloseTo(lengthOf(points), 6);
          if (index < 15) expect(cost).toBeLessThanOrEqual(exact[index].cost + 1e-6);
          if (radius <= 0.5) expect(Math.abs(cost - oracle.costAlong(points))).toBeLessThan(0.5 + 0.02 * cost);
          if (letters !== '#') continue;
          const shortcuts = points.slice(2).map((end, before) => ({ from: points[before], to: end }));
          const legs = points.slice(1).map((end, before) => ({ from: points[before], to: end }));
          const cast = async (rays) =>
            (await world.call('rays.cast', { radius, queries: rays })).rays.map((ray) => ray.status);
          expect(await cast(shortcuts)).not.toContain('clear');
          expect(await cast(legs)).not.toContain('hit');
        }
      }
    },
  );
});

describe('the ends of a path', () => {
  it('stops at the reachable point nearest to a goal that is walled in', async () => {
    const { status, points } = await route(['S..###', '...#G#', '...###'], { radius: 0.25 });
    expect([status, points.at(-1)]).toEqual(['partial', [2.75, 1.5]]);
  });

  it('is partial for a goal just behind a pinch, however close', async () => {
    expect((await (await worldOn(['.#', '#.'])).path([0.5, 0.5], [1.05, 1.05])).status).toBe('partial');
  });

  it('is complete from either side for a goal in the middle of a thin wall', async () => {
    const paths = await (await worldOn(['.#.'])).paths([0.5, 2.5].map((x) => ({ from: [x, 0.5], to: [1.5, 0.5] })));
    expect(paths.map(({ status }) => status)).toEqual(['complete', 'complete']);
  });

  it('are moved onto the ground only from within snap', async () => {
    const world = await worldOn(['####....']);
    expect((await world.path([2.5, 0.5], [7, 0.5])).status).toBe('offMap');
    expect((await world.path([2.5, 0.5], [7, 0.5], { snap: 2 })).length).toBeCloseTo(3, 4);
  });

  it('fit a big body that starts in a corner', async () => {
    const { status, points } = await (await worldOn(openRows(20, 20))).path([0.1, 0.1], [10, 10], { radius: 4 });
    expect([status, points[0]]).toEqual(['complete', [4, 4]]);
  });

  it('may lie on the very edge of the map', async () => {
    expect((await (await worldOn(openRows(3, 4))).path([0, 0], [3, 4])).points).toEqual([
      [0, 0],
      [3, 4],
    ]);
  });

  it('may be absurdly far outside it', async () => {
    const { status, points } = await (await worldOn(openRows(40, 40))).path([1, 1], [1e12, 7]);
    expect(status).toBe('partial');
    expect(points.at(-1)[0]).toBeCloseTo(40, 4);
    expect(distance(points.at(-1), [40, 7])).toBeLessThan(2);
  });
});
