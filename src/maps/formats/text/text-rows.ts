import { decodeText } from '../../../core/text.js';
import type { GridSource } from '../../../nav/grid/grid-source.js';
import type { Legend } from '../legend.js';
import { gridFromRows } from './letter-grid.js';
import { blankLineFault, splitLines } from './text.js';

/** Reads a text file that has a row of letters on each line. */
export function readTextRows(bytes: Uint8Array, legend: Legend): GridSource {
  const lines = splitLines(decodeText(bytes));
  // Space at the start is kept: it may be an indent or a cell, and only the legend can say.
  const rows = ' ' in legend ? lines : lines.map((line) => line.trimEnd());
  const first = rows.findIndex(Boolean);
  const kept = rows.slice(first, rows.findLastIndex(Boolean) + 1);
  if (kept.includes('')) throw blankLineFault(first + kept.indexOf('') + 1);
  return gridFromRows(kept, legend, (row) => `line ${first + row + 1}`);
}
