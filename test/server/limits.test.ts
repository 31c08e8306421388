import { once } from 'node:events';
import { createConnection } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { MEBIBYTE } from '../../src/core/limits.js';
import { ask, engineContext, holdCalls, listen, listenWith, Peer, request, testContext } from './harness.js';

const busy = (limit) => ({ status: 503, text: expect.stringMatching(new RegExp(`busy: .*${limit}`)) });
const post = (method, more = '') => `POST /rpc/${method} HTTP/1.1\r\nHost: localhost\r\n${more}\r\n`;
const upload = (bytes) => post('hello', `Content-Type: application/json\r\nContent-Length: ${bytes}\r\n`);
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

/** Sends text, and reads nothing until it is asked to. */
function rawClient(address, text) {
  const socket = createConnection(address).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  socket.write(text);
  return socket;
}

describe('connections', () => {
  it('past the setting are told so, leave probes working, and get in once another has gone', async () => {
    const context = testContext();
    const { tcp, http, socket } = await listenWith(context, { connections: 1 });
    const first = await Peer.connect({ path: socket });
    await until(() => expect(context.counters.connections.socket).toBe(1));
    const refused = [[1, 1, 'busy: the limit connections of 1 is reached', null]];
    expect(await (await Peer.connect(tcp)).exchange(request(1), request(2))).toEqual(refused);
    expect(await ask(http)).toMatchObject(busy('connections'));
    for (const path of ['/healthz', '/metrics']) expect((await ask(http, { method: 'GET', path })).status).toBe(200);
    await first.exchange();
    await until(() => expect(context.counters.connections).toEqual({ socket: 0, tcp: 0, http: 0, stdio: 0 }));
    expect((await ask(http)).status).toBe(200);
  });
});

describe('unfinished messages', () => {
  const large = request(1, 'hello', { text: 'x'.repeat(300_000) });

  it('share one limit over all transports, which small ones pass and finished ones leave', async () => {
    const { tcp, http } = await listen(testContext(undefined, { unfinishedBytes: 400_000 }));
    const hog = await Peer.connect(tcp);
    hog.output.write(large.subarray(0, -1));
    const json = { text: 'x'.repeat(150_000) };
    await new Promise((resolve) => hog.output.write('', resolve));
    for (let turn = 0; turn < 3; turn++) await ask(http);
    expect(await ask(http, { json })).toMatchObject(busy('unfinishedBytes'));
    const [[, , error]] = await (await Peer.connect(tcp)).exchange(large);
    expect(error).toMatch(/^busy: .*unfinishedBytes/);
    expect((await ask(http, { json: {} })).status).toBe(200);
    expect((await hog.exchange(large.subarray(-1), large, large)).map((reply) => reply[2])).toEqual([null, null, null]);
    for (let turn = 0; turn < 4; turn++) expect((await ask(http, { json })).status).toBe(200);
  });

  it('release their quota when their sender goes', async () => {
    const context = testContext(undefined, { unfinishedBytes: 400_000 });
    const { tcp, http } = await listen(context);
    for (const [address, bytes] of [
      [tcp, large.subarray(0, -1)],
      [http, upload(310_000) + ' '.repeat(300_000)],
    ]) {
      const socket = rawClient(address, bytes);
      await new Promise((resolve) => socket.write('', resolve));
      for (let turn = 0; turn < 3; turn++) await ask(http);
      socket.resetAndDestroy();
      await until(() => expect(context.counters.connections).toMatchObject({ tcp: 0, http: 0 }));
      expect((await ask(http, { json: { text: 'x'.repeat(390_000) } })).status).toBe(200);
    }
  });

  it('end their connection if they take too long', async () => {
    const { tcp, http } = await listen(testContext(undefined, { messageSeconds: 0.2, stallSeconds: 0.1 }));
    const peer = await Peer.connect(tcp);
    peer.output.write(large.subarray(0, -1));
    const dripping = [post('hello', 'X: y').trimEnd(), upload(50_000)].map((text) => rawClient(http, text).resume());
    const drip = setInterval(() => dripping.map((socket) => socket.write(' ')), 10);
    onTestFinished(() => clearInterval(drip));
    await Promise.all(dripping.map((socket) => new Promise((resolve) => socket.on('close', resolve))));
    expect(await peer.ended).toEqual([[1, 1, expect.stringMatching(/^tooLarge: .*messageSeconds/), null]]);
  });
});

