import { hostname } from 'node:os';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf } from '../core/errors.js';
import { MEBIBYTE } from '../core/limits.js';
import {
  type DepartureEntry,
  type EngineControls,
  EnginePort,
  type EngineSettings,
  RELEASE,
  Subscriptions,
} from '../engine/cluster-port/index.js';
import type { Checked } from '../protocol/calls.js';
import type { Backend, NodeCounts } from '../server/backend.js';
import type { ClusterSettings } from '../server/config/cluster-settings.js';
import type { AccessSettings } from '../server/config/config.js';
import type { Service } from '../server/service.js';
import type { ClusterContext } from './context.js';
import { NatsClient, nodeInboxOf } from './nats-client.js';
import { requireGuardedNats } from './nats-guard.js';
import { Heartbeat } from './ownership/heartbeat.js';
import { Lease } from './ownership/lease.js';
import { moveAll } from './ownership/migration.js';
import { Owner } from './ownership/owner.js';
import type { Ownership } from './ownership/ownership.js';
import { Placer } from './ownership/placer.js';
import { StartupRun } from './ownership/startup-run.js';
import { TransferCoordinator } from './ownership/transfer-coordinator.js';
import { ownVersionOf, VersionCheck } from './ownership/versions.js';
import { Gateway } from './routing/gateway.js';
import { NatsRpc } from './routing/nats-rpc.js';
import { Peers } from './routing/peers.js';
import { Router } from './routing/router.js';
import { type NodeParts, operationsOf } from './routing/serve-operations.js';
import { Directory } from './storage/directory.js';
import type { NodeRecord, NodeVersion } from './storage/records.js';
import { raiseReplicas } from './storage/replicas.js';
import { openResources } from './storage/resources.js';
import { SharedMaps } from './storage/shared-maps.js';
import { NatsStorage } from './storage/storage.js';
import { Broadcasts } from './streams/broadcasts.js';
import { Feeds } from './streams/feeds.js';
import type { Relay } from './streams/relay.js';

/** One server as a member of a cluster: it puts the parts together, and joins and leaves. */
export class ClusterNode implements Backend {
  readonly controls: EngineControls;
  /** The whole cluster, for this node's listeners. */
  readonly service: Service;
  private readonly engine: EnginePort;
  private readonly cluster: ClusterContext;
  private readonly parts: NodeParts;
  private readonly rpc: NatsRpc;
  private readonly heartbeat: Heartbeat;
  private readonly relays = new Subscriptions<Relay>();
  private readonly coordinators = new WeakMap<Ownership, TransferCoordinator>();
  private readonly capacity: number;
  private readonly version: NodeVersion;
  private isDraining = false;
  private use = performance.eventLoopUtilization();

  private constructor(
    cluster: ClusterContext,
    engine: EnginePort,
    storage: NatsStorage,
    settings: EngineSettings & ClusterSettings,
  ) {
    const { resources, directory, lease } = cluster;
    const { log } = engine;
    const peers = new Peers(resources.nats, lease, log);
    const router = new Router(cluster, peers);
    const placer = new Placer(directory);
    const maps = new SharedMaps(cluster, engine, storage);
    this.engine = engine;
    this.controls = engine.controls;
    this.cluster = cluster;
    this.capacity = settings.capacity;
    this.version = ownVersionOf(settings);
    this.service = new Gateway({ ...cluster, engine, router, placer, maps, relays: this.relays });
    this.rpc = new NatsRpc(resources.nats, lease, this.service, log);
    this.parts = {
      engine,
      router,
      placer,
      maps,
      storage,
      owner: new Owner(cluster, engine, maps, storage),
      feeds: new Feeds(engine),
      broadcasts: new Broadcasts(cluster, engine),
      coordinatorOf: (ownership) => this.coordinators.get(ownership) as TransferCoordinator,
      isDraining: () => this.isDraining,
      drain: (draining) => this.drain(draining),
    };
    this.parts.owner.onOpen = (ownership, departure) => this.openWorld(ownership, departure);
    peers.operations = operationsOf(this.parts);
    const versions = new VersionCheck(cluster, this.version, log);
    this.heartbeat = new Heartbeat(cluster, this.parts, {
      describe: () => this.describe(),
      listen: () => this.listen(),
      checkVersions: () => versions.run(),
    });
  }

