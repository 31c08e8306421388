// A node whose simulation or settings are not those of the cluster that it joins.
import { jetstreamManager } from '@nats-io/jetstream';
import { expect, it, onTestFinished } from 'vitest';
import { SIMULATION_REVISION } from '../../src/sim/world/revision.js';
import {
  configured,
  describeCluster,
  Nats,
  refusalOf,
  startCluster,
  startNode,
  surely,
} from '../support/cluster/cluster.js';
import { Game } from '../support/cluster/game.js';
import { openStore } from '../support/cluster/store.js';
import { openRows } from '../support/oracle.js';

const tanks = (speed, more = {}) => configured({ profiles: { tank: { radius: 0.9, speed } }, ...more });

/** Keeps up the record of a node of another build. */
async function pretendNode(nats, version) {
  const { directory } = await openStore(nats);
  const record = { name: 'x', release: '9', version, leaseSeconds: 30, capacity: 1e9, agents: 0, state: 'up' };
  await directory.create('node', 'x-1', { ...record, busy: 0, memoryMegabytes: 0 });
  const same = (value) => value;
  const timer = setInterval(() => directory.change('node', 'x-1', Boolean, same).catch(() => {}), 200);
  onTestFinished(() => clearInterval(timer));
}

describeCluster('a node that differs from the running ones', () => {
  it('is refused for other profiles or another route budget, and not for the same in another order', async () => {
    const { nats, nodes, add } = await startCluster({ names: ['a'], leaseSeconds: 8, flags: tanks(4) });
    expect(await refusalOf(nats.url, tanks(5))).toMatch(/node a-\w+ differs in profiles\. .*--settings-version/);
    expect(await refusalOf(nats.url, tanks(4, { routeBudget: 7 }))).toMatch(/differs in routeBudget\./);
    await add('b', configured({ profiles: { tank: { speed: 4, radius: 0.9 } } }));
    expect((await nodes[0].call('cluster.status')).nodes).toHaveLength(2);
  });

  it('joins with a higher settings version, gets the new worlds, and keeps the old settings out', async () => {
    const { nats, nodes, add } = await startCluster({ names: ['a'], leaseSeconds: 8, flags: tanks(4) });
    const newer = await add('b', [...tanks(5), '--settings-version', '2', '--capacity', '1']);
    expect(newer.process.stderr).toContain('older settings');
    await nodes[0].call('map.load', { name: 'yard', rows: openRows(8, 8) });
    await nodes[0].call('world.create', { world: 'zone', map: 'yard' });
    expect(await nodes[0].call('cluster.status')).toMatchObject({
      nodes: [{ settingsVersion: 1 }, { settingsVersion: 2, worlds: 1 }],
    });
    expect(await refusalOf(nats.url, tanks(4))).toMatch(/node b-\w+ differs in profiles/);
  });

  it('joins once the nodes that it differs from have died', async () => {
    const { nodes, add } = await startCluster({ names: ['a'], leaseSeconds: 3, flags: tanks(4) });
    await new Game(nodes[0], ['zone']).setUp();
    const hash = await nodes[0].call('world.hash', { world: 'zone' });
    nodes[0].signal('SIGKILL');
    expect(await surely(await add('b', tanks(5)), 'world.hash', { world: 'zone' })).toEqual(hash);
  });

  it('is refused if its simulation is older', async () => {
    const nats = await new Nats().start();
    await pretendNode(nats, { revision: SIMULATION_REVISION + 1, settingsVersion: 1 });
    expect(await refusalOf(nats.url)).toContain(`node x-1 runs revision ${SIMULATION_REVISION + 1} of the simulation`);
  });

  it('joins nodes of the first release with a warning, and takes the new worlds', async () => {
    const nats = await new Nats().start();
    await pretendNode(nats, undefined);
    const node = await startNode(nats.url, 'a');
    expect(node.process.stderr).toMatch(/"revision":1,.*an older simulation/);
    await new Game(node, ['zone']).setUp();
    expect((await node.call('cluster.status')).nodes).toMatchObject([
      { revision: SIMULATION_REVISION, worlds: 1 },
      { revision: 1, worlds: 0 },
    ]);
  });
});

describeCluster('--nats-replicas on a cluster that exists', () => {
  it('gives every stream that many copies, so that it outlives the server that had the only one', async () => {
    const servers = await Nats.startThree();
    const start = (name, ...flags) => startNode(servers.map(({ url }) => url).join(), name, flags);
    const first = await start('a');
    const game = await new Game(first, ['zone']).setUp();
    const holder = await Nats.leaderOf(servers, 'marchfield-journal');
    game.play();
    await start('b', '--nats-replicas', '3');
    await game.progress();
    await game.check();
    const hash = await surely(first, 'world.hash', { world: 'zone' });

    const late = await start('c', '--nats-replicas', '1');
    expect(late.process.stderr).toContain('more copies than natsReplicas');
    const { streams } = await jetstreamManager(await servers[0].connect());
    const counts = (await streams.list().next()).map(({ config }) => [config.name, config.num_replicas]);
    expect(counts.filter(([name, count]) => name.includes('marchfield') && count === 3)).toHaveLength(4);
    await holder.stop();
    first.signal('SIGKILL');
    expect(await surely(late, 'world.hash', { world: 'zone' })).toEqual(hash);
  });

  it('stops the start if NATS has too few servers', async () => {
    const { nats } = await startCluster({ names: ['a'] });
    expect(await refusalOf(nats.url, ['--nats-replicas', '3'])).toMatch(/replicas/);
  });
});
