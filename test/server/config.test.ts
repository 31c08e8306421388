import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CallError } from '../../src/core/errors.js';
import { type Flags, loadConfig } from '../../src/server/config/config-sources.js';
import { runStartupCalls } from '../../src/server/config/startup.js';
import { temporaryFolder } from '../support/process.js';

function configFile(content: string | object): string {
  const path = join(temporaryFolder(), 'server.json');
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

function listenersOf(flags: Flags, environment: Record<string, string>): string[] {
  const config = loadConfig(flags, environment);
  return (['socket', 'tcp', 'http', 'stdio'] as const).filter((key) => config[key]);
}

describe('the sources of settings', () => {
  it('give a bare server two loopback ports and nothing to run', () => {
    const config = loadConfig({}, {});
    expect(config).toMatchObject({ http: { host: '127.0.0.1', port: 7480 }, tcp: { host: '127.0.0.1', port: 7481 } });
    expect([config.startup, config.demo, config.maps]).toEqual([[], undefined, undefined]);
  });

  it('rank flags over the environment, and that over the file', () => {
    const config = configFile({ workers: 1, logLevel: 'error', routeBudget: 7 });
    const environment = { MARCHFIELD_CONFIG: config, MARCHFIELD_WORKERS: '2', MARCHFIELD_LOG_LEVEL: 'warn' };
    expect(loadConfig({ workers: '0' }, environment)).toMatchObject({ workers: 0, logLevel: 'warn', routeBudget: 7 });
    expect(loadConfig({ config }, { MARCHFIELD_CONFIG: 'absent', MARCHFIELD_WORKERS: '' }).workers).toBe(1);
  });

  it('take the listeners from the highest source that names any', () => {
    const config = configFile({ socket: 'a.sock', http: '0' });
    expect(listenersOf({ config, workers: '1' }, { MARCHFIELD_STDIO: 'false' })).toEqual(['socket', 'http']);
    expect(listenersOf({ config }, { MARCHFIELD_TCP: '0' })).toEqual(['tcp']);
    expect(listenersOf({ config, stdio: true }, { MARCHFIELD_TCP: '0' })).toEqual(['stdio']);
  });

  it.each([
    ['localhost:80', 'localhost', 80],
    ['[::1]:0', '::1', 0],
    [':9000', '127.0.0.1', 9000],
    ['9000', '127.0.0.1', 9000],
  ])('read the address %s', (tcp, host, port) => {
    expect(loadConfig({ tcp }, {}).tcp).toEqual({ host, port });
  });

  it.each([
    [{ tcp: 'localhost' }, {}, /^--tcp: expected HOST:PORT.*"localhost"/],
    [{ http: 'localhost:70000' }, {}, /^--http: .*65535/],
    [{ workers: 'many' }, {}, /^--workers: expected number/],
    [{ logLevel: 'loud' }, {}, /^--log-level: .*"debug"/],
    [{}, { MARCHFIELD_WORKERS: '-1' }, /^MARCHFIELD_WORKERS: .*>=0/],
    [{}, { MARCHFIELD_STDIO: 'maybe' }, /^MARCHFIELD_STDIO: expected boolean/],
  ])('are named when wrong: %j %j', (flags, environment, error) => {
    expect(() => loadConfig(flags, environment)).toThrow(error);
  });
});

describe('the config file', () => {
  it('has paths relative to itself, where a flag has them relative to the working folder', () => {
    const config = configFile({ maps: 'maps', socket: './a.sock' });
    const folder = dirname(config);
    expect(loadConfig({ config }, {})).toMatchObject({ maps: join(folder, 'maps'), socket: join(folder, 'a.sock') });
    expect(loadConfig({ config, maps: 'here' }, {}).maps).toBe('here');
  });

  it('may begin with a byte order mark, and be named without .json', () => {
    const config = configFile('\uFEFF{"workers": 3}').replace(/\.json$/, '');
    expect(loadConfig({ config }, {}).workers).toBe(3);
  });

  it('is named when it is missing', () => {
    expect(() => loadConfig({ config: 'absent' }, {})).toThrow('config file absent: no such file or directory');
  });

  it.each([
    [{ wrokers: 2 }, /server\.json: top level: unknown key "wrokers"; the valid keys are "workers", .*"startup"/],
    [{ profiles: { tank: { sped: 1 } } }, /profiles\.tank: unknown key "sped"; the valid keys are "radius", "speed"/],
    [{ startup: [{ methd: 'hello' }] }, /startup\[0]: unknown key "methd"; the valid keys are "method", "params"$/],
    [{ startup: [{ method: 'map.lode' }] }, /startup\[0]\.method: unknown method "map\.lode"/],
    [{ workers: '2' }, /server\.json: workers: expected number/],
    [[], /server\.json: top level: expected object/],
  ])('names what is wrong in %j, even where a flag overrides it', (content, error) => {
    expect(() => loadConfig({ config: configFile(content), workers: '1' }, {})).toThrow(error);
  });

  it.each([
    ['a missing comma', '{\n"workers": 1\n"maps": "m"\n}', 2],
    ['a trailing comma', '{\r\n"workers": 1,\r\n}\r\n', 2],
    ['a bare word', '{\n"workers": 1,\n"stdio": yes,\n"maps": "m",\n"tcp": "0"\n}', 3],
    ['a comment', '// mine\n{\n}\n', 1],
    ['an open string', '{\n"maps": "m,\n"workers": 1\n}', 2],
    ['a missing brace', '{\n"workers": 1\n\n', 2],
  ])('names the line of %s', (_, text, line) => {
    expect(() => loadConfig({ config: configFile(text) }, {})).toThrow(
      new RegExp(`json: line ${line}: the JSON is broken$`),
    );
  });
});

describe('startup calls', () => {
  const calls = (['map.load', 'agents.spawn', 'hello'] as const).map((method) => ({ method, params: {} }));

  it.each([
    [() => Promise.reject(new CallError('unknownWorld', '"w"')), 'unknownWorld: "w"'],
    [() => ({ errors: [{ index: 4, error: 'offMap: far away' }] }), 'item 4: offMap: far away'],
  ])('stop at the first that fails or refuses an item', async (spawn, reason) => {
    const made: string[] = [];
    const call = (method: string): unknown =>
      method === 'map.list' ? { maps: [] } : made.push(method) === 2 ? spawn() : {};
    await expect(runStartupCalls({ call }, calls)).rejects.toThrow(`startup[1] (agents.spawn) failed: ${reason}`);
    expect(made).toEqual(['map.load', 'agents.spawn']);
  });
});
