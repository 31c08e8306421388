import type { Logger } from 'pino';
import { standaloneBackend } from '../server/backend.js';
import type { ServerConfig } from '../server/config/config.js';
import type { Stdio } from '../server/listeners.js';
import { type RunningServer, startServer } from '../server/server.js';

/** Starts a standalone server or a cluster's node, as the config says. */
export async function launchServer(
  config: ServerConfig,
  log: Logger,
  stdio?: Stdio,
  stopAsked?: Promise<unknown>,
): Promise<RunningServer> {
  // The cluster's code is loaded only here, so that a standalone server spends nothing on it.
  const backend =
    config.nats === undefined
      ? await standaloneBackend(config, log)
      : await (await import('../cluster/cluster-node.js')).ClusterNode.create(config, log);
  return startServer(backend, config, log, stdio, stopAsked);
}
