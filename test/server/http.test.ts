import { once } from 'node:events';
import { Agent, type ClientRequest, request as httpRequest, type IncomingMessage } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CallError, type ErrorCode } from '../../src/core/errors.js';
import { decode, encode } from '../../src/protocol/codec.js';
import type { ServerContext } from '../../src/server/service.js';
import { listen, testContext } from './harness.js';

const AS_JSON = { 'content-type': 'application/json' };
const AS_MSGPACK = { 'content-type': 'application/msgpack' };

/** Requests to one server, on one connection for as long as the server keeps it. */
async function serveHttp(context: ServerContext = testContext()) {
  const { http } = await listen(context);
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  onTestFinished(() => agent.destroy());
  const begin = (headers: Record<string, string>, path = '/rpc/hello', method = 'POST'): ClientRequest =>
    httpRequest({ ...http, agent, headers, path, method });
  const post = (headers: Record<string, string>, body?: string | Buffer) => answerTo(begin(headers).end(body));
  return { begin, post };
}

async function answerTo(request: ClientRequest) {
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const bytes = Buffer.concat(await response.toArray());
  const { statusCode: status, headers } = response;
  const body = headers['content-type'] === 'application/json' ? JSON.parse(bytes.toString()) : decode(bytes);
  return { status, headers, body, reused: request.reusedSocket };
}

const refusal = (status: number, error: RegExp) => ({ status, body: { error: expect.stringMatching(error) } });

describe('HTTP', () => {
  it('answers in the encoding of the request, on a connection that it keeps', async () => {
    const { post } = await serveHttp();
    const body = { method: 'hello', params: { a: [1.5, 'é'] } };
    const packed = await post(AS_MSGPACK, encode(body.params));
    const plain = await post({ 'content-type': 'Application/JSON; charset=utf-8' }, '\uFEFF{"a":[1.5,"é"]}');
    expect(packed).toMatchObject({ status: 200, headers: AS_MSGPACK, body });
    expect(plain).toMatchObject({ status: 200, headers: AS_JSON, body, reused: true });
  });

  it.each([AS_JSON, AS_MSGPACK, {}])('takes an empty body with %j as an empty map', async (headers) => {
    expect((await (await serveHttp()).post(headers)).body).toEqual({ method: 'hello', params: {} });
  });

  it('writes bytes as base64 and a bigint as a number in JSON', async () => {
    const data = new Uint8Array([0, 1, 2, 3]).subarray(1);
    const { post } = await serveHttp(testContext(async () => ({ data, list: [Buffer.of(255), 2n ** 40n] })));
    expect((await post(AS_JSON)).body).toEqual({ data: 'AQID', list: ['/w==', 2 ** 40] });
  });

  it.each<[ErrorCode, number]>([
    ['badParams', 400],
    ['unknownWorld', 404],
    ['duplicateId', 409],
    ['tooLarge', 413],
    ['internal', 500],
    ['busy', 503],
  ])('gives %s the status %i', async (code, status) => {
    const { post } = await serveHttp(testContext(() => Promise.reject(new CallError(code, 'why'))));
    expect(await post(AS_MSGPACK)).toMatchObject({ status, headers: AS_MSGPACK, body: { error: `${code}: why` } });
  });

  it('says what is wrong with a path, a verb or a content type', async () => {
    const { begin, post } = await serveHttp();
    expect(await answerTo(begin({}, '/hello').end())).toMatchObject(refusal(404, /POST \/rpc\/METHOD/));
    const got = await answerTo(begin({}, '/rpc/hello', 'GET').end());
    expect(got).toMatchObject({ ...refusal(405, /POST/), headers: { allow: 'POST' } });
    expect(await post({ 'content-type': 'text/plain' }, '{}')).toMatchObject(refusal(415, /application\/json/));
    expect(await post({}, '{}')).toMatchObject(refusal(415, /application\/json/));
  });

  it.each([
    ['broken JSON', AS_JSON, '{"a":', refusal(400, /^badMessage: .*JSON/)],
    ['a JSON array', AS_JSON, '[]', refusal(400, /^badParams: /)],
    ['deep JSON', AS_JSON, '['.repeat(100_000), refusal(413, /messageDepth/)],
    ['JSON of too many values', AS_JSON, JSON.stringify({ a: Array(100).fill(0) }), refusal(413, /messageValues/)],
    ['MessagePack cut short', AS_MSGPACK, encode({ a: 1 }).subarray(0, 2), refusal(400, /ends inside/)],
    ['two MessagePack values', AS_MSGPACK, Buffer.of(0x80, 0x80), refusal(400, /bytes follow/)],
    ['an extension type', AS_MSGPACK, encode({ a: new Date(0) }), refusal(400, /extension/)],
    ['deep MessagePack', AS_MSGPACK, Buffer.alloc(100_000, 0x91), refusal(413, /messageDepth/)],
  ])('refuses %s, and serves the next request', async (_, headers, body, expected) => {
    const { post } = await serveHttp(testContext(undefined, { messageValues: 100 }));
    expect(await post(headers, body)).toMatchObject(expected);
    expect((await post(AS_JSON)).status).toBe(200);
  });

  it('refuses a body that is declared too large before any of it is sent', async () => {
    const request = (await serveHttp()).begin({ ...AS_JSON, 'content-length': `${2 ** 32}` });
    request.flushHeaders();
    expect(await answerTo(request)).toMatchObject({
      ...refusal(413, /messageBytes/),
      headers: { connection: 'close' },
    });
  });

  it('refuses a chunked body as soon as it passes the limit', async () => {
    const request = (await serveHttp(testContext(undefined, { messageBytes: 1000 }))).begin(AS_JSON);
    request.write(' '.repeat(600));
    request.write(' '.repeat(600));
    expect(await answerTo(request)).toMatchObject({
      ...refusal(413, /messageBytes/),
      headers: { connection: 'close' },
    });
  });

  it('asks for the body of a request that waits to be asked', async () => {
    const request = (await serveHttp()).begin({ ...AS_JSON, expect: '100-continue' });
    await once(request, 'continue');
    expect((await answerTo(request.end('{"a":1}'))).body.params).toEqual({ a: 1 });
  });
});
