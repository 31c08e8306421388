// A worker's side of the pool.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { move, transferableSymbol, valueSymbol } from 'piscina';
import { MEBIBYTE } from '../../core/limits.js';
import type { AnyKernelSet } from '../../sim/world/jobs.js';
import { type SweepJob, sweep } from './garbage.js';
import { joinSection, type SectionJob } from './join-section.js';
import { isLongJob, type Job, type LongJob, runJob, runLongJob } from './run-job.js';
import { instantiateResources, type SharedResources } from './thread-resources.js';
import { ViewReceiver } from './view-channel.js';
import { WorkerStatus } from './worker-status.js';

/** The main thread would take long to copy more. Less is not transferred, since a detached buffer slows all of this thread's typed arrays. */
const MAX_COPIED_BYTES = 16 * MEBIBYTE;

export interface WorkerData {
  /** The thread's entry, as a URL. */
  readonly file: string;
  readonly resources: SharedResources;
  readonly workerIndex: number;
  /** The name of the one on which it is sent views. */
  readonly channel: string;
  readonly status: Int32Array;
}

export interface Task {
  readonly slot: number;
  readonly job: Job | SectionJob | SweepJob;
  readonly isLastAttempt: boolean;
}

/** No task at all is the pool asking whether the thread has started. */
export function taskHandler(
  data: WorkerData,
  kernelSets: readonly AnyKernelSet[],
): (task: Task | undefined) => Promise<unknown> {
  const resources = instantiateResources(data.resources);
  const views = new ViewReceiver(data.channel);
  const member = { workerIndex: data.workerIndex, sets: kernelSets, resources, views };
  const status = new WorkerStatus(data.status);
  // A throw may have left this thread's scratch and caches half written, so it does no more work.
  let fault: { error: unknown } | undefined;

  async function workLong(job: LongJob, slot: number): Promise<unknown> {
    const field = await runLongJob(job, async () => {
      status.mark(slot, 'paused');
      await nextTurn();
      if (fault) throw fault.error;
      status.mark(slot, 'running');
      return true;
    });
    const buffers = Object.values(field ?? {}).flatMap((part) => (ArrayBuffer.isView(part) ? [part.buffer] : []));
    if (buffers.every(({ byteLength }) => byteLength <= MAX_COPIED_BYTES)) return field;
    return move({ [transferableSymbol]: buffers, [valueSymbol]: field as object });
  }

  return async (task) => {
    if (fault) throw fault.error;
    if (task === undefined || !status.begin(task.slot)) return undefined;
    const { slot, job, isLastAttempt } = task;
    try {
      let result: unknown;
      if (job.kind === 'sweep') views.clear();
      if (job.kind === 'section') joinSection(job, member);
      else if (job.kind === 'sweep') sweep(job);
      else result = isLongJob(job) ? await workLong(job, slot) : runJob(job, isLastAttempt);
      status.mark(slot, 'done');
      return result;
    } catch (error) {
      fault ??= { error };
      throw error;
    }
  };
}
