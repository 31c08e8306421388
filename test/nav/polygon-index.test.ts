import { expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { COVERS_SHIFT, columnAt, indexPolygons, rowAt, squareAt } from '../../src/nav/mesh/polygon-index.js';
import { surfaceOfGrid } from '../../src/nav/surface/grid-surface.js';
import { brokenGround, range } from '../support/oracle.js';
import { polygonsAt, polygonsOf } from '../support/surface.js';

it.each([1, 2])("a point's square is reached by each polygon that holds it, and covered by no other (%i)", (seed) => {
  const random = seededRandom(seed);
  const grid = gridFromRows(brokenGround(random, 48, 40, '#', 0.02), {});
  const { surface } = surfaceOfGrid(grid, new Uint8Array(grid.typeNames.length), 0, 'convex');
  const [index, polygons] = [indexPolygons(surface), polygonsOf(surface)];
  let covered = 0;
  for (const nth of range(1500)) {
    // A third lie on the cells' corners, and so on the polygons' edges. Some lie off the map.
    const [x, y] = [50, 42].map((size) => (nth % 3 ? size * random() : Math.floor(size * random())) - 1);
    const [column, row] = [columnAt(index, x), rowAt(index, y)];
    const [first, end] = index.firstEntries.subarray(row * index.columns + column);
    const square = squareAt(index, column, row, x, y);
    const having = (bit) =>
      [...index.polygons.subarray(first, end)].filter((_, at) => index.coverage[first + at] & bit);
    const holders = polygonsAt(polygons, [x, y]);
    expect(having(square)).toEqual(expect.arrayContaining(holders));
    const covering = having(square << COVERS_SHIFT);
    if (covering.length > 0) expect(holders).toEqual(covering);
    covered += covering.length;
  }
  expect(covered).toBeGreaterThan(300);
});
