import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, ServerResponse } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { Socket } from 'node:net';
import { CallError } from '../../core/errors.js';
import type { ListenerGuards } from '../auth/listener-guards.js';
import type { SiteCheck } from '../auth/site-check.js';
import { WebSocketAwareRequest, WebSockets } from '../rpc/web-sockets.js';
import type { Listener, ServerContext } from '../service.js';
import { declaredBytes } from './http-body.js';
import { HttpPeer } from './http-peer.js';
import { type Answer, type Exchange, HttpRoutes, refusalOf } from './http-routes.js';

/** Longer than the 60 s after which proxies and client pools drop an idle connection, so that they close first. */
const KEEP_ALIVE_MS = 65_000;
/** Node polls for late requests. This many polls within `stallSeconds` keeps it near the limit. */
const CHECKS_PER_STALL = 10;

/** The connections of whoever reaches `server`, once that is bound. */
export class HttpListener implements Listener {
  readonly server: Server;
  readonly #context: ServerContext;
  readonly #routes: HttpRoutes;
  readonly #webSockets: WebSockets;
  readonly #peers = new Map<Socket, HttpPeer>();

  constructor(context: ServerContext, guards: ListenerGuards, sites: SiteCheck) {
    const { tls, tokens, admission } = guards;
    const stallMs = 1000 * context.limits.stallSeconds;
    const options = {
      IncomingMessage: WebSocketAwareRequest,
      noDelay: true,
      keepAliveTimeout: KEEP_ALIVE_MS,
      headersTimeout: stallMs,
      requestTimeout: 1000 * context.limits.messageSeconds,
      connectionsCheckingInterval: Math.ceil(stallMs / CHECKS_PER_STALL),
    };
    this.#context = context;
    this.#routes = new HttpRoutes(context, guards, sites);
    this.#webSockets = new WebSockets(context, guards);
    this.server = tls ? createHttpsServer({ ...options, ...tls }) : createServer(options);
    this.server.setTimeout(stallMs, (socket: Socket) => this.#closeIfStalled(socket));
    this.server.on('request', (request, response) => this.#receive(request, response, false));
    this.server.on('checkContinue', (request, response) => this.#receive(request, response, true));
    this.server.on('upgrade', (request, _, head) => this.#upgrade(request, head));
    admission.watch(this.server, 'http', !tokens.areNeeded, (socket, permit) => {
      this.#peers.set(socket, new HttpPeer(socket, permit, this.#routes.output));
      socket.on('close', () => this.#peers.delete(socket));
    });
  }

  /** It goes on listening, so that probes can learn that the server is stopping. */
  async drain(): Promise<void> {
    this.#routes.isDraining = true;
    const closings = [...this.#peers].map(([socket, { unanswered, isUpgraded }]) => {
      if (unanswered === 0 && !isUpgraded) socket.destroy();
      return new Promise((resolve) => socket.on('close', resolve));
    });
    await Promise.all([...closings, this.#webSockets.connections.drain()]);
  }

  destroy(): void {
    this.#webSockets.connections.destroy();
    for (const socket of this.#peers.keys()) socket.destroy();
  }

  async stopListening(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.destroy();
    await closed;
  }

  #closeIfStalled(socket: Socket): void {
    const peer = this.#peers.get(socket);
    if (peer?.isAwaitingResult) return;
    if (peer?.unanswered) this.#context.counters.refusals.stallSeconds++;
    socket.destroy();
  }

  #upgrade(request: IncomingMessage, head: Buffer): void {
    const { socket } = request;
    const peer = this.#peers.get(socket);
    // Node has taken its own listeners off.
    socket.on('error', () => socket.destroy());
    const refusal = this.#routes.refuseUpgrade(request);
    if (peer === undefined || peer.unanswered > 0) socket.destroy();
    else if (refusal) sendLast(request, refusal);
    else
      this.#webSockets.open(request, head, peer.permit, () => {
        peer.isUpgraded = true;
      });
  }

  #receive(request: IncomingMessage, response: ServerResponse, awaitsContinue: boolean): void {
    const peer = this.#peers.get(request.socket);
    if (peer === undefined) return;
    const { limits, counters } = this.#context;
    const exchange = { request, response, peer, awaitsContinue };
    if (!peer.permit.isAdmitted && peer.unanswered >= limits.tokenTries) peer.socket.destroy();
    else if (peer.unanswered < limits.callsInFlight) peer.enqueue(() => void this.#answer(exchange));
    else {
      // Node stops reading from a connection whose replies pile up, as these then do.
      counters.refusals.callsInFlight++;
      const error = new CallError('busy', `the limit callsInFlight of ${limits.callsInFlight} is reached`);
      send(response, refusalOf(request, error));
    }
  }

  async #answer(exchange: Exchange): Promise<void> {
    const { response, peer } = exchange;
    const answer = await this.#routes.answer(exchange);
    if (this.#isLast(exchange)) response.setHeader('connection', 'close');
    peer.beginReply(answer.body?.length ?? 0);
    send(response, answer, () => {
      peer.endReply();
      if (this.#routes.isDraining) peer.socket.destroySoon();
    });
  }

  /** To keep the connection, Node reads and drops the rest of a refused body. Closing instead can lose the reply. */
  #isLast({ request, peer }: Exchange): boolean {
    const { messageBytes, tokenTries } = this.#context.limits;
    if (this.#routes.isDraining || (!request.complete && declaredBytes(request) > messageBytes)) return true;
    return !peer.permit.isAdmitted && (declaredBytes(request) === 0 || ++peer.refusedRequests >= tokenTries);
  }
}

/** For a request that Node has given no response to write to. */
function sendLast(request: IncomingMessage, answer: Answer): void {
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  // This throws while an earlier response is still going out.
  try {
    response.assignSocket(request.socket);
    send(response, answer, () => request.socket.destroySoon());
  } catch {
    request.socket.destroy();
  }
}

function send(response: ServerResponse, { status, headers, body }: Answer, sent?: () => void): void {
  response.writeHead(status, body ? { 'content-length': body.length, ...headers } : headers);
  response.end(body, sent);
}
