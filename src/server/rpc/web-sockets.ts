// MessagePack-RPC over WebSocket, on the HTTP listener. Once it is open, it is served as a TCP connection is.
import { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../core/errors.js';
import type { Permit } from '../auth/admission.js';
import type { ListenerGuards } from '../auth/listener-guards.js';
import type { Refusal } from '../metrics/counters.js';
import type { CallContext } from '../service.js';
import { InputReservation, type Quota, SMALL_BYTES } from './quota.js';
import { RpcConnections } from './rpc-connections.js';
import { KEEP_ALIVE_DELAY_MS } from './stream-listener.js';
import { WebSocketStream } from './web-socket-stream.js';

/** What a short frame from a client has besides its payload. */
const FRAME_HEADER_BYTES = 6;

/**
 * Node hands over every request that offers any upgrade, once something listens for them. Some HTTP clients offer h2c
 * with each call, and those must stay ordinary requests.
 */
export class WebSocketAwareRequest extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === 'CONNECT' || this.headers.upgrade?.toLowerCase() === 'websocket');
  }

  set upgrade(isOffered: boolean) {
    this.offersUpgrade = isOffered;
  }
}

export class WebSockets {
  readonly connections: RpcConnections;
  readonly #context: CallContext;
  readonly #inputQuota: Quota;
  readonly #server: WebSocketServer;

  constructor(context: CallContext, { tokens, inputQuota }: ListenerGuards) {
    this.connections = new RpcConnections(context, inputQuota, tokens.areNeeded ? tokens : undefined);
    this.#context = context;
    this.#inputQuota = inputQuota;
    const maxPayload = context.limits.messageBytes;
    this.#server = new WebSocketServer({ noServer: true, clientTracking: false, autoPong: false, maxPayload });
  }

  /** For a request that has passed the checks of its site. */
  open(request: IncomingMessage, head: Buffer, permit: Permit, onAuthenticated: () => void): void {
    const { socket } = request;
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      socket.setKeepAlive(true, KEEP_ALIVE_DELAY_MS);
      webSocket.on('error', (error) => this.#context.log.debug({ reason: error.message }, 'a WebSocket failed'));
      answerPings(webSocket);
      const guard = new PartialMessageGuard(socket, webSocket, this.#context);
      this.connections.accept(new WebSocketStream(webSocket), permit, ({ isReadOnly }) => {
        guard.admit(new InputReservation(this.#inputQuota, isReadOnly));
        onAuthenticated();
      });
    });
  }
}

/** Only the latest, as RFC 6455 allows, so that a peer which pings and never reads piles nothing up. */
function answerPings(webSocket: WebSocket): void {
  let latest: Buffer | undefined;
  const answer = (ping: Buffer): void =>
    webSocket.pong(ping, false, () => {
      if (latest === ping) latest = undefined;
      else if (latest) answer(latest);
    });
  webSocket.on('ping', (ping) => {
    if (latest === undefined) answer(ping);
    latest = ping;
  });
}

/** `ws` keeps a message to itself until all of it has come. This holds those bytes to the limits that TCP has. */
class PartialMessageGuard {
  readonly #socket: Socket;
  readonly #context: CallContext;
  #unfinishedBytes = 0;
  /** There once the peer is let in. */
  #reservation: InputReservation | undefined;
  #deadline: NodeJS.Timeout | undefined;

  constructor(socket: Socket, webSocket: WebSocket, context: CallContext) {
    this.#socket = socket;
    this.#context = context;
    this.#allow('waitingSeconds');
    socket.prependListener('data', (chunk: Buffer) => {
      this.#unfinishedBytes += chunk.length;
    });
    socket.on('data', () => this.#measure());
    socket.on('close', () => this.#release());
    webSocket.on('message', () => {
      this.#unfinishedBytes = 0;
      if (this.#reservation) this.#release();
    });
    for (const control of ['ping', 'pong'])
      webSocket.on(control, ({ length }: Buffer) => {
        this.#unfinishedBytes = Math.max(0, this.#unfinishedBytes - length - FRAME_HEADER_BYTES);
      });
  }

  admit(reservation: InputReservation): void {
    this.#release();
    this.#reservation = reservation;
  }

  #measure(): void {
    if (this.#unfinishedBytes <= SMALL_BYTES || this.#socket.destroyed) return;
    if (this.#reservation === undefined) this.#refuse('token');
    else this.#charge(this.#reservation);
  }

  #charge(reservation: InputReservation): void {
    try {
      reservation.resize(this.#unfinishedBytes);
      this.#allow('messageSeconds');
    } catch (error) {
      this.#context.log.warn(
        { error: messageOf(error) },
        'ending a WebSocket whose message is over the limit unfinishedBytes',
      );
      this.#socket.destroy();
    }
  }

  #allow(limit: 'waitingSeconds' | 'messageSeconds'): void {
    // Input is read between a timer and an immediate, so what came while the thread was busy still counts.
    const expire = (): void => void setImmediate(() => this.#deadline && this.#refuse(limit));
    this.#deadline ??= setTimeout(expire, 1000 * this.#context.limits[limit]);
  }

  #refuse(reason: Refusal): void {
    if (!this.#socket.destroyed) this.#context.counters.refusals[reason]++;
    this.#socket.destroy();
  }

  #release(): void {
    this.#reservation?.resize(0);
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
  }
}
