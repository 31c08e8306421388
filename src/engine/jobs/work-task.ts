// A worker's side of the pool.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import type { WholeFieldJob } from '../../nav/flow/whole-field.js';
import { Desk } from './desk.js';
import { type SweepJob, sweep } from './garbage.js';
import { instantiateKernel, type KernelSource } from './kernel-source.js';
import { type Job, runJob, runLongJob } from './run-job.js';
import { type ShiftJob, workShift } from './shift-job.js';

export interface WorkerData {
  /** The thread's entry, as a URL. */
  readonly file: string;
  readonly kernel: KernelSource;
  readonly desk: Int32Array;
}

export interface Task {
  readonly slot: number;
  readonly job: Job | ShiftJob | SweepJob;
  readonly isLastAttempt: boolean;
}

/** No task at all is the pool asking whether the thread has started. */
export function taskHandler(data: WorkerData): (task: Task | undefined) => Promise<unknown> {
  const kernel = instantiateKernel(data.kernel);
  const desk = new Desk(data.desk);
  // A throw may have left this thread's scratch and caches half written, so it does no more work.
  let fault: { error: unknown } | undefined;

  async function workLong(job: WholeFieldJob, slot: number): Promise<unknown> {
    const field = await runLongJob(job, async () => {
      desk.mark(slot, 'paused');
      await nextTurn();
      if (fault) throw fault.error;
      desk.mark(slot, 'running');
      return true;
    });
    // The main thread would take long to copy it.
    const buffers = Object.values(field ?? {}).flatMap((part) => (ArrayBuffer.isView(part) ? [part.buffer] : []));
    return move({ [transferableSymbol]: buffers, [valueSymbol]: field as object });
  }

  return async (task) => {
    if (fault) throw fault.error;
    if (task === undefined || !desk.begin(task.slot)) return undefined;
    const { slot, job, isLastAttempt } = task;
    try {
      let result: unknown;
      if (job.kind === 'shift') workShift(job, kernel);
      else if (job.kind === 'sweep') sweep(job);
      else result = job.kind === 'wholeField' ? await workLong(job, slot) : runJob(job, isLastAttempt);
      desk.mark(slot, 'done');
      return result;
    } catch (error) {
      fault ??= { error };
      throw error;
    }
  };
}
