// Every client plays clients/scenario.json against a real server, and reads the vectors of clients/vectors.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { selfSigned } from '../support/certificate.js';
import { ROOT, temporaryFolder } from '../support/process.js';
import { CLIENTS, startRunner } from './runners.js';
import { openStage, TOKEN } from './stage.js';

const read = (name) => JSON.parse(readFileSync(join(ROOT, 'clients', name), 'utf8'));
const SCENARIO = read('scenario.json');
const VECTORS = ['packed', 'compact'].flatMap((format) => read(`vectors/${format}-frames.json`));
/** A runner's first use may have to compile it. */
const LONGEST = { timeout: 180_000 };

/** The steps that are the test's own. All others go to the runner. */
function stageSteps(stage) {
  let down: Promise<void>;
  return {
    /** After so many more bytes to the client or to the server. With `kills`, the server dies at that moment. */
    cut({ to, afterBytes, kills }) {
      expect(stage.proxy.armed, 'the cut before did not happen').toBeUndefined();
      down = new Promise((resolve) => {
        stage.proxy.armed = { to, afterBytes, onCut: () => kills && resolve(stage.kill()) };
      });
    },
    down: () => down,
    start: ({ token }) => stage.start(token),
  };
}

/** The mirror has every agent of the world, each no further than `within` from where it is. */
async function expectShown(stage, shown, { world, within }) {
  const { agents } = await (await stage.direct()).agents.get({ world, detail: true });
  const labels = ({ id, team, tier }) => [id, team, tier];
  expect(shown.map(labels)).toEqual(agents.map(labels));
  for (const [index, { at }] of agents.entries())
    expect(Math.hypot(...at.map((part, axis) => part - shown[index].at[axis]))).toBeLessThanOrEqual(within);
}

describe.for(CLIENTS)('the %s client', (client) => {
  it.for(SCENARIO)('plays $name', LONGEST, async ({ isDurable, steps }, context) => {
    const play = await startRunner(client, context);
    const stage = await openStage({ isDurable });
    const own = stageSteps(stage);
    for (const [index, { about: _, expect: expected = {}, shows, ...step }] of steps.entries()) {
      const address = step.do === 'connect' && { port: stage.proxy.port, token: TOKEN };
      const seen = (await (own[step.do] ?? play)({ ...address, ...step })) || {};
      const where = `step ${index}: ${JSON.stringify(step)} gave ${JSON.stringify(seen)}`;
      const errorsIn = (outcome) => [outcome, ...(outcome.replies ?? [])].map(({ error }) => error);
      expect(seen, where).toMatchObject(expected);
      expect(errorsIn(seen), where).toEqual(errorsIn(expected));
      if (shows) await expectShown(stage, seen.agents, shows);
    }
    expect(stage.proxy.armed, 'the last cut did not happen').toBeUndefined();
  });

  it('reads the vectors', LONGEST, async (context) => {
    const play = await startRunner(client, context);
    // JSON has no negative zero to hold it to.
    const plain = (value) => JSON.parse(JSON.stringify(value));
    for (const { name, frames } of VECTORS) {
      const { views } = await play({ do: 'mirror', messages: frames.map(({ message }) => message) });
      expect(plain(views), name).toEqual(frames.map(({ tick, view, fog = null }) => ({ tick, agents: view, fog })));
      for (const { message, agents = '' } of frames) expect(message).toContain(agents);
    }
  });

  it('connects by a Unix socket and by TLS, and only to a server that it trusts', LONGEST, async (context) => {
    const play = await startRunner(client, context);
    const [socket, certFile, keyFile] = ['s', 'cert', 'key'].map((name) => join(temporaryFolder(), name));
    const { cert, key } = selfSigned();
    writeFileSync(certFile, cert);
    writeFileSync(keyFile, key);
    const { proxy } = await openStage({ flags: ['--socket', socket, '--tls-cert', certFile, '--tls-key', keyFile] });
    const tcp = { do: 'connect', port: proxy.port, token: TOKEN, reconnectSeconds: 50 };
    const listsMaps = async () =>
      expect(await play({ do: 'call', calls: [['map.list', {}]] })).toEqual({ replies: [{ maps: [] }] });

    expect(await play({ do: 'connect', socket: `${socket}.none` })).toEqual({ error: 'disconnected' });
    expect(await play({ do: 'connect', socket, token: TOKEN })).toEqual({});
    await listsMaps();
    await play({ do: 'close' });
    expect(await play({ ...tcp, ca: selfSigned().cert })).toEqual({ error: 'disconnected' });
    expect(await play({ ...tcp, ca: cert })).toEqual({});
    proxy.cutNow();
    await listsMaps();
  });

  it('makes each change once and reports each event once, wherever a cut falls', LONGEST, async (context) => {
    const play = await startRunner(client, context);
    const { proxy } = await openStage();
    const world = 'w';
    const call = async (...calls) => (await play({ do: 'call', calls })).replies;
    await play({ do: 'connect', port: proxy.port, token: TOKEN, reconnectSeconds: 50 });
    await call(
      ['map.load', { name: 'm', rows: ['.'.repeat(40)] }],
      ['world.create', { world, map: 'm' }],
      ['agents.spawn', { world, agents: [{ id: 1, at: [0.5, 0.5] }] }],
    );
    await play({ do: 'frames', stream: 's', params: { world, format: 'compact' } });
    let rounds = 0;
    /** Each order cancels the one before, which is an event. */
    async function round() {
      const tick = ++rounds;
      const replies = await call(
        ['orders.submit', { world, orders: [{ type: 'move', agents: [1], to: [39.5, 0.5] }] }],
        ['world.step', { world, collect: false }],
      );
      expect(replies).toMatchObject([{ ids: [tick] }, { tick }]);
      const events = tick === 1 ? [] : [{ seq: tick - 1, order: tick - 1, outcome: 'cancelled' }];
      expect(await play({ do: 'readFrames', stream: 's', tick })).toMatchObject({ tick, events, missed: 0 });
    }
    await round();
    const before = { ...proxy.bytes };
    await round();
    const sizes = Object.entries(before).map(([to, bytes]) => [to, proxy.bytes[to] - bytes]);
    for (const [to, size] of sizes) {
      for (let part = 0; part < 20; part++) {
        proxy.armed = { to, afterBytes: Math.floor((size * part) / 20) };
        await round();
        // A round's messages may be a few bytes shorter than those that were measured.
        if (proxy.armed) await round();
      }
    }
    expect(proxy.connections).toBe(41);

    // More than the server keeps one session's keys for, with the cut late among their replies.
    proxy.armed = { to: 'client', afterBytes: 100_000 };
    await play({ do: 'unsubscribe', stream: 's' });
    const ticks = (await call(...Array(6000).fill(['world.step', { world }]))).map(({ tick }) => tick - rounds);
    expect(ticks).toEqual(Array.from(ticks, (_, index) => index + 1));
    expect(proxy.connections).toBe(42);
  });
});
