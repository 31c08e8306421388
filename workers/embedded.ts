// The thread of `embed()`: a whole server, whose stdio is a pair of comlink calls.
import { PassThrough, Writable } from 'node:stream';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import { launchServer } from '../src/cli/launch-server.js';
import { stderrLog } from '../src/cli/stderr-log.js';
import { messageOf } from '../src/core/errors.js';
import type { EmbeddedTasks } from '../src/protocol/local-server.js';
import { endOfPositions, endPositions } from '../src/protocol/position-buffer.js';
import { endpointOf, writingTo } from '../src/protocol/remote-thread.js';
import { loadConfig } from '../src/server/config/config-sources.js';
import type { RunningServer } from '../src/server/server.js';

const input = new PassThrough();
let server: RunningServer;
/** The control words of the positions that the game may still be reading. */
let watched: Int32Array[] = [];

/** In a thread, this ends only the thread. */
async function stopWithConnection(): Promise<never> {
  const fault = await server.stdioClosed;
  // Before the stop, which would tell them that their worlds were destroyed.
  for (const control of watched) endPositions(control, 'disconnected');
  await server.stop();
  if (fault) throw fault;
  process.exit(0);
}

async function stopWithDisk(): Promise<never> {
  throw new Error(`the journal cannot be written: ${messageOf(await server.broken)}`);
}

const tasks: EmbeddedTasks = {
  async start(settings, toGame) {
    const config = loadConfig({ settings }, process.env);
    // Node lets no thread set the umask, which keeps a socket to its owner.
    if (config.socket) throw new Error('socket: a thread cannot open a Unix socket; use tcp, http or spawnServer');
    const log = stderrLog(config.logLevel);
    server = await launchServer(config, log, { input, output: new Writable({ writev: writingTo(toGame) }) });
    // What these throw ends the thread, and is what the game is told.
    void stopWithConnection();
    void stopWithDisk();
    return server.addresses;
  },
  write: (bytes) => new Promise((resolve) => input.write(Buffer.from(bytes), () => resolve())),
  end: () => void input.end(),
  async watch(world) {
    const memory = await server.engine.watch(world);
    watched = [...watched.filter((control) => endOfPositions(control) === null), memory.control];
    return memory;
  },
};

expose(tasks, endpointOf(parentPort as MessagePort));
