// A table with named columns, as spreadsheets and scripts save it.

import { CsvError, type Info, type Options, parse } from 'csv-parse/sync';
import { listNames, quote } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { DELIMITERS } from '../../maps/formats/text/spreadsheet.js';

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Sheet {
  readonly names: readonly string[];
  readonly rows: readonly Row[];
  readonly delimiter: string;
}

/** Enough for a title and notes above the names. */
const HEAD_LINES = 50;
/** With the space, since a row may begin with a spreadsheet's #DIV/0! or #N/A. */
const COMMENT = /^# /;
const MAX_ROWS = 100_000;

/** The names are in the first row that has `known` among others, which also tells the delimiter. */
export function readSheet(bytes: Uint8Array, known: string): Sheet {
  const lines = decodeText(bytes).split(/\r\n?|\n/);
  const heads = lines
    .slice(0, HEAD_LINES)
    .flatMap((text, index) => DELIMITERS.map((delimiter) => ({ index, delimiter, names: namesIn(text, delimiter) })))
    .filter(({ names }) => names.filter(Boolean).length > 1);
  const head = heads.find(({ names }) => names.some((name) => isSameName(name, known)));
  if (head === undefined) {
    const found = heads[0] ? `line ${heads[0].index + 1} has ${listNames(heads[0].names)}` : 'no line has two columns';
    throw new Error(`there is no column ${quote(known)}; ${found}`);
  }
  const { index, delimiter, names } = head;
  // Emptied and not removed, so that the lines keep their numbers.
  const body = lines.map((text, at) => (at <= index || COMMENT.test(text) ? '' : text));
  const rows = rowsOf(body.join('\n'), delimiter).filter(
    // Logs that were joined repeat their names.
    ({ cells }) => cells.some(Boolean) && !names.every((name, column) => name === cells[column]),
  );
  if (rows.length > MAX_ROWS) throw new Error(`it has over ${MAX_ROWS} rows; give a sample of them`);
  const long = rows.find(({ cells }) => cells.slice(names.length).some(Boolean));
  if (long) throw new Error(`line ${long.line} has ${long.cells.length} cells, and there are ${names.length} names`);
  return { names, rows, delimiter };
}

export function isSameName(first: string, second: string): boolean {
  return first.trim().toLowerCase() === second.trim().toLowerCase();
}

function namesIn(text: string, delimiter: string): readonly string[] {
  try {
    // NumPy writes the names as a comment.
    return rowsOf(text.replace(COMMENT, ''), delimiter)[0]?.cells ?? [];
  } catch {
    return [];
  }
}

function rowsOf(text: string, delimiter: string): Row[] {
  let line = 0;
  try {
    return parse(text, {
      delimiter,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record(cells: string[], { lines }: Info): Row {
        line = lines;
        return { line, cells: cells.map((cell) => cell.trim()) };
      },
    } as unknown as Options) as unknown as Row[];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Error(
      `a quoted cell ${line ? `after line ${line}` : 'in the first row'} is not closed, or has text after its quote`,
    );
  }
}
