import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fileOf, RecordReader } from '../../../src/engine/persistence/records.js';
import { decodeEach, encode } from '../../../src/protocol/codec.js';
import { SIMULATION_REVISION } from '../../../src/sim/world/revision.js';
import { move } from '../../support/engine.js';
import { openRows, range } from '../../support/oracle.js';
import { storedEngine } from '../../support/stored.js';

const world = 'zone';
const IDS = range(200);
const HAULER = {
  name: 'hauler',
  root: {
    type: 'sequence',
    children: [
      { type: 'order', order: { type: 'move', to: [30, 4] } },
      { type: 'ask', action: 'load' },
      { type: 'order', order: { type: 'move', to: [4, 4] } },
      { type: 'ask', action: 'unload' },
    ],
  },
};

/**
 * What a crash leaves, as a build would find it whose agents walk `pace` times as fast. The first revision stored no
 * results. Arrays are written back as bytes, as a journal holds them.
 */
function remainsFor(server, pace, revision = SIMULATION_REVISION + 1) {
  const data = server.remains();
  const folder = join(data, 'worlds/2-zone');
  const plain = (value) => {
    if (value instanceof Float64Array) return new Uint8Array(value.buffer);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]));
  };
  let previousBytes = 0;
  const rewrite = (entry) => {
    if (entry.type === 'head') return { ...entry, revision, previousBytes };
    const { results, ...rest } = entry;
    const written = revision === 1 ? rest : plain(entry);
    if (entry.type !== 'calls') return written;
    const messages = [];
    decodeEach(entry.messages, (message) => {
      if (message[1] === 'agents.spawn') for (const agent of message[2][0].agents) agent.speed *= pace;
      messages.push(encode(message));
    });
    return { ...written, messages: Buffer.concat(messages) };
  };
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.journal'))) {
    const path = join(folder, name);
    writeFileSync(path, fileOf('journal', [...new RecordReader(path, 'journal').entries()].map(rewrite)));
    previousBytes = statSync(path).size;
  }
  return data;
}

/** Each agent has a longer way than the last, and a second order in its queue, so that orders end in every tick. */
async function march(options = {}) {
  const server = await storedEngine();
  const call = (method, params) => server.call(method, { world, ...params });
  await server.call('map.load', { name: 'plain', rows: openRows(64, 420) });
  await call('world.create', { map: 'plain', ...options });
  if (options.clock) await call('world.pause');
  await call('triggers.add', {
    triggers: [
      {
        id: 1,
        box: [
          [20, 0],
          [28, 420],
        ],
      },
    ],
  });
  await call('agents.spawn', { agents: IDS.map((id) => ({ id, at: [2, 10 + 2 * id], speed: 2 + id / 100 })) });
  await call('orders.submit', { orders: IDS.map((id) => move([id], [10 + id / 8, 10 + 2 * id])) });
  await call('orders.submit', {
    orders: IDS.map((id) => ({ type: 'path', agents: [id], points: [[34, 10 + 2 * id]], queue: true })),
  });
  return { server, call };
}

const step = async (server, ticks, more = {}) => (await server.call('world.step', { world, ticks, ...more })).events;
const endsIn = (events) => events.filter(({ type }) => type === 'done').map(({ order, agent }) => `${order} ${agent}`);

function expectOneStory(events, orders) {
  expect(events.map(({ seq }) => seq)).toEqual(range(events.length).map((index) => index + 1));
  expect([endsIn(events).length, new Set(endsIn(events)).size]).toEqual([orders, orders]);
  for (const id of IDS) {
    const crossings = events.filter(({ agent, trigger }) => agent === id && trigger === 1).map(({ type }) => type);
    expect(crossings.join()).toMatch(/^(triggerEntered,triggerLeft,?)+$/);
  }
}

