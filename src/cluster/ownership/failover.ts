import type { Logger } from 'pino';
import type { Directory, Versioned } from '../storage/directory.js';
import type { NodeRecord } from '../storage/records.js';
import type { Lease } from './lease.js';
import type { Placer } from './placer.js';

/** Revokes expired leases and reassigns their worlds. It writes by compare-and-set, so two at once do no harm. */
export class FailoverController {
  private readonly directory: Directory;
  private readonly lease: Lease;
  private readonly placer: Placer;
  private readonly log: Logger;
  private readonly silentMilliseconds = new WeakMap<Versioned<NodeRecord>, number>();
  private ownRenewalSeenAt = 0;

  constructor(directory: Directory, lease: Lease, placer: Placer, log: Logger) {
    this.directory = directory;
    this.lease = lease;
    this.placer = placer;
    this.log = log;
  }

  /** The first node that is not silent places orphans and collects garbage for all. */
  get isLeader(): boolean {
    return this.placer.nodes().find(({ state }) => state !== 'silent')?.node === this.lease.node;
  }

  /** Silence counts only while this node sees its own renewals. So an outage of NATS, or a stall here, revokes no lease. */
  noteOwnRenewal(): void {
    const now = performance.now();
    for (const [node, known] of this.directory.all('node')) {
      const lately = Math.min(
        now - Math.max(this.ownRenewalSeenAt, known.seenAt),
        2 * this.lease.heartbeatMilliseconds,
      );
      const silence = (this.silentMilliseconds.get(known) ?? 0) + lately;
      this.silentMilliseconds.set(known, silence);
      if (silence > 1000 * known.value.leaseSeconds) this.revoke(node, known).catch(() => {});
    }
    this.ownRenewalSeenAt = now;
  }

  async placeOrphans(): Promise<void> {
    const { directory, placer } = this;
    const orphans = [...directory.all('world')].filter(([, { value }]) => !directory.find('node', value.node));
    if (orphans.length === 0 || !this.isLeader) return;
    orphans.sort(([, first], [, second]) => second.value.info.agents - first.value.info.agents);
    for (const [world, { value, revision }] of orphans) {
      if (await directory.read('node', value.node)) continue;
      await placer.onBest((node) => directory.replace('world', world, revision, { ...value, node }));
    }
  }

  private async revoke(node: string, { revision }: Versioned<NodeRecord>): Promise<void> {
    if (await this.directory.replace('node', node, revision, undefined))
      this.log.warn({ node }, "a node's lease has run out, and its worlds go to others");
  }
}
