// Groups that meet plugs, wider ways, allies, flyers and blockades give the same world on any workers, and across a snapshot.
import { describe, expect, it } from 'vitest';
import { ground, muster, tally } from '../../support/armies.js';
import { block } from '../../support/crowd.js';
import { move, startEngine } from '../../support/engine.js';

const TICKS_A_ROUND = 37;
const ROUNDS = 12;
const SLOW = { speed: 6 };

/** A wall with a gap that an enemy plugs, one that is narrow, and one that is wide. */
const rows = ground(90, 70, [44, 0, 48, 70], [44, 60, 48, 61, '.'], [44, 34, 48, 36, '.'], [44, 10, 48, 22, '.']);

async function begin(workers, source) {
  const world = await (await startEngine({ workers })).world(source);
  const friends = [0, 3].map((team) => ({ team, friendly: [3 - team] }));
  await world.batch('teams.set', { teams: friends });
  const weighing = await muster(world, 64, [10, 30], (id) => ({ ...SLOW, radius: id % 8 === 0 ? 0.45 : 0.35 }));
  const plugged = await muster(world, 12, [32, 59], SLOW, { firstId: 100 });
  const flyers = await muster(world, 9, [10, 30], { ...SLOW, class: 'air' }, { firstId: 200 });
  await muster(world, 16, [44, 17], { team: 3 }, { firstId: 300 });
  const ring = block(400, 25, 5, [70, 50], 0.9, { team: 1 });
  const [caught] = ring.splice(12, 1);
  await world.spawn(...ring, { id: 500, at: caught.at }, { id: 501, team: 1, at: [44.6, 60.5] });
  await world.order(...ring.map(({ id, at }) => move([id], at)), { type: 'hold', agents: [501] });
  await world.step(10);
  await world.order(move(weighing, [75, 35]), move(plugged, [56, 60]), move(flyers, [75, 35]), move([500], [82, 52]));
  return world;
}

const playRound = async (world) => ({ events: await world.step(TICKS_A_ROUND), hash: await world.hash() });

describe.each([
  ['a grid', { rows }],
  ['a navmesh', { rows, as: 'mesh', landmarks: 1 }],
])('groups among other agents on %s', (_, source) => {
  it('are the same on two workers, restored from a snapshot before each round', async () => {
    const [alone, shared] = [await begin(0, source), await begin(2, source)];
    const events = [];
    for (let round = 0; round < ROUNDS; round++) {
      const { data } = await shared.call('world.snapshot');
      await shared.call('world.destroy');
      await shared.call('world.restore', { data });
      const expected = await playRound(alone);
      expect(await playRound(shared)).toEqual(expected);
      events.push(...expected.events);
    }
    expect(tally(events)).toEqual({ arrived: 64 + 12 + 9 + 1 });
  });
});
