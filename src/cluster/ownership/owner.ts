import type { Logger } from 'pino';
import { messageOf, quote } from '../../core/errors.js';
import type { Engine } from '../../engine/engine.js';
import { unknownName } from '../../engine/hosting/registry.js';
import type { DepartureEntry } from '../../engine/persistence/entries.js';
import type { Commons } from '../commons.js';
import { isUnavailable, NotHere } from '../failures.js';
import type { Making } from '../routing/operations.js';
import { leaveLastAnswers } from '../storage/last-answers.js';
import type { SharedMaps } from '../storage/shared-maps.js';
import type { NatsStorage } from '../storage/storage.js';
import type { StoredWorld } from '../storage/stored-world.js';
import { adopt } from './adoption.js';
import { Tenure } from './ownership.js';

/** More adoptions would only keep each other, and the lease, waiting for the main thread. */
const ADOPTIONS_AT_ONCE = 8;
/** The wait doubles with each fault, so that a world that is lost for good costs the others little. */
const MILLISECONDS_AFTER_A_FAULT = { first: 5000, max: 60_000 };

/** The worlds of this node, kept in step with what the records say. */
export class Owner {
  readonly tenures = new Map<string, Tenure>();
  readonly counts = { adopted: 0, lost: 0 };
  /** Called before a world takes calls, with the transfer that its last owner left open. */
  onOpen: (tenure: Tenure, departure?: DepartureEntry) => Promise<void> = async () => {};
  isClosing = false;
  private readonly commons: Commons;
  private readonly engine: Engine;
  private readonly maps: SharedMaps;
  private readonly storage: NatsStorage;
  private readonly log: Logger;
  /** The worlds that are being made or restored. */
  private readonly coming = new Map<string, Promise<unknown>>();
  /** By the id of a world that could not be restored. */
  private readonly retries = new Map<string, { world: string; at: number; wait: number }>();

  constructor(commons: Commons, engine: Engine, maps: SharedMaps, storage: NatsStorage) {
    this.commons = commons;
    this.engine = engine;
    this.maps = maps;
    this.storage = storage;
    this.log = engine.context.log;
  }

  serving(world: string, id?: string | null): Tenure {
    const tenure = this.tenures.get(world);
    if (tenure?.isServing && id && id !== tenure.stored.id) throw unknownName('world', world);
    if (tenure?.isServing) return tenure;
    throw new NotHere(`world ${quote(world)} is between two nodes, or its node has not renewed its lease`);
  }

  make({ method, params, map, digest, maker }: Making): Promise<unknown> {
    const { worlds, store } = this.engine.context;
    if (this.isClosing || !this.commons.lease.isHeld()) throw new NotHere('the node takes no worlds now');
    return this.whileComing(params.world, async () => {
      const make = (): unknown => this.engine.call(method, params);
      const result = await this.storage.onBehalfOf(maker ?? undefined, 'world', params.world, () =>
        this.maps.with(map, digest, make),
      );
      await this.open(store?.checkpointers.get(worlds.getEvenIfStopped(params.world))?.storage as StoredWorld);
      return result;
    });
  }

  async destroy(tenure: Tenure): Promise<unknown> {
    const { stored, hosted } = tenure;
    const world = stored.name;
    tenure.state = 'leaving';
    try {
      await tenure.callsAnswered();
      await tenure.commit();
      await leaveLastAnswers(this.commons, world, stored, { arrivals: [...hosted.arrivals.values()], since: 0 });
      tenure.isDestroyed = true;
      const result = await this.engine.call('world.destroy', { world });
      await tenure.end('left');
      return result;
    } catch (error) {
      // The record may be gone or not. If it is there, the world is taken up again.
      await tenure.end('lost');
      throw error;
    }
  }

  /** Resolves once the world is served here, or has turned out to be another node's. */
  adopt(world: string): Promise<void> {
    return this.whileComing(world, async () => {
      if (this.tenures.has(world) || this.isClosing) return;
      const startedAt = performance.now();
      const adopted = await adopt(this.commons, this.engine.context, this.maps, world).catch((error) => {
        if (!isUnavailable(error)) this.putOff(world);
        this.log.error({ world, reason: messageOf(error) }, 'a world was not restored, and will be tried again');
        throw error;
      });
      if (adopted === undefined) return;
      const { stored, playback } = adopted;
      await this.open(stored, playback.openDeparture);
      this.counts.adopted++;
      this.log.info(
        { world, epoch: stored.epoch, milliseconds: Math.round(performance.now() - startedAt) },
        'took over a world',
      );
    });
  }

  /** Starts on the worlds that are this node's and are not here yet. */
  adoptDue(): void {
    const { directory, lease } = this.commons;
    for (const [id, { world }] of this.retries)
      if (this.tenures.has(world) || directory.find('world', world)?.id !== id) this.retries.delete(id);
    for (const [world, { value }] of lease.isHeld() && !this.isClosing ? directory.all('world') : []) {
      if (this.coming.size >= ADOPTIONS_AT_ONCE) return;
      const isMissing = value.node === lease.node && !this.tenures.has(world) && !this.coming.has(world);
      if (isMissing && (this.retries.get(value.id)?.at ?? 0) <= performance.now())
        this.adopt(world).then(
          () => this.adoptDue(),
          () => {},
        );
    }
  }

  /** Drops the worlds that are no longer this node's. */
  async dropLost(): Promise<void> {
    const { directory, lease } = this.commons;
    for (const tenure of [...this.tenures.values()]) {
      const { stored } = tenure;
      const agrees = (record = directory.find('world', stored.name)): boolean =>
        record !== undefined && stored.isOwnerIn(record);
      if (stored.node === lease.node && stored.journal.fault === undefined) {
        if (tenure.state !== 'open' || agrees()) continue;
        const known = await directory.read('world', stored.name);
        if (tenure.state !== 'open' || (known && agrees(known.value))) continue;
      }
      this.counts.lost++;
      this.log.warn({ world: stored.name, epoch: stored.epoch }, 'a world has been taken from this node');
      void tenure.end('lost');
    }
  }

  async settled(): Promise<void> {
    await Promise.allSettled(this.coming.values());
  }

  private putOff(world: string): void {
    const id = this.commons.directory.find('world', world)?.id;
    if (id === undefined) return;
    const { first, max } = MILLISECONDS_AFTER_A_FAULT;
    const wait = Math.min(max, 2 * (this.retries.get(id)?.wait ?? first / 2));
    this.retries.set(id, { world, wait, at: performance.now() + wait });
  }

  private whileComing<Value>(world: string, bring: () => Promise<Value>): Promise<Value> {
    const { coming } = this;
    const brought = (coming.get(world) ?? Promise.resolve()).then(bring, bring).finally(() => {
      if (coming.get(world) === brought) coming.delete(world);
    });
    coming.set(world, brought);
    return brought;
  }

  private async open(stored: StoredWorld, departure?: DepartureEntry): Promise<void> {
    const tenure = new Tenure(stored, this.engine.context, this.commons.lease);
    await this.onOpen(tenure, departure);
    this.tenures.set(stored.name, tenure);
    tenure.onEnd.add(() => this.tenures.delete(stored.name));
    tenure.hosted.goLive();
  }
}
