import { expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, GROUNDS, outcomes } from '../../support/scenes.js';

const isPost = (x, y) => x > 16 && x < 44 && x % 7 < 2 && y % 6 < 2;
const rows = range(40).map((y) =>
  range(60)
    .map((x) => (isPost(x, y) ? '#' : '.'))
    .join(''),
);
const GOAL = [52, 20];

it.each([
  [10, 20, 'grid', {}],
  [2, 15, 'grid', { formation: 'box' }],
  [2, 7, 'navmesh', {}],
  [1, 3, 'navmesh', { formation: 'box' }],
  [0.25, 3, 'grid', {}],
])(
  'at %d ticks a second, 25 with a speed of %d arrive through posts on a %s, with %j',
  async (tickRate, speed, ground, keys) => {
    const world = await worldOn({ rows, ...GROUNDS[ground] }, { tickRate });
    await world.spawn(...range(25).map((id) => ({ id, at: [5 + (id % 5), 18 + Math.floor(id / 5)], speed })));
    await world.order(move(range(25), GOAL, keys));
    expect(outcomes(await world.finish(25, 150))).toEqual(range(25).map(() => 'arrived'));
    // One that is hemmed in at the fringe stops there.
    const distances = (await world.agents()).map(({ at }) => apart(at, GOAL)).sort((first, second) => second - first);
    expect(distances[0]).toBeLessThan(7);
    expect(distances[1]).toBeLessThan(6);
  },
);
