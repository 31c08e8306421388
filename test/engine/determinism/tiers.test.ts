// The same calls give the same world with tiers too: at any worker count, whatever is read, and across a snapshot.

import { describe, expect, it } from 'vitest';
import { startEngine } from '../../support/engine.js';
import { command, ROUNDS, SCENES } from '../../support/games/tier-game.js';
import { range } from '../../support/oracle.js';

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
