import { setFlagsFromString } from 'node:v8';
import { type Flags, loadConfig } from '../server/config/config-sources.js';
import type { Addresses, Stdio } from '../server/listeners.js';
import { demoBanner } from './banner.js';
import { launchServer } from './launch-server.js';
import { stderrLog } from './stderr-log.js';

/**
 * V8 leaves a small heap only 8 MB to grow by, and counts sent frames toward that. A game's streams would then cause
 * a full collection every second.
 */
const HEAP_GROWTH = '--heap-growing-percent=100';

/** Runs a server until it is told to stop, and returns the exit status. */
export async function serve(flags: Flags, onReady?: (addresses: Addresses) => void): Promise<number> {
  setFlagsFromString(HEAP_GROWTH);
  const config = loadConfig(flags, process.env);
  const log = stderrLog(config.logLevel);
  const signalled = nextStopSignal();
  const server = await launchServer(config, log, config.stdio ? claimStdio() : undefined, signalled);
  log.info({ addresses: server.addresses, workers: config.workers }, 'ready');
  onReady?.(server.addresses);
  void server.broken.then((error) => {
    log.fatal({ err: error }, 'the journal cannot be written; a restart brings back all that was acknowledged');
    process.exit(1);
  });
  if (config.demo) process.stderr.write(demoBanner(config.demo, server.addresses, config));

  const cause = await (server.stdioClosed ? Promise.race([signalled, server.stdioClosed]) : signalled);
  log.info({ cause: typeof cause === 'string' ? cause : 'stdio closed' }, 'stopping');
  await server.stop();
  log.info(server.counters, 'stopped');
  return cause instanceof Error ? 1 : 0;
}

/** The handlers stay, because Ctrl-C under npm arrives twice, and the second must not cut the stop short. */
function nextStopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    process.on('SIGTERM', resolve);
    process.on('SIGINT', resolve);
  });
}

/** Keeps stdout for the protocol. From here on, whatever any thread prints goes to stderr. */
function claimStdio(): Stdio {
  const output = process.stdout;
  Object.defineProperty(process, 'stdout', { get: () => process.stderr });
  return { input: process.stdin, output };
}
