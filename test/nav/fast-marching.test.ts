import { describe, expect, it } from 'vitest';
import { marchWithHeap } from '../../load/bench/crowds/heap-marching.js';
import { seededRandom } from '../../src/core/random.js';
import { runToEnd } from '../../src/core/steps.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { FastMarcher } from '../../src/nav/flow/eikonal.js';
import { headingX, headingY } from '../../src/nav/flow/eikonal-heading.js';
import { type WholeField, wholeFieldSteps } from '../../src/nav/flow/whole-field.js';
import { GridOverlay } from '../../src/nav/grid/grid-overlay.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { nextSerial } from '../../src/nav/obstacles/versions.js';
import { WordPool } from '../../src/nav/obstacles/word-pool.js';
import { brokenGround, openRows, range } from '../support/oracle.js';

function jobOn(rows, side = Infinity) {
  const source = gridFromRows(rows, {});
  const built = buildGridLayer({ source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 }, 0);
  const bare = { pool: new WordPool(built.words, built.usedWords), table: built.layer.bareTable, serial: nextSerial() };
  const goal = source.costs.indexOf(1, side < Infinity ? 0 : source.costs.length >> 1);
  const [x, y] = [goal % source.width, Math.floor(goal / source.width)];
  const job = {
    kind: 'wholeField',
    view: new GridOverlay(built, bare).terrain().view,
    goals: Float64Array.of(x + 0.5, y + 0.5),
    window: { left: 0, top: 0, width: Math.min(side, source.width), height: Math.min(side, source.height) },
    radius: 0,
    snap: 0,
    scale: 1,
  } as const;
  return { job, textbook: () => marchWithHeap(source, x, y) };
}

const fieldOf = (job) => runToEnd(wholeFieldSteps(job)) as WholeField;

describe('the marching kernel', () => {
  it.each([
    ['open ground', openRows(301, 203)],
    ['walls', brokenGround(seededRandom(1), 131, 97, '#', 0.05)],
    ['one row', openRows(67, 1)],
    ['one column', openRows(1, 67)],
  ])('agrees with textbook fast marching on %s', (_, rows) => {
    const { job, textbook } = jobOn(rows);
    const [ours, expected] = [fieldOf(job), textbook()];
    const isClose = (cost, cell) =>
      cost === ours.integration[cell] || Math.abs(cost - ours.integration[cell]) <= 0.005 * cost;
    expect(expected.integration.findIndex((cost, cell) => !isClose(cost, cell))).toBe(-1);
    const turns = Array.from(expected.flow, (heading, cell) =>
      Math.hypot(headingX(heading) - headingX(ours.flow[cell]), headingY(heading) - headingY(ours.flow[cell])),
    );
    expect(turns.reduce((sum, turn) => sum + turn) / turns.length).toBeLessThan(1);
  });

  it('gives the same field after a front that was left half way, and beside another job', () => {
    const rows = brokenGround(seededRandom(2), 400, 300, '##39', 0.02);
    const [whole, corner, other] = [jobOn(rows), jobOn(rows, 8), jobOn(openRows(400, 300))];
    const expected = fieldOf(whole.job);
    fieldOf(corner.job);
    const steps = wholeFieldSteps(whole.job);
    let step = steps.next();
    for (; !step.done; step = steps.next()) fieldOf(other.job);
    for (const key of ['integration', 'flow'])
      expect(Buffer.from(step.value[key].buffer).equals(Buffer.from(expected[key].buffer))).toBe(true);
  });

  it('has room for a front that holds most of the cells, and crosses the costliest ground', () => {
    const side = 202;
    const marcher = new FastMarcher(side, side);
    marcher.reset(1);
    marcher.values.fill(Infinity);
    const inner = range(side * side).filter((cell) =>
      [cell % side, Math.floor(cell / side)].every((along) => along > 0 && along < side - 1),
    );
    const isSource = (cell) => (cell % side) % 3 === 2;
    for (const cell of inner) {
      marcher.layCell(cell, 254);
      if (!isSource(cell)) continue;
      marcher.values[cell] = 0;
      marcher.addSource(cell);
    }
    marcher.start();
    while (!marcher.isSpent) marcher.advance(100);
    const isRight = (cell) => (isSource(cell) ? marcher.values[cell] === 0 : marcher.values[cell] <= 254);
    expect(inner.filter((cell) => !isRight(cell))).toEqual([]);
  });
});
