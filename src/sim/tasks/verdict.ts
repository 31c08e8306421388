import type { Outcome } from '../../protocol/worlds.js';

/** What a look at a task comes to: how it has ended, or the tick at which to look again. The end of a leg brings that forward. */
export type Verdict = Outcome | number;

export const AT_END_OF_LEG = Number.MAX_SAFE_INTEGER;
