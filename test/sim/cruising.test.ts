import { describe, expect, it } from 'vitest';
import { block, worstOverlap } from '../support/crowd.js';
import { move, startEngine } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';

/** Sends the agents east, and returns once they are under way. */
async function marching(agents, ticks) {
  const engine = await startEngine();
  const world = await engine.world({ rows: openRows(80, 30) });
  await world.spawn(...agents);
  await world.order(...agents.map(({ id, at }) => move([id], [at[0] + 50, at[1]])));
  await world.step(ticks);
  const state = engine.context.worlds.get(world.name).world;
  const cruising = () => state.agents.slotsWhere((slot) => state.agents.columns.cruisesUntil[slot] > state.tick).length;
  return { world, cruising };
}

it('a block on the march cruises in most ticks, at its whole speed', async () => {
  const { world, cruising } = await marching(block(0, 99, 9, [5, 10], 1.2), 40);
  const before = await world.agents();
  await world.step(60);
  expect(cruising()).toBeGreaterThan(60);
  for (const { id, at } of await world.agents()) expect(at[0] - before[id].at[0]).toBeCloseTo(9, 3);
});

describe.each([21, 22])('an agent that cruises after tick %i', (ticks) => {
  const cruiser = async () => {
    const { world, cruising } = await marching([{ id: 0, at: [5.4, 15.5] }], ticks);
    expect(cruising()).toBe(1);
    return world;
  };

  it.each([
    ['a stop', (world) => world.order({ type: 'stop', agents: [0] })],
    ['a route back', (world) => world.order(move([0], [2, 15.5])).then(() => world.step())],
    ['a lower speed', (world) => world.set({ id: 0, speed: 1 })],
    [
      'a slow',
      (world) => world.batch('agents.force', { forces: [{ type: 'slow', agent: 0, factor: 0.5, seconds: 5 }] }),
    ],
  ])('heeds %s in the next tick', async (_, change) => {
    const world = await cruiser();
    await change(world);
    await world.step();
    expect((await world.agent(0)).velocity[0]).toBeLessThan(2.5);
  });

  it('does not walk into a building that goes up just ahead', async () => {
    const world = await cruiser();
    const wall = Math.ceil((await world.agent(0)).at[0] + 0.4);
    await world.add({
      id: 1,
      box: [
        [wall, 0],
        [wall + 1, 30],
      ],
    });
    for (const _ of range(8)) {
      await world.step();
      expect((await world.agent(0)).at[0]).toBeLessThanOrEqual(wall - 0.4 + 1e-9);
    }
  });
});

it.each([0, 1, 2])('a cruising agent is not run into by a faster one, whose turns come %i later', async (id) => {
  const others = range(id).map((other) => ({ id: 10 + other, at: [5, 2 + 3 * other] }));
  const pair = [{ id: 0, at: [12, 15], speed: 2 }, ...others, { id: 1, at: [5, 15], speed: 3.3 }];
  const { world } = await marching(pair, 40);
  for (const _ of range(120)) {
    await world.step();
    expect(worstOverlap(await world.agents())).toBeLessThan(0.05);
  }
});

it.each([30, 30.25, 30.5, 30.75])(
  'a fast giant does not cruise into a tiny stranger who sleeps at x = %d',
  async (x) => {
    const agents = [
      { id: 0, at: [5, 15], radius: 2, speed: 15 },
      { id: 1, at: [x, 15], radius: 0.15, team: 1 },
    ];
    const { world } = await marching(agents.slice(0, 1), 1);
    await world.spawn(agents[1]);
    await world.order({ type: 'hold', agents: [1] });
    for (const _ of range(50)) {
      await world.step();
      expect(worstOverlap(await world.agents(), agents)).toBeLessThan(0.5);
    }
  },
);
