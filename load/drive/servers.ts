// Both servers end when their stdin does, so neither outlives a driver that is killed outright.
import { join } from 'node:path';
import type { Sandbox } from './sandbox.js';

const SERVER_SCRIPT = new URL('../../src/cli/main.js', import.meta.url);
const ECHO_SCRIPT = new URL('./echo.js', import.meta.url);
/** The server logs this once every listener is open. The system chose the port. */
const READY_LINE = /"port":(\d+).*"msg":"ready"/;

let serverCount = 0;

export interface ServerAddresses {
  socket: string;
  url: string;
}

/** Starts the built server. It reads maps from the sandbox's folder. */
export async function startServer(
  sandbox: Sandbox,
  workers: number | undefined,
  more: string[] = [],
): Promise<ServerAddresses> {
  const socket = join(sandbox.folder, `${++serverCount}.sock`);
  const flags = ['serve', '--socket', socket, '--http', '127.0.0.1:0', '--stdio', '--maps', sandbox.folder, ...more];
  if (workers !== undefined) flags.push('--workers', String(workers));
  const [, port] = await sandbox.start(SERVER_SCRIPT, flags, READY_LINE);
  return { socket, url: `http://127.0.0.1:${port}` };
}

/** Starts the echo server, and returns the path of its socket. */
export async function startEcho(sandbox: Sandbox): Promise<string> {
  const socket = join(sandbox.folder, 'echo.sock');
  await sandbox.start(ECHO_SCRIPT, [socket], /listening/);
  return socket;
}
