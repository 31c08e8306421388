// NATS loses what it had not synced. Each stream is a folder of its own, and may fall back to another moment.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fallbacksAmong, SYNCED_AFTER_MILLISECONDS } from '../../src/cluster/storage/snapshot-retention.js';
import { configured, describeCluster, eventually, startCluster, surely } from '../support/cluster/cluster.js';
import { Game } from '../support/cluster/game.js';
import { joinInside } from '../support/cluster/inside.js';
import { openStore } from '../support/cluster/store.js';
import { openRows, range } from '../support/oracle.js';
import { temporaryFolder } from '../support/process.js';

const STREAMS = { records: 'KV_marchfield-records', objects: 'OBJ_marchfield-objects', journal: 'marchfield-journal' };
const hashesOf = (node, worlds) => Promise.all(worlds.map((world) => surely(node, 'world.hash', { world })));

async function begin(worlds, names = ['a']) {
  const cluster = await startCluster({ names, leaseSeconds: 3, flags: configured({ snapshotSeconds: 1 }) });
  const game = await new Game(cluster.nodes[0], worlds).setUp();
  const store = await openStore(cluster.nats);
  let turns = 0;
  const playToSnapshot = async () => {
    for (const world of worlds) await game.turn(world, ++turns);
    for (const [index, { tick }] of (await hashesOf(cluster.nodes[0], worlds)).entries())
      await eventually(async () => expect((await store.recordOf(worlds[index])).info.tick).toBe(tick));
  };
  return { ...cluster, game, store, playToSnapshot };
}

/** Notes what is on the disk now. The function cuts the power, and so takes the named streams back to that. */
async function sync(nats) {
  const [live, synced] = [join(nats.folder, 'jetstream/$G/streams'), temporaryFolder()];
  await nats.stop('SIGTERM');
  cpSync(live, synced, { recursive: true });
  await nats.start();
  return async (lost) => {
    await nats.stop();
    for (const stream of lost.map((name) => STREAMS[name])) {
      rmSync(join(live, stream), { recursive: true });
      cpSync(join(synced, stream), join(live, stream), { recursive: true });
    }
    await nats.start();
  };
}

describeCluster('a power loss under NATS', () => {
  it.each([[['objects']], [['records']], [['records', 'objects']], [['journal']], [['journal', 'records']]])(
    'loses no world when the latest writes to %j go, and all worlds come back as of one moment',
    async (lost) => {
      const worlds = ['one', 'two'];
      const { nats, nodes, game, add, playToSnapshot } = await begin(worlds);
      await playToSnapshot();
      const before = await hashesOf(nodes[0], worlds);
      const cutPower = await sync(nats);
      await game.call('agents.transfer', { world: 'one', toWorld: 'two', agents: [{ id: 1, at: [30, 30] }] });
      for (const _ of range(2)) await playToSnapshot();
      const after = await hashesOf(nodes[0], worlds);
      nodes[0].signal('SIGKILL');
      await cutPower(lost);
      const heir = await add('b');
      expect(await hashesOf(heir, worlds)).toEqual(lost.includes('journal') ? before : after);

      for (const world of worlds) await surely(heir, 'world.step', { world, requestKey: 'later' });
      const later = await hashesOf(heir, worlds);
      heir.signal('SIGKILL');
      expect(await hashesOf(await add('c'), worlds)).toEqual(later);
    },
  );

  it('takes back a quiet world whose owner has lived through it', async () => {
    const { nats, nodes, game } = await begin(['zone']);
    const before = await hashesOf(nodes[0], ['zone']);
    const cutPower = await sync(nats);
    await game.turn('zone', 1);
    await cutPower(['journal']);
    expect(await hashesOf(nodes[0], ['zone'])).toEqual(before);
  });
});

