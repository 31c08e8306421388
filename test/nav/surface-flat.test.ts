import { describe, expect, it } from 'vitest';
import { type Random, seededRandom } from '../../src/core/random.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { BUILT_IN_CLASSES, typeCostsOf } from '../../src/nav/movement-class.js';
import type { PolygonStyle } from '../../src/nav/surface/draft-mesh.js';
import { surfaceOfGrid } from '../../src/nav/surface/grid-surface.js';
import { surfaceOfGround, uniteOutlines } from '../../src/nav/surface/outline-surface.js';
import { checkSurface, polygonsAt, polygonsOf } from '../support/surface.js';

const SEEDS = Array.from({ length: 30 }, (_, seed) => seed);

function fromRows(rows: string[], radius = 0, polygons: PolygonStyle = 'convex', movement = BUILT_IN_CLASSES[0]) {
  const grid = gridFromRows(rows, {});
  const built = surfaceOfGrid(grid, typeCostsOf(movement, grid.typeNames), radius, polygons);
  return { grid, ...built, ...checkSurface(built.surface) };
}

describe('a grid', () => {
  it('does not join cells that touch at a corner', () => {
    expect(fromRows(['.#', '#.'])).toMatchObject({ area: 2, islands: 2 });
  });

  it('has the ground of the movement class', () => {
    expect(BUILT_IN_CLASSES.map((movement) => fromRows(['.WW#'], 0, 'convex', movement).area)).toEqual([1, 2, 4]);
  });

  it.each([
    [0.4, 1],
    [0.499, 1],
    [0.6, 2],
    [0.9, 2],
    [1.4, 3],
    [2.4, 5],
  ])('lets a radius of %f through a gap of %i and no less', (radius, gap) => {
    const room = new Array(6).fill('.'.repeat(9));
    const islandsAt = (width: number) =>
      fromRows([...room, `#${'.'.repeat(width)}`.padEnd(9, '#'), ...room], radius).islands;
    expect([islandsAt(gap), islandsAt(gap - 1)]).toEqual([1, 2]);
  });

  it('says when a body fits nowhere', () => {
    expect(fromRows(['..'], 1e12)).toMatchObject({ polygons: 0, warnings: ['nothing is walkable'] });
  });

  it('is ground exactly where a square body fits, at the cost of the cell', () => {
    for (const seed of SEEDS) {
      const random = seededRandom(seed);
      const letter = (): string => '##33S...............'[Math.floor(random() * 20)];
      const rows = Array.from({ length: 12 }, () => Array.from({ length: 15 }, letter).join(''));
      const radius = [0, 0.4, 0.5, 0.9, 1][seed % 5];
      const { grid, surface } = fromRows(rows, radius, seed % 2 ? 'convex' : 'triangles');
      const polygons = polygonsOf(surface);
      for (let sample = 0; sample < 100; sample++) {
        const [x, y] = [15 * random(), 12 * random()];
        const under = (centre: number): number[] => [-radius, 0, radius].map((reach) => Math.floor(centre + reach));
        const fits = under(y).every((row) => under(x).every((column) => (rows[row]?.[column] ?? '#') !== '#'));
        const cell = 15 * Math.floor(y) + Math.floor(x);
        const found = polygonsAt(polygons, [x, y]).map((at) => [surface.costs[at], surface.types[at]]);
        expect(found, `seed ${seed}`).toEqual(fits ? [[grid.costs[cell], grid.types[cell]]] : []);
      }
    }
  });
});

type Loop = number[][];

function fromOutlines(outlines: Loop[][], radius = 0, polygons: PolygonStyle = 'convex') {
  const describe = (x: number, y: number): string => `${x},${y}`;
  const named = outlines.map(([boundary, ...holes]) => ({ name: 'yard', boundary, holes }));
  const built = surfaceOfGround(uniteOutlines(named, describe), radius, { weld: 0.001, polygons, describe });
  return { ...built, ...checkSurface(built.surface) };
}

