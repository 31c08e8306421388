// After each fault, every answer that was given and every hash is that of a server which nothing disturbed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeCluster, eventually, Nats, startCluster, startNode, surely } from '../support/cluster/cluster.js';
import { Game } from '../support/cluster/game.js';
import { range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';

/** Snapshots are frequent, so that faults meet them too. */
function flags() {
  const file = join(temporaryFolder(), 'config.json');
  writeFileSync(file, JSON.stringify({ snapshotSeconds: 1 }));
  return ['--config', file];
}

/** The game is connected to `c`. The worlds begin on the nodes of their names. */
async function begin(worlds = ['a', 'b', 'c'], options = {}) {
  const cluster = await startCluster({ leaseSeconds: 2, flags: flags(), ...options });
  const game = await new Game(cluster.nodes[2], worlds).setUp();
  for (const world of worlds) await surely(cluster.nodes[2], 'world.migrate', { world, node: world });
  return { ...cluster, game };
}

describeCluster('the faults of a cluster', () => {
  it('loses nothing when owners are killed under load', async () => {
    const { nodes, game, ownerOf } = await begin();
    const [a, b, c] = nodes;
    game.play();
    for (const victim of [a, b]) {
      await game.progress(100);
      victim.signal('SIGKILL');
      await victim.process.exited;
    }
    await game.progress();
    await game.check();
    for (const world of game.worlds) expect(await ownerOf(world, c)).toBe(c);
    expect(await (await c.get('/metrics')).text()).toMatch(/^marchfield_worlds_adopted_total [2-9]/m);
  });

  it('lets an owner that was frozen past its lease neither acknowledge nor journal, and takes it back', async () => {
    const { nodes, game, ownerOf } = await begin();
    const [a, , c] = nodes;
    const before = (await a.call('hello')).node;
    game.play();
    await game.progress();
    a.signal('SIGSTOP');
    // It finds this in its socket as it wakes, while it still believes that the world is its own.
    const stale = { world: 'a', ticks: 0, requestKey: 'stale' };
    const answer = a.call('world.step', stale);
    await eventually(async () => expect(await ownerOf('a', c)).not.toBe(a));
    await game.progress();
    await game.check();
    const { tick } = await surely(c, 'world.hash', { world: 'a' });
    a.signal('SIGCONT');

    expect((await answer).tick).toBe(tick);
    await a.process.printed(/the lease was lost/);
    await eventually(async () => expect((await a.get('/readyz')).status).toBe(200));
    expect((await a.call('hello')).node).not.toBe(before);
    await surely(c, 'world.migrate', { world: 'a', node: 'a' });
    await game.check(nodes);
  });

  it('goes on while a frozen owner wakes into the flood of calls that it was sent', async () => {
    const { nodes, game, ownerOf } = await begin();
    const [a, , c] = nodes;
    game.play();
    await game.progress();
    a.signal('SIGSTOP');
    await eventually(async () => expect(await ownerOf('a', c)).not.toBe(a));
    a.signal('SIGCONT');
    await game.progress(60);
    await game.check(nodes);
  });

  // The node that is frozen keeps the transfer at one stage, until the other is killed.
  it.each([
    ['the node that they leave', 'a', 'b'],
    ['the node that they go to', 'b', 'a'],
  ])('has each agent in exactly one world after a kill of %s', async (_, killed, frozen) => {
    const { nodes, game } = await begin(['a', 'b']);
    const [victim, other] = [killed, frozen].map((name) => nodes.find((node) => node.name === name));
    const carry = (world, toWorld, number) =>
      game.call('agents.transfer', {
        world,
        toWorld,
        agents: range(30).map((index) => ({ id: (11 * number + 3 * index) % 80, at: [2 + index, 20 + (number % 30)] })),
      });
    game.play([
      async (number) => {
        for (const [from, to] of [game.worlds, game.worlds.toReversed()])
          await carry(from, to, number + (from === 'a' ? 0 : 5));
        if (number % 4 === 0) for (const world of game.worlds) await game.turn(world, number);
      },
    ]);
    await game.progress();
    other.signal('SIGSTOP');
    await nodes[2].call('hello');
    victim.signal('SIGKILL');
    other.signal('SIGCONT');
    await game.progress();
    await game.check();
  });

  it('finishes a transfer whose departure is journalled and whose sender then dies', async () => {
    const { nats, nodes, game } = await begin(['a', 'b']);
    const connection = await nats.connect();
    const { node } = await nodes[1].call('hello');
    connection.subscribe(`marchfield.peer.${node}`, {
      callback: (_, { data }) => Buffer.from(data).includes('arrive') && nodes[0].signal('SIGKILL'),
    });
    await connection.flush();
    await game.turn('b', 6);
    await Promise.all([
      game.call('agents.transfer', {
        world: 'a',
        toWorld: 'b',
        agents: range(40).map((id) => ({ id, at: [2 + id, 9] })),
      }),
      nodes[0].process.exited,
    ]);
    await game.check();
    expect((await nodes[2].call('world.stats', { world: 'b' })).agents).toBe(80);
  });

  it('lets two worlds on two nodes send agents to each other at once', async () => {
    const [a, b] = (await begin(['a', 'b'], { leaseSeconds: 30 })).nodes;
    const send = async (node, world, toWorld, first) => {
      for (const id of range(40).map((index) => first + index))
        expect(await node.call('agents.transfer', { world, toWorld, agents: [{ id, at: [30, 30] }] })).toEqual({
          errors: [],
        });
    };
    await Promise.all([send(a, 'a', 'b', 0), send(b, 'b', 'a', 40)]);
    expect((await b.call('agents.get', { world: 'b' })).agents.map(({ id }) => id)).toEqual(range(40));
  });

  it.each(['SIGTERM', 'SIGKILL'])(
    'says that NATS is unreachable after its %s, and goes on when it is back',
    async (signal) => {
      const { nats, nodes, game } = await begin();
      game.play();
      await game.progress();
      await nats.stop(signal);
      for (const node of nodes) {
        await node.process.printed(/NATS is unreachable/);
        await expect(node.call('world.hash', { world: 'a' })).rejects.toThrow(/NATS at 127.0.0.1:\d+ is unreachable/);
        expect((await node.get('/readyz')).status).toBe(503);
      }
      await nats.start();
      await game.progress();
      nodes[0].signal('SIGKILL');
      await game.progress();
      await game.check();
    },
  );

  it('brings every world back after all nodes have died', async () => {
    const { nodes, game, add } = await begin();
    game.play();
    await game.progress();
    await game.check();
    const hashes = await Promise.all(game.worlds.map((world) => surely(nodes[2], 'world.hash', { world })));
    for (const node of nodes) node.signal('SIGKILL');
    const fresh = await add('d');
    expect(await Promise.all(game.worlds.map((world) => surely(fresh, 'world.hash', { world })))).toEqual(hashes);
  });

  it('outlives one NATS server of three', async () => {
    const servers = await Nats.startThree();
    const urls = servers.map(({ url }) => url).join();
    const start = (name) => startNode(urls, name, ['--nats-replicas', '3', ...flags()]);
    const nodes = [await start('a'), await start('b')];
    const game = await new Game(nodes[1], ['one', 'two']).setUp();
    game.play();
    await game.progress();
    await (await Nats.leaderOf(servers, 'marchfield-journal')).stop();
    await game.progress();
    nodes[0].signal('SIGKILL');
    await game.progress();
    await game.check();
  });
});
