import { describe, expect, it } from 'vitest';
import { startEngine } from '../../support/engine.js';
import { command, ROUNDS, SCENES } from '../../support/games/fight-game.js';
import { named } from '../../support/scenes.js';

/** Each round is played from the events of the one before, and ends between two updates. */
async function play(world, played = [], afterRound = async () => {}) {
  const rounds = [...played];
  while (rounds.length < ROUNDS) {
    await command(world, rounds.length, rounds.at(-1)?.events ?? []);
    rounds.push({ events: await world.step(41), hash: await world.hash() });
    await afterRound();
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a battle on %s', (_, source) => {
  it('goes on the same from any snapshot, on workers', async () => {
    const saved = await (await startEngine()).world(source);
    const snapshots = [];
    const expected = await play(saved, [], async () => void snapshots.push((await saved.call('world.snapshot')).data));
    const events = expected.flatMap((round) => round.events);
    expect(named(events)).toEqual(expect.arrayContaining(['inRange', 'outOfRange', 'targetLost']));
    expect(events.some(({ isObstacle }) => isObstacle)).toBe(true);
    const engine = await startEngine({ workers: 2 }, { isEager: true, chunkRows: 3 });
    await engine.call('map.load', { name: saved.name, ...source });
    for (const round of [0, 1, 2]) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data: snapshots[round] });
      expect(await play(world, expected.slice(0, round + 1))).toEqual(expected);
    }
  });
});
