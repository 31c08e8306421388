import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../../core/errors.js';
import { unknownName } from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { isUnavailable, NotHere, unavailable } from '../failures.js';
import type { WorldRecord } from '../storage/records.js';
import type { Operations } from './operations.js';
import type { Answer, Peers, Request } from './peers.js';

/** Short, since it adds to the pause of a migration. */
export const RESEND_MILLISECONDS = 25;
/** A call waits out a failover, and the loading of a large map. */
const RETRY_WINDOW = { leases: 2, moreSeconds: 22 };

/** Finds a world's owner, and waits while it has none. */
export class Router {
  readonly peers: Peers;
  private readonly cluster: ClusterContext;

  constructor(cluster: ClusterContext, peers: Peers) {
    this.cluster = cluster;
    this.peers = peers;
  }

  /** The owner by this node's copy of the records. There is none while the world has failed or NATS is down. */
  nodeOf(world: string): string | undefined {
    const record = this.cluster.directory.find('world', world);
    return record?.fault === undefined && this.cluster.resources.nats.isUp ? record?.node : undefined;
  }

  async locate(world: string): Promise<WorldRecord> {
    const { directory, resources } = this.cluster;
    resources.nats.require();
    if (this.nodeOf(world) === undefined) await directory.catchUp();
    const record = directory.find('world', world);
    if (record === undefined) throw unknownName('world', world);
    if (record.fault !== undefined) throw unavailable(`world ${quote(world)} cannot be restored: ${record.fault}`);
    return record;
  }

  /** Whether a call that began at `since` and has failed so is sent again. */
  mayRetry(error: unknown, isRepeatable: boolean, since: number): boolean {
    const seconds = RETRY_WINDOW.leases * this.cluster.lease.seconds + RETRY_WINDOW.moreSeconds;
    return (
      (error instanceof NotHere || (isRepeatable && isUnavailable(error))) && performance.now() - since < 1000 * seconds
    );
  }

  async askOwner<Name extends keyof Operations>(
    name: Name,
    request: Request<Name> & { world: string },
    isRepeatable: boolean,
  ): Promise<Answer<Name>> {
    for (const since = performance.now(); ; await sleep(RESEND_MILLISECONDS)) {
      const { node } = await this.locate(request.world);
      try {
        return await this.peers.ask(node, name, request);
      } catch (error) {
        if (!this.mayRetry(error, isRepeatable, since)) throw error;
      }
    }
  }
}
