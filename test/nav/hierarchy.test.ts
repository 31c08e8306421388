import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { cellX, cellY, STRAIGHT_UNITS } from '../../src/nav/grid/directions.js';
import { rewrittenPortals, SectorPortals } from '../../src/nav/grid/hierarchy/portal-graph.js';
import { UNREACHABLE } from '../../src/nav/grid/hierarchy/within-sector.js';
import { WalkSmoother } from '../../src/nav/grid/search/smoothing.js';
import { serialOfTile } from '../../src/nav/grid/tile.js';
import { Polyline } from '../../src/nav/polyline.js';
import { worldOn } from '../support/engine.js';
import { boxObstacle, gridGround, pick, pointsOf, positionAt } from '../support/grid-ground.js';
import { brokenGround, distance, Oracle, openRows, range, rowsWhere } from '../support/oracle.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 2));
const HIERARCHICAL = { algorithm: 'hierarchical' };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe('the portals of a sector', () => {
  it.each(SEEDS)('are linked by what Dijkstra finds within it, bare and built on (seed %i)', (seed) => {
    const bare = brokenGround(seededRandom(seed, 1), 96, 96, seed % 2 ? '#' : '#259', 0.02);
    const { ground, terrainFor } = gridGround(bare);
    for (const isBuilt of [false, true]) {
      if (isBuilt) ground.add(boxObstacle(1, [28, 40, 50, 44]));
      const { view, cells } = terrainFor();
      const oracle = new Oracle(
        rowsWhere(32, 32, (x, y) => (isBuilt && x < 18 && y >= 8 && y < 12 ? '#' : bare[32 + y][32 + x])),
      );
      const portals = new SectorPortals().open(view.layer.portals, cells, 32, 32);
      const places = range(portals.count).map((portal) =>
        [cellX, cellY].map((axis) => Math.min(31, Math.max(0, axis(portals.beyond(portal)) - 32)) + 0.5),
      );
      expect(places.length).toBeGreaterThan(8);
      for (const [from, place] of [...places.entries()].filter(([portal]) => portal % 3 === seed % 3)) {
        const row = portals.rowOf(from);
        const costs = [...portals.words.subarray(row, row + portals.count)];
        expect(costs.map((units) => (units === UNREACHABLE ? Infinity : units / (2 * STRAIGHT_UNITS)))).toEqual(
          places.map(oracle.costsFrom(place)).map((cost) => expect.closeTo(cost, 3)),
        );
      }
    }
  });
});

