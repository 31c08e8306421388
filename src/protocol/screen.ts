import { LIMITS } from '../core/limits.js';
import { INCOMPLETE, ValueScanner } from './framing.js';

const scanner = new ValueScanner(LIMITS);

/** Throws the `CallError` with which a server of this version would end the connection that sent this message. */
export function screenMessage(bytes: Buffer): void {
  if (scanner.peek(bytes, 0) === INCOMPLETE) new ValueScanner(LIMITS).scan(bytes, 0);
}
