// Files whose walls or costs are easily lost without a word.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readMap } from '../../src/maps/loading/read-map.js';
import { checkerFor } from '../../src/protocol/check.js';
import { ldtkLevel, ldtkProject, loadFile, png, properties, tileLayer, tmx } from '../support/map-files.js';
import { temporaryFolder } from '../support/process.js';

describe('a Tiled map', () => {
  const load = (body, options = {}) => loadFile('a.tmx', tmx(3, 1, body), options);
  const tileset = (body = '') => `<tileset firstgid="1" name="t" tilecount="3">${body}</tileset>`;
  const prop = (more, body = '') =>
    `<objectgroup name="Props"><object x="16" y="0" width="16" height="16" ${more}>${body}</object></objectgroup>`;
  const ofClass = (name, type, members = '') =>
    `<properties><property name="${name}" type="class" propertytype="${type}">${members}</property></properties>`;
  const TILES = tileLayer('Tiles', [1, 2, 3]);
  const PROJECT = JSON.stringify({
    propertyTypes: [
      { name: 'Kind', type: 'enum', values: ['a'] },
      {
        name: 'Rock',
        type: 'class',
        members: [
          { name: 'collides', type: 'bool', value: true },
          { name: 'cost', type: 'int', value: 0 },
        ],
      },
      {
        name: 'Mud',
        type: 'class',
        members: [
          { name: 'cost', type: 'int', value: 4 },
          { name: 'solid', type: 'string', value: '' },
        ],
      },
      { name: 'Crate', type: 'class', members: [{ name: 'body', type: 'class', propertyType: 'Rock', value: {} }] },
    ],
  });
  const files = { 'game.tiled-project': PROJECT };

  it.each([
    [
      'a tileset, unless a tile says otherwise',
      tileset(`${properties({ collides: true })}<tile id="1">${properties({ collides: false })}</tile>`) + TILES,
      '#.#',
    ],
    ['a member of a member', prop('', ofClass('a', 'A', ofClass('b', 'B', properties({ collides: true })))), '.#.'],
    ["the default of a tile's class", tileset('<tile id="0" type="Rock"/><tile id="1" type="Mud"/>') + TILES, '#4.'],
    ["the default of a layer's class", tileset() + tileLayer('Tiles', [1, 0, 0], 'class="Rock"'), '#..'],
    ["the default of a property's class", prop('', ofClass('body', 'Rock')), '.#.'],
    ["the default of a member's class", prop('type="Crate"'), '.#.'],
    ['a property over a default', prop('type="Rock"', properties({ collides: false })), '...'],
    ['a member over a default', prop('type="Crate"', ofClass('body', 'Rock', properties({ collides: false }))), '...'],
  ])('takes walls and costs from %s', async (_, body, row) => {
    expect((await load(body, { files })).rows).toEqual([row]);
  });

  it('finds its project in a folder above, and again among the files that are stored with it', async () => {
    const maps = temporaryFolder();
    mkdirSync(join(maps, 'levels'));
    writeFileSync(join(maps, 'game.tiled-project'), PROJECT);
    writeFileSync(join(maps, 'levels/a.tmx'), tmx(3, 1, prop('type="Rock"')));
    const [params, stored] = [checkerFor('map.load')({ name: 'a', file: 'levels/a.tmx' }), new Map()];
    for (const settings of [{ maps }, {}]) {
      const { source } = await readMap(params, { ...settings, files: stored, landmarkMegabytes: 1 });
      expect([...source.grid.costs]).toEqual([1, 255, 1]);
    }
  });

  it('refuses a class that holds itself', async () => {
    const propertyTypes = [{ name: 'A', members: [{ name: 'a', propertyType: 'A', value: {} }] }];
    const own = { 'a.tiled-project': JSON.stringify({ propertyTypes }) };
    await expect(load(prop('type="A"'), { files: own })).rejects.toThrow('mapFileDepth');
  });

  it.each([
    [prop('type="Rock"'), {}, /"Rock".*\.tiled-project/],
    [tileset() + tileLayer('Tiles', [1, 4, 3]), {}, /no tileset has the tiles "4"/],
    [prop('', ofClass('ground', 'A', properties({ cost: 3 }))), {}, /"cost" inside a property/],
    [tileLayer('Walls', [0, 0, 0]) + prop('template="gone.tx"'), { blocked: ['Walls'] }, /templates "gone\.tx"/],
    [tileset() + tileLayer('Flowers', [1, 0, 1]), {}, /no tile in any layer \(1 of 3\) were read as ground/],
    [`${tileset()}<imagelayer/>${tileLayer('Ground', [1, 0, 1])}`, {}, /were read as ground/],
  ])('says what it had to assume (%#)', async (body, options, warning) => {
    const { rows, warnings } = await load(body, options);
    expect([rows, warnings.join()]).toEqual([['...'], expect.stringMatching(warning)]);
  });

  it('needs a template whose object could be a wall', async () => {
    await expect(load(prop('template="gone.tx"'), { blocked: ['Props'] })).rejects.toThrow(/^badMap: .*gone\.tx/);
  });

  it('has no ground where a layer of ground and all others are empty', async () => {
    const ground = tileset() + tileLayer('Ground', [1, 0, 0]);
    expect((await load(ground + tileLayer('Rugs', [0, 0, 1]))).rows).toEqual(['.#.']);
    expect((await load(ground + prop('', properties({ cost: 2 })))).rows).toEqual(['.2#']);
    expect((await load(ground, { blocked: [] })).rows).toEqual(['...']);
  });
});

