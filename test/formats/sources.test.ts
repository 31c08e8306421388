import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readMap } from '../../src/maps/loading/read-map.js';
import { startEngine } from '../support/engine.js';
import { loadFile, properties, tileLayer, tmx } from '../support/map-files.js';
import { BIN, temporaryFolder } from '../support/process.js';
import { storedEngine } from '../support/stored.js';
import { GRID_SAMPLES, gltf, MESH_SAMPLES, optionsFor, TRIANGLE } from './samples.js';

const SPAWN = '<objectgroup name="a"><object name="Start" x="8" y="8"/></objectgroup>';
const TOWN = tmx(3, 1, `<tileset firstgid="1" source="../solid.tsx"/>${tileLayer('Ground', [0, 1, 0])}${SPAWN}`);
const SOLID = `<tileset><tile id="0">${properties({ collides: true })}</tile></tileset>`;

function townFolder(): string {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'levels'));
  writeFileSync(join(folder, 'levels/town.tmx'), TOWN);
  writeFileSync(join(folder, 'solid.tsx'), SOLID);
  return folder;
}

describe('a file sent as bin', () => {
  it.each(Object.entries({ ...GRID_SAMPLES, ...MESH_SAMPLES }))(
    'is known as %s by its content',
    async (format, content) => {
      const maps = temporaryFolder();
      const file = `a.${format.toUpperCase()}`;
      writeFileSync(join(maps, file), content);
      const { fingerprint } = await readMap({ name: 'a', file, ...optionsFor(format) }, { maps, landmarkMegabytes: 1 });
      expect(await loadFile(undefined, content, optionsFor(format))).toMatchObject({ format, fingerprint });
    },
  );

  it.each(Object.entries(GRID_SAMPLES))('of %s is a grid or a navmesh, in any units', async (_, content) => {
    const engine = await startEngine();
    const classes = { ghost: { costs: { wall: 2 } } };
    for (const as of [undefined, 'mesh']) {
      const world = await engine.world({
        data: Buffer.from(content).toString('base64'),
        as,
        cellSize: 10,
        origin: [5, 0],
        classes,
      });
      expect(world.map).toMatchObject({
        kind: as ?? 'grid',
        area: 300,
        bounds: [
          [5, 0],
          [25, 20],
        ],
      });
      expect((await world.path([10, 5], [20, 5], { class: 'ghost' })).cost).toBeCloseTo(15);
    }
  });

  it('finds only the files sent with it', async () => {
    const files = { 'models/floor.bin': TRIANGLE };
    expect((await loadFile('models/a.gltf', gltf('floor.bin'), { bake: false, files })).source.kind).toBe('mesh');
    const engine = await startEngine({ maps: townFolder() });
    const load = engine.call('map.load', { name: 'a', data: Buffer.from(TOWN), fileName: 'levels/town.tmx' });
    await expect(load).rejects.toThrow('there is no "solid.tsx" in files');
  });

  it('takes its format from the call before its name', async () => {
    expect((await loadFile('a.txt', '12\n12', { format: 'csv' })).costs).toEqual([12, 12]);
  });

  it.each([
    [undefined, 'Dear all', {}, /^badMap: data is not of a kind.*\.tmx/],
    ['a.xlsx', 'PK\x03\x04', {}, /save the sheet as CSV/],
    ['a.tsx', SOLID, {}, /this is a Tiled tileset/],
    ['a.csv', '1', { blocked: ['a'] }, /^badParams: blocked: it applies only to Tiled and LDtk/],
    ['a.csv', '1', { radii: [1] }, /^badParams: radii/],
    ['a.csv', '1', { rows: ['.'] }, /^badParams: give one source/],
    ['a.tmj', `[${'[],'.repeat(4_000_000)}]`, {}, /^tooLarge: .*mapFileNodes/],
    [
      'a.gltf',
      gltf('b', { buffers: [0, 1].map(() => ({ uri: 'b', byteLength: 2e8 })) }),
      {},
      /^tooLarge: glTF buffers/,
    ],
  ])('is refused with the cause (%#)', async (name, content, options, error) => {
    await expect(loadFile(name, content, options)).rejects.toThrow(error);
  });
});

describe('the files that a map refers to', () => {
  it('are kept with it, so that it loads again with no folder', async () => {
    const [maps, files, params] = [townFolder(), new Map(), { name: 'a', file: 'levels/town.tmx' }];
    const { fingerprint } = await readMap(params, { maps, files, landmarkMegabytes: 1 });
    rmSync(join(maps, 'solid.tsx'));
    expect((await readMap(params, { files, landmarkMegabytes: 1 })).fingerprint).toBe(fingerprint);
  });

  it('outlast a restart when they were sent as bin', async () => {
    const first = await storedEngine({ workers: 1 });
    const source = { data: Buffer.from(TOWN), fileName: 'levels/town.tmx', files: { 'solid.tsx': Buffer.from(SOLID) } };
    const loaded = await first.call('map.load', { name: 'a', ...source });
    expect(loaded).toMatchObject({ islands: 2, markers: [{ name: 'Start' }] });
    expect((await (await first.afterCrash()).call('map.list')).maps).toMatchObject([loaded]);
  });

  it('may not lie outside the maps folder', async () => {
    const engine = await startEngine({ maps: join(townFolder(), 'levels') });
    await expect(engine.call('map.load', { name: 'a', file: 'town.tmx' })).rejects.toThrow('outside the maps folder');
  });
});

describe('the commands', () => {
  const run = (words: string) =>
    spawnSync(process.execPath, [BIN, ...words.split(' ')], { cwd: townFolder(), encoding: 'utf8' });

  it('inspect says what was understood', () => {
    expect(run('inspect levels/town.tmx --cell-size 16').stdout.split('\n')).toEqual([
      'format    tmx',
      'kind      grid',
      'size      3 by 1 cells of 16',
      'bounds    [0, 0] to [48, 16]',
      'walkable  66.7%, an area of 512',
      'islands   2',
      'walls     property "collides"',
      'marker    "Start" at [8, 8]',
      '',
    ]);
    const { stdout } = run('inspect levels/town.tmx --json --as mesh --blocked-tiles 9 --legend Ground=mud:4');
    expect(JSON.parse(stdout)).toMatchObject({
      kind: 'mesh',
      walkableShare: 1,
      used: [{ name: 'Ground', as: 'costs' }],
    });
  });

  it('inspect fails with the cause', () => {
    const stderr = expect.stringMatching(/^error: levels\/town.tmx: blocked: .*"Ground", "a"\n$/);
    expect(run('inspect levels/town.tmx --blocked Walls')).toMatchObject({ status: 1, stdout: '', stderr });
  });

  it('bake takes any file of cells', () => {
    expect(run('bake levels/town.tmx out.mfnav --radii 0 --blocked Ground --cell-size 2').stdout).toContain(
      'islands 2, area 8.0',
    );
  });
});
