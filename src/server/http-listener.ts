import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { CallError, type ErrorCode, quote } from '../core/errors.js';
import { overLimit } from '../protocol/framing.js';
import { declaredBytes, type Encoding, encodingOf, JSON_ENCODING, readParams } from './http-body.js';
import { type Context, type Listener, toCallError } from './service.js';

const ROUTE = /^\/rpc\/([^/?]+)(?:\?|$)/;
/** Longer than the 60 s after which proxies and client pools drop an idle connection, so that they close first. */
const KEEP_ALIVE_MS = 65_000;

const STATUS: Record<ErrorCode, number> = {
  badMessage: 400,
  badParams: 400,
  badMap: 400,
  badMind: 400,
  badSnapshot: 400,
  offMap: 400,
  unauthorized: 401,
  unknownMethod: 404,
  unknownMap: 404,
  unknownWorld: 404,
  unknownAgent: 404,
  unknownObstacle: 404,
  unknownLink: 404,
  unknownObserver: 404,
  unknownTrigger: 404,
  unknownSubscription: 404,
  unknownMind: 404,
  unknownGroup: 404,
  unknownOffer: 404,
  unknownRequest: 404,
  unknownProfile: 404,
  unknownClass: 404,
  badState: 409,
  duplicateId: 409,
  tooLarge: 413,
  internal: 500,
  busy: 503,
};

/** A refusal for which HTTP has a closer status than its code's. */
class HttpRefusal extends CallError {
  readonly status: number;

  constructor(status: number, detail: string) {
    super('badMessage', detail);
    this.status = status;
  }
}

/** `POST /rpc/METHOD` for whoever connects to `server`, once that is bound. */
export class HttpListener implements Listener {
  readonly server: Server;
  readonly #context: Context;
  /** How many requests each connection has that are not yet answered in full. */
  readonly #unanswered = new Map<Socket, number>();
  #draining = false;

  constructor(context: Context) {
    this.#context = context;
    this.server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, noDelay: true });
    this.server.on('connection', (socket: Socket) => this.#trackConnection(socket));
    this.server.on('request', (request, response) => this.#answer(request, response, false));
    this.server.on('checkContinue', (request, response) => this.#answer(request, response, true));
  }

  async drain(): Promise<void> {
    this.#draining = true;
    const closed = new Promise((resolve) => this.server.close(resolve));
    // Node would wait for a connection that has yet to send its first request.
    for (const [socket, requests] of this.#unanswered) if (requests === 0) socket.destroy();
    await closed;
  }

  destroy(): void {
    this.server.closeAllConnections();
  }

  #trackConnection(socket: Socket): void {
    this.#unanswered.set(socket, 0);
    socket.on('close', () => this.#unanswered.delete(socket));
  }

  #countRequest(socket: Socket, change: number): void {
    const requests = this.#unanswered.get(socket);
    if (requests !== undefined) this.#unanswered.set(socket, requests + change);
  }

  async #answer(request: IncomingMessage, response: ServerResponse, awaitsContinue: boolean): Promise<void> {
    const { service, limits, log } = this.#context;
    const encoding = encodingOf(request);
    this.#countRequest(request.socket, 1);
    try {
      const method = methodOf(request);
      if (encoding === undefined) throw new HttpRefusal(415, 'send application/json or application/msgpack');
      if (Number(request.headers['content-length']) > limits.messageBytes) throw overLimit('messageBytes', limits);
      if (awaitsContinue) response.writeContinue();
      const params = await readParams(request, encoding, limits);
      const result = await service.call(method, params);
      await service.commit?.();
      this.#send(response, 200, encoding, result);
    } catch (cause) {
      const error = toCallError(cause, log);
      const status = error instanceof HttpRefusal ? error.status : STATUS[error.code];
      this.#send(response, status, encoding ?? JSON_ENCODING, { error: error.message });
    }
  }

  #send(response: ServerResponse, status: number, encoding: Encoding, value: unknown): void {
    const { req: request } = response;
    const { socket } = request;
    const body = encoding.encode(value);
    // To keep the connection, Node reads the rest of a refused body. That is done only where it has an end in sight.
    const endless = !request.complete && declaredBytes(request) > this.#context.limits.messageBytes;
    if (this.#draining || endless) response.setHeader('connection', 'close');
    if (status === 405) response.setHeader('allow', 'POST');
    response.writeHead(status, { 'content-type': encoding.contentType, 'content-length': body.length });
    response.end(body, () => this.#countRequest(socket, -1));
  }
}

function methodOf({ method: verb, url = '' }: IncomingMessage): string {
  const method = ROUTE.exec(url)?.[1];
  if (method === undefined) throw new HttpRefusal(404, `nothing is at ${quote(url)}; calls are POST /rpc/METHOD`);
  if (verb !== 'POST') throw new HttpRefusal(405, `calls are POST, not ${verb}`);
  return method;
}
