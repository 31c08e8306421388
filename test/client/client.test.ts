import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { Client, connect, MarchfieldError } from '../../src/client/index.js';
import { CallError } from '../../src/core/errors.js';
import { LIMITS } from '../../src/core/limits.js';
import { encode } from '../../src/protocol/codec.js';
import { holdCalls, listen, testContext } from '../server/harness.js';
import { temporaryFolder } from '../support/process.js';

/** A stream that keeps what is written to it, and reads what the test pushes. */
function recordingStream(): { stream: Duplex; writes: Buffer[] } {
  const writes: Buffer[] = [];
  const stream = new Duplex({
    read() {},
    write(chunk, _encoding, done) {
      writes.push(chunk);
      done();
    },
  });
  return { stream, writes };
}

describe('the client', () => {
  it('calls over a Unix socket and over TCP', async () => {
    const { socket, tcp } = await listen(testContext());
    for (const address of [{ socket }, tcp, { port: tcp.port }]) {
      const client = await connect(address);
      expect(await client.call('hello')).toEqual({ method: 'hello', params: {} });
      expect(await client.call('world.step', { world: 'w' })).toEqual({ method: 'world.step', params: { world: 'w' } });
      await client.close();
    }
  });

  it('matches replies that come in any order', async () => {
    const { call, held } = holdCalls();
    const client = await connect((await listen(testContext(call))).tcp);
    const results = Promise.all(['a', 'b', 'c'].map((world) => client.call('world.hash', { world })));
    for (const { params, resolve } of (await held.first(3)).reverse()) resolve(params);
    expect(await results).toEqual([{ world: 'a' }, { world: 'b' }, { world: 'c' }]);
  });

  it('sends the calls and notifications of one turn in one write, in order', async () => {
    const { stream, writes } = recordingStream();
    const client = new Client(stream);
    void client.call('hello');
    client.notify('world.step', { world: 'w' });
    await nextTurn();
    expect(writes).toEqual([Buffer.concat([encode([0, 1, 'hello', []]), encode([2, 'world.step', [{ world: 'w' }]])])]);
  });

  it('rejects with the code of a refusal', async () => {
    const { tcp } = await listen(testContext(() => Promise.reject(new CallError('badMap', 'row 2: too short'))));
    const error = await (await connect(tcp)).call('hello').catch((error: unknown) => error);
    expect(error).toBeInstanceOf(MarchfieldError);
    expect(error).toMatchObject({ code: 'badMap', detail: 'row 2: too short', message: 'badMap: row 2: too short' });
  });

  it('takes a reply that would be too much as a request', async () => {
    const deep = JSON.parse(`${'['.repeat(2 * LIMITS.messageDepth)}${']'.repeat(2 * LIMITS.messageDepth)}`);
    const data = Buffer.alloc(8_000_000, 5);
    const client = await connect((await listen(testContext(() => ({ deep, data })))).tcp);
    const snapshot = await client.call('world.snapshot', { world: 'w' });
    expect(snapshot).toHaveProperty('deep', deep);
    expect(data.equals(snapshot.data)).toBe(true);
  });

  it('passes over messages that answer no call', async () => {
    const { stream } = recordingStream();
    const result = new Client(stream).call('hello');
    stream.push(Buffer.concat([encode([2, 'news', []]), encode([1, 99, null, 'stray']), encode([1, 1, null, 'mine'])]));
    expect(await result).toBe('mine');
  });
});

describe('the end of a connection', () => {
  const DISCONNECTED = { code: 'disconnected' };

  async function withPendingCall() {
    const { call, held } = holdCalls();
    const { listeners, socket } = await listen(testContext(call));
    const client = await connect({ socket });
    return { listeners, client, held, pending: client.call('hello') };
  }

  it('by close waits for the calls already made, and allows no more', async () => {
    const { client, held, pending } = await withPendingCall();
    const closed = client.close();
    await expect(client.call('hello')).rejects.toMatchObject(DISCONNECTED);
    (await held.first(1))[0].resolve('answered');
    expect(await pending).toBe('answered');
    await closed;
  });

  it('by destroy rejects them', async () => {
    const { client, pending } = await withPendingCall();
    client.destroy();
    await expect(pending).rejects.toMatchObject(DISCONNECTED);
  });

  it('by the server rejects them, and every later one', async () => {
    const { listeners, client, held, pending } = await withPendingCall();
    await held.first(1);
    await Promise.all([listeners.close(0), expect(pending).rejects.toMatchObject(DISCONNECTED), client.closed]);
    await expect(client.call('hello')).rejects.toMatchObject(DISCONNECTED);
    expect(() => client.notify('hello')).toThrow(MarchfieldError);
  });

  it('is explained where nothing listens', async () => {
    const socket = join(temporaryFolder(), 'absent.sock');
    await expect(connect({ socket })).rejects.toThrow(`disconnected: cannot connect to ${socket}: ENOENT`);
  });

  it('is explained where the port speaks HTTP', async () => {
    const client = await connect((await listen(testContext())).http);
    await expect(client.call('hello')).rejects.toThrow('HTTP port');
  });
});
