import { describe, expect, it } from 'vitest';
import { type Random, seededRandom } from '../../src/core/random.js';
import { buildSurface, type SurfaceOptions } from '../../src/nav/surface/build-surface.js';
import { packRings } from '../../src/nav/surface/draft-mesh.js';
import { areaOfRing, checkSurface, heightIn, polygonsAt, polygonsOf } from '../support/surface.js';

type Face = number[][];

const STYLES = ['convex', 'triangles'] as const;

/** Every face has vertices of its own, so all joins come from welding. */
function build(faces: Face[], options: Partial<SurfaceOptions> = {}) {
  let count = 0;
  const soup = {
    vertices: Float64Array.from(faces.flat().flatMap(([x, y, height = 0]) => [x, y, height])),
    ...packRings(faces.map((face) => face.map(() => count++))),
    groups: new Int32Array(faces.length),
    groupNames: [''],
    locationOf: (face: number) => `face ${face}`,
  };
  const { surface, warnings } = buildSurface(soup, {
    weld: 0.001,
    polygons: 'convex',
    costs: new Uint8Array(faces.length).fill(1),
    types: new Uint8Array(faces.length),
    describe: (...position) => position.join(),
    ...options,
  });
  return { surface, warnings, ...checkSurface(surface) };
}

/** From "0 0, 1 0, 0 1 5". */
function face(corners: string): Face {
  return corners.split(',').map((corner) => corner.trim().split(' ').map(Number));
}

function box(x0: number, y0: number, x1: number, y1: number, height = 0): Face {
  return face(`${x0} ${y0}, ${x1} ${y0}, ${x1} ${y1}, ${x0} ${y1}`).map((point) => [...point, height]);
}

function tiles(side: number): Face[] {
  const places = Array.from({ length: side * side }, (_, index) => [index % side, Math.floor(index / side)]);
  return places.map(([x, y]) => box(x, y, x + 1, y + 1));
}

describe('joining', () => {
  it.each([
    ['a whole edge', box(1, 0, 2, 1), 1],
    ['a seam a hair wide', box(1.0008, 0, 2, 1), 1],
    ['a gap over the tolerance', box(1.0012, 0, 2, 1), 2],
    ['a T-junction', box(1, 0.25, 2, 0.75), 1],
    ['edges that partly overlap', box(1, 0.5, 2, 3), 1],
    ['a shared corner', box(1, 1, 2, 2), 2],
    ['a corner on an edge', face('1 0.5, 2 0, 2 1'), 2],
    ['a storey above', box(1, 0, 2, 1, 3), 2],
    ['a ramp alongside', face('1 0 0, 2 0 0, 2 1 1, 1 1 1'), 2],
  ])('counts the islands at %s', (_, other, islands) => {
    for (const polygons of STYLES) expect(build([box(0, 0, 1, 1), other], { polygons }).islands).toBe(islands);
  });

  it('takes the ramp where it and a floor leave one edge, and says so', () => {
    const { surface, islands, warnings } = build([box(0, 0, 1, 1), box(1, 0, 2, 1), face('1 0, 2 0 1, 2 1 1, 1 1')]);
    const ramp = polygonsOf(surface).findIndex((ring) => ring.some(([, , height]) => height === 1));
    expect([islands, surface.neighbours.includes(ramp)]).toEqual([2, true]);
    expect(warnings).toEqual([expect.stringMatching(/uppermost \(1\): face 1 at 1,1,0/)]);
  });

  it('leaves a barrier closed, also where the two sides meet round its end', () => {
    const barriers = new Uint8Array(12).fill(1, 1, 2);
    expect(build([box(0, 0, 1, 1), box(1, 0, 2, 1), box(0, 1, 2, 2)], { barriers })).toMatchObject({
      islands: 1,
      walls: 10,
    });
  });

  it('steps up by the climb and no more', () => {
    const faces = [box(0, 0, 1, 3), box(1, 0, 2, 1, 0.3), box(1, 1, 2, 2, -0.3), box(1, 2.5, 2, 3, 0.5)];
    expect([0, 0.4, 0.6].map((climb) => build(faces, { climb }).islands)).toEqual([4, 2, 1]);
  });
});

