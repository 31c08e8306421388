import { answerQueries, type QueryJob, type QueryResult } from '../../nav/queries.js';
import { type PlanJob, type PlanResult, planRoutes } from '../../sim/routing/plan-job.js';

export type Job = QueryJob | PlanJob;
export type JobResult<Given extends Job = Job> = Given extends QueryJob ? QueryResult : PlanResult;

/** The same function on a worker and on the main thread. */
export function runJob(job: Job): JobResult {
  return job.kind === 'query' ? answerQueries(job) : planRoutes(job);
}