describe('a hierarchical path', () => {
  describe.each([
    ['stamps', '#'],
    ['many costs', '#2359'],
  ])('over %s', (_, letters) => {
    it.each(SEEDS)('is clear and near the cheapest, as obstacles come and go (seed %i)', async (seed) => {
      const random = seededRandom(seed, letters.length);
      const [width, height] = [129, 45];
      const bare = brokenGround(random, width, height, letters, seed % 2 ? 0.03 : 0);
      const world = await worldOn(bare);
      const ratios = [];
      for (const size of [1, 2]) {
        const boxes = range(10).map((id) => {
          const [x, y] = [Math.floor(random() * width) - 2, Math.floor(random() * height) - 2];
          const box = [
            [x, y],
            [x + 5, y + (id % 2 ? 30 : 4)],
          ];
          return { id, box, cost: id % 2 ? 4 : 255 };
        });
        await world.add(...boxes);
        const bareOracle = new Oracle(bare);
        const letterAt = (x, y) => {
          const over = boxes.filter(({ box: [min, max] }) => x >= min[0] && x < max[0] && y >= min[1] && y < max[1]);
          const cost = Math.max(bareOracle.cost(x, y), ...over.map((box) => box.cost));
          return cost >= 255 ? '#' : String(cost);
        };
        const oracle = new Oracle(rowsWhere(width, height, letterAt));
        const stands = oracle.stands(size);
        const [west, east] = [stands.filter(([x]) => x < 20), stands.filter(([x]) => x > 90)];
        const from = pick(random, west);
        const queries = range(12).map(() => ({ from, to: pick(random, east) }));
        const costTo = oracle.costsFrom(from, size);
        const radius = size / 2 - 0.1;
        for (const smooth of ['none', 'funnel', 'spline']) {
          const paths = await world.paths(queries, { ...HIERARCHICAL, radius, smooth });
          for (const [index, { status, cost, points }] of paths.entries()) {
            const least = costTo(queries[index].to);
            expect(status).toBe(least < Infinity ? 'complete' : 'partial');
            if (index === 0) expect(oracle.isClear(points, radius)).toBe(true);
            if (least === Infinity) continue;
            expect(distance(points.at(-1), queries[index].to)).toBeLessThan(1e-4);
            if (smooth === 'none') ratios.push(cost / least);
          }
        }
        await world.clear(...boxes.map(({ id }) => id));
      }
      expect(Math.min(...ratios)).toBeGreaterThan(1 - 1e-5);
      expect(mean(ratios)).toBeLessThan(1.02);
    });
  });

  it('is pulled taut even where its walk doubles back', () => {
    const { cells } = gridGround(['........', '...##...', '........', '.#....#.', '.#....#.']).terrainFor();
    const [walk, line] = [new Polyline(), new Polyline()];
    for (const [x, y] of [
      [0, 1],
      [0, 2],
      [3, 2],
      [3, 4],
      [4, 4],
      [4, 2],
      [7, 2],
      [7, 0],
    ])
      walk.push(x, y, 0);
    new WalkSmoother().smoothLevelWalk(cells, walk, positionAt([0.5, 1.5]), positionAt([7.5, 0.5]), 0, line);
    expect(Math.max(...pointsOf(line).map(([, y]) => y))).toBeLessThanOrEqual(2);
  });

  it('is taut on open ground', async () => {
    const rows = rowsWhere(200, 100, (x, y) => (x + y === 0 ? '2' : x === 100 && y < 70 ? '#' : '.'));
    const { points } = await (await worldOn(rows)).path([5.5, 20.5], [190.5, 33.5], HIERARCHICAL);
    expect(points).toEqual([
      [5.5, 20.5],
      [100, 70],
      [101, 70],
      [190.5, 33.5],
    ]);
  });

  it('finds each of two fords that cross a border side by side', async () => {
    const costs = Uint8Array.from(range(128 * 32), (cell) => ([2, 8].includes(cell >> 7) ? 1 : 200));
    const world = await worldOn({ grid: { width: 128, height: 32, costs } });
    for (const y of [2.5, 8.5])
      expect((await world.path([0.5, y], [127.5, y], { ...HIERARCHICAL, smooth: 'none' })).cost).toBeCloseTo(127);
  });

  it('takes links', async () => {
    const world = await worldOn(rowsWhere(200, 40, (x) => (x === 100 ? '#' : x % 7 === 0 ? '3' : '.')));
    await world.batch('links.add', { links: [{ id: 7, from: [98.5, 30.5], to: [102.5, 30.5] }] });
    const [exact, rough] = await Promise.all([{}, HIERARCHICAL].map((how) => world.path([1, 1], [199, 1], how)));
    expect(rough.links).toMatchObject([{ link: 7 }]);
    expect(rough.cost / exact.cost).toBeLessThan(1.03);
  });

  it('is the exact one on a navmesh', async () => {
    const world = await worldOn({ rows: rowsWhere(90, 9, (x, y) => (x === 40 && y < 7 ? '#' : '.')), as: 'mesh' });
    expect(await world.path([1, 1], [89, 1], HIERARCHICAL)).toEqual(await world.path([1, 1], [89, 1]));
  });

  it('is refused under an unknown name', async () => {
    await expect((await worldOn(openRows(2, 2))).path([1, 1], [1, 1], { algorithm: 'fast' })).rejects.toThrow(
      'algorithm',
    );
  });

  it('does not depend on what the thread remembers, or on the tiles that had its places before', () => {
    const random = seededRandom(3);
    const rows = brokenGround(random, 160, 96, '259', 0);
    const walls = range(9).map((id) =>
      boxObstacle(id, [15 * id + 10, 30 * (id % 2), 15 * id + 12, 30 * (id % 2) + 66]),
    );
    const routeOn = (terrain, y) => {
      const line = new Polyline();
      terrain.route(positionAt([1.5, y]), positionAt([158.5, y]), 0.4, 'walking', line, 'hierarchical');
      return pointsOf(line);
    };
    const [used, fresh] = [gridGround(rows), gridGround(rows)];
    for (const wall of walls) {
      used.ground.add(wall);
      routeOn(used.terrainFor(), 90.5);
    }
    for (const wall of walls) fresh.ground.add(wall);
    const warm = routeOn(used.terrainFor(), 5.5);
    expect(routeOn(fresh.terrainFor(), 5.5)).toEqual(warm);
    const { words, table } = used.terrainFor().cells;
    for (const tile of table) rewrittenPortals.delete(serialOfTile(words, tile));
    expect(routeOn(used.terrainFor(), 5.5)).toEqual(warm);
  });
});
