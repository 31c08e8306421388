import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeBakedFile } from '../../src/maps/baking/file/baked-file.js';
import { surfaceFor } from '../../src/maps/loading/mesh-source.js';
import { packMap, unpackMap } from '../../src/maps/loading/packed-map.js';
import { face, floor } from '../support/baking.js';
import { startEngine, worldOn } from '../support/engine.js';
import { loadFile, png } from '../support/map-files.js';
import { range } from '../support/oracle.js';

/** A column of one letter at x = 10. */
const across = (letter) => range(10).map(() => `${'.'.repeat(10)}${letter}${'.'.repeat(10)}`);
const [WEST, EAST] = [
  [5.5, 4.5],
  [15.5, 4.5],
];
const BOX = [
  [10, 0],
  [11, 10],
];

async function sees(world, viewer, target) {
  await world.spawn({ id: 1, team: 1, sight: 30, at: WEST, ...viewer }, { id: 2, team: 2, at: EAST, ...target });
  return (await world.step(5)).some(({ type }) => type === 'noticed');
}

const trace = async (world, from, to, more = {}) =>
  (await world.call('rays.trace', { queries: [{ from, to }], ...more })).rays[0];

describe.each([
  ['a grid', {}],
  ['a grid made into a navmesh', { as: 'mesh', radii: [0.4] }],
  ['hexagons', { hex: {}, radii: [0.4] }],
])('on %s', (_, form) => {
  const ROCK = { legend: { R: { type: 'rock', cost: 255 } } };
  const BAT = { classes: { bat: { flies: true } } };

  it.each([
    ['a wall', '#', {}, {}, {}, false],
    ['trees', 'T', {}, {}, {}, false],
    ['water', 'W', {}, {}, {}, true],
    ["a type of the game's own", 'R', ROCK, {}, {}, true],
    ['one that is said to be opaque', 'R', { ...ROCK, opaque: { rock: true } }, {}, {}, false],
    ['trees that are said not to be', 'T', { opaque: { trees: false } }, {}, {}, true],
    ['trees that can be walked', 'T', { legend: { T: { type: 'trees', cost: 2 } } }, {}, {}, false],
    ['a wall, for a flyer', '#', {}, { class: 'air' }, {}, true],
    ['a wall, of a flyer', '#', {}, {}, { class: 'air' }, true],
    ['a wall that a flyer cannot cross', '#', BAT, { class: 'bat' }, {}, false],
  ])('sight across %s', async (_, letter, options, viewer, target, isSeen) => {
    expect(await sees(await worldOn({ rows: across(letter), ...form, ...options }), viewer, target)).toBe(isSeen);
  });

  it.each([
    ['a hill', 3, {}, false],
    ['a low rise', 1, {}, true],
    ['a hill, for a giant', 3, { height: 8 }, true],
    ['a hill, for a flyer', 3, { class: 'air' }, true],
    ['a valley', -3, {}, true],
  ])('sight over %s of a height map', async (_, peak, viewer, isSeen) => {
    const line = range(21).map((x) => 100 + 5 * peak * Math.max(0, 4 - Math.abs(x - 10)));
    const source = { fileName: 'a.png', data: png(21, 10, Array(10).fill(line)), heights: { range: 255 / 20 } };
    expect(await sees(await worldOn({ ...source, ...form }), viewer)).toBe(isSeen);
  });
});

describe('an obstacle', () => {
  it.each([
    ['that says nothing', {}, {}, false],
    ['that is see-through', { opaque: false }, {}, true],
    ['that is low', { height: 1 }, {}, true],
    ['that is low, for a dwarf', { height: 1.2 }, { height: 0.8 }, false],
    ['that is only dear', { cost: 9 }, {}, true],
    ['of smoke', { cost: 1, opaque: true }, {}, false],
    ['of smoke, for one within it', { cost: 1, opaque: true }, { at: [10.5, 4] }, true],
    ['that is open', { open: true }, {}, true],
    ["that is open for the viewer's team", { open: [1] }, {}, true],
    ['that is open for the other team', { open: [2] }, {}, false],
    ['that stops only flyers', { classes: ['air'] }, {}, true],
    ['under a flyer', {}, { class: 'air' }, true],
  ])('%s', async (_, obstacle, viewer, isSeen) => {
    const world = await worldOn(across('.'));
    await world.add({ id: 1, box: BOX, ...obstacle });
    expect(await sees(world, viewer)).toBe(isSeen);
  });

  it('has its height and its opacity in the hash', async () => {
    const hashes = [{}, { height: 1 }, { height: 2 }, { opaque: false }].map(async (more) => {
      const world = await worldOn(across('.'));
      await world.add({ id: 1, box: BOX, ...more });
      return world.hash();
    });
    expect(new Set(await Promise.all(hashes)).size).toBe(4);
  });
});

