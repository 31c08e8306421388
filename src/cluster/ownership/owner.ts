import type { Logger } from 'pino';
import { messageOf, quote } from '../../core/errors.js';
import { type DepartureEntry, type EnginePort, unknownName } from '../../engine/cluster-port/index.js';
import type { ClusterContext } from '../context.js';
import { isUnavailable, NotHere } from '../failures.js';
import type { CreateRequest } from '../routing/operations.js';
import { leaveLastAnswers } from '../storage/last-answers.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import type { NatsStorage } from '../storage/storage.js';
import type { StoredWorld } from '../storage/stored-world.js';
import { adopt } from './adoption.js';
import { Ownership } from './ownership.js';

/** More adoptions would only keep each other, and the lease, waiting for the main thread. */
const MAX_CONCURRENT_ADOPTIONS = 8;
/** The wait doubles with each fault, so that a world that is lost for good costs the others little. */
const BACKOFF_MILLISECONDS = { first: 5000, max: 60_000 };

/** The worlds of this node, kept in step with what the records say. */
export class Owner {
  readonly ownerships = new Map<string, Ownership>();
  readonly counts = { adopted: 0, lost: 0 };
  /** Called before a world takes calls, with the transfer that its last owner left open. */
  onOpen: (ownership: Ownership, departure?: DepartureEntry) => Promise<void> = async () => {};
  isClosing = false;
  private readonly cluster: ClusterContext;
  private readonly engine: EnginePort;
  private readonly maps: SharedMaps;
  private readonly storage: NatsStorage;
  private readonly log: Logger;
  /** The worlds that are being made or restored. */
  private readonly opening = new Map<string, Promise<unknown>>();
  /** By the id of a world that could not be restored. */
  private readonly retries = new Map<string, { world: string; at: number; wait: number }>();

  constructor(cluster: ClusterContext, engine: EnginePort, maps: SharedMaps, storage: NatsStorage) {
    this.cluster = cluster;
    this.engine = engine;
    this.maps = maps;
    this.storage = storage;
    this.log = engine.log;
  }

  serving(world: string, id?: string | null): Ownership {
    const ownership = this.ownerships.get(world);
    if (ownership?.isServing && id && id !== ownership.stored.id) throw unknownName('world', world);
    if (ownership?.isServing) return ownership;
    throw new NotHere(`world ${quote(world)} is between two nodes, or its node has not renewed its lease`);
  }

  make({ method, params, map, digest, maker }: CreateRequest): Promise<unknown> {
    if (this.isClosing || !this.cluster.lease.isHeld()) throw new NotHere('the node takes no worlds now');
    return this.whileOpening(params.world, async () => {
      const make = (): unknown => this.engine.call(method, params);
      const result = await this.storage.withCreatorKey(maker ?? undefined, 'world', params.world, () =>
        this.maps.with(map, digest, make),
      );
      await this.open(this.engine.storageOf(params.world) as StoredWorld);
      return result;
    });
  }

  async destroy(ownership: Ownership): Promise<unknown> {
    const { stored, hosted } = ownership;
    const world = stored.name;
    ownership.state = 'leaving';
    try {
      await ownership.callsAnswered();
      await ownership.commit();
      await leaveLastAnswers(this.cluster, world, stored, { arrivals: [...hosted.arrivals.values()], since: 0 });
      ownership.isDestroyed = true;
      const result = await this.engine.call('world.destroy', { world });
      await ownership.end('left');
      return result;
    } catch (error) {
      // The record may be gone or not. If it is there, the world is taken up again.
      await ownership.end('lost');
      throw error;
    }
  }

  /** Resolves once the world is served here, or has turned out to be another node's. */
  adopt(world: string): Promise<void> {
    return this.whileOpening(world, async () => {
      if (this.ownerships.has(world) || this.isClosing) return;
      const startedAt = performance.now();
      const adopted = await adopt(this.cluster, this.engine, this.maps, world).catch((error) => {
        if (!isUnavailable(error)) this.backOff(world);
        this.log.error({ world, reason: messageOf(error) }, 'a world was not restored, and will be tried again');
        throw error;
      });
      if (adopted === undefined) return;
      const { stored, departure } = adopted;
      await this.open(stored, departure);
      this.counts.adopted++;
      this.log.info(
        { world, epoch: stored.epoch, milliseconds: Math.round(performance.now() - startedAt) },
        'took over a world',
      );
    });
  }

  /** Starts on the worlds that are this node's and are not here yet. */
  adoptDue(): void {
    const { directory, lease } = this.cluster;
    for (const [id, { world }] of this.retries)
      if (this.ownerships.has(world) || directory.find('world', world)?.id !== id) this.retries.delete(id);
    for (const [world, { value }] of lease.isHeld() && !this.isClosing ? directory.all('world') : []) {
      if (this.opening.size >= MAX_CONCURRENT_ADOPTIONS) return;
      const isMissing = value.node === lease.node && !this.ownerships.has(world) && !this.opening.has(world);
      if (isMissing && (this.retries.get(value.id)?.at ?? 0) <= performance.now())
        this.adopt(world).then(
          () => this.adoptDue(),
          () => {},
        );
    }
  }

  /** Drops the worlds that are no longer this node's. */
  async dropLost(): Promise<void> {
    const { directory, lease } = this.cluster;
    for (const ownership of [...this.ownerships.values()]) {
      const { stored } = ownership;
      const agrees = (record = directory.find('world', stored.name)): boolean =>
        record !== undefined && stored.isOwnerIn(record);
      if (stored.node === lease.node && stored.journal.fault === undefined) {
        if (ownership.state !== 'open' || agrees()) continue;
        const known = await directory.read('world', stored.name);
        if (ownership.state !== 'open' || (known && agrees(known.value))) continue;
      }
      this.counts.lost++;
      this.log.warn({ world: stored.name, epoch: stored.epoch }, 'a world has been taken from this node');
      void ownership.end('lost');
    }
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.opening.values());
  }

  private backOff(world: string): void {
    const id = this.cluster.directory.find('world', world)?.id;
    if (id === undefined) return;
    const { first, max } = BACKOFF_MILLISECONDS;
    const wait = Math.min(max, 2 * (this.retries.get(id)?.wait ?? first / 2));
    this.retries.set(id, { world, wait, at: performance.now() + wait });
  }

  private whileOpening<Value>(world: string, open: () => Promise<Value>): Promise<Value> {
    const { opening } = this;
    const opened = (opening.get(world) ?? Promise.resolve()).then(open, open).finally(() => {
      if (opening.get(world) === opened) opening.delete(world);
    });
    opening.set(world, opened);
    return opened;
  }

  private async open(stored: StoredWorld, departure?: DepartureEntry): Promise<void> {
    const ownership = new Ownership(stored, this.cluster.lease);
    await this.onOpen(ownership, departure);
    this.ownerships.set(stored.name, ownership);
    ownership.onEnd.add(() => this.ownerships.delete(stored.name));
    ownership.hosted.startClock();
  }
}
