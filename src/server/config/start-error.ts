import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../core/errors.js';

/** Why the server cannot start, in one line for whoever started it. */
export class StartError extends Error {
  override readonly name = 'StartError';
}

/** The system's own words for a failure, without the call and path that Node puts around them. */
export function systemReason(error: unknown): string {
  const { errno = 0 } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
