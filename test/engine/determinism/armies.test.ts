// The same calls give the same world: at any worker count, whatever is cached, and across a snapshot.
// Every feature that changes a world belongs in one of the games in test/support/games.

import { describe, expect, it } from 'vitest';
import { readSnapshot } from '../../../src/engine/persistence/snapshots/format.js';
import { startEngine } from '../../support/engine.js';
import { command, OPTIONS, ROUNDS, SCENES } from '../../support/games/army-game.js';

/** Enough for every kind of goal and formation. */
const CACHE_ROUNDS = 5;
/** A round's obstacles stand for three more, so this sees those of the snapshot go. */
const ROUNDS_AFTER_RESTORE = 4;
const PLANNING_TICKS = 4;

/** `between` has a turn before each of the ticks in which the round's orders are planned. */
async function finishRound(world, firstTick = 0, between = async (_tick) => {}) {
  const early = [];
  for (let tick = firstTick; tick < PLANNING_TICKS; tick++) {
    await between(tick);
    early.push(await world.step());
  }
  const events = await world.step(40 - PLANNING_TICKS);
  return { early, events, hash: await world.hash(), agents: await world.agents() };
}

async function play(world, first, between = async (_round, _tick) => {}, end = ROUNDS) {
  const rounds = [];
  for (let round = first; round < end; round++) {
    await command(world, round);
    rounds.push(await finishRound(world, 0, (tick) => between(round, tick)));
  }
  return rounds;
}

describe.each(Object.entries(SCENES))('a game on %s', (_, { source }) => {
  const start = async (workers) => (await startEngine({ workers, maps: 'maps' })).world(source, OPTIONS);
  let reference: Awaited<ReturnType<typeof play>>;
  const expected = async () => {
    reference ??= await play(await start(0), 0);
    return reference;
  };

  it('has a new hash every round, and orders that end in more than one way', async () => {
    const rounds = await expected();
    expect(new Set(rounds.map(({ hash }) => hash)).size).toBe(ROUNDS);
    const outcomes = rounds
      .flatMap(({ early, events }) => [...early.flat(), ...events])
      .map(({ type, outcome }) => outcome ?? type);
    expect(outcomes).toEqual(expect.arrayContaining(['arrived', 'cancelled', 'linkLeft']));
    expect(outcomes).not.toContain('stuck');
  });

  it.each([1, 3])('is the same on %i workers, with queries and reads in between', async (workers) => {
    const world = await start(workers);
    const pry = async (_round, tick) => {
      if (tick > 0) return;
      const agents = await world.agents();
      await Promise.all([
        world.paths(agents.map(({ at }) => ({ from: at, to: agents[0].at }))),
        world.hash(),
        world.call('events.read'),
      ]);
    };
    expect(await play(world, 0, pry)).toEqual(await expected());
  });

  it.runIf('rows' in source)('is the same with a cold, a warm and a tiny tile cache', async () => {
    const playOn = async (engine, name) => {
      const world = engine.attach(name);
      await world.call('world.create', { map: 'field', ...OPTIONS });
      expect(await play(world, 0, undefined, CACHE_ROUNDS)).toEqual((await expected()).slice(0, CACHE_ROUNDS));
      return (await world.stats()).flowTiles;
    };
    const [roomy, tiny] = [await startEngine(), await startEngine({ workers: 2, tileCacheMegabytes: 0.03 })];
    for (const engine of [roomy, tiny]) await engine.call('map.load', { name: 'field', ...source });
    const [cold, warm, squeezed] = [
      await playOn(roomy, 'cold'),
      await playOn(roomy, 'warm'),
      await playOn(tiny, 'tiny'),
    ];
    expect(cold.built).toBeGreaterThan(50);
    expect(cold.evicted).toBe(0);
    expect(warm.built).toBeLessThan(cold.built / 10);
    expect(squeezed.evicted).toBeGreaterThan(50);
  });

  it('goes on the same from snapshots taken with routes, corridors and fields in flight', async () => {
    const saved = await start(0);
    const snapshots = [];
    await play(saved, 0, async (round, tick) => {
      if (tick === 0) expect((await saved.stats()).routes.inFlight).toBeGreaterThan(0);
      if (![0, 6, 8].includes(round)) return;
      const { data } = await saved.call('world.snapshot');
      snapshots.push({ round, tick, data, hash: await saved.hash(), ...readSnapshot(data).sections.flows.planner });
    });
    const chosen = [snapshots[0], snapshots[PLANNING_TICKS + 1], snapshots.at(-2)];
    if ('rows' in source) {
      expect(chosen.some(({ corridors }) => corridors.length > 0)).toBe(true);
      expect(chosen.some(({ fields }) => fields.length > 0)).toBe(true);
    }
    const engine = await startEngine({ workers: 2, maps: 'maps' });
    await engine.call('map.load', { name: saved.name, ...source });
    for (const { round, tick, data, hash } of chosen) {
      const world = engine.attach(`restored${round}`);
      await world.call('world.restore', { data });
      expect(await world.hash()).toBe(hash);
      const end = round + ROUNDS_AFTER_RESTORE;
      const [first, ...rest] = (await expected()).slice(round, end);
      expect(await finishRound(world, tick)).toEqual({ ...first, early: first.early.slice(tick) });
      expect(await play(world, round + 1, undefined, end)).toEqual(rest);
    }
  });
});
