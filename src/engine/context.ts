// The parts of an engine, and how they start and end.

import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { LIMITS, MEBIBYTE } from '../core/limits.js';
import { Loader } from '../maps/loading/loader.js';
import { CallQueues } from './dispatch/call-queues.js';
import { IdempotencyCache } from './dispatch/idempotency.js';
import type { MemoryGuard } from './dispatch/memory-guard.js';
import { Uploads } from './dispatch/uploads.js';
import type { LoadedMap } from './hosting/loaded-map.js';
import { Registry, WorldRegistry } from './hosting/registry.js';
import { TickMeter } from './hosting/tick-meter.js';
import { Pool } from './jobs/pool.js';
import type { Storage } from './persistence/storage.js';
import { Store } from './persistence/store.js';
import type { EngineSettings } from './settings.js';
import type { Subscription } from './streams/subscription.js';
import { Subscriptions } from './streams/subscriptions.js';

/** What every handler works with. */
export interface Context {
  readonly settings: EngineSettings;
  readonly log: Logger;
  readonly pool: Pool;
  readonly loader: Loader;
  readonly maps: Registry<LoadedMap>;
  readonly worlds: WorldRegistry;
  readonly subscriptions: Subscriptions<Subscription>;
  readonly queues: CallQueues;
  /** If worlds end with the process: by this a client that reconnects can tell that they have. */
  readonly runId: string | undefined;
  readonly store: Store | undefined;
  /** For the calls that make and end maps and worlds. A world has its own. */
  readonly idempotencyCache: IdempotencyCache;
  readonly uploads: Uploads;
  readonly meter: TickMeter;
  /** What was stored is brought back whatever it takes, so there is none until the engine is open. */
  memory: MemoryGuard | undefined;
  /** From when all that was stored is back, until the stop begins. */
  isOpen: boolean;
}

export async function openContext(settings: EngineSettings, log: Logger, storage?: Storage): Promise<Context> {
  const store = await Store.open(settings, log, storage);
  try {
    const pool = await Pool.start(settings.workers, log, settings.tileCacheMegabytes * MEBIBYTE, settings);
    return {
      settings,
      log,
      pool,
      store,
      loader: new Loader(settings.workers > 0, settings.workers + 1),
      queues: new CallQueues(),
      runId: storage === undefined && settings.data === undefined ? randomUUID() : undefined,
      maps: new Registry('map'),
      worlds: new WorldRegistry(),
      subscriptions: new Subscriptions(),
      idempotencyCache: new IdempotencyCache(LIMITS.serverRequestKeys),
      uploads: new Uploads(),
      meter: new TickMeter(),
      memory: undefined,
      isOpen: false,
    };
  } catch (error) {
    await store?.close();
    throw error;
  }
}

export async function closeContext(context: Context): Promise<void> {
  const { worlds, pool, loader, subscriptions, store, memory } = context;
  context.isOpen = false;
  memory?.stop();
  subscriptions.closeAll();
  for (const hosted of worlds.all()) hosted.stopClock();
  await store?.finish();
  for (const hosted of worlds.all()) hosted.dispose();
  await Promise.all([store?.close(), pool.stop(), loader.stop()]);
}
