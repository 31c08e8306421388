import { expect, it } from 'vitest';
import { ldtkLevel, ldtkProject, loadFile } from '../support/map-files.js';

const PLAYER = {
  __identifier: 'Player',
  __pivot: [0.5, 1],
  px: [4, 8],
  width: 8,
  height: 8,
  fieldInstances: [{ __identifier: 'life', __value: 3 }],
};
const WEST = ldtkLevel('West', ['01', '23'], { worldX: -16 });
const EAST = ldtkLevel('East', ['00'], { worldY: 8 }, [PLAYER]);
const load = (project, options = {}) => loadFile('game/world.ldtk', project, options);

it('joins the levels of a world where they lie, with wall between', async () => {
  const read = await load(ldtkProject([WEST, EAST]));
  expect(read).toMatchObject({
    rows: ['.###', '#...'],
    transform: { origin: [-2, 0] },
    levels: ['West', 'East'],
    markers: [{ name: 'Player', level: 'East', at: [0.5, 1.5], properties: { life: 3 } }],
    toPixels: [8, 0, 0, 0, 8, 0],
    warnings: [expect.stringContaining('plain ground: "Terrain/mud"')],
  });
  expect(read.types[4]).toBe('water');
});

it.each([
  [{ level: 'West' }, '.# #.'],
  [{ level: 'West', blocked: ['Terrain'], legend: { mud: { cost: 5 } } }, '.# #5'],
  [{ level: 'West', blocked: ['3'] }, '.. .#'],
  [{ level: 'East', blocked: ['Player'] }, '#.'],
])('follows %j', async (options, picture) => {
  const { rows, transform } = await load(ldtkProject([WEST, EAST]), options);
  expect([rows.join(' '), transform.origin]).toEqual([picture, [0, 0]]);
});

it.each([
  ['a linear layout', ldtkProject([WEST, EAST], { worldLayout: 'LinearHorizontal' })],
  ['another depth', ldtkProject([WEST, { ...EAST, worldDepth: 1 }])],
  [
    'another world',
    ldtkProject([], { worlds: [WEST, EAST].map((level, at) => ({ identifier: `w${at}`, levels: [level] })) }),
  ],
])('reads the first level and warns of one in %s', async (_, project) => {
  const { levels, warnings } = await load(project);
  expect([levels, warnings[0]]).toEqual([['West'], expect.stringContaining('"East"; choose with level')]);
  expect((await load(project, { level: 'East' })).rows).toEqual(['..']);
  await expect(load(project, { level: ['West', 'East'] })).rejects.toThrow(/^badParams: level: levels join only/);
});

it('reads levels from their own files, or one such file alone', async () => {
  const project = ldtkProject([{ ...WEST, layerInstances: null, externalRelPath: 'world/West.ldtkl' }]);
  expect((await load(project, { files: { 'game/world/West.ldtkl': JSON.stringify(WEST) } })).rows).toEqual([
    '.#',
    '#.',
  ]);
  await expect(load(project)).rejects.toThrow('badMap: level "West": there is no "game/world/West.ldtkl"');
  const alone = await loadFile('a.ldtkl', JSON.stringify(ldtkLevel('A', ['01'])));
  expect([alone.rows, alone.warnings]).toEqual([['.#'], [expect.stringContaining('the only value')]]);
});

it('takes the finest layer for its cells, and keeps a coarse one inside its level', async () => {
  const level = ldtkLevel('A', ['000']);
  level.layerInstances.push({
    __identifier: 'Walls',
    __type: 'IntGrid',
    __cWid: 2,
    __cHei: 1,
    __gridSize: 16,
    intGridCsv: [0, 1],
  });
  expect((await load(ldtkProject([level, ldtkLevel('B', ['0'], { worldX: 24 })]))).rows).toEqual(['..#.']);
});

it.each([
  [ldtkProject([WEST]), { level: 'Wets' }, /^badParams: level: .*"Wets"; it has "West"/],
  [ldtkProject([WEST]), { blocked: ['wals'] }, /^badParams: blocked: .*"walls"/],
  [ldtkProject([WEST]).replace('[0,1,2,3]', '[0,1,2]'), {}, /^badMap: level "West", layer "Terrain": intGridCsv has 3/],
  [ldtkProject([{ ...WEST, layerInstances: [] }]), {}, /has no IntGrid layer/],
  [ldtkProject([WEST, { ...EAST, worldX: 1e8 }]), {}, /^tooLarge: .*gridSide/],
  ['{\n"levels": [\n1, two]}', {}, /^badMap: line 3: the JSON is broken/],
])('names the cause of a refusal (%#)', async (project, options, error) => {
  await expect(load(project, options)).rejects.toThrow(error);
});
