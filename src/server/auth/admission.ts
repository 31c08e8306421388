// Admission control. A connection that has shown no token waits apart, and does not count against `connections`.
import type { Server, Socket } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import { addToSet, deleteFromSet } from '../../core/lists.js';
import type { Refusal, Transport } from '../metrics/counters.js';
import { Quota } from '../rpc/quota.js';
import type { CallContext } from '../service.js';
import type { Access } from './tokens.js';

/** One connection's share of the limit `connections`, once it is admitted. */
export interface Permit {
  readonly isAdmitted: boolean;
  /** Gives it one of the `connections`, unless it has one. Throws `busy` if there is none left. */
  admit(access: Access): void;
}

export class AdmissionControl {
  readonly #context: CallContext;
  readonly #connections: Quota;
  /** Each with its deadline. */
  readonly #waiting = new Map<Socket, { address: string; deadline: NodeJS.Timeout }>();
  /** The same by the peer's address, oldest first. */
  readonly #byAddress = new Map<string, Set<Socket>>();

  constructor(context: CallContext) {
    this.#context = context;
    this.#connections = new Quota('connections', context.limits.connections, context.counters);
  }

  /** Hands each connection of `server` to `accept`, after any handshake. With `isOpen` it needs no token. */
  watch(server: Server, transport: Transport, isOpen: boolean, accept: (socket: Socket, permit: Permit) => void): void {
    const enter = (socket: Socket, permit: Permit): void => {
      if (isOpen && this.#connections.hasCapacity(1)) permit.admit('full');
      accept(socket, permit);
    };
    if (server instanceof TlsServer) this.#watchHandshakes(server, transport, enter);
    else server.on('connection', (socket) => enter(socket, this.#arrive(socket, transport)));
  }

  dismissWaiting(): void {
    for (const socket of this.#waiting.keys()) socket.destroy();
  }

  /** A handshake counts as waiting. Node tells of the raw socket and the secure one apart; their ends pair them. */
  #watchHandshakes(server: TlsServer, transport: Transport, enter: (socket: Socket, permit: Permit) => void): void {
    const { counters, log } = this.#context;
    const permits = new Map<string, Permit>();
    const endsOf = (socket: Socket): string => `${socket.localAddress} ${socket.remoteAddress} ${socket.remotePort}`;
    server.on('connection', (raw: Socket) => {
      const [ends, permit] = [endsOf(raw), this.#arrive(raw, transport)];
      permits.set(ends, permit);
      raw.on('close', () => permits.get(ends) === permit && permits.delete(ends));
    });
    server.on('secureConnection', (socket) => {
      const permit = permits.get(endsOf(socket));
      if (permit) enter(socket, permit);
      else socket.destroy();
    });
    server.on('tlsClientError', (error: NodeJS.ErrnoException, socket) => {
      counters.refusals.tls++;
      log.debug({ transport, reason: error.code }, 'a TLS handshake failed');
      socket.destroy();
    });
  }

  #arrive(socket: Socket, transport: Transport): Permit {
    const { connections } = this.#context.counters;
    const permit = {
      isAdmitted: false,
      admit: (access: Access): void => {
        if (permit.isAdmitted || socket.destroyed) return;
        this.#connections.take(1, access === 'readOnly');
        permit.isAdmitted = true;
        this.#stopWaiting(socket);
      },
    };
    connections[transport]++;
    this.#wait(socket);
    socket.on('close', () => {
      connections[transport]--;
      if (permit.isAdmitted) this.#connections.release(1);
      else this.#stopWaiting(socket);
    });
    return permit;
  }

  #wait(socket: Socket): void {
    const { waitingConnections, waitingSeconds } = this.#context.limits;
    if (this.#waiting.size >= waitingConnections) this.#evictWaiting();
    const address = socket.remoteAddress ?? '';
    // Input is read between a timer and an immediate, so a token that came while the thread was busy still counts.
    const expire = (): void => void setImmediate(() => this.#dismiss(socket, 'waitingSeconds'));
    this.#waiting.set(socket, { address, deadline: setTimeout(expire, 1000 * waitingSeconds) });
    addToSet(this.#byAddress, address, socket);
  }

  /** The newcomer may be the one with a token, so the oldest from the address with the most goes. */
  #evictWaiting(): void {
    const [oldest] = [...this.#byAddress.values()].reduce((largest, sockets) =>
      sockets.size > largest.size ? sockets : largest,
    );
    this.#dismiss(oldest, 'waitingConnections');
  }

  #dismiss(socket: Socket, reason: Refusal): void {
    if (!this.#waiting.has(socket)) return;
    this.#context.counters.refusals[reason]++;
    this.#stopWaiting(socket);
    socket.destroy();
  }

  #stopWaiting(socket: Socket): void {
    const entry = this.#waiting.get(socket);
    if (entry === undefined) return;
    clearTimeout(entry.deadline);
    this.#waiting.delete(socket);
    deleteFromSet(this.#byAddress, entry.address, socket);
  }
}
