import type { Logger } from 'pino';
import type { CallError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { EngineControls } from '../engine/engine.js';
import type { Backend } from './backend.js';
import type { ServerConfig } from './config/config.js';
import { runStartupCalls } from './config/startup.js';
import { Demo } from './demo/demo.js';
import { type Addresses, Listeners, type Stdio } from './listeners.js';
import { type Counters, newCounters } from './metrics/counters.js';
import { metricsOf } from './metrics/metrics.js';
import { type Service, STARTING, STOPPING } from './service.js';

export interface RunningServer {
  readonly engine: EngineControls;
  readonly addresses: Addresses;
  readonly counters: Readonly<Counters>;
  /** There if stdio is served. Resolves when that connection has ended: with the fault, if bad bytes ended it. */
  readonly stdioClosed: Promise<CallError | undefined> | undefined;
  /** Resolves, with the cause, if the disk fails in such a way that nothing more may be acknowledged. */
  readonly broken: Promise<unknown>;
  /** Stops accepting, cancels loads, gives other calls in flight `stopSeconds` to be answered, and ends the engine. */
  stop(): Promise<void>;
}

/** A load is cancelled after this share of `stopSeconds`, so that its caller is told before the connection closes. */
const LOADING_SHARE = 0.9;

/**
 * No call is taken until the stored worlds and those of the config are there. If it rejects, nothing is left running.
 * `stopAsked` cancels the loads among the config's calls, which fails the start.
 */
export async function startServer(
  backend: Backend,
  config: ServerConfig,
  log: Logger,
  stdio?: Stdio,
  stopAsked?: Promise<unknown>,
): Promise<RunningServer> {
  const { controls: engine, service } = backend;
  const demo = config.demo && new Demo(service, config.demo, config.profiles, log);
  const counters = newCounters();
  let whyNotReady: string | undefined = STARTING;
  let listeners: Listeners | undefined;
  let stopping: Promise<void> | undefined;

  async function start(): Promise<void> {
    const prepare = (through: Service): Promise<void> => {
      void stopAsked?.then(() => whyNotReady === STARTING && engine.stopLoads());
      return runStartupCalls(through, config.startup, (params) => backend.renewMap(params), log);
    };
    await backend.start(config.startup.length > 0 ? prepare : undefined);
    await demo?.start();
    whyNotReady = undefined;
  }

  async function stop(): Promise<void> {
    whyNotReady = STOPPING;
    demo?.stop();
    const timer = setTimeout(() => engine.stopLoads(), LOADING_SHARE * config.stopSeconds * 1000);
    await backend.drainWithin?.(config.stopSeconds * 1000);
    await listeners?.close(config.stopSeconds * 1000);
    clearTimeout(timer);
    engine.stopLoads();
    await backend.stop();
  }

  const started = start();
  const settled = started.catch(() => {});
  const probes = {
    started,
    whyNotReady: () => whyNotReady ?? backend.whyNotReady?.(),
    metrics: metricsOf(backend, counters, config.memoryMegabytes),
  };
  try {
    listeners = await Listeners.open(config, { service, log, limits: LIMITS, counters, probes }, stdio);
    await started;
  } catch (error) {
    await settled;
    await stop();
    throw error;
  }
  const { addresses, stdioClosed } = listeners;
  return { engine, addresses, counters, stdioClosed, broken: engine.broken, stop: () => (stopping ??= stop()) };
}
