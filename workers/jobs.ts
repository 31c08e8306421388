import { type Job, type JobResult, runJob } from '../src/engine/pool/run-job.js';

/** Piscina's entry point. A task with no job is the pool asking whether this file loads. */
export default function handle(job: Job | undefined): JobResult | undefined {
  return job && runJob(job);
}
