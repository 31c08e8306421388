// What a cluster keeps in NATS, for a test that looks at it or damages it.
import { onTestFinished } from 'vitest';
import { NatsClient } from '../../../src/cluster/nats-client.js';
import { Directory } from '../../../src/cluster/storage/directory.js';
import { Janitor } from '../../../src/cluster/storage/janitor.js';
import { openResources } from '../../../src/cluster/storage/resources.js';

export async function openStore(nats) {
  const client = await NatsClient.open({ nats: nats.url, cluster: 'marchfield' }, 'test');
  onTestFinished(() => client.close());
  const resources = await openResources(client);
  const directory = new Directory(resources);
  await directory.follow();
  const { objects, streams, names } = resources;
  const janitor = new Janitor({ resources, directory });
  const chunksOf = async (object) => `$O.${names.objects}.C.${(await objects.info(object)).nuid}`;
  const loseChunks = async (object, options = {}) =>
    streams.purge(`OBJ_${names.objects}`, { filter: await chunksOf(object), ...options });
  const recordOf = async (world) => (await directory.read('world', world)).value;
  return {
    ...resources,
    directory,
    chunksOf,
    loseChunks,
    recordOf,
    objectNames: async (prefix) => (await objects.list()).flatMap(({ name }) => (name.startsWith(prefix) ? name : [])),
    /** Two rounds, which is what it takes for anything to be removed. */
    sweep: () => janitor.sweep().then(() => janitor.sweep()),
    async loseSnapshots(world) {
      const { earlier = [], snapshot } = await recordOf(world);
      for (const { object } of [...earlier, snapshot]) await loseChunks(object);
    },
  };
}
