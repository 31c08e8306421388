// Text that UTF-8 cannot hold. It would be stored as U+FFFD, so two different names could come back as one.
import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { CallError, type ErrorCode, quote } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { findString } from './framing.js';

/** With the flag `u`, a whole pair is one character and does not match. */
const LONE_SURROGATE = /\p{Surrogate}/u;

/** Refuses the MessagePack between `start` and `end` if a str in it is not UTF-8. A scanner must have passed it. */
export function requireUtf8(bytes: Buffer, start: number, end: number): void {
  const bad = findString(bytes, start, end, isNotUtf8);
  if (bad) throw new CallError('badParams', `the str ${quote(bad.toString())} is not valid UTF-8`);
}

function isNotUtf8(bytes: Buffer, start: number, end: number): boolean {
  // Most are short and ASCII, for which a native call costs more than this loop.
  for (let at = start; at < end; at++) if (bytes[at] >= 0x80) return !isUtf8(bytes.subarray(at, end));
  return false;
}

/** Refuses plain data if a string or a key in it has half of a surrogate pair. `root` names the value as a whole. */
export function requireWellFormed(value: unknown, root: string, code: ErrorCode = 'badParams'): void {
  const found = findLoneSurrogate(value);
  if (found === undefined) return;
  const where = z.core.toDotPath(found.path).slice(0, 2 * LIMITS.nameLength) || root;
  throw new CallError(code, `${where}: ${quote(found.text)} has a lone surrogate, which UTF-8 cannot hold`);
}

function findLoneSurrogate(value: unknown): { path: PropertyKey[]; text: string } | undefined {
  if (typeof value === 'string') return LONE_SURROGATE.test(value) ? { path: [], text: value } : undefined;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return undefined;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = findLoneSurrogate(key) ?? findLoneSurrogate(item);
    if (found) return { path: [key, ...found.path], text: found.text };
  }
  return undefined;
}