const screen = (top, bottom = 0) => face([10, bottom, 0], [10, top, 0], [10, top, 10], [10, bottom, 10]);
const YARD = floor(0, 0, 20, 10);
const levelOf = (obj, more = {}) => ({ fileName: 'a.obj', data: Buffer.from(obj), radii: [0.4], ...more });
const [NEAR, FAR] = [{ at: [5, 0, 5] }, { at: [15, 0, 5] }];

describe('on a baked level', () => {
  const HEDGE = `${YARD}usemtl leaves\n${screen(4)}`;

  it.each([
    ['a wall', levelOf(YARD + screen(4)), NEAR, FAR, false],
    ['a wall, for a flyer', levelOf(YARD + screen(4)), { ...NEAR, class: 'air' }, FAR, false],
    ['a fence', levelOf(YARD + screen(1)), NEAR, FAR, true],
    ['a fence, between dwarves', levelOf(YARD + screen(1)), { ...NEAR, height: 1 }, { ...FAR, height: 1 }, false],
    ['a pit', levelOf(floor(0, 0, 8, 10) + floor(12, 0, 20, 10)), NEAR, FAR, true],
    ['a hedge', levelOf(HEDGE), NEAR, FAR, false],
    ['a material that is left out', levelOf(HEDGE, { opaque: { leaves: false } }), NEAR, FAR, true],
    [
      'a type that is left out',
      levelOf(HEDGE, { areas: { leaves: { type: 'trees' } }, opaque: { trees: false } }),
      NEAR,
      FAR,
      true,
    ],
    [
      'a ceiling, for a giant',
      levelOf(YARD + floor(0, 0, 20, 10, 3)),
      { ...NEAR, height: 6 },
      { at: [15, 3, 5] },
      false,
    ],
    ['a room, for a giant', levelOf(YARD + floor(0, 0, 20, 10, 3)), { ...NEAR, height: 6 }, FAR, true],
  ])('sight across %s', async (_, source, viewer, target, isSeen) => {
    expect(await sees(await worldOn(source), viewer, target)).toBe(isSeen);
  });

  it.each([
    [
      'a box',
      {
        box: [
          [10, 0, 0],
          [11, 3, 10],
        ],
      },
      false,
    ],
    [
      'a low box',
      {
        box: [
          [10, 0, 0],
          [11, 1, 10],
        ],
      },
      true,
    ],
    [
      'a box that is flat on the floor',
      {
        box: [
          [10, 0, 0],
          [11, 0, 10],
        ],
      },
      false,
    ],
    ['a circle', { circle: { at: [10, 0, 5], radius: 1 } }, false],
    ['a circle on the storey above', { circle: { at: [10, 4, 5], radius: 1 } }, true],
  ])('sight past %s', async (_, obstacle, isSeen) => {
    const world = await worldOn(levelOf(YARD));
    await world.add({ id: 1, ...obstacle });
    expect(await sees(world, NEAR, FAR)).toBe(isSeen);
  });
});

describe('a navmesh without its level', () => {
  const ramp = (from, to, low, high) => face([from, low, 0], [from, low, 10], [to, high, 10], [to, high, 0]);
  const given = (obj) => ({ fileName: 'a.obj', data: Buffer.from(obj), bake: false });

  it.each([
    ['open ground', YARD, FAR, true],
    ['a hill', floor(0, 0, 6, 10) + ramp(6, 10, 0, 3) + ramp(10, 14, 3, 0) + floor(14, 0, 20, 10), FAR, false],
    ['a gap, which may be a wall', floor(0, 0, 8, 10) + floor(12, 0, 20, 10), FAR, false],
    ['the floor above', YARD + floor(0, 0, 20, 10, 3), { at: [15, 3, 5] }, false],
  ])('has sight across %s', async (_, obj, target, isSeen) => {
    expect(await sees(await worldOn(given(obj)), NEAR, target)).toBe(isSeen);
  });

  it('sees along an upper floor, over the edges of the one below', async () => {
    const world = await worldOn(given(floor(0, 0, 8, 10) + floor(0, 0, 20, 10, 2.2)));
    expect(await sees(world, { at: [5, 2.2, 5] }, { at: [15, 2.2, 5] })).toBe(true);
  });

  it.each([
    ['wall', false],
    ['water', true],
  ])('has sight across a flat polygon of %s', async (type, isSeen) => {
    const vertices = [0, 10, 11, 20].flatMap((x) => [
      [x, 0],
      [x, 10],
    ]);
    const polygons = [0, 2, 4].map((first) => [first, first + 2, first + 3, first + 1]);
    const mesh = { vertices, polygons, types: ['ground', type, 'ground'], costs: [1, 255, 1] };
    expect(await sees(await worldOn({ mesh }))).toBe(isSeen);
  });

  it('says so when it is loaded, and so does a file of version 1', async () => {
    const old = { fileName: 'a.mfnav', data: readFileSync('test/engine/fixtures/version-1.mfnav') };
    for (const source of [given(YARD), old]) {
      const { sight, warnings } = (await worldOn(source)).map;
      expect([sight, warnings.at(-1)]).toEqual([
        'ground',
        expect.stringMatching(/no level geometry, so sight goes by/),
      ]);
    }
    expect((await worldOn(levelOf(YARD))).map).toMatchObject({ sight: 'triangles', warnings: [] });
  });
});

