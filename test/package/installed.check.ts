// Installs the package into empty projects, as a user would. It needs the registry and takes minutes: `npm run test:package`.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { programIn } from '../support/pages.js';
import { ROOT } from '../support/process.js';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
/** `npm run` describes this project in variables, and puts its tools on the path. A user's shell has neither. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_package|npm_config_local|MARCHFIELD)_/.test(name)),
  ),
  PATH: process.env.PATH.replaceAll(join(ROOT, 'node_modules/.bin'), join(ROOT, 'no-tools')),
  NODE_PATH: undefined,
};

async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

async function packed(folder: string): Promise<string> {
  const name = (await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder)).trim().split('\n').at(-1);
  return join(folder, name);
}

/** A repository of its own, so that what is not yet committed is tried too. */
async function committed(folder: string): Promise<string> {
  const repository = join(folder, 'repository');
  const files = (await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split('\0');
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  const settings = ['user.name=test', 'user.email=test@localhost', 'commit.gpgsign=false'].flatMap((text) => [
    '-c',
    text,
  ]);
  for (const args of [['init'], ['add', '.'], ['commit', '--no-verify', '-m', 'All']])
    await run(repository, 'git', ...settings, ...args);
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ['npm pack', packed],
  ['a git URL', committed],
])('the package, installed from %s', (_, source) => {
  let folder: string;
  let project: string;
  const marchfield = (...args: string[]) => run(project, join(project, 'node_modules/.bin/marchfield'), ...args);
  const node = (code: string) => run(project, process.execPath, '--input-type=module', '--eval', code);

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'marchfield-'));
    project = join(folder, 'a game');
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), JSON.stringify({ name: 'game', private: true, type: 'module' }));
    await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', await source(folder));
  });

  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('brings no benchmark peer, tool or test', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    const names = Object.keys(packages).map((path) => path.split('node_modules/').at(-1));
    expect(names).toEqual(expect.arrayContaining(Object.keys(manifest.dependencies)));
    const unwanted = ['pathfinding', 'l1-path-finder', 'mistreevous', ...Object.keys(manifest.devDependencies)];
    expect(names.filter((name) => unwanted.includes(name))).toEqual([]);
    const holds = (path: string) => existsSync(join(project, 'node_modules/marchfield', path));
    expect(['dist/src', 'dist/load', 'load', 'test', 'src'].filter(holds)).toEqual(['dist/src']);
  });

  it('has a command that bakes a level', async () => {
    expect((await marchfield('--version')).trim()).toBe(manifest.version);
    await marchfield('bake', 'node_modules/marchfield/maps/keep.obj', 'keep.mfnav');
    expect(await marchfield('inspect', 'keep.mfnav')).toMatch(/polygons/i);
  });

  it.each(['embed', 'spawnServer'])('moves a crowd on workers with %s', async (start) => {
    const printed = await node(`
      import { BUNDLED_MAPS, ${start} } from 'marchfield';
      const game = await ${start}({ workers: 1, maps: BUNDLED_MAPS });
      await game.map.load({ name: 'map', file: 'skirmish.map' });
      await game.world.create({ world: 'w', map: 'map' });
      await game.agents.spawn({ world: 'w', agents: [1, 2, 3].map((id) => ({ id, at: [10, 10] })) });
      const { done } = await game.order({ world: 'w', type: 'move', agents: [1, 2, 3], to: [117, 117] });
      await game.world.step({ world: 'w', ticks: 2000 });
      console.log((await game.hello()).workers, ...(await done).map(({ outcome }) => outcome));
      await game.close();
    `);
    expect(printed).toBe('1 arrived arrived arrived\n');
  });

  it('serves the viewer', async () => {
    const printed = await node(`
      import { spawnServer } from 'marchfield';
      const game = await spawnServer({ http: '127.0.0.1:0' });
      for (const file of ['', 'viewer.js', 'viewer.css']) {
        const { status, headers } = await fetch('http://127.0.0.1:' + game.addresses.http.port + '/' + file);
        console.log(status, headers.get('content-type').split(';')[0]);
      }
      await game.close();
    `);
    expect(printed).toBe('200 text/html\n200 text/javascript\n200 text/css\n');
  });

  it.each(['reference/node-client.md', 'guides/rts-match.md', 'guides/mmo-zone.md'])('runs %s', async (page) => {
    const { code, output } = programIn(page);
    expect(await node(code)).toBe(output);
  });

  it.each([
    ['nodenext', 'nodenext'],
    ['preserve', 'bundler'],
  ])('has types that check with module %s', async (module, moduleResolution) => {
    cpSync(new URL('consumer.ts', import.meta.url), join(project, 'consumer.ts'));
    const compilerOptions = { module, moduleResolution, target: 'es2022', strict: true, noEmit: true, types: [] };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }));
    expect(await run(project, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'))).toBe('');
  });
});
