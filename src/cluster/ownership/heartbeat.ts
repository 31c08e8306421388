import { messageOf } from '../../core/errors.js';
import { StartError } from '../../server/config/start-error.js';
import type { ClusterContext } from '../context.js';
import type { NodeParts } from '../routing/serve-operations.js';
import { Janitor } from '../storage/janitor.js';
import type { NodeRecord } from '../storage/records.js';
import { FailoverController } from './failover.js';

/** A watch that has shown none of so many of this node's own renewals has stopped. */
const UNSEEN_RENEWALS = 4;
/** The janitor removes what two sweeps find half written, so this is longer than any upload. */
const SWEEP_INTERVAL_MILLISECONDS = 600_000;

export interface Member {
  describe(): NodeRecord;
  /** Subscribes under the node's current id. */
  listen(): void;
  /** Throws if this node may not run beside the others. */
  checkVersions(): Promise<void>;
}

/** A node's periodic work. A background task that fails is simply due again on the next heartbeat. */
export class Heartbeat {
  private readonly cluster: ClusterContext;
  private readonly parts: NodeParts;
  private readonly member: Member;
  private readonly failover: FailoverController;
  private readonly janitor: Janitor;
  private readonly running = new Set<string>();
  private renewing: Promise<unknown> = Promise.resolve();
  private timers: NodeJS.Timeout[] = [];
  private unseenRenewals = 0;
  private releaseClocks: (() => void) | undefined;

  constructor(cluster: ClusterContext, parts: NodeParts, member: Member) {
    this.cluster = cluster;
    this.parts = parts;
    this.member = member;
    this.failover = new FailoverController(cluster.directory, cluster.lease, parts.placer, parts.engine.log);
    this.janitor = new Janitor(cluster);
  }

  async start(): Promise<void> {
    const { directory, lease, resources } = this.cluster;
    const { owner } = this.parts;
    const isNewlyOurs = (world: string): boolean =>
      directory.find('world', world)?.node === lease.node && !owner.ownerships.has(world);
    directory.onChange = (kind, name) => {
      if (kind === 'node' && name === lease.node) this.noteOwnRenewal();
      else if (kind === 'node' && !directory.find('node', name)) this.placeOrphans();
      else if (kind === 'world' && isNewlyOurs(name)) owner.adoptDue();
    };
    resources.nats.onReconnect = () => {
      // NATS may have come back without its last writes. A world that is ahead of its journal must answer nothing more.
      for (const { stored } of owner.ownerships.values()) stored.journal.appendHead();
      // The watch may have gone with the server.
      this.runInBackground('follow', () => directory.follow());
    };
    await directory.follow();
    await this.member.checkVersions();
    this.member.listen();
    await this.renew();
    this.timers = [
      setInterval(() => this.onHeartbeat(), lease.heartbeatMilliseconds),
      setInterval(() => this.runInBackground('sweep', () => this.sweep()), SWEEP_INTERVAL_MILLISECONDS),
    ];
    // Again, for a node that was joining at the same moment.
    await this.member.checkVersions();
  }

  async stop(): Promise<void> {
    for (const timer of this.timers.splice(0)) clearInterval(timer);
    await this.renewing;
  }

  renew(): Promise<void> {
    const renewed = this.renewing.then(() => this.renewNow());
    this.renewing = renewed.catch(() => {});
    return renewed;
  }

  private onHeartbeat(): void {
    const { directory, lease } = this.cluster;
    const { owner, router, feeds, maps } = this.parts;
    if (!lease.isHeld()) this.holdClocks();
    this.runInBackground('renew', () => this.renew());
    this.runInBackground('drop', () => owner.dropLost());
    this.placeOrphans();
    owner.adoptDue();
    router.peers.onHeartbeat();
    feeds.prune(directory);
    maps.prune();
  }

  private async renewNow(): Promise<void> {
    const { directory, lease } = this.cluster;
    const lost = lease.node;
    if (!(await lease.renew(this.member.describe()))) {
      this.parts.engine.log.warn(
        { lost, node: lease.node },
        'the lease was lost, so the node drops its worlds and joins again',
      );
      this.member.listen();
      await this.parts.owner.dropLost();
      this.runInBackground('versions', () =>
        this.member.checkVersions().catch((error) => this.drainIfIncompatible(error)),
      );
      return this.renewNow();
    }
    this.releaseClocks?.();
    this.releaseClocks = undefined;
    if (++this.unseenRenewals <= UNSEEN_RENEWALS) return;
    this.unseenRenewals = 0;
    this.runInBackground('follow', () => directory.follow());
  }

  /** The others may have been replaced while this node was cut off. */
  private async drainIfIncompatible(error: unknown): Promise<void> {
    if (!(error instanceof StartError)) throw error;
    this.parts.engine.log.error({ reason: error.message }, 'the node differs from the others, and drains itself');
    await this.parts.drain(true);
  }

  private noteOwnRenewal(): void {
    this.unseenRenewals = 0;
    this.failover.noteOwnRenewal();
  }

  private placeOrphans(): void {
    this.runInBackground('place', () => this.failover.placeOrphans());
  }

  /** Players can do nothing meanwhile, so nothing should happen to them. */
  private holdClocks(): void {
    if (this.releaseClocks) return;
    const renewed = new Promise<void>((resolve) => {
      this.releaseClocks = resolve;
    });
    for (const { hosted } of this.parts.owner.ownerships.values()) hosted.holdClockUntil(renewed);
  }

  private async sweep(): Promise<void> {
    const { directory } = this.cluster;
    const answered = [...this.parts.owner.ownerships.values()].flatMap(({ hosted: { arrivals } }) =>
      Array.from(arrivals.values(), ({ from }) => ({ arrivals, from })),
    );
    // Read anew, since a watch does not show which marks of deletion the janitor has removed.
    await directory.follow();
    await directory.catchUp();
    for (const { arrivals, from } of answered) {
      if (directory.find('world', from.name)?.id === from.id) continue;
      // A new copy may lack a record for a moment, and a forgotten answer would let the same agents in twice.
      if ((await directory.read('world', from.name))?.value.id !== from.id) arrivals.delete(from.id);
    }
    if (this.failover.isLeader) await this.janitor.sweep();
  }

  private runInBackground(name: string, work: () => Promise<unknown>): void {
    if (this.running.has(name)) return;
    this.running.add(name);
    work()
      .catch((error) =>
        this.parts.engine.log.debug(
          { task: name, reason: messageOf(error) },
          'a background task of the cluster failed',
        ),
      )
      .finally(() => this.running.delete(name));
  }
}
