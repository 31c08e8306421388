import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import Session from 'msgpack5rpc';
import { describe, expect, it } from 'vitest';
import { connect } from '../../src/client/index.js';
import { decode } from '../../src/protocol/codec.js';
import { Peer, request } from '../server/harness.js';
import { BIN, Marchfield, ROOT, temporaryFolder } from '../support/process.js';

const ROWS = ['........', '.######.', '........'];
const INLINE = ['--workers', '0'];

async function serveOnSocket(flags = INLINE, socket = join(temporaryFolder(), 'test.sock')) {
  const server = new Marchfield(['serve', '--socket', socket, ...flags]);
  return { server, socket, addresses: await server.ready() };
}

async function stdoutOf(args: string[]): Promise<string> {
  const command = new Marchfield(args);
  const text = Buffer.concat(await command.child.stdout.toArray()).toString();
  expect(await command.exited).toBe(0);
  return text;
}

describe('the command', () => {
  it("prints the package's version, and help for serve", async () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const [printed, help] = await Promise.all([stdoutOf(['--version']), stdoutOf(['serve', '--help'])]);
    expect(printed).toBe(`${version}\n`);
    expect(help).toMatch(/--socket <path>.*MARCHFIELD_LOG_LEVEL/s);
  });

  it('gives one line and a failing status for a wrong setting', async () => {
    const server = new Marchfield(['serve', '--stdio'], { MARCHFIELD_WORKERS: 'many' });
    expect(await server.exited).toBe(1);
    expect(server.stderr).toMatch(/^error: MARCHFIELD_WORKERS: expected number.*\n$/);
  });

  it('does not start if a startup call fails', async () => {
    const config = join(temporaryFolder(), 'server.json');
    const startup = [{ method: 'world.create', params: { world: 'w', map: 'absent' } }];
    writeFileSync(config, JSON.stringify({ tcp: '0', workers: 1, logLevel: 'warn', startup }));
    const server = new Marchfield(['serve', '--config', config]);
    expect(await server.exited).toBe(1);
    expect(server.stderr).toMatch(/^error: startup\[0] \(world\.create\) failed: unknownMap: .*absent.*\n$/);
  });
});

describe('a server on a socket', () => {
  it('takes an agent from a map to its goal for a client that we did not write', async () => {
    const { socket: path } = await serveOnSocket(['--workers', '1']);
    const [session, socket] = [new Session(), createConnection({ path })];
    session.attach(socket, socket);
    const call = (method: string, params: object): Promise<unknown> =>
      new Promise((resolve, reject) => {
        session.request(method, [params], (error: unknown, result: unknown) =>
          error ? reject(error) : resolve(result),
        );
      });
    const world = 'w';
    await call('map.load', { name: 'yard', rows: ROWS });
    await call('world.create', { world, map: 'yard' });
    await call('agents.spawn', { world, agents: [{ id: 7, at: [0.5, 0.5] }] });
    await call('orders.submit', { world, orders: [{ type: 'move', agents: [7], to: [7.5, 2.5] }] });
    expect(await call('world.step', { world, ticks: 200 })).toMatchObject({
      events: [{ type: 'done', agent: 7, outcome: 'arrived' }],
    });
    await expect(call('world.step', { world: 'other' })).rejects.toMatch(/^unknownWorld: /);
    socket.destroy();
  });

  it.each(['SIGTERM', 'SIGINT'] as const)('answers the call in flight at %s, and ends cleanly', async (signal) => {
    const { server, socket, addresses } = await serveOnSocket(['--workers', '1']);
    expect(addresses).toEqual({ socket });
    const client = await connect({ socket });
    const loaded = client.call('map.load', { name: 'plain', rows: Array(256).fill('.'.repeat(256)) });
    await client.call('hello'); // It overtakes the load, which is on a thread of its own.
    server.child.kill(signal);
    expect((await loaded).area).toBe(256 * 256);
    expect(await server.exited).toBe(0);
    expect(existsSync(socket)).toBe(false);
  });

  it('keeps its socket from a second server while it lives, and not after it is killed', async () => {
    const { server, socket } = await serveOnSocket();
    const second = new Marchfield(['serve', '--socket', socket, '--log-level', 'warn', ...INLINE]);
    expect(await second.exited).toBe(1);
    expect(second.stderr).toBe(`error: cannot listen on the socket ${socket}: another server is listening there\n`);
    server.child.kill('SIGKILL');
    await server.exited;
    expect(existsSync(socket)).toBe(true);
    await serveOnSocket(INLINE, socket);
    expect(await (await connect({ socket })).call('world.list')).toEqual({ worlds: [] });
  });
});

describe('a server on stdio', () => {
  const load = request(1, 'map.load', { name: 'yard', rows: ROWS });

  it('writes its pending replies when stdin ends, logs only to stderr, and exits with 0', async () => {
    const server = new Marchfield(['serve', '--stdio', '--workers', '1', '--log-level', 'trace']);
    const stdout = server.child.stdout.toArray();
    server.child.stdin.end(load);
    expect(decode(Buffer.concat(await stdout))).toMatchObject([1, 1, null, { name: 'yard' }]);
    expect(await server.exited).toBe(0);
    const lines = server.stderr.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line).msg)).toEqual(expect.arrayContaining(['ready', 'stopped']));
  });

  it('reads from a file and writes to one', () => {
    const [calls, replies] = ['calls', 'replies'].map((name) => join(temporaryFolder(), name));
    writeFileSync(calls, load);
    const files = [openSync(calls, 'r'), openSync(replies, 'w')];
    const { status } = spawnSync(process.execPath, [BIN, 'serve', '--stdio', ...INLINE], {
      stdio: [...files, 'ignore'],
      timeout: 30_000,
    });
    files.forEach(closeSync);
    expect(status).toBe(0);
    expect(decode(readFileSync(replies))).toMatchObject([1, 1, null, { name: 'yard' }]);
  });

  it('exits with 1 after bytes that are not a call', async () => {
    const server = new Marchfield(['serve', '--stdio', ...INLINE]);
    const peer = new Peer(server.child.stdout, server.child.stdin);
    peer.output.write(Buffer.concat([request(1), Buffer.from('hello there\n')]));
    expect(await peer.ended).toMatchObject([[1, 1, null, { protocol: 1 }]]);
    expect(await server.exited).toBe(1);
  });

  it('stops when nobody is left to read its replies', async () => {
    const server = new Marchfield(['serve', '--stdio', ...INLINE]);
    await once(server.child.stdout.destroy(), 'close');
    server.child.stdin.write(request(1));
    expect(await server.exited).toBe(0);
  });
});
