// A step or a transfer that is half done when its world changes hands, or ends.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Kvm } from '@nats-io/kv';
import { expect, it, onTestFinished, vi } from 'vitest';
import { markOf } from '../../src/cluster/storage/journal-stream.js';
import { Broadcasts } from '../../src/cluster/streams/broadcasts.js';
import { LIMITS } from '../../src/core/limits.js';
import { describeCluster, eventually, startCluster, surely } from '../support/cluster/cluster.js';
import { joinInside } from '../support/cluster/inside.js';
import { openRows, range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';

const TRANSFER = { world: 'a', toWorld: 'b', agents: [{ id: 1, at: [5, 5] }], requestKey: 'transfer' };

/** Each world is on the node of its name, and `a` has agent 1. Calls go through `c`. */
async function begin(settings, flags = []) {
  const file = join(temporaryFolder(), 'config.json');
  writeFileSync(file, JSON.stringify(settings));
  const { nats, nodes } = await startCluster({ leaseSeconds: 3, flags: ['--config', file, ...flags] });
  const call = (method, params) => surely(nodes[2], method, params);
  await call('map.load', { name: 'yard', rows: openRows(100, 100) });
  for (const world of ['a', 'b', 'c']) {
    await call('world.create', { world, map: 'yard' });
    await call('world.migrate', { world, node: world });
  }
  await call('agents.spawn', { world: 'a', agents: [{ id: 1, at: [5, 5] }] });
  const connection = await nats.connect();
  return {
    nats,
    nodes,
    connection,
    call,
    worldsWithAgent: async (worlds) => {
      const reads = await Promise.all(worlds.map((world) => call('agents.get', { world, ids: [1] })));
      return worlds.filter((_, index) => reads[index].agents.length > 0);
    },
    /** So that the longest step outlasts the test. */
    async crowd(world) {
      const agents = range(5000).map((index) => ({ id: 10 + index, at: [10 + (index % 80), 10 + index / 80] }));
      await call('agents.spawn', { world, agents });
      const points = [
        [5, 50],
        [95, 50],
      ];
      await call('orders.submit', { world, orders: [{ type: 'patrol', agents: agents.map(({ id }) => id), points }] });
    },
    async whenAskedToTakeIn(node, act) {
      const callback = (_, { data }) => Buffer.from(data).includes('arrive') && act();
      connection.subscribe(`marchfield.peer.${(await node.call('hello')).node}`, { callback });
      await connection.flush();
    },
  };
}

describeCluster('a call that is half done', () => {
  it('is not acknowledged, nor refused for good, by a node that stops', async () => {
    // The node keeps its lease while its worker ends, which is time enough to answer.
    const { nodes, call, crowd, whenAskedToTakeIn, worldsWithAgent } = await begin({ stopSeconds: 0 }, [
      '--workers',
      '1',
    ]);
    const [, b, c] = nodes;
    await crowd('b');
    await whenAskedToTakeIn(b, () => b.signal('SIGTERM'));
    const step = c.call('world.step', { world: 'b', ticks: LIMITS.stepTicks }).catch(({ code }) => code);
    await eventually(async () => expect((await c.call('cluster.status')).worlds[1].tick).toBeGreaterThan(0));
    expect(await surely(nodes[0], 'agents.transfer', TRANSFER)).toEqual({ errors: [] });
    expect(await worldsWithAgent(['a', 'b'])).toEqual(['b']);
    expect(await step).toBe('unavailable');
    expect(await call('agents.transfer', TRANSFER)).toEqual({ errors: [] });
  });

  it('is in no snapshot while the next owner finishes it, if it is a step with a key', async () => {
    const { nodes, connection, crowd } = await begin({ snapshotSeconds: 1 });
    const records = await new Kvm(connection).open('marchfield-records');
    const record = async () => (await records.get('world.a')).json();
    const { id, epoch } = await record();
    await crowd('a');
    let latest = { epoch: 0, number: 0, isInStep: false };
    connection.subscribe(`marchfield.journal.${id}`, {
      callback(_, { headers, data }) {
        latest = { ...markOf(headers), isInStep: latest.isInStep || Buffer.from(data).includes('stepBegun') };
      },
    });
    await connection.flush();
    nodes[0].call('world.step', { world: 'a', ticks: LIMITS.stepTicks, requestKey: 'step' }).catch(() => {});
    await eventually(() => expect(latest.isInStep).toBe(true));
    nodes[0].signal('SIGKILL');
    // Its ticks are marked each second, which is also how often a snapshot is due.
    await eventually(() => expect(latest.epoch > epoch && latest.number >= 5).toBe(true));
    expect((await record()).info.tick).toBe(0);
  });

  it('is in no snapshot before the next owner takes it up, if it is a departure', async () => {
    const { nats, nodes, call, whenAskedToTakeIn, worldsWithAgent } = await begin({});
    const heir = await joinInside(nats, 'heir', { capacity: 1_000_000 });
    // A snapshot falls due after the replay, while the world's streams are taken up.
    const { store } = heir.context;
    const snapshots = [];
    const spy = vi.spyOn(Broadcasts.prototype, 'resume').mockImplementation(async ({ hosted }) => {
      await store.checkpointers.get(heir.hosted(hosted.name)).saveLast();
      snapshots.push(store.snapshotCounts.written);
    });
    onTestFinished(() => spy.mockRestore());
    await whenAskedToTakeIn(nodes[1], () => nodes[0].signal('SIGKILL'));
    expect(await call('agents.transfer', TRANSFER)).toEqual({ errors: [] });
    expect(await worldsWithAgent(['a', 'b'])).toEqual(['b']);
    expect(snapshots).toEqual([0]);
  });

  it('leaves an agent in one world, if it has gone on and the world between is destroyed', async () => {
    const { nodes, call, whenAskedToTakeIn, worldsWithAgent } = await begin({});
    await whenAskedToTakeIn(nodes[1], () => nodes[0].signal('SIGKILL'));
    const first = surely(nodes[1], 'agents.transfer', TRANSFER).catch(({ code }) => code);
    await eventually(async () => expect(await worldsWithAgent(['b'])).toEqual(['b']));
    await call('agents.transfer', { ...TRANSFER, world: 'b', toWorld: 'c' });
    await call('world.destroy', { world: 'b' });
    expect(await worldsWithAgent(['a', 'c'])).toEqual(['c']);
    expect(await first).toEqual({ errors: [] });
  });
});
