import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/client/index.js';
import { CALLS } from '../../src/protocol/calls.js';
import { encode } from '../../src/protocol/codec.js';
import { SiteCheck } from '../../src/server/auth/site-check.js';
import { loadConfig } from '../../src/server/config/config-sources.js';
import { Listeners } from '../../src/server/listeners.js';
import { Marchfield, temporaryFolder } from '../support/process.js';
import { ask, bearer, engineContext, listenWith, Peer, request, testContext } from './harness.js';

const TOKENS = { token: 'full-secret', readToken: 'viewer-secret' };
const hello = (id, token) => request(id, 'hello', { token });
const errorsOf = (replies) => replies.map(([, , error]) => error?.split(':')[0] ?? null);

async function guarded(limits = {}, access = TOKENS) {
  const calls = [];
  const context = testContext((method) => calls.push(method), limits);
  return { ...(await listenWith(context, access)), context, calls };
}

async function client(options) {
  const made = await connect(options);
  onTestFinished(() => made.destroy());
  return made;
}

describe('a token', () => {
  it('is needed on TCP, and calls may be pipelined behind it however the bytes are cut', async () => {
    const { tcp, calls } = await guarded();
    const bytes = Buffer.concat([
      request(1, 'world.destroy'),
      encode([2, 'world.destroy', [{}]]),
      hello(2, 'full-secre'),
      hello(3, TOKENS.token),
      request(4, 'map.load', { rows: 'x'.repeat(200_000) }),
    ]);
    for (const cut of [0, 5, 60, 100, 150]) {
      const peer = await Peer.connect(tcp);
      await new Promise((resolve) => peer.output.write(bytes.subarray(0, cut), () => setImmediate(resolve)));
      expect(errorsOf(await peer.exchange(bytes.subarray(cut)))).toEqual(['unauthorized', 'unauthorized', null, null]);
      expect(calls.splice(0)).toEqual(['hello', 'map.load']);
    }
  });

  it('is needed on HTTP, in every request, and is asked for before the body', async () => {
    const { http, calls } = await guarded();
    expect((await ask(http, { headers: bearer(TOKENS.token) })).status).toBe(200);
    for (const headers of [{}, bearer('nope'), bearer(''), { authorization: TOKENS.token }])
      expect(await ask(http, { headers })).toMatchObject({ status: 401, headers: { 'www-authenticate': 'Bearer' } });
    const unsent = { 'content-type': 'application/json', 'content-length': 1e8 };
    expect((await ask(http, { headers: unsent })).status).toBe(401);
    expect(calls).toEqual(['hello']);
  });

  it('is not needed on the socket', async () => {
    const peer = await Peer.connect({ path: (await guarded()).socket });
    expect(errorsOf(await peer.exchange(request(1, 'world.step'), hello(2, 'any')))).toEqual([null, null]);
  });

  it('may be tried only a few times, and is in no reply and no log', async () => {
    const { tcp, context, calls } = await guarded({ tokenTries: 3 });
    const peer = await Peer.connect(tcp);
    peer.output.write(Buffer.concat([1, 2, 3].map((id) => hello(id, 'wrong-secret')).concat(hello(4, TOKENS.token))));
    expect(errorsOf(await peer.ended)).toEqual(Array(3).fill('unauthorized'));
    expect([calls, context.counters.refusals.token]).toEqual([[], 3]);
    expect(JSON.stringify([peer.replies.items, context.logged])).not.toContain('secret');
  });

  it('must come in a small message, and soon', async () => {
    const { tcp, http, context } = await guarded({ waitingSeconds: 0.2 });
    const [large, silent, silentOnHttp] = await Promise.all([tcp, tcp, http].map((port) => Peer.connect(port)));
    large.output.write(Buffer.of(0x94, 0, 7, 0xdb, 0, 1, 0, 0));
    expect(await large.ended).toEqual([[1, 7, expect.stringMatching(/^unauthorized: .*waitingBytes/), null]]);
    await Promise.all([silent.ended, silentOnHttp.ended]);
    expect(context.counters.refusals.waitingSeconds).toBeGreaterThanOrEqual(2);
  });

  it('gets its holder in past any crowd without one', async () => {
    const { tcp, context } = await guarded({ waitingConnections: 3, connections: 2 });
    const early = await client({ ...tcp, token: TOKENS.token });
    const crowd = [];
    for (let count = 0; count < 10; count++) crowd.push(await Peer.connect(tcp));
    const late = await client({ ...tcp, token: TOKENS.token });
    await Promise.all([early.call('hello'), late.call('hello'), ...crowd.slice(0, 8).map(({ ended }) => ended)]);
    expect(context.counters.refusals.waitingConnections).toBe(8);
  });

  it('that is wrong makes connect reject', async () => {
    await expect(connect({ ...(await guarded()).tcp, token: 'nope' })).rejects.toMatchObject({ code: 'unauthorized' });
  });
});

