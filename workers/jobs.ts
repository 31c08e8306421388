import { workerData } from 'piscina';
import { instantiateKernel, type KernelSource } from '../src/engine/pool/kernel-source.js';
import { type Job, type JobResult, runJob } from '../src/engine/pool/run-job.js';
import { type ShiftJob, workShift } from '../src/engine/pool/shift-job.js';

const kernel = instantiateKernel(workerData as KernelSource);

/** Piscina's entry point. A task with no job is the pool asking whether this file loads. */
export default function handle(job: Job | ShiftJob | undefined): JobResult | undefined {
  return job?.kind === 'shift' ? workShift(job, kernel) : job && runJob(job);
}
