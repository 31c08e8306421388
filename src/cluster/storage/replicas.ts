// Gives a cluster that exists already as many copies as a node asks for.
import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamInfo } from '@nats-io/jetstream';
import type { Logger } from 'pino';
import { messageOf } from '../../core/errors.js';
import { StartError } from '../../server/config/start-error.js';
import { RETRY_MILLISECONDS } from '../failures.js';
import type { Resources } from './resources.js';

/** Enough for an election. Copying a large store may take longer, and NATS goes on with it meanwhile. */
const COPY_MILLISECONDS = 30_000;

/** It never lowers the count, or one node with an old config would throw copies away. */
export async function raiseReplicas(resources: Resources, replicas: number, log: Logger): Promise<void> {
  const { nats, streams, names } = resources;
  const raise = async (stream: string): Promise<void> => {
    const present = (await streams.info(stream)).config.num_replicas;
    if (present > replicas) log.warn({ stream, replicas: present }, 'a stream keeps more copies than natsReplicas');
    if (present >= replicas) return;
    // Such a server accepts the change, and keeps one copy.
    if (!nats.connection.info?.cluster) throw new Error('NATS is a single server');
    await streams.update(stream, { num_replicas: replicas });
    if (await waitForCopies(resources, stream, replicas)) log.info({ stream, replicas }, 'a stream has more copies');
    else log.warn({ stream, replicas }, 'NATS is still copying a stream');
  };
  try {
    for (const stream of [names.journal, `OBJ_${names.objects}`, `KV_${names.keys}`, `KV_${names.records}`])
      await raise(stream);
  } catch (error) {
    throw new StartError(`the cluster "${nats.cluster}" cannot be given ${replicas} replicas: ${messageOf(error)}`);
  }
}

async function waitForCopies({ streams }: Resources, stream: string, replicas: number): Promise<boolean> {
  const hasCopies = ({ cluster }: StreamInfo): boolean =>
    Boolean(cluster?.leader) && cluster?.replicas?.filter(({ current }) => current).length === replicas - 1;
  for (const until = performance.now() + COPY_MILLISECONDS; performance.now() < until; ) {
    if (await streams.info(stream).then(hasCopies, () => false)) return true;
    await sleep(RETRY_MILLISECONDS);
  }
  return false;
}
