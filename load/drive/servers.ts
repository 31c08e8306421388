// Our own servers end when their stdin does, so none outlives a driver that is killed outright.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Sandbox } from './sandbox.js';

const SERVER_SCRIPT = new URL('../../src/cli/main.js', import.meta.url);
const ECHO_SCRIPT = new URL('./echo.js', import.meta.url);
/** The server logs this once every listener is open. The system chose the port. */
const READY_LINE = /"port":(\d+).*"msg":"ready"/;

/** Debian puts it in /usr/sbin, which is not on every user's path. */
const NATS_PROGRAMS = ['nats-server', '/usr/sbin/nats-server'];
const NATS_READY_LINES = /client connections on ([\d.]+:\d+).*Server is ready/s;

let serverCount = 0;

export interface Server {
  socket: string;
  url: string;
  kill(): Promise<void>;
}

/** Starts the built server. It reads maps from the sandbox's folder. */
export async function startServer(sandbox: Sandbox, workers: number | undefined, more: string[] = []): Promise<Server> {
  const socket = join(sandbox.folder, `${++serverCount}.sock`);
  const flags = ['serve', '--socket', socket, '--http', '127.0.0.1:0', '--stdio', '--maps', sandbox.folder, ...more];
  if (workers !== undefined) flags.push('--workers', String(workers));
  const { match, kill } = await sandbox.start(SERVER_SCRIPT, flags, READY_LINE);
  return { socket, url: `http://127.0.0.1:${match[1]}`, kill };
}

export function findNats(): string | undefined {
  return NATS_PROGRAMS.find((program) => spawnSync(program, ['-v']).status === 0);
}

/** Starts one NATS server with JetStream, and returns its URL. */
export async function startNats(sandbox: Sandbox): Promise<string> {
  const program = findNats();
  if (program === undefined) throw new Error('this run needs nats-server, which is not installed');
  const flags = ['--jetstream', '--store_dir', sandbox.folder, '--addr', '127.0.0.1', '--port', '-1'];
  return `nats://${(await sandbox.start(program, flags, NATS_READY_LINES)).match[1]}`;
}

/** Starts the echo server, and returns the path of its socket. */
export async function startEcho(sandbox: Sandbox): Promise<string> {
  const socket = join(sandbox.folder, 'echo.sock');
  await sandbox.start(ECHO_SCRIPT, [socket], /listening/);
  return socket;
}
