import { describe, expect, it } from 'vitest';
import { block, GROUNDS, idsOf, outcomes, worstOverlap } from '../support/crowd.js';
import { move, startEngine, worldOn } from '../support/engine.js';
import { distance, Oracle, openRows, rowsWhere } from '../support/oracle.js';

const GOAL = [35, 20];
const SQUAD = block(0, 10, 5, [5, 19], 1.5);
/** In a crowd an agent stops within its radius of its place, and mostly much nearer. */
const SLACK = 0.45;

const centreOf = (points) => points[0].map((_, axis) => points.reduce((sum, at) => sum + at[axis], 0) / points.length);

/** How many stand in each rank, from the front. */
function ranksOf(points, [facingX, facingY], pitch = 1.2) {
  const depths = points.map(([x, y]) => x * facingX + y * facingY);
  const ranks = [];
  for (const depth of depths) {
    const rank = Math.round((Math.max(...depths) - depth) / pitch);
    ranks[rank] = (ranks[rank] ?? 0) + 1;
  }
  return ranks;
}

describe.each(Object.keys(GROUNDS))('on a %s', (ground) => {
  async function worldWith(squad, rows = openRows(50, 40)) {
    const world = await worldOn({ rows, ...GROUNDS[ground] });
    await world.spawn(...squad);
    return world;
  }

  /** Returns where they come to rest. */
  async function send(world, fields, outcome = 'arrived') {
    const ids = idsOf(await world.agents());
    await world.order({ type: 'move', agents: ids, ...fields });
    expect(await outcomes(world, ids.length, 60)).toEqual({ [outcome]: ids.length });
    await world.step(20);
    return (await world.agents()).map(({ at }) => at);
  }

  describe.each([
    ['line', [10]],
    ['column', [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]],
    ['box', [4, 4, 2]],
    ['wedge', [1, 2, 3, 4]],
  ])('a %s', (formation, ranks) => {
    it('stands centred on the goal, facing the way that it came', async () => {
      const squad = formation === 'column' ? block(0, 10, 10, [2, 20], 1.5) : SQUAD;
      const points = await send(await worldWith(squad), { to: GOAL, formation });
      expect(ranksOf(points, [1, 0])).toEqual(ranks);
      expect(distance(centreOf(points), GOAL)).toBeLessThan(0.2);
    });

    it('takes a facing and a spacing, after a door', async () => {
      const rows = rowsWhere(50, 40, (x, y) => (x === 16 && (y < 26 || y > 28) ? '#' : '.'));
      const world = await worldWith(SQUAD, rows);
      const points = await send(world, { to: GOAL, formation, facing: [-3, 4], spacing: 2 });
      expect(ranksOf(points, [-0.6, 0.8], 2)).toEqual(ranks);
      for (const { heading } of await world.agents()) expect(distance(heading, [-0.6, 0.8])).toBeLessThan(1e-6);
    });
  });

  it('a wide line closes up into a box', async () => {
    const points = await send(await worldWith(block(0, 25, 1, [5, 4], 1.3)), { to: GOAL, formation: 'box' });
    expect(ranksOf(points, [1, 0])).toEqual([5, 5, 5, 5, 5]);
  });

  it('two files merge into one column', async () => {
    const points = await send(await worldWith(SQUAD), { to: GOAL, formation: 'column' });
    expect(ranksOf(points, [1, 0])).toEqual(SQUAD.map(() => 1));
  });

  it('keep moves the present shape, and turns it to a facing', async () => {
    const shape = [
      [2, 0],
      [-2, 3],
      [0, -3],
    ];
    const squad = shape.map(([x, y], id) => ({ id, at: [8 + x, 20 + y] }));
    const moved = await send(await worldWith(squad), { to: GOAL, formation: 'keep' });
    for (const [id, [x, y]] of shape.entries()) expect(distance(moved[id], [35 + x, 20 + y])).toBeLessThan(SLACK);
    const turned = await send(await worldWith(squad), { to: GOAL, formation: 'keep', facing: [0, 1] });
    for (const [id, [x, y]] of shape.entries()) expect(distance(turned[id], [35 - y, 20 + x])).toBeLessThan(SLACK);
  });

  it('left stays left, so that nobody crosses', async () => {
    const points = await send(await worldWith(block(0, 8, 1, [5, 13], 2)), { to: GOAL, formation: 'line' });
    const sides = points.map(([, y]) => y);
    expect(sides).toEqual(sides.toSorted((first, second) => first - second));
  });

  it('a line that is wider than its passage keeps to this side of the walls, with a place each', async () => {
    const oracle = new Oracle(rowsWhere(50, 40, (x, y) => (x > 20 && (y === 17 || y === 23) ? '#' : '.')));
    const world = await worldWith(SQUAD, oracle.rows);
    const points = await send(world, { to: GOAL, formation: 'line' });
    expect(points.filter((at) => at[1] < 18 || at[1] > 23 || oracle.clearance(at, 0.4) < 0.36)).toEqual([]);
    expect(worstOverlap(await world.agents())).toBeLessThan(0.1);
  });

  it('a box that a passage squeezes far out of shape still has a place for each', async () => {
    const rows = rowsWhere(70, 40, (x, y) => (x > 20 && (y === 16 || y === 24) ? '#' : '.'));
    const world = await worldWith(block(0, 144, 12, [3, 13], 1.2), rows);
    const points = await send(world, { to: [45, 20.5], formation: 'box', spacing: 1.5 });
    expect(points.filter(([x, y]) => y < 17 || y > 24 || Math.abs(x - 45) > 16)).toEqual([]);
    expect(worstOverlap(await world.agents())).toBeLessThan(0.1);
  });

  it('a formation that cannot reach its goal stands as near as it can', async () => {
    const rows = rowsWhere(50, 40, (x) => (x === 30 ? '#' : '.'));
    const points = await send(await worldWith(SQUAD, rows), { to: GOAL, formation: 'box' }, 'partial');
    expect(points.filter(([x]) => x < 26 || x > 30)).toEqual([]);
  });

  it('spacing loosens a plain group too', async () => {
    const points = await send(await worldWith(SQUAD), { to: GOAL, spacing: 3 });
    const gaps = points.flatMap((at, index) => points.slice(0, index).map((other) => distance(at, other)));
    expect(Math.abs(Math.min(...gaps) - 3)).toBeLessThan(SLACK);
  });

  it('a march goes at the speed of the slowest, and only for that order', async () => {
    const world = await worldWith(block(0, 3, 1, [5, 16], 4, (index) => ({ speed: [2, 4, 6][index] })));
    const speedsAfter = async (fields) => {
      await world.order(move([0, 1, 2], [45, 20], { formation: 'keep', ...fields }));
      await world.step(30);
      return (await world.agents()).map(({ velocity }) => Number(Math.hypot(...velocity).toFixed(3)));
    };
    expect(await speedsAfter({ march: true })).toEqual([2, 2, 2]);
    expect(await speedsAfter({})).toEqual([2, 4, 6]);
  });

  it('a group sent to an area stops inside its near side', async () => {
    const points = await send(await worldWith(SQUAD), { area: { circle: { at: GOAL, radius: 10 } } });
    expect(points.filter((at) => distance(at, GOAL) > 10 + SLACK || at[0] > 30)).toEqual([]);
  });

  it('a group sent to an obstacle stands along its edge', async () => {
    const world = await worldWith(SQUAD);
    await world.add({
      id: 7,
      box: [
        [30, 17],
        [36, 23],
      ],
    });
    const points = await send(world, { obstacle: 7 });
    const gaps = points.map(([x, y]) => Math.hypot(Math.max(30 - x, 0, x - 36), Math.max(17 - y, 0, y - 23)));
    expect(Math.min(...gaps)).toBeGreaterThan(0.36);
    expect(Math.max(...gaps)).toBeLessThan(2);
  });
});

