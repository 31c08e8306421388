// Bounds on a map's file, so that a small one cannot ask for much time or memory.
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

export function checkPartCount(parts: number): void {
  if (parts > LIMITS.mapFileNodes)
    throw new CallError('tooLarge', `the file has more parts than the limit mapFileNodes of ${LIMITS.mapFileNodes}`);
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.mapFileDepth)
    throw new CallError('tooLarge', `the file is nested deeper than the limit mapFileDepth of ${LIMITS.mapFileDepth}`);
}

/** An XML element, or a Tiled layer or object once it is checked, takes that of this many. */
export const HEAVY_NODE = 8;
