// Who may hold a connection open. One that has shown no token waits apart, and takes no place from those that have.
import type { Server, Socket } from 'node:net';
import { Server as TlsServer } from 'node:tls';
import type { Refusal, Transport } from '../metrics/counters.js';
import { Quota } from '../rpc/quota.js';
import type { CallContext } from '../service.js';
import type { Access } from './tokens.js';

/** One connection's standing. */
export interface Visit {
  readonly isAdmitted: boolean;
  /** Gives it one of the `connections`, unless it has one. Throws `busy` if there is none left. */
  admit(access: Access): void;
}

export class Admission {
  readonly #context: CallContext;
  readonly #places: Quota;
  /** Each with its deadline. */
  readonly #waiting = new Map<Socket, { address: string; deadline: NodeJS.Timeout }>();
  /** The same by the peer's address, oldest first. */
  readonly #byAddress = new Map<string, Set<Socket>>();

  constructor(context: CallContext) {
    this.#context = context;
    this.#places = new Quota('connections', context.limits.connections, context.counters);
  }

  /** Hands each connection of `server` to `accept`, after any handshake. With `isOpen` it is admitted if there is room. */
  watch(server: Server, transport: Transport, isOpen: boolean, accept: (socket: Socket, visit: Visit) => void): void {
    const enter = (socket: Socket, visit: Visit): void => {
      if (isOpen && this.#places.hasRoom(1)) visit.admit('full');
      accept(socket, visit);
    };
    if (server instanceof TlsServer) this.#watchHandshakes(server, transport, enter);
    else server.on('connection', (socket) => enter(socket, this.#arrive(socket, transport)));
  }

  dismissWaiting(): void {
    for (const socket of this.#waiting.keys()) socket.destroy();
  }

  /** A handshake counts as waiting. Node tells of the raw socket and the secure one apart; their ends pair them. */
  #watchHandshakes(server: TlsServer, transport: Transport, enter: (socket: Socket, visit: Visit) => void): void {
    const { counters, log } = this.#context;
    const visits = new Map<string, Visit>();
    const endsOf = (socket: Socket): string => `${socket.localAddress} ${socket.remoteAddress} ${socket.remotePort}`;
    server.on('connection', (raw: Socket) => {
      const [ends, visit] = [endsOf(raw), this.#arrive(raw, transport)];
      visits.set(ends, visit);
      raw.on('close', () => visits.get(ends) === visit && visits.delete(ends));
    });
    server.on('secureConnection', (socket) => {
      const visit = visits.get(endsOf(socket));
      if (visit) enter(socket, visit);
      else socket.destroy();
    });
    server.on('tlsClientError', (error: NodeJS.ErrnoException, socket) => {
      counters.refusals.tls++;
      log.debug({ transport, reason: error.code }, 'a TLS handshake failed');
      socket.destroy();
    });
  }

  #arrive(socket: Socket, transport: Transport): Visit {
    const { connections } = this.#context.counters;
    const visit = {
      isAdmitted: false,
      admit: (access: Access): void => {
        if (visit.isAdmitted || socket.destroyed) return;
        this.#places.take(1, access === 'readOnly');
        visit.isAdmitted = true;
        this.#stopWaiting(socket);
      },
    };
    connections[transport]++;
    this.#wait(socket);
    socket.on('close', () => {
      connections[transport]--;
      if (visit.isAdmitted) this.#places.giveBack(1);
      else this.#stopWaiting(socket);
    });
    return visit;
  }

  #wait(socket: Socket): void {
    const { waitingConnections, waitingSeconds } = this.#context.limits;
    if (this.#waiting.size >= waitingConnections) this.#makeRoom();
    const address = socket.remoteAddress ?? '';
    // Input is read between a timer and an immediate, so a token that came while the thread was busy still counts.
    const expire = (): void => void setImmediate(() => this.#dismiss(socket, 'waitingSeconds'));
    this.#waiting.set(socket, { address, deadline: setTimeout(expire, 1000 * waitingSeconds) });
    this.#byAddress.set(address, (this.#byAddress.get(address) ?? new Set<Socket>()).add(socket));
  }

  /** The newcomer may be the one with a token, so the oldest of the largest crowd goes. */
  #makeRoom(): void {
    const [oldest] = [...this.#byAddress.values()].reduce((most, crowd) => (crowd.size > most.size ? crowd : most));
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
    const crowd = this.#byAddress.get(entry.address);
    crowd?.delete(socket);
    if (crowd?.size === 0) this.#byAddress.delete(entry.address);
  }
}
