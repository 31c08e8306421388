// A lock is a socket that listens, because the system ends that with its process, however it dies.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { createConnection, createServer, type Server } from 'node:net';
import { join } from 'node:path';

const LOCK_NAME = /^lock-[0-9a-f]{8}$/;
/** The lowest limit that a system sets on a socket's path. */
const SOCKET_PATH_BYTES = 103;

/** Returns what gives the folder up again. Throws if another server has it. */
export async function lockFolder(folder: string): Promise<() => void> {
  const taken = new Error(`the data folder ${folder} is in use by another server`);
  if (process.platform === 'win32') {
    const pipe = `\\\\.\\pipe\\marchfield-${createHash('sha256').update(realpathSync.native(folder)).digest('hex')}`;
    const server = await listenAt(pipe).catch(() => Promise.reject(taken));
    return () => void server.close();
  }
  const name = `lock-${randomBytes(4).toString('hex')}`;
  const descriptor = openSync(folder, 'r');
  let server: Server | undefined;
  const release = (): void => {
    server?.close();
    closeSync(descriptor);
  };
  try {
    const base = shortPathTo(folder, descriptor, name);
    // Each makes its own before it looks for others, so of two that start together at least one sees the other.
    server = await listenAt(join(base, name));
    for (const other of readdirSync(folder).filter((each) => LOCK_NAME.test(each) && each !== name)) {
      if (await isLive(join(base, other))) throw taken;
      rmSync(join(folder, other), { force: true });
    }
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

function shortPathTo(folder: string, descriptor: number, name: string): string {
  if (Buffer.byteLength(join(folder, name)) <= SOCKET_PATH_BYTES) return folder;
  if (process.platform === 'linux') return `/proc/self/fd/${descriptor}`;
  throw new Error(`the path of the data folder ${folder} is too long for its lock; reach it by a shorter one`);
}

async function listenAt(path: string): Promise<Server> {
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen({ path }), 'listening');
  return server;
}

/** Only a refusal proves that nobody listens. */
async function isLive(path: string): Promise<boolean> {
  const probe = createConnection({ path });
  try {
    await once(probe, 'connect');
    return true;
  } catch (error) {
    return !['ECONNREFUSED', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    probe.destroy();
  }
}
