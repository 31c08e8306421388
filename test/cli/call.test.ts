import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished } from 'vitest';
import { targetOf } from '../../src/cli/call/target.js';
import { selfSigned } from '../support/certificate.js';
import { Marchfield, runCommand, temporaryFolder } from '../support/process.js';

async function serve(flags = [], environment = {}) {
  const socket = join(temporaryFolder(), 's');
  const listeners = ['--socket', socket, '--tcp', '127.0.0.1:0', '--http', '127.0.0.1:0', '--workers', '0'];
  const { tcp, http } = await new Marchfield(['serve', ...listeners, ...flags], environment).ready();
  return {
    socket: ['--socket', socket],
    tcp: ['--tcp', `127.0.0.1:${tcp.port}`],
    http: ['--http', `127.0.0.1:${http.port}`],
  };
}

const call = (address, args, environment?, input?) => runCommand(['call', ...address, ...args], environment, input);
const failure = (status, text) => ({ status, stdout: '', stderr: expect.stringContaining(text) });

function fileWith(content) {
  const path = join(temporaryFolder(), 'file');
  writeFileSync(path, content);
  return path;
}

describe('marchfield call', () => {
  it('calls over each transport, with params from each source, and follows a stream', async () => {
    const { socket, tcp, http } = await serve();
    const asPowerShellSaves = Buffer.from('\uFEFF{"world": "w", "map": "m"}\r\n', 'utf16le');
    await call(socket, ['map.load', '-'], {}, '\uFEFF{"name": "m", "rows": ["..."]}');
    expect(await call(http, ['world.create', `@${fileWith(asPowerShellSaves)}`])).toEqual({
      status: 0,
      stdout: '{"world":"w","tick":0}\n',
      stderr: '',
    });
    const [overTcp, overHttp, refused, refusedOverHttp, partly] = await Promise.all([
      ...[tcp, http].map((address) => call(address, ['fields.get', '{"world": "w", "to": [0.5, 0.5]}'])),
      call([], ['world.step', '{"world": "x"}'], { MARCHFIELD_SOCKET: socket[1] }),
      call(http, ['no/such']),
      call(tcp, ['agents.spawn', '{"world": "w", "agents": [{"id": 1, "at": [1, 0.5]}, {"id": 2, "at": [9, 9]}]}']),
    ]);
    expect([...new Int8Array(Buffer.from(JSON.parse(overTcp.stdout).flow, 'base64')).slice(2)]).toEqual([
      -127, 0, -127, 0,
    ]);
    expect(overHttp).toEqual(overTcp);
    expect(refused).toEqual(failure(2, 'error: unknownWorld: there is no world "x"\n'));
    expect(refusedOverHttp).toEqual(failure(2, 'unknownMethod'));
    expect(partly).toMatchObject({
      status: 4,
      stdout: expect.stringContaining('"index":1'),
      stderr: expect.stringContaining('item 1: offMap'),
    });

    const follower = new Marchfield(['call', ...socket, 'subscribe', '{"world": "w", "format": "plain"}']);
    const lines = [];
    for await (const line of createInterface(follower.child.stdout))
      if (lines.push(JSON.parse(line)) === 2) void call(socket, ['world.destroy', '{"world": "w"}']);
    expect(lines).toMatchObject([{ push: true }, { entered: [{ id: 1 }] }, { ended: 'worldDestroyed' }]);
    expect(await follower.exited).toBe(0);
  });

  it('shows a token, over TLS', async () => {
    const { cert, key } = selfSigned();
    const environment = { MARCHFIELD_TOKEN: 'sesame' };
    const trust = ['--tls-ca', fileWith(cert)];
    const { tcp, http } = await serve(['--tls-cert', trust[1], '--tls-key', fileWith(key)], environment);
    const outcomes = await Promise.all([
      call([...tcp, ...trust], ['world.list'], environment),
      call(['--http', `https://${http[1]}`, ...trust, '--token-file', fileWith('sesame\n')], ['world.list'], {
        MARCHFIELD_TOKEN: 'other',
      }),
      call([...http, ...trust], ['world.list']),
      call([...tcp, '--tls'], ['world.list'], environment),
      call(tcp, ['world.list'], environment),
    ]);
    const listed = { status: 0, stdout: '{"worlds":[]}\n', stderr: '' };
    expect(outcomes).toEqual([
      listed,
      listed,
      failure(2, 'MARCHFIELD_TOKEN'),
      failure(3, '--tls-ca'),
      failure(3, '--tls'),
    ]);
  });

  it('says why no answer came', async () => {
    const folder = temporaryFolder();
    const silent = createServer((socket) => socket.resume()).listen(join(folder, 'silent'));
    onTestFinished(() => void silent.close());
    await once(silent, 'listening');
    const absent = ['--socket', join(folder, 'absent')];
    expect(
      await Promise.all([
        call(absent, ['hello']),
        call(['--socket', join(folder, 'silent'), '--timeout', '0.05'], ['hello']),
        call(absent, ['hello', '{world: 1}']),
        call(absent, ['hello', '[1]']),
      ]),
    ).toEqual([
      failure(3, 'Is the server running?'),
      failure(3, 'no reply within 0.05 s'),
      failure(1, 'not JSON'),
      failure(1, 'JSON object'),
    ]);
  });

  // Nothing is connected to here.
  it('takes the address from flags, and then from the environment', async () => {
    expect(await targetOf({}, {})).toMatchObject({ host: '127.0.0.1', port: 7481 });
    expect(await targetOf({ tcp: '[::1]:9' }, { MARCHFIELD_SOCKET: 's' })).toMatchObject({ host: '::1', port: 9 });
    expect(String((await targetOf({ tls: true }, { MARCHFIELD_HTTP: '9' })).url)).toBe('https://127.0.0.1:9/');
    expect(String((await targetOf({ http: 'http://localhost/zone' }, {})).url)).toBe('http://localhost/zone/');
    for (const [flags, message] of [
      [{ tcp: '1', http: '2' }, 'only one of'],
      [{ tcp: '' }, 'is empty'],
      [{ tcp: 'localhost' }, 'HOST:PORT'],
      [{ http: 'ftp://localhost' }, 'no HTTP address'],
      [{ http: 'http://localhost', tls: true }, 'TLS was asked for'],
      [{ socket: 's', tls: true }, 'has no TLS'],
    ])
      await expect(targetOf(flags, {})).rejects.toThrow(message);
  });
});