describe('shaping', () => {
  it('merges a tiled floor into one polygon of four corners', () => {
    expect(build(tiles(40)).surface.corners).toHaveLength(4);
  });

  it('merges no faces of another cost, type or plane', () => {
    const pair = [box(0, 0, 1, 1), box(1, 0, 2, 1)];
    expect(build(pair).polygons).toBe(1);
    expect([...build(pair, { costs: Uint8Array.of(1, 7) }).surface.costs].sort()).toEqual([1, 7]);
    expect([...build(pair, { types: Uint8Array.of(0, 3) }).surface.types].sort()).toEqual([0, 3]);
    expect(build([pair[0], face('1 0, 2 0 0.01, 2 1 0.01, 1 1')]).polygons).toBe(2);
  });

  it('cuts a concave face, one with a hole on a stalk, and a warped one', () => {
    expect(build([face('0 0, 2 0, 2 1, 1 1, 1 2, 0 2')])).toMatchObject({ islands: 1, area: 3, walls: 8 });
    const keyhole = face('0 0, 3 0, 3 3, 0 3, 0 0, 1 1, 1 2, 2 2, 2 1, 1 1');
    expect(build([keyhole])).toMatchObject({ area: 8, walls: 16, warnings: [] });
    expect(build([face('0 0, 1 0, 1 1 1, 0 1')])).toMatchObject({ polygons: 2, islands: 1 });
  });

  it('keeps a hall with many doors cheap to search', () => {
    const rooms = Array.from({ length: 50 }, (_, room) => box(2 * room, 5, 2 * room + 1, 6));
    const { surface, islands } = build([box(0, 0, 100, 5), ...rooms]);
    const portals = Array.from(surface.costs, (_, polygon) => surface.neighbours.filter((to) => to === polygon).length);
    expect(islands).toBe(1);
    expect(Math.max(...portals)).toBeLessThanOrEqual(12);
  });

  it('keeps a face with relief whole, or shares the relief among its triangles', () => {
    const warped = face('0 0 0, 1 0 0, 1 1 1, 0 1 0');
    const triangles = [warped.slice(0, 3), [warped[2], warped[3], warped[0]]];
    const relief = { firstRelief: Int32Array.of(0, 2, 2), relief: Float64Array.from(triangles.flat(2)) };
    const faces = [warped, box(-1, 0, 0, 1)];
    const whole = build(faces, { relief });
    expect([whole.polygons, whole.islands, whole.surface.relief]).toEqual([2, 1, relief.relief]);
    const { firstRelief } = build(faces, { relief, polygons: 'triangles' }).surface;
    expect([...firstRelief.subarray(1).map((end, polygon) => end - firstRelief[polygon])].sort()).toEqual([0, 0, 1, 1]);
  });
});

describe('warnings', () => {
  it.each([
    [/^degenerate.*face 2$/, face('0 0, 1 1, 2 2')],
    [/^degenerate.*face 2$/, face('7 7, 7.0001 7, 7 7.0001')],
    [/^vertical.*face 2$/, face('0 0 0, 1 0 0, 1 0 1')],
    [/cross themselves.*face 2$/, face('5 5, 9 9, 9 5, 5 6')],
    [/repeat.*face 2$/, box(0, 0, 1, 1).reverse()],
  ])('match %s', (warning, odd) => {
    const { area, warnings } = build([box(0, 0, 1, 1), box(1, 0, 2, 1), odd]);
    expect([area, warnings]).toEqual([2, [expect.stringMatching(warning)]]);
  });

  it('name the first few flipped faces, which stay ground', () => {
    const faces = tiles(5).map((tile, index) => (index < 7 ? tile : tile.reverse()));
    const warnings = [expect.stringMatching(/^flipped.*\(7\): face 0; .*face 4; and 2 more$/)];
    expect(build(faces)).toMatchObject({ area: 25, warnings });
    expect(build(faces, { flat: true }).warnings).toEqual([]);
  });

  it('say when nothing is left', () => {
    expect(build([])).toMatchObject({ polygons: 0, warnings: ['nothing is walkable'] });
  });
});

/** Cuts a convex face along random chords, which leaves T-junctions everywhere. */
function shatter(whole: Face, depth: number, random: Random): Face[] {
  if (depth === 0 || areaOfRing(whole) < 1) return [whole];
  const pointOn = (edge: number): number[] => {
    const share = 0.25 + random() / 2;
    return whole[edge].map((value, axis) => value + share * (whole[(edge + 1) % whole.length][axis] - value));
  };
  const second = Math.floor(whole.length / 2);
  const [from, to] = [pointOn(0), pointOn(second)];
  const halves = [
    [from, ...whole.slice(1, second + 1), to],
    [to, ...whole.slice(second + 1), whole[0], from],
  ];
  return halves.flatMap((half) => {
    const shift = Math.floor(random() * half.length);
    return shatter([...half.slice(shift), ...half.slice(0, shift)], depth - 1, random);
  });
}

describe('seeded random faces', () => {
  // 338 leaves an edge barely longer than the tolerance, at an angle to a seam.
  const seeds = [...Array.from({ length: 30 }, (_, seed) => seed), 338];

  it.each(STYLES)('of a shattered, shaken slope heal into one sheet: %s', (polygons) => {
    for (const seed of seeds) {
      const random = seededRandom(seed);
      const shake = (): number => (seed % 2) * 0.0002 * (random() - 0.5);
      const faces = shatter(box(0, 0, 20, 20), 6, random)
        .map((piece) => piece.map(([x, y]) => [x + shake(), y + shake(), x / 4 + shake()]))
        .map((piece) => (random() < 0.3 ? piece.reverse() : piece));
      const { surface, area, walls, islands } = build(faces, { polygons });
      expect([area, walls, islands], `seed ${seed}`).toEqual([expect.closeTo(400, 1), expect.closeTo(80, 1), 1]);
      const [rings, point] = [polygonsOf(surface), [1 + 18 * random(), 1 + 18 * random()]];
      expect(polygonsAt(rings, point).map((at) => heightIn(rings[at], point))).toEqual([expect.closeTo(point[0] / 4)]);
    }
  });

  it.each(STYLES)('that overlap and cross at will still give a sound surface: %s', (polygons) => {
    for (const seed of seeds) {
      const random = seededRandom(seed);
      const pick = (count: number): number => Math.floor(random() * count);
      const corner = (): number[] =>
        [pick(5), pick(5), pick(1.2)].map((value) => value + (seed % 3) * 0.0006 * random());
      const faces = Array.from({ length: 40 }, () => Array.from({ length: 3 + pick(3) }, corner));
      expect(build(faces, { polygons, climb: seed % 2 }).area, `seed ${seed}`).toBeGreaterThan(0);
    }
  });
});
