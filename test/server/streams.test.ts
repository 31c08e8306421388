import { once } from 'node:events';
import { createConnection } from 'node:net';
import { PassThrough } from 'node:stream';
import { pino } from 'pino';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Client, connect, Mirror } from '../../src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { Connection } from '../../src/server/rpc/connection.js';
import { move } from '../support/engine.js';
import { Inbox, listen, Peer, request, testContext } from './harness.js';

const world = 'w';

async function serve(options = {}, limits = {}) {
  const engine = await Engine.start(engineSettings.parse({ workers: 0 }), pino({ level: 'silent' }));
  onTestFinished(() => engine.stop());
  const context = testContext((...call) => engine.call(...call), limits);
  const addresses = await listen(context);
  const game = await connect(addresses.tcp);
  await game.call('map.load', { name: 'm', rows: Array(128).fill('.'.repeat(128)) });
  await game.call('world.create', { world, map: 'm', ...options });
  await game.call('agents.spawn', { world, agents: [{ id: 1, at: [5, 5] }] });
  const subscriptions = async () => (await game.call('world.stats', { world })).subscriptions;
  return { ...addresses, context, game, subscriptions };
}

describe('a pushed stream', () => {
  it('follows its reply, also when that had to wait, and comes before the reply of its step', async () => {
    const { context } = await serve();
    const [input, output] = [new PassThrough(), new PassThrough()];
    new Connection(input, output, context);
    const step = (id) => request(id, 'world.step', { world });
    const calls = [request(1, 'subscribe', { world }), step(2), request(3, 'subscribe', { world }), step(4)];
    const messages = await new Peer(output, input).exchange(...calls);
    const story = messages.map(([type, id, args]) =>
      type === 1 ? `reply ${id}` : `${id} ${args[0].subscription}.${args[0].number}`,
    );
    expect(story.slice(0, 3)).toEqual(['reply 1', 'frame 1.1', 'frame 1.2']);
    expect(story.indexOf('frame 1.2')).toBeLessThan(story.indexOf('reply 2'));
    expect(story.indexOf('frame 2.1')).toBeGreaterThan(story.indexOf('reply 3'));
  });

  it('keeps a mirror at its rate, staggered with the others, until it is ended', async () => {
    const { game } = await serve();
    const ticks = [[], [], [], []];
    const events = [];
    const mirrors = await Promise.all(
      ticks.map((own) =>
        game.subscribe({ world, rate: 5 }, (frame) => {
          own.push(frame.tick);
          if (own === ticks[0]) events.push(...frame.events);
        }),
      ),
    );
    expect(mirrors[0].agents.get(1).at).toEqual([5, 5]);
    await game.call('orders.submit', { world, orders: [move([1], [8, 5])] });
    const stepped = await game.call('world.step', { world, ticks: 80 });
    expect(ticks.map((own) => own.slice(0, 3))).toEqual([4, 1, 2, 3].map((first) => [0, first, first + 4]));
    expect([events, events.length]).toEqual([stepped.events, 1]);
    expect(mirrors[0].agents.get(1).at).toEqual((await game.call('agents.get', { world })).agents[0].at);

    mirrors[0].agents.clear();
    await mirrors[0].keyframe();
    expect(mirrors[0].agents.size).toBe(1);
    await expect(mirrors[0].pull()).rejects.toThrow(/^badState/);
    await mirrors[0].unsubscribe();
    const count = ticks[0].length;
    await game.call('world.step', { world, ticks: 8 });
    await game.call('world.destroy', { world });
    expect(ticks[0].length).toBe(count);
    expect(await Promise.all(mirrors.slice(0, 2).map(({ closed }) => closed))).toEqual([
      'unsubscribed',
      'worldDestroyed',
    ]);
  });

  it('comes by itself from a realtime world, and tells of its observer going while that is paused', async () => {
    const { game, socket } = await serve({ clock: 'realtime', tickRate: 200 });
    await game.call('observers.set', { world, observers: [{ id: 1, agent: 1 }] });
    const frames = new Inbox();
    const mirror = await (await connect({ socket })).subscribe({ world, observer: 1 }, (frame) => frames.add(frame));
    const [first, , third] = await frames.first(3);
    expect(third.tick).toBe(first.tick + 2);
    await game.call('world.pause', { world });
    await game.call('observers.remove', { world, ids: [1] });
    expect(await mirror.closed).toBe('observerRemoved');
  });

  it('ends with its connection, as a pulled one does', async () => {
    const { socket, subscriptions } = await serve();
    const client = await connect({ socket });
    const mirrors = [await client.subscribe({ world }), await client.subscribe({ world, push: false })];
    expect([await subscriptions(), mirrors[1].agents.size]).toEqual([2, 1]);
    client.destroy();
    expect(await Promise.all(mirrors.map(({ closed }) => closed))).toEqual(['disconnected', 'disconnected']);
    await vi.waitFor(async () => expect(await subscriptions()).toBe(0), 10_000);
  });

  it('is merged for a reader that stalls, who then gets the present and every event, and is still heard', async () => {
    const { game, socket, subscriptions } = await serve();
    const agents = Array.from({ length: 2000 }, (_, index) => ({
      id: 2 + index,
      at: [10 + 2 * (index % 50), 10 + 2 * Math.floor(index / 50)],
    }));
    await game.call('agents.spawn', { world, agents });
    const wire = createConnection(socket);
    await once(wire, 'connect');
    const slow = new Client(wire);
    const events = [[], []];
    const mirrors = await Promise.all(
      events.map((own) => slow.subscribe({ world }, (frame) => own.push(...frame.events))),
    );
    const spare = await slow.subscribe({ world });
    wire.pause();
    const bytesBefore = wire.bytesRead;
    await game.call('orders.submit', { world, orders: agents.map(({ id, at: [x, y] }) => move([id], [x + 12, y])) });
    const stepped = await game.call('world.step', { world, ticks: 200 });
    const unsubscribed = spare.unsubscribe();
    await vi.waitFor(async () => expect(await subscriptions()).toBe(2), 10_000);

    wire.resume();
    await unsubscribed;
    await vi.waitFor(() => expect(mirrors.map(({ tick }) => tick)).toEqual([200, 200]), 10_000);
    expect(wire.bytesRead - bytesBefore).toBeLessThan(2 * LIMITS.streamBacklogBytes);
    expect(stepped.events.length).toBe(agents.length);
    expect(events).toEqual([stepped.events, stepped.events]);
    const now = (await game.call('agents.get', { world })).agents;
    for (const mirror of mirrors) {
      expect(mirror.number).toBeLessThan(40);
      expect(now.map(({ id }) => mirror.agents.get(id).at)).toEqual(now.map(({ at }) => at));
    }
  });
});