describe.each([
  [
    'a level',
    'a.obj',
    `${YARD}${screen(1)}usemtl leaves\n${screen(4, 2)}`,
    { radii: [0.4], opaque: { leaves: false } },
  ],
  [
    'a height map',
    'a.png',
    png(3, 2, [
      [0, 9, 0],
      [4, 5, 6],
    ]),
    { heights: { range: 9 }, hex: {}, radii: [0], opaque: { cliff: true } },
  ],
])('what blocks sight on %s', (_, fileName, content, options) => {
  it('is the same from the data folder and from a .mfnav file', async () => {
    const read = await loadFile(fileName, content, options);
    const { surface } = await surfaceFor(read.source.mesh, 0, new Uint8Array(256));
    const file = writeBakedFile({ ...read, radii: options.radii, surfaces: [surface] });
    for (const { occluders, opaque } of [unpackMap(await packMap(read)), await loadFile('a.mfnav', file)])
      expect({ occluders, opaque }).toEqual({ occluders: read.occluders, opaque: read.opaque });
  });

  it('is in the fingerprint', async () => {
    const [given, plain] = [
      await loadFile(fileName, content, options),
      await loadFile(fileName, content, { ...options, opaque: undefined }),
    ];
    expect(given.fingerprint).not.toBe(plain.fingerprint);
  });
});

describe('rays.trace', () => {
  it("says what it hit and where, in the game's units", async () => {
    const world = await worldOn({ rows: across('T'), cellSize: 2, origin: [100, 0] });
    await world.add({
      id: 7,
      box: [
        [104, 8],
        [106, 12],
      ],
      height: 2,
    });
    expect(await trace(world, [130, 10], [110, 10])).toEqual({
      status: 'hit',
      at: [122, 10],
      fraction: 0.4,
      normal: [1, 0],
      obstacle: null,
      type: 'trees',
    });
    expect(await trace(world, [102, 10], [110, 10])).toEqual({
      status: 'clear',
      at: [110, 10],
      fraction: 1,
      normal: null,
      obstacle: null,
      type: null,
    });
    expect(await trace(world, [102, 10], [130, 10], { aboveGround: [1.9, 1.9] })).toMatchObject({
      at: [expect.closeTo(104), 10],
      normal: [-1, 0],
      obstacle: 7,
      type: null,
    });
    expect((await trace(world, [102, 10], [130, 10], { class: 'air' })).status).toBe('clear');
  });

  it('goes up and down a level, and is not stopped by the floor that it starts on', async () => {
    const world = await worldOn(levelOf(YARD));
    expect(await trace(world, [5, 3, 5], [5, -1, 5])).toMatchObject({
      at: [5, 0, 5],
      fraction: 0.75,
      normal: [0, 1, 0],
      type: 'ground',
    });
    for (const to of [
      [9, 2, 5],
      [9, 0, 5],
      [5, 0, 5],
    ])
      expect((await trace(world, [5, 0, 5], to)).status).toBe('clear');
  });

  it('answers a large batch in order, for the world as it was when it was asked', async () => {
    const world = await (await startEngine({ workers: 1 })).world({ rows: across('.') });
    await world.add({ id: 1, box: BOX });
    const queries = range(30_000).map((index) => ({ from: WEST, to: index % 3 === 0 ? EAST : [8, 1] }));
    const [{ rays }] = await Promise.all([world.call('rays.trace', { queries }), world.clear(1)]);
    expect(rays.findIndex(({ status }, index) => status !== (index % 3 === 0 ? 'hit' : 'clear'))).toBe(-1);
  });

  it('refuses what does not fit the map', async () => {
    const [flat, level] = [await worldOn({ rows: ['..'], cellSize: 1e-6 }), await worldOn(levelOf(YARD))];
    await expect(trace(flat, [0, 0, 0], [1, 1])).rejects.toThrow('queries[0].from: a point on this map has 2 numbers');
    await expect(trace(flat, [0, 0], [1, 1], { class: 'mole' })).rejects.toThrow(/^unknownClass/);
    await expect(trace(flat, [-1e12, 0], [1e12, 0])).rejects.toThrow(/^tooLarge: queries\[0]/);
    await expect(trace(level, NEAR.at, FAR.at, { aboveGround: [1, 1] })).rejects.toThrow(
      'aboveGround: it is for flat maps',
    );
    await expect(level.add({ id: 1, circle: { ...NEAR, radius: 1 }, height: 1 })).rejects.toThrow('give heights');
    await expect(worldOn(levelOf(YARD, { opaque: { leafs: false } }))).rejects.toThrow(
      'no terrain type or material "leafs"',
    );
  });
});
