import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { Cells } from '../../src/nav/grid/cells.js';
import { packCell } from '../../src/nav/grid/directions.js';
import { findIslands, islandOfCell } from '../../src/nav/grid/islands.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { jumpGraphs, jumpSearch } from '../../src/nav/grid/search/jump-search.js';
import { nextSerial } from '../../src/nav/obstacles/versions.js';
import { Polyline } from '../../src/nav/polyline.js';
import { SearchBudget } from '../../src/nav/search-budget.js';
import { Oracle, range, rowsWhere } from '../support/oracle.js';

const SIDE = 160;

/** Ground that is all corners, so that a graph outgrows its memory in the middle of a search. */
function clutter(seed, landmarks) {
  const random = seededRandom(seed);
  const rows = rowsWhere(SIDE, SIDE, (x, y) => (x + y > 8 && random() < 0.12 ? '#' : '.'));
  const source = gridFromRows(rows, {});
  const typeCosts = new Uint8Array(source.typeNames.length);
  const { layer, words } = buildGridLayer({ source, typeCosts, size: 1 }, landmarks);
  const cells = new Cells(SIDE, SIDE, words, layer.bareTable);
  const islands = findIslands(cells);
  const goals = range(30)
    .map(() => [Math.floor(random() * SIDE), Math.floor(random() * SIDE)])
    .filter(
      ([x, y]) => cells.isOpen(x, y) && islandOfCell(cells, islands, x, y) === islandOfCell(cells, islands, 0, 0),
    );
  const searchAll = (serial, cap?) =>
    goals.map(([x, y]) => {
      const [walk, budget] = [new Polyline(), new SearchBudget(cap)];
      jumpSearch(layer, cells, serial, packCell(0, 0), packCell(x, y), budget, walk);
      const { expanded, isCapped } = budget;
      return { points: [...walk.toArray()], length: walk.lengthFrom(0), expanded, isCapped };
    });
  return { rows, goals, searchAll };
}

describe('jump point search', () => {
  it.each([0, 5, 32])('finds the optimum on cluttered ground with %i landmarks', (landmarks) => {
    const { rows, goals, searchAll } = clutter(1, landmarks);
    const optimumAt = new Oracle(rows).costsFrom([0.5, 0.5], 1);
    for (const [index, { length }] of searchAll(nextSerial()).entries())
      expect(length).toBeCloseTo(optimumAt(goals[index].map((along) => along + 0.5)), 3);
  });

  it('gives the same walks whatever its thread remembers', () => {
    const [ground, sameWithFewer, other] = [clutter(2, 16), clutter(2, 2), clutter(3, 7)];
    const serial = nextSerial();
    const expected = ground.searchAll(serial);
    expect(ground.searchAll(serial)).toEqual(expected);
    expect(sameWithFewer.searchAll(serial)).toEqual(sameWithFewer.searchAll(nextSerial()));
    for (const _ of range(8)) other.searchAll(nextSerial());
    const graphs = jumpGraphs.all();
    expect(ground.searchAll(nextSerial())).toEqual(expected);
    expect(graphs).toContain(jumpGraphs.all().at(-1));
  });

  it('is capped only if it needs more expansions than it may have', () => {
    const { searchAll } = clutter(4, 4);
    const whole = searchAll(nextSerial());
    const cap = whole[0].expanded;
    expect(searchAll(nextSerial(), cap).map(({ expanded, isCapped }) => [expanded, isCapped])).toEqual(
      whole.map(({ expanded }) => [Math.min(expanded, cap), expanded > cap]),
    );
  });
});