describe('the read-only token', () => {
  it('allows just the calls that change nothing', async () => {
    const { tcp, http, calls } = await guarded();
    const methods = Object.keys(CALLS);
    const reading = methods.filter((method) => !CALLS[method].changes);
    const sent = methods.flatMap((method, id) => [request(id, method), encode([2, method, []])]);
    await (await Peer.connect(tcp)).exchange(hello(0, TOKENS.readToken), hello(0, TOKENS.token), ...sent);
    expect(calls.splice(0)).toEqual(['hello', ...reading.flatMap((method) => [method, method])]);
    for (const method of methods) {
      const { status } = await ask(http, { path: `/rpc/${method}`, headers: bearer(TOKENS.readToken) });
      expect(status).toBe(CALLS[method].changes ? 403 : 200);
    }
    expect(calls).toEqual(reading);
  });

  it("reaches its own streams and nobody else's", async () => {
    const { tcp, http } = await listenWith(await engineContext(), TOKENS);
    const tokens = [TOKENS.token, TOKENS.readToken, TOKENS.readToken];
    const [game, viewer, other] = await Promise.all(tokens.map((token) => client({ ...tcp, token })));
    await game.call('map.load', { name: 'm', rows: ['..'] });
    await game.call('world.create', { world: 'w', map: 'm' });
    const overHttp = (token) => ({
      async call(method, params) {
        const { text } = await ask(http, { path: `/rpc/${method}`, headers: bearer(token), json: params });
        return JSON.parse(text).error ? Promise.reject(new Error(JSON.parse(text).error)) : JSON.parse(text);
      },
    });
    const [webGame, webViewer] = tokens.map(overHttp);
    const open = async (caller) => (await caller.call('subscribe', { world: 'w', push: false })).subscription;

    for (const owner of [game, webGame, other]) {
      const subscription = await open(owner);
      for (const stranger of [viewer, webViewer])
        for (const method of ['frames.pull', 'frames.keyframe', 'unsubscribe'])
          await expect(stranger.call(method, { subscription })).rejects.toThrow(/^unauthorized: /);
      expect(await owner.call('frames.pull', { subscription })).toMatchObject({ subscription, number: 1 });
    }
    for (const owner of [viewer, webViewer]) {
      const subscription = await open(owner);
      expect(await owner.call('frames.pull', { subscription })).toMatchObject({ subscription, number: 1 });
      await owner.call('unsubscribe', { subscription });
    }
    expect(Math.abs((await open(webViewer)) - (await open(webViewer)))).toBeGreaterThan(100);
    expect([(await game.call('hello')).access, (await viewer.call('hello')).access]).toEqual(['full', 'readOnly']);
  });

  it('leaves some connections for the full one', async () => {
    const { tcp } = await guarded({ connections: 4 });
    for (let count = 0; count < 3; count++) await client({ ...tcp, token: TOKENS.readToken });
    await expect(client({ ...tcp, token: TOKENS.readToken })).rejects.toThrow(/^busy: .*share.* connections/);
    await client({ ...tcp, token: TOKENS.token });
  });
});

