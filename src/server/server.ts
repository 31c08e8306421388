import type { Logger } from 'pino';
import type { CallError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { Engine } from '../engine/engine.js';
import type { ServerConfig } from './config.js';
import { Demo } from './demo.js';
import { type Addresses, Listeners, type Stdio } from './listeners.js';
import type { Counters, Operations } from './service.js';
import { runStartupCalls } from './startup.js';

export interface RunningServer {
  readonly addresses: Addresses;
  readonly counters: Readonly<Counters>;
  /** There if stdio is served. Resolves when that connection has ended: with the fault, if bad bytes ended it. */
  readonly stdioClosed: Promise<CallError | undefined> | undefined;
  /** Stops accepting, gives calls in flight `stopSeconds` to be answered, and ends the engine. */
  stop(): Promise<void>;
}

/** Nothing listens until the config's maps and worlds are there. If it rejects, nothing is left running. */
export async function startServer(config: ServerConfig, log: Logger, stdio?: Stdio): Promise<RunningServer> {
  const engine = await Engine.start(config, log);
  const demo = config.demo && new Demo(engine, config.demo, config.profiles, log);
  const counters: Counters = { unknownNotifications: 0, failedNotifications: 0 };
  const operations: Operations = {
    started: Promise.resolve(),
    whyNotReady: () => undefined,
    metrics: async () => ({ contentType: 'text/plain', text: '' }),
  };
  let listeners: Listeners | undefined;
  let stopping: Promise<void> | undefined;

  async function stop(): Promise<void> {
    demo?.stop();
    await listeners?.close(config.stopSeconds * 1000);
    await engine.stop();
  }

  try {
    await runStartupCalls(engine, config.startup);
    await demo?.start();
    listeners = await Listeners.open(config, { service: engine, log, limits: LIMITS, counters, operations }, stdio);
  } catch (error) {
    await stop();
    throw error;
  }
  const { addresses, stdioClosed } = listeners;
  return { addresses, counters, stdioClosed, stop: () => (stopping ??= stop()) };
}
