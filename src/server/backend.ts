import type { Logger } from 'pino';
import { Engine, type EngineControls } from '../engine/engine.js';
import type { EngineSettings } from '../engine/settings.js';
import type { Checked } from '../protocol/calls.js';
import type { Service } from './service.js';

/** What a server serves: an engine of its own, or a whole cluster through one node. */
export interface Backend {
  /** Of the engine in this process. */
  readonly controls: EngineControls;
  readonly service: Service;
  /** A cluster's node has these, for the metrics. */
  readonly counts?: NodeCounts;
  /** Brings back what is stored. What `prepare` makes through its service is kept only if all of it is made. */
  start(prepare?: (service: Service) => Promise<void>): Promise<void>;
  /** For `prepare`: loads a stored map anew if these params or its files differ from those it was loaded from. */
  renewMap(params: Checked<'map.load'>): Promise<void>;
  whyNotReady?(): string | undefined;
  /** Moves as many worlds to other nodes as it can in that time. */
  drainWithin?(milliseconds: number): Promise<void>;
  stop(): Promise<void>;
}

export interface NodeCounts {
  readonly leaseHeld: number;
  readonly adopted: number;
  readonly lost: number;
}

export async function standaloneBackend(settings: EngineSettings, log: Logger): Promise<Backend> {
  const engine = await Engine.create(settings, log);
  return {
    controls: engine,
    service: engine,
    start: (prepare) => engine.open(prepare && (() => prepare(engine))),
    renewMap: (params) => engine.renewMap(params),
    stop: () => engine.stop(),
  };
}
