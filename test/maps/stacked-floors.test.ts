import { describe, expect, it } from 'vitest';
import { packMap, unpackMap } from '../../src/maps/loading/packed-map.js';
import { readMap } from '../../src/maps/loading/read-map.js';
import { mapLoadParams } from '../../src/protocol/maps.js';
import { box, face, floor } from '../support/baking.js';
import { worldOn } from '../support/engine.js';
import { block, piece } from '../support/games/building-game.js';
import { range } from '../support/oracle.js';

const AREAS = { grass: { type: 'grass', cost: 3 }, road: { type: 'road' }, river: { type: 'water', cost: 255 } };
const FINE_GRASS = range(400)
  .map((cell) => floor(cell % 20, Math.floor(cell / 20), (cell % 20) + 1, Math.floor(cell / 20) + 1))
  .join('');

function sourceOf(byMaterial, more = {}) {
  const text = Object.entries(byMaterial).map(([material, faces]) => `usemtl ${material}\n${faces}`);
  const areas = Object.fromEntries(Object.keys(byMaterial).map((material) => [material, AREAS[material]]));
  return { fileName: 'level.obj', data: Buffer.from(text.join('')), areas, radii: [0], ...more };
}

async function meanCost(world, from, to) {
  const { status, cost, length } = await world.path(from, to);
  return status === 'complete' ? Number((cost / length).toFixed(2)) : status;
}

describe('of two floors whose voxels touch', () => {
  it.each([
    ['a road that is level with grass', floor(0, 8, 20, 12), {}, 1],
    ['a road that is lifted by a millimetre', floor(-40, 8, 60, 12, 0.001) + floor(30, 0, 60, 30), {}, 1],
    ['a square that is wider than a tile', floor(2, 2, 18, 18), { tileCells: 16 }, 1],
    ['grass that has grown over a road', floor(0, 8, 20, 12, -0.05), {}, 3],
    ['the costlier of two that cover the same', floor(0, 0, 20, 20), {}, 3],
  ])('the ground is %s', async (_, road, bake, cost) => {
    const world = await worldOn(sourceOf({ grass: FINE_GRASS, road }, { bake }));
    expect(await meanCost(world, [4, 0, 10], [16, 0, 10])).toBe(cost);
  });

  it.each([
    ['a plank a voxel above it', floor(4, 8, 16, 12), -0.2],
    ['a plank in the same voxel', floor(4, 8, 16, 12), -0.02],
    ['a slab that dips into it', box([4, -1, 8, 16, 0, 12]), -0.6],
  ])('water that runs on under its banks is crossed by %s', async (_, road, surface) => {
    const grass = floor(0, 0, 5, 20) + floor(15, 0, 20, 20);
    const world = await worldOn(sourceOf({ road, grass, river: floor(0, 0, 20, 20, surface) }));
    expect(await world.path([2, 0, 10], [18, 0, 10])).toMatchObject({ status: 'complete', length: expect.closeTo(16) });
    expect((await world.path([2, 0, 2], [18, 0, 2])).length).toBeGreaterThan(19);
  });

  it('the same one is on top once a piece has had the tile baked again', async () => {
    const world = await worldOn(sourceOf({ grass: FINE_GRASS, road: floor(0, 8, 20, 12) }));
    const { dueTick } = await world.batch('geometry.add', { pieces: [piece(1, block(1, 0, 1, 3, 3, 3))] });
    await world.step(dueTick);
    expect(await meanCost(world, [4, 0, 10], [16, 0, 10])).toBe(1);
  });

  it('a stored map remembers which is on top', async () => {
    const params = mapLoadParams.parse({ name: 'a', ...sourceOf({ grass: FINE_GRASS, road: floor(0, 8, 20, 12) }) });
    const read = await readMap(params, { landmarkMegabytes: 1 });
    expect(read.occluders.baking.ranking).toHaveLength(2);
    expect(unpackMap(await packMap(read)).occluders.baking.ranking).toEqual(read.occluders.baking.ranking);
  });
});

describe.each([0, 0.4])('a floating ramp, at a radius of %d', (radius) => {
  const [cos, sin] = [Math.sqrt(3) / 2, 0.5];

  it.each([
    [0, 0.3],
    [0, 0.7],
    [0.3, 0.1],
    [0.3, 0.7],
    [0.7, 0.3],
  ])(
    'leaves no ground where a body does not fit under it, from a height of %d at a slope of %d',
    async (low, slope) => {
      const onRamp = (along, across) => [
        6 + along * cos - across * sin,
        low + along * slope,
        4 + along * sin + across * cos,
      ];
      const grass = floor(0, 0, 24, 20) + face(onRamp(0, 0), onRamp(0, 5), onRamp(14, 5), onRamp(14, 0));
      const world = await worldOn(sourceOf({ grass }, { radii: [radius] }));
      // Within a unit of its sides, the step up from the floor is smoothed.
      const truth = range(48 * 13).map((at) => onRamp(1 + (at % 48) / 4, 1 + Math.floor(at / 48) / 4));
      const below = async (lift) =>
        (await world.call('points.below', { points: truth.map(([x, y, z]) => [x, y + lift(y), z]), radius })).points;
      const gaps = (await below(() => 0.5)).map((point, at) => Math.abs(point[1] - truth[at][1]));
      expect(Math.max(...gaps)).toBeLessThan(0.25);
      const under = (await below((y) => (y > 3 ? -1.5 : 0.5))).filter((_, at) => truth[at][1] > 3);
      expect(Math.max(0, ...under.map((point) => point[1]))).toBe(0);
    },
  );
});
