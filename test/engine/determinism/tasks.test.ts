import { describe, expect, it } from 'vitest';
import { startEngine } from '../../support/engine.js';
import { COUNT, command, ROUNDS, SCENES } from '../../support/games/task-game.js';
import { range } from '../../support/oracle.js';
import { named } from '../../support/scenes.js';

async function finishRound(world) {
  return { events: await world.step(30), hash: await world.hash(), agents: await world.agents() };
}

async function play(world, played = [], between = async (_points) => {}) {
  const rounds = [...played];
  while (rounds.length < ROUNDS) {
    await between(await command(world, rounds.length, rounds.at(-1)?.events ?? []));
    rounds.push(await finishRound(world));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a game with tasks and minds on %s', (_, source) => {
  const start = async (workers) =>
    (await startEngine({ workers, maps: 'maps' })).world(source, { lod: { near: 8, far: 20 } });
  let reference: Awaited<ReturnType<typeof play>>;
  const expected = async () => {
    reference ??= await play(await start(0));
    return reference;
  };

  it('has agents at every tier, fights, work and noises', async () => {
    const rounds = await expected();
    expect(new Set(rounds.flatMap(({ agents }) => agents.map(({ tier }) => tier))).size).toBe(3);
    expect(named(rounds.flatMap(({ events }) => events))).toEqual(
      expect.arrayContaining(['arrived', 'timeout', 'inRange', 'noticed', 'heard', 'action', 'offerUsed']),
    );
  });

  it('is the same on 2 workers, with checks and reads in between', async () => {
    const world = await start(2);
    const pry = async (points) => {
      const sites = points.slice(0, 3).map((at) => ({ circle: { at, radius: 5 }, points: points.slice(3, 7) }));
      await world.call('obstacles.check', { sites });
      await world.call('agents.explain', { ids: range(COUNT) });
      await world.call('blackboard.get', { boards: [{ group: 1 }, { agent: 62 }] });
      await Promise.all([world.call('agents.get', { detail: true }), world.hash()]);
    };
    expect(await play(world, [], pry)).toEqual(await expected());
  });

  it('goes on the same from a snapshot', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, [], async () => {
      snapshots.push({ data: (await saved.call('world.snapshot')).data, hash: await saved.hash() });
    });
    const engine = await startEngine({ maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    const rounds = await expected();
    for (const round of [1, 3]) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data: snapshots[round].data });
      expect(await world.hash()).toBe(snapshots[round].hash);
      expect(await play(world, [...rounds.slice(0, round), await finishRound(world)])).toEqual(rounds);
    }
  });
});
