import { expect, it } from 'vitest';
import { readSnapshot } from '../../../src/engine/persistence/snapshots/format.js';
import { startEngine } from '../../support/engine.js';
import { command, ROUNDS, SCENE } from '../../support/games/building-game.js';
import { named } from '../../support/scenes.js';

async function play(world, played = [], afterRound = async () => {}) {
  const rounds = [...played];
  while (rounds.length < ROUNDS) {
    await command(world, rounds.length);
    rounds.push({ events: await world.step(15), hash: await world.hash(), agents: await world.agents() });
    await afterRound();
  }
  return rounds;
}

it('a world that builds goes on the same from snapshots taken while tiles are baked, on workers', async () => {
  const saved = await (await startEngine()).world(SCENE);
  const snapshots = [];
  const expected = await play(saved, [], async () => void snapshots.push((await saved.call('world.snapshot')).data));
  expect(named(expected.flatMap((round) => round.events))).toContain('noticed');
  const { pieces, pending } = readSnapshot(snapshots[2]).sections.geometry;
  expect([pieces.length, pending.length]).toEqual([3, 1]);
  const engine = await startEngine({ workers: 2 }, { isEager: true, chunkRows: 3 });
  await engine.call('map.load', { name: saved.name, ...SCENE });
  for (const round of [0, 2, 4]) {
    const world = engine.attach(`restored${round}`);
    await world.call('world.restore', { data: snapshots[round] });
    expect(await world.hash()).toBe(expected[round].hash);
    expect(await play(world, expected.slice(0, round + 1))).toEqual(expected);
  }
});
