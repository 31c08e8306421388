// Cost tables as spreadsheets save them.

import { CsvError, parse } from 'csv-parse/sync';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import { WALL } from '../../nav/obstacles/obstacle.js';
import { Canvas, type Paint, Palette } from './canvas.js';
import type { GridRead } from './grid-read.js';
import { groundOfCost, type Legend } from './legend.js';
import { checkGridSize } from './text/letter-grid.js';
import { DELIMITERS, NUMBER } from './text/spreadsheet.js';
import { blankLineFault, lineFault, splitLines } from './text/text.js';

interface Row {
  readonly line: number;
  readonly cells: string[];
}

const SAMPLE_LINES = 100;
const SAMPLE_LETTERS = 200;
/** Of a line, for each cell that a row may have. Twice what NumPy writes. */
const MAX_CELL_LETTERS = 52;
/** 1, 2, 3 may well be costs, but hardly this many in a row. */
const SUSPECT_COUNT = 5;
const KNOWN_TEXTS = 4096;
/** What stands over a column of the rows' numbers. */
const CORNER = /^(|#|y|row|index|id|y[\\/]x)$/i;

export function readTable(bytes: Uint8Array, legend: Legend): GridRead {
  const lines = splitLines(decodeText(bytes));
  const delimiter = findDelimiter(lines);
  const table = new Table(legend, delimiter);
  for (const [index, text] of lines.entries()) {
    if (!/^"?sep=/i.test(text))
      table.add({ line: index + 1, cells: text === '' ? [] : split(text, delimiter, index + 1) });
  }
  return table.finish();
}

function findDelimiter(lines: readonly string[]): string {
  const sample = lines
    .filter((line) => line.trim() !== '')
    .slice(0, SAMPLE_LINES)
    .map((line) => line.slice(0, SAMPLE_LETTERS));
  const [, declared] = /^"?sep=(.)/i.exec(sample[0] ?? '') ?? [];
  if (declared) return declared;
  const count = (pattern: RegExp): number => sample.filter((line) => pattern.test(line.trim())).length;
  const counts = DELIMITERS.map((delimiter) => count(new RegExp(`[${delimiter}]`)));
  const most = Math.max(...counts);
  return count(/^[^\t;|,]*\d +-?\d[^\t;|,]*$/) > most ? ' ' : DELIMITERS[counts.indexOf(most)];
}

/** Line by line, so that a stray quote cannot swallow rows. */
function split(text: string, delimiter: string, line: number): string[] {
  if (text.length > MAX_CELL_LETTERS * LIMITS.gridSide)
    throw new CallError(
      'tooLarge',
      `line ${line} is too long for a row within the limit gridSide of ${LIMITS.gridSide}`,
    );
  const tidy = delimiter === ' ' ? text.trim().replace(/\s+/g, ' ') : text;
  // The library is many times slower, and only quotes need it.
  if (!tidy.includes('"')) return tidy.split(delimiter).map((cell) => cell.trim());
  try {
    const [cells = []] = parse(tidy, { delimiter, trim: delimiter !== ' ', relax_quotes: true });
    return cells.map((cell) => cell.trim());
  } catch (error) {
    throw error instanceof CsvError
      ? lineFault(line, 'a quoted cell is not closed, or has text after its quote')
      : error;
  }
}

class Table {
  private readonly legend: Map<string, Paint>;
  private readonly delimiter: string;
  private readonly palette = new Palette();
  /** Paints by text, since a table has few different cells. */
  private readonly known = new Map<string, Paint | undefined>();
  private readonly rows: Uint16Array[] = [];
  private readonly warnings: string[] = [];
  private readonly titles: number[] = [];
  private emptyLine = 0;
  private firstLine = 0;
  /** Of the first cost in each line. */
  private firstColumn = 0;
  private heading: string[] = [];
  /** The number of the first row, where a column numbers them. */
  private firstLabel: number | undefined;
  private readonly firstCells: string[] = [];

  constructor(legend: Legend, delimiter: string) {
    this.delimiter = delimiter;
    const entries = Object.entries(legend);
    this.legend = new Map(
      entries.map(([text, ground]) => [String(numberIn(text) ?? text), this.palette.paintOf(ground)]),
    );
  }

  add({ line, cells }: Row): void {
    const isSparse = this.legend.has('');
    // A spreadsheet pads a table with the empty rows and columns around it.
    if (!isSparse) cells.length = cells.findLastIndex(Boolean) + 1;
    if (cells.length === 0) this.emptyLine = line;
    else if (this.rows.length > 0 || !this.isHeading({ line, cells })) this.addCosts({ line, cells });
  }

  finish(): GridRead {
    const { rows, warnings, titles } = this;
    if (rows.length === 0) {
      const cause = titles.length > 0 ? `line ${titles[0]} and those after it have only words` : 'it is empty';
      throw new CallError('badMap', `the table has no row of costs: ${cause}`);
    }
    if (titles.length > 0) warnings.unshift(`left out as a heading: line ${titles.slice(0, 5).join(', ')}`);
    if (rows.length >= (titles.length > 0 ? 2 : SUSPECT_COUNT) && countsUp(this.firstCells))
      warnings.push('the first column was read as costs; remove it if it numbers the rows');
    const canvas = new Canvas(rows[0].length, rows.length, this.palette);
    let cell = 0;
    for (const row of rows) for (const paint of row) canvas.set(cell++, paint);
    return { grid: canvas.finish(), warnings };
  }

  /** A title or the columns' names. Those differ from each other, which a row of unknown symbols does not. */
  private isHeading({ line, cells }: Row): boolean {
    const filled = cells.filter(Boolean);
    const isWord = (text: string): boolean => this.paintOf(text) === undefined && numberIn(text) === undefined;
    const isTitle = filled.every(isWord) && new Set(filled).size === filled.length && /\p{L}/u.test(filled.join(''));
    // Numbered columns after a corner, as pandas writes them. No cost is 0.
    const isNumbering = isWord(cells[0]) && cells[1] === '0' && cells.length > 2 && countsUp(cells.slice(1));
    if (!isTitle && !isNumbering) return false;
    this.heading = cells;
    this.titles.push(line);
    return true;
  }

  private addCosts({ line, cells }: Row): void {
    if (this.rows.length === 0) this.begin({ line, cells });
    else if (this.emptyLine > 0) throw blankLineFault(this.emptyLine);
    this.emptyLine = 0;
    const { firstColumn, rows } = this;
    this.checkMargin({ line, cells });
    this.firstCells.push(cells[firstColumn]);
    const row = new Uint16Array(Math.max(0, cells.length - firstColumn));
    for (let x = 0; x < row.length; x++) {
      row[x] = this.paintOf(cells[firstColumn + x]) ?? this.refuse(line, firstColumn + x, cells[firstColumn + x]);
    }
    const width = rows[0]?.length ?? row.length;
    if (row.length !== width)
      throw lineFault(line, `the row has ${row.length} cells, and that in line ${this.firstLine} has ${width}`);
    checkGridSize(width, rows.push(row));
  }

  private begin({ line, cells }: Row): void {
    this.firstLine = line;
    const { heading } = this;
    const hasLabels = heading.length === cells.length && CORNER.test(heading[0]) && countsUp(cells.slice(0, 1));
    this.firstLabel = hasLabels ? Number(cells[0]) : undefined;
    this.firstColumn = hasLabels ? 1 : this.legend.has('') ? 0 : cells.findIndex(Boolean);
    if (hasLabels) this.warnings.push("left out as the rows' numbers: column 1");
    const costs = cells.slice(this.firstColumn);
    if (costs.length >= SUSPECT_COUNT && countsUp(costs))
      this.warnings.push(`line ${line} was read as costs; remove it if it numbers the columns`);
  }

  private checkMargin({ line, cells }: Row): void {
    const expected = this.firstLabel === undefined ? '' : String(this.firstLabel + this.rows.length);
    const stray = cells.slice(0, this.firstColumn).find((text) => text !== expected);
    if (stray === undefined) return;
    const cause = expected ? `the row's number ${expected}` : `an empty cell, as in line ${this.firstLine},`;
    throw lineFault(line, `expected ${cause} before the costs, and found ${quote(stray)}`);
  }

  private paintOf(text: string): Paint | undefined {
    const known = this.known.get(text);
    if (known !== undefined) return known;
    const value = this.mayBeThousands(text) ? undefined : numberIn(text);
    const cost = /^\+?inf(inity)?$/i.test(text) ? WALL : (value ?? 0);
    const isCost = Number.isInteger(cost) && cost >= 1 && cost <= WALL;
    const paint =
      this.legend.get(String(value ?? text)) ?? (isCost ? this.palette.paintOf(groundOfCost(cost)) : undefined);
    if (this.known.size < KNOWN_TEXTS) this.known.set(text, paint);
    return paint;
  }

  /** Semicolons come with decimal commas, and so with points between thousands. */
  private mayBeThousands(text: string): boolean {
    return (this.delimiter === ';' ? /^\d+\.\d{3}$/ : /^\d+,\d{3}$/).test(text);
  }

  private refuse(line: number, column: number, text: string): never {
    const example = text === '0' ? ', as in {"0": {"cost": 1}, "1": {"cost": 255}}' : '';
    throw new CallError(
      'badMap',
      `line ${line}, column ${column + 1}: ${text === '' ? 'an empty cell' : quote(text)} is not a whole cost of 1 to 254, or 255 for a wall; correct it, or add ${quote(text)} to legend${example}`,
    );
  }
}

function numberIn(text: string): number | undefined {
  return NUMBER.test(text) ? Number(text.replace(',', '.')) : undefined;
}

function countsUp(cells: readonly string[]): boolean {
  return ['0', '1'].includes(cells[0]) && cells.every((text, index) => text === String(Number(cells[0]) + index));
}
