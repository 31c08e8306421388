// The fixture is every message of a cluster's four streams, as a node of release 0.1.0 left them when it was killed, and
// what that node had answered. Both worlds have a snapshot, and calls in the journal after it.
import { readFileSync } from 'node:fs';
import { headers } from '@nats-io/transport-node';
import { expect, it } from 'vitest';
import { configured, describeCluster, eventually, Nats, startCluster, surely } from '../support/cluster/cluster.js';
import { openStore } from '../support/cluster/store.js';

const { streams, reads, keyed } = JSON.parse(
  readFileSync(new URL('./fixtures/cluster-1.json', import.meta.url), 'utf8'),
);

async function refill({ client, names }) {
  for (const [stream, messages] of Object.entries(streams)) {
    let last = 0;
    for (const { seq, subject, header, data } of messages) {
      // The records name the journal's messages by their sequences.
      while (stream === names.journal && last < seq - 1) last = (await client.publish('marchfield.journal.purged')).seq;
      const given = headers();
      for (const [name, value] of Object.entries(header)) given.set(name, value);
      last = (await client.publish(subject, Buffer.from(data, 'base64'), { headers: given })).seq;
    }
  }
}

describeCluster('a cluster that release 0.1.0 stored', () => {
  it('opens with every world, map, request key and published stream, and can then fall back on its snapshots', async () => {
    const nats = await new Nats().start();
    const store = await openStore(nats);
    await refill(store);
    const frames = [];
    (await nats.connect()).subscribe('marchfield.frames.all', { callback: (_, frame) => frames.push(frame) });
    // The map must not count as edited, or its worlds would keep the nodes from starting.
    const flags = configured({ startup: [{ method: 'map.load', params: keyed[0].params }] });
    const [node] = (await startCluster({ nats, names: ['a', 'b'], flags })).nodes;
    const expectAsStored = async () => {
      for (const { method, params, result } of [...keyed, ...reads])
        expect(await surely(node, method, params)).toMatchObject(result);
    };
    await expectAsStored();
    await eventually(() => expect(frames.length).toBeGreaterThan(0));
    expect(await store.objectNames('ground-')).toHaveLength(1);

    await surely(node, 'world.migrate', { world: 'zone' });
    const { snapshot, earlier } = await store.recordOf('zone');
    expect(Object.keys(earlier[0]).sort()).toEqual(['object', 'sequence']);
    await store.sweep();
    await store.loseChunks(snapshot.object);
    await surely(node, 'world.migrate', { world: 'zone' });
    await expectAsStored();
    expect(await store.objectNames('ground-')).toHaveLength(1);
  });
});
