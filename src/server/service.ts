import type { Logger } from 'pino';
import { CallError } from '../core/errors.js';
import type { Limits } from '../core/limits.js';
import type { Caller, RawMessage } from '../engine/dispatch/caller.js';
import type { Counters } from './metrics/counters.js';

export const STARTING = 'the server is starting';
export const STOPPING = 'the server is stopping';

/** What every transport hands its calls to, in the order that they arrive. */
export interface Service {
  /** Returns the result or a promise of it, and fails with a `CallError`. */
  call(method: string, params: unknown, caller?: Caller, sent?: RawMessage): unknown;
  /** There if changes are written down. No reply or frame may leave before it is called, and what it returns has settled. */
  readonly commit?: () => Promise<void> | undefined;
}

/** What an operator's probes ask. */
export interface Probes {
  /** Resolves when the stored worlds are back and the config's calls have run. No call is taken before. */
  readonly started: Promise<void>;
  /** Why the server should not be sent work, if there is a reason. */
  whyNotReady(): string | undefined;
  metrics(): Promise<{ contentType: string; text: string }>;
}

/** What a connection needs. */
export interface CallContext {
  readonly service: Service;
  readonly log: Logger;
  readonly limits: Readonly<Record<keyof Limits, number>>;
  readonly counters: Counters;
}

/** What the transports of one server share. */
export interface ServerContext extends CallContext {
  readonly probes: Probes;
}

/** One way in that is open. */
export interface Listener {
  /** Takes no more calls, and resolves when those in flight are answered and every connection has closed. */
  drain(): Promise<void>;
  /** Closes every connection now, which also ends a drain. */
  destroy(): void;
}

/** What the caller is told. A fault that is not the caller's goes to the log, and its text stays there. */
export function toCallError(error: unknown, log: Logger): CallError {
  if (error instanceof CallError) return error;
  log.error({ err: error }, 'a call failed unexpectedly');
  return new CallError('internal', "the call failed; the server's log says why");
}