describe('the settings of tokens', () => {
  function file(content) {
    const path = join(temporaryFolder(), 'file');
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  }

  it('rank a file flag over the environment, and that over the config', () => {
    const config = file({ token: 'config', readTokenFile: file('viewer\r\n') });
    const environment = { MARCHFIELD_TOKEN: 'environment' };
    expect(loadConfig({ config }, {})).toMatchObject({ token: 'config', readToken: 'viewer' });
    expect(loadConfig({ config }, environment).token).toBe('environment');
    expect(loadConfig({ config, tokenFile: file('flag\n') }, environment).token).toBe('flag');
  });

  it.each([
    [() => [{}, { MARCHFIELD_TOKEN: 'a secret' }], /^MARCHFIELD_TOKEN: a token is/],
    [() => [{}, { MARCHFIELD_TOKEN: 'secret', MARCHFIELD_READ_TOKEN: 'secret' }], /must differ/],
    [() => [{ tokenFile: 'secret' }, {}], /^tokenFile: cannot read the file: no such file/],
    [() => [{ readTokenFile: file('\n') }, {}], /^readTokenFile: a token is/],
    [() => [{ config: file({ token: 'secret', tokenFile: 'a' }) }, {}], /not both/],
    [() => [{ config: file({ token: ['secret'] }) }, {}], /token: expected string/],
    [() => [{ config: file('{"token": secret}') }, {}], /line 1: /],
    [() => [{ config: file('secret') }, {}], /line 1: /],
  ])('name a mistake and never the token: %#', (sources, error) => {
    expect(() => loadConfig(...sources())).toThrow(error);
    expect(() => loadConfig(...sources())).not.toThrow('secret');
  });

  it.each(['0.0.0.0', '::', '0'])('are needed before %s is bound, or any other port', async (host) => {
    const context = testContext();
    const settings = { http: { host: '127.0.0.1', port: 0 }, tcp: { host, port: 0 } };
    await expect(Listeners.open(settings, context)).rejects.toThrow(/TCP on .*needs a token.*--allow-unauthenticated/);
    expect(context.logged).toEqual([]);
  });

  it.each([
    [{ allowUnauthenticated: true }, 'no authentication'],
    [{ readToken: 'secret' }, 'no TLS'],
  ])('let a start off loopback go on with %j, and a warning', async (access, warning) => {
    // The start fails once the address has been judged, so that no test opens a port to other machines.
    const context = testContext();
    context.probes.started = Promise.reject(new Error('judged'));
    await expect(Listeners.open({ tcp: { host: '0.0.0.0', port: 0 }, ...access }, context)).rejects.toThrow('judged');
    expect(context.logged).toMatchObject([{ msg: expect.stringContaining(warning) }]);
  });

  it("reach a real server, whose log holds no token, and users' names only as text", async () => {
    const args = ['serve', '--tcp', '0', '--workers', '0', '--log-level', 'trace', '--connections', '9'];
    const server = new Marchfield(args, { MARCHFIELD_TOKEN: TOKENS.token });
    const { tcp } = await server.ready();
    await expect(connect({ ...tcp, token: 'wrong-secret' })).rejects.toThrow('unauthorized');
    const game = await client({ ...tcp, token: TOKENS.token });
    expect((await game.call('hello')).limits.connections).toBe(9);
    const name = 'a"}\n{"msg":"forged"}\r\u001b[2J%s';
    await game.call('map.load', { name, rows: ['.'] });
    game.notify('world.step', { world: name });
    await server.printed(/failed"}\n/);
    const lines = server.stderr
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ map: name }));
    expect(lines.map(({ msg }) => msg)).not.toContain('forged');
    for (const text of ['secret', '\r', '\u001b']) expect(server.stderr).not.toContain(text);
  });
});

describe('a page on another site', () => {
  const FRIEND = 'https://tools.example';
  const open = () => {
    const { allowedOrigins } = loadConfig({ allowedOrigins: 'HTTPS://Tools.example:443/, http://b.example' }, {});
    return guarded({}, { allowedOrigins, allowedHosts: ['Zone.example'] });
  };

  it.each([
    [{ origin: 'https://evil.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: `${FRIEND}.evil.example` }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ host: 'evil.example', origin: 'http://evil.example' }, 403],
    [{ host: 'localhost.evil.example' }, 403],
    [{ host: '127.0.0.1.evil.example' }, 403],
    [{ 'content-type': 'application/x-www-form-urlencoded' }, 415],
    [{ 'content-type': 'text/plain; a=application/json' }, 415],
    [{ host: 'LocalHost:1' }, 200],
    [{ host: '[::1]:1' }, 200],
    [{ host: 'zone.example.', origin: 'https://zone.example.' }, 200],
  ])('that sends %j gets %i', async (headers, status) => {
    const { http, calls } = await open();
    const answer = await ask(http, { headers });
    expect([answer.status, calls.length]).toEqual([status, status === 200 ? 1 : 0]);
    expect(answer.headers['access-control-allow-origin']).toBeUndefined();
  });

  it('passes its preflight only if it is listed, and can then read errors too', async () => {
    const { http } = await guarded({}, { ...TOKENS, allowedOrigins: [FRIEND] });
    const allowed = { 'access-control-allow-origin': FRIEND, vary: 'origin' };
    expect(await ask(http, { method: 'OPTIONS', headers: { origin: FRIEND } })).toMatchObject({
      status: 204,
      headers: { ...allowed, 'access-control-allow-headers': 'authorization, content-type' },
    });
    expect(await ask(http, { headers: { origin: FRIEND } })).toMatchObject({ status: 401, headers: allowed });
    expect((await ask(http, { method: 'OPTIONS', headers: { origin: 'https://evil.example' } })).status).toBe(403);
    expect((await ask((await open()).http, { headers: { origin: FRIEND } })).status).toBe(200);
  });

  it('does nothing by posting a call at the TCP port', async () => {
    const { tcp, calls, context } = await open();
    const head = Buffer.from('POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/plain\r\n\r\n');
    expect(await (await Peer.connect(tcp)).exchange(head, request(1, 'world.destroy'))).toEqual([]);
    await vi.waitFor(() => expect(context.counters.connections.tcp).toBe(0));
    expect(calls).toEqual([]);
  });

  it('may use any name for a public port with a token, unless names are listed', () => {
    const allows = (settings) => new SiteCheck(settings, '0.0.0.0', true).allowsHost({ host: 'zone:7480' });
    expect([allows({}), allows({ allowedHosts: ['other'] })]).toEqual([true, false]);
  });
});
