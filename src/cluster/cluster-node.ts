import { hostname } from 'node:os';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { messageOf } from '../core/errors.js';
import { MEBIBYTE } from '../core/limits.js';
import { Engine } from '../engine/engine.js';
import type { DepartureEntry } from '../engine/persistence/entries.js';
import { RELEASE } from '../engine/release.js';
import type { EngineSettings } from '../engine/settings.js';
import { Subscriptions } from '../engine/streams/subscriptions.js';
import type { AccessSettings } from '../server/config/config.js';
import type { Service } from '../server/service.js';
import type { Commons } from './commons.js';
import { Link, nodeInboxOf } from './link.js';
import { requireGuardedNats } from './nats-guard.js';
import { moveAll } from './ownership/handover.js';
import { Heartbeat } from './ownership/heartbeat.js';
import { Lease } from './ownership/lease.js';
import { Owner } from './ownership/owner.js';
import type { Tenure } from './ownership/ownership.js';
import { Placer } from './ownership/placer.js';
import { StartupRun } from './ownership/startup-run.js';
import { Border } from './ownership/transfer-coordinator.js';
import { ownVersionOf, VersionCheck } from './ownership/versions.js';
import { Gateway } from './routing/gateway.js';
import { FrontDoor } from './routing/nats-rpc.js';
import { Peers } from './routing/peers.js';
import { Router } from './routing/router.js';
import { type NodeParts, operationsOf } from './routing/serve-operations.js';
import type { ClusterSettings } from './settings.js';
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
export class ClusterNode {
  readonly engine: Engine;
  /** The whole cluster, for this node's listeners. */
  readonly service: Service;
  private readonly commons: Commons;
  private readonly parts: NodeParts;
  private readonly door: FrontDoor;
  private readonly heartbeat: Heartbeat;
  private readonly relays = new Subscriptions<Relay>();
  private readonly borders = new WeakMap<Tenure, Border>();
  private readonly capacity: number;
  private readonly version: NodeVersion;
  private isDraining = false;
  private use = performance.eventLoopUtilization();

  private constructor(
    commons: Commons,
    engine: Engine,
    storage: NatsStorage,
    settings: EngineSettings & ClusterSettings,
  ) {
    const { resources, directory, lease } = commons;
    const { context } = engine;
    const peers = new Peers(resources.link, lease, context.log);
    const router = new Router(commons, peers);
    const placer = new Placer(directory);
    const maps = new SharedMaps(commons, engine, storage);
    this.engine = engine;
    this.commons = commons;
    this.capacity = settings.capacity;
    this.version = ownVersionOf(settings);
    this.service = new Gateway({ ...commons, engine, router, placer, maps, relays: this.relays });
    this.door = new FrontDoor(resources.link, lease, this.service, context.log);
    this.parts = {
      engine,
      context,
      router,
      placer,
      maps,
      storage,
      owner: new Owner(commons, engine, maps, storage),
      feeds: new Feeds(engine),
      broadcasts: new Broadcasts(commons, engine),
      borderOf: (tenure) => this.borders.get(tenure) as Border,
      isDraining: () => this.isDraining,
      drain: (draining) => this.drain(draining),
    };
    this.parts.owner.onOpen = (tenure, departure) => this.openWorld(tenure, departure);
    peers.operations = operationsOf(this.parts);
    const versions = new VersionCheck(commons, this.version, context.log);
    this.heartbeat = new Heartbeat(commons, this.parts, {
      describe: () => this.describe(),
      listen: () => this.listen(),
      checkVersions: () => versions.run(),
    });
  }

