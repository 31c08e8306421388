import { CallError } from '../../core/errors.js';
import { viewersShare } from '../../engine/dispatch/caller.js';
import type { Counters, Refusal } from '../metrics/counters.js';

/** Messages and replies up to this size are never refused by a quota, so large ones cannot shut them out. */
export const SMALL_BYTES = 64 * 1024;

/** A limit that all connections share. */
export class Quota {
  used = 0;
  readonly limit: number;
  readonly #name: Refusal;
  readonly #counters: Counters;

  constructor(name: Refusal, limit: number, counters: Counters) {
    this.#name = name;
    this.limit = limit;
    this.#counters = counters;
  }

  hasCapacity(amount: number, isReadOnly = false): boolean {
    return this.used + amount <= (isReadOnly ? viewersShare(this.limit) : this.limit);
  }

  /** Throws `busy` if the quota is used up. */
  require(amount: number, isReadOnly = false): void {
    if (this.hasCapacity(amount, isReadOnly)) return;
    this.#counters.refusals[this.#name]++;
    const whose = this.hasCapacity(amount) ? "the read-only token's share of " : '';
    throw new CallError('busy', `${whose}the limit ${this.#name} of ${this.limit} is reached`);
  }

  take(amount: number, isReadOnly = false): void {
    this.require(amount, isReadOnly);
    this.used += amount;
  }

  release(amount: number): void {
    this.used -= amount;
  }
}

/** What one message holds of the quota `unfinishedBytes` while it arrives. */
export class InputReservation {
  heldBytes = 0;
  readonly #quota: Quota;
  readonly #isReadOnly: boolean;

  constructor(quota: Quota, isReadOnly = false) {
    this.#quota = quota;
    this.#isReadOnly = isReadOnly;
  }

  /** Takes the size so far, or 0 at its end. Throws `busy` if the quota is used up, and then holds nothing. */
  resize(bytes: number): void {
    this.#quota.release(this.heldBytes);
    this.heldBytes = 0;
    if (bytes <= SMALL_BYTES) return;
    this.#quota.take(bytes, this.#isReadOnly);
    this.heldBytes = bytes;
  }
}
