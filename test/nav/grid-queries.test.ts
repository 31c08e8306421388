import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { Cells } from '../../src/nav/grid/cells.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { worldOn } from '../support/engine.js';
import { between, brokenGround, distance, Oracle, openRows, range, rowsWhere } from '../support/oracle.js';

const cast = async (world, from, to, options = {}) =>
  (await world.call('rays.cast', { queries: [{ from, to }], ...options })).rays[0];
const rounded = (point) => point.map((value) => Number(value.toFixed(4)));

describe('rays.cast', () => {
  it('says where a body stops and which way the wall faces', async () => {
    const { status, at, fraction, normal } = await cast(await worldOn(['....#']), [0.5, 0.5], [4.5, 0.5], {
      radius: 0.5,
    });
    expect([status, rounded(at), rounded([fraction]), normal]).toEqual(['hit', [3.5, 0.5], [0.75], [-1, 0]]);
  });

  it('lets a point run along a wall, and not along the seam inside one', async () => {
    const world = await worldOn(['.##.', '..#.']);
    expect((await cast(world, [0.5, 1], [2, 1])).status).toBe('clear');
    expect(rounded((await cast(world, [0.5, 1], [3.5, 1])).at)).toEqual([2, 1]);
  });

  it('lets nothing between two walls that touch at a corner', async () => {
    expect((await cast(await worldOn(['.#', '#.']), [0.5, 0.5], [1.5, 1.5])).status).toBe('hit');
    expect((await cast(await worldOn(['#.', '.#']), [1.5, 0.5], [0.5, 1.5])).status).toBe('hit');
  });

  it("stops at the map's edge, and refuses a start outside it", async () => {
    const world = await worldOn(openRows(4, 4));
    expect(rounded((await cast(world, [2, 2], [2, -1e9])).at)).toEqual([2, 0]);
    expect(await cast(world, [9, 9], [2, 2])).toEqual({ status: 'offMap', at: null, fraction: 0, normal: null });
  });

  it.each([0, 0.3, 0.5])('at radius %d stops where the body first touches a wall', async (radius) => {
    const random = seededRandom(radius * 10);
    const oracle = new Oracle(brokenGround(random, 70, 40, '#', 0.02));
    const world = await worldOn(oracle.rows);
    const { points } = await world.call('points.random', { radius, queries: range(200).map(() => ({})) });
    const queries = points.map((from) => ({ from, to: from.map((value) => value + 30 * random() - 15) }));
    for (const [index, { status, at, fraction }] of (
      await world.call('rays.cast', { radius, queries })
    ).rays.entries()) {
      const { from, to } = queries[index];
      expect(distance(at, between(from, to, fraction))).toBeLessThan(1e-4);
      expect(oracle.isClear([from, at], radius)).toBe(true);
      if (status === 'hit') expect(oracle.clearance(at, 1)).toBeCloseTo(radius, 4);
    }
  });
});

describe('points.nearest', () => {
  it.each([0, 0.4])('at radius %d is as near as any point where the body fits', async (radius) => {
    const random = seededRandom(7);
    const oracle = new Oracle(rowsWhere(80, 70, () => (random() < 0.995 ? '#' : '.')));
    const wanted = range(100).map(() => [160 * random() - 40, 150 * random() - 40]);
    const { points } = await (await worldOn(oracle.rows)).call('points.nearest', { points: wanted, radius });
    const stands = oracle.stands();
    for (const [index, point] of wanted.entries()) {
      const gapTo = (centre) =>
        Math.hypot(...point.map((value, axis) => Math.max(0, Math.abs(value - centre[axis]) - 0.5 + radius)));
      expect(oracle.fits(points[index], radius)).toBe(true);
      expect(distance(point, points[index])).toBeLessThan(Math.min(...stands.map(gapTo)) + 1e-4);
    }
  });

  it('gives nil where there is no ground within reach', async () => {
    const { points } = await (await worldOn(['.####'])).call('points.nearest', {
      points: [
        [4.5, 0.5],
        [0.2, 0.7],
      ],
      within: 2,
    });
    expect(points).toEqual([null, [0.2, 0.7]]);
  });
});

describe('points.random', () => {
  const HALVES = rowsWhere(21, 10, (x) => (x === 5 ? '#' : '.'));

  it('is the same for one seed however the batch is sliced, and differs for another', async () => {
    const world = await worldOn(HALVES);
    const draw = async (seed, count) =>
      (await world.call('points.random', { seed, queries: range(count).map(() => ({})) })).points;
    const many = await draw(1, 5000);
    expect(await draw(1, 10)).toEqual(many.slice(0, 10));
    expect(await draw(2, 10)).not.toEqual(many.slice(0, 10));
    expect(new Set(many.map(String)).size).toBe(5000);
    expect(many.filter(([x]) => x < 5).length / 5000).toBeCloseTo(0.25, 1);
  });

  it('keeps near a point and on its side of a wall', async () => {
    const queries = range(200).map(() => ({ around: [4, 5], within: 4 }));
    for (const point of (await (await worldOn(HALVES)).call('points.random', { queries })).points) {
      expect(point[0]).toBeLessThan(5);
      expect(distance(point, [4, 5])).toBeLessThanOrEqual(4);
    }
  });

  it('finds the only open cell of a map, and nothing where there is none', async () => {
    const world = await worldOn(rowsWhere(100, 100, (x, y) => (x === 70 && y === 33 ? '.' : '#')));
    expect((await world.call('points.random', { queries: [{}], radius: 0.5 })).points).toEqual([[70.5, 33.5]]);
    expect((await world.call('points.random', { queries: [{}], radius: 0.6 })).points).toEqual([null]);
  });
});

