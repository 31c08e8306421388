import { type ChildProcessByStdio, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Duplex, type Readable, type Writable } from 'node:stream';
import type { LocalAddresses, StartReport } from '../protocol/local-server.js';
import { LocalClient, launchOf, type ServerOptions, startFailure } from './local.js';

const CHILD_FILE = new URL('../../workers/child.js', import.meta.url);

/** Node's own number. With fewer cores, so many compiling at once would take the ticks' core from them. */
const MAX_V8_THREADS = 4;

type Child = ChildProcessByStdio<Writable, Readable, null>;

export class SpawnedServer extends LocalClient {
  readonly pid: number;

  /** Made by `spawnServer`. */
  constructor(stream: Duplex, addresses: LocalAddresses, pid: number) {
    super(stream, addresses);
    this.pid = pid;
  }
}

/** Runs a server as a child process on stdio, and resolves when it takes calls. Its log goes to this process's stderr. */
export async function spawnServer(options: ServerOptions = {}): Promise<SpawnedServer> {
  const { settings, node } = launchOf(options);
  const child = fork(CHILD_FILE, {
    ...node,
    execArgv: [`--v8-pool-size=${Math.min(availableParallelism() - 1, MAX_V8_THREADS) || 1}`],
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    serialization: 'advanced',
    // Ctrl-C is for the game, which may have last calls to make. The child stops when the game closes it or dies.
    detached: process.platform !== 'win32',
  }) as Child;
  const ended = new Promise<string | undefined>((resolve) => {
    child.on('error', ({ message }) => child.pid === undefined && resolve(message));
    child.once('close', (status, signal) => {
      if (signal) resolve(`the server was killed by ${signal}`);
      else resolve(status === 0 ? undefined : `the server exited with status ${status}`);
    });
  });
  try {
    const reported = once(child, 'message') as Promise<[StartReport]>;
    child.send(settings, () => {});
    const [report] = await Promise.race([reported, ended.then((error = 'the server exited') => [{ error }])]);
    if ('error' in report) throw new Error(report.error);
    return new SpawnedServer(streamTo(child, ended), report.addresses, child.pid as number);
  } catch (error) {
    child.kill('SIGKILL');
    await ended;
    throw startFailure(error);
  }
}

/** It closes only when the child is gone, and a broken pipe is told as what became of the child. */
function streamTo(child: Child, ended: Promise<string | undefined>): Duplex {
  const stream = new Duplex({
    read() {},
    write: (chunk, _, done) => void child.stdin.write(chunk, () => done()),
    final: (done) => void child.stdin.end(() => done()),
    destroy(error, done) {
      child.kill('SIGKILL');
      void ended.then(() => done(error));
    },
  });
  child.stdin.on('error', () => {});
  child.stdout.on('data', (chunk) => stream.push(chunk));
  void ended.then((fault) => (fault ? stream.destroy(new Error(fault)) : stream.push(null)));
  return stream;
}
