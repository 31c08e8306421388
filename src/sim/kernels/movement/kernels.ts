// Movement's kernels, in the order in which a step runs them.
import type { CrowdKernel } from '../crowd/crowd-kernel.js';
import { CONTACT_PASSES } from '../crowd/layout.js';
import type { Kernel, KernelSet } from '../parallel.js';
import { intend } from './intend.js';
import { attachStep, type SharedStep, type StepContext } from './step-context.js';
import { takeSteps } from './take-steps.js';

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

export const INTEND: MovementKernel = (input, begin, end) => intend(input.step, crowdOf(input).rows, begin, end);
export const ARRANGE: MovementKernel = (input, begin, end) => crowdOf(input).code.arrange(begin, end);
export const STEER: MovementKernel = (input, begin, end, worker) => crowdOf(input).code.steer(worker, begin, end);
export const SEPARATION_PASSES: readonly MovementKernel[] = Array.from(
  { length: CONTACT_PASSES },
  (_, pass) => (input, begin, end) => crowdOf(input).code.separate(pass, begin, end),
);
/** A reduced update runs this in place of steering and separation. */
export const PUSH_APART: MovementKernel = (input, begin, end, worker) =>
  crowdOf(input).code.pushApart(worker, begin, end);
export const TAKE_STEPS: MovementKernel = (input, begin, end) => takeSteps(input.step, crowdOf(input).rows, begin, end);

export const MOVEMENT: KernelSet<MovementInput, SharedMovement> = {
  name: 'movement',
  kernels: [INTEND, ARRANGE, STEER, ...SEPARATION_PASSES, PUSH_APART, TAKE_STEPS],
  attach: (shared, { crowd }) => ({ step: attachStep(shared), crowd, capacity: shared.capacity }),
};