it('a box forms on the roof of the keep, two storeys up', async () => {
  const world = await (await startEngine({ maps: 'maps' })).world({ file: 'keep.obj', radii: [0.4] });
  const squad = block(0, 9, 3, [14, 39]).map(({ id, at: [x, z] }) => ({ id, at: [x, 0, z] }));
  await world.spawn(...squad);
  await world.order(move(idsOf(squad), [14, 8, 10], { formation: 'box', facing: [-1, 0, 0] }));
  expect(await outcomes(world, 9, 90)).toEqual({ arrived: 9 });
  const points = (await world.agents()).map(({ at }) => at);
  expect(distance(centreOf(points), [14, 8, 10])).toBeLessThan(SLACK);
  expect(
    ranksOf(
      points.map(([x, , z]) => [x, z]),
      [-1, 0],
    ),
  ).toEqual([3, 3, 3]);
});

const AREA = { circle: { at: GOAL, radius: 2 } };

it.each([
  [{ to: GOAL, formation: 'ring' }, 'formation'],
  [{ area: AREA, formation: 'box' }, 'formation'],
  [{ to: GOAL, spacing: 0 }, 'spacing'],
  [{ to: GOAL, facing: [0, 0] }, 'facing'],
  [{ to: GOAL, facing: [1, 0, 0] }, 'facing'],
  [{ to: GOAL, march: 1 }, 'march'],
  [{ to: GOAL, area: AREA }, 'to'],
  [{}, 'to'],
  [{ area: {} }, 'area'],
])('refuses %j whole, and names the key', async (fields, key) => {
  const world = await worldOn(openRows(50, 40));
  await world.spawn(...SQUAD);
  const before = await world.hash();
  const orders = [move([0], GOAL), { type: 'move', agents: [1, 2], ...fields }];
  await expect(world.call('orders.submit', { orders })).rejects.toThrow(`badParams: orders[1].${key}`);
  expect(await world.hash()).toBe(before);
});

it('an order to an unknown obstacle is refused alone', async () => {
  const world = await worldOn(openRows(50, 40));
  await world.spawn(...SQUAD);
  const orders = [{ type: 'move', agents: [1], obstacle: 7 }, move([0], GOAL)];
  expect(await world.call('orders.submit', { orders })).toEqual({
    ids: [null, 1],
    errors: [{ index: 0, error: expect.stringMatching(/^unknownObstacle: .*7/) }],
  });
});

it.each([1e-9, 1e9])('a spacing of %d still ends every order, with bodies apart', async (spacing) => {
  for (const formation of [undefined, 'box']) {
    const world = await worldOn(openRows(50, 40));
    await world.spawn(...SQUAD);
    await world.order(move(idsOf(SQUAD), GOAL, { formation, spacing }));
    expect(await outcomes(world, 10, 60)).toEqual({ arrived: 10 });
    await world.step(40);
    expect(worstOverlap(await world.agents())).toBeLessThan(0.1);
  }
});

it.each([0, 0.03, 0.06])(
  'leaves nobody far outside a crowd of 500 that closes up on its goal, from %s aside',
  async (aside) => {
    const crowd = block(0, 500, 20, [17.2, 45.6 + aside]);
    const world = await worldOn({ rows: openRows(120, 120) });
    await world.spawn(...crowd);
    await world.order(move(idsOf(crowd), [60, 60]));
    expect(await outcomes(world, crowd.length, 20)).toEqual({ arrived: crowd.length });
    // Their arrival slots reach to 11.7.
    expect(Math.max(...(await world.agents()).map(({ at }) => distance(at, [60, 60])))).toBeLessThan(14.2);
  },
);
