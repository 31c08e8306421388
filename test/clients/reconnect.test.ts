// What only the Node client has, across a cut. The rest is in the shared scenario.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../dist/src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { IdempotencyCache } from '../../src/engine/dispatch/idempotency.js';
import { openWorld } from '../support/servers.js';
import { openStage, TOKEN } from './stage.js';

const world = 'w';
const move = { world, type: 'move', agents: [1], to: [3.5, 3.5] };

async function reconnecting({ proxy }, reconnectSeconds = Infinity) {
  const client = await connect({ port: proxy.port, token: TOKEN, reconnectSeconds });
  onTestFinished(() => client.destroy());
  return client;
}

it('ends an order across a cut, and across a restart', async () => {
  const stage = await openStage({ isDurable: true });
  const client = await reconnecting(stage);
  await openWorld(client);

  // Only the repeated step has the event, since a manual world forgets what a step has returned.
  stage.proxy.armed = { to: 'client', afterBytes: 0 };
  const first = await client.order(move);
  stage.proxy.armed = { to: 'client', afterBytes: 0 };
  await client.world.step({ world, ticks: 100 });
  expect(await first.done).toMatchObject([{ order: 1, outcome: 'arrived' }]);
  expect(stage.proxy.connections).toBe(3);

  await openWorld(client, { world: 'live', clock: 'realtime' });
  await client.world.pause({ world: 'live' });
  const second = await client.order({ ...move, world: 'live' });
  await stage.kill();
  const resumed = client.world.resume({ world: 'live' });
  await stage.start();
  await resumed;
  expect(await second.done).toMatchObject([{ order: 1, outcome: 'arrived' }]);

  // Here the event went to another caller's step.
  const third = await client.order({ ...move, to: [0.5, 3.5] });
  const { target } = stage.proxy;
  const other = await stage.direct();
  stage.proxy.target = undefined;
  stage.proxy.cutNow();
  await other.world.step({ world, ticks: 100 });
  stage.proxy.target = target;
  await expect(third.done).rejects.toMatchObject({ code: 'missedEvents' });
});

it('loses and repeats no step of a flood when the server is stopped or killed in the middle of it', async () => {
  const stage = await openStage({ isDurable: true });
  const client = await reconnecting(stage);
  await openWorld(client);
  const frames = client.frames({ world });
  const steps = Array.from({ length: 6000 }, () => client.world.step({ world }));
  for (const [index, signal] of [
    [0, 'SIGTERM'],
    [3000, 'SIGKILL'],
  ]) {
    await steps[index];
    await stage.kill(signal);
    await stage.start();
  }
  expect((await Promise.all(steps)).map(({ tick }) => tick)).toEqual(steps.map((_, index) => index + 1));
  await client.world.destroy({ world });
  let last: unknown;
  for await (const frame of frames) last = frame;
  expect(last).toMatchObject({ tick: 6000, ended: 'worldDestroyed' });
});

it('keeps the id of a mirror and the numbers of its frames, and repeats notifications', async () => {
  const stage = await openStage();
  const client = await reconnecting(stage);
  await openWorld(client);
  await client.observers.set({ world, observers: [{ id: 1, agent: 1 }] });
  const frames = [];
  const pushed = await client.subscribe({ world }, (frame) => frames.push(frame));
  const pulled = await client.subscribe({ world, push: false });
  const doomed = await client.subscribe({ world, observer: 1 });

  stage.proxy.armed = { to: 'client', afterBytes: 0 };
  client.notify('observers.remove', { world, ids: [1] });
  client.notify('orders.submit', { world, orders: [{ type: 'move', agents: [1], to: move.to }] });
  client.notify('world.step', { world, ticks: 100, collect: false });
  expect(await pulled.pull()).toMatchObject({ keyframe: true, tick: 100, number: 2, events: [{ order: 1 }] });
  expect(await doomed.closed).toBe('disconnected');
  await pushed.keyframe();
  expect(frames.map(({ number, subscription }) => [number, subscription])).toEqual(
    frames.map((_, index) => [index + 1, pushed.id]),
  );
  expect(frames.flatMap(({ events }) => events)).toMatchObject([{ order: 1 }]);
  expect(pushed.agents).toEqual(pulled.agents);

  await Promise.all([pushed.unsubscribe(), pulled.unsubscribe()]);
  stage.proxy.cutNow();
  expect((await client.world.stats({ world })).subscriptions).toBe(0);
  await expect(client.call('unsubscribe', { subscription: pushed.id })).rejects.toThrow('unknownSubscription');
});

it('ends while it is away, when it is closed or its time is up', async () => {
  const stage = await openStage();
  const [closed, destroyed, late] = await Promise.all([60, 60, 0.5].map((seconds) => reconnecting(stage, seconds)));
  // It accepts, and never answers.
  const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  stage.proxy.target = silent.address().port;
  stage.proxy.cutNow();
  const [refused, timedOut] = [destroyed, late].map((client) => client.hello().catch(({ message }) => message));
  await vi.waitFor(() => expect(stage.proxy.connections).toBeGreaterThanOrEqual(5), 30_000);
  await closed.close();
  destroyed.destroy();
  expect(await refused).toBe('disconnected: the client was destroyed');
  expect(await timedOut).toContain('disconnected: not back within 0.5 s');
  await Promise.all([destroyed.closed, late.closed]);
});

it("does not let one session's flood push out the keys of others", () => {
  const cache = new IdempotencyCache(LIMITS.requestKeys);
  const keyOf = (key) => ({ key, digest: 'd' });
  const last = 2 * LIMITS.requestKeys;
  for (const key of ['~away#1', 'order#1']) cache.add(keyOf(key), { key });
  for (let number = 1; number <= last; number++) cache.add(keyOf(`~flood#${number}`), {});
  const oldest = last - LIMITS.callsInFlight + 1;
  const keys = ['~away#1', 'order#1', `~flood#${oldest}`, `~flood#${oldest - 1}`];
  expect(keys.map((key) => cache.find(keyOf(key)) !== undefined)).toEqual([true, true, true, false]);
});
