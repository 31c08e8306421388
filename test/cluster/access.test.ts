// Joining a NATS that asks who is calling.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nkeys } from '@nats-io/transport-node';
import { describe, expect, it } from 'vitest';
import { selfSigned } from '../support/certificate.js';
import { describeCluster, Nats, startNode } from '../support/cluster/cluster.js';
import { startEngine } from '../support/engine.js';
import { openRows } from '../support/oracle.js';
import { Marchfield, temporaryFolder } from '../support/process.js';

function saved(text) {
  const file = join(temporaryFolder(), 'secret');
  writeFileSync(file, text);
  return file;
}

async function expectJoins(url, flags = []) {
  const node = await startNode(url, 'a', flags);
  await node.call('map.load', { name: 'yard', rows: openRows(8, 8) });
  await node.call('world.create', { world: 'zone', map: 'yard' });
  expect((await node.call('cluster.status')).worlds).toMatchObject([{ world: 'zone', state: 'served' }]);
  return node.process;
}

async function refusal(...flags) {
  const server = new Marchfield(['serve', '--tcp', '0', '--workers', '0', ...flags]);
  expect(await server.exited).toBe(1);
  return server.stderr;
}

function token(signer, subject, nats) {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const claims = { iss: signer.getPublicKey(), sub: subject.getPublicKey(), iat: 1, nats: { ...nats, version: 2 } };
  const signed = `${part({ typ: 'JWT', alg: 'ed25519-nkey' })}.${part(claims)}`;
  return `${signed}.${Buffer.from(signer.sign(Buffer.from(signed))).toString('base64url')}`;
}

describeCluster('a guarded NATS', () => {
  it.each([
    ['a password', 'user: game, password: "p@ss/word"', 'game:p%40ss%2Fword', 'game:mistaken'],
    ['a token', 'token: "sesame"', 'sesame', 'mistaken'],
  ])('takes %s, which is never logged', async (_, rule, right, wrong) => {
    const { port } = await new Nats(`authorization { ${rule} }`).start();
    const joined = await expectJoins(`nats://${right}@127.0.0.1:${port}`);
    const refused = await refusal('--nats', `nats://${wrong}@127.0.0.1:${port}`);
    expect(refused).toMatch(/cannot connect to NATS at 127\.0\.0\.1:\d+: Authorization/);
    expect(joined.stderr + refused).not.toMatch(/word|sesame|mistaken/);
  });

  it('takes a credentials file', async () => {
    const [operator, system, account, user] = ['Operator', 'Account', 'Account', 'User'].map((kind) =>
      nkeys[`create${kind}`](),
    );
    const open = { subs: -1, data: -1, payload: -1 };
    const limits = { ...open, conn: -1, imports: -1, exports: -1, wildcards: true };
    const storing = { ...limits, disk_storage: -1, mem_storage: -1, streams: -1, consumer: -1 };
    const nats = await new Nats(`
      operator: "${token(operator, operator, { type: 'operator' })}"
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload {
        ${system.getPublicKey()}: "${token(operator, system, { type: 'account', limits })}"
        ${account.getPublicKey()}: "${token(operator, account, { type: 'account', limits: storing })}"
      }`).start();
    const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n`;
    const creds =
      block('NATS USER JWT', token(account, user, { type: 'user', ...open })) +
      block('USER NKEY SEED', Buffer.from(user.getSeed()));
    await expectJoins(nats.url, ['--nats-creds', saved(creds)]);
    expect(await refusal('--nats', nats.url)).toMatch(/Authorization/);
  });

  it('is reached over TLS, with a certificate on each side', async () => {
    const [own, ours] = [selfSigned(), selfSigned()].map(({ cert, key }) => ({ cert: saved(cert), key: saved(key) }));
    const { port } = await new Nats(
      `tls { cert_file: "${own.cert}", key_file: "${own.key}", ca_file: "${ours.cert}", verify: true }`,
    ).start();
    const url = `tls://127.0.0.1:${port}`;
    const identity = ['--nats-cert', ours.cert, '--nats-key', ours.key];
    await expectJoins(url, ['--nats-ca', own.cert, ...identity]);
    expect(await refusal('--nats', url, ...identity)).toMatch(/cannot connect to NATS.*self.signed/);
    expect(await refusal('--nats', url, '--nats-ca', own.cert)).toMatch(/cannot connect to NATS/);
  });

  it('is not spoken to in the clear when TLS was asked for', async () => {
    const { port } = await new Nats().start();
    expect(await refusal('--nats', `tls://127.0.0.1:${port}`)).toMatch(/cannot connect to NATS.*tls/i);
  });
});

describe('without NATS', () => {
  it.each([
    [['--nats', 'nats://127.0.0.1:1', '--data', 'anywhere'], 'data cannot be set with nats'],
    [['--nats', 'game:hidden@somewhere'], 'expected nats://HOST:PORT'],
  ])('refuses %j before it connects', async (flags, cause) => {
    const message = await refusal(...flags);
    expect(message).toContain(cause);
    expect(message).not.toContain('hidden');
  });

  it('says that the calls of a cluster need one', async () => {
    const engine = await startEngine();
    await engine.call('map.load', { name: 'yard', rows: openRows(8, 8) });
    await engine.call('world.create', { world: 'zone', map: 'yard' });
    for (const [method, params] of [
      ['cluster.status', {}],
      ['world.migrate', { world: 'zone' }],
      ['subscribe', { world: 'zone', subject: 'all' }],
    ])
      await expect(engine.call(method, params)).rejects.toThrow(/^badState: .*--nats/);
  });
});