describe('a journal of another revision', () => {
  it.each([0.8, 1.25])('ends every order once, with agents %s times as fast', async (pace) => {
    const { server, call } = await march();
    const seen = await step(server, 120);
    await call('orders.submit', { orders: [move(range(5), [40, 10])] });
    seen.push(...(await step(server, 80)));
    expect(endsIn(seen).length).toBeGreaterThan(150);
    const again = await storedEngine({ data: remainsFor(server, pace) });
    const news = await step(again, 0);
    expect(news[0]).toEqual({ type: 'recomputed', seq: seen.length + 1, tick: 200, since: 0, exactEvents: true });
    expectOneStory([...seen, ...news, ...(await step(again, 2000))], 405);
  });

  it('leaves those who had arrived where they stood', async () => {
    const { server } = await march();
    const last = (await step(server, 200)).filter(({ type, order }) => type === 'done' && order > IDS.length);
    const ids = last.map(({ agent }) => agent);
    expect(ids.length).toBeGreaterThan(10);
    const again = await storedEngine({ data: remainsFor(server, 0.7) });
    const [before, after] = await Promise.all([server, again].map((each) => each.call('agents.get', { world, ids })));
    for (const [index, { at }] of after.agents.entries()) expect(at[0]).toBeCloseTo(before.agents[index].at[0], 3);
  });

  it('keeps the events that nobody has read, and the result of a keyed step', async () => {
    const { server, call } = await march({ clock: 'realtime' });
    const keyed = await step(server, 150, { requestKey: 'k' });
    await step(server, 50, { collect: false });
    const { events, cursor } = await call('events.read');
    const again = await storedEngine({ data: remainsFor(server, 1.25) });
    expect(await step(again, 150, { requestKey: 'k' })).toEqual(keyed);
    expect((await again.call('events.read', { world, limit: cursor })).events).toEqual(events);
    expectOneStory([...keyed, ...(await step(again, 2000))], 400);
  });

  it('comes to the same world after a second crash, and after a second upgrade', async () => {
    const { server } = await march();
    const seen = await step(server, 150);
    const second = await storedEngine({ data: remainsFor(server, 1.25) });
    seen.push(...(await step(second, 30)));
    expect(await (await second.afterCrash()).hash(world)).toBe(await second.hash(world));
    const third = await storedEngine({ data: remainsFor(second, 0.7) });
    seen.push(...(await step(third, 2000)));
    expect(seen.filter(({ type }) => type === 'recomputed')).toHaveLength(2);
    expectOneStory(seen, 400);
  });

  it.each([0.7, 1.4])('keeps the answers to minds, and asks anew what is open, at pace %s', async (pace) => {
    const server = await storedEngine();
    const call = (method, params) => server.call(method, { world, ...params });
    await server.call('map.load', { name: 'plain', rows: openRows(40, 8) });
    await call('world.create', { map: 'plain' });
    await call('minds.define', { minds: [HAULER] });
    await call('agents.spawn', { agents: [{ id: 1, at: [4, 4], speed: 3, mind: 'hauler' }] });
    const [load] = await step(server, 400);
    await call('minds.answer', { answers: [{ request: load.request }] });
    const [unload] = await step(server, 400);
    const again = await storedEngine({ data: remainsFor(server, pace) });
    const [, withdrawn, asked, ...rest] = await step(again, 0);
    expect([withdrawn, asked, rest]).toMatchObject([
      { type: 'actionCancelled', agent: 1, request: unload.request },
      { type: 'action', agent: 1, action: 'unload' },
      [],
    ]);
    expect(asked.request).toBeGreaterThan(unload.request);
    expect(await again.call('minds.answer', { world, answers: [{ request: asked.request }] })).toEqual({ errors: [] });
  });

  it('says nothing after a clean stop', async () => {
    const { server } = await march();
    await step(server, 150);
    await server.engine.stop();
    const again = await storedEngine({ data: remainsFor({ remains: () => server.data }, 1) });
    expect([await step(again, 0), again.logged]).toEqual([[], []]);
  });
});

describe('a journal of the first revision', () => {
  it('never gives a seq again, though the replay raises fewer events, and says that its events are not exact', async () => {
    const { server, call } = await march({ clock: 'realtime' });
    await step(server, 200);
    const { cursor } = await call('events.read');
    let again = await storedEngine({ data: remainsFor(server, 0.5, 1) });
    for (const _ of range(2)) {
      const { events, missed, cursor: next } = await again.call('events.read', { world, after: cursor });
      expect([events, missed]).toMatchObject([[{ type: 'recomputed', seq: next, exactEvents: false }], 0]);
      const all = (await again.call('events.read', { world })).events;
      expect(all.map(({ seq }) => seq)).toEqual([...range(all.length - 1).map((index) => index + 1), next]);
      expect(all.length).toBeLessThan(cursor);
      const { subscription } = await again.call('subscribe', {
        world,
        after: 3,
        push: false,
        agents: false,
        events: 'all',
      });
      expect((await again.call('frames.pull', { subscription })).events).toEqual(all.slice(3));
      again = await again.afterStop();
    }
  });

  it('takes an input whose number began again after an order, as that revision did', async () => {
    const { server, call } = await march();
    await call('avatars.input', { inputs: [{ agent: 0, number: 41, direction: [1, 0] }] });
    await call('orders.submit', { orders: [move([0], [50, 10])] });
    await call('avatars.input', { inputs: [{ agent: 0, number: 1, direction: [1, 0] }] });
    const again = await storedEngine({ data: remainsFor(server, 1, 1) });
    const { agents } = await again.call('agents.get', { world, ids: [0], detail: true });
    expect(agents).toMatchObject([{ input: 1, order: null }]);
  });

  it('ends every order once where the movement is as it was', async () => {
    const { server } = await march();
    const seen = await step(server, 200);
    const again = await storedEngine({ data: remainsFor(server, 1, 1) });
    const ends = endsIn([...seen, ...(await step(again, 2000))]);
    expect([ends.length, new Set(ends).size]).toEqual([400, 400]);
  });
});
