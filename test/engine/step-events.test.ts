import { describe, expect, it, onTestFinished } from 'vitest';
import { spawnServer } from '../../dist/src/client/index.js';
import { LIMITS } from '../../src/core/limits.js';
import { move } from '../support/engine.js';
import { openRows, range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';
import { storedEngine } from '../support/stored.js';

const world = 'zone';

async function chatter({ call }, count, options = {}) {
  await call('map.load', { name: 'plain', rows: openRows(64, 64) });
  await call('world.create', { world, map: 'plain', ...options });
  await call('minds.define', {
    world,
    minds: [{ name: 'crier', root: { type: 'signal', signal: 'hear ye', at: 'here' } }],
  });
  const agents = range(count).map((id) => ({ id, at: [2 + (id % 50), 2 + Math.floor(id / 50)], mind: 'crier' }));
  await call('agents.spawn', { world, agents });
}

function lower(limits) {
  const before = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onTestFinished(() => void Object.assign(LIMITS, before));
}

describe('a step', () => {
  it('leaves the events to the next one if it does not collect, also across a crash', async () => {
    const server = await storedEngine();
    await server.call('map.load', { name: 'plain', rows: openRows(9, 9) });
    await server.call('world.create', { world, map: 'plain' });
    await server.call('agents.spawn', { world, agents: [{ id: 1, at: [2, 2] }] });
    await server.call('orders.submit', { world, orders: [move([1], [5, 5])] });
    expect(await server.call('world.step', { world, ticks: 100, collect: false })).toEqual({ tick: 100, events: [] });
    for (const each of [await server.afterCrash(), server])
      expect((await each.call('world.step', { world })).events).toMatchObject([{ seq: 1, outcome: 'arrived' }]);
  });

  it.each(['manual', 'realtime'])('hands over too many events in parts, in a %s world', async (clock) => {
    lower({ stepEvents: 100, eventHistory: 10 });
    let server = await storedEngine();
    await chatter(server, 10, { clock, tickRate: 0.1 });
    if (clock === 'realtime') await server.call('world.pause', { world });
    const replies = [await server.call('world.step', { world, ticks: 25 })];
    server = await server.afterCrash();
    while (replies.at(-1).more) replies.push(await server.call('world.step', { world, ticks: 0 }));
    expect(replies.map(({ events }) => events.length)).toEqual([100, 100, 50]);
    expect(replies.flatMap(({ events }) => events.map(({ seq }) => seq - 1))).toEqual(range(250));
  });

  it('stops where the world can hold no more events, loses none, and is not taken up by a restart', async () => {
    lower({ undeliveredEvents: 100 });
    const server = await storedEngine();
    await chatter(server, 10, { tickRate: 1 });
    await expect(server.call('world.step', { world, ticks: 50, requestKey: 'k' })).rejects.toThrow(
      'busy: the limit undeliveredEvents of 100 is reached at tick 10',
    );
    const again = await server.afterCrash();
    const { tick, events } = await again.call('world.step', { world, ticks: 0 });
    expect([tick, events.length]).toEqual([10, 100]);
  });

  it('with a key and 750,000 events fits a heap of 200 MB, and so does the restart', async () => {
    const data = temporaryFolder();
    const start = async () => {
      const client = await spawnServer({ data, workers: 0, env: { NODE_OPTIONS: '--max-old-space-size=200' } });
      onTestFinished(() => client.destroy());
      return client;
    };
    const step = { world, ticks: 3000, requestKey: 'long' };
    const first = await start();
    await chatter({ call: first.call.bind(first) }, 1000);
    const { events } = await first.call('world.step', step);
    first.destroy();
    await first.closed;
    const second = await start();
    const repeated = await second.call('world.step', step);
    expect([repeated.more, repeated.events.length, repeated.events.at(-1)]).toEqual([
      true,
      events.length,
      events.at(-1),
    ]);
    const rest = await second.call('world.step', { world, ticks: 0 });
    expect(events.length + rest.events.length).toBeGreaterThanOrEqual(750_000);
    expect([rest.events[0].seq, rest.more]).toEqual([events.length + 1, undefined]);
  }, 180_000);
});
