import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { CallError, quote } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Profile } from '../protocol/fields.js';
import type { WorldInfo, WorldStats } from '../protocol/worlds.js';
import { prepareTick, runTick } from '../sim/world/tick.js';
import type { World } from '../sim/world/world.js';
import type { LoadedMap } from './loaded-map.js';
import { RealtimeClock } from './realtime-clock.js';
import { Publisher } from './streams/publisher.js';
import { TickTimes } from './tick-times.js';
import { wideInteger } from './wire.js';

/** A long step lets other worlds and connections have a turn this often. */
const MILLISECONDS_BETWEEN_TURNS = 5;
const MILLISECONDS_BETWEEN_WARNINGS = 10_000;

export interface Hosting {
  readonly name: string;
  readonly map: LoadedMap;
  readonly profiles: ReadonlyMap<string, Profile>;
  readonly clock: 'manual' | 'realtime';
  readonly catchUpTicks: number;
  readonly log: Logger;
}

/** A world under its name, with what the simulation may not know: the clock, and how long things take. */
export class HostedWorld {
  readonly name: string;
  readonly map: LoadedMap;
  readonly profiles: ReadonlyMap<string, Profile>;
  readonly world: World;
  readonly publisher: Publisher;
  private readonly log: Logger;
  private readonly realtime: RealtimeClock | undefined;
  private readonly tickTimes = new TickTimes();
  private warnedAt = -Infinity;
  private isDisposed = false;

  constructor(world: World, { name, map, profiles, clock, catchUpTicks, log }: Hosting) {
    this.name = name;
    this.map = map;
    this.profiles = profiles;
    this.world = world;
    this.publisher = new Publisher(world, map.frame);
    this.log = log;
    if (clock === 'manual') return;
    this.realtime = new RealtimeClock(world.settings.tickRate, catchUpTicks, {
      prepare: () => prepareTick(world),
      tick: (startedAt) => {
        this.trimHistory();
        this.tick(startedAt);
      },
      fellBehind: () => this.warnOfLateness(),
      failed: (error) => log.error({ err: error, world: name }, 'a tick failed, and the world is paused'),
    });
  }

  get clock(): 'manual' | 'realtime' {
    return this.realtime ? 'realtime' : 'manual';
  }

  get isPaused(): boolean {
    return this.realtime?.isRunning === false;
  }

  setPaused(paused: boolean): void {
    if (!this.realtime)
      throw new CallError('badState', `world ${quote(this.name)} has a manual clock, which runs only in world.step`);
    if (paused) this.realtime.stop();
    else this.realtime.start();
  }

  async step(ticks: number): Promise<void> {
    if (this.realtime?.isRunning)
      throw new CallError('badState', `world ${quote(this.name)} keeps its own time; pause it to step it`);
    let turnedAt = performance.now();
    for (let done = 0; done < ticks; done++) {
      if (this.world.crew.takeTurn() || performance.now() - turnedAt > MILLISECONDS_BETWEEN_TURNS) {
        await nextTurn();
        turnedAt = performance.now();
      }
      const startedAt = performance.now();
      const pending = prepareTick(this.world);
      if (pending) await pending;
      if (this.isDisposed) throw new CallError('unknownWorld', `world ${quote(this.name)} ended with the server`);
      this.tick(startedAt);
    }
  }

  /** Calls `read` at a moment when no route job is unfinished. A realtime tick may start more during a wait. */
  async whenSettled<Value>(read: () => Value): Promise<Value> {
    const { world } = this;
    for (let pending = world.finishJobsBy(Infinity); pending; pending = world.finishJobsBy(Infinity)) await pending;
    return read();
  }

  /** A manual world keeps every event until a step returns it. A realtime one keeps the latest. */
  trimHistory(): void {
    const { events } = this.world;
    this.publisher.keepEvents();
    events.keepLatest(this.realtime ? LIMITS.eventHistory : events.lastSeq - events.deliveredSeq);
  }

  describe(): WorldInfo {
    const { settings, tick, agents } = this.world;
    return {
      world: this.name,
      map: this.map.name,
      clock: this.clock,
      paused: this.isPaused,
      tickRate: settings.tickRate,
      tick: wideInteger(tick),
      agents: agents.count,
    };
  }

  stats(): WorldStats {
    const { agents, ground, planner, flows, events, jobs, observers, triggers } = this.world;
    const [near, mid, far] = agents.tierCounts;
    const inFlight = jobs.reduce((sum, { header }) => sum + header.slots.length, 0);
    const { built, reused, evicted } = flows.counts;
    return {
      ...this.describe(),
      awakeAgents: agents.awakeCount,
      tiers: { near, mid, far },
      observers: observers.size,
      triggers: triggers.size,
      subscriptions: this.publisher.size,
      obstacles: ground.obstacles.size,
      links: ground.links.size,
      mapVersion: ground.version,
      routes: { waiting: planner.queue.length, inFlight, planned: wideInteger(planner.plannedCount) },
      flowFields: flows.ids().length,
      flowTiles: { built: wideInteger(built), reused: wideInteger(reused), evicted: wideInteger(evicted) },
      events: { kept: events.count, lastSeq: wideInteger(events.lastSeq) },
      tickMs: this.tickTimes.summary(),
      lateTicks: this.realtime?.lateTicks ?? 0,
      skippedTicks: this.realtime?.skippedTicks ?? 0,
    };
  }

  dispose(): void {
    this.isDisposed = true;
    this.realtime?.stop();
    this.publisher.endAll();
    this.world.dispose();
  }

  private tick(startedAt: number): void {
    runTick(this.world);
    this.publisher.publish();
    this.tickTimes.record(performance.now() - startedAt);
  }

  private warnOfLateness(): void {
    if (performance.now() - this.warnedAt < MILLISECONDS_BETWEEN_WARNINGS) return;
    this.warnedAt = performance.now();
    this.log.warn(
      { world: this.name, skippedTicks: this.realtime?.skippedTicks },
      'a world is too far behind to catch up',
    );
  }
}