describe('paths.reachable', () => {
  it('follows obstacles and body sizes across sectors', async () => {
    const world = await worldOn(rowsWhere(100, 100, (x, y) => (x === 64 && y !== 31 && y !== 32 ? '#' : '.')));
    const ask = async (radius) =>
      (await world.call('paths.reachable', { radius, queries: [{ from: [5, 90], to: [95, 5] }] })).reachable[0];
    expect([await ask(0.5), await ask(1), await ask(1.01)]).toEqual([true, true, false]);
    await world.add({
      id: 1,
      box: [
        [64, 32],
        [65, 33],
      ],
    });
    expect([await ask(0.5), await ask(1)]).toEqual([true, false]);
    await world.clear(1);
    expect(await ask(1)).toBe(true);
  });
});

describe('an obstacle', () => {
  async function covered(obstacle, source = {}) {
    const { cellSize = 1, origin = [0, 0] } = source as { cellSize?: number; origin?: number[] };
    const world = await worldOn({ rows: openRows(7, 5), ...source });
    await world.add({ id: 1, ...obstacle });
    const centres = range(35).map((cell) => [
      origin[0] + cellSize * ((cell % 7) + 0.5),
      origin[1] + cellSize * (Math.floor(cell / 7) + 0.5),
    ]);
    const { points } = await world.call('points.nearest', { points: centres, within: 0 });
    return rowsWhere(7, 5, (x, y) => (points[7 * y + x] ? '.' : '#'));
  }

  it('as a box covers the cells whose inside it overlaps, with its corners in any order', async () => {
    expect(
      await covered({
        box: [
          [4, 3],
          [1.9, 1],
        ],
      }),
    ).toEqual(['.......', '.###...', '.###...', '.......', '.......']);
  });

  it('as a circle', async () => {
    expect(await covered({ circle: { at: [3.5, 2.5], radius: 1.55 } })).toEqual([
      '...#...',
      '..###..',
      '.#####.',
      '..###..',
      '...#...',
    ]);
  });

  it('as a polygon, partly off the map', async () => {
    expect(
      await covered({
        polygon: [
          [-2, 0],
          [4, 0],
          [-2, 6],
        ],
      }),
    ).toEqual(['####...', '###....', '##.....', '#......', '.......']);
  });

  it("covers no extra cell when its edges come in the game's own units", async () => {
    const rows = await covered(
      {
        box: [
          [1000.1, -0.2],
          [1000.3, 0],
        ],
      },
      { cellSize: 0.1, origin: [1000, -0.3] },
    );
    expect(rows).toEqual(['.......', '.##....', '.##....', '.......', '.......']);
  });

  it('with a cost is walked round while that is cheaper, and never lowers a cost', async () => {
    const world = await worldOn(['...5...', '.#####.', '.......']);
    const cost = async () => (await world.path([0.5, 0.5], [6.5, 0.5], { smooth: 'none' })).cost;
    await world.add(
      {
        id: 1,
        box: [
          [3, 0],
          [4, 1],
        ],
        cost: 2,
      },
      {
        id: 2,
        box: [
          [3, 2],
          [4, 3],
        ],
        cost: 2,
      },
    );
    expect(await cost()).toBeCloseTo(10, 9);
    await world.add({ id: 3, circle: { at: [3.5, 0.5], radius: 0.2 }, cost: 50 });
    expect(await cost()).toBeCloseTo(11, 9);
  });

  it('gives the same paths whatever came and went before', async () => {
    const random = seededRandom(3);
    const rows = brokenGround(random, 90, 90, '#', 0);
    const circles = range(60).map((id) => ({
      id,
      circle: { at: [90 * random(), 90 * random()], radius: 3 * random() },
    }));
    const queries = range(100).map(() => ({
      from: [90 * random(), 90 * random()],
      to: [90 * random(), 90 * random()],
    }));
    const [plain, busy] = [await worldOn(rows), await worldOn(rows)];
    await plain.add(...circles.slice(0, 30));
    for (const circle of circles.toReversed())
      await Promise.all([busy.add(circle), busy.paths(queries.slice(0, 2), { radius: 0.9 })]);
    await busy.clear(...range(30).map((id) => 30 + id));
    expect(await busy.paths(queries, { radius: 0.9 })).toEqual(await plain.paths(queries, { radius: 0.9 }));
  });
});

it('counts the open rings round a cell, across sectors and up to the edge of the map', () => {
  const random = seededRandom(1);
  const rows = rowsWhere(90, 70, () => (random() < 0.006 ? '#' : '.'));
  const source = gridFromRows(rows, {});
  const { layer, words } = buildGridLayer({ source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 }, 0);
  const cells = new Cells(90, 70, words, layer.bareTable);
  const isOpen = (x, y, ring) =>
    range(2 * ring + 1).every((down) =>
      range(2 * ring + 1).every((across) => rows[y - ring + down]?.[x - ring + across] === '.'),
    );
  const open = rows.flatMap((row, y) => range(90).flatMap((x) => (row[x] === '.' ? [[x, y]] : [])));
  const expected = open.map(([x, y]) => range(8).findLast((ring) => isOpen(x, y, ring)));
  expect(open.map(([x, y]) => cells.openRingsAt(x, y, 7))).toEqual(expected);
  expect(new Set(expected).size).toBe(8);
});
