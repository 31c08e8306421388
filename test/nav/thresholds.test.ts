import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { floor } from '../support/baking.js';
import { startEngine, worldOn } from '../support/engine.js';

const { fround } = Math;
const DOOR = ['...#...', '.......', '...#...'];
const levelOf = (obj) => ({ format: 'obj', data: Buffer.from(obj), radii: [0, 0.4] });

describe('lengths that were 32-bit floats', () => {
  it.each([
    ['a navmesh', { as: 'mesh' }, 1, fround(0.4)],
    ['a grid', {}, 0.3, fround(0.15)],
    ['a grid whose cell is one', {}, fround(0.7), 0.35],
    ['a navmesh whose size class is one', { as: 'mesh', radii: [fround(0.35)] }, 1, 0.35],
  ])('pass a door that the radius fits, on %s', async (_, source, cellSize, radius) => {
    const world = await worldOn({ rows: DOOR, cellSize, ...source });
    const [from, to] = [1.5, 5.5].map((x) => [x * cellSize, 1.5 * cellSize]);
    expect((await world.path(from, to, { radius })).status).toBe('complete');
  });

  it('give a box only its own cells, far from the origin too', async () => {
    const world = await worldOn({ rows: ['.'.repeat(3000)], cellSize: 0.1 });
    const cells = Array.from({ length: 100 }, (_, index) => 29 * index + 3);
    await world.add(
      ...cells.map((x) => ({
        id: x,
        box: [
          [fround(x * 0.1), 0],
          [fround((x + 1) * 0.1), fround(0.1)],
        ],
      })),
    );
    const points = cells.flatMap((x) => [-0.5, 0.5, 1.5].map((offset) => [(x + offset) * 0.1, 0.05]));
    const found = await world.call('points.nearest', { points, radius: 0, within: 0 });
    expect(found.points.map(Boolean)).toEqual(cells.flatMap(() => [true, false, true]));
  });

  it('leave a thin wall its cells', async () => {
    const world = await worldOn(DOOR);
    await world.add({
      id: 1,
      box: [
        [3, 0],
        [3.0005, 3],
      ],
    });
    expect((await world.path([1.5, 1.5], [5.5, 1.5])).status).toBe('partial');
  });

  it('keep an outline convex that has corners along a straight side', async () => {
    const side = [0, 1, 2, 3, 4].map((step) => [fround(1.1 + 0.7 * step), fround(0.3 + 0.1 * step)]);
    const world = await worldOn(DOOR);
    await world.add({ id: 1, polygon: [...side, [1, 2]] });
    await expect(
      world.add({
        id: 2,
        polygon: [
          [0, 0],
          [2, 0.01],
          [4, 0],
          [2, 2],
        ],
      }),
    ).rejects.toThrow('not convex');
  });

  it('set off a trigger that stands on the floor', async () => {
    const world = await worldOn(levelOf(floor(0, 0, 10, 10, 0.1)));
    await world.batch('triggers.add', {
      triggers: [
        {
          id: 1,
          box: [
            [2, fround(0.1), 2],
            [8, 3, 8],
          ],
        },
      ],
    });
    await world.spawn({ id: 1, at: [5, 0.1, 5] });
    expect(await world.step()).toMatchObject([{ type: 'triggerEntered' }]);
  });
});

describe.each([true, false])('an obstacle under a storey, with bake: %s', (bake) => {
  const STOREYS = { ...levelOf(floor(0, 0, 20, 4) + floor(0, 0, 20, 4, 3)), ...(!bake && { bake, radii: undefined }) };

  it.each([
    [0, 2.8, ['partial', 'complete']],
    [0, 3, ['partial', 'complete']],
    [0, 3.1, ['partial', 'partial']],
    [3, 3, ['complete', 'partial']],
  ])('from %d to %d cuts only the ground that it stands on or reaches through', async (bottom, top, statuses) => {
    const world = await worldOn(STOREYS);
    await world.add({
      id: 1,
      box: [
        [9, bottom, -1],
        [9.3, top, 5],
      ],
    });
    const paths = await world.paths([0, 3].map((y) => ({ from: [1, y, 2], to: [19, y, 2] })));
    expect(paths.map(({ status }) => status)).toEqual(statuses);
  });
});

it.each([1, 2, 3, 4])('rays between corners and edges end alike on a grid and a navmesh (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const cells = Array.from({ length: 6 }, () => Array.from({ length: 6 }, () => (random() < 0.3 ? '#' : '.')));
  const isGround = (x, y) => cells[Math.floor(y)]?.[Math.floor(x)] === '.';
  const points = Array.from({ length: 13 * 13 }, (_, at) => [(at % 13) / 2, Math.floor(at / 13) / 2]).filter(([x, y]) =>
    [-0.1, 0.1].some((across) => isGround(x + across, y - 0.1) || isGround(x + across, y + 0.1)),
  );
  const queries = points.flatMap((from) => points.map((to) => ({ from, to })));
  const engine = await startEngine();
  const statuses = async (source, cellSize, round = Number) => {
    const world = await engine.world({ rows: cells.map((row) => row.join('')), cellSize, ...source });
    const place = (point) => point.map((value) => round(value * cellSize));
    const placed = queries.map(({ from, to }) => ({ from: place(from), to: place(to) }));
    return (await world.call('rays.cast', { queries: placed, radius: 0 })).rays.map(({ status }) => status).join();
  };
  const onMesh = await statuses({ as: 'mesh' }, 1);
  expect(onMesh).toMatch(/clear.*hit/);
  expect((await statuses({}, 1)) === onMesh).toBe(true);
  expect((await statuses({}, 0.3, fround)) === onMesh).toBe(true);
  expect((await statuses({ as: 'mesh' }, 0.3, fround)) === onMesh).toBe(true);
});
