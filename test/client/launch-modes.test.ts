// What holds for a client however it reaches its server.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { MarchfieldError } from '../../dist/src/client/index.js';
import { CALLS } from '../../src/protocol/calls.js';
import type { PlainFrame } from '../../src/protocol/frames.js';
import { LAUNCHERS, openWorld } from '../support/servers.js';

const world = 'w';
const move = (agents, to = [20, 20]) => ({ world, type: 'move', agents, to });
const outcomes = async ({ done }) => (await done).map(({ agent, outcome }) => `${agent} ${outcome}`).sort();

async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

it('gives the same world by every way, at any worker count', async () => {
  const hashes = [];
  for (const [start, workers] of [
    [LAUNCHERS.connect, 0],
    [LAUNCHERS.spawnServer, 1],
    [LAUNCHERS.embed, 0],
    [LAUNCHERS.embed, 2],
  ]) {
    const { game } = await start({ workers });
    expect((await game.hello()).workers).toBe(workers);
    await openWorld(game, { side: 64, count: 3000 });
    await game.order(
      move(
        Array.from({ length: 3000 }, (_, index) => index + 1),
        [40, 40],
      ),
    );
    await game.world.step({ world, ticks: 20 });
    hashes.push((await game.world.hash({ world })).hash);
    await game.close();
  }
  expect(hashes).toEqual(Array(4).fill(hashes[0]));
});

describe.each(Object.entries(LAUNCHERS))('a client from %s', (_, start) => {
  it('has every call as a method, and rejects with a code', async () => {
    const { game } = await start();
    for (const name of Object.keys(CALLS).filter((name) => name.includes('.'))) {
      const [group, verb] = name.split('.');
      expect(game[group], `${group} is missing from call-groups.ts`).toBeDefined();
      const [byMethod, byName] = await Promise.allSettled([game[group][verb]({ odd: 1 }), game.call(name, { odd: 1 })]);
      expect(byMethod).toEqual(byName);
      expect(byMethod.reason).toBeInstanceOf(MarchfieldError);
      expect(byMethod.reason.code).toBe('badParams');
    }
    expect(await game.world.list()).toEqual({ worlds: [] });
    await expect(game.world.step({ world })).rejects.toMatchObject({ code: 'unknownWorld' });
  });

  it('carries megabytes both ways, and leaves what it was given intact', async () => {
    const { game } = await start();
    await openWorld(game, { side: 200, count: 20_000 });
    const { data } = await game.world.snapshot({ world });
    const { length } = data;
    expect(length).toBeGreaterThan(1e6);
    await game.world.restore({ world: 'copy', data });
    expect(await game.world.hash({ world: 'copy' })).toEqual(await game.world.hash({ world }));
    expect(data.length).toBe(length);
  });

  it('yields frames and events until their world ends', async () => {
    const { game } = await start();
    await openWorld(game);
    const [frames, events] = [game.frames({ world }), game.events({ world })];
    void game.orders.submit({ world, orders: [{ type: 'move', agents: [1, 2], to: [3, 3] }] });
    const stepped = await game.world.step({ world, ticks: 100 });
    const { agents } = await game.agents.get({ world });
    for (let tick = 0; tick <= 100; tick++)
      expect((await frames.next()).value).toMatchObject({ tick, number: tick + 1, keyframe: tick === 0 });
    expect([...frames.agents.values()].map(({ at }) => at)).toEqual(agents.map(({ at }) => at));
    await game.world.destroy({ world });
    expect(await all(frames)).toMatchObject([{ ended: 'worldDestroyed' }]);
    expect(stepped.events).toHaveLength(2);
    expect(await all(events)).toEqual(stepped.events);
  });

  it("promises an order's end", async () => {
    const { game } = await start();
    await openWorld(game, { count: 3 });
    const [first, second] = await Promise.all([game.order(move([1, 2, 99])), game.order(move([3], [9, 1]))]);
    expect(first.errors).toMatchObject([{ error: expect.stringMatching(/^unknownAgent/) }]);
    await game.agents.remove({ world, ids: [2] });
    await game.world.step({ world, ticks: 400 });
    expect(await outcomes(first)).toEqual(['1 arrived', '2 cancelled']);
    expect(await outcomes(second)).toEqual(['3 arrived']);
    expect((await game.world.stats({ world })).subscriptions).toBe(0);
  });

  it('rejects all that waits when the server dies, and all that follows', async () => {
    const { game, kill } = await start();
    await openWorld(game);
    const { done } = await game.order({ world, type: 'wander', agents: [1] });
    const mirror = await game.subscribe({ world, rate: 0.01 });
    const waiting = Promise.allSettled([done, all(game.frames({ world, rate: 0.01 })), all(game.events({ world }))]);
    await game.world.stats({ world });
    // Far more work than can be done before the kill.
    const steps = Promise.allSettled(Array.from({ length: 500 }, () => game.world.step({ world, ticks: 100_000 })));
    await nextTurn();
    kill();
    await game.closed;
    const later = await Promise.allSettled([game.hello(), game.order(move([1])), all(game.frames({ world }))]);
    expect([...(await waiting), (await steps).at(-1), ...later].map(({ reason }) => reason?.code)).toEqual(
      Array(7).fill('disconnected'),
    );
    expect(await mirror.closed).toBe('disconnected');
  });

  it('answers the calls before a close, and ends its loops quietly', async () => {
    const { game } = await start();
    await openWorld(game);
    const { done } = await game.order(move([1]));
    const [frames, step] = [all(game.frames({ world })), game.world.step({ world, ticks: 3 })];
    await game[Symbol.asyncDispose]();
    expect((await step).tick).toBe(3);
    expect((await frames).slice(0, 4).map(({ tick }) => tick)).toEqual([0, 1, 2, 3]);
    await expect(done).rejects.toMatchObject({ code: 'disconnected' });
  });
});

