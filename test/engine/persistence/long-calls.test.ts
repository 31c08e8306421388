// A long call is decoded, checked, carried out and answered in time slices, and must act as if it were not.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../../src/client/connect.js';
import { LIMITS } from '../../../src/core/limits.js';
import { encode } from '../../../src/protocol/codec.js';
import { LONG } from '../../../src/protocol/long-values.js';
import { ask, engineContext, listen } from '../../server/harness.js';
import { openRows, range } from '../../support/oracle.js';
import { storedEngine } from '../../support/stored.js';

const ids = range(LONG.items + 100);
const agents = ids.map((id) => ({ id, at: [1.5 + ((id * 37) % 150), 1.5 + Math.floor(id / 150)] }));
const CALLS = [
  ['agents.spawn', { agents }],
  ['orders.submit', { orders: ids.map((id) => ({ type: 'hold', agents: [id] })) }],
  ['orders.submit', { orders: [{ type: 'wander', agents: ids, radius: 3 }] }],
  ['agents.transfer', { toWorld: 'b', agents: agents.map((agent) => ({ ...agent, keepOrders: true })) }],
  ['world.step', { ticks: 0 }],
].map(([method, params], index) => [method, { world: 'a', requestKey: `${index}`, ...params }]);

async function twoWorlds(options = {}) {
  const server = await storedEngine();
  await server.call('map.load', { name: 'yard', rows: openRows(160, 160) });
  for (const world of ['a', 'b']) await server.call('world.create', { world, map: 'yard', ...options });
  return server;
}

/** Each look at the clock finds it this much later, so a slice is a count of steps on any machine. */
function setClockStep(milliseconds) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => {
    now += milliseconds;
    return now;
  });
  onTestFinished(() => clock.mockRestore());
  return clock;
}

describe('a long call', () => {
  it('gives the same results and worlds however it is sliced, and once only across a crash', async () => {
    const runs = [];
    for (const milliseconds of [0, 0.3]) {
      const server = await twoWorlds();
      const clock = setClockStep(milliseconds);
      const results = await Promise.all(CALLS.map((call) => server.call(...call)));
      clock.mockRestore();
      runs.push({ server, results, hashes: [await server.hash('a'), await server.hash('b')] });
    }
    const [whole, sliced] = runs;
    expect(whole.results[3]).toMatchObject({ errors: [] });
    expect(whole.results[4].events).toHaveLength(ids.length);
    expect(encode(sliced.results).equals(Buffer.from(encode(whole.results)))).toBe(true);
    expect(sliced.hashes).toEqual(whole.hashes);

    const again = await sliced.server.afterCrash();
    expect([await again.hash('a'), await again.hash('b')]).toEqual(whole.hashes);
    for (const [index, call] of CALLS.entries())
      expect(JSON.stringify(await again.call(...call))).toBe(JSON.stringify(whole.results[index]));
    expect([await again.hash('a'), await again.hash('b')]).toEqual(whole.hashes);
  });

  it('lets another world answer at every stage, and changes nothing if its last item is wrong', async () => {
    const server = await twoWorlds();
    const before = await server.hash('a');
    setClockStep(1);
    let isAnswered = false;
    const refusal = server
      .call('agents.spawn', { world: 'a', agents: [...agents, { id: 1e6, at: [1, 2, 3] }] })
      .catch(({ message }) => message)
      .finally(() => {
        isAnswered = true;
      });
    let answers = 0;
    for (; !isAnswered; await nextTurn())
      answers += Number((await server.call('world.stats', { world: 'b' })).tick === 0);
    expect(await refusal).toContain(`agents[${agents.length}].at`);
    // A slice is 5 steps of 256 items, both for the schema and for the points.
    expect(answers).toBeGreaterThan(20);
    expect(await (await server.afterCrash()).hash('a')).toBe(before);
  });

  it('gets a layer for a new body when unused ones fill the map', async () => {
    const server = await twoWorlds();
    for (const step of range(LIMITS.layers - 1))
      await server.call('points.nearest', { world: 'b', points: [[80, 80]], radius: 1 + step / 2 });
    setClockStep(10);
    const giant = { id: 1e6, at: [80, 120], radius: 3, class: 'water' };
    const { errors } = await server.call('agents.spawn', { world: 'a', agents: [...agents.slice(0, 1000), giant] });
    expect(errors.map(({ index }) => index)).toEqual([1000]);
  });

  it('does not acknowledge a transfer that a stop has kept out of the journals', async () => {
    const server = await twoWorlds();
    const travellers = agents.slice(0, 3000);
    await server.call('agents.spawn', { world: 'a', agents: travellers });
    // With no slices, it is waiting for its batch to be deflated when the stop comes.
    setClockStep(0);
    const transfer = server.engine.call('agents.transfer', { world: 'a', toWorld: 'b', agents: travellers });
    const outcome = transfer.then(
      () => 'b',
      () => 'a',
    );
    const again = await server.afterStop();
    expect(await again.call('world.stats', { world: await outcome })).toMatchObject({ agents: travellers.length });
  });

  it('keeps its place among the calls of a socket, and comes by HTTP too', async () => {
    const { tcp, http } = await listen(await engineContext());
    const client = await connect(tcp);
    onTestFinished(() => client.destroy());
    const heavy = agents.map((agent) => ({ ...agent, radius: 0.3, speed: 2.5, sight: 7.5, heading: [0.5, 0.5] }));
    expect(encode(heavy).length).toBeGreaterThan(LONG.bytes);
    const [, , spawned, removed, , { results }] = await Promise.all([
      client.call('map.load', { name: 'yard', rows: openRows(160, 160) }),
      client.call('world.create', { world: 'a', map: 'yard' }),
      client.call('agents.spawn', { world: 'a', agents: heavy }),
      client.call('agents.remove', { world: 'a', ids: [5] }),
      client.call('world.create', { world: 'b', map: 'yard' }),
      client.call('avatars.input', {
        world: 'a',
        inputs: ids.map((agent) => ({ agent, number: 1, direction: [1, 0] })),
      }),
    ]);
    expect([spawned, removed]).toEqual([{ errors: [] }, { errors: [] }]);
    expect(results.map((result) => result?.agent)).toEqual(ids.map((id) => (id === 5 ? undefined : id)));

    const headers = { 'content-type': 'application/msgpack' };
    const { status } = await ask(http, {
      path: '/rpc/agents.spawn',
      headers,
      body: encode({ world: 'b', agents: heavy }),
    });
    expect(status).toBe(200);
    expect(await client.call('world.stats', { world: 'b' })).toMatchObject({ agents: heavy.length });
  });
});
