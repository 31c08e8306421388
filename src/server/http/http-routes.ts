// What each HTTP request is answered with.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { CallError, quote } from '../../core/errors.js';
import type { Caller } from '../../engine/dispatch/caller.js';
import { CALLS, isMethod } from '../../protocol/calls.js';
import { overLimit } from '../../protocol/framing.js';
import { guardedService } from '../auth/guarded-service.js';
import type { ListenerGuards } from '../auth/listener-guards.js';
import type { SiteCheck } from '../auth/site-check.js';
import { type Access, requireReading } from '../auth/tokens.js';
import { InputReservation, Quota, SMALL_BYTES } from '../rpc/quota.js';
import { type ServerContext, type Service, STARTING, STOPPING, toCallError } from '../service.js';
import { bodyOf, JSON_ENCODING } from './encodings.js';
import { encodingOf, readParams } from './http-body.js';
import type { HttpPeer } from './http-peer.js';
import { HttpRefusal, statusOf } from './http-status.js';
import { viewerFile } from './viewer-files.js';

export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly peer: HttpPeer;
  readonly awaitsContinue: boolean;
}

export interface Answer {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly body?: Buffer;
}

const CALL_PATH = /^\/rpc\/([^/]+)$/;
const WEB_SOCKET_PATH = '/rpc';
const BEARER = /^bearer +(\S+)$/i;

const PREFLIGHT: Answer = {
  status: 204,
  headers: {
    'access-control-allow-methods': 'GET, HEAD, POST',
    'access-control-allow-headers': 'authorization, content-type',
    'access-control-max-age': '600',
  },
};

export class HttpRoutes {
  /** The replies that clients have yet to read. */
  readonly output: Quota;
  isDraining = false;
  readonly #context: ServerContext;
  readonly #guards: ListenerGuards;
  readonly #sites: SiteCheck;
  readonly #service: Service;
  readonly #calls: Quota;
  /** Settles with the start, but never rejects. */
  readonly #startEnded: Promise<void>;
  #hasStarted = false;

  constructor(context: ServerContext, guards: ListenerGuards, sites: SiteCheck) {
    const { limits, counters, probes } = context;
    this.#context = context;
    this.#guards = guards;
    this.#sites = sites;
    this.#service = guardedService(context, guards.tokens);
    this.#calls = new Quota('httpCalls', limits.httpCalls, counters);
    this.output = new Quota('httpOutputBytes', limits.httpOutputBytes, counters);
    const start = (): void => {
      this.#hasStarted = true;
    };
    this.#startEnded = probes.started.then(start, () => undefined);
  }

  /** Never rejects. */
  async answer(exchange: Exchange): Promise<Answer> {
    const { request, response } = exchange;
    const { origin } = request.headers;
    if (this.#sites.isListed(origin))
      response.setHeader('access-control-allow-origin', origin).setHeader('vary', 'origin');
    try {
      return await this.#route(exchange);
    } catch (cause) {
      return refusalOf(request, toCallError(cause, this.#context.log));
    }
  }

  /** The answer, if a request for a WebSocket is refused. Its token comes later, in `hello`. */
  refuseUpgrade(request: IncomingMessage): Answer | undefined {
    try {
      this.#checkSite(request);
      if (pathOf(request) !== WEB_SOCKET_PATH)
        throw new HttpRefusal(404, 'badMessage', `the WebSocket is at ${WEB_SOCKET_PATH}`);
      if (this.isDraining || !this.#hasStarted) throw new CallError('busy', this.isDraining ? STOPPING : STARTING);
      return undefined;
    } catch (cause) {
      return refusalOf(request, toCallError(cause, this.#context.log));
    }
  }

  #route(exchange: Exchange): Answer | Promise<Answer> {
    const { request } = exchange;
    const path = pathOf(request);
    if (path === '/healthz' || path === '/readyz') return this.#probe(request, path);
    this.#checkSite(request);
    if (request.method === 'OPTIONS' && request.headers.origin !== undefined) return PREFLIGHT;
    if (path === '/metrics') return this.#metrics(request);
    const serveFile = viewerFile(path);
    if (serveFile) {
      requireVerb(request, ['GET', 'HEAD']);
      return serveFile();
    }
    const method = CALL_PATH.exec(path)?.[1];
    if (method === undefined)
      throw new HttpRefusal(404, 'badMessage', `nothing is at ${quote(path)}; calls are POST /rpc/METHOD`);
    requireVerb(request, ['POST']);
    return this.#call(exchange, method, this.#accessOf(request));
  }

  #probe(request: IncomingMessage, path: string): Answer {
    requireVerb(request, ['GET', 'HEAD']);
    const reason = path === '/readyz' ? this.#whyNotReady() : undefined;
    return textAnswer(reason === undefined ? 200 : 503, `${reason ?? 'ok'}\n`);
  }

  #whyNotReady(): string | undefined {
    if (this.isDraining) return STOPPING;
    return this.#context.probes.whyNotReady() ?? (this.#hasStarted ? undefined : STARTING);
  }

  async #metrics(request: IncomingMessage): Promise<Answer> {
    requireVerb(request, ['GET', 'HEAD']);
    this.#accessOf(request);
    const { contentType, text } = await this.#context.probes.metrics();
    return textAnswer(200, text, contentType);
  }

  #checkSite({ headers }: IncomingMessage): void {
    const { refusals } = this.#context.counters;
    if (!this.#sites.allowsHost(headers)) {
      refusals.host++;
      throw new CallError('unauthorized', `the host ${quote(headers.host ?? '')} is not among allowedHosts`);
    }
    if (!this.#sites.allowsOrigin(headers)) {
      refusals.origin++;
      throw new CallError('unauthorized', `the origin ${quote(headers.origin ?? '')} is not among allowedOrigins`);
    }
  }

  #accessOf({ headers: { authorization } }: IncomingMessage): Access {
    const shown = authorization && BEARER.exec(authorization)?.[1];
    const access = this.#guards.tokens.accessFor(shown);
    if (access !== undefined) return access;
    this.#context.counters.refusals.token++;
    const detail = shown ? 'the token is wrong' : 'send the header Authorization: Bearer TOKEN';
    throw new HttpRefusal(401, 'unauthorized', detail, { 'www-authenticate': 'Bearer' });
  }

