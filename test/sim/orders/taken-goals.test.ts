import { describe, expect, it } from 'vitest';
import { move, worldOn } from '../../support/engine.js';
import { range } from '../../support/oracle.js';
import { apart, GROUNDS, outcomes, placeOf } from '../../support/scenes.js';

const OPEN = Array.from({ length: 24 }, () => '.'.repeat(40));
const FLAG = [26, 12];

describe('a rally point', () => {
  it.each([
    ['one by one', 'grid', 1, 20],
    ['in threes', 'navmesh', 3, 20],
    ['at 4 ticks a second', 'grid', 1, 4],
  ])('fills round its flag with those who come %s', async (_, ground, size, tickRate) => {
    const world = await worldOn({ rows: OPEN, ...GROUNDS[ground] }, { tickRate });
    const events = [];
    for (let first = 0; first < 36; first += size) {
      const ids = range(size).map((index) => first + index);
      await world.spawn(...ids.map((id) => ({ id, at: [12, 11 + (id % size)], speed: 5 })));
      await world.order(move(ids, FLAG));
      events.push(...(await world.step((size * tickRate) / 2)));
    }
    events.push(...(await world.step(8 * tickRate)));
    const points = (await world.agents()).map(({ at }) => at);
    const middle = FLAG.map((_, axis) => points.reduce((sum, at) => sum + at[axis], 0) / points.length);
    expect(outcomes(events)).toEqual(points.map(() => 'arrived'));
    expect(apart(middle, FLAG)).toBeLessThan(0.8);
    expect(Math.max(...points.map((at) => apart(at, FLAG)))).toBeLessThan(4.5);
  });
});

describe.each([
  ['a friend on hold', [{ at: FLAG }], 0.8],
  ['a giant', [{ at: FLAG, radius: 3 }], 3.4],
  [
    'a block of enemies',
    range(9).map((index) => ({ at: [25.1 + 0.9 * (index % 3), 11.1 + 0.9 * Math.floor(index / 3)], team: 1 })),
    1.7,
  ],
])('with %s on the goal', (_, standing, gap) => {
  async function start(tickRate) {
    const world = await worldOn(OPEN, { tickRate });
    await world.spawn(
      { id: 1, at: [14, 12], speed: 4 },
      ...standing.map((agent, index) => ({ id: 10 + index, ...agent })),
    );
    await world.order({ type: 'hold', agents: [10] });
    return world;
  }

  it.each([20, 2])('a move arrives beside, at %i ticks a second', async (tickRate) => {
    const world = await start(tickRate);
    await world.order(move([1], FLAG));
    expect(outcomes(await world.finish(1, 6 * tickRate))).toEqual(['arrived']);
    expect(apart(await placeOf(world, 1), FLAG)).toBeLessThan(gap + 0.5);
  });

  it('a patrol and a queue of moves go on', async () => {
    const world = await start(20);
    const patrol = { type: 'patrol', agents: [1], points: [[14, 12], FLAG], laps: 1 };
    await world.order(patrol, move([1], FLAG, { queue: true }), move([1], [26, 2], { queue: true }));
    expect(outcomes(await world.finish(3, 400))).toEqual(['arrived', 'arrived', 'arrived']);
  });
});
