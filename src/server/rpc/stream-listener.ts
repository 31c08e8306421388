import { createServer, type Server } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { ListenerGuards } from '../auth/listener-guards.js';
import type { CallContext, Listener } from '../service.js';
import { RpcConnections } from './rpc-connections.js';

/** The idle time before TCP keep-alive probes. A peer that has vanished would otherwise hold its connection for good. */
export const KEEP_ALIVE_DELAY_MS = 60_000;

const SOCKET_OPTIONS = {
  // A client may close its own half after its last call, and still wait for the replies.
  allowHalfOpen: true,
  noDelay: true,
  keepAlive: true,
  keepAliveInitialDelay: KEEP_ALIVE_DELAY_MS,
};

/** MessagePack-RPC for whoever connects to `server`, once that is bound to a Unix socket or a TCP port. */
export class StreamListener implements Listener {
  readonly server: Server;
  readonly #connections: RpcConnections;

  constructor(
    transport: 'socket' | 'tcp',
    context: CallContext,
    { tokens, tls, admission, inputQuota }: ListenerGuards,
  ) {
    const isPort = transport === 'tcp';
    const needed = isPort && tokens.areNeeded ? tokens : undefined;
    this.#connections = new RpcConnections(context, inputQuota, needed);
    this.server = isPort && tls ? createTlsServer({ ...SOCKET_OPTIONS, ...tls }) : createServer(SOCKET_OPTIONS);
    admission.watch(this.server, transport, !needed, (socket, permit) => this.#connections.accept(socket, permit));
  }

  async drain(): Promise<void> {
    await Promise.all([new Promise((resolve) => this.server.close(resolve)), this.#connections.drain()]);
  }

  destroy(): void {
    this.#connections.destroy();
  }
}
