import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { writeBakedFile } from '../../src/maps/baking/file/baked-file.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { checkSourceOptions, isMeshLoad } from '../../src/maps/loading/load-options.js';
import { surfaceFor } from '../../src/maps/loading/mesh-source.js';
import { readMesh } from '../../src/maps/loading/read-mesh.js';
import { SIGHT_BY_GROUND } from '../../src/maps/loading/read-scenery.js';
import { checkerFor } from '../../src/protocol/check.js';
import { checkSurface } from '../support/surface.js';

const root = mkdtempSync(join(tmpdir(), 'marchfield-meshes-'));
const maps = join(root, 'maps');
mkdirSync(join(maps, 'town'), { recursive: true });
afterAll(() => rmSync(root, { recursive: true }));

const checkLoad = checkerFor('map.load');

async function load(given: object, sizeClass = 0) {
  const params = checkLoad({ name: 'yard', ...given });
  const read = await readMesh(params, { maps, landmarkMegabytes: 1 }, params.rows && gridFromRows(params.rows, {}));
  const { surface } = await surfaceFor(structuredClone(read.source), sizeClass, new Uint8Array(read.typeNames.length));
  return { ...read, surface, ...checkSurface(surface) };
}

function loadFile(file: string, content: string | Uint8Array, options: object = {}) {
  writeFileSync(join(maps, file), content);
  return load({ file, ...options });
}

function lists(text: string): number[][] {
  return text.split(',').map((list) => list.trim().split(' ').map(Number));
}

const SQUARE = { vertices: lists('0 0, 2 0, 2 2, 0 2'), polygons: lists('0 1 2, 0 2 3') };
const VERSION_2 =
  'mesh\n2\n4 2\n0 0 3 0 1 -1\n2 0 2 0 -1\n2 2 3 0 1 -1\n0 2 2 1 -1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n';
const VERSION_3 = 'mesh\n3\n4 2\n0 0\n2 0\n2 2\n0 2\n1 3 1 2 3 2 0 0\n1 3 1 3 4 0 1 0\n';
const FLOOR = 'v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nusemtl Stone\nf 1 2 3\nusemtl Mud\nf 1 3 4\n';

describe('a mesh in the call', () => {
  it('has its types and costs, and no size classes', async () => {
    const { surface, typeNames, radii } = await load({ mesh: { ...SQUARE, types: ['road', 'swamp'], costs: [1, 5] } });
    const areas = Array.from(surface.types, (type, polygon) => `${typeNames[type]} ${surface.costs[polygon]}`);
    expect([areas.sort(), typeNames[0], radii]).toEqual([['road 1', 'swamp 5'], 'ground', undefined]);
  });

  it('is seen from above along `up`', async () => {
    const mesh = { vertices: lists('0 0 0, 4 0 0, 0 1 3'), polygons: [[0, 1, 2]] };
    expect(await load({ mesh })).toMatchObject({ area: 6, transform: { origin: [0, 0, 0], scale: 1, up: 'y' } });
    expect(await load({ mesh, up: 'z' })).toMatchObject({ area: 2 });
  });

  it('gets an origin of its own when it lies far out', async () => {
    const { transform, surface } = await load({
      mesh: { ...SQUARE, vertices: SQUARE.vertices.map(([x, y]) => [x + 1e6, y]) },
    });
    expect([transform, Math.max(...surface.vertices)]).toEqual([{ origin: [1e6, 0], scale: 1 }, 2]);
  });
});

