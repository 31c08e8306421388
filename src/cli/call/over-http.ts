import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { request as requestSecurely } from 'node:https';
import { text } from 'node:stream/consumers';
import { MarchfieldError } from '../../client/errors.js';
import { messageOf } from '../../core/errors.js';
import type { HttpTarget } from './target.js';

const OK = 200;

/** Rejects as a client's call does. `fetch` would not do: it takes no certificate, and refuses some ports. */
export async function callOverHttp(target: HttpTarget, method: string, params: object): Promise<unknown> {
  const { origin } = target.url;
  const { status, body } = await post(target, method, params).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code?.startsWith('HPE_') ? 'the reply is not HTTP' : (cause.code ?? messageOf(cause));
    throw new MarchfieldError('disconnected', `no answer from ${origin}: ${reason}`, { cause });
  });
  const reply = objectIn(body);
  if (reply && status === OK) return reply;
  if (typeof reply?.error === 'string') throw MarchfieldError.parse(reply.error);
  throw new MarchfieldError('disconnected', `${origin} answered with status ${status}, and not as marchfield does`);
}

async function post(
  { url, token, ca }: HttpTarget,
  method: string,
  params: object,
): Promise<{ status?: number; body: string }> {
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const send = url.protocol === 'https:' ? requestSecurely : request;
  const sent = send(new URL(`rpc/${encodeURIComponent(method)}`, url), { method: 'POST', headers, ca, agent: false });
  // A server that refuses a call early may hang up on the rest of its body, and the refusal is what matters.
  sent.on('error', () => {}).end(JSON.stringify(params));
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, body: await text(response) };
}

function objectIn(body: string): { error?: unknown } | undefined {
  try {
    const value: unknown = JSON.parse(body);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
