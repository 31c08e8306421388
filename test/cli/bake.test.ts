import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { Progress } from '../../src/cli/progress.js';
import { type Baked, readBakedFile } from '../../src/maps/baking/file/baked-file.js';
import { floor, Survey } from '../support/baking.js';
import { BIN, temporaryFolder } from '../support/process.js';

const FILES = {
  'yard.obj': `usemtl mud\n${floor(0, 0, 10, 10)}`,
  'broken.obj': 'v 0 0 0\nf 1 2 3\n',
  'lonely.gltf': JSON.stringify({ asset: { version: '2.0' }, buffers: [{ uri: 'gone.bin', byteLength: 4 }] }),
  'rooms.map': 'type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n',
  'out.mfnav': 'an earlier bake',
};

let folder: string;

beforeEach(() => {
  folder = temporaryFolder();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
});

function bake(words: string): SpawnSyncReturns<string> {
  return spawnSync(process.execPath, [BIN, 'bake', ...words.split(' ')], { cwd: folder, encoding: 'utf8' });
}

function output(): Baked {
  return readBakedFile(readFileSync(join(folder, 'out.mfnav')));
}

it('bakes each size class, with progress and a summary', () => {
  const { status, stdout, stderr } = bake('yard.obj out.mfnav --radii 0,1 --scale 2 --cell-size 0.5 --area mud=bog:4');
  expect(stderr).toContain('baking radius 1: 1 of 1 tiles\n');
  expect(stdout).toMatch(/^radius 0: polygons 1, islands 1, area 361.0\nradius 1: .* area 289.0\nwrote out.mfnav/);
  expect(status).toBe(0);
  const { radii, surfaces, typeNames } = output();
  expect([radii, surfaces[1].costs[0], typeNames[surfaces[1].types[0]]]).toEqual([[0, 1], 4, 'bog']);
  expect(readdirSync(folder).sort()).toEqual(Object.keys(FILES).sort());
});

it('takes a navmesh as it is', () => {
  expect(bake('yard.obj out.mfnav --no-bake --polygons triangles').status).toBe(0);
  const { radii, surfaces } = output();
  expect([radii, surfaces[0].costs.length, new Survey(surfaces[0]).area]).toEqual([undefined, 2, 100]);
});

it('makes a navmesh of a grid', () => {
  expect(bake('rooms.map out.mfnav --radii 0 --cell-size 2 --origin 5,-5').stdout).toContain('islands 2, area 24.0');
  expect(output().transform).toEqual({ origin: [5, -5], scale: 2 });
});

it.each([
  ['gone.obj out.mfnav', 'no file "gone.obj"'],
  ['broken.obj out.mfnav', 'broken.obj: line 2'],
  ['lonely.gltf out.mfnav', 'there is no ".*gone.bin"$'],
  ['yard.obj out.mfnav --up z', 'nothing is walkable.*up "y"'],
  ['yard.obj out.mfnav --slope 120', 'slope'],
  ['yard.obj out.mfnav --no-bake --climb 1', 'does not apply'],
  ['yard.obj broken.obj', 'must end in .mfnav'],
  ['yard.obj nowhere/out.mfnav', 'folder "nowhere"'],
])('refuses %s in one line, and writes nothing', (words, cause) => {
  const { status, stdout, stderr } = bake(words);
  expect(stderr.split('\n').filter((line) => !line.startsWith('baking'))).toEqual([
    expect.stringMatching(`^error: .*${cause}`),
    '',
  ]);
  expect([status, stdout]).toEqual([1, '']);
  expect(readFileSync(join(folder, 'out.mfnav'), 'utf8')).toBe(FILES['out.mfnav']);
});

it('never writes over its input, by another name either', () => {
  symlinkSync('out.mfnav', join(folder, 'alias.obj'));
  expect(bake('alias.obj out.mfnav')).toMatchObject({ status: 1, stderr: 'error: "out.mfnav" is the input itself\n' });
});

it('draws one bar on a terminal, and clears it', () => {
  const written: string[] = [];
  const progress = new Progress({ isTTY: true, write: (text) => written.push(String(text)) > 0 }, 'baking');
  progress.show(1, 3);
  progress.end();
  expect(written).toEqual(['baking', '\r\x1b[Kbaking [##########....................] 1 of 3 tiles', '\r\x1b[K']);
});
