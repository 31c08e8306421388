import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { SaxesParser } from 'saxes';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { pathCommand } from '../../src/cli/commands/path.js';
import { renderCommand } from '../../src/cli/commands/render.js';
import { css, groundColour, teamColour, WALL_COLOUR } from '../../src/cli/render/colours.js';
import { encodeJson } from '../../src/server/http/json.js';
import { move, worldOn } from '../support/engine.js';
import { runCommand, temporaryFolder } from '../support/process.js';

const ROWS = ['....#...', '....#.9.', '........', '........'];
const [OPEN, BLOCKED, PATH] = [css(groundColour(1)), css(WALL_COLOUR), '#e6186d'];
/** A floor 8 by 4 with a corner at (-8, 0), and a deck 3 above the half of it with the lesser y. */
const DECKS =
  ['-8 0 0', '0 0 0', '0 4 0', '-8 4 0', '-8 0 3', '0 0 3', '0 2 3', '-8 2 3'].map((point) => `v ${point}\n`).join('') +
  'f 1 2 3 4\nf 5 6 7 8\n';
const AS_DECKS = ['--no-bake', '--up', 'z'];

function fileWith(name, content) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  return path;
}
const gridFile = (name = 'yard.txt') => fileWith(name, ROWS.join('\n'));

async function printedBy(command, args) {
  const write = vi.spyOn(process.stdout, 'write').mockClear().mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await command
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parseAsync(args, { from: 'user' });
  return write.mock.calls.map(([text]) => text).join('');
}

/** The map is drawn 320 pixels wide, so `at` takes eighths of its width. */
async function picture(map, ...flags) {
  const output = join(temporaryFolder(), 'out.PNG');
  const caption = await printedBy(renderCommand(), [map, output, '--size', '320', ...flags]);
  const { data, width } = PNG.sync.read(readFileSync(output));
  const at = (x, y) => {
    const pixel = 4 * (Math.floor(40 * y) * width + Math.floor(40 * x));
    return css([...data.subarray(pixel, pixel + 3)]);
  };
  return { at, caption };
}

async function snapshotWithGate() {
  const world = await worldOn(ROWS, { clock: 'realtime' });
  await world.call('world.pause');
  await world.spawn({ id: 1, at: [0.5, 0.5] }, { id: 2, at: [1.5, 3.5], team: 1 });
  await world.add({
    id: 1,
    box: [
      [4, 2],
      [5, 4],
    ],
  });
  await world.order(move([2], [3.5, 0.5]));
  return world.call('world.snapshot');
}

