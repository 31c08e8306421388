import { SLICE_MILLISECONDS } from '../../core/jobs.js';
import type { Steps } from '../../core/steps.js';
import { type Repair, type RepairJob, repairFields } from '../../nav/flow/repair-job.js';
import { buildTiles, type TileJob, type TileResult } from '../../nav/flow/tile-job.js';
import { type StrayGoal, type WholeField, type WholeFieldJob, wholeFieldSteps } from '../../nav/flow/whole-field.js';
import type { RebakedTile, RebakeJob } from '../../nav/geometry/geometry-plan.js';
import { type BuiltPieceTrees, type PieceTreesJob, pieceTreeSteps } from '../../nav/geometry/piece-trees.js';
import { type LandmarkJob, type LandmarkResult, landmarkSteps } from '../../nav/grid/edits/landmark-job.js';
import { answerQueries, type QueryJob } from '../../nav/query/queries.js';
import { type TraceJob, traceRays } from '../../nav/sight/trace-job.js';
import {
  answerPositionQueries,
  type CorridorJob,
  type Course,
  type PlanJob,
  type PlanResult,
  type PositionAnswer,
  type PositionJob,
  planCourses,
  planRoutes,
  planRoutesSkippingFaults,
} from '../../sim/world/jobs.js';
import { type ListStyle, sliceOfAnswers, sliceOfTraces } from '../lists/query-lists.js';
import type { ListSlice } from '../lists/slices.js';

/** Its answers come back as a slice of its call's list. */
export type Listed<Given extends QueryJob | TraceJob> = Given & { readonly style: ListStyle };

/** An estimated time is only a guess. With `milliseconds`, the job may end after so long with only its first queries answered. */
export type TimedQueryJob = (Listed<QueryJob> | Listed<TraceJob> | PositionJob) & { readonly milliseconds?: number };

/** Of about one slice. */
export type ShortJob = TimedQueryJob | PlanJob | CorridorJob | TileJob | RepairJob;
export type LongJob = WholeFieldJob | LandmarkJob | RebakeJob | PieceTreesJob;
export type Job = ShortJob | LongJob;

interface ResultsByKind {
  query: ListSlice;
  trace: ListSlice;
  positions: PositionAnswer[];
  plan: PlanResult;
  corridor: Course[];
  tiles: TileResult;
  repair: Repair[];
  wholeField: WholeField | StrayGoal;
  landmarks: LandmarkResult;
  rebake: RebakedTile;
  pieceTrees: BuiltPieceTrees;
}

export type JobResult<Given extends Job = Job> = ResultsByKind[Given['kind']];

/** The same function on a worker and on the main thread. At its last attempt, a job saves what it can. */
export function runJob(job: ShortJob, isLastAttempt: boolean): JobResult {
  switch (job.kind) {
    case 'query':
      return sliceOfAnswers(job.question, answerQueries(job, alarmOf(job)), job.style);
    case 'trace':
      return sliceOfTraces(traceRays(job, alarmOf(job)), job.style);
    case 'positions':
      return answerPositionQueries(job, alarmOf(job));
    case 'plan':
      return isLastAttempt ? planRoutesSkippingFaults(job) : planRoutes(job);
    case 'corridor':
      return planCourses(job);
    case 'tiles':
      return buildTiles(job);
    case 'repair':
      return repairFields(job);
  }
}

const LONG_KINDS = new Set<string>(['wholeField', 'landmarks', 'rebake', 'pieceTrees'] satisfies LongJob['kind'][]);

export function isLongJob(job: { readonly kind: string }): job is LongJob {
  return LONG_KINDS.has(job.kind);
}

/** It may take seconds, so it lets the thread do other work after each slice. `pause` gives false to call it off. */
export async function runLongJob(job: LongJob, pause: () => Promise<boolean>): Promise<JobResult | undefined> {
  // Only a thread that bakes loads Recast.
  if (job.kind === 'rebake') return (await import('../../maps/baking/rebake.js')).rebakeTile(job, pause);
  const steps = stepsOf(job);
  do {
    const isTimeUp = alarmIn(SLICE_MILLISECONDS);
    while (!isTimeUp()) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  } while (await pause());
  return undefined;
}

function stepsOf(job: Exclude<LongJob, RebakeJob>): Steps<JobResult> {
  if (job.kind === 'pieceTrees') return pieceTreeSteps(job);
  return job.kind === 'wholeField' ? wholeFieldSteps(job) : landmarkSteps(job);
}

/** Reading the clock takes as long as a short ray does, and no ray takes long. */
const RAYS_BETWEEN_CLOCKS = 16;

function alarmOf(job: TimedQueryJob): (() => boolean) | undefined {
  if (job.milliseconds === undefined) return undefined;
  const isTimeUp = alarmIn(job.milliseconds);
  if (job.kind !== 'trace' && !(job.kind === 'query' && job.question === 'ray')) return isTimeUp;
  let count = 0;
  return () => ++count % RAYS_BETWEEN_CLOCKS === 0 && isTimeUp();
}

function alarmIn(milliseconds: number): () => boolean {
  const deadline = performance.now() + milliseconds;
  return () => performance.now() > deadline;
}