describe('an LDtk layer of tiles', () => {
  function projectWith(name, type, hasValues = true) {
    const level = ldtkLevel('A', ['000']);
    const key = type === 'Tiles' ? 'gridTiles' : 'autoLayerTiles';
    const tiles = { ...level.layerInstances[0], __identifier: name, __type: type, [key]: [{ px: [8, 0] }] };
    return ldtkProject([{ ...level, layerInstances: [tiles, ...(hasValues ? level.layerInstances : [])] }]);
  }

  it.each([
    [['Walls', 'Tiles'], {}, '.#.'],
    [['Walls', 'Tiles', false], {}, '.#.'],
    [['Rugs', 'Tiles'], {}, '...'],
    [['Rugs', 'Tiles'], { legend: { Rugs: { cost: 3 } } }, '.3.'],
    [['Walls', 'AutoLayer'], {}, '...'],
    [['Walls', 'AutoLayer'], { blocked: ['Walls'] }, '.#.'],
  ])('%j with %j reads as %s', async (layer, options, row) => {
    expect((await loadFile('a.ldtk', projectWith(...layer), options)).rows).toEqual([row]);
  });
});

describe('an image', () => {
  const wide = (...levels) => png(levels.length, 1, [levels.flatMap((level) => [level >> 8, level])], { depth: 16 });
  const coloured = (...samples) => png(samples.length / 3, 1, [samples], { colourType: 2 });

  it('keeps its small costs in 16 bits beside a white wall', async () => {
    expect((await loadFile('a.png', wide(1, 7, 200, 65535))).costs).toEqual([1, 7, 200, 255]);
  });

  it('is not rescaled by one large sample', async () => {
    await expect(loadFile('a.png', wide(1, 7, 256, 9))).rejects.toThrow(/^badMap: .*row 0 at x = 2 is 256/);
  });

  it.each([{}, { heights: { range: 100 } }])(
    'reads a grey with a channel off by one as that grey, with %j',
    async (options) => {
      const clean = await loadFile('a.png', coloured(7, 7, 7, 9, 9, 9, 255, 255, 255), options);
      expect((await loadFile('a.png', coloured(8, 7, 7, 9, 10, 8, 254, 255, 255), options)).costs).toEqual(clean.costs);
      await expect(loadFile('a.png', coloured(7, 7, 12), options)).rejects.toThrow(/row 0 at x = 0/);
    },
  );
});

it.each([
  ['a.txt', '\n..\n \n..\n\n'],
  ['a.csv', '\n1,1\n\n1,1\n\n'],
  ['a.csv', ',\n1,1\n,\n1,1\n,\n'],
])('a blank line between the rows of %s is refused by its number', async (name, text) => {
  await expect(loadFile(name, text)).rejects.toThrow(/^badMap: line 3: it is blank/);
});
