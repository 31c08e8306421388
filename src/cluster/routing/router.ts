import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../../core/errors.js';
import { unknownName } from '../../engine/hosting/registry.js';
import type { Commons } from '../commons.js';
import { isUnavailable, NotHere, unavailable } from '../failures.js';
import type { WorldRecord } from '../storage/records.js';
import type { Operations } from './operations.js';
import type { Answer, Peers, Request } from './peers.js';

/** Short, since it adds to the pause of a migration. */
export const MILLISECONDS_BETWEEN_SENDINGS = 25;
/** A call waits out a failover, with room for a large map to be loaded. */
const PATIENCE = { leases: 2, moreSeconds: 22 };

/** Finds a world's owner, and waits while it has none. */
export class Router {
  readonly peers: Peers;
  private readonly commons: Commons;

  constructor(commons: Commons, peers: Peers) {
    this.commons = commons;
    this.peers = peers;
  }

  /** The owner by this node's copy of the records. There is none while the world has failed or NATS is down. */
  nodeOf(world: string): string | undefined {
    const record = this.commons.directory.find('world', world);
    return record?.fault === undefined && this.commons.resources.link.isUp ? record?.node : undefined;
  }

  async locate(world: string): Promise<WorldRecord> {
    const { directory, resources } = this.commons;
    resources.link.require();
    if (this.nodeOf(world) === undefined) await directory.catchUp();
    const record = directory.find('world', world);
    if (record === undefined) throw unknownName('world', world);
    if (record.fault !== undefined) throw unavailable(`world ${quote(world)} cannot be restored: ${record.fault}`);
    return record;
  }

  /** Whether a call that began at `since` and has failed so is sent again. */
  mayRetry(error: unknown, isRepeatable: boolean, since: number): boolean {
    const seconds = PATIENCE.leases * this.commons.lease.seconds + PATIENCE.moreSeconds;
    return (
      (error instanceof NotHere || (isRepeatable && isUnavailable(error))) && performance.now() - since < 1000 * seconds
    );
  }

  async askOwner<Name extends keyof Operations>(
    name: Name,
    request: Request<Name> & { world: string },
    isRepeatable: boolean,
  ): Promise<Answer<Name>> {
    for (const since = performance.now(); ; await sleep(MILLISECONDS_BETWEEN_SENDINGS)) {
      const { node } = await this.locate(request.world);
      try {
        return await this.peers.ask(node, name, request);
      } catch (error) {
        if (!this.mayRetry(error, isRepeatable, since)) throw error;
      }
    }
  }
}
