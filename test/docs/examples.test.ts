import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../src/client/connect.js';
import { need, needCsharp, needPython, PYTHON_ENV, works } from '../clients/programs.js';
import { CuttingProxy } from '../clients/proxy.js';
import { Marchfield, ROOT } from '../support/process.js';

const EXAMPLES = join(ROOT, 'docs/examples');
const GOPATH = '/usr/share/gocode';
const TOKEN = 'for-the-examples';
const env = { ...process.env, MARCHFIELD_TOKEN: TOKEN, no_proxy: '*' };
/** Compiling for the first time is most of it. */
const LONGEST = { timeout: 240_000 };

const REALTIME = {
  Node: () => [process.execPath, 'realtime.mjs'],
  Python: (context) => [needPython(context), 'realtime.py'],
  'C#': (context) => needCsharp(context).then(({ dotnet, example }) => [dotnet, example]),
};

async function serve() {
  const listeners = ['--tcp', '127.0.0.1:0', '--http', '127.0.0.1:0'];
  const { tcp, http } = await new Marchfield(['serve', ...listeners, '--workers', '0'], {
    MARCHFIELD_TOKEN: TOKEN,
  }).ready();
  const client = await connect({ port: tcp.port, token: TOKEN });
  onTestFinished(() => client.destroy());
  const expectNothingLeft = async () => expect(await client.call('map.list')).toEqual({ maps: [] });
  return { port: tcp.port, tcp: `127.0.0.1:${tcp.port}`, url: `http://127.0.0.1:${http.port}`, expectNothingLeft };
}

async function linesOf(command, args, options = {}) {
  return (await promisify(execFile)(command, args, { cwd: EXAMPLES, env, ...options })).stdout.trim().split('\n');
}

function startNode(...args) {
  const child = spawn(process.execPath, args, { cwd: EXAMPLES, env });
  const exited = once(child, 'close');
  let printed = '';
  for (const output of [child.stdout, child.stderr]) output.on('data', (chunk) => (printed += chunk));
  onTestFinished(() => void child.kill('SIGKILL'));
  return {
    lines: () => printed.trim().split('\n'),
    until: (text) => vi.waitFor(() => expect(printed).toContain(text), 30_000),
    stop: () => child.kill('SIGTERM') && exited,
  };
}

describe('the examples', () => {
  it.for(Object.keys(REALTIME))('the realtime loop in %s, with a cut', LONGEST, async (language, context) => {
    const [command, file] = await REALTIME[language](context);
    const server = await serve();
    const proxy = await CuttingProxy.open();
    proxy.target = server.port;
    // Among the frames: the replies before them are far shorter.
    proxy.armed = { to: 'client', afterBytes: 8000 };
    const lines = await linesOf(command, [file, `127.0.0.1:${proxy.port}`], { env: { ...env, ...PYTHON_ENV } });
    expect(lines).toEqual(['agent 1 arrived in cell 7, 0', 'agent 1 arrived in cell 0, 0']);
    expect(proxy.connections).toBe(2);
    await server.expectNothingLeft();
  });

  it('Go', LONGEST, async (context) => {
    need(
      context,
      works('go', 'version') && existsSync(`${GOPATH}/src/github.com/ugorji/go/codec`),
      "Go with Debian's codec",
    );
    const server = await serve();
    // The tag leaves out generated code that is only for speed, and is slow to compile.
    const options = { cwd: join(EXAMPLES, 'go'), env: { ...env, GO111MODULE: 'off', GOPATH, CGO_ENABLED: '0' } };
    expect(await linesOf('go', ['run', '-tags', 'codec.notfastpath', '.', server.tcp], options)).toEqual([
      'path complete: [[0.5 0.5] [4 2] [5 2] [7.5 0.5]]',
      'agent 1 arrived',
      'refused with unknownWorld: there is no world "nowhere"',
    ]);
    await server.expectNothingLeft();
  });

  it('curl', async (context) => {
    need(context, works('curl', '--fail-with-body', '--version') && works('jq', '--version'), 'curl 7.76 with jq');
    const server = await serve();
    expect(await linesOf('sh', ['walk.sh', server.url])).toEqual([
      'path complete: [[0.5,0.5],[4,2],[5,2],[7.5,0.5]]',
      'agent 1 arrived',
    ]);
    await server.expectNothingLeft();
    await expect(linesOf('sh', ['walk.sh', server.url], { env: { ...env, MARCHFIELD_TOKEN: '' } })).rejects.toThrow(
      'unauthorized',
    );
  });

  it('Colyseus', async () => {
    const server = await serve();
    const rooms = startNode('colyseus/server.mjs', String(server.port), '0');
    await rooms.until('listening on');
    const [url] = /ws:\S+/.exec(rooms.lines().join(' '));

    const stayer = startNode('colyseus/player.mjs', url, '4,5');
    await stayer.until('my move');
    const walker = startNode('colyseus/player.mjs', url, '20,8');
    await Promise.all([walker.until('my move'), stayer.until('out of view')]);
    expect(stayer.lines()).toEqual([
      'I am agent 1',
      'my move: arrived',
      'agent 2 is in view',
      'agent 2 is out of view',
    ]);
    expect(walker.lines()).toEqual([
      'I am agent 2',
      'agent 1 is in view',
      'agent 1 is out of view',
      'my move: arrived',
    ]);

    const muddled = startNode('colyseus/player.mjs', url, '7');
    await Promise.all([muddled.until('refused with badParams: orders[0].to'), stayer.until('agent 3 is in view')]);
    await muddled.stop();
    await stayer.until('agent 3 is out of view');
    await rooms.stop();
    expect(rooms.lines()).toEqual([`listening on ${url}`]);
    await server.expectNothingLeft();
  });
});
