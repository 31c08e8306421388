// Movement's kernels, in the order in which a step runs them.

import { markSleepers, writeSleepers } from '../crowd/bodies.js';
import type { CrowdKernel } from '../crowd/crowd-kernel.js';
import { CONTACT_PASSES } from '../crowd/layout.js';
import type { Kernel, KernelSet } from '../parallel.js';
import { cruise, writeCruisers } from './cruising.js';
import { intend } from './intend.js';
import { attachStep, type SharedStep, type StepContext } from './step-context.js';
import { takeSteps } from './take-steps.js';
import { completeRows } from './write-row.js';

export interface MovementInput {
  readonly step: StepContext;
  readonly crowd: CrowdKernel;
  /** How many rows the main thread has laid the crowd's memory out for. */
  readonly capacity: number;
}

export interface SharedMovement extends SharedStep {
  readonly capacity: number;
}

type MovementKernel = Kernel<MovementInput>;

/** `attach` cannot do this: only while a worker holds a chunk is the main thread sure not to be laying the memory out anew. */
function crowdOf({ crowd, capacity }: MovementInput): CrowdKernel {
  crowd.follow(capacity);
  return crowd;
}

/** Several short loops go over so many rows in turn, which stay in the nearest cache meanwhile. */
const BLOCK_ROWS = 128;

export const INTEND: MovementKernel = (input, begin, end) => {
  const { rows } = crowdOf(input);
  for (let first = begin; first < end; first += BLOCK_ROWS) {
    const blockEnd = Math.min(first + BLOCK_ROWS, end);
    intend(input.step, rows, first, blockEnd);
    completeRows(input.step, rows, first, blockEnd);
    markSleepers(input.step, rows, first, blockEnd);
  }
};
export const WRITE_CRUISERS: MovementKernel = (input, begin, end) => {
  const { rows } = crowdOf(input);
  const { steppingCount } = input.step;
  for (let first = begin; first < end; first += BLOCK_ROWS)
    writeCruisers(input.step, rows, steppingCount + first, steppingCount + Math.min(first + BLOCK_ROWS, end));
};
export const WRITE_SLEEPERS: MovementKernel = (input, begin, end) => {
  const { columns, awakeCount } = input.step;
  writeSleepers(crowdOf(input).rows, columns, awakeCount + begin, awakeCount + end);
};
export const ARRANGE: MovementKernel = (input, begin, end) => crowdOf(input).code.arrange(begin, end);
export const STEER: MovementKernel = (input, begin, end, worker) => crowdOf(input).code.steer(worker, begin, end);
export const SEPARATION_PASSES: readonly MovementKernel[] = Array.from(
  { length: CONTACT_PASSES },
  (_, pass) => (input, begin, end) => crowdOf(input).code.separate(pass, begin, end),
);
/** A reduced update runs this in place of steering and separation. */
export const PUSH_APART: MovementKernel = (input, begin, end, worker) =>
  crowdOf(input).code.pushApart(worker, begin, end);
export const TAKE_STEPS: MovementKernel = (input, begin, end) => {
  const { rows } = crowdOf(input);
  for (let first = begin; first < end; first += BLOCK_ROWS)
    takeSteps(input.step, rows, first, Math.min(first + BLOCK_ROWS, end));
};
export const CRUISE: MovementKernel = (input, begin, end) =>
  cruise(input.step, crowdOf(input).rows, input.step.steppingCount + begin, input.step.steppingCount + end);

export const MOVEMENT: KernelSet<MovementInput, SharedMovement> = {
  name: 'movement',
  kernels: [
    INTEND,
    WRITE_CRUISERS,
    WRITE_SLEEPERS,
    ARRANGE,
    STEER,
    ...SEPARATION_PASSES,
    PUSH_APART,
    TAKE_STEPS,
    CRUISE,
  ],
  attach: (shared, { crowd }) => ({ step: attachStep(shared), crowd, capacity: shared.capacity }),
};
