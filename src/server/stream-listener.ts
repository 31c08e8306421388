import { createServer, type Server, type Socket } from 'node:net';
import { Connection } from './connection.js';
import type { Context, Listener } from './service.js';

/** MessagePack-RPC for whoever connects to `server`, once that is bound to a Unix socket or a TCP port. */
export class StreamListener implements Listener {
  readonly server: Server;
  readonly #connections = new Set<Connection>();

  constructor(context: Context) {
    // A client may close its own half after its last call, and still wait for the replies.
    this.server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => this.#accept(socket, context));
  }

  async drain(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    for (const connection of this.#connections) connection.drain();
    await closed;
  }

  destroy(): void {
    for (const connection of this.#connections) connection.destroy();
  }

  #accept(socket: Socket, context: Context): void {
    const connection = new Connection(socket, socket, context);
    this.#connections.add(connection);
    void connection.closed.then(() => this.#connections.delete(connection));
  }
}