describe('marchfield render', () => {
  it('draws a grid and a path', async () => {
    const { at, caption } = await picture(gridFile(), '--from', '0.5,2.5', '--to', '7.5,2.5');
    expect([at(0.5, 0.5), at(4.1, 1.9), at(6.5, 1.5), at(3.5, 2.5)]).toEqual([
      OPEN,
      BLOCKED,
      css(groundColour(9)),
      PATH,
    ]);
    expect(caption).toContain('path: complete, length 7, cost 7');
  });

  it("draws a window, in the game's units, and the ground of a class", async () => {
    const window = ['--origin', '-100,-100', '--cell-size', '10', '--window', '-60,-100,-40,-80'];
    const { at } = await picture(gridFile(), ...window);
    expect([at(1, 1), at(6, 1)]).toEqual([BLOCKED, OPEN]);
    expect((await picture(gridFile(), ...window, '--class', 'air')).at(1, 1)).toBe(OPEN);
  });

  it('draws hexagons', async () => {
    const { at } = await picture(gridFile(), '--hex', 'pointy', '--window', '0,0,8,4');
    expect([at(4.5, 0.58), at(5, 1.44), at(4.2, 1.44), at(7, 1.44)]).toEqual([
      BLOCKED,
      BLOCKED,
      OPEN,
      css(groundColour(9)),
    ]);
  });

  it('draws a field, with arrows that point to the goal', async () => {
    const [arrows, plain] = [
      await picture(gridFile(), '--field', '0.5,3.5'),
      await picture(gridFile(), '--field', '0.5,3.5', '--no-arrows'),
    ];
    expect(new Set([1.5, 3.5, 7.5].map((x) => plain.at(x, 3.2))).size).toBe(3);
    expect(plain.at(4.5, 0.5)).toBe(BLOCKED);
    const isInked = ([x, y]) => arrows.at(x, y) !== plain.at(x, y);
    // The shaft, a barb at the western end, and none at the eastern.
    expect(
      [
        [2.5, 3.5],
        [2.36, 3.61],
        [2.64, 3.61],
      ].map(isInked),
    ).toEqual([true, true, false]);
  });

  it('draws one storey, with y up the page where z is up', async () => {
    const map = fileWith('decks.obj', DECKS);
    const [all, lower, upper] = [
      await picture(map, ...AS_DECKS),
      await picture(map, ...AS_DECKS, '--storey', '0'),
      await picture(map, ...AS_DECKS, '--storey', '1'),
    ];
    expect(all.caption).toContain('2 storeys');
    expect([all, lower, upper].map(({ at }) => [at(4, 1) === OPEN, at(4, 3) === OPEN])).toEqual([
      [false, true],
      [true, true],
      [false, true],
    ]);
    expect(upper.at(4, 1)).not.toBe(all.at(4, 1));
    expect((await picture(map, ...AS_DECKS, '--between', '2,4')).at(4, 1)).toBe(upper.at(4, 1));
  });

  it('draws a snapshot, as bytes, as JSON, or as PowerShell saves that', async () => {
    const snapshot = await snapshotWithGate();
    for (const content of [
      snapshot.data,
      encodeJson(snapshot),
      Buffer.from(`\uFEFF${encodeJson(snapshot)}`, 'utf16le'),
    ]) {
      const { at, caption } = await picture(gridFile(), '--snapshot', fileWith('saved', content), '--routes');
      expect([at(0.5, 0.5), at(1.5, 3.5), at(4.5, 3.5)]).toEqual([teamColour(0), teamColour(1), '#6b4a3a']);
      expect(caption).toContain('1 obstacle; team 0: 1 agent; team 1: 1 agent');
    }
  });

  it('draws the cells that a snapshot has set', async () => {
    const world = await worldOn(ROWS);
    const patches = [
      {
        box: [
          [4, 0],
          [5, 1],
        ],
        cost: 1,
      },
      {
        box: [
          [1, 3],
          [2, 4],
        ],
        cost: 255,
      },
    ];
    await world.batch('cells.set', { patches });
    const { at } = await picture(
      gridFile(),
      '--snapshot',
      fileWith('saved', (await world.call('world.snapshot')).data),
    );
    expect([at(4.5, 0.5), at(4.5, 1.5), at(1.5, 3.5)]).toEqual([OPEN, BLOCKED, BLOCKED]);
  });

  it('runs a snapshot on to draw trails', async () => {
    const saved = fileWith('saved', (await snapshotWithGate()).data);
    const { caption } = await picture(gridFile(), '--snapshot', saved, '--trails', '2', '--every', '1');
    expect(caption).toContain('trails of 2 s');
    await expect(picture(gridFile(), '--trails', '2')).rejects.toThrow('--trails needs --snapshot');
  });

  it('draws the trails of a few agents solid', async () => {
    const saved = fileWith('saved', (await snapshotWithGate()).data);
    const output = join(temporaryFolder(), 'out.svg');
    await printedBy(renderCommand(), [gridFile(), output, '--snapshot', saved, '--trails', '2']);
    expect(readFileSync(output, 'utf8')).toContain('stroke-opacity="1"');
  });

  it('keeps names as text in SVG', async () => {
    const output = join(temporaryFolder(), 'out.svg');
    await printedBy(renderCommand(), [gridFile(), output, '--title', '</text><script>"&\u0001\uffff']);
    const [parser, tags, texts] = [new SaxesParser(), [], []];
    parser.on('opentag', ({ name }) => tags.push(name));
    parser.on('text', (text) => texts.push(text));
    parser.write(readFileSync(output, 'utf8')).close();
    expect(tags).not.toContain('script');
    expect(texts).toContain('</text><script>"&  ');
  });

  it('keeps the SVG of a large navmesh small', async () => {
    const pillars = Array.from({ length: 200 }, (_, y) => (y % 2 ? '.#' : '..').repeat(100));
    const output = join(temporaryFolder(), 'out.svg');
    const flags = ['--as', 'mesh', '--polygons', 'triangles', '--size', '400'];
    expect(await printedBy(renderCommand(), [fileWith('hall.txt', pillars.join('\n')), output, ...flags])).toMatch(
      /\d\d,\d{3} polygons/,
    );
    expect(readFileSync(output).length).toBeLessThan(500_000);
  });

  it.each([
    [['--from', '1,1'], 'both --from and --to'],
    [['--field', '1,1', '--field', '1,1,1'], '--field, goal 2: a point on this map has 2 numbers'],
    [['--field', '1,1', '--as', 'mesh'], 'needs a grid'],
    [['--storey', '1'], 'has 1 storey'],
    [['--between', '0,1'], 'is flat'],
    [['--window', '8,0,12,4'], 'covers none'],
    [['--window', '1,1,1,3'], 'too narrow'],
    [['--class', 'mole'], /^map "yard\.\w+" has no movement class "mole"/],
    [['--snapshot', 'package.json'], 'has no "data"'],
    [['--snapshot', 'README.md'], 'not a marchfield snapshot'],
  ])('refuses %j', async (flags, message) => {
    const output = join(temporaryFolder(), 'out.svg');
    await expect(printedBy(renderCommand(), [gridFile(), output, ...flags])).rejects.toThrow(message);
    expect(existsSync(output)).toBe(false);
  });

  it('writes no other kind of file, and never over the map', async () => {
    const map = gridFile('yard.png');
    await expect(printedBy(renderCommand(), [map, `${map}.jpg`])).rejects.toThrow('.svg or .png');
    await expect(printedBy(renderCommand(), [map, map])).rejects.toThrow('the map itself');
  });

  it('says why it cannot write', async () => {
    const map = gridFile();
    await expect(printedBy(renderCommand(), [map, join(map, 'out.svg')])).rejects.toThrow('cannot write');
  });

  it('warns of a map in which no walls were found', async () => {
    const map = join(temporaryFolder(), 'bare.tmj');
    const size = { width: 2, height: 1 };
    const layers = [{ type: 'tilelayer', name: 'Bottom', ...size, data: [1, 1] }];
    const tiles = { orientation: 'orthogonal', tilewidth: 8, tileheight: 8, tilesets: [] };
    writeFileSync(map, JSON.stringify({ ...size, ...tiles, layers }));
    expect(await runCommand(['render', map, `${map}.svg`])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^warning: .*Bottom/),
    });
  });
});

