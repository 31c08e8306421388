import { setTimeout as sleep } from 'node:timers/promises';
import type { Result } from '../../protocol/calls.js';
import { MarchfieldError } from '../errors.js';
import type { Connection } from './connection.js';

/** Between tries to connect. The delay doubles. */
const FIRST_DELAY_MS = 50;
const MAX_DELAY_MS = 2000;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Greeted {
  readonly connection: Connection;
  readonly hello: Result<'hello'>;
}

/** Connects, and shows the token. It gives up when the signal is aborted. */
export type Dial = (signal?: AbortSignal) => Promise<Greeted>;

/** Tries until `seconds` have passed or `stop` is aborted, and then rejects with `disconnected`. */
export async function redial(
  dial: Dial,
  seconds: number,
  stop: AbortController,
  lost: MarchfieldError,
): Promise<Greeted> {
  const { signal } = stop;
  const timer = 1000 * seconds > LONGEST_TIMER_MS ? undefined : setTimeout(() => stop.abort(), 1000 * seconds);
  let cause = lost;
  try {
    for (let delay = FIRST_DELAY_MS; !signal.aborted; delay = Math.min(2 * delay, MAX_DELAY_MS)) {
      try {
        // At random, so that the clients of a server that has restarted do not all come at once.
        await sleep((delay * (1 + Math.random())) / 2, undefined, { signal });
        return await dial(signal);
      } catch (error) {
        if (!signal.aborted) cause = error as MarchfieldError;
        if (cause.code === 'unauthorized')
          throw new MarchfieldError('disconnected', `cannot reconnect: ${cause.message}`, { cause });
      }
    }
  } finally {
    clearTimeout(timer);
  }
  throw new MarchfieldError('disconnected', `not back within ${seconds} s: ${cause.detail}`, { cause });
}
