import type { Logger } from 'pino';
import type { Directory, Known } from '../storage/directory.js';
import type { NodeRecord } from '../storage/records.js';
import type { Lease } from './lease.js';
import type { Placer } from './placer.js';

/** Ends the leases that have run out, and finds their worlds new nodes. Every write is a compare-and-set, so two do no harm. */
export class Steward {
  private readonly directory: Directory;
  private readonly lease: Lease;
  private readonly placer: Placer;
  private readonly log: Logger;
  private readonly silences = new WeakMap<Known<NodeRecord>, number>();
  private heardSelfAt = 0;

  constructor(directory: Directory, lease: Lease, placer: Placer, log: Logger) {
    this.directory = directory;
    this.lease = lease;
    this.placer = placer;
    this.log = log;
  }

  /** One node at a time does what needs no hurry. */
  get isOnDuty(): boolean {
    return this.placer.nodes().find(({ state }) => state !== 'silent')?.node === this.lease.node;
  }

  /** Silence counts only while this node sees its own renewals. So an outage of NATS, or a stall here, condemns nobody. */
  noteOwnRenewal(): void {
    const now = performance.now();
    for (const [node, known] of this.directory.all('node')) {
      const lately = Math.min(now - Math.max(this.heardSelfAt, known.seenAt), 2 * this.lease.beatMilliseconds);
      const silence = (this.silences.get(known) ?? 0) + lately;
      this.silences.set(known, silence);
      if (silence > 1000 * known.value.leaseSeconds) this.revoke(node, known).catch(() => {});
    }
    this.heardSelfAt = now;
  }

  async placeOrphans(): Promise<void> {
    const { directory, placer } = this;
    const orphans = [...directory.all('world')].filter(([, { value }]) => !directory.find('node', value.node));
    if (orphans.length === 0 || !this.isOnDuty) return;
    orphans.sort(([, first], [, second]) => second.value.info.agents - first.value.info.agents);
    for (const [world, { value, revision }] of orphans) {
      if (await directory.read('node', value.node)) continue;
      await placer.onBest((node) => directory.replace('world', world, revision, { ...value, node }));
    }
  }

  private async revoke(node: string, { revision }: Known<NodeRecord>): Promise<void> {
    if (await this.directory.replace('node', node, revision, undefined))
      this.log.warn({ node }, "a node's lease has run out, and its worlds go to others");
  }
}
