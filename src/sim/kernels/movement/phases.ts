// The parallel phases of a tick. Each range writes only its own rows and slots, from input that the phase does not
// change. So it does not matter who takes which range, or that one is run again after its thread has died.
import type { CrowdKernel } from '../crowd/crowd-kernel.js';
import { intend } from './intend.js';
import type { Stage, StageView } from './step-context.js';
import { takeSteps } from './take-steps.js';

/** The contact passes are numbered on from `separate`. */
export const PHASE = { intend: 0, arrange: 1, steer: 2, part: 3, takeSteps: 4, separate: 5 } as const;

/** The threads that work on one tick. */
export interface Shift {
  /** Returns when the phase has been run for every number below `count`. */
  run(phase: number, count: number): void;
  end(): void;
}

export interface Crew {
  readonly kernel: CrowdKernel;
  /** Whether a tick has had use for workers since this was last asked. Only a turn of the event loop shows them to be free again. */
  takeOwedTurn(): boolean;
  /** Jobs that are submitted during `moving` start after it, if its so many agents need every worker. */
  keepWorkersFor(agentCount: number, moving: () => void): void;
  /** `view` is asked for only if a worker is called in. */
  beginShift(stage: Stage, view: () => StageView): Shift;
}

/** `seat` is a number that no other thread has in this tick. */
export function runPhase(
  stage: Stage,
  { code, rows }: CrowdKernel,
  seat: number,
  phase: number,
  begin: number,
  end: number,
): void {
  if (phase === PHASE.intend) intend(stage, rows, begin, end);
  else if (phase === PHASE.arrange) code.arrange(begin, end);
  else if (phase === PHASE.steer) code.steer(seat, begin, end);
  else if (phase === PHASE.part) code.part(seat, begin, end);
  else if (phase === PHASE.takeSteps) takeSteps(stage, rows, begin, end);
  else code.separate(phase - PHASE.separate, begin, end);
}
