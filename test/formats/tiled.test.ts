import { deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { loadFile, properties, tileLayer, tmx, zstdFrame } from '../support/map-files.js';

const load = (content, options = {}) => loadFile('maps/town.tmx', content, options);
const NUMBERS = [1, 0, 0x8000_0002, 0, 0xf000_0001, 0];
const BYTES = Buffer.from(Uint32Array.from(NUMBERS).buffer);
const packed = (compression: string, bytes: Buffer) =>
  `<layer name="Walls"><data encoding="base64" compression="${compression}">\n ${bytes.toString('base64')}\n</data></layer>`;
const objects = (name: string, ...each: string[]) => `<objectgroup name="${name}">${each.join('\n')}</objectgroup>`;
const tileset = (tiles: string, more = '') =>
  `<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" ${more}>${tiles}</tileset>`;
const TILES = tileset(
  [{ collides: true }, { cost: 4 }, { terrain: 'water', solid: true }, { cost: 1 }, { walkable: false }]
    .map((values, id) => `<tile id="${id}">${properties(values)}</tile>`)
    .join(''),
);

describe('tile layers', () => {
  it.each([
    ['csv', tileLayer('Walls', NUMBERS)],
    ['base64', packed('', BYTES)],
    ['zlib', packed('zlib', deflateSync(BYTES))],
    ['gzip', packed('gzip', gzipSync(BYTES))],
    ['zstd', packed('zstd', zstdFrame(BYTES))],
    [
      'elements',
      `<layer name="Walls"><data>${NUMBERS.map((gid) => (gid ? `<tile gid="${gid}"/>` : '<tile/>')).join('')}</data></layer>`,
    ],
  ])('are read from %s', async (_, layer) => {
    expect(await load(tmx(3, 2, layer))).toMatchObject({
      rows: ['#.#', '.#.'],
      used: [{ kind: 'layer', name: 'Walls', as: 'walls' }],
      warnings: [],
    });
  });

  it.each([[{ data: NUMBERS }], [{ data: BYTES.toString('base64'), encoding: 'base64', compression: '' }]])(
    'are read from JSON',
    async (data) => {
      const layers = [{ type: 'group', name: 'Solid', layers: [{ type: 'tilelayer', name: 'a', ...data }] }];
      const map = JSON.stringify({ width: 3, height: 2, tilewidth: 8, tileheight: 8, layers });
      expect(await loadFile('town.json', map)).toMatchObject({ format: 'tmj', rows: ['#.#', '.#.'] });
    },
  );

  it('have the properties of early JSON', async () => {
    const tilesets = [{ firstgid: 1, tileproperties: { 0: { collides: 'true' }, 1: { collides: 'false' } } }];
    const layers = [{ type: 'tilelayer', name: 'a', data: [1, 2], properties: { cost: '3' } }];
    const map = JSON.stringify({ width: 2, height: 1, tilewidth: 8, tileheight: 8, layers, tilesets });
    expect((await loadFile('town.tmj', map)).rows).toEqual(['#3']);
  });

  it("move by their own and their groups' offsets", async () => {
    const body = `<group offsetx="16">${tileLayer('Walls', [1, 0, 0, 0], 'offsety="15"')}</group>`;
    expect((await load(tmx(2, 2, body))).rows).toEqual(['..', '.#']);
  });

  it.each([
    [tileLayer('a', [1, 2]), /^badMap: line 3, layer "a": it has 2 tiles, and 2 rows of 3 need 6/],
    [tileLayer('a', [1, 2, 3, 'l', 5, 6]), /"l" in row 1 at x = 0/],
    [packed('zlib', deflateSync(BYTES).subarray(0, -5)), /zlib data is damaged/],
    [packed('zstd', zstdFrame(Buffer.alloc(28))), /^tooLarge: .*more than the 24 bytes/],
    [packed('zstd', zstdFrame(BYTES).subarray(0, -1)), /zstd data is damaged/],
    [packed('zlib', deflateSync(Buffer.alloc(1e6))), /^tooLarge: .*more than the 24 bytes/],
    [packed('lz4', BYTES), /^badMap: line 3: compression/],
    [packed('', BYTES).replace('AAAA', 'A?AA'), /base64 has "\?"/],
    ['<layer name="a" width="5000" height="1"><data/></layer>', /^tooLarge: .*gridSide/],
    ['\n<layer></group>', /^badMap: line 4: the XML is broken/],
    [objects('a', '', '<object x="1,5"/>'), /^badMap: line 4: x: expected number/],
    [`${'<group>'.repeat(200)}${'</group>'.repeat(200)}`, /^tooLarge: .*mapFileDepth/],
  ])('are refused with the cause (%#)', async (body, error) => {
    await expect(load(tmx(3, 2, body))).rejects.toThrow(error);
  });

  it('expand no entity', async () => {
    const map = tmx(1, 1, tileLayer('&a;', [0])).replace('<map', '<!DOCTYPE map [<!ENTITY a "aaaa">]><map');
    await expect(load(map)).rejects.toThrow(/^badMap: line 3: .*undefined entity/);
  });
});

describe('an infinite map', () => {
  const chunked = (name: string, ...chunks) =>
    `<layer name="${name}"><data encoding="csv">${chunks.map(([x, y, data]) => `<chunk x="${x}" y="${y}" width="2" height="2">${data}</chunk>`).join('')}</data></layer>`;
  const infinite = (...layers) => tmx(30, 30, layers.join(''), { infinite: 1 });

  it("ends with its tiles, and keeps the editor's coordinates", async () => {
    const map = infinite(
      chunked('Grass', [-2, -2, '0,0,1,1'], [0, 0, '1,0,0,0']),
      chunked('Walls', [-2, -2, '0,0,1,0']),
      chunked('Empty'),
    );
    const read = await load(map, { cellSize: 16, origin: [100, 0] });
    expect([read.rows, read.transform]).toEqual([['#..', '...'], { origin: [68, -16], scale: 16 }]);
    expect(read.warnings).toEqual([expect.stringContaining('no tile in any layer')]);
    expect((await load(map, { floor: ['Grass'] })).rows).toEqual(['#.#', '##.']);
  });

  it('of walls alone ends with its chunks', async () => {
    expect((await load(infinite(chunked('Walls', [2, 4, '0,0,0,1'])))).rows).toEqual(['..', '.#']);
  });

  it('is refused when its chunks lie far apart', async () => {
    const map = infinite(chunked('a', [0, 0, '1,1,1,1'], [900_000_000, 0, '1,1,1,1']));
    await expect(load(map)).rejects.toThrow(/^tooLarge: its tiles reach from 0, 0 to 900000002, 2: .*gridSide/);
  });
});

describe('walls and costs', () => {
  const TOWN = tmx(
    6,
    1,
    TILES +
      tileLayer('Ground', [1, 2, 3, 2, 5, 6]) +
      tileLayer('Bridges', [4, 0, 0, 4, 0, 0]) +
      tileLayer('Houses', [0, 0, 0, 0, 0, 6]),
  );

  it('come from tile properties. A higher cost replaces a lower one, and never a wall', async () => {
    const { rows, types, used } = await load(TOWN);
    expect([rows, types[2]]).toEqual([['#4#.#.'], 'water']);
    expect(used.map(({ name }) => name)).toEqual(['collides', 'cost', 'solid', 'terrain', 'walkable']);
  });

  it.each([
    [{ blocked: ['houses'] }, '.4#..#'],
    [{ blocked: [], costProperty: false }, '......'],
    [{ blockedBy: ['collides', 'walkable=false'] }, '#4#.#.'],
    [{ blockedTiles: [2], costProperty: false }, '.#.#..'],
    [{ legend: { Houses: { type: 'rubble', cost: 7 } } }, '#4#.#7'],
  ])('follow %j', async (options, row) => {
    expect((await load(TOWN, options)).rows).toEqual([row]);
  });

  it('warn of what an option leaves out, and of finding none', async () => {
    expect((await load(TOWN, { blocked: ['Houses'] })).warnings).toEqual([
      expect.stringMatching(/not read as walls.*"collides"/),
    ]);
    expect((await load(tmx(1, 1, tileLayer('Houses', [1])))).warnings).toEqual([
      expect.stringMatching(/no walls.*"Houses"/),
    ]);
  });

  it.each([
    [{ blocked: ['Hoses'] }, /^badParams: blocked: .*"Hoses"; it has "Ground", "Bridges", "Houses"$/],
    [{ blockedBy: ['colides'] }, /^badParams: blockedBy: .*"collides"/],
    [{ costProperty: 'terrain' }, /^badMap: tileset "t", tile 2: the property "terrain" is "water"/],
    [{ level: 'a' }, /^badParams: level: it applies only to LDtk/],
  ])('refuse %j', async (options, error) => {
    await expect(load(TOWN, options)).rejects.toThrow(error);
  });

  it.each([
    ['a box on the grid', 'x="16" y="16" width="32" height="16"/>', '.... .##. ....'],
    ['a box a little off it', 'x="15.5" y="16" width="33.2" height="16.4"/>', '.... .##. ....'],
    ['a box a pixel over it', 'x="15" y="16" width="17" height="16"/>', '.... ##.. ....'],
    ['a sliver across a border', 'x="15.8" y="0" width="0.4" height="16"/>', '##.. .... ....'],
    ['a turned box', 'x="32" y="0" width="48" height="16" rotation="90"/>', '.#.. .#.. .#..'],
    ['a triangle', 'x="0" y="0"><polygon points="0,0 48,0 0,48"/></object>', '###. ##.. #...'],
    ['a line along a border', 'x="16" y="16"><polyline points="0,0 32,0 32,32"/></object>', '.... .### ...#'],
    ['an ellipse', 'x="10" y="10" width="60" height="60"><ellipse/></object>', '.### #### ####'],
    ['a capsule', 'x="14" y="14" width="36" height="20"><capsule/></object>', '.##. #### .##.'],
    ['a tile, which hangs from its bottom left', 'gid="9" x="16" y="32" width="16" height="16"/>', '.... .#.. ....'],
    ['a point', 'x="20" y="20"><point/></object>', '.... .... ....'],
  ])('come from %s', async (_, object, picture) => {
    expect((await load(tmx(4, 3, objects('Collision', `<object ${object}`)))).rows.join(' ')).toBe(picture);
  });

  it("come from an object's own class and properties", async () => {
    const each = [
      `type="Wall" x="0"/>`,
      `x="16">${properties({ cost: 6 })}</object>`,
      'class="Bog" x="32"/>',
      'x="48"/>',
    ];
    const map = tmx(4, 1, objects('Things', ...each.map((rest) => `<object y="0" width="16" height="16" ${rest}`)));
    expect((await load(map, { legend: { Bog: { type: 'swamp', cost: 3 } } })).rows).toEqual(['#63.']);
  });
});

describe("tiles' collision shapes", () => {
  const CORNER = tileset(
    '<tile id="0"><objectgroup><object x="7.9" y="-0.3" width="8.4" height="8.3"/></objectgroup></tile>',
  ).replace('7.9', '8');

  it.each([
    [0, '.# ..'],
    [8, '#. ..'],
    [4, '.. .#'],
    [2, '.. #.'],
    [10, '.. .#'],
    [6, '#. ..'],
  ])('follow the flips %i', async (flips, picture) => {
    const map = tmx(1, 1, CORNER + tileLayer('a', [flips * 2 ** 28 + 1]));
    const { rows, transform } = await load(map, { subdivide: 2 });
    expect([rows.join(' '), transform.scale]).toEqual([picture, 0.5]);
  });

  it('block no cell beside their tile for straying over its edge, and can be turned off', async () => {
    const map = tmx(3, 2, CORNER + tileLayer('a', [0, 0, 0, 0, 1, 0]));
    expect((await load(map)).rows).toEqual(['...', '.#.']);
    expect((await load(map, { tileShapes: false })).rows).toEqual(['...', '...']);
  });

  it('lie where a large image is drawn, in a layer or as an object', async () => {
    const tree = tileset(
      '<tile id="0"><image width="32" height="32"/><objectgroup><object x="16" y="0" width="16" height="16"/></objectgroup></tile>',
    );
    expect((await load(tmx(2, 2, tree + tileLayer('a', [0, 0, 1, 0])))).rows).toEqual(['.#', '..']);
    const stretched = objects('a', '<object gid="1" x="0" y="32" width="64" height="32"/>');
    expect((await load(tmx(4, 2, tree + stretched))).rows).toEqual(['..##', '....']);
  });

  it('of an isometric tileset lie on the diamond', async () => {
    const tiles = `<tileset firstgid="1" tilewidth="32" tileheight="64"><grid orientation="isometric" width="32" height="16"/>
      <tile id="0"><objectgroup><object x="8" y="0" width="8" height="16"/></objectgroup></tile></tileset>`;
    const map = tmx(2, 1, tiles + tileLayer('a', [1, 0]), { orientation: 'isometric', tilewidth: 32 });
    expect((await load(map, { subdivide: 2 })).rows).toEqual(['.#..', '.#..']);
  });
});

describe('other files', () => {
  const SOLID = JSON.stringify({
    type: 'tileset',
    tiles: [{ id: 0, properties: [{ name: 'collides', value: true }] }],
  });
  const MAP = tmx(
    2,
    1,
    `<tileset firstgid="5" source="..\\sets/a.tsj"/>${tileLayer('Ground', [5, 6])}${tileLayer('Houses', [0, 6])}`,
  );

  it('are found beside the one that names them', async () => {
    const template = `<template><tileset firstgid="1" source="../sets/a.tsj"/><object name="Chest" type="Loot" gid="1" width="16" height="16">${properties({ gold: 5, rare: false })}</object></template>`;
    const chest = objects(
      'Things',
      `<object template="../kit/chest.tx" x="16" y="16">${properties({ gold: 9 })}</object>`,
    );
    const files = { 'sets/a.tsj': SOLID, './kit/chest.tx': template };
    expect((await load(MAP, { files })).rows).toEqual(['#.']);
    expect(await load(tmx(2, 1, chest), { files })).toMatchObject({
      rows: ['.#'],
      markers: [
        { name: 'Chest', class: 'Loot', layer: 'Things', at: [1.5, 0.5], properties: { gold: 9, rare: false } },
      ],
    });
    await expect(load(tmx(2, 1, chest))).rejects.toThrow('badMap: line 3: there is no "kit/chest.tx" in files');
  });

  it('may be missing only where no wall depends on them', async () => {
    await expect(load(MAP)).rejects.toThrow(/^badMap: a tileset is needed, and there is no "sets\/a.tsj"/);
    expect(await load(MAP, { blocked: ['Houses'] })).toMatchObject({
      rows: ['.#'],
      warnings: [expect.stringMatching(/a.tsj.*costs/)],
    });
    const onlyWalls = MAP.replace('Ground', 'Walls').replace('Houses', 'Solid');
    expect((await load(onlyWalls)).warnings).toEqual([expect.stringContaining('nothing depends on it')]);
    await expect(load(onlyWalls, { files: { 'sets/a.tsj': '<tileset>' } })).rejects.toThrow(
      /^badMap: "sets\/a.tsj": line 1/,
    );
  });
});

it('returns named objects as markers, in the units of the call', async () => {
  const body = objects(
    'Spawns',
    '<object name="a" x="24" y="8"><point/></object>',
    '<object name="b" x="0" y="0"><polyline points="8,8 24,8"/></object>',
    '<object name="c" gid="1" x="16" y="32" width="16" height="32"/>',
    '<object x="1" y="1"/>',
  );
  const { markers } = await load(tmx(2, 2, body), { cellSize: 16, origin: [100, 0] });
  expect(markers).toMatchObject([
    { name: 'a', at: [124, 8] },
    {
      at: [108, 8],
      points: [
        [108, 8],
        [124, 8],
      ],
    },
    { at: [124, 24] },
  ]);
});
