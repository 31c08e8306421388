import { expect, it, onTestFinished } from 'vitest';
import { Directory } from '../../src/server/cluster/directory.js';
import { Janitor } from '../../src/server/cluster/janitor.js';
import { Link } from '../../src/server/cluster/link.js';
import { openResources } from '../../src/server/cluster/resources.js';
import { describeCluster, startCluster, surely } from '../support/cluster.js';
import { Game } from '../support/cluster-game.js';

describeCluster('the janitor', () => {
  it('removes what a crash left half made once two rounds have found it, and nothing that a world needs', async () => {
    const { nats, nodes, ownerOf } = await startCluster({ names: ['a', 'b'], leaseSeconds: 2 });
    const game = await new Game(nodes[1], ['zone']).setUp();
    await surely(nodes[1], 'world.migrate', { world: 'zone', node: 'a' });
    await game.turn('zone', 1);

    const link = await Link.open({ nats: nats.url, cluster: 'marchfield' }, 'janitor');
    onTestFinished(() => link.close());
    const resources = await openResources(link, 1);
    const { objects, client, streams, names } = resources;
    const directory = new Directory(resources);
    await directory.follow();
    await objects.putBlob({ name: 'stray' }, Buffer.from('snapshot'));
    const strays = [
      [names.journal, 'marchfield.journal.stray'],
      [`OBJ_${names.objects}`, `$O.${names.objects}.C.unfinished`],
    ];
    for (const [, subject] of strays) await client.publish(subject, 'bytes');
    const remaining = async () => [
      (await objects.list()).filter(({ name }) => name === 'stray').length,
      ...(await Promise.all(
        strays.map(
          async ([stream, subject]) =>
            (await streams.info(stream, { subjects_filter: subject })).state.subjects?.[subject] ?? 0,
        ),
      )),
    ];

    const janitor = new Janitor({ resources, directory });
    await janitor.sweep();
    expect(await remaining()).toEqual([1, 1, 1]);
    await janitor.sweep();
    expect(await remaining()).toEqual([0, 0, 0]);

    (await ownerOf('zone')).signal('SIGKILL');
    await game.turn('zone', 2);
    await game.check();
  });
});
