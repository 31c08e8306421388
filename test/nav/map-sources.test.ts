import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startEngine, worldOn } from '../support/engine.js';
import { openRows } from '../support/oracle.js';

const YARD = 'type octile\nheight 3\nwidth 4\nmap\n.G@.\nSWT.\n..O.\n';

async function withFolder(files) {
  const root = mkdtempSync(join(tmpdir(), 'marchfield-maps-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'maps'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, 'maps', name), content as string);
  const engine = await startEngine({ maps: join(root, 'maps') });
  return { root, load: (file) => engine.call('map.load', { name: 'yard', file }) };
}

describe('a Moving AI file', () => {
  it.each([
    ['as written', YARD],
    ['with Windows line ends and a byte order mark', `\ufeff${YARD.replaceAll('\n', '\r\n')}`],
    ['with blank lines, trailing spaces and no last line end', `\n${YARD.replaceAll('\n', '  \n').trimEnd()}`],
    ['with its header in another order and case', YARD.replace('height 3\nwidth 4', 'WIDTH\t4\nHeight 3')],
    ['in UTF-16', Buffer.from(`\ufeff${YARD}`, 'utf16le')],
    ['in big-endian UTF-16', Buffer.from(`\ufeff${YARD}`, 'utf16le').swap16()],
  ])('loads %s', async (_, content) => {
    const { load } = await withFolder({ 'yard.MAP': content });
    expect(await load('yard.MAP')).toMatchObject({ kind: 'grid', width: 4, height: 3, area: 8, islands: 2 });
  });

  it.each([
    [YARD.replace('SWT.', 'SWT'), /^badMap: line 6: the row has 3 cells/],
    [YARD.replace('SWT.', 'SW?.'), /^badMap: line 6 has "\?" at x = 2/],
    [YARD.replace('..O.\n', ''), /^badMap: line 6: the file ends after 2 rows/],
    [`${YARD}....\n`, /^badMap: line 8: there are more rows/],
    [YARD.replace('width 4\n', ''), /^badMap: line 3: the header gives no width/],
    [YARD.replace('octile', 'hex'), /^badMap: line 1: expected/],
    [YARD.replace('width 4', 'width 2000000000'), /^tooLarge: .*gridSide/],
    ['', /^badMap: line 1: the file ends/],
  ])('names what is wrong with %j', async (content, error) => {
    await expect((await withFolder({ 'yard.map': content })).load('yard.map')).rejects.toThrow(error);
  });

  it('is read only from inside the maps folder', async () => {
    const { root, load } = await withFolder({ 'notes.txt': '' });
    writeFileSync(join(root, 'secret.map'), YARD);
    symlinkSync(join(root, 'secret.map'), join(root, 'maps', 'link.map'));
    for (const file of ['../secret.map', '../absent.map', join(root, 'secret.map'), 'link.map']) {
      await expect(load(file)).rejects.toThrow(/^badMap: .* is outside the maps folder/);
    }
    await expect(load('absent.map')).rejects.toThrow('badMap: there is no "absent.map"');
    await expect(load('notes.txt')).rejects.toThrow(/^badMap: .*\.map/);
    await expect((await startEngine()).call('map.load', { name: 'yard', file: 'yard.map' })).rejects.toThrow('--maps');
  });
});

describe('map.load', () => {
  it('takes costs as bin, or as base64', async () => {
    for (const costs of [Uint8Array.of(1, 200, 1), 'AcgB']) {
      const world = await worldOn({ grid: { width: 3, height: 1, costs } });
      expect((await world.path([0.5, 0.5], [2.5, 0.5])).cost).toBeCloseTo(201, 9);
    }
  });

  it.each([
    [{}, /^badParams: give one source/],
    [{ rows: ['.'], file: 'a.map' }, /^badParams: give one source.*"file", "rows"/],
    [{ rows: [] }, /^badMap: the grid has no cells/],
    [{ rows: ['..', '.'] }, /^badMap: row 1 has 1 cells/],
    [{ grid: { width: 2, height: 2, costs: Uint8Array.of(1, 1, 1) } }, /^badMap: grid.costs has 3 bytes/],
    [{ grid: { width: 2, height: 1, costs: Uint8Array.of(1, 0) } }, /^badMap: grid.costs has 0 in row 0 at x = 1/],
    [
      { grid: { width: 1, height: 1, costs: Uint8Array.of(1), types: Uint8Array.of(1), typeNames: ['a'] } },
      /^badMap: grid.types has 1/,
    ],
    [{ rows: ['.'], classes: { cart: { costs: { raod: 1 } } } }, /^badParams: classes: "cart" has a cost for "raod"/],
  ])('refuses %j', async (source, error) => {
    await expect(worldOn(source)).rejects.toThrow(error);
  });

  it('warns of a map with nothing walkable, and answers for it', async () => {
    const world = await worldOn(['##']);
    expect(world.map).toMatchObject({
      area: 0,
      islands: 0,
      warnings: [expect.stringContaining('nothing is walkable')],
    });
    expect((await world.path([1, 0.5], [1, 0.5])).status).toBe('offMap');
  });

  it('uses fewer landmarks to keep within the memory budget', async () => {
    const engine = await startEngine({ landmarkMegabytes: 1 });
    expect((await engine.world({ rows: openRows(256, 256) })).map.landmarks).toBe(4);
    await expect(engine.world({ rows: openRows(256, 256), landmarks: 5 })).rejects.toThrow(
      /^tooLarge: landmarks.*allows this map 4/,
    );
  });
});

describe('a movement class', () => {
  const SHORE = ['..W#W..', '..WWW..', '..rrr..'];
  const legend = { r: { type: 'reeds', cost: 4 } };
  const classes = { hover: { costs: { water: 1 } }, heavy: { costs: { reeds: 255 } } };

  it.each([
    ['ground', 'complete', 4 + 12 + 2 * Math.SQRT2 - 1],
    ['hover', 'complete', 4 + 2 * Math.SQRT2],
    ['air', 'complete', 6],
    ['heavy', 'unreachable', 0],
    ['water', 'offMap', 0],
  ])('%s has its own cost for each terrain type', async (name, status, cost) => {
    const world = await worldOn({ rows: SHORE, legend, classes });
    const path = await world.path([0.5, 0.5], [6.5, 0.5], { class: name, smooth: 'none', partial: false });
    expect([path.status, path.cost]).toEqual([status, expect.closeTo(cost, 6)]);
  });

  it('reads types from bin', async () => {
    const grid = {
      width: 3,
      height: 1,
      costs: Uint8Array.of(1, 255, 255),
      types: Uint8Array.of(1, 0, 0),
      typeNames: ['water', 'sand'],
    };
    expect((await (await worldOn({ grid })).path([1.5, 0.5], [2.5, 0.5], { class: 'water' })).cost).toBe(1);
  });

  it('that flies is stopped only by obstacles that name it', async () => {
    const world = await worldOn(['...']);
    const statuses = () =>
      Promise.all(
        ['ground', 'air'].map(async (name) => (await world.path([0.5, 0.5], [2.5, 0.5], { class: name })).status),
      );
    await world.add({
      id: 1,
      box: [
        [1, 0],
        [2, 1],
      ],
    });
    expect(await statuses()).toEqual(['partial', 'complete']);
    await world.clear(1);
    await world.add({
      id: 1,
      box: [
        [1, 0],
        [2, 1],
      ],
      classes: ['air'],
    });
    expect(await statuses()).toEqual(['complete', 'partial']);
  });

  it('that does not exist is answered with those that do', async () => {
    await expect((await worldOn(['.'])).path([0, 0], [1, 1], { class: 'boat' })).rejects.toThrow(
      /^unknownClass: .*"boat".*"water"/,
    );
  });
});

describe('cellSize and origin', () => {
  it("put every length of every call in the game's units", async () => {
    const world = await worldOn({ rows: ['....', '.##.', '....'], cellSize: 32, origin: [-64, 1000] });
    expect(world.map).toMatchObject({
      area: 10 * 32 * 32,
      bounds: [
        [-64, 1000],
        [64, 1096],
      ],
    });
    const path = await world.path([-48, 1048], [48, 1048], { radius: 16 });
    expect(path).toMatchObject({ status: 'complete', length: 160, cost: 160 });
    expect((await world.path([-48, 1048], [48, 1048], { radius: 17 })).status).toBe('offMap');
    expect((await world.path([-90, 1048], [48, 1048])).status).toBe('complete');

    await world.spawn({ id: 1, at: [-48, 1016] });
    expect(await world.agent(1)).toMatchObject({ at: [-48, 1016], radius: 12.8, speed: 96 });
    await world.order({ type: 'move', agents: [1], to: [48, 1016] });
    await world.step(10);
    expect((await world.agent(1)).velocity).toEqual([expect.closeTo(96, 6), 0]);
    await world.finish(1, 30);
    expect((await world.agent(1)).at).toEqual([48, 1016]);
  });
});
