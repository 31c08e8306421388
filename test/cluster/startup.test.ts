// A config's startup calls take effect whole or not at all.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
import { openStore } from '../support/cluster/store.js';
import { openRows, range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';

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

describeCluster('a startup map that a cluster has stored', () => {
  const LOAD = { method: 'map.load', params: { name: 'yard', file: 'yard.map' } };
  const CREATE = { method: 'world.create', params: { world, map: 'yard' } };
  const widthOn = async (node) => (await node.call('map.list')).maps[0].width;

  /** Node `a` has run the calls, with a map that is 20 cells wide. */
  async function begin(...calls) {
    const maps = temporaryFolder();
    const file = join(maps, LOAD.params.file);
    const write = (width) =>
      writeFileSync(file, `type octile\nheight 10\nwidth ${width}\nmap\n${openRows(width, 10).join('\n')}\n`);
    write(20);
    const flagsFor = (...startup) => configured({ maps, startup });
    const cluster = await startCluster({ names: [] });
    return { ...cluster, a: await cluster.add('a', flagsFor(...calls)), file, write, flagsFor };
  }

  it('is loaded anew for every node if its file or params are edited and it has no worlds', async () => {
    const { nats, a, add, file, write, flagsFor } = await begin(LOAD);
    writeFileSync(file, 'not a map');
    expect(await refusalOf(nats.url, flagsFor(LOAD))).toMatch(/startup\[0\] \(map.load\) failed: badMap/);
    expect(await widthOn(a)).toBe(20);

    write(30);
    await add('b', flagsFor(LOAD));
    expect(await widthOn(a)).toBe(30);

    await add('c', flagsFor({ ...LOAD, params: { ...LOAD.params, cellSize: 2 } }, CREATE));
    await a.call('world.migrate', { world, node: 'a' });
    expect(await a.call('agents.spawn', { world, agents: [{ id: 1, at: [55, 15] }] })).toEqual({ errors: [] });
  });

  it('stops the start if it is edited and has worlds, until they are carried over as the message says', async () => {
    const { nats, a, add, write, flagsFor } = await begin(LOAD, CREATE, spawn(1, 2));
    write(30);
    expect(await refusalOf(nats.url, flagsFor(LOAD, CREATE))).toMatch(/map "yard" have changed.*"zone".*remap/);
    expect(await widthOn(a)).toBe(20);

    const { data } = await a.call('world.snapshot', { world });
    await a.call('world.destroy', { world });
    await a.call('map.unload', { name: 'yard' });
    await a.call('map.load', LOAD.params);
    await a.call('world.restore', { world, data, remap: true });
    const b = await add('b', flagsFor(LOAD, CREATE));
    expect([await widthOn(b), await idsIn(b)]).toEqual([30, [1, 2]]);
  });

  it('lets a node start if its file is gone, or if NATS has damaged it', async () => {
    const { nats, add, file, flagsFor } = await begin(LOAD, CREATE);
    rmSync(file);
    const b = await add('b', flagsFor(LOAD, CREATE));
    expect(b.process.stderr).toMatch(/file is gone/);
    expect(await widthOn(b)).toBe(20);

    const store = await openStore(nats);
    await store.loseChunks((await store.objectNames('map-'))[0]);
    expect((await add('c', flagsFor(LOAD, CREATE))).process.stderr).toMatch(/a map cannot be read/);
  });
});
