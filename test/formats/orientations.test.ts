// Holds each orientation against where the editor draws its tiles.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { apply } from '../../src/maps/formats/affine.js';
import { CellBudget } from '../../src/maps/formats/canvas.js';
import { Coverer } from '../../src/maps/formats/tiled/cover.js';
import { cellAt } from '../../src/maps/formats/tiled/layout.js';
import { loadFile, tmx } from '../support/map-files.js';

const [WIDTH, HEIGHT, SIDE] = [32, 24, 12];
const STAGGERS = ['x', 'y'].flatMap((staggeraxis) =>
  ['odd', 'even'].map((staggerindex) => ({ staggeraxis, staggerindex })),
);
const KINDS = [
  { orientation: 'orthogonal' },
  { orientation: 'isometric' },
  { orientation: 'oblique', skewx: 8, skewy: 4 },
  ...STAGGERS.map((stagger) => ({ orientation: 'staggered', ...stagger })),
  ...STAGGERS.map((stagger) => ({ orientation: 'hexagonal', hexsidelength: SIDE, ...stagger })),
];

/** The middle of a tile on the screen, and in the coordinates that an object there has. */
function middleOf({ orientation, staggeraxis, staggerindex, hexsidelength = 0 }, column, row) {
  const [x, y] = [column + 0.5, row + 0.5];
  if (orientation === 'isometric')
    return { screen: [((x - y + 3) * WIDTH) / 2, ((x + y) * HEIGHT) / 2], object: [x * HEIGHT, y * HEIGHT] };
  if (orientation === 'oblique')
    return { screen: [x * WIDTH + y * 8, y * HEIGHT + x * 4], object: [x * WIDTH, y * HEIGHT] };
  const shift = (line) => (Math.abs(line % 2) === Number(staggerindex === 'odd') ? 0.5 : 0);
  const screen = {
    undefined: [x * WIDTH, y * HEIGHT],
    y: [(x + shift(row)) * WIDTH, (HEIGHT + row * (HEIGHT + hexsidelength)) / 2],
    x: [(WIDTH + column * (WIDTH + hexsidelength)) / 2, (y + shift(column)) * HEIGHT],
  }[staggeraxis];
  return { screen, object: screen };
}

describe.each(KINDS)('%j', (kind) => {
  // Twelve tiles, from an odd and negative corner, each with a cost of its own and a marker on it.
  const tiles = Array.from({ length: 12 }, (_, at) => ({
    cost: at + 2,
    ...middleOf(kind, (at % 4) - 1, Math.floor(at / 4) - 3),
  }));
  const costs = tiles.map(
    ({ cost }, id) => `<tile id="${id}"><properties><property name="cost" value="${cost}"/></properties></tile>`,
  );
  const ground = `<tileset firstgid="1">${costs.join('')}</tileset>
    <layer><data encoding="csv"><chunk x="-1" y="-3" width="4" height="3">${tiles.map((_, at) => at + 1)}</chunk></data></layer>`;
  const load = (objects) =>
    loadFile(
      'a.tmx',
      tmx(4, 3, `${ground}<objectgroup name="Walls">${objects}</objectgroup>`, {
        ...kind,
        tilewidth: WIDTH,
        tileheight: HEIGHT,
        infinite: 1,
      }),
      { cellSize: 10, origin: [5, 7] },
    );
  const costAt = ({ grid, transform }, point) => {
    const [x, y] = cellAt(
      grid.hex,
      point.map((value, axis) => (value - transform.origin[axis]) / transform.scale),
    );
    return grid.costs[y * grid.width + x];
  };

  it('puts markers on their tiles, and converts to and from pixels', async () => {
    const read = await load(tiles.map(({ object: [x, y] }) => `<object name="m" x="${x}" y="${y}"/>`).join(''));
    expect(read.markers.map(({ at }) => costAt(read, at))).toEqual(tiles.map(({ cost }) => cost));
    expect(read.costs.filter((cost) => cost !== 255)).toHaveLength(tiles.length);
    for (const [index, { at }] of read.markers.entries()) {
      expect(apply(read.toPixels, at)).toEqual(tiles[index].screen.map((value) => expect.closeTo(value)));
      expect(apply(read.fromPixels, tiles[index].screen)).toEqual(at.map((value) => expect.closeTo(value)));
    }
    // Of 4 by 3 tiles, this many pairs share a side in the editor.
    const sides =
      { staggered: { y: 14, x: 15 }, hexagonal: { y: 23, x: 23 } }[kind.orientation]?.[kind.staggeraxis] ?? 17;
    const gaps = read.markers.flatMap(({ at: [x, y] }) =>
      read.markers.map(({ at }) => Math.hypot(at[0] - x, at[1] - y)),
    );
    expect(gaps.filter((gap) => Math.abs(gap - 10) < 1e-6)).toHaveLength(2 * sides);
  });

  it('blocks the tile under a small object', async () => {
    const { object, cost } = tiles[6];
    const { costs: left } = await load(`<object x="${object[0] - 2}" y="${object[1] - 2}" width="4" height="4"/>`);
    expect(tiles.map((tile) => tile.cost).filter((each) => !left.includes(each))).toEqual([cost]);
  });
});

it('covers the cells that hold a point of a triangle, and none far from it', () => {
  const layouts = [undefined, { orientation: 'pointy', shifted: 'odd' }, { orientation: 'flat', shifted: 'even' }];
  const corner = fc
    .tuple(fc.integer({ min: -300, max: 300 }), fc.integer({ min: -300, max: 300 }))
    .map(([x, y]) => [x / 97 + 0.003, y / 89 + 0.007]);
  const STEPS = 60;
  const property = fc.property(fc.constantFrom(...layouts), fc.tuple(corner, corner, corner), (hex, points) => {
    const [covered, inside, near] = [new Set(), new Set(), new Set()];
    const box = { left: -9, top: -9, right: 9, bottom: 9 };
    new Coverer(hex, new CellBudget()).cover({ kind: 'polygon', points }, box, (x, y) => covered.add(99 * x + y));
    const key = (x, y) => cellAt(hex, [x, y]).reduce((column, row) => 99 * column + row + 0);
    for (let first = 0; first <= STEPS; first++) {
      for (let second = 0; first + second <= STEPS; second++) {
        const [x, y] = [0, 1].map(
          (axis) =>
            (first * points[0][axis] + second * points[1][axis] + (STEPS - first - second) * points[2][axis]) / STEPS,
        );
        inside.add(key(x, y));
        for (const [dx, dy] of [
          [0, 0],
          [0.15, 0.15],
          [-0.15, 0.15],
          [0.15, -0.15],
          [-0.15, -0.15],
        ])
          near.add(key(x + dx, y + dy));
      }
    }
    expect([[...inside].filter((cell) => !covered.has(cell)), [...covered].filter((cell) => !near.has(cell))]).toEqual([
      [],
      [],
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