  /** It takes no calls and no worlds before `join`. */
  static async create(settings: EngineSettings & ClusterSettings & AccessSettings, log: Logger): Promise<ClusterNode> {
    const name =
      settings.nodeName ??
      (hostname()
        .replace(/[^\w-]/g, '-')
        .slice(0, 48) ||
        'node');
    const link = await Link.open(settings, `marchfield ${name}`, log, nodeInboxOf(settings.cluster));
    try {
      await requireGuardedNats(settings, log);
      const resources = await openResources(link, settings.natsReplicas);
      if (settings.natsReplicas !== undefined) await raiseReplicas(resources, settings.natsReplicas, log);
      const directory = new Directory(resources);
      const commons = { resources, directory, lease: new Lease(name, settings.leaseSeconds, link, directory) };
      const storage = new NatsStorage(commons);
      return new ClusterNode(commons, await Engine.create(settings, log, storage), storage, settings);
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  get counts(): { leaseHeld: number; adopted: number; lost: number } {
    return { leaseHeld: Number(this.commons.lease.isHeld()), ...this.parts.owner.counts };
  }

  /** What `prepare` makes is kept only if all of it is made. */
  async join(prepare?: (service: Service) => Promise<void>): Promise<void> {
    await this.engine.open();
    await this.heartbeat.start();
    if (prepare) await new StartupRun(this.commons, this.service).run(prepare);
  }

  whyNotReady(): string | undefined {
    if (!this.commons.resources.link.isUp) return 'NATS is unreachable';
    return this.commons.lease.isHeld() ? undefined : 'the node has not renewed its lease';
  }

  /** Moves off what worlds it can in so long. Its listeners still reach them all. */
  async moveOut(milliseconds: number): Promise<void> {
    if (!this.commons.lease.isWritten) return;
    const moved = this.drain(true).catch((error) =>
      this.engine.context.log.warn({ reason: messageOf(error) }, 'worlds wait in NATS for another node'),
    );
    await Promise.race([moved, sleep(milliseconds, undefined, { ref: false })]);
  }

  /** Ends each world that is left with a snapshot, and gives up the lease. */
  async stop(): Promise<void> {
    const { resources, directory, lease } = this.commons;
    const { owner } = this.parts;
    owner.isClosing = true;
    this.door.close();
    this.relays.closeAll();
    for (const tenure of owner.tenures.values()) tenure.state = 'leaving';
    await this.engine.stop();
    await this.heartbeat.stop();
    await lease.giveUp().catch(() => {});
    directory.stop();
    await resources.link.close();
  }

  private async drain(draining: boolean): Promise<void> {
    this.isDraining = draining;
    await this.heartbeat.renew();
    if (draining) await moveAll(this.parts);
  }

  private listen(): void {
    this.parts.router.peers.listen();
    if (!this.parts.owner.isClosing) this.door.open();
  }

  private async openWorld(tenure: Tenure, departure: DepartureEntry | undefined): Promise<void> {
    const { context, router, broadcasts } = this.parts;
    const border = new Border(tenure, context, router, this.commons);
    this.borders.set(tenure, border);
    if (tenure.stored.epoch > 1) await broadcasts.resume(tenure);
    // Nobody waits for this: the transfer's caller has been told that it may or may not have happened.
    if (departure && !tenure.hosted.isStopped)
      tenure.answer(() => tenure.inLane(() => border.complete(departure))).catch(() => {});
    this.door.openFor(tenure);
  }

  private describe(): NodeRecord {
    const { worlds, memory } = this.engine.context;
    const { name, seconds } = this.commons.lease;
    const before = this.use;
    this.use = performance.eventLoopUtilization();
    return {
      name,
      release: RELEASE.version,
      version: this.version,
      leaseSeconds: seconds,
      capacity: this.capacity,
      agents: worlds.all().reduce((sum, { world }) => sum + world.agents.count, 0),
      busy: Math.round(100 * performance.eventLoopUtilization(this.use, before).utilization) / 100 || 0,
      memoryMegabytes: Math.round(process.memoryUsage.rss() / MEBIBYTE),
      state: this.isDraining ? 'draining' : memory?.isFull ? 'full' : 'up',
    };
  }
}
