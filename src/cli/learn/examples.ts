// The examples in a sheet, as numbers. A cell that could be read in two ways is refused.

import { listNames, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { NUMBER } from '../../maps/formats/text/spreadsheet.js';
import { UNREACHABLE_DISTANCE } from '../../sim/world/index.js';
import type { LearnFlags } from '../commands/learn.js';
import { isSameName, type Row, readSheet, type Sheet } from './sheet.js';

export interface Example {
  readonly inputs: number[];
  /** A number, or the index of a class. */
  readonly target: number;
}

export interface Examples {
  readonly inputs: string[];
  readonly target: string;
  readonly classes: string[] | undefined;
  readonly rows: Example[];
}

/** Fewer leave nothing to learn from, or nothing to measure with. */
const MIN_ROWS = 10;
const MAYBE_THOUSANDS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const TRUTHS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));
/** What R, pandas, databases and Excel write for a value that is missing. */
const MISSING = /^(|na|n\/a|nan|null|#n\/a|#.+[!?])$/i;

export function readExamples(bytes: Uint8Array, flags: Pick<LearnFlags, 'target' | 'inputs' | 'classes'>): Examples {
  const sheet = readSheet(bytes, flags.target);
  const { names, rows } = sheet;
  const target = columnOf(names, flags.target);
  // A column with no name numbers the rows, or pads them.
  const wanted = flags.inputs ?? names.filter((name, column) => name !== '' && column !== target);
  const inputs = [...new Set(wanted.map((name) => columnOf(names, name)))];
  if (inputs.includes(target)) throw new Error(`the target ${quote(names[target])} cannot also be an input`);
  if (inputs.length > LIMITS.modelWidth)
    throw new Error(`the inputs are over the limit modelWidth of ${LIMITS.modelWidth}; choose some with --inputs`);
  if (rows.length < MIN_ROWS) throw new Error(`it has ${rows.length} examples, and needs at least ${MIN_ROWS}`);
  const cells = new Cells(sheet, [...inputs, target]);
  const labels = rows.map((row) => cells.text(row, target));
  // By the majority, so that one mistyped number is an error and does not make classes of them all.
  const isNumber = !flags.classes && 2 * labels.filter((label) => NUMBER.test(label)).length > labels.length;
  const classes = isNumber ? undefined : classesIn(labels, names[target]);
  return {
    inputs: inputs.map((column) => names[column]),
    target: names[target],
    classes,
    rows: rows.map((row, index) => ({
      inputs: inputs.map((column) => cells.number(row, column, 'or leave the column out with --inputs')),
      target: classes
        ? classes.findIndex((name) => isSameName(name, labels[index]))
        : cells.number(row, target, 'or give --classes'),
    })),
  };
}

function columnOf(names: readonly string[], wanted: string): number {
  const columns = [...names.keys()].filter((column) => isSameName(names[column], wanted));
  if (columns.length === 1) return columns[0];
  if (columns.length > 1) throw new Error(`${columns.length} columns are named ${quote(wanted)}`);
  throw new Error(`there is no column ${quote(wanted)}; there are ${listNames(names)}`);
}

/** Spellings that differ only in case are one class, named as it first appears. */
function classesIn(labels: readonly string[], column: string): string[] {
  const classes = [...new Map(labels.toReversed().map((label) => [label.toLowerCase(), label]))].sort();
  if (classes.length < 2) throw new Error(`${quote(column)} is ${quote(labels[0])} in every row`);
  if (classes.length > LIMITS.modelWidth)
    throw new Error(
      `${quote(column)} has ${classes.length} classes, over the limit modelWidth of ${LIMITS.modelWidth}`,
    );
  return classes.map(([, name]) => name);
}

class Cells {
  private readonly names: readonly string[];
  /** The marks that this file is known to put before decimals. */
  private readonly marks: Set<string>;

  constructor({ names, rows, delimiter }: Sheet, columns: readonly number[]) {
    this.names = names;
    const texts = rows.flatMap(({ cells }) => columns.map((column) => cells[column] ?? ''));
    this.marks = new Set(texts.filter((text) => NUMBER.test(text) && !MAYBE_THOUSANDS.test(text)).map(markIn));
    // Semicolons come with decimal commas, and so with points between thousands.
    if (delimiter !== ';' && !this.marks.has(',')) this.marks.add('.');
  }

  text(row: Row, column: number): string {
    const text = row.cells[column] ?? '';
    return MISSING.test(text) ? this.refuse(row, column, 'the value is missing; fill it in, or remove the row') : text;
  }

  number(row: Row, column: number, otherFix: string): number {
    const text = this.text(row, column).replace('\u2212', '-');
    const truth = TRUTHS.get(text.toLowerCase());
    if (truth !== undefined) return truth;
    if (!NUMBER.test(text)) this.refuse(row, column, `${quote(text)} is not a number; correct it, ${otherFix}`);
    if (MAYBE_THOUSANDS.test(text) && !this.marks.has(markIn(text)))
      this.refuse(
        row,
        column,
        `${quote(text)} may have decimals or thousands; write ${text}0 or ${text.replace(/[.,]/, '')}`,
      );
    const value = Number(text.replace(',', '.'));
    if (Math.abs(value) > UNREACHABLE_DISTANCE) this.refuse(row, column, `${quote(text)} is beyond 1e12`);
    return value;
  }

  private refuse({ line }: Row, column: number, reason: string): never {
    throw new Error(`line ${line}, column ${quote(this.names[column])}: ${reason}`);
  }
}

function markIn(text: string): string {
  return /[.,]/.exec(text)?.[0] ?? '';
}
