import type { Server } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { CallError } from '../core/errors.js';
import { bindPort, cannotListen, formatHostPort, type HostPort, isLoopback, resolveHost } from './address.js';
import { guardedService } from './auth/guarded-service.js';
import { createGuards, type ListenerGuards } from './auth/listener-guards.js';
import { SiteCheck } from './auth/site-check.js';
import type { AccessSettings, ListenerSettings } from './config/config.js';
import { HttpListener } from './http/http-listener.js';
import { Connection } from './rpc/connection.js';
import { bindSocket, fitsSocket } from './rpc/socket-file.js';
import { StreamListener } from './rpc/stream-listener.js';
import type { Listener, ServerContext } from './service.js';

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

type Settings = ListenerSettings & AccessSettings;

const NEEDS_TOKEN =
  'other machines can reach that address, so it needs a token. Set MARCHFIELD_TOKEN or --token-file, ' +
  'or pass --allow-unauthenticated if something else guards the port';

/** Every way in to one service. */
export class Listeners {
  readonly addresses: Addresses = {};
  /** There if stdio is served. Resolves when that connection has ended: with the fault, if bad bytes ended it. */
  stdioClosed: Promise<CallError | undefined> | undefined;
  readonly #context: ServerContext;
  readonly #settings: Settings;
  readonly #guards: ListenerGuards;
  readonly #open: Listener[] = [];
  #http: HttpListener | undefined;

  private constructor(settings: Settings, context: ServerContext) {
    const { connections = context.limits.connections } = settings;
    this.#settings = settings;
    this.#context = { ...context, limits: { ...context.limits, connections } };
    this.#guards = createGuards(settings, this.#context);
  }

  /** Opens all that the settings ask for, or none. HTTP opens at once, for probes, and the rest after the start. */
  static async open(settings: Settings, context: ServerContext, stdio?: Stdio): Promise<Listeners> {
    // A start that fails while a port is being bound is heard of below.
    context.probes.started.catch(() => undefined);
    const listeners = new Listeners(settings, context);
    try {
      await listeners.#openAll(stdio);
      return listeners;
    } catch (error) {
      await listeners.close(0);
      throw error;
    }
  }

  /** Takes no more calls, and gives those in flight `graceMs` to be answered. Probes are answered until the end. */
  async close(graceMs: number): Promise<void> {
    const [open, http] = [this.#open.splice(0), this.#http];
    this.#http = undefined;
    const deadline = setTimeout(() => {
      this.#context.log.warn({ graceMs }, 'closing connections that are still waiting for replies');
      for (const listener of open) listener.destroy();
    }, graceMs);
    this.#guards.admission.dismissWaiting();
    await Promise.all(open.map((listener) => listener.drain()));
    clearTimeout(deadline);
    this.#guards.admission.dismissWaiting();
    await http?.stopListening();
  }

  async #openAll(stdio: Stdio | undefined): Promise<void> {
    const settings = this.#settings;
    const http = settings.http && (await this.#resolveAllowed('http', settings.http));
    const tcp = settings.tcp && (await this.#resolveAllowed('tcp', settings.tcp));
    if (http) await this.#openHttp(http);
    await this.#context.probes.started;
    if (tcp) await this.#openPort('tcp', new StreamListener('tcp', this.#context, this.#guards), tcp);
    if (settings.socket) await this.#openSocket(settings.socket, settings.socketOptional);
    if (settings.stdio) this.#openStdio(stdio ?? { input: process.stdin, output: process.stdout });
  }

  /** Returns the address to bind, unless that would let other machines in unasked. */
  async #resolveAllowed(transport: 'tcp' | 'http', given: HostPort): Promise<HostPort> {
    const at = await resolveHost(given, transport);
    if (isLoopback(at.host)) return at;
    const { tokens, tls } = this.#guards;
    if (!tokens.areNeeded && !this.#settings.allowUnauthenticated) throw cannotListen(at, transport, NEEDS_TOKEN);
    const warn = (risk: string): void => this.#context.log.warn({ transport, address: formatHostPort(at) }, risk);
    if (!tokens.areNeeded) warn('there is no authentication: whoever reaches this port has control');
    else if (!tls) warn('there is no TLS: tokens and calls cross the network as they are');
    return at;
  }

  async #openHttp(at: HostPort): Promise<void> {
    const isPublic = !isLoopback(at.host) && this.#guards.tokens.areNeeded;
    const sites = new SiteCheck(this.#settings, this.#settings.http?.host ?? at.host, isPublic);
    const listener = new HttpListener(this.#context, this.#guards, sites);
    await this.#openPort('http', listener, at);
    this.#http = listener;
  }

  async #openPort(transport: 'tcp' | 'http', listener: Listener & { server: Server }, at: HostPort): Promise<void> {
    const bound = await bindPort(listener.server, at, transport);
    this.addresses[transport] = bound;
    this.#keep(listener, transport, formatHostPort(bound));
  }

  async #openSocket(path: string, optional: boolean): Promise<void> {
    if (optional && (process.platform === 'win32' || !fitsSocket(path))) {
      this.#context.log.warn({ path }, 'no Unix socket is opened, because the system cannot have one at this path');
      return;
    }
    const listener = new StreamListener('socket', this.#context, this.#guards);
    await bindSocket(listener.server, path);
    this.addresses.socket = path;
    this.#keep(listener, 'socket', path);
  }

  #openStdio({ input, output }: Stdio): void {
    const { connections } = this.#context.counters;
    const connection = new Connection(input, output, { ...this.#context, service: guardedService(this.#context) });
    connections.stdio++;
    void connection.closed.then(() => connections.stdio--);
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