describe('marchfield path', () => {
  it('answers as a server does', async () => {
    const world = await worldOn({ rows: ROWS, origin: [-8, -4] });
    const { status, stdout } = await runCommand([
      'path',
      gridFile(),
      '-7.5,-3.5',
      '--origin',
      '-8,-4',
      '-.5,-3.5',
      '--radius',
      '0.4',
    ]);
    expect([status, JSON.parse(stdout)]).toEqual([0, await world.path([-7.5, -3.5], [-0.5, -3.5], { radius: 0.4 })]);
  });

  it('takes 3D points', async () => {
    const printed = await printedBy(pathCommand(), [fileWith('decks.obj', DECKS), '-7,1,3', '[-1, 1, 3]', ...AS_DECKS]);
    expect(JSON.parse(printed)).toMatchObject({
      status: 'complete',
      points: [
        [-7, 1, 3],
        [-1, 1, 3],
      ],
    });
  });

  it("goes by a snapshot's obstacles, and exits with 2 where there is no path", async () => {
    const { data } = await snapshotWithGate();
    const { status, stdout } = await runCommand(
      ['path', gridFile(), '1,1', '7,3', '--snapshot', '-', '--no-partial'],
      {},
      data,
    );
    expect([status, JSON.parse(stdout).status]).toEqual([2, 'unreachable']);
    const changed = [fileWith('open.txt', '........\n'.repeat(4)), '1,1', '7,1', '--snapshot', fileWith('saved', data)];
    await expect(printedBy(pathCommand(), changed)).rejects.toThrow('pass --remap');
    expect(JSON.parse(await printedBy(pathCommand(), [...changed, '--remap'])).length).toBe(6);
  });

  it.each([
    ['1', 'x,y or x,y,z'],
    ['1,north', 'must be a number'],
    ['1,1,1', /^from: .*2 numbers/],
  ])('refuses the point %s', (from, message) =>
    expect(printedBy(pathCommand(), [gridFile(), from, '2,2'])).rejects.toThrow(message),
  );
});
