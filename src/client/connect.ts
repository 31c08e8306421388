import { once } from 'node:events';
import { createConnection } from 'node:net';
import { Client } from './client.js';
import { MarchfieldError } from './errors.js';

/** The path of a Unix socket, or a TCP port. The host is loopback unless given. */
export type Address = { socket: string } | { host?: string; port: number };

export async function connect(address: Address): Promise<Client> {
  const target = 'socket' in address ? { path: address.socket } : { ...address, host: address.host ?? '127.0.0.1' };
  const socket = createConnection({ ...target, noDelay: true });
  try {
    await once(socket, 'connect');
  } catch (cause) {
    const where = 'path' in target ? target.path : `${target.host}:${target.port}`;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new MarchfieldError('disconnected', `cannot connect to ${where}: ${code ?? message}`, { cause });
  }
  return new Client(socket);
}