describeCluster('a damaged object', () => {
  it.each([
    ['has no chunks', (store, object) => store.loseChunks(object)],
    [
      'has other bytes',
      async (store, object) => {
        await store.loseChunks(object);
        await store.client.publish(await store.chunksOf(object), 'noise');
      },
    ],
    ['is no snapshot', (store, name) => store.objects.putBlob({ name }, Buffer.from('noise'))],
  ])('costs nothing if it is the latest snapshot and %s', async (_, damage) => {
    const { nodes, game, store, playToSnapshot, ownerOf } = await begin(['zone'], ['a', 'b']);
    for (const _ of range(3)) await playToSnapshot();
    await store.sweep();
    await damage(store, (await store.recordOf('zone')).snapshot.object);
    await surely(nodes[0], 'world.migrate', { world: 'zone' });
    await game.check();
    expect((await ownerOf('zone')).process.stderr).toContain('restored from an earlier snapshot');
  });

  it('holds up no other world and no drain when a world has no snapshot left, and that world can be destroyed', async () => {
    // More than a node restores at once.
    const lost = range(9).map((index) => `lost ${index}`);
    const { nodes, game, store, add } = await begin(['zone']);
    for (const world of lost) await game.call('world.create', { world, map: 'yard' });
    await game.call('world.create', { world: 'zzz', map: 'yard' });
    const hashes = await hashesOf(nodes[0], ['zone', 'zzz']);
    for (const world of lost) await store.loseSnapshots(world);
    nodes[0].signal('SIGKILL');
    const heir = await add('b');
    // It is sent before anyone knows that the world is lost.
    expect(await heir.call('world.destroy', { world: lost.pop() })).toEqual({});
    expect(await hashesOf(heir, ['zone', 'zzz'])).toEqual(hashes);
    await add('c');
    await surely(heir, 'cluster.drain', { node: 'b' });
    const { worlds } = await heir.call('cluster.status');
    expect(worlds.slice(0, lost.length)).toMatchObject(
      lost.map((world) => ({ world, state: 'failed', fault: expect.stringMatching(/0 of the 1 chunks/) })),
    );
    for (const world of lost) await heir.call('world.destroy', { world });
    expect((await heir.call('world.list')).worlds.map(({ world }) => world)).toEqual(['zone', 'zzz']);
  });

  it('is mended by loading the map again, if it is a map, and holds up no other', async () => {
    const { nodes, game, store, add } = await begin(['zone']);
    const hashes = await hashesOf(nodes[0], ['zone']);
    for (const prefix of ['map-', 'info-']) await store.loseChunks((await store.objectNames(prefix))[0]);
    await game.call('map.load', { name: 'other', rows: openRows(8, 8) });
    nodes[0].signal('SIGKILL');
    const heir = await add('b');
    await expect(heir.call('world.hash', { world: 'zone' })).rejects.toThrow(/cannot be restored.*chunks/);
    expect((await heir.call('map.list')).maps.map(({ name }) => name)).toEqual(['other']);
    await heir.call('map.load', { name: 'yard', rows: openRows(60, 60) });
    expect(await hashesOf(heir, ['zone'])).toEqual(hashes);
  });
});

describeCluster('a node that is stopping', () => {
  it('does not mark a world as failed whose map it will no longer load', async () => {
    const { nats, nodes, store } = await begin(['zone']);
    const { epoch } = await store.recordOf('zone');
    const stopping = await joinInside(nats, 'b');
    stopping.context.loader.stopLoads();
    nodes[0].signal('SIGKILL');
    await eventually(async () => expect((await store.recordOf('zone')).epoch).toBeGreaterThan(epoch + 1));
    expect((await store.recordOf('zone')).fault).toBeUndefined();
  });
});

describeCluster('the snapshots to fall back on', () => {
  it('go, with their part of the journal, once a later one has been synced', async () => {
    const { nodes, game, store, playToSnapshot } = await begin(['zone'], ['a', 'b']);
    for (const _ of range(3)) await playToSnapshot();
    await eventually(async () => expect(await store.objectNames('world-')).toHaveLength(3));
    const aged = (snapshot) => ({ ...snapshot, storedAt: snapshot.storedAt - SYNCED_AFTER_MILLISECONDS });
    const age = (record) => ({ ...record, earlier: record.earlier.map(aged) });
    const { earlier } = await store.directory.change('world', 'zone', () => true, age);
    await playToSnapshot();
    await eventually(async () => {
      expect(await store.objectNames('world-')).not.toContain(earlier[0].object);
      expect((await store.streams.info(store.names.journal)).state.first_seq).toBe(earlier[1].sequence);
    });
    const record = await store.recordOf('zone');
    for (const { object } of [record.snapshot, record.earlier[1]]) await store.loseChunks(object);
    await surely(nodes[0], 'world.migrate', { world: 'zone' });
    await game.check();
  });
});

describe('the choice of snapshots to keep', () => {
  it.each([1, 10, 61, 170, 200, 1000])(
    'leaves a synced one in every record of the last two minutes, with one every %i s',
    (seconds) => {
      const records = [{ at: -Infinity, snapshots: [{ storedAt: 0 }] }];
      for (let now = 200_000; records.length < 700; now += 1000 * seconds) {
        const snapshots = [...fallbacksAmong(records.at(-1).snapshots, now), { storedAt: now }];
        records.push({ at: now, snapshots });
        const syncedAt = now - 120_000;
        const isSafe = (snapshot) => snapshot.storedAt <= syncedAt && snapshots.includes(snapshot);
        const possible = records.slice(records.findLastIndex(({ at }) => at <= syncedAt));
        expect(possible.every((record) => record.snapshots.some(isSafe))).toBe(true);
        expect(snapshots.length).toBeLessThanOrEqual(3);
      }
    },
  );
});
