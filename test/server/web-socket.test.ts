import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { decodeEach, encode } from '../../src/protocol/codec.js';
import type { HostPort } from '../../src/server/address.js';
import { Marchfield } from '../support/process.js';

async function serve(flags: string[] = [], environment = {}): Promise<{ server: Marchfield; host: string }> {
  const server = new Marchfield(['serve', '--http', '0', '--workers', '0', ...flags], environment);
  return { server, host: `127.0.0.1:${((await server.ready()).http as HostPort).port}` };
}

async function open(host: string, origin?: string, path = '/rpc') {
  const socket = new WebSocket(`ws://${host}${path}`, { origin });
  const received: unknown[][] = [];
  socket.on('message', (bytes: Buffer) => decodeEach(bytes, (message) => received.push(message as unknown[])));
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  let nextId = 100;
  const arrival = (isIt: (message: unknown[]) => boolean) => vi.waitUntil(() => received.find(isIt), 20_000);
  const call = async (method: string, params = {}) => {
    const id = nextId++;
    socket.send(encode([0, id, method, [params]]));
    const [, , error, result] = await arrival((message) => message[1] === id);
    return error ?? result;
  };
  return { socket, call, arrival };
}

describe('the WebSocket', () => {
  it('takes calls however they are cut into messages, and pushes frames', async () => {
    const { socket, call, arrival } = await open((await serve()).host);
    const load = encode([0, 1, 'map.load', [{ name: 'm', rows: ['..'] }]]);
    const both = Buffer.concat([load, encode([0, 2, 'world.create', [{ world: 'w', map: 'm' }]])]);
    socket.send(both.subarray(0, 5));
    socket.send(both.subarray(5));
    expect(await arrival(([, id]) => id === 2)).toEqual([1, 2, null, { world: 'w', tick: 0 }]);
    await call('subscribe', { world: 'w' });
    expect(await arrival(([kind]) => kind === 2)).toMatchObject([2, 'frame', [{ keyframe: true }]]);
  });

  it("opens only at its path, and only for the server's own pages and those that are listed", async () => {
    const { host } = await serve(['--allowed-origins', 'https://tools.example']);
    for (const origin of [`http://${host}`, 'https://tools.example'])
      expect(await (await open(host, origin)).call('hello')).toMatchObject({ access: 'full' });
    await expect(open(host, 'https://other.example')).rejects.toThrow(/403/);
    await expect(open(host, undefined, '/socket')).rejects.toThrow(/404/);
  });

  it('needs the token in hello, and holds a read-only one to reading', async () => {
    const { call } = await open((await serve([], { MARCHFIELD_TOKEN: 'all', MARCHFIELD_READ_TOKEN: 'look' })).host);
    expect(await call('world.list')).toMatch(/^unauthorized/);
    expect(await call('hello', { token: 'mistyped' })).toMatch(/^unauthorized/);
    expect(await call('hello', { token: 'look' })).toMatchObject({ access: 'readOnly' });
    expect(await call('world.list')).toEqual({ worlds: [] });
    expect(await call('map.load', { name: 'm', rows: ['.'] })).toMatch(/^unauthorized: the token is read-only/);
  });

  it('ends on bytes that are no call, and does not hold up a stop', async () => {
    const { server, host } = await serve();
    const [garbled, idle] = [await open(host), await open(host)];
    garbled.socket.send('{"method": "hello"}');
    await once(garbled.socket, 'close');
    expect(await idle.call('world.list')).toEqual({ worlds: [] });
    server.child.kill('SIGTERM');
    expect(await server.exited).toBe(0);
  });
});

describe("the viewer's files", () => {
  it('are served with no token, under a policy that allows no other site', async () => {
    const { host } = await serve([], { MARCHFIELD_TOKEN: 'all' });
    for (const path of ['/', '/viewer.js', '/viewer.css', '/icon.svg']) {
      const { status, headers } = await fetch(`http://${host}${path}`);
      expect(status).toBe(200);
      expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
    }
    expect((await fetch(`http://${host}/viewer.ts`)).status).toBe(404);
    expect((await fetch(`http://${host}/`, { method: 'POST' })).status).toBe(405);
  });
});
