import type { Duplex } from 'node:stream';
import type { Permit } from '../auth/admission.js';
import { Authenticator } from '../auth/authenticator.js';
import { guardedService } from '../auth/guarded-service.js';
import type { Tokens } from '../auth/tokens.js';
import type { CallContext } from '../service.js';
import { Connection, type ConnectionOptions } from './connection.js';
import type { Quota } from './quota.js';

/** The streams of MessagePack-RPC that one listener serves. */
export class RpcConnections {
  readonly #context: CallContext;
  readonly #inputQuota: Quota;
  readonly #tokens: Tokens | undefined;
  readonly #connections = new Set<Connection>();

  /** With `tokens`, each stream must show one. */
  constructor(context: CallContext, inputQuota: Quota, tokens: Tokens | undefined) {
    this.#context = { ...context, service: guardedService(context, tokens) };
    this.#inputQuota = inputQuota;
    this.#tokens = tokens;
  }

  /** A permit may have been admitted by an earlier HTTP request, which says nothing of what this stream may do. */
  accept(stream: Duplex, permit: Permit, onAuthenticated?: (options: ConnectionOptions) => void): void {
    const serve = (options: ConnectionOptions): void => {
      onAuthenticated?.(options);
      const connection = new Connection(stream, stream, this.#context, { ...options, inputQuota: this.#inputQuota });
      this.#connections.add(connection);
      void connection.closed.then(() => this.#connections.delete(connection));
    };
    if (permit.isAdmitted && this.#tokens === undefined) serve({});
    else
      new Authenticator(stream, permit, this.#context, this.#tokens, (access, received) =>
        serve({ isReadOnly: access === 'readOnly', received }),
      );
  }

  async drain(): Promise<void> {
    const connections = [...this.#connections];
    for (const connection of connections) connection.drain();
    await Promise.all(connections.map(({ closed }) => closed));
  }

  destroy(): void {
    for (const connection of this.#connections) connection.destroy();
  }
}
