import { existsSync, linkSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isLoopback } from '../../src/server/address.js';
import { Listeners } from '../../src/server/listeners.js';
import { temporaryFolder } from '../support/process.js';
import { ANY_PORT, holdCalls, listen, Peer, request, testContext } from './harness.js';

const NO_LISTENER = { stdio: false, socketOptional: false };
const LONG_GRACE_MS = 600_000;

async function answers(path: string): Promise<boolean> {
  return (await (await Peer.connect({ path })).exchange(request(1))).length === 1;
}

describe('the Unix socket', () => {
  it('is for its owner only, and is gone after a stop', async () => {
    const { listeners, socket } = await listen(testContext());
    expect(statSync(socket).mode & 0o777).toBe(0o600);
    await listeners.close(0);
    expect(existsSync(socket)).toBe(false);
  });

  it('replaces a stale file', async () => {
    const { listeners, socket } = await listen(testContext());
    const stale = `${socket}.stale`;
    linkSync(socket, stale);
    await listeners.close(0);
    await listen(testContext(), stale);
    expect(await answers(stale)).toBe(true);
  });

  it('leaves a live one to its server', async () => {
    const { socket } = await listen(testContext());
    await expect(listen(testContext(), socket)).rejects.toThrow(`${socket}: another server is listening there`);
    expect(await answers(socket)).toBe(true);
  });

  it('never deletes a file that is not a socket', async () => {
    const path = join(temporaryFolder(), 'notes.txt');
    writeFileSync(path, 'keep me');
    await expect(listen(testContext(), path)).rejects.toThrow('not a socket');
    expect(readFileSync(path, 'utf8')).toBe('keep me');
  });

  it('names a missing folder', async () => {
    await expect(listen(testContext(), join(temporaryFolder(), 'no/a.sock'))).rejects.toThrow('folder does not exist');
  });

  it('refuses a path that is too long, or skips it where it is optional', async () => {
    const [socket, context] = [join(temporaryFolder(), 'x'.repeat(110)), testContext()];
    await expect(listen(testContext(), socket)).rejects.toThrow(/bytes long, and the system allows 10[37]/);
    const listeners = await Listeners.open({ ...NO_LISTENER, socket, socketOptional: true }, context);
    expect(listeners.addresses).toEqual({});
    expect(context.logged).toMatchObject([{ path: socket }]);
  });
});

describe('a port', () => {
  it('is logged as it was really bound, with no warning on loopback', async () => {
    const context = testContext();
    const { tcp, http, socket } = await listen(context);
    expect(context.logged.map(({ address }) => address)).toEqual([
      `127.0.0.1:${http.port}`,
      `127.0.0.1:${tcp.port}`,
      socket,
    ]);
    expect(tcp.port).toBeGreaterThan(0);
  });

  it('that is taken is named, and what had opened closes again', async () => {
    const [{ tcp }, context] = [await listen(testContext()), testContext()];
    const opening = Listeners.open({ ...NO_LISTENER, tcp, http: ANY_PORT }, context);
    await expect(opening).rejects.toThrow(`cannot listen for TCP on 127.0.0.1:${tcp.port}: address already in use`);
    const port = Number(String(context.logged[0].address).split(':')[1]);
    await expect(Peer.connect({ ...ANY_PORT, port })).rejects.toThrow('ECONNREFUSED');
  });

  it('counts as loopback only if no other machine can reach it', () => {
    const local = ['127.0.0.1', '127.8.0.3', '::1', '0:0:0:0:0:0:0:1', '::ffff:127.0.0.1'];
    expect([...local, '0.0.0.0', '::', '192.0.2.127'].filter(isLoopback)).toEqual(local);
  });
});

describe('closing', () => {
  async function withCallsInFlight() {
    const { call, held } = holdCalls();
    const { listeners, tcp, http } = await listen(testContext(call));
    const [peer, idle, idleOnHttp] = [await Peer.connect(tcp), await Peer.connect(tcp), await Peer.connect(http)];
    peer.output.write(request(1));
    const posted = fetch(`http://${http.host}:${http.port}/rpc/hello`, { method: 'POST' });
    await held.first(2);
    return { listeners, tcp, held, peer, posted, idleEnded: Promise.all([idle.ended, idleOnHttp.ended]) };
  }

  it('stops accepting, drops idle connections and answers the calls in flight', async () => {
    const { listeners, tcp, held, peer, posted, idleEnded } = await withCallsInFlight();
    const closing = listeners.close(LONG_GRACE_MS);
    peer.output.write(request(2));
    await idleEnded;
    await expect(Peer.connect(tcp)).rejects.toThrow('ECONNREFUSED');
    for (const call of held.items) call.resolve('late');
    expect(await peer.ended).toEqual([[1, 1, null, 'late']]);
    expect(await (await posted).json()).toBe('late');
    await closing;
  });

  it('gives up on calls that outlast the grace', async () => {
    const { listeners, peer, posted } = await withCallsInFlight();
    await Promise.all([listeners.close(10), expect(posted).rejects.toThrow()]);
    expect(await peer.ended).toEqual([]);
  });
});
