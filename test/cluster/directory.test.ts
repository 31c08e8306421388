import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Directory } from '../../src/cluster/storage/directory.js';
import { describeCluster, Nats } from '../support/cluster/cluster.js';
import { openStore } from '../support/cluster/store.js';
import { range } from '../support/oracle.js';

describeCluster("a node's copy of the records", () => {
  it('becomes whole though a lease is renewed while it is read', async () => {
    const nats = await new Nats().start();
    const [writer, reader] = [await openStore(nats), await openStore(nats)];
    await writer.directory.create('map', 'yard', { digest: 'any' });
    let isRenewing = true;
    const renewing = (async () => {
      for (; isRenewing; await sleep(2)) await writer.records.put('node.a', '{}');
    })();
    for (const _ of range(40)) {
      const directory = new Directory(reader);
      await directory.follow();
      await directory.catchUp();
      expect(directory.find('map', 'yard')).toEqual({ digest: 'any' });
      directory.stop();
    }
    isRenewing = false;
    await renewing;
  });
});
