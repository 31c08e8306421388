import { once } from 'node:events';
import { createConnection, isIP, type Socket } from 'node:net';
import { type ConnectionOptions, connect as connectSecurely } from 'node:tls';
import type { Result } from '../protocol/calls.js';
import { Client } from './client.js';
import { MarchfieldError } from './errors.js';
import { Connection } from './session/connection.js';
import type { Dial } from './session/redial.js';
import { Session } from './session/session.js';

/** With Node's ten probes a second apart, an idle connection whose peer has vanished ends in 20 s. */
const KEEPALIVE_MS = 10_000;

/** The path of a Unix socket, or a TCP port. The host is loopback unless given. */
export type Address = { socket: string } | { host?: string; port: number };

export type ConnectOptions = Address & {
  /** Shown before anything else is sent. */
  token?: string;
  /** For a port: `true` trusts the authorities that Node does, and options such as `ca` go to `tls.connect`. */
  tls?: boolean | ConnectionOptions;
  /** For how long to try to replace a connection that is lost, while calls and streams wait. By default it is not. */
  reconnectSeconds?: number;
};

export async function connect({ token, tls, reconnectSeconds = 0, ...address }: ConnectOptions): Promise<Client> {
  if (!(reconnectSeconds >= 0))
    throw new MarchfieldError('badParams', `reconnectSeconds: expected 0 or more, received ${reconnectSeconds}`);
  const dial: Dial = async (signal) => {
    const connection = new Connection(await openSocket(address, tls, signal));
    return { connection, hello: await greet(connection, token, signal) };
  };
  if (reconnectSeconds > 0) return new Client(new Session(await dial(), dial, reconnectSeconds));
  return new Client(token === undefined ? await openSocket(address, tls) : (await dial()).connection);
}

async function greet(connection: Connection, token?: string, signal?: AbortSignal): Promise<Result<'hello'>> {
  const giveUp = (): void => connection.destroy(new MarchfieldError('disconnected', 'the server does not answer'));
  signal?.addEventListener('abort', giveUp);
  try {
    return await new Promise((resolve, reject) => connection.call('hello', { token }, { resolve, reject }));
  } catch (error) {
    connection.destroy(error as MarchfieldError);
    throw error;
  } finally {
    signal?.removeEventListener('abort', giveUp);
  }
}

async function openSocket(address: Address, tls: ConnectOptions['tls'], signal?: AbortSignal): Promise<Socket> {
  const target = 'socket' in address ? { path: address.socket } : { ...address, host: address.host ?? '127.0.0.1' };
  const isSecure = tls && 'host' in target;
  // Node sends the host's name only if asked to, and a proxy in front may route by it.
  const socket = isSecure
    ? connectSecurely({ ...target, servername: isIP(target.host) ? undefined : target.host, ...(tls !== true && tls) })
    : createConnection(target);
  try {
    await once(socket, isSecure ? 'secureConnect' : 'connect', { signal });
    return socket.setNoDelay().setKeepAlive(true, KEEPALIVE_MS);
  } catch (cause) {
    socket.destroy();
    const where = 'path' in target ? target.path : `${target.host}:${target.port}`;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new MarchfieldError('disconnected', `cannot connect to ${where}: ${code ?? message}`, { cause });
  }
}
