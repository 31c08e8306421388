import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/client/index.js';
import { describeCluster } from '../support/cluster/cluster.js';
import { temporaryFolder } from '../support/process.js';

const COMMAND = fileURLToPath(new URL('../../dist/load/drive/main.js', import.meta.url));
const SMALL = ['--agents', '200', '--size', '64', '--workers', '1'];

/** `folder` stands in for the system's temporary one. */
function startLoad(...flags: string[]): { child: ChildProcessWithoutNullStreams; folder: string } {
  const folder = mkdtempSync(join(tmpdir(), 'mf-'));
  const child = spawn(process.execPath, [COMMAND, ...flags], { env: { ...process.env, TMPDIR: folder } });
  onTestFinished(() => {
    child.kill();
    rmSync(folder, { recursive: true });
  });
  return { child, folder };
}

function outcome(child: ChildProcessWithoutNullStreams): Promise<[number, string, string]> {
  return Promise.all([once(child, 'exit').then(([status]) => status), text(child.stdout), text(child.stderr)]);
}

it('runs every scenario against the real server, and leaves no file behind', async () => {
  const { child, folder } = startLoad('--seconds', '0.2', ...SMALL);
  const [status, output, errors] = await outcome(child);
  expect({ status, errors }).toEqual({ status: 0, errors: '' });
  for (const name of ['squad orders', 'path batches', 'one order at a time', 'pipelined orders', 'the same bytes']) {
    expect(output).toMatch(new RegExp(`${name}( +[\\d,.]+){7} +\\d+%`));
  }
  expect(output).toMatch(/over bare echo: \d+\.\d\d/);
  expect(readdirSync(folder)).toEqual([]);
});

it.each([
  ['journal', /--sync always( +[\d,]+ +\d+\.\d\d){3}/],
  ['stalls', /agents\.transfer +200( +[\d,]+){2}/],
  ['soak', /[1-9][\d,]* orders of an agent ended, each once/],
  ['stalls --way json', /agents\.transfer +200( +[\d,]+){2}/],
])('runs %s', async (run, report) => {
  const [status, output, errors] = await outcome(
    startLoad(...run.split(' '), '--seconds', run === 'soak' ? '2' : '0.1', ...SMALL).child,
  );
  expect({ status, errors }).toEqual({ status: 0, errors: '' });
  expect(output).toMatch(report);
});

const RTS_EVENTS = ['moves in formation', 'shots', 'deaths', 'reinforcements', 'words of fog changed', 'breaches'];
const MMO_EVENTS = ['attacks', 'deaths', 'falls', 'flights', 'houses placed', 'kilobytes of frames'];

it.each([
  ['rts', ['--agents', '600', '--size', '96'], [...RTS_EVENTS, 'buildings', 'attacks chosen by influence']],
  ['mmo', ['--agents', '1500', '--size', '256'], [...MMO_EVENTS, 'spells cast', 'spells out of sight']],
])('plays a short %s, whose recording replays', { timeout: 180_000 }, async (game, flags, events) => {
  const out = temporaryFolder();
  const [status, output, errors] = await outcome(startLoad(game, '--seconds', '12', '--out', out, ...flags).child);
  expect({ status, errors }).toEqual({ status: 0, errors: '' });
  for (const event of events) expect(output).toMatch(new RegExp(`^${event} +[1-9]`, 'm'));
  for (const line of [
    /^Replaced.*yes$/m,
    /near +[\d,]+ +[1-9]/,
    /movement( +[\d.]+){4}/,
    /([1-9]\d*) of \1 hashes match/,
  ])
    expect(output).toMatch(line);
  const page = readFileSync(join(out, `${game}.html`), 'utf8');
  expect(page).toContain('<polyline');
  expect(page + output).not.toMatch(/NaN|undefined|corrected for/);
});

describeCluster('the load of a cluster', () => {
  it('is measured through migrations and kills', async () => {
    const [status, output, errors] = await outcome(startLoad('cluster', '--seconds', '0.1', ...SMALL).child);
    expect({ status, errors }).toEqual({ status: 0, errors: '' });
    expect(output).toMatch(/NATS request +[\d,]+ +\d+\.\d\d/);
    expect(output).toMatch(/kills of the owner( +\d+\.\d\d){3}/);
  });
});

it('stops its servers and removes its files when interrupted', async () => {
  const { child, folder } = startLoad('--seconds', '30', ...SMALL);
  await once(child.stdout, 'data');
  const [sandbox] = readdirSync(folder);
  const watchers = await Promise.all(
    ['1.sock', 'echo.sock'].map((name) => connect({ socket: join(folder, sandbox, name) })),
  );
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  await Promise.all(watchers.map((watcher) => watcher.closed));
  expect(readdirSync(folder)).toEqual([]);
});

it('answers a wrong flag with what it takes', async () => {
  const [status, , errors] = await outcome(startLoad('--seconds', 'long').child);
  expect(status).toBe(1);
  expect(errors).toContain('a number from 0.01 to 86400');
});
