// What a cluster keeps in JetStream. The first node makes it.
import { type JetStreamClient, type JetStreamManager, jetstream, jetstreamManager } from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import { type ObjectStore, Objm } from '@nats-io/obj';
import { messageOf } from '../../core/errors.js';
import { StartError } from '../../server/config/start-error.js';
import { winsCompareAndSet } from '../failures.js';
import type { NatsClient } from '../nats-client.js';

/** Of the records, the journal's messages and the messages between nodes. */
const FORMAT_VERSION = 1;
const FORMAT_KEY = 'format';
/** A renewal of a lease that is lost must fail while there is time for another. */
const RECORD_MILLISECONDS = 2000;
const KEY_LIFE_MILLISECONDS = 3_600_000;

export interface Resources {
  readonly nats: NatsClient;
  readonly streams: JetStreamManager['streams'];
  readonly client: JetStreamClient;
  /** Nodes, worlds, maps and published streams. */
  readonly records: KV;
  /** The request keys of the calls that make, move and end maps and worlds. */
  readonly keys: KV;
  readonly objects: ObjectStore;
  readonly names: Record<'records' | 'keys' | 'objects' | 'journal', string>;
}

export async function openResources(nats: NatsClient, replicas = 1): Promise<Resources> {
  const { connection, cluster } = nats;
  const names = {
    records: `${cluster}-records`,
    keys: `${cluster}-keys`,
    objects: `${cluster}-objects`,
    journal: `${cluster}-journal`,
  };
  try {
    const { streams } = await jetstreamManager(connection);
    const client = jetstream(connection);
    const quickClient = jetstream(connection, { timeout: RECORD_MILLISECONDS });
    // A direct read may be answered by a replica that is behind.
    const fromLeader = { replicas, allow_direct: false };
    const records = await new Kvm(client)
      .create(names.records, fromLeader)
      .then(() => new Kvm(quickClient).open(names.records));
    await checkFormat(records);
    const keys = await new Kvm(client).create(names.keys, { ...fromLeader, ttl: KEY_LIFE_MILLISECONDS });
    const objects = await new Objm(client).create(names.objects, { replicas });
    const journal = { name: names.journal, subjects: [`${cluster}.journal.*`], num_replicas: replicas };
    await streams.info(journal.name).catch(() => streams.add(journal));
    return { nats, streams, client, records, keys, objects, names };
  } catch (error) {
    throw new StartError(`the cluster "${cluster}" cannot be opened in JetStream: ${messageOf(error)}`);
  }
}

async function checkFormat(records: KV): Promise<void> {
  await winsCompareAndSet(records.create(FORMAT_KEY, String(FORMAT_VERSION)));
  const version = Number((await records.get(FORMAT_KEY))?.string());
  if (version !== FORMAT_VERSION)
    throw new Error(`it has format version ${version}, and this release reads ${FORMAT_VERSION}`);
}
