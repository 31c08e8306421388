// A whole-map field beside textbook fast marching.

import { runToEnd } from '../../../src/core/steps.js';
import { type WholeField, wholeFieldSteps } from '../../../src/nav/flow/whole-field.js';
import { GridOverlay } from '../../../src/nav/grid/grid-overlay.js';
import type { GridView } from '../../../src/nav/grid/grid-terrain.js';
import { buildGridLayer } from '../../../src/nav/grid/layer.js';
import { nextSerial } from '../../../src/nav/obstacles/versions.js';
import { WordPool } from '../../../src/nav/obstacles/word-pool.js';
import { table } from '../../table.js';
import { marchWithHeap } from '../crowds/heap-marching.js';
import { checkClose, figure, milliseconds, race } from '../measure.js';
import type { GridCase } from './grid-cases.js';

const ROUNDS = 7;
/** Buckets settle a few cells out of turn. No cost may differ from the peer's by more than this share, and one cell. */
const TOLERANCE = 0.02;

export async function benchWholeField(cases: readonly GridCase[]): Promise<string> {
  const rows = [['Whole-map field', 'cells reached', 'ours ms', 'ns a cell', 'binary heap ms', 'ratio', 'mean gap %']];
  for (const gridCase of cases) {
    const { name, source, queries } = gridCase;
    const [x, y] = queries[queries.length - 1].to;
    const job = {
      kind: 'wholeField',
      view: bareView(gridCase),
      goals: Float64Array.of(x + 0.5, y + 0.5),
      window: { left: 0, top: 0, width: source.width, height: source.height },
      radius: 0,
      snap: 0,
      scale: 1,
    } as const;
    const ours = (): WholeField => runToEnd(wholeFieldSteps(job)) as WholeField;
    const peer = (): WholeField => marchWithHeap(source, x, y);
    const { reached, meanGap } = compare(ours(), peer(), name);
    const times = await race({ ours: () => milliseconds(ours), peer: () => milliseconds(peer) }, ROUNDS);
    const figures = [times.ours, (times.ours * 1e6) / reached, times.peer, times.peer / times.ours, 100 * meanGap];
    rows.push([name, ...[reached, ...figures].map(figure)]);
  }
  return table(rows);
}

function bareView({ source }: GridCase): GridView {
  const built = buildGridLayer({ source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 }, 0);
  const bare = { pool: new WordPool(built.words, built.usedWords), table: built.layer.bareTable, serial: nextSerial() };
  return new GridOverlay(built, bare).terrain().view;
}

function compare(ours: WholeField, peer: WholeField, name: string): { reached: number; meanGap: number } {
  let [reached, gaps] = [0, 0];
  for (const [cell, expected] of peer.integration.entries()) {
    const actual = ours.integration[cell];
    if (expected < Infinity) reached++;
    if ((ours.flow[cell] === 0) !== (peer.flow[cell] === 0))
      throw new Error(`only one has a way at ${cell} of ${name}`);
    if (actual === expected) continue;
    checkClose(actual, expected, 1 + TOLERANCE * Math.min(actual, expected), `the cost at ${cell} of ${name}`);
    gaps += Math.abs(actual - expected) / expected;
  }
  return { reached, meanGap: gaps / reached };
}
