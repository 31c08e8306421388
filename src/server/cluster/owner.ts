import type { Logger } from 'pino';
import { messageOf, quote } from '../../core/errors.js';
import type { Engine } from '../../engine/engine.js';
import type { DepartureEntry } from '../../engine/store/entries.js';
import { adopt } from './adoption.js';
import type { Commons } from './commons.js';
import { isUnavailable, NotHere } from './failures.js';
import { leaveLastAnswers } from './last-answers.js';
import type { Making } from './operations.js';
import type { SharedMaps } from './shared-maps.js';
import type { StoredWorld } from './stored-world.js';
import { Tenure } from './tenure.js';

/** More adoptions would only keep each other, and the lease, waiting for the main thread. */
const ADOPTIONS_AT_ONCE = 8;
const MILLISECONDS_AFTER_A_FAULT = 5000;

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
  private readonly log: Logger;
  /** The worlds that are being made or restored. */
  private readonly coming = new Map<string, Promise<unknown>>();
  private readonly failedAt = new Map<string, number>();

  constructor(commons: Commons, engine: Engine, maps: SharedMaps) {
    this.commons = commons;
    this.engine = engine;
    this.maps = maps;
    this.log = engine.context.log;
  }

  serving(world: string): Tenure {
    const tenure = this.tenures.get(world);
    if (tenure?.isServing) return tenure;
    throw new NotHere(`world ${quote(world)} is between two nodes, or its node has not renewed its lease`);
  }

  make({ method, params, map, digest }: Making): Promise<unknown> {
    const { worlds, store } = this.engine.context;
    if (this.isClosing || !this.commons.lease.isHeld()) throw new NotHere('the node takes no worlds now');
    return this.whileComing(params.world, async () => {
      const result = await this.maps.with(map, digest, () => this.engine.call(method, params));
      await this.open(store?.kept.get(worlds.getEvenIfStopped(params.world))?.storage as StoredWorld);
      return result;
    });
  }

  async destroy(world: string): Promise<unknown> {
    const tenure = this.serving(world);
    tenure.state = 'leaving';
    try {
      await tenure.callsAnswered();
      await tenure.commit();
      await leaveLastAnswers(this.commons.resources, tenure.hosted);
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
        if (!isUnavailable(error)) this.failedAt.set(world, performance.now());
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
    for (const [world, at] of this.failedAt)
      if (performance.now() - at > MILLISECONDS_AFTER_A_FAULT) this.failedAt.delete(world);
    for (const [world, { value }] of lease.isHeld() && !this.isClosing ? directory.all('world') : []) {
      if (this.coming.size >= ADOPTIONS_AT_ONCE) return;
      const isDue =
        value.node === lease.node && !this.tenures.has(world) && !this.coming.has(world) && !this.failedAt.has(world);
      if (isDue)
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
