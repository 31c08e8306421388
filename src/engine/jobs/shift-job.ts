// A worker's part in a tick.
import { threadId } from 'node:worker_threads';
import type { CrowdKernel } from '../../sim/kernels/crowd/crowd-kernel.js';
import { runPhase } from '../../sim/kernels/movement/phases.js';
import { attachStage, type StageView } from '../../sim/kernels/movement/step-context.js';
import { Board } from './board.js';

export interface ShiftJob {
  readonly kind: 'shift';
  readonly board: Int32Array;
  readonly shift: number;
  readonly seat: number;
  /** That of the kernel's memory. */
  readonly capacity: number;
  readonly stage: StageView;
}

export function workShift({ board, shift, seat, capacity, stage: view }: ShiftJob, kernel: CrowdKernel): undefined {
  const stage = attachStage(view);
  new Board(board).serve(shift, threadId, (phase, begin, end) => {
    // Only with a chunk in hand is it sure that the main thread is not laying the memory out anew.
    kernel.follow(capacity);
    runPhase(stage, kernel, seat, phase, begin, end);
  });
}
