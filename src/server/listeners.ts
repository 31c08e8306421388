import type { Server } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { CallError } from '../core/errors.js';
import { bindPort, formatHostPort, type HostPort, isLoopback } from './address.js';
import type { ListenerSettings } from './config.js';
import { Connection } from './connection.js';
import { HttpListener } from './http-listener.js';
import type { Context, Listener } from './service.js';
import { bindSocket, fitsSocket } from './socket-file.js';
import { StreamListener } from './stream-listener.js';

/** Where the server really listens. */
export interface Addresses {
  socket?: string;
  tcp?: HostPort;
  http?: HostPort;
}

export interface Stdio {
  input: Readable;
  output: Writable;
}

/** Every way in to one service. */
export class Listeners {
  readonly addresses: Addresses = {};
  /** There if stdio is served. Resolves when that connection has ended: with the fault, if bad bytes ended it. */
  stdioClosed: Promise<CallError | undefined> | undefined;
  readonly #context: Context;
  readonly #open: Listener[] = [];

  private constructor(context: Context) {
    this.#context = context;
  }

  /** Opens all that the settings ask for, or none. */
  static async open(settings: ListenerSettings, context: Context, stdio?: Stdio): Promise<Listeners> {
    const listeners = new Listeners(context);
    try {
      if (settings.tcp) await listeners.#openPort('tcp', new StreamListener(context), settings.tcp);
      if (settings.http) await listeners.#openPort('http', new HttpListener(context), settings.http);
      if (settings.socket) await listeners.#openSocket(settings.socket, settings.socketOptional);
      if (settings.stdio) listeners.#openStdio(stdio ?? { input: process.stdin, output: process.stdout });
      return listeners;
    } catch (error) {
      await listeners.close(0);
      throw error;
    }
  }

  /** Stops accepting at once, and gives the calls in flight `graceMs` to be answered. */
  async close(graceMs: number): Promise<void> {
    const open = this.#open.splice(0);
    const deadline = setTimeout(() => {
      this.#context.log.warn({ graceMs }, 'closing connections that are still waiting for replies');
      for (const listener of open) listener.destroy();
    }, graceMs);
    await Promise.all(open.map((listener) => listener.drain()));
    clearTimeout(deadline);
  }

  async #openPort(transport: 'tcp' | 'http', listener: Listener & { server: Server }, at: HostPort): Promise<void> {
    const bound = await bindPort(listener.server, at, transport.toUpperCase());
    const address = formatHostPort(bound);
    this.addresses[transport] = bound;
    this.#keep(listener, transport, address);
    if (isLoopback(bound.host)) return;
    this.#context.log.warn({ transport, address }, 'there is no authentication: whoever reaches this port has control');
  }

  async #openSocket(path: string, optional: boolean): Promise<void> {
    if (optional && (process.platform === 'win32' || !fitsSocket(path))) {
      this.#context.log.warn({ path }, 'no Unix socket is opened, because the system cannot have one at this path');
      return;
    }
    const listener = new StreamListener(this.#context);
    await bindSocket(listener.server, path);
    this.addresses.socket = path;
    this.#keep(listener, 'socket', path);
  }

  #openStdio({ input, output }: Stdio): void {
    const connection = new Connection(input, output, this.#context);
    this.stdioClosed = connection.closed;
    const drain = async (): Promise<void> => {
      connection.drain();
      await connection.closed;
    };
    this.#keep({ drain, destroy: () => connection.destroy() }, 'stdio');
  }

  #keep(listener: Listener & { server?: Server }, transport: string, address?: string): void {
    const { log } = this.#context;
    this.#open.push(listener);
    // Running out of file descriptors, for one. It passes, and the connections that are open go on.
    listener.server?.on('error', (error) => log.error({ transport, err: error }, 'a connection was not accepted'));
    log.info({ transport, address }, 'listening');
  }
}
