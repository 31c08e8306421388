/**
 * Builds of one revision make the same world from the same calls. `test/sim/golden.test.ts` fails when that is not so,
 * and then this must go up: a journal of another revision cannot simply be run again.
 */
export const SIMULATION_REVISION = 8;

/** Of 0.1.0, whose files name none. */
export const FIRST_REVISION = 1;
