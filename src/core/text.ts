import { CallError, type ErrorCode } from './errors.js';

/** A file is UTF-8 unless its byte order mark declares otherwise, as those of Excel and PowerShell do. */
const DECLARED_ENCODINGS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** The text without its byte order mark, or undefined if the bytes are not valid text. */
export function tryDecodeText(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder(DECLARED_ENCODINGS[bytes.subarray(0, 2).join()] ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export function decodeText(bytes: Uint8Array, code: ErrorCode = 'badMap', subject = 'the file'): string {
  const text = tryDecodeText(bytes);
  if (text === undefined) throw new CallError(code, `${subject} is not UTF-8 text; save it as UTF-8`);
  return text;
}
