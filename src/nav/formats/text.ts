import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

/** Takes the line ends of Unix, Windows and classic Mac OS, and those of a file converted to Windows twice. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r{0,2}\n|\r/, LIMITS.mapFileLines + 1);
  if (lines.length <= LIMITS.mapFileLines) return lines;
  throw new CallError('tooLarge', `the file has more lines than the limit mapFileLines of ${LIMITS.mapFileLines}`);
}

export function lineFault(line: number, detail: string): CallError {
  return new CallError('badMap', `line ${line}: ${detail}`);
}

export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
