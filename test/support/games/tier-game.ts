// Agents at every tier, with moving observers and triggers.
import { generateRows } from '../../../maps/generators.js';
import { seededRandom } from '../../../src/core/random.js';
import { move } from '../engine.js';
import { range } from '../oracle.js';

export const ROUNDS = 6;
const ARMY = 280;
const BUILDS = [{}, { slowedByCost: true }, { team: 1 }, { turnRate: 5, acceleration: 9 }, {}];
export const SCENES = {
  'a grid with capped tiers': {
    source: { rows: generateRows('battlefield', 128, 3) },
    lod: { near: 12, far: 30, nearCap: 25, midCap: 70 },
  },
  'a baked level with long periods': {
    source: { file: 'keep.obj', radii: [0.4] },
    lod: { near: 6, far: 14, midPeriod: 3, farPeriod: 17 },
  },
};

export async function command(world, round) {
  const random = seededRandom(round);
  const anyone = () => Math.floor(random() * ARMY);
  const queries = range(ARMY).map(() => ({}));
  const { points } = await world.call('points.random', { seed: round, radius: 0.4, queries });
  const place = () => points[anyone()];
  if (round === 0) {
    const startOf = (id) => points[id < 150 ? Math.floor(id / 50) : id];
    await world.spawn(...range(ARMY).map((id) => ({ id, at: startOf(id), speed: 8, ...BUILDS[id % 5] })));
  }
  const circle = (radius) => ({ at: place(), radius });
  await world.batch('observers.set', {
    observers: [
      { id: 1, at: place() },
      { id: 2, agent: (50 * round) % 200, near: 4 + round },
    ],
  });
  await world.set({ id: anyone(), pin: ['near', 'mid', 'far', 'none'][round % 4] });
  await world.batch('triggers.add', { triggers: [{ id: round, circle: circle(12) }] });
  if (round >= 3) await world.batch('triggers.remove', { ids: [round - 3] });
  const group = range(50).map((index) => 50 * (round % 3) + index);
  await world.order(
    move(group, place(), { queue: round === 4, routing: round % 2 ? 'path' : 'auto' }),
    ...range(30).map(() => move([150 + (anyone() % (ARMY - 150))], place(), { queue: random() < 0.3 })),
  );
  await world.step();
  await world.add({ id: round, circle: circle(2) });
  if (round >= 2) await world.clear(round - 2);
  const reborn = anyone();
  await world.batch('agents.remove', { ids: [reborn] });
  await world.spawn({ id: reborn, at: (await world.agent((reborn + 1) % ARMY)).at });
}
