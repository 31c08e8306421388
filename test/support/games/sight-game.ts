// Two teams that wander and watch each other, among obstacles that are low, see-through, smoke and doors.
import { generateRows } from '../../../maps/generators.js';
import { seededRandom } from '../../../src/core/random.js';
import { png } from '../map-files.js';
import { range } from '../oracle.js';

export const ROUNDS = 3;
const COUNT = 40;
const hills = range(48).map((y) => range(48).map((x) => Math.round(128 + 120 * Math.sin(x / 5) * Math.cos(y / 6))));

export const SCENES = {
  'a height map': { fileName: 'hills.png', data: png(48, 48, hills), heights: { range: 6 } },
  hexagons: { rows: generateRows('battlefield', 40, 3), hex: {}, radii: [0.4] },
  'a baked level': { file: 'keep.obj', radii: [0.4], opaque: { mud: false } },
  'an outline': {
    outline: {
      boundary: [
        [0, 0],
        [40, 0],
        [40, 40],
        [0, 40],
      ],
      holes: [
        [
          [10, 10],
          [30, 14],
          [18, 28],
        ],
      ],
    },
    radii: [0.4],
  },
};

/** Returns a point of the ground for each agent. */
export async function command(world, round) {
  const random = seededRandom(round);
  const { points } = await world.call('points.random', {
    seed: round,
    radius: 0.4,
    queries: range(COUNT).map(() => ({})),
  });
  if (round === 0) {
    const traitsOf = (id) => ({
      team: id % 2,
      sight: 14,
      memory: 0.1,
      height: 1 + (id % 5),
      ...(id < 4 && { class: 'air' }),
    });
    await world.spawn(...range(COUNT).map((id) => ({ id, at: points[id], speed: 6, ...traitsOf(id) })));
    await world.order({ type: 'wander', agents: range(COUNT), radius: 15, pause: [0, 0.2] });
  }
  const low = (at) => (at.length === 2 ? { height: 1.6 } : { heights: [at[1], at[1] + 1.6] });
  const kinds = [() => ({}), low, () => ({ opaque: false }), () => ({ cost: 1, opaque: true }), () => ({ open: [1] })];
  const placed = range(10).map((index) => {
    const at = points[COUNT - 1 - index];
    return { id: 10 * round + index, circle: { at, radius: 0.5 + 2 * random() }, ...kinds[index % 5](at) };
  });
  await world.add(...placed);
  if (round === 0) return points;
  await world.clear(10 * round - 9, 10 * round - 7);
  await world.batch('doors.set', {
    doors: [
      { id: 0, open: round % 2 === 1 },
      { id: 4, open: [round % 2] },
    ],
  });
  return points;
}
