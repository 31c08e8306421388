import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Profile } from '../../protocol/fields.js';
import { commands, type WorldView } from '../../sim/world/index.js';
import { IdempotencyCache } from '../dispatch/idempotency.js';
import { runSliced, TIME_SLICE_MILLISECONDS } from '../dispatch/time-slicing.js';
import type { Sweeper } from '../jobs/garbage.js';
import type { ParallelRunner } from '../jobs/parallel-runner.js';
import { TickLoad } from '../jobs/tick-load.js';
import type { Arrival } from '../persistence/entries.js';
import type { Journal } from '../persistence/journal.js';
import { hashCopyOfWorld, hashWorld } from '../persistence/snapshots/hash.js';
import { Publisher } from '../streams/publisher.js';
import type { LoadedMap } from './loaded-map.js';
import { RealtimeClock } from './realtime-clock.js';
import type { TickMeter } from './tick-meter.js';
import { TickTimes } from './tick-meter.js';

const MILLISECONDS_BETWEEN_WARNINGS = 10_000;
/** New ground is written in slices this short, so that other worlds and callers hardly notice. */
const STAGING_MILLISECONDS = 0.25;
/** Ahead of its tick there is a second, which on a busy thread has few turns. */
const STAGING_AHEAD_MILLISECONDS = 1;
const DISK_RETRY_MILLISECONDS = 250;

export interface Hosting {
  readonly name: string;
  readonly map: LoadedMap;
  readonly profiles: ReadonlyMap<string, Profile>;
  readonly clock: 'manual' | 'realtime';
  readonly paused: boolean;
}

export interface Host {
  readonly settings: { readonly catchUpTicks: number };
  readonly log: Logger;
  readonly meter: TickMeter;
  readonly pool: { readonly parallel: ParallelRunner; readonly sweeper: Sweeper };
}

/** A world under its name, with what the simulation may not know: the clock, the journal, and how long things take. */
export class HostedWorld {
  readonly name: string;
  readonly map: LoadedMap;
  readonly profiles: ReadonlyMap<string, Profile>;
  readonly world: WorldView;
  readonly publisher: Publisher;
  readonly realtime: RealtimeClock | undefined;
  readonly tickTimes = new TickTimes();
  readonly idempotencyCache = new IdempotencyCache(LIMITS.requestKeys);
  /** Tells it from an earlier or later world of the same name. */
  id: string = randomUUID();
  /** Numbers its transfers, so that a replay can tell which have been made. */
  transfers = 0;
  /** In a cluster, its answer to the latest departure of each other world, by that one's id. */
  readonly arrivals = new Map<string, Arrival>();
  journal: Journal | undefined;
  /** The last event that its snapshot or its journal holds. */
  storedSeq: number;
  /** How much its latest snapshot copied. */
  snapshotBytes = 0;
  isPaused: boolean;
  /** Something failed half way, so its state cannot be trusted. */
  isStopped = false;
  private readonly host: Host;
  private readonly load = new TickLoad();
  private readonly holds = new Set<Promise<unknown>>();
  private life: 'waiting' | 'live' | 'disposed' = 'waiting';
  private isStaging = false;
  private warnedAt = -Infinity;

  constructor(world: WorldView, { name, map, profiles, clock, paused }: Hosting, host: Host) {
    this.name = name;
    this.map = map;
    this.profiles = profiles;
    this.world = world;
    this.publisher = new Publisher(world, map.transform);
    this.host = host;
    this.storedSeq = world.events.lastSeq;
    this.isPaused = clock === 'realtime' && paused;
    if (clock === 'manual') return;
    this.realtime = new RealtimeClock(world.settings.tickRate, host.settings.catchUpTicks, {
      prepare: () => this.prepareRealtimeTick(),
      tick: (startedAt) => {
        this.trimEvents();
        this.tick(startedAt);
      },
      fellBehind: (skipped) => this.noteLateness(skipped),
      failed: (error) => this.stop(error),
    });
  }

  get clock(): 'manual' | 'realtime' {
    return this.realtime ? 'realtime' : 'manual';
  }

  get isDisposed(): boolean {
    return this.life === 'disposed';
  }

  get isFullOfEvents(): boolean {
    return this.world.events.count >= LIMITS.undeliveredEvents;
  }

  /** Starts its clock, which has stood still so that it can be replayed or stored first. */
  goLive(): void {
    this.life = 'live';
    if (!this.isPaused && !this.isStopped) this.realtime?.start();
  }

  stopClock(): void {
    if (this.life === 'live') this.life = 'waiting';
    this.realtime?.stop();
  }

  setPaused(paused: boolean): void {
    if (!this.realtime)
      throw new CallError('badState', `world ${quote(this.name)} has a manual clock, which runs only in world.step`);
    this.isPaused = paused;
    if (paused) this.realtime.stop();
    else if (this.life === 'live') this.realtime.start();
  }

  holdClockUntil(work: Promise<unknown>): void {
    const release = (): void => void this.holds.delete(hold);
    const hold = work.then(release, release);
    this.holds.add(hold);
  }

  requireSteppable(): void {
    if (this.realtime && !this.isPaused)
      throw new CallError('badState', `world ${quote(this.name)} keeps its own time; pause it to step it`);
  }

  requireRunning(): void {
    if (this.isStopped)
      throw new CallError('badState', `world ${quote(this.name)} is stopped after a fault; the server's log says why`);
  }

