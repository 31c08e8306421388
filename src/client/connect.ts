import { once } from 'node:events';
import { createConnection, isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectSecurely } from 'node:tls';
import { Client } from './client.js';
import { MarchfieldError } from './errors.js';

/** The path of a Unix socket, or a TCP port. The host is loopback unless given. */
export type Address = { socket: string } | { host?: string; port: number };

export type ConnectOptions = Address & {
  /** Shown before anything else is sent. */
  token?: string;
  /** For a port: `true` trusts the authorities that Node does, and options such as `ca` go to `tls.connect`. */
  tls?: boolean | ConnectionOptions;
};

export async function connect({ token, tls, ...address }: ConnectOptions): Promise<Client> {
  const client = new Client(await openSocket(address, tls));
  try {
    if (token !== undefined) await client.call('hello', { token });
    return client;
  } catch (error) {
    client.destroy();
    throw error;
  }
}

async function openSocket(address: Address, tls: ConnectOptions['tls']): Promise<Socket> {
  const target = 'socket' in address ? { path: address.socket } : { ...address, host: address.host ?? '127.0.0.1' };
  const isSecure = tls && 'host' in target;
  // Node sends the host's name only if asked to, and a proxy in front may route by it.
  const socket = isSecure
    ? connectSecurely({ ...target, servername: isIP(target.host) ? undefined : target.host, ...(tls !== true && tls) })
    : createConnection(target);
  try {
    await once(socket, isSecure ? 'secureConnect' : 'connect');
    return socket.setNoDelay();
  } catch (cause) {
    const where = 'path' in target ? target.path : `${target.host}:${target.port}`;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new MarchfieldError('disconnected', `cannot connect to ${where}: ${code ?? message}`, { cause });
  }
}
