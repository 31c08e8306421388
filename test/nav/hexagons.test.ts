import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { hexCellAt, hexDistance, hexNeighbour } from '../../src/nav/hex/hex-layout.js';
import { move, worldOn } from '../support/engine.js';
import { between, distance, openRows, range, rowsWhere } from '../support/oracle.js';

const LAYOUTS = ['pointy', 'flat'].flatMap((orientation) =>
  ['odd', 'even'].map((shifted) => ({ orientation, shifted })),
);
const ROOT = Math.sqrt(3);
const STEPS = { smooth: 'none', partial: false };

function centreOf({ orientation, shifted }, [column, row]) {
  const [place, line] = orientation === 'pointy' ? [column, row] : [row, column];
  const point = [place + (Math.abs(line % 2) === (shifted === 'odd' ? 1 : 0) ? 1 : 0.5), 1 / ROOT + (line * ROOT) / 2];
  return orientation === 'pointy' ? point : point.reverse();
}

const around = ([column, row], reach) =>
  range((2 * reach + 1) ** 2).map((at) => [
    column - reach + (at % (2 * reach + 1)),
    row - reach + Math.floor(at / (2 * reach + 1)),
  ]);
const neighboursOf = (hex, cell) =>
  around(cell, 1).filter((other) => Math.abs(distance(centreOf(hex, cell), centreOf(hex, other)) - 1) < 1e-9);
const costIn = (rows, [column, row]) => (rows[row]?.[column] === '.' ? 1 : Number(rows[row]?.[column]) || Infinity);

function dijkstra(hex, rows, start) {
  const best = new Map([[String(start), 0]]);
  for (const open = [start]; open.length > 0; ) {
    const cell = open.sort((first, second) => best.get(String(second)) - best.get(String(first))).pop();
    for (const next of neighboursOf(hex, cell)) {
      const cost = best.get(String(cell)) + (costIn(rows, cell) + costIn(rows, next)) / 2;
      if (!(cost < (best.get(String(next)) ?? Infinity))) continue;
      best.set(String(next), cost);
      open.push(next);
    }
  }
  return (cell) => best.get(String(cell));
}

function randomMap(seed, walls) {
  const random = seededRandom(seed);
  const rows = rowsWhere(17, 14, () => (random() < walls ? '#' : '....259'[Math.floor(7 * random())]));
  const open = around([8, 8], 8).filter((cell) => costIn(rows, cell) < Infinity);
  return { rows, open, pick: () => open[Math.floor(random() * open.length)] };
}

describe.each(LAYOUTS)('$orientation hexagons with the $shifted lines shifted', (hex) => {
  it('finds cells, neighbours and distances', () => {
    const stepsTo = dijkstra(hex, openRows(9, 9), [4, 3]);
    for (const cell of around([4, 4], 4)) {
      const neighbours = range(6).map((direction) => hexNeighbour(hex, ...cell, direction));
      expect(neighbours.map(String).sort()).toEqual(neighboursOf(hex, cell).map(String).sort());
      for (const other of neighbours)
        expect(String(hexCellAt(hex, ...between(centreOf(hex, cell), centreOf(hex, other), 0.49)))).toBe(String(cell));
      expect(hexDistance(hex, 4, 3, ...cell)).toBe(stepsTo(cell));
    }
  });

  it.each([1, 3])('takes the cheapest steps on random map %i, past obstacles too', async (seed) => {
    const { rows, open, pick } = randomMap(seed, 0.1 * seed + 0.1);
    const world = await worldOn({ rows, hex });
    expect(world.map).toMatchObject({ hex, width: 17, height: 14, area: expect.closeTo((open.length * ROOT) / 2, 6) });
    const [start, ...built] = [...new Set(range(7).map(pick))];
    const agree = async (ground, options) => {
      const goals = open.filter((cell) => costIn(ground, cell) < Infinity);
      const costTo = dijkstra(hex, ground, start);
      const queries = goals.map((goal) => ({ from: centreOf(hex, start), to: centreOf(hex, goal) }));
      const paths = await world.paths(queries, { ...STEPS, ...options });
      expect(paths.map(({ status, cost }) => (status === 'complete' ? cost : undefined))).toEqual(goals.map(costTo));
      for (const { cells, points, length } of paths.filter(({ status }) => status === 'complete').slice(0, 20)) {
        expect(length).toBeCloseTo(cells.length - 1);
        for (const [step, cell] of cells.entries()) expect(distance(centreOf(hex, cell), points[step])).toBeCloseTo(0);
      }
    };
    for (const options of [{}, { radius: 0.5 }, { heuristic: 'none' }, { heuristic: 'euclidean' }])
      await agree(rows, options);
    const costs = [255, 9];
    await world.add(
      ...built.map((cell, id) => ({ id, cost: costs[id % 2], circle: { at: centreOf(hex, cell), radius: 0.2 } })),
    );
    const letterAt = (x, y) => ['#', '9'][built.findIndex((cell) => String(cell) === String([x, y])) % 2] ?? rows[y][x];
    await agree(rowsWhere(17, 14, letterAt), {});
  });

  it.each([
    [0, 0],
    [0.4, 0.2],
    [0.9, 0.9],
  ])('keeps the smooth paths of radius %f clear of walls by %f', async (radius, clearance) => {
    const { rows, pick } = randomMap(4, 0.07);
    const world = await worldOn({ rows, hex });
    const queries = range(15).map(() => ({ from: centreOf(hex, pick()), to: centreOf(hex, pick()) }));
    const paths = (await world.paths(queries, { radius })).filter(({ points }) => points.length > 0);
    const sides = neighboursOf(hex, [2, 2]).map((cell) =>
      centreOf(hex, cell).map((at, axis) => at - centreOf(hex, [2, 2])[axis]),
    );
    const gapTo = (wall, [x, y]) =>
      Math.max(...sides.map((side) => side[0] * (x - wall[0]) + side[1] * (y - wall[1]))) - 0.5;
    const gaps = paths
      .flatMap(({ points }) =>
        points.slice(1).flatMap((to, at) => range(8).map((part) => between(points[at], to, part / 8))),
      )
      .flatMap((point) =>
        around(hexCellAt(hex, ...point), 2)
          .filter((cell) => costIn(rows, cell) === Infinity)
          .map((wall) => gapTo(centreOf(hex, wall), point)),
      );
    expect(Math.min(...gaps)).toBeCloseTo(clearance, 4);
  });
});

