import { buildTiles, type TileJob, type TileResult } from '../../nav/flow/tile-job.js';
import { buildWholeField, type StrayGoal, type WholeField, type WholeFieldJob } from '../../nav/flow/whole-field.js';
import { answerQueries, type QueryJob, type QueryResult } from '../../nav/queries.js';
import { type CorridorJob, type Course, planCourses } from '../../sim/flows/corridor-job.js';
import { type PlanJob, type PlanResult, planRoutes } from '../../sim/routing/plan-job.js';

export type Job = QueryJob | PlanJob | CorridorJob | TileJob | WholeFieldJob;

interface ResultsByKind {
  query: QueryResult;
  plan: PlanResult;
  corridor: Course[];
  tiles: TileResult;
  wholeField: WholeField | StrayGoal;
}

export type JobResult<Given extends Job = Job> = ResultsByKind[Given['kind']];

/** The same function on a worker and on the main thread. */
export function runJob(job: Job): JobResult {
  switch (job.kind) {
    case 'query':
      return answerQueries(job);
    case 'plan':
      return planRoutes(job);
    case 'corridor':
      return planCourses(job);
    case 'tiles':
      return buildTiles(job);
    case 'wholeField':
      return buildWholeField(job);
  }
}
