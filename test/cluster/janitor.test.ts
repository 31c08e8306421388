import { expect, it } from 'vitest';
import { Janitor } from '../../src/cluster/storage/janitor.js';
import { describeCluster, startCluster, surely } from '../support/cluster/cluster.js';
import { Game } from '../support/cluster/game.js';
import { openStore } from '../support/cluster/store.js';

describeCluster('the janitor', () => {
  it('removes what a crash left half made once two rounds have found it, and nothing that a world needs', async () => {
    const { nats, nodes, ownerOf } = await startCluster({ names: ['a', 'b'], leaseSeconds: 2 });
    const game = await new Game(nodes[1], ['zone']).setUp();
    await surely(nodes[1], 'world.migrate', { world: 'zone', node: 'a' });
    await game.turn('zone', 1);

    const { directory, ...resources } = await openStore(nats);
    const { objects, client, streams, names } = resources;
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
