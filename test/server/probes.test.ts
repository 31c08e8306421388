import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { temporaryFolder } from '../support/process.js';
import { ask, bearer, holdCalls, listen, listenWith, Peer, request, testContext } from './harness.js';

const get = (http, path, headers = {}) => ask(http, { method: 'GET', path, headers });

describe('probes', () => {
  it('need no token and take any Host, where metrics take either token', async () => {
    const { http } = await listenWith(testContext(), { token: 'full', readToken: 'viewer' });
    for (const path of ['/healthz', '/readyz?verbose']) {
      expect(await get(http, path, { host: 'zone-3.games.svc:7480' })).toMatchObject({ status: 200, text: 'ok\n' });
      expect(await ask(http, { method: 'HEAD', path })).toMatchObject({ status: 200, text: '' });
      expect(await ask(http, { path })).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
    }
    expect((await get(http, '/metrics')).status).toBe(401);
    const metrics = { status: 200, text: 'up 1\n', headers: { 'content-type': 'text/plain' } };
    for (const token of ['full', 'viewer']) expect(await get(http, '/metrics', bearer(token))).toMatchObject(metrics);
  });

  it('say why the server is not ready', async () => {
    const context = testContext();
    const { http } = await listen(context);
    context.probes.whyNotReady = () => 'the disk is full';
    expect(await get(http, '/readyz')).toMatchObject({ status: 503, text: 'the disk is full\n' });
    expect((await get(http, '/healthz')).status).toBe(200);
  });

  it('are answered while the calls of any transport drain, and new calls are not', async () => {
    const { call, held } = holdCalls();
    const { listeners, tcp, http } = await listen(testContext(call));
    (await Peer.connect(tcp)).output.write(request(1));
    await held.first(1);
    const closing = listeners.close(600_000);
    expect(await get(http, '/readyz')).toMatchObject({ status: 503, text: 'the server is stopping\n' });
    expect([(await get(http, '/healthz')).status, (await ask(http)).status]).toEqual([200, 503]);
    held.items[0].resolve({});
    await closing;
    await expect(get(http, '/healthz')).rejects.toThrow('ECONNREFUSED');
  });
});

describe('until the start has ended', () => {
  async function starting() {
    const [calls, socket, start] = [[], join(temporaryFolder(), 'a.sock'), {}];
    const context = testContext((method) => calls.push(method));
    context.probes.started = new Promise((resolve, reject) => Object.assign(start, { resolve, reject }));
    const opening = listen(context, socket);
    await vi.waitFor(() => expect(context.logged).toMatchObject([{ transport: 'http' }]));
    const http = { host: '127.0.0.1', port: Number(context.logged[0].address.split(':')[1]) };
    const posted = ask(http).catch(() => ({ status: 'lost' }));
    expect([(await get(http, '/healthz')).status, (await get(http, '/readyz')).status]).toEqual([200, 503]);
    expect([calls, existsSync(socket), context.logged.length]).toEqual([[], false, 1]);
    return { start, opening, posted, http, calls };
  }

  it('only HTTP is open, and its calls wait', async () => {
    const { start, opening, posted, http } = await starting();
    start.resolve();
    await opening;
    expect([(await posted).status, (await get(http, '/readyz')).status]).toEqual([200, 200]);
  });

  it('a failure closes it, with no call taken', async () => {
    const { start, opening, posted, http, calls } = await starting();
    start.reject(new Error('a journal is damaged'));
    await expect(opening).rejects.toThrow('a journal is damaged');
    expect([503, 'lost']).toContain((await posted).status);
    expect(calls).toEqual([]);
    await expect(get(http, '/healthz')).rejects.toThrow('ECONNREFUSED');
  });
});
