import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

/** Decodes a text file as editors save it: UTF-8 with or without a byte order mark, or UTF-16 in either order. */
export function decodeText(bytes: Uint8Array): string {
  const littleEndian = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0);
  const bigEndian = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0);
  return new TextDecoder(littleEndian ? 'utf-16le' : bigEndian ? 'utf-16be' : 'utf-8').decode(bytes);
}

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