  /** All that can be refused from the headers is, before any of the body is kept. */
  async #call({ request, response, peer, awaitsContinue }: Exchange, method: string, access: Access): Promise<Answer> {
    const { limits, counters } = this.#context;
    const [encoding, isReadOnly] = [encodingOf(request), access === 'readOnly'];
    if (this.isDraining) throw new CallError('busy', STOPPING);
    peer.permit.admit(access);
    if (isReadOnly) requireReading(method, counters);
    if (encoding === undefined)
      throw new HttpRefusal(415, 'badMessage', 'send application/json or application/msgpack');
    if (Number(request.headers['content-length']) > limits.messageBytes) throw overLimit('messageBytes', limits);
    this.output.require(1, isReadOnly);
    if (awaitsContinue) response.writeContinue();
    const params = await readParams(
      request,
      encoding,
      limits,
      new InputReservation(this.#guards.inputQuota, isReadOnly),
    );
    const body = await bodyOf(await this.#run(method, params, peer, peer.callers[access][encoding.name]), encoding);
    if (body.length > SMALL_BYTES && this.output.used > 0 && isRepeatable(method))
      this.output.require(body.length, isReadOnly);
    return { status: 200, headers: { 'content-type': encoding.contentType }, body };
  }

  /** It counts as in flight until it has ended, though its client may have gone. */
  async #run(method: string, params: object, peer: HttpPeer, caller: Caller): Promise<unknown> {
    this.#calls.take(1, caller.isReadOnly === true);
    peer.isAwaitingResult = true;
    try {
      if (!this.#hasStarted) await this.#startEnded;
      if (!this.#hasStarted) throw new CallError('busy', STOPPING);
      const result = await this.#service.call(method, params, caller);
      await this.#service.commit?.();
      return result;
    } finally {
      peer.isAwaitingResult = false;
      this.#calls.release(1);
    }
  }
}

export function refusalOf(request: IncomingMessage, error: CallError): Answer {
  const { contentType, encode } = encodingOf(request) ?? JSON_ENCODING;
  const headers = { 'content-type': contentType, ...(error instanceof HttpRefusal && error.headers) };
  return { status: statusOf(error), headers, body: encode({ error: error.message }) };
}

function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?', 1)[0];
}

function textAnswer(status: number, text: string, contentType = 'text/plain; charset=utf-8'): Answer {
  const headers = { 'content-type': contentType, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };
  return { status, headers, body: Buffer.from(text) };
}

function requireVerb({ method: verb = '' }: IncomingMessage, verbs: string[]): void {
  if (verbs.includes(verb)) return;
  throw new HttpRefusal(405, 'badMessage', `send ${verbs.join(' or ')}, not ${verb}`, { allow: verbs.join(', ') });
}

/** Whether nothing is lost if the result is thrown away. */
function isRepeatable(method: string): boolean {
  return isMethod(method) && !CALLS[method].changes && method !== 'frames.pull';
}
