import { quote } from '../../../core/errors.js';
import { decodeText } from '../../../core/text.js';
import type { GridSource } from '../../../nav/grid/grid-source.js';
import type { Legend } from '../legend.js';
import { checkGridSize, gridFromRows } from './letter-grid.js';
import { lineFault, splitLines } from './text.js';

interface Header {
  width: number;
  height: number;
  lineCount: number;
}

/** Reads a `.map` file of the Moving AI benchmarks: `type octile`, `height H`, `width W`, `map`, then the rows. */
export function readMovingAi(bytes: Uint8Array, legend: Legend): GridSource {
  const lines = splitLines(decodeText(bytes)).map((line) => line.trim());
  const { width, height, lineCount } = readHeader(lines);
  checkGridSize(width, height);
  const rows = lines.flatMap((text, index) => (index >= lineCount && text !== '' ? [{ text, line: index + 1 }] : []));
  const misfit = rows.slice(0, height).find(({ text }) => text.length !== width);
  if (misfit)
    throw lineFault(misfit.line, `the row has ${misfit.text.length} cells, and the header says width ${width}`);
  if (rows.length > height)
    throw lineFault(rows[height].line, `there are more rows than the header's height ${height}`);
  if (rows.length < height) {
    throw lineFault(
      rows.at(-1)?.line ?? lineCount,
      `the file ends after ${rows.length} rows, and the header says height ${height}`,
    );
  }
  const texts = rows.map(({ text }) => text);
  return gridFromRows(texts, legend, (row) => `line ${rows[row].line}`);
}

function readHeader(lines: readonly string[]): Header {
  const sizes: { width?: number; height?: number } = {};
  for (const [index, text] of lines.entries()) {
    const [key, value = '', ...rest] = text.toLowerCase().split(/\s+/, 3);
    if (key === '' || (key === 'type' && value === 'octile')) continue;
    if ((key === 'width' || key === 'height') && /^\d+$/.test(value) && rest.length === 0) {
      sizes[key] = Number(value);
    } else if (key === 'map' && value === '') {
      const { width, height } = sizes;
      if (width !== undefined && height !== undefined) return { width, height, lineCount: index + 1 };
      throw lineFault(index + 1, `the header gives no ${width === undefined ? 'width' : 'height'} before "map"`);
    } else {
      throw lineFault(index + 1, `expected "type octile", "height H", "width W" or "map", and found ${quote(text)}`);
    }
  }
  throw lineFault(lines.length, 'the file ends before the line "map"');
}