describe('over HTTP', () => {
  it('the same frames are pulled, until the subscription expires', async () => {
    const { game, http, subscriptions } = await serve();
    const post = async (method, params) => {
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(params) };
      const response = await fetch(`http://${http.host}:${http.port}/rpc/${method}`, request);
      return { status: response.status, body: await response.json() };
    };
    const pushed = [];
    await game.subscribe({ world }, (frame) => pushed.push(frame));
    const { subscription } = (await post('subscribe', { world, format: 'plain' })).body;
    const pulled = [(await post('frames.pull', { subscription })).body];
    await game.call('orders.submit', { world, orders: [move([1], [5.5, 5])] });
    for (let tick = 0; tick < 20; tick++) {
      await game.call('world.step', { world });
      pulled.push((await post('frames.pull', { subscription })).body);
    }
    expect(pulled).toEqual(pushed.map((frame) => ({ ...frame, subscription })));

    const brief = (await post('subscribe', { world, expireSeconds: 0.1 })).body;
    await vi.waitFor(async () => expect(await subscriptions()).toBe(2), 10_000);
    expect((await post('frames.pull', { subscription: brief.subscription })).status).toBe(404);
  });
});

describe('a mirror', () => {
  it('refuses a delta that does not come next', () => {
    const frame = { tick: 0, entered: [], changed: [], left: [], events: [], missed: 0, ended: null };
    const mirror = new Mirror();
    mirror.apply({ ...frame, number: 4, keyframe: true });
    expect(() => mirror.apply({ ...frame, number: 6, keyframe: false })).toThrow(/ask for a keyframe/);
  });
});
