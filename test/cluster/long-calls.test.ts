// Calls that are decoded, sent and answered in time slices, and a client that outlasts its node.
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/index.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { LONG } from '../../src/protocol/long-values.js';
import { describeCluster, startCluster, startNode, surely } from '../support/cluster/cluster.js';
import { openRows, range } from '../support/oracle.js';

const COUNT = LONG.items + 10_000;
/** Fractions, which make the calls longer than `LONG.bytes`. */
const agents = range(COUNT).map((id) => ({ id, at: [1.1 + (id % 190), 1.1 + Math.floor(id / 190)], speed: 1.1 }));

async function openWorlds(node, owners) {
  await node.call('map.load', { name: 'yard', rows: openRows(200, 200) });
  for (const [world, owner] of Object.entries(owners)) {
    await node.call('world.create', { world, map: 'yard' });
    await node.call('world.migrate', { world, node: owner });
  }
}

describeCluster('long calls in a cluster', () => {
  it('keep their order by every way in, and a long transfer outlasts both its owners', async () => {
    const { nats, nodes } = await startCluster({ leaseSeconds: 5 });
    const [a, b, c] = nodes;
    await openWorlds(a, { one: 'b', two: 'c' });
    const [spawned, { agents: count }] = await Promise.all([
      a.call('agents.spawn', { world: 'one', agents }),
      a.call('world.stats', { world: 'one' }),
    ]);
    expect([spawned.errors, count]).toEqual([[], COUNT]);

    const post = (method, params) =>
      fetch(`http://127.0.0.1:${a.addresses.http.port}/rpc/${method}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(params),
      }).then((response) => response.json());
    const refused = await post('agents.spawn', { world: 'one', agents });
    expect(refused.errors).toHaveLength(COUNT);

    const connection = await nats.connect();
    const ask = (method, body) => connection.request(`marchfield.world.one.${method}`, body, { timeout: 60_000 });
    const few = { ids: range(100) };
    const got = await a.call('agents.get', { world: 'one', ...few });
    expect((await ask('agents.get', JSON.stringify(few))).json()).toEqual({ result: got });
    expect(decode(Buffer.from((await ask('agents.get', encode(few))).data))).toEqual({ result: got });

    const items = agents.map(({ id, at }) => ({ id, at, keepOrders: id === 7 }));
    const transfer = { world: 'one', toWorld: 'two', agents: items, requestKey: 'transfer' };
    await expect(a.call('agents.transfer', { ...transfer, agents: items.with(-1, { id: -1 }) })).rejects.toThrow(
      `agents[${COUNT - 1}].id`,
    );
    const moved = await a.call('agents.transfer', transfer);
    expect([moved.errors, moved.orders.length]).toEqual([[], COUNT]);
    const hashes = () => Promise.all(['one', 'two'].map((world) => surely(a, 'world.hash', { world })));
    const before = await hashes();
    for (const node of [b, c]) node.signal('SIGKILL');
    expect(await hashes()).toEqual(before);
    expect(await surely(a, 'agents.transfer', transfer)).toEqual(moved);
    expect((await a.call('world.stats', { world: 'two' })).agents).toBe(COUNT);
  });

  it('a reconnecting client loses and repeats nothing when the node that has its world is killed', async () => {
    const { nats, nodes } = await startCluster({ leaseSeconds: 3, names: ['a', 'b'] });
    const [a, b] = nodes;
    await openWorlds(b, { one: 'a' });
    const client = await connect({ ...a.addresses.tcp, reconnectSeconds: 120 });
    onTestFinished(() => client.destroy());
    const world = 'one';
    await client.agents.spawn({ world, agents: agents.slice(0, 1) });
    const order = await client.order({ world, type: 'move', agents: [0], to: [9.5, 9.5] });
    const steps = range(400).map(() => client.world.step({ world }));
    await steps[20];
    a.signal('SIGKILL');
    await a.process.exited;
    await startNode(nats.url, 'a', ['--lease-seconds', '3', '--tcp', String(a.addresses.tcp.port)]);
    expect((await Promise.all(steps)).map(({ tick }) => tick)).toEqual(range(400).map((index) => index + 1));
    expect(await order.done).toMatchObject([{ outcome: 'arrived' }]);
  });
});