describe('a hex map', () => {
  const hex = LAYOUTS[0];
  const GATE = ['.....#.....', '.....#.....', '...........', '.....#.....', '.....#.....'];
  const [west, gap, east] = [1, 5, 9].map((column) => centreOf(hex, [column, 2]));

  it('lets agents that fit a cell through a gap of one', async () => {
    const world = await worldOn({ rows: GATE, hex });
    await world.spawn(...range(3).map((id) => ({ id, at: centreOf(hex, [1, id]) })));
    await world.order(move(range(3), east));
    expect((await world.finish(3, 400)).map(({ outcome }) => outcome)).toEqual(['arrived', 'arrived', 'arrived']);
  });

  it('honours doors, classes and the transform', async () => {
    const world = await worldOn({ rows: GATE, hex, cellSize: 10, origin: [100, 0] });
    const [from, at, to] = [west, gap, east].map(([x, y]) => [100 + 10 * x, 10 * y]);
    await world.add({ id: 1, circle: { at, radius: 6 }, open: [7] });
    expect((await world.path(from, to, STEPS)).status).toBe('unreachable');
    expect(await world.path(from, to, { ...STEPS, team: 7 })).toMatchObject({
      cost: 80,
      cells: range(9).map((x) => [x + 1, 2]),
    });
    expect((await world.path(from, to, { ...STEPS, class: 'air' })).cost).toBe(80);
  });

  it('says so where a body could squeeze by but no step leads, and takes a link round', async () => {
    const world = await worldOn({ rows: GATE, hex });
    await world.add({ id: 1, circle: { at: gap, radius: 0.1 } });
    expect((await world.path(west, east)).status).toBe('complete');
    expect(await world.path(west, east, STEPS)).toMatchObject({ status: 'unreachable', points: [] });
    const partial = await world.path(west, east, { smooth: 'none' });
    expect([partial.status, partial.cells.at(-1)[0]]).toEqual(['partial', 4]);
    await world.batch('links.add', {
      links: [{ id: 3, from: centreOf(hex, [3, 2]), to: centreOf(hex, [7, 2]), cost: 20 }],
    });
    expect(await world.path(west, east, STEPS)).toMatchObject({ cost: 24, links: [{ link: 3, point: 2 }] });
  });

  it('loads with one cell, and with none open', async () => {
    expect((await worldOn({ rows: ['.'], hex: {} })).map.polygons).toBe(1);
    expect((await (await worldOn({ rows: ['#'], hex })).path([0.5, 0.5], [0.5, 0.5], STEPS)).status).toBe('offMap');
  });
});
