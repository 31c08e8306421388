import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { TripleBufferReader, TripleBufferWriter } from '../../src/protocol/position-buffer.js';
import { LAUNCHERS, openWorld } from '../support/servers.js';

const world = 'w';

function agentsIn({ count, axes, id, at, velocity, heading, team, tier }) {
  const part = (column, index) => [...column.subarray(index * axes, (index + 1) * axes)];
  return Array.from({ length: count }, (_, index) => ({
    id: id[index],
    at: part(at, index),
    velocity: part(velocity, index),
    heading: part(heading, index),
    team: team[index],
    tier: ['near', 'mid', 'far'][tier[index]],
  }));
}

async function keyframeOf(game) {
  for await (const frame of game.frames({ world })) return frame.entered;
}

describe('positions in shared memory', () => {
  it('are what a stream shows, as agents come, move and go', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game, { side: 64, count: 0, lod: { near: 10, far: 20 } });
    const positions = await game.positions({ world });
    expect(positions.read()).toMatchObject({ tick: 0, count: 0, axes: 2 });
    const agents = Array.from({ length: 3001 }, (_, index) => ({
      id: 9000 - index,
      at: [index % 64, index / 64],
      team: index % 3,
    }));
    for (const change of [
      () => game.agents.spawn({ world, agents: agents.slice(0, 3) }),
      () => game.agents.spawn({ world, agents: agents.slice(3) }),
      () => game.observers.set({ world, observers: [{ id: 1, at: [5, 5] }] }),
      () => game.order({ world, type: 'move', agents: [9000, 6000, 7000], to: [60, 60] }),
      () => game.agents.remove({ world, ids: agents.slice(5, -5).map(({ id }) => id) }),
    ]) {
      await change();
      const { tick } = await game.world.step({ world, ticks: 11 });
      expect(positions.read().tick).toBe(tick);
      expect(agentsIn(positions.read())).toEqual(await keyframeOf(game));
    }
    expect(positions.read().count).toBe(10);
    expect(positions.read().at.buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  it('have three axes on a 3D map', async () => {
    const { game } = await LAUNCHERS.embed();
    const vertices = [
      [100, 5, 0],
      [109, 5, 0],
      [109, 5, 9],
      [100, 5, 9],
    ];
    await game.map.load({ name: 'm', mesh: { vertices, polygons: [[0, 1, 2, 3]] } });
    await game.world.create({ world, map: 'm' });
    await game.agents.spawn({ world, agents: [{ id: 4, at: [102, 5, 3] }] });
    expect(agentsIn((await game.positions({ world })).read())).toMatchObject([{ id: 4, at: [102, 5, 3] }]);
  });

  it('never show a torn tick, and stay still while the engine runs on', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game, { side: 64, count: 2000 });
    await game.order({
      world,
      type: 'wander',
      agents: Array.from({ length: 2000 }, (_, index) => index + 1),
      pause: [0, 0],
    });
    const { data } = await game.world.snapshot({ world });
    const [held, ahead] = [await game.positions({ world }), await game.positions({ world })];
    const ticks = 300;
    const seen = new Map();
    const step = game.world.step({ world, ticks });
    await nextTurn();
    for (let tick = 0; tick < ticks; ) {
      const columns = held.read();
      tick = columns.tick;
      const copy = Buffer.from(columns.at.slice().buffer);
      // A writer that only took turns between pages would be back at this one by now.
      while (ahead.read().tick < Math.min(tick + 4, ticks));
      expect(copy.equals(Buffer.from(columns.at.slice().buffer))).toBe(true);
      seen.set(tick, copy);
    }
    await step;
    expect([...seen.keys()].some((tick) => tick > 0 && tick < ticks)).toBe(true);

    await game.world.restore({ world: 'again', data });
    let now = 0;
    for (const [tick, copy] of seen) {
      if (tick > now) now = (await game.world.step({ world: 'again', ticks: tick - now })).tick;
      const { agents } = await game.agents.get({ world: 'again' });
      expect(copy.equals(Buffer.from(Float64Array.from(agents.flatMap(({ at }) => at)).buffer)), `tick ${tick}`).toBe(
        true,
      );
    }
  });

  it.each(['dies', 'is closed'])('say why they end, and keep the last tick, in an engine that %s', async (fate) => {
    const { game, kill } = await LAUNCHERS.embed();
    await openWorld(game);
    await openWorld(game, { world: 'other' });
    const [closed, destroyed, orphaned] = await Promise.all(
      [world, world, 'other'].map((world) => game.positions({ world })),
    );
    closed.close();
    await game.world.step({ world, ticks: 2 });
    expect(destroyed.ended).toBe(null);
    await game.world.destroy({ world });
    await expect(game.positions({ world })).rejects.toMatchObject({ code: 'unknownWorld' });
    await (fate === 'dies' ? kill() : game.close());
    expect([closed, destroyed, orphaned].map((each) => [each.ended, each.read().tick, each.read().count])).toEqual([
      ['unsubscribed', 0, 2],
      ['worldDestroyed', 2, 2],
      ['disconnected', 0, 2],
    ]);
    await expect(game.positions({ world: 'other' })).rejects.toMatchObject({ code: 'disconnected' });
  });
});

it('gives a reader in the middle of a write the last whole page, for every order of reads and writes', () => {
  const STEPS = 7;
  for (let plan = 0; plan < 3 ** STEPS; plan++) {
    const writer = new TripleBufferWriter(2, 1);
    const reader = new TripleBufferReader(writer.memory);
    let [latest, heldTick] = [1, 1];
    writer.write(latest, 1, (bytes) => bytes.fill(latest));
    let held = reader.read();
    const read = () => {
      [held, heldTick] = [reader.read(), latest];
    };
    for (let step = 0; step < STEPS; step++) {
      const action = Math.floor(plan / 3 ** step) % 3;
      if (action === 0) read();
      else {
        writer.write(latest + 1, 1, (bytes) => {
          bytes.fill(latest + 1);
          if (action === 2) read();
        });
        latest++;
      }
      expect([held.tick, held.tier[0]]).toEqual([heldTick, heldTick]);
    }
  }
});
