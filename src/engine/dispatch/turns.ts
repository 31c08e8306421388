// Runs work that can be left off: all at once, or while the worlds go on ticking.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Steps } from '../../core/saved.js';

/** Long work lets other worlds and connections have a turn this often: a tenth of a 20 Hz tick. */
export const MILLISECONDS_BETWEEN_TURNS = 5;

export function atOnce<Value>(steps: Steps<Value>): Value {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function inTurns<Value>(steps: Steps<Value>): Promise<Value> {
  for (let turnedAt = performance.now(); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - turnedAt < MILLISECONDS_BETWEEN_TURNS) continue;
    await nextTurn();
    turnedAt = performance.now();
  }
}
