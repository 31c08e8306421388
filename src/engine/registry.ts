import type { Logger } from 'pino';
import { CallError, quote } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { HostedWorld } from './hosted-world.js';
import type { Lanes } from './lanes.js';
import type { LoadedMap } from './loaded-map.js';
import type { Loader } from './loading/loader.js';
import type { MemoryGuard } from './memory-guard.js';
import type { Pool } from './pool/pool.js';
import type { Receipts } from './receipts.js';
import type { EngineSettings } from './settings.js';
import type { Store } from './store/store.js';
import type { Subscription } from './streams/subscription.js';
import type { Subscriptions } from './streams/subscriptions.js';
import type { TickMeter } from './tick-meter.js';

/** The maps, or the worlds, by name. */
export class Registry<Entry> {
  private readonly noun: 'map' | 'world';
  private readonly entries = new Map<string, Entry>();

  constructor(noun: 'map' | 'world') {
    this.noun = noun;
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  find(name: string): Entry | undefined {
    return this.entries.get(name);
  }

  get(name: string): Entry {
    const entry = this.entries.get(name);
    if (entry !== undefined) return entry;
    throw new CallError(this.noun === 'map' ? 'unknownMap' : 'unknownWorld', `there is no ${this.noun} ${quote(name)}`);
  }

  checkRoomFor(name: string): void {
    const { noun, entries } = this;
    const limit = LIMITS[`${noun}s`];
    if (entries.has(name)) throw new CallError('duplicateId', `there is a ${noun} ${quote(name)} already`);
    if (entries.size >= limit) throw new CallError('tooLarge', `the limit ${noun}s of ${limit} is reached`);
  }

  add(name: string, entry: Entry): void {
    this.checkRoomFor(name);
    this.entries.set(name, entry);
  }

  delete(name: string): void {
    this.entries.delete(name);
  }
}

export class WorldRegistry extends Registry<HostedWorld> {
  constructor() {
    super('world');
  }

  override get(name: string): HostedWorld {
    const hosted = super.get(name);
    hosted.requireRunning();
    return hosted;
  }

  getEvenIfStopped(name: string): HostedWorld {
    return super.get(name);
  }
}

/** What every handler works with. */
export interface Context {
  readonly settings: EngineSettings;
  readonly log: Logger;
  readonly pool: Pool;
  readonly loader: Loader;
  readonly maps: Registry<LoadedMap>;
  readonly worlds: WorldRegistry;
  readonly subscriptions: Subscriptions<Subscription>;
  readonly lanes: Lanes;
  readonly store: Store | undefined;
  /** For the calls that make and end maps and worlds. A world has its own. */
  readonly receipts: Receipts;
  readonly meter: TickMeter;
  /** What was stored is brought back whatever it takes, so there is none until the engine is open. */
  memory: MemoryGuard | undefined;
  isOpen: boolean;
}
