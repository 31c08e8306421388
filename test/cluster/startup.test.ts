// A config's startup calls take effect whole or not at all.
import { expect, it } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import {
  configured,
  describeCluster,
  eventually,
  launchNode,
  refusalOf,
  startCluster,
  surely,
} from '../support/cluster/cluster.js';
import { openRows, range } from '../support/oracle.js';

const world = 'zone';
const startup = (width, ...more) =>
  configured({
    startup: [
      { method: 'map.load', params: { name: 'yard', rows: openRows(width, 100) } },
      { method: 'world.create', params: { world, map: 'yard' } },
      ...more,
    ],
  });
const spawn = (...ids) => ({
  method: 'agents.spawn',
  params: { world, agents: ids.map((id) => ({ id, at: [2 + (id % 80), 2 + id / 80] })) },
});
const idsIn = async (node) => (await surely(node, 'agents.get', { world })).agents.map(({ id }) => id);

describeCluster('the startup calls of a node', () => {
  it('leave nothing behind when one fails, and run whole once it is corrected', async () => {
    const { nats, nodes, add } = await startCluster({ names: ['a'] });
    expect(await refusalOf(nats.url, startup(20, spawn(1, 1)))).toMatch(/startup\[2\] \(agents.spawn\) failed/);
    expect((await nodes[0].call('map.list')).maps).toEqual([]);
    await add('b', startup(30, spawn(1, 2)));
    expect(await idsIn(nodes[0])).toEqual([1, 2]);
  });

  it('keep clients out while they are half done, and run again if the node dies then', async () => {
    const { nats, nodes, add } = await startCluster({ names: ['a'] });
    const [a] = nodes;
    await a.call('cluster.drain', { node: 'a' });
    const points = [
      [5, 90],
      [95, 90],
    ];
    const endless = [
      spawn(...range(5000)),
      { method: 'orders.submit', params: { world, orders: [{ type: 'patrol', agents: range(5000), points }] } },
      { method: 'world.step', params: { world, ticks: LIMITS.stepTicks } },
    ];
    const dying = launchNode(nats.url, 'b', startup(100, ...endless));
    await eventually(async () => expect((await a.call('world.list')).worlds[0].tick).toBeGreaterThan(0));
    dying.child.kill('SIGKILL');
    await expect(a.call('agents.spawn', spawn(9000).params)).rejects.toThrow(/^unavailable: the startup calls/);
    await add('c', startup(100, spawn(1, 2)));
    expect(await idsIn(a)).toEqual([1, 2]);
  });

  it('run once when several nodes have them, and spare a finished world when a later startup fails', async () => {
    const { nats, nodes } = await startCluster({ flags: startup(20, spawn(1, 2)) });
    await nodes[0].call('agents.spawn', spawn(3).params);
    await refusalOf(nats.url, startup(20, { method: 'world.create', params: { world: 'more', map: 'nowhere' } }));
    expect(await idsIn(nodes[1])).toEqual([1, 2, 3]);
  });
});
