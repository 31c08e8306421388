// A world that a fault has stopped can write nothing down, so no agent may cross into it or out of it.
import { describe, expect, it } from 'vitest';
import { runToEnd } from '../../../src/core/steps.js';
import { Playback } from '../../../src/engine/persistence/playback.js';
import { snapshotOf } from '../../../src/engine/persistence/snapshots/snapshot.js';
import { arrive, remoteTransferOf } from '../../../src/engine/transfer/remote-transfer.js';
import { startEngine } from '../../support/engine.js';
import { YARD } from '../../support/scenes.js';

const tickets = [{ id: 1, at: [10, 12] }];

async function twoWorlds() {
  const engine = await startEngine();
  const [town, dungeon] = [await engine.world({ rows: YARD }), await engine.world({ rows: YARD })];
  await town.spawn({ id: 1, at: [2, 2] });
  const [from, to] = [town, dungeon].map(({ name }) => engine.context.worlds.get(name));
  return { context: engine.context, town, dungeon, from, to };
}

describe('a transfer and a stopped world', () => {
  it.each(['from', 'to'])('moves nobody when the world that it goes %s is stopped', async (side) => {
    const worlds = await twoWorlds();
    const { town, from, to } = worlds;
    worlds[side].stop(new Error('a fault'));
    await expect(town.call('agents.transfer', { toWorld: to.name, agents: tickets })).rejects.toThrow('is stopped');
    expect([from, to].map(({ world }) => world.agents.slotOf(1) !== undefined)).toEqual([true, false]);
  });

  it('gets no outcome from a stopped world on another node', async () => {
    const { context, from, to } = await twoWorlds();
    to.stop(new Error('a fault'));
    await expect(arrive(context, to, runToEnd(remoteTransferOf(from, { number: 1, tickets })))).rejects.toThrow(
      'is stopped',
    );
    expect(to.arrivals.size).toBe(0);
    expect(to.world.agents.slotOf(1)).toBeUndefined();
  });

  it('gets the outcome in the journal from a world that stopped in its replay', async () => {
    const { context, dungeon, from, to } = await twoWorlds();
    const { data } = await (await snapshotOf(to, true)).result;
    await dungeon.call('world.destroy');
    const playback = await Playback.from(context, data);
    playback.hosted.stop(new Error('a fault'));
    const transfer = runToEnd(remoteTransferOf(from, { number: 1, tickets }));
    const arrival = { from: transfer.from, errors: [] };
    await playback.applyOrStop({ type: 'arrival', tick: 0, party: { passengers: [], minds: [] }, arrival });
    expect(await arrive(context, playback.hosted, transfer)).toEqual(arrival);
  });
});