function loop(...values: number[]): Loop {
  return values.flatMap((x, index) => (index % 2 ? [] : [[x, values[index + 1]]]));
}

function square(x: number, y: number, side: number): Loop {
  return loop(x, y, x + side, y, x + side, y + side, x, y + side);
}

function star(x: number, y: number, size: number, random: Random): Loop {
  return Array.from({ length: 9 }, (_, index) => {
    const [angle, reach] = [(2 * Math.PI * index) / 9, size * (0.3 + 0.7 * random())];
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  });
}

function edgesOf(ring: Loop): Loop[] {
  return ring.map((point, index) => [point, ring[(index + 1) % ring.length]]);
}

function encloses(ring: Loop, [x, y]: number[]): boolean {
  const crosses = ([[ax, ay], [bx, by]]: Loop) => ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  return edgesOf(ring).filter(crosses).length % 2 === 1;
}

function distanceTo([[ax, ay], [bx, by]]: Loop, [x, y]: number[]): number {
  const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y);
}

describe('outlines', () => {
  it('lose their holes, in either winding, and unite', () => {
    const yard = [square(0, 0, 10).reverse(), square(2, 2, 2), square(3, 3, 2).reverse()];
    expect(fromOutlines([yard])).toMatchObject({ area: 93, islands: 1 });
    expect(fromOutlines([yard, [square(9, 9, 2)], [square(11, 11, 1)]])).toMatchObject({ area: 97, islands: 2 });
  });

  it('shrink by the radius, to nothing at last', () => {
    expect(fromOutlines([[square(0, 0, 10)]], 1).area).toBeCloseTo(64, 3);
    for (const radius of [6, 1e12]) {
      expect(fromOutlines([[square(0, 0, 10)]], radius).warnings).toEqual(['nothing is walkable']);
    }
  });

  it.each([
    [/^badMap: yard.boundary crosses itself near/, [loop(0, 0, 2, 2, 2, 0, 0, 2)]],
    [/^badMap: yard.holes\[0\] crosses itself near/, [square(0, 0, 9), loop(1, 1, 2, 2, 3, 3, 3, 1, 2, 2, 1, 3)]],
    [/^badMap: yard.boundary is empty/, [loop(0, 0, 1, 1, 2, 2)]],
    [/^badMap: yard is empty/, [square(1, 1, 1), square(0, 0, 3)]],
  ])('are refused as %s', (error, outline) => {
    expect(() => fromOutlines([outline])).toThrow(error);
  });

  it('keep a body clear of every wall, and lose little more', () => {
    for (const seed of SEEDS) {
      const random = seededRandom(seed);
      const holes = Array.from({ length: 8 }, () => star(20 * random() - 10, 20 * random() - 10, 3, random));
      const [boundary, radius] = [star(0, 0, 20, random), [0, 0.4, 1.4][seed % 3]];
      const polygons = polygonsOf(
        fromOutlines([[boundary, ...holes]], radius, seed % 2 ? 'convex' : 'triangles').surface,
      );
      const walls = [boundary, ...holes].flatMap(edgesOf);
      const clearanceAt = (point: number[]): number => Math.min(...walls.map((wall) => distanceTo(wall, point)));
      expect(Math.min(...polygons.flat().map(clearanceAt)), `seed ${seed}`).toBeGreaterThanOrEqual(radius);
      for (let sample = 0; sample < 100; sample++) {
        const point = [30 * random() - 15, 30 * random() - 15];
        const isInside = encloses(boundary, point) && !holes.some((hole) => encloses(hole, point));
        const clearance = isInside ? clearanceAt(point) : -1;
        if (clearance >= radius && clearance <= Math.SQRT2 * radius + 0.001) continue;
        expect(polygonsAt(polygons, point), `seed ${seed}`).toHaveLength(clearance < radius ? 0 : 1);
      }
    }
  });
});
