import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { face, floor } from '../support/baking.js';
import { worldOn } from '../support/engine.js';
import { range } from '../support/oracle.js';

const SIDE = 80;
const hill = (x, z) => 4 * Math.sin(x / 7) * Math.cos(z / 6.5);
const corner = (x, z) => [x, hill(x, z), z];
const HILLS = range(SIDE * SIDE)
  .map((cell) => [cell % SIDE, Math.floor(cell / SIDE)])
  .map(([x, z]) => face(corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)))
  .join('');

describe("the ground's height", () => {
  it.each([
    ['in small tiles', HILLS, {}],
    ['in one tile, which has more bends than Recast has heights', HILLS, { cellSize: 0.25, tileCells: 512 }],
    ['under a roof', HILLS + floor(0, 0, SIDE, SIDE, 6.5), { cellSize: 0.25, tileCells: 512 }],
  ])('follows rolling terrain %s', async (_, obj, bake) => {
    const world = await worldOn({ fileName: 'hills.obj', data: Buffer.from(obj), radii: [0.4], bake });
    const random = seededRandom(1);
    const truth = range(3000).map(() => corner(2 + (SIDE - 4) * random(), 2 + (SIDE - 4) * random()));
    const { points } = await world.call('points.below', {
      points: truth.map(([x, y, z]) => [x, y + 1, z]),
      radius: 0.4,
    });
    expect(Math.max(...points.map((point, index) => Math.abs(point[1] - truth[index][1])))).toBeLessThan(0.16);
  });
});
