// The same calls give the same world with tiers too: at any worker count, whatever is read, and across a snapshot.
import { describe, expect, it } from 'vitest';
import { generateRows } from '../../maps/generators.js';
import { seededRandom } from '../../src/core/random.js';
import { move, startEngine } from '../support/engine.js';
import { range } from '../support/oracle.js';

const ROUNDS = 6;
const ARMY = 280;
const BUILDS = [{}, { slowedByCost: true }, { team: 1 }, { turnRate: 5, acceleration: 9 }, {}];
const SCENES = {
  'a grid with capped tiers': {
    source: { rows: generateRows('battlefield', 128, 3) },
    lod: { near: 12, far: 30, nearCap: 25, midCap: 70 },
  },
  'a baked level with long periods': {
    source: { file: 'keep.obj', radii: [0.4] },
    lod: { near: 6, far: 14, midPeriod: 3, farPeriod: 17 },
  },
};

async function command(world, round) {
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

async function finishRound(world) {
  return { events: await world.step(26), hash: await world.hash(), agents: await world.agents() };
}

async function play(world, first, between = async () => {}) {
  const rounds = [];
  for (let round = first; round < ROUNDS; round++) {
    await command(world, round);
    await between();
    rounds.push(await finishRound(world));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a game with moving observers on %s', (_, { source, lod }) => {
  const start = async (workers) => (await startEngine({ workers, maps: 'maps' })).world(source, { lod });
  let reference: Awaited<ReturnType<typeof play>>;
  const expected = async () => {
    reference ??= await play(await start(0), 0);
    return reference;
  };

  it('has agents at every tier, arrivals and trigger events', async () => {
    const rounds = await expected();
    expect(new Set(rounds.flatMap(({ agents }) => agents.map(({ tier }) => tier))).size).toBe(3);
    const outcomes = rounds.flatMap(({ events }) => events.map(({ type, outcome }) => outcome ?? type));
    expect(outcomes).toEqual(expect.arrayContaining(['arrived', 'cancelled', 'triggerEntered', 'triggerLeft']));
  });

  it.each([1, 3])('is the same on %i workers, with queries and reads in between', async (workers) => {
    const world = await start(workers);
    const pry = async () => {
      await world.call('agents.find', { queries: range(20).map((agent) => ({ agent, nearest: 9 })) });
      await Promise.all([world.call('agents.get', { detail: true }), world.call('observers.get'), world.hash()]);
    };
    expect(await play(world, 0, pry)).toEqual(await expected());
  });

  it('goes on the same from a snapshot taken between two jumps', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, 0, async () => {
      snapshots.push({ data: (await saved.call('world.snapshot')).data, hash: await saved.hash() });
    });
    const engine = await startEngine({ maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    for (const round of [2, 4]) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data: snapshots[round].data });
      expect(await world.hash()).toBe(snapshots[round].hash);
      expect([await finishRound(world), ...(await play(world, round + 1))]).toEqual((await expected()).slice(round));
    }
  });
});