describe('an order', () => {
  it('ends when it is replaced in a world that stands still', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    const first = await game.order(move([1, 2]));
    const stop = await game.order({ world, type: 'stop', agents: [1, 2] });
    expect(await outcomes(first)).toEqual(['1 cancelled', '2 cancelled']);
    expect(await stop.done).toEqual([]);
  });

  it('counts an agent once that is named twice', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    const given = await game.order(move([1, 1, 2, 99, 99]));
    await game.world.step({ world, ticks: 400 });
    expect(await outcomes(given)).toEqual(['1 arrived', '2 arrived']);
  });

  it('is heard to end in the very write that gave it', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    const given = [game.order(move([1])), game.order(move([1], [2, 2])), game.order({ ...move([1]), queue: true })];
    await game.world.step({ world, ticks: 400 });
    expect(await Promise.all((await Promise.all(given)).map(outcomes))).toEqual([
      ['1 cancelled'],
      ['1 arrived'],
      ['1 arrived'],
    ]);
  });

  it('ends in a realtime world with no further call', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game, { clock: 'realtime' });
    expect(await outcomes(await game.order(move([1], [0.5, 2])))).toEqual(['1 arrived']);
  });

  it('rejects when nobody can take it, and leaves no stream open', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    await expect(game.order(move([99]))).rejects.toMatchObject({ code: 'unknownAgent' });
    await expect(game.order(move([1], 'there'))).rejects.toMatchObject({ code: 'badParams' });
    await expect(game.order({ ...move([1]), world: 'none' })).rejects.toMatchObject({ code: 'unknownWorld' });
    expect((await game.world.stats({ world })).subscriptions).toBe(0);
  });

  it('fails with its world, and is not taken for one of the next world of that name', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    const old = await game.order(move([1]));
    void game.world.destroy({ world });
    void game.world.create({ world, map: world });
    void game.agents.spawn({ world, agents: [{ id: 1, at: [19, 19] }] });
    const fresh = await game.order(move([1]));
    await game.world.step({ world, ticks: 100 });
    expect(fresh.id).toBe(old.id);
    await expect(old.done).rejects.toMatchObject({ code: 'unknownWorld' });
    expect(await outcomes(fresh)).toEqual(['1 arrived']);
  });
});

describe('a loop over a stream', () => {
  it('unsubscribes at a break, and at a return that comes first or while it waits', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game);
    for await (const frame of game.frames({ world })) if (frame.keyframe) break;
    await game.frames({ world }).return();
    const events = game.events({ world });
    const looping = all(events);
    expect((await game.world.stats({ world })).subscriptions).toBeGreaterThan(0);
    await events.return();
    expect(await looping).toEqual([]);
    expect((await game.world.stats({ world })).subscriptions).toBe(0);
  });

  it('throws the refusal of its stream', async () => {
    const { game } = await LAUNCHERS.embed();
    await expect(all(game.events({ world }))).rejects.toMatchObject({ code: 'unknownWorld' });
    expect(() => game.frames({ world, backlog: -1 })).toThrow(/^badParams: backlog/);
  });

  it('gets merged frames when it is behind, which come to the same view and events', async () => {
    const { game } = await LAUNCHERS.embed();
    await openWorld(game, { count: 30 });
    await game.observers.set({ world, observers: [{ id: 1, at: [16, 4] }] });
    const [whole, merged] = [Infinity, 2].map((backlog) => game.frames({ world, observer: 1, enter: 7, backlog }));
    const events = [[], []];
    for (let round = 1; round <= 12; round++) {
      const ids = Array.from({ length: 10 }, (_, index) => 1 + ((7 * round + 3 * index) % 30));
      await game.order(move(ids, [(11 * round) % 30, (5 * round) % 14]));
      const { tick } = await game.world.step({ world, ticks: 60 });
      const counts = [0, 0];
      for (const [index, frames] of [whole, merged].entries())
        for (let frame: PlainFrame | undefined; frame?.tick !== tick; counts[index]++) {
          const known = new Set(frames.agents.keys());
          frame = (await frames.next()).value;
          expect(frame.entered.filter(({ id }) => known.has(id))).toEqual([]);
          expect([...frame.left, ...frame.changed.map(({ id }) => id)].filter((id) => !known.has(id))).toEqual([]);
          events[index].push(...frame.events);
        }
      expect(counts[0]).toBeGreaterThanOrEqual(60);
      expect(counts[1]).toBeLessThanOrEqual(3);
      expect(merged.agents).toEqual(whole.agents);
    }
    expect(events[0].length).toBeGreaterThan(10);
    expect(events[1]).toEqual(events[0]);
  });
});