  requireEventCapacity(): void {
    if (this.isFullOfEvents)
      throw new CallError(
        'busy',
        `the limit undeliveredEvents of ${LIMITS.undeliveredEvents} is reached at tick ${this.world.tick}; collect them with steps of 0 ticks`,
      );
  }

  requireAlive(): void {
    if (this.isDisposed) throw new CallError('unknownWorld', `world ${quote(this.name)} ended with the server`);
  }

  async step(ticks: number, stopsShort: () => boolean = () => false): Promise<void> {
    let yieldedAt = performance.now();
    for (let done = 0; done < ticks && !stopsShort(); done++) {
      if (this.host.pool.parallel.wantsWorkers(this.load) || performance.now() - yieldedAt > TIME_SLICE_MILLISECONDS) {
        await nextTurn();
        yieldedAt = performance.now();
      }
      const startedAt = performance.now();
      for (let pending = this.prepareTick(); pending; pending = this.prepareTick()) await pending;
      this.tick(startedAt);
    }
  }

  /** Calls `read` at a moment when no route job is unfinished. The clock waits until that is done. */
  whenSettled<Value>(read: () => Value | Promise<Value>): Promise<Value> {
    const { world } = this;
    const settle = async (): Promise<Value> => {
      for (let pending = commands.finishJobs(world); pending; pending = commands.finishJobs(world)) await pending;
      this.requireAlive();
      return read();
    };
    const result = settle();
    // Or each tick could start more jobs.
    this.holdClockUntil(result);
    return result;
  }

  /** For a world whose call queue the caller holds. A recording gets it too. */
  hash(): Promise<{ tick: number; hash: string }> {
    return this.whenSettled(async () => {
      const hash = await runSliced(hashWorld(this));
      this.journal?.addHash(hash);
      return { tick: this.world.tick, hash };
    });
  }

  /** A world that is stepped keeps every event until a step returns it. A realtime one keeps the latest. */
  trimEvents(): void {
    const { events } = this.world;
    this.publisher.keepEvents();
    this.journal?.writeIfManyEvents();
    const awaited = this.realtime && !this.isPaused ? 0 : events.countAfter(events.deliveredSeq);
    commands.keepLatestEvents(this.world, Math.max(awaited, this.realtime ? LIMITS.eventHistory : 0));
  }

  /** Its journal ends before the fault, so a restart brings it back as it was last acknowledged. */
  stop(error: unknown): void {
    if (this.isStopped || this.isDisposed) return;
    this.isStopped = true;
    this.realtime?.stop();
    this.host.log.error({ err: error, world: this.name }, 'a world broke an invariant, and is stopped');
    this.publisher.endAll('worldStopped');
  }

  /** Whatever is under way in it fails at its next time slice. */
  abandon(): void {
    this.life = 'disposed';
    this.realtime?.stop();
  }

  dispose(): void {
    this.abandon();
    this.publisher.endAll('worldDestroyed');
    this.host.pool.sweeper.noteDropped('world', this.publisher.sharedBytes);
    commands.dispose(this.world);
  }

  private prepareRealtimeTick(): Promise<unknown> | undefined {
    if (this.holds.size > 0) return Promise.all(this.holds);
    try {
      return this.prepareTick();
    } catch (error) {
      // A tick that cannot be marked would be undone by a restart.
      if (error instanceof CallError) return sleep(DISK_RETRY_MILLISECONDS);
      throw error;
    }
  }

  /** What to wait for before asking again, if the next tick cannot run yet. */
  private prepareTick(): Promise<unknown> | undefined {
    const { world, journal } = this;
    this.requireAlive();
    journal?.reserve(0);
    if (journal?.isHashDue) {
      const pending = commands.finishJobs(world);
      if (pending) return pending;
      journal.beginHash(hashCopyOfWorld(this));
    }
    return commands.prepareTick(world) ?? this.stageGround();
  }

  /** Writes in time slices the ground that the next tick would write at one go. */
  private stageGround(): Promise<unknown> | undefined {
    const steps = commands.stageDueGeometry(this.world) ?? commands.stageStamps(this.world);
    if (steps === undefined) return undefined;
    // The tick gets a turn of its own.
    const staged = runSliced(steps, STAGING_MILLISECONDS).then(() => nextTurn());
    this.map.keepLayersUntil(staged);
    return staged;
  }

  /** On a busy thread each turn of the event loop is long, so a tick that had to wait for the slices would be late. */
  private stageGeometryAhead(): void {
    if (this.isStaging) return;
    const steps = commands.stageBakedGeometry(this.world);
    if (steps === undefined) return;
    this.isStaging = true;
    runSliced(steps, STAGING_AHEAD_MILLISECONDS).then(
      () => (this.isStaging = false),
      (error) => this.stop(error),
    );
  }

  private tick(startedAt: number): void {
    const { world, host } = this;
    host.meter.begin(startedAt, this.publisher.takeDeferredMilliseconds());
    host.pool.parallel.section(this.load, () => {
      commands.runTick(world, host.meter.lap);
      this.journal?.noteTick();
      if (this.publisher.size > 0) this.journal?.expose();
      this.publisher.publish();
    });
    this.tickTimes.record(host.meter.end(world.settings.tickRate, this.load));
    this.stageGeometryAhead();
  }

  private noteLateness(skipped: number): void {
    this.host.meter.skipped += skipped;
    if (performance.now() - this.warnedAt < MILLISECONDS_BETWEEN_WARNINGS) return;
    this.warnedAt = performance.now();
    this.host.log.warn(
      { world: this.name, skippedTicks: this.realtime?.skippedTicks },
      'a world is too far behind to catch up',
    );
  }
}
