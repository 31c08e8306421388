import { JetStreamApiCodes, JetStreamApiError } from '@nats-io/jetstream';
import { CallError, type ErrorCode } from '../core/errors.js';

/** The pause between retries while NATS or an owner is unreachable. */
export const RETRY_MILLISECONDS = 100;

/** A change that gets this may have been made or not. */
export function unavailable(detail: string): CallError {
  return new CallError('unavailable', detail);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is CallError {
  return error instanceof CallError && codes.includes(error.code);
}

export function isUnavailable(error: unknown): error is CallError {
  return hasCode(error, 'unavailable');
}

/** The node did nothing, so the call can be sent to another. */
export class NotHere extends CallError {
  constructor(detail: string) {
    super('unavailable', detail);
  }
}

/** Whether a compare-and-set found that another had written first. */
export function isConflict(error: unknown): boolean {
  const codes: number[] = [JetStreamApiCodes.StreamWrongLastSequence, JetStreamApiCodes.StreamWrongLastSequenceUnknown];
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

/** Resolves with whether the compare-and-set won. */
export function winsCompareAndSet(write: Promise<unknown>): Promise<boolean> {
  return write.then(
    () => true,
    (error) => (isConflict(error) ? false : Promise.reject(error)),
  );
}
