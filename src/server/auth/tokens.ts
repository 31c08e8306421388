import { createHash, timingSafeEqual } from 'node:crypto';
import { CallError, quote } from '../../core/errors.js';
import { CALLS, isMethod } from '../../protocol/calls.js';
import type { AccessSettings } from '../config/config.js';
import type { Counters } from '../metrics/counters.js';

export type Access = 'full' | 'readOnly';

/** Keeps only digests. They are all of one length, so a comparison tells nothing of a token's length either. */
export class Tokens {
  readonly areNeeded: boolean;
  readonly #full: Buffer | undefined;
  readonly #readOnly: Buffer | undefined;

  constructor({ token, readToken }: AccessSettings) {
    this.#full = token === undefined ? undefined : digest(token);
    this.#readOnly = readToken === undefined ? undefined : digest(readToken);
    this.areNeeded = token !== undefined || readToken !== undefined;
  }

  /** What a caller on a port may do who shows this. */
  accessFor(shown: unknown): Access | undefined {
    if (!this.areNeeded) return 'full';
    if (typeof shown !== 'string') return undefined;
    const given = digest(shown);
    const [isFull, isReadOnly] = [this.#full, this.#readOnly].map((known) => known && timingSafeEqual(known, given));
    return isFull ? 'full' : isReadOnly ? 'readOnly' : undefined;
  }
}

/** Throws unless the read-only token allows the call. A method that the table lacks is left for the service to name. */
export function requireReading(method: string, counters: Counters): void {
  if (!isMethod(method) || !CALLS[method].changes) return;
  counters.refusals.readOnly++;
  throw new CallError('unauthorized', `the token is read-only, and ${quote(method)} makes changes`);
}

function digest(token: string): Buffer {
  return createHash('sha256').update(token).digest();
}