  /** It takes no calls and no worlds before `start`. */
  static async create(settings: EngineSettings & ClusterSettings & AccessSettings, log: Logger): Promise<ClusterNode> {
    const name =
      settings.nodeName ??
      (hostname()
        .replace(/[^\w-]/g, '-')
        .slice(0, 48) ||
        'node');
    const nats = await NatsClient.open(settings, `marchfield ${name}`, log, nodeInboxOf(settings.cluster));
    try {
      await requireGuardedNats(settings, log);
      const resources = await openResources(nats, settings.natsReplicas);
      if (settings.natsReplicas !== undefined) await raiseReplicas(resources, settings.natsReplicas, log);
      const directory = new Directory(resources);
      const cluster = { resources, directory, lease: new Lease(name, settings.leaseSeconds, nats, directory) };
      const storage = new NatsStorage(cluster);
      return new ClusterNode(cluster, await EnginePort.create(settings, log, storage), storage, settings);
    } catch (error) {
      await nats.close();
      throw error;
    }
  }

  get counts(): NodeCounts {
    return { leaseHeld: Number(this.cluster.lease.isHeld()), ...this.parts.owner.counts };
  }

  async start(prepare?: (service: Service) => Promise<void>): Promise<void> {
    await this.engine.open();
    await this.heartbeat.start();
    if (prepare) await new StartupRun(this.cluster, this.service).run(prepare);
  }

  renewMap(params: Checked<'map.load'>): Promise<void> {
    return this.parts.maps.renew(params);
  }

  whyNotReady(): string | undefined {
    if (!this.cluster.resources.nats.isUp) return 'NATS is unreachable';
    return this.cluster.lease.isHeld() ? undefined : 'the node has not renewed its lease';
  }

  /** The node's listeners still reach the worlds that have moved. */
  async drainWithin(milliseconds: number): Promise<void> {
    if (!this.cluster.lease.isWritten) return;
    const moved = this.drain(true).catch((error) =>
      this.engine.log.warn({ reason: messageOf(error) }, 'worlds wait in NATS for another node'),
    );
    await Promise.race([moved, sleep(milliseconds, undefined, { ref: false })]);
  }

  /** Ends each world that is left with a snapshot, and gives up the lease. */
  async stop(): Promise<void> {
    const { resources, directory, lease } = this.cluster;
    const { owner } = this.parts;
    owner.isClosing = true;
    this.rpc.close();
    this.relays.closeAll();
    for (const ownership of owner.ownerships.values()) ownership.state = 'leaving';
    await this.engine.stop();
    await this.heartbeat.stop();
    await lease.release().catch(() => {});
    directory.stop();
    await resources.nats.close();
  }

  private async drain(draining: boolean): Promise<void> {
    this.isDraining = draining;
    await this.heartbeat.renew();
    if (draining) await moveAll(this.parts);
  }

  private listen(): void {
    this.parts.router.peers.listen();
    if (!this.parts.owner.isClosing) this.rpc.open();
  }

  private async openWorld(ownership: Ownership, departure: DepartureEntry | undefined): Promise<void> {
    const { router, broadcasts } = this.parts;
    const coordinator = new TransferCoordinator(ownership, router, this.cluster);
    this.coordinators.set(ownership, coordinator);
    if (ownership.stored.epoch > 1) await broadcasts.resume(ownership);
    // Nobody waits for this: the transfer's caller has been told that it may or may not have happened.
    if (departure && !ownership.hosted.isStopped)
      ownership.answer(() => ownership.hosted.inQueue(() => coordinator.complete(departure))).catch(() => {});
    this.rpc.openFor(ownership);
  }

  private describe(): NodeRecord {
    const { agentCount, isMemoryFull } = this.engine;
    const { name, seconds } = this.cluster.lease;
    const before = this.use;
    this.use = performance.eventLoopUtilization();
    return {
      name,
      release: RELEASE.version,
      version: this.version,
      leaseSeconds: seconds,
      capacity: this.capacity,
      agents: agentCount,
      busy: Math.round(100 * performance.eventLoopUtilization(this.use, before).utilization) / 100 || 0,
      memoryMegabytes: Math.round(process.memoryUsage.rss() / MEBIBYTE),
      state: this.isDraining ? 'draining' : isMemoryFull ? 'full' : 'up',
    };
  }
}
