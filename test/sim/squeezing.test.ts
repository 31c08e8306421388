import { expect, it } from 'vitest';
import { outcomes, worstOverlap } from '../support/crowd.js';
import { move, worldOn } from '../support/engine.js';
import { slitMesh } from '../support/games/slit-game.js';
import { range } from '../support/oracle.js';

const RUNNER = { radius: 0.2, speed: 6 };

/** Every half second for 15 s, one more sets off eastward, from the north and the south by turns. Returns each one's seconds. */
async function streamThrough(world, seed) {
  const [begun, seconds] = [new Map(), new Map()];
  for (const id of range(80)) {
    if (id < 30) {
      const y = 10 + (id % 2 === 0 ? 1 : -1) * (3 + ((id * 7 + seed) % 5));
      await world.spawn({ id, at: [16 + ((id + seed) % 3), y], ...RUNNER });
      await world.order(move([id], [34 + (id % 3), 1 + 0.6 * id]));
      begun.set(id, 10 * id);
    }
    for (const { agent, tick, outcome } of await world.step(10))
      seconds.set(agent, outcome === 'arrived' ? (tick - (begun.get(agent) ?? 0)) / 20 : Infinity);
  }
  return seconds;
}

it.each([0, 1, 2])('nobody is held for long where two streams join at a gap (%i)', async (seed) => {
  const seconds = await streamThrough(await worldOn(slitMesh(0.15)), seed);
  expect(seconds.size).toBe(30);
  // Alone, each takes about 4 s.
  expect(Math.max(...seconds.values())).toBeLessThan(8);
});

it.each([0, 1, 2])('one who meets a stream in a gap narrower than itself gets through it (%i)', async (seed) => {
  const world = await worldOn(slitMesh(0.15));
  await world.spawn({ id: 99, at: [42, 2 + seed], ...RUNNER });
  await world.order(move([99], [10, 10]));
  // Alone, it takes 6 s.
  expect((await streamThrough(world, seed)).get(99)).toBeLessThan(10);
});

it.each([
  ['strangers', 0.3, { team: 1 }],
  ['friends in a gap as wide as a body', 0.81, {}],
])('%s do not pass through each other', async (_, width, traits) => {
  const world = await worldOn(slitMesh(width));
  await world.spawn({ id: 0, at: [17, 10.1] }, { id: 1, at: [27, 10.1], ...traits });
  await world.order(move([0], [30, 15]), move([1], [14, 15]));
  const watch = (agents) => expect(worstOverlap(agents)).toBeLessThan(0.5);
  expect(await outcomes(world, 2, 40, watch)).toEqual({ arrived: 2 });
});

it('nobody squeezes past a friend who holds the gap', async () => {
  const world = await worldOn(slitMesh(0.3), { stuckSeconds: 3 });
  await world.spawn({ id: 0, at: [17, 10.1] }, { id: 1, at: [22, 10.1] }, { id: 2, at: [23, 10.1] });
  await world.order(move([0], [30, 15]), move([1], [14, 15]), { type: 'hold', agents: [2] });
  await world.step(400);
  expect((await world.agent(0)).at[0]).toBeLessThan(23);
});
