import { CallError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';

/** Takes the line ends of Unix, Windows and classic Mac OS, and those of a file converted to Windows twice. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r{0,2}\n|\r/, LIMITS.mapFileLines + 1);
  if (lines.length <= LIMITS.mapFileLines) return lines;
  throw new CallError('tooLarge', `the file has more lines than the limit mapFileLines of ${LIMITS.mapFileLines}`);
}

export function lineFault(line: number, detail: string): CallError {
  return new CallError('badMap', `line ${line}: ${detail}`);
}

/** Leaving it out would join the ground on both sides, and it may have been meant to part two rooms or two maps. */
export function blankLineFault(line: number): CallError {
  return lineFault(line, 'it is blank, and lies between two rows; remove it, or fill it with walls');
}

export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
