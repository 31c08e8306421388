import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encode } from '../../src/protocol/codec.js';
import { serverConfig } from '../../src/server/config/config.js';
import { loadConfig } from '../../src/server/config/config-sources.js';
import { StartError } from '../../src/server/config/start-error.js';
import { arbitraryOf, runs, spoilt } from '../support/arbitrary-calls.js';
import { temporaryFolder } from '../support/process.js';
import { ask, listen, listenWith, Peer, request, testContext } from './harness.js';

/** The bytes, half of the time with a stretch replaced by others. */
function damaged(arbitrary) {
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(4), fc.uint8Array({ maxLength: 4 })), { freq: 2 });
  return fc.tuple(arbitrary, damage).map(([given, change]) => {
    const bytes = Buffer.from(given);
    if (change === null) return bytes;
    const at = change[0] % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), change[2], bytes.subarray(at + change[1])]);
  });
}

const params = fc.dictionary(fc.oneof(fc.string(), fc.constant('__proto__')), fc.jsonValue({ maxDepth: 3 }));

describe('a result or a named error', { timeout: process.env.MARCHFIELD_SOAK ? 600_000 : 60_000 }, () => {
  it.each([
    ['application/json', JSON.stringify],
    ['application/msgpack', encode],
  ])('comes of any body in %s', async (type, write) => {
    const context = testContext(() => ({}));
    const { http } = await listen(context);
    const statuses = new Set();
    const property = fc.asyncProperty(damaged(params.map((value) => write(value))), async (body) => {
      const { status, text } = await ask(http, { headers: { 'content-type': type }, body });
      statuses.add(status);
      if (status !== 200) expect(text).toMatch(/badMessage: |badParams: |tooLarge: /);
    });
    await fc.assert(property, runs(100));
    expect([...statuses]).toEqual(expect.arrayContaining([200, 400]));
  });

  it.each([{}, { token: 'secret' }])('comes of any bytes on TCP with %j', async (access) => {
    const calls = [];
    const context = testContext((method) => calls.push(method), {});
    const { tcp } = await listenWith(context, access);
    const call = fc.tuple(
      fc.nat(),
      fc.constantFrom('hello', 'world.step'),
      fc.oneof(params, fc.record({ token: fc.jsonValue() })),
    );
    const stream = fc.array(call, { maxLength: 4 }).map((all) => Buffer.concat(all.map((parts) => request(...parts))));
    const property = fc.asyncProperty(damaged(stream), async (bytes) => {
      for (const [, , error] of await (await Peer.connect(tcp)).exchange(bytes))
        expect(error ?? 'none').toMatch(/^(none$|badMessage|badParams|tooLarge|unauthorized)/);
    });
    await fc.assert(property, runs(100));
    expect(calls.length === 0).toBe('token' in access);
    expect(context.logged.filter(({ level }) => level >= 50)).toEqual([]);
  });

  it('comes of any config file, in one line that holds no token', () => {
    const config = join(temporaryFolder(), 'server.json');
    const words = { token: ['secret-1'], readToken: ['secret-2'], tcp: ['0'], http: ['[::1]:80'], method: ['hello'] };
    const valid = arbitraryOf(serverConfig, { world: 'w', dimensions: 2, side: 8, words });
    const outcomes = new Set();
    const text = fc.oneof(valid, spoilt(valid)).map((value) => JSON.stringify(value, null, 1) ?? '');
    const property = fc.property(damaged(text), (bytes) => {
      writeFileSync(config, bytes);
      try {
        outcomes.add(typeof loadConfig({ config }, {}));
      } catch (error) {
        outcomes.add('error');
        expect(error).toBeInstanceOf(StartError);
        expect(error.message).not.toMatch(/\n|secret-\d/);
      }
    });
    fc.assert(property, runs(300));
    expect(outcomes.size).toBe(2);
  });
});
