import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { move, worldOn } from '../support/engine.js';

const numbers = (Type, bytes) => [...new Type(Uint8Array.from(bytes).buffer)];
const box = (left, top, right, bottom) => [
  [left, top],
  [right, bottom],
];

async function pages(world, method) {
  const all = [await world.call(method)];
  while (all.at(-1).next !== null) all.push(await world.call(method, { first: all.at(-1).next }));
  return all;
}

/** Squares in a chequer of two costs, so that none merge. They rise along x. */
function ramp(side) {
  const indexes = (count) => Array.from({ length: count * count }, (_, at) => [at % count, Math.floor(at / count)]);
  const vertex = (x, z) => z * (side + 1) + x;
  return {
    vertices: indexes(side + 1).map(([x, z]) => [100 + x, x / 2, z]),
    polygons: indexes(side).map(([x, z]) => [vertex(x, z), vertex(x + 1, z), vertex(x + 1, z + 1), vertex(x, z + 1)]),
    costs: indexes(side).map(([x, z]) => 1 + ((x + z) % 2)),
  };
}

describe('map.shape and map.portals', () => {
  it("give a grid's costs as a body finds them, with the obstacles", async () => {
    const world = await worldOn({ rows: ['.3.#', '....'], cellSize: 2, origin: [10, 20] });
    await world.add({ id: 1, box: box(10, 22, 12, 24) });
    const shape = await world.call('map.shape');
    expect(shape).toMatchObject({ kind: 'grid', width: 4, height: 2, origin: [10, 20], cellSize: 2, mapVersion: 1 });
    expect([...shape.costs]).toEqual([1, 3, 1, 255, 255, 1, 1, 1]);
    expect(shape.typeNames[shape.types[3]]).toBe('wall');
    const wide = await world.call('map.shape', { radius: 2 });
    expect([wide.origin, [...wide.costs].map((cost) => cost < 255).indexOf(true)]).toEqual([[11, 21], 1]);
    await expect(world.call('map.shape', { first: 3 })).rejects.toThrow(/badParams: first/);
  });

  it('cut a large grid into pages that make the whole', async () => {
    const rows = Array.from({ length: 1000 }, (_, y) => (y === 999 ? '7' : '.').repeat(1100));
    const world = await worldOn({ rows, landmarks: 0 });
    const shapes = await pages(world, 'map.shape');
    expect(shapes.map(({ costs }) => costs.length <= LIMITS.pageCells)).toEqual([true, true]);
    const costs = Buffer.concat(shapes.map(({ costs }) => costs));
    expect([costs.length, costs.indexOf(7)]).toEqual([1_100_000, 999 * 1100]);
    expect(await pages(world, 'map.portals')).toHaveLength(2);
  });

  it('name each crossing between sectors once, and not one that is built over', async () => {
    const world = await worldOn(['#'.repeat(40), '.'.repeat(40)]);
    const { sectorSize, ends } = await world.call('map.portals');
    expect([sectorSize, numbers(Float64Array, ends)]).toEqual([32, [31.5, 1.5, 32.5, 1.5]]);
    await world.add({ id: 1, box: box(32, 1, 33, 2) });
    expect((await world.call('map.portals')).ends).toHaveLength(0);
  });

  it("give a navmesh's polygons with heights, its walls and each inner edge once, over pages", async () => {
    const side = 70;
    const world = await worldOn({ mesh: ramp(side), landmarks: 0 });
    const shapes = await pages(world, 'map.shape');
    const whole = (key) => Buffer.concat(shapes.map((shape) => shape[key]));
    expect(shapes).toMatchObject([{ kind: 'mesh', up: 'y' }, { next: null }]);
    expect(numbers(Uint32Array, whole('sizes'))).toEqual(Array(side * side).fill(4));
    expect(whole('walls').filter(Boolean)).toHaveLength(4 * side);
    const corners = numbers(Float64Array, whole('corners'));
    expect(corners.every((x, at) => at % 3 > 0 || Math.abs(corners[at + 1] - (x - 100) / 2) < 1e-6)).toBe(true);
    const bytes = (await pages(world, 'map.portals')).reduce((sum, { ends }) => sum + ends.length, 0);
    expect(bytes / 48).toBe(2 * side * (side - 1));
  });

  it('tell how hexagons lie', async () => {
    const world = await worldOn({ rows: ['..', '..'], hex: { orientation: 'flat' } });
    expect(await world.call('map.shape')).toMatchObject({ kind: 'mesh', hex: { orientation: 'flat', shifted: 'odd' } });
  });
});

describe('obstacles.get and links.get', () => {
  it('give what makes the same world when it is added to another', async () => {
    const [first, second] = [await worldOn({ mesh: ramp(8) }), await worldOn({ mesh: ramp(8) })];
    const [low, high] = [
      [101, 0.5, 1],
      [103, 1.5, 2],
    ];
    await first.add({ id: 2, box: [low, high], open: [3] }, { id: 5, circle: { at: [106, 3, 6], radius: 1 }, cost: 9 });
    await first.batch('links.add', { links: [{ id: 1, from: [100.5, 0.25, 5], to: [107, 3.5, 1], teams: [1] }] });
    const { obstacles } = await first.call('obstacles.get');
    expect(obstacles).toMatchObject([
      { id: 2, heights: [0.5, 1.5], open: [3] },
      { id: 5, cost: 9 },
    ]);
    await second.add(...obstacles);
    await second.batch('links.add', { links: (await first.call('links.get')).links });
    expect(await second.hash()).toBe(await first.hash());
  });

  it('page by id', async () => {
    const world = await worldOn(['....']);
    const ids = Array.from({ length: LIMITS.pageObstacles + 2 }, (_, index) => 3 * index);
    await world.add(...ids.toReversed().map((id) => ({ id, box: box(0, 0, 1, 1) })));
    expect((await pages(world, 'obstacles.get')).flatMap(({ obstacles }) => obstacles.map(({ id }) => id))).toEqual(
      ids,
    );
  });
});

it('agents.survey agrees with agents.get, and world.stats adds up the phases', async () => {
  const world = await worldOn({ rows: ['.'.repeat(30)], cellSize: 2 });
  await world.spawn(...[9, 4, 7, 1].map((id) => ({ id, at: [3 * id, 1], radius: id / 16 })));
  await world.batch('agents.remove', { ids: [7] });
  await world.order(move([9], [59, 1]), { type: 'hold', agents: [4] });
  await world.step(5);
  const { id, radius, state, stateNames } = await world.call('agents.survey');
  expect(numbers(Uint32Array, id)).toEqual([1, 4, 9]);
  expect(numbers(Float32Array, radius)).toEqual([1 / 16, 4 / 16, 9 / 16]);
  expect([...state].map((index) => stateNames[index])).toEqual(['idle', 'holding', 'moving']);
  const { ticks, routeWaits } = await world.call('world.stats', { ticksAfter: 2 });
  expect(ticks.map(({ tick }) => tick)).toEqual([3, 4, 5]);
  for (const { ms, phaseMs } of ticks)
    expect(Object.values(phaseMs).reduce((sum, each) => sum + each)).toBeCloseTo(ms, 6);
  expect(routeWaits.near.flatMap((count, waited) => Array(count).fill(waited))).toEqual([2]);
});