describe('a Polyanya file', () => {
  it.each([
    ['of version 2', VERSION_2, 4, 1],
    ['of version 3', VERSION_3, 4, 1],
    ['from Windows', `\ufeff${VERSION_2.replaceAll('\n', '\r\n')}`, 4, 1],
    ['on one line', VERSION_3.replaceAll('\n', '\t'), 4, 1],
    [
      'with a thin wall in version 2',
      VERSION_2.replace('2 1 -1 -1', '2 -1 -1 -1').replace('-1 0 -1', '-1 -1 -1'),
      4,
      2,
    ],
    ['with a thin wall in version 3', VERSION_3.replace('3 2 0 0', '3 -2 0 0').replace('0 1 0', '0 -1 0'), 4, 2],
    ['with a face that is not walkable', VERSION_3.replace('1 3 1 3', '0 3 1 3'), 2, 1],
  ])('loads %s', async (_, content, area, islands) => {
    expect(await loadFile('yard.MESH', content)).toMatchObject({ area, islands, warnings: [SIGHT_BY_GROUND] });
  });

  it.each([
    [/line 1: the file ends before the word "mesh"/, ''],
    [/line 2: expected the version, 2 to 3, and found "4"/, VERSION_3.replace('3', '4')],
    [/line 5: expected a vertex's x.*"2,5"/, VERSION_3.replace('2 0\n', '2,5 0\n')],
    [/line 9: expected a polygon's vertex, 1 to 4, and found "5"/, VERSION_3.replace('1 3 4', '1 3 5')],
    [/line 9: there is more than the header's 1 polygons/, 'mesh\n3\n3 1\n0 0\n2 0\n2 2\n\n1 3 1 2 3 0 0 0\n1'],
    [/line 4: the file ends before a vertex's x/, 'mesh\n3\n9000000000000 9000000000000\n0 0\n\n'],
  ])('is refused as %s', async (error, content) => {
    await expect(loadFile('broken.mesh', content)).rejects.toThrow(error);
  });
});

describe('a model file', () => {
  it('is scaled, and has areas by material', async () => {
    const options = { bake: false, scale: 0.5, areas: { Mud: { type: 'swamp', cost: 4 } } };
    const { area, surface, radii } = await loadFile('floor.obj', FLOOR, options);
    expect([area, [...surface.costs].sort(), radii]).toEqual([16, [1, 4], undefined]);
    await expect(load({ file: 'floor.obj', areas: { mud: {} } })).rejects.toThrow(/^badParams: areas.*"Stone", "Mud"/);
  });

  it('is baked for each size class, and loads the same from a baked file', async () => {
    const small = await loadFile('floor.obj', FLOOR, { radii: [1, 0.2] });
    const large = await load({ file: 'floor.obj', radii: [1, 0.2] }, 1);
    expect([small.radii, large.area < small.area, large.area > 25]).toEqual([[0.2, 1], true, true]);
    writeFileSync(join(maps, 'floor.mfnav'), writeBakedFile({ ...small, surfaces: [small.surface, large.surface] }));
    expect(await load({ file: 'floor.mfnav' }, 1)).toMatchObject({ area: large.area, radii: [0.2, 1] });
  });

  it("has a glTF's buffer read from beside it, and never from outside the maps folder", async () => {
    const points = new Uint8Array(Float32Array.of(0, 0, 0, 0, 0, 2, 2, 0, 0).buffer);
    for (const folder of [root, join(maps, 'town')]) writeFileSync(join(folder, 'points.bin'), points);
    const gltfWith = (uri: string): string =>
      JSON.stringify({
        asset: { version: '2.0' },
        scenes: [{ nodes: [0] }],
        nodes: [{ mesh: 0 }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        accessors: [{ bufferView: 0, type: 'VEC3', componentType: 5126, count: 3 }],
        bufferViews: [{ buffer: 0, byteLength: points.length }],
        buffers: [{ uri, byteLength: points.length }],
      });
    expect((await loadFile('town/a.gltf', gltfWith('points.bin'), { bake: false })).area).toBe(2);
    await expect(loadFile('town/b.gltf', gltfWith('../../points.bin'))).rejects.toThrow(/outside the maps folder/);
    symlinkSync(join(root, 'points.bin'), join(maps, 'town', 'link.bin'));
    symlinkSync(root, join(maps, 'town', 'up'));
    for (const uri of ['link.bin', 'up/points.bin', '%2e%2e%2f%2e%2e%2fpoints.bin'])
      await expect(loadFile('town/c.gltf', gltfWith(uri))).rejects.toThrow(/outside the maps folder/);
    for (const uri of [join(root, 'points.bin'), `file://${root}/points.bin`, 'points.bin%00'])
      await expect(loadFile('town/d.gltf', gltfWith(uri), { bake: false })).rejects.toThrow(/^badMap: /);
  });
});

describe('a load', () => {
  it("keeps a grid's transform, with size classes in cells", async () => {
    const grid = { rows: ['...'], as: 'mesh', cellSize: 2, origin: [5, 5] };
    expect(await load(grid)).toMatchObject({ transform: { origin: [5, 5], scale: 2 }, radii: [0, 0.4, 0.9, 1.4, 2.4] });
    expect(await load({ ...grid, radii: [0.5] })).toMatchObject({ radii: [0.25], area: 1.25 });
  });

  it('takes one outline or a list, far out too', async () => {
    const outline = { boundary: SQUARE.vertices.map(([x, y]) => [x, y - 5e8]) };
    for (const given of [outline, [outline, outline]]) expect((await load({ outline: given })).area).toBe(4);
  });

  it("has a digest that follows the ground and not the file's name", async () => {
    const loads = [
      loadFile('a.obj', FLOOR),
      loadFile('b.obj', `# again\n${FLOOR}`),
      load({ file: 'a.obj', radii: [1] }),
      load({ file: 'a.obj', bake: { climb: 0.5 } }),
      loadFile('c.obj', FLOOR.replace('8 0 8', '8 0 9')),
    ];
    const digests = (await Promise.all(loads)).map(({ digest }) => digest);
    expect(digests.map((digest) => digests.indexOf(digest))).toEqual([0, 0, 2, 3, 4]);
  });

  it('is of a navmesh by its source or by `as`', () => {
    const given = [{ rows: [] }, { file: 'a.map' }, { file: 'a.map', as: 'mesh' }, { file: 'a.GLB' }, { mesh: SQUARE }];
    const answers = given.map((source) => isMeshLoad(checkLoad({ name: 'yard', ...source })));
    expect(answers).toEqual([false, false, true, true, true]);
    expect(() => checkSourceOptions(checkLoad({ name: 'yard', rows: [], radii: [1] }))).toThrow(/^badParams: radii/);
  });

  it.each([
    [/^badParams: give one source/, { mesh: SQUARE, rows: ['.'] }],
    [/^badParams: radii: it does not apply/, { mesh: SQUARE, radii: [1] }],
    [/^badParams: up: it does not apply/, { mesh: SQUARE, up: 'z' }],
    [/^badParams: weld: it does not apply/, { file: 'a.obj', weld: 1 }],
    [/^badParams: cellSize: it does not apply/, { file: 'a.mesh', cellSize: 2 }],
    [/^badParams: bake.*climb/, { file: 'a.obj', bake: { climb: 'high' } }],
    [/^badParams: bake.*clmb/, { file: 'a.obj', bake: { clmb: 1 } }],
    [/^badParams: outline.*\[0\].boundary\[1\]/, { outline: [{ boundary: lists('0 0, 1, 1 1') }] }],
    [/^badMap: mesh.polygons\[0\] names vertex 4/, { mesh: { ...SQUARE, polygons: [[0, 1, 4]] } }],
    [/^badMap: mesh.vertices\[3\] has 3/, { mesh: { ...SQUARE, vertices: lists('0 0, 2 0, 2 2, 0 2 0') } }],
    [/^badMap: mesh.costs has 1/, { mesh: { ...SQUARE, costs: [1] } }],
  ])('is refused as %s', async (error, params) => {
    await expect(load(params)).rejects.toThrow(error);
  });
});
