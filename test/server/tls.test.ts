import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect as connectSecurely } from 'node:tls';
import { describe, expect, it, vi } from 'vitest';
import { connect } from '../../src/client/index.js';
import { selfSigned } from '../support/certificate.js';
import { temporaryFolder } from '../support/process.js';
import { ask, bearer, holdCalls, listenWith, Peer, request, testContext } from './harness.js';

function tlsFiles() {
  const [folder, { cert, key }] = [temporaryFolder(), selfSigned()];
  const files = { tlsCert: join(folder, 'cert.pem'), tlsKey: join(folder, 'key.pem') };
  writeFileSync(files.tlsCert, cert);
  writeFileSync(files.tlsKey, key);
  return { ca: cert, files };
}

describe('TLS', () => {
  it('serves both ports, with a token, and leaves the socket plain', async () => {
    const [{ ca, files }, context] = [tlsFiles(), testContext()];
    const { tcp, http, socket } = await listenWith(context, { ...files, token: 'secret' });
    for (const options of [{ ...tcp, token: 'secret', tls: { ca } }, { socket }]) {
      const client = await connect(options);
      expect(await client.call('world.list')).toMatchObject({ method: 'world.list' });
      await client.close();
    }
    expect((await ask(http, { ca, headers: bearer('secret') })).status).toBe(200);
    expect((await ask(http, { ca })).status).toBe(401);
    await vi.waitFor(() => expect(context.counters.connections).toEqual({ socket: 0, tcp: 0, http: 0, stdio: 0 }));
  });

  it('answers a client that has closed its half', async () => {
    const [{ ca, files }, { call, held }] = [tlsFiles(), holdCalls()];
    const socket = connectSecurely({ ...(await listenWith(testContext(call), files)).tcp, ca });
    const ended = new Peer(socket, socket).exchange(request(1));
    await Promise.all([held.first(1), once(socket, 'finish')]);
    setTimeout(() => held.items[0].resolve('late'), 20);
    expect(await ended).toEqual([[1, 1, null, 'late']]);
  });

  it('takes nothing from a plain client, and is refused by one that does not trust it', async () => {
    const context = testContext();
    const { tcp, http } = await listenWith(context, tlsFiles().files);
    await expect(ask(http)).rejects.toThrow();
    expect(context.counters.refusals.tls).toBe(1);
    await expect(connect({ ...tcp, tls: true })).rejects.toThrow(/^disconnected: .*SELF_SIGNED/);
  });

  it('does not wait for a handshake for ever, nor at a stop', async () => {
    const hurried = await listenWith(testContext(undefined, { waitingSeconds: 0.05 }), tlsFiles().files);
    await (await Peer.connect(hurried.http)).ended;
    const context = testContext(undefined, { waitingSeconds: 600 });
    const { listeners, tcp, http } = await listenWith(context, tlsFiles().files);
    const peers = [await Peer.connect(tcp), await Peer.connect(http)];
    await vi.waitFor(() => expect(context.counters.connections).toMatchObject({ tcp: 1, http: 1 }));
    await Promise.all([listeners.close(600_000), ...peers.map(({ ended }) => ended)]);
  });

  it('names what is wrong with its files', async () => {
    const { tlsCert, tlsKey } = tlsFiles().files;
    for (const [files, error] of [
      [{ tlsCert }, 'needs both'],
      [{ tlsCert, tlsKey: 'absent' }, 'cannot read the TLS key absent: no such file'],
      [{ tlsCert: tlsKey, tlsKey }, 'key.pem is not a PEM certificate'],
      [{ tlsCert, tlsKey: tlsCert }, 'cert.pem is not a PEM private key'],
      [{ tlsCert, tlsKey: tlsFiles().files.tlsKey }, 'does not belong to the certificate'],
    ])
      await expect(listenWith(testContext(), files)).rejects.toThrow(error);
  });
});