describe('HTTP calls', () => {
  it('in flight are bounded, even when their clients have gone, and may outlast a stall', async () => {
    const { call, held } = holdCalls();
    const { http } = await listen(testContext(call, { httpCalls: 2, stallSeconds: 0.3 }));
    const [gone, waiting] = [rawClient(http, post('hello')), ask(http)];
    await held.first(2);
    gone.destroy();
    await once(rawClient(http, '').resume(), 'close');
    expect(await ask(http)).toMatchObject(busy('httpCalls'));
    for (const { resolve } of held.items) resolve('late');
    expect((await waiting).status).toBe(200);
  });

  it('of a client that does not read hold one reply, and only large reads of others are refused', async () => {
    const [calls, data] = [[], 'x'.repeat(16 * MEBIBYTE)];
    const answer = (method) => (calls.push(method) && method === 'hello' ? {} : data);
    const context = testContext(answer, { httpOutputBytes: 24 * MEBIBYTE });
    const { http } = await listen(context);
    const deaf = rawClient(http, post('world.snapshot').repeat(20));
    await until(() => expect(calls).toHaveLength(1));
    expect(await ask(http, { path: '/rpc/agents.get' })).toMatchObject(busy('httpOutputBytes'));
    expect((await ask(http)).status).toBe(200);
    // The result of a change is never thrown away.
    expect((await ask(http, { path: '/rpc/world.step' })).status).toBe(200);
    deaf.destroy();
    await until(() => expect(context.counters.connections.http).toBe(0));
    expect((await ask(http, { path: '/rpc/agents.get' })).status).toBe(200);
    expect(calls).toEqual(['world.snapshot', 'agents.get', 'hello', 'world.step', 'agents.get']);
  });

  it('lose their connection if the reply lies unread', async () => {
    const context = testContext(() => 'x'.repeat(16 * MEBIBYTE), { stallSeconds: 0.2 });
    rawClient((await listen(context)).http, post('hello'));
    await until(() => expect(context.counters.refusals.stallSeconds).toBe(1));
  });

  it('have one caller for each connection, and are answered in order up to the limit in flight', async () => {
    const callers = [];
    const { http } = await listen(testContext((_, __, caller) => callers.push(caller), { callsInFlight: 3 }));
    const socket = rawClient(http, post('hello').repeat(3) + post('hello', 'Connection: close\r\n'));
    const bodies = (await socket.toArray()).join('').match(/(?<=\r\n\r\n).*/g);
    expect(bodies).toEqual(['1', '2', '3', expect.stringMatching(/busy: .*callsInFlight/)]);
    await ask(http);
    expect(callers.map((caller) => caller === callers[0])).toEqual([true, true, true, false]);
  });

  it('are answered only after the commit', async () => {
    const [context, order] = [testContext(), []];
    const { http } = await listen(context);
    context.service.commit = () => new Promise((resolve) => setTimeout(() => resolve(order.push('commit')), 30));
    order.push((await ask(http)).status);
    expect(order).toEqual(['commit', 200]);
  });
});

it.each(['tcp', 'http'])('a client that pipelines on %s does not starve another', async (transport) => {
  const addresses = await listen(await engineContext());
  const [modest, world, steps] = [await Peer.connect(addresses.tcp), 'w', transport === 'tcp' ? 20_000 : 1000];
  const call = async (method, params) => {
    const id = modest.replies.items.length;
    modest.output.write(request(id, method, params));
    return (await modest.replies.first(id + 1))[id][3];
  };
  await call('map.load', { name: world, rows: ['..'] });
  await call('world.create', { world, map: world });
  const body = JSON.stringify({ world });
  const step =
    transport === 'tcp'
      ? request(0, 'world.step', { world })
      : Buffer.from(upload(body.length).replace('hello', 'world.step') + body);
  await once(rawClient(addresses[transport], Buffer.concat(Array(steps).fill(step))).resume(), 'data');
  // The tick says how many of the greedy client's calls went first, in the very same world.
  expect((await call('world.stats', { world })).tick).toBeLessThan(steps / 2);
});
