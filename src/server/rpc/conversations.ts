import type { Duplex } from 'node:stream';
import type { Visit } from '../auth/admission.js';
import { Greeting } from '../auth/greeting.js';
import { guardedService } from '../auth/guarded-service.js';
import type { Tokens } from '../auth/tokens.js';
import type { CallContext } from '../service.js';
import { Connection, type Standing } from './connection.js';
import type { Quota } from './quota.js';

/** The streams of MessagePack-RPC that one listener serves. */
export class Conversations {
  readonly #context: CallContext;
  readonly #uploads: Quota;
  readonly #tokens: Tokens | undefined;
  readonly #connections = new Set<Connection>();

  /** With `tokens`, each stream must show one. */
  constructor(context: CallContext, uploads: Quota, tokens: Tokens | undefined) {
    this.#context = { ...context, service: guardedService(context, tokens) };
    this.#uploads = uploads;
    this.#tokens = tokens;
  }

  /** A visit may have its place from an earlier HTTP request, which says nothing of what this stream may do. */
  accept(stream: Duplex, visit: Visit, onWelcome?: (standing: Standing) => void): void {
    const serve = (standing: Standing): void => {
      onWelcome?.(standing);
      const connection = new Connection(stream, stream, this.#context, { ...standing, uploads: this.#uploads });
      this.#connections.add(connection);
      void connection.closed.then(() => this.#connections.delete(connection));
    };
    if (visit.isAdmitted && this.#tokens === undefined) serve({});
    else
      new Greeting(stream, visit, this.#context, this.#tokens, (access, received) =>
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
