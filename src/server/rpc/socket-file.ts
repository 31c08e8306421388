// The file of a Unix socket. Node removes it when the listener closes.
import { once } from 'node:events';
import { lstatSync, rmSync, statSync } from 'node:fs';
import { createConnection, type Server } from 'node:net';
import { dirname } from 'node:path';
import { StartError, systemReason } from '../config/start-error.js';

/** The size of the path in `sockaddr_un`, less its closing zero. Node would cut a longer path short and bind that. */
export const SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;
/** Leaves reading and writing to the owner, and nothing to anyone else. */
const OWNER_ONLY_UMASK = 0o177;

export function fitsSocket(path: string): boolean {
  return Buffer.byteLength(path) <= SOCKET_PATH_BYTES;
}

export async function bindSocket(server: Server, path: string): Promise<void> {
  try {
    await clearPath(path);
    await listenAsOwner(server, path);
  } catch (error) {
    throw new StartError(`cannot listen on the socket ${path}: ${systemReason(error)}`);
  }
}

async function clearPath(path: string): Promise<void> {
  if (!fitsSocket(path)) {
    throw new Error(`the path is ${Buffer.byteLength(path)} bytes long, and the system allows ${SOCKET_PATH_BYTES}`);
  }
  // Binding would report this as a lack of permission.
  if (!statSync(dirname(path), { throwIfNoEntry: false })) throw new Error('its folder does not exist');
  const file = lstatSync(path, { throwIfNoEntry: false });
  if (file === undefined) return;
  if (!file.isSocket()) throw new Error('a file that is not a socket is in the way');
  if (await isLive(path)) throw new Error('another server is listening there');
  rmSync(path, { force: true });
}

/** Only a refusal proves that nobody listens. Any other failure is passed on, and the file is left alone. */
async function isLive(path: string): Promise<boolean> {
  const probe = createConnection({ path });
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') return false;
    throw error;
  } finally {
    probe.destroy();
  }
}

/** The file is made within `listen`. Changing its mode afterwards would leave a moment in which anyone could connect. */
function listenAsOwner(server: Server, path: string): Promise<unknown> {
  const umask = process.umask(OWNER_ONLY_UMASK);
  try {
    return once(server.listen({ path }), 'listening');
  } finally {
    process.umask(umask);
  }
}
