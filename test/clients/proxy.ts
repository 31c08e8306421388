// Stands between a client and its server, and cuts the connection at a chosen byte.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export class CuttingProxy {
  /** The server's port, while there is a server. */
  target: number | undefined;
  port = 0;
  connections = 0;
  /** Bytes that have been passed on, by where they went. */
  readonly bytes = { server: 0, client: 0 };
  /** The cut that is yet to come, and how many bytes pass first. */
  armed: { to: 'server' | 'client'; afterBytes: number; onCut?: () => void } | undefined;
  readonly #sockets = new Set<Socket>();

  static async open() {
    const proxy = new CuttingProxy();
    const listener = createServer({ allowHalfOpen: true }, (client) => proxy.#accept(client)).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    proxy.port = listener.address().port;
    onTestFinished(() => {
      listener.close();
      proxy.cutNow();
    });
    return proxy;
  }

  cutNow() {
    for (const socket of this.#sockets) socket.destroy();
  }

  #accept(client: Socket) {
    this.connections++;
    if (this.target === undefined) return void client.destroy();
    const server = connect({ port: this.target, host: '127.0.0.1', allowHalfOpen: true });
    let isCut = false;
    for (const [to, from, sink] of [
      ['server', client, server],
      ['client', server, client],
    ]) {
      this.#sockets.add(from);
      from.setNoDelay().on('error', () => {});
      from.on('end', () => sink.end());
      from.on('close', () => this.#sockets.delete(from) && sink.end());
      from.on('data', (chunk) => {
        if (isCut) return;
        const armed = this.armed?.to === to ? this.armed : undefined;
        isCut = armed !== undefined && armed.afterBytes < chunk.length;
        const passed = isCut ? chunk.subarray(0, armed.afterBytes) : chunk;
        this.bytes[to] += passed.length;
        sink.write(passed);
        if (armed) armed.afterBytes -= passed.length;
        if (!isCut) return;
        this.armed = undefined;
        armed.onCut?.();
        client.end();
        server.end();
      });
    }
  }
}
