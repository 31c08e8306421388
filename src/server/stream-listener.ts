import { createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Visit } from './admission.js';
import { Connection, type Standing } from './connection.js';
import type { Entrance } from './entrance.js';
import { Greeting } from './greeting.js';
import { guardedService } from './guarded-service.js';
import type { CallContext, Listener } from './service.js';
import type { Tokens } from './tokens.js';

const SOCKET_OPTIONS = {
  // A client may close its own half after its last call, and still wait for the replies.
  allowHalfOpen: true,
  noDelay: true,
  // A peer that has vanished would otherwise keep its place for good.
  keepAlive: true,
  keepAliveInitialDelay: 60_000,
};

/** MessagePack-RPC for whoever connects to `server`, once that is bound to a Unix socket or a TCP port. */
export class StreamListener implements Listener {
  readonly server: Server;
  readonly #context: CallContext;
  readonly #entrance: Entrance;
  readonly #tokens: Tokens | undefined;
  readonly #connections = new Set<Connection>();

  constructor(transport: 'socket' | 'tcp', context: CallContext, entrance: Entrance) {
    const { tokens, tls, admission } = entrance;
    const isPort = transport === 'tcp';
    this.#tokens = isPort && tokens.areNeeded ? tokens : undefined;
    this.#context = { ...context, service: guardedService(context, this.#tokens) };
    this.#entrance = entrance;
    this.server = isPort && tls ? createTlsServer({ ...SOCKET_OPTIONS, ...tls }) : createServer(SOCKET_OPTIONS);
    admission.watch(this.server, transport, !this.#tokens, (socket, visit) => this.#accept(socket, visit));
  }

  async drain(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const connection of this.#connections) connection.drain();
    await closed;
  }

  destroy(): void {
    for (const connection of this.#connections) connection.destroy();
  }

  #accept(socket: Socket, visit: Visit): void {
    if (visit.isAdmitted) this.#serve(socket, {});
    else
      new Greeting(socket, visit, this.#context, this.#tokens, (access, received) =>
        this.#serve(socket, { isReadOnly: access === 'readOnly', received }),
      );
  }

  #serve(socket: Socket, standing: Standing): void {
    const connection = new Connection(socket, socket, this.#context, { ...standing, uploads: this.#entrance.uploads });
    this.#connections.add(connection);
    void connection.closed.then(() => this.#connections.delete(connection));
  }
}
