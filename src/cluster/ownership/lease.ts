import { randomBytes } from 'node:crypto';
import { unavailable } from '../failures.js';
import type { NatsClient } from '../nats-client.js';
import type { Directory } from '../storage/directory.js';
import type { NodeRecord } from '../storage/records.js';

/** A node has this many tries at renewing before its lease runs out. */
const HEARTBEATS_PER_LEASE = 8;

/**
 * This node's right to its worlds. It counts from the sending of the last renewal, and others count from seeing it, so
 * the node stops before anyone takes over. No clocks need agree.
 */
export class Lease {
  readonly name: string;
  readonly seconds: number;
  readonly heartbeatMilliseconds: number;
  /** A node that has lost its lease joins again as another. */
  node = '';
  /** Whether the cluster has been told of that id. */
  isWritten = false;
  private readonly nats: NatsClient;
  private readonly directory: Directory;
  private endsAt = 0;

  constructor(name: string, seconds: number, nats: NatsClient, directory: Directory) {
    this.name = name;
    this.seconds = seconds;
    this.heartbeatMilliseconds = (1000 * seconds) / HEARTBEATS_PER_LEASE;
    this.nats = nats;
    this.directory = directory;
    this.takeNewId();
  }

  isHeld(node = this.node): boolean {
    return node === this.node && this.nats.isUp && performance.now() < this.endsAt;
  }

  require(node = this.node): void {
    this.nats.require();
    if (!this.isHeld(node)) throw unavailable(`node ${node} has not renewed its lease`);
  }

  /** Resolves with false if the lease was taken away. The next renewal then begins another. */
  async renew(record: NodeRecord): Promise<boolean> {
    const { directory, node } = this;
    const sentAt = performance.now();
    const isRenewed =
      (await directory.change(
        'node',
        node,
        () => true,
        () => record,
      )) !== undefined;
    if (!isRenewed && this.isWritten) {
      this.takeNewId();
      return false;
    }
    if (!isRenewed) await directory.create('node', node, record);
    this.isWritten = true;
    this.endsAt = sentAt + 1000 * this.seconds;
    return true;
  }

  /** Whatever worlds are left can then be taken at once. */
  async release(): Promise<void> {
    this.endsAt = 0;
    await this.directory.remove('node', this.node);
  }

  private takeNewId(): void {
    this.node = `${this.name}-${randomBytes(4).toString('hex')}`;
    this.isWritten = false;
    this.endsAt = 0;
  }
}
