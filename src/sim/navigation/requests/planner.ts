import { z } from 'zod';
import { finishedTicket, PRIORITY, type Priority, resultIn, SLICE_MICROS, type Ticket } from '../../../core/jobs.js';
import { bytesOf, savedArray, savedCount } from '../../../core/saved.js';
import { classOfLayer } from '../../../nav/nav-map.js';
import { type Lease, releaseWhenSettled } from '../../../nav/obstacles/lease.js';
import { withWeightingOf } from '../../../nav/obstacles/weightings.js';
import type { Vector3 } from '../../../nav/vector.js';
import { TIER } from '../../state/settings.js';
import { savedLanes, saveLanes } from '../corridors/lanes.js';
import type { PendingCorridor, PendingField } from '../flows/flow-jobs.js';
import type { PendingRepairs } from '../flows/repair-jobs.js';
import { saveArrivalPlan, savedArrivalPlans } from '../formations/arrival-slots.js';
import type { JobSystem, SimJob, SimJobResults } from '../job-system.js';
import type { NavigationContext } from '../system.js';
import { noPlans, type PlanResult } from './plan-job.js';
import { RouteQueue, savedRouteQueue } from './route-queue.js';
import { RouteWaits } from './route-waits.js';

/** A layer's number has 16 bits. */
const LAYER_NUMBERS = 0x1_0000;

/** A job cannot be split, and on a busy core it takes several times its estimate. One that is over both of these gets a tick more. */
const LONG_JOB = { micros: 5000, shareOfBudget: 1 / 4 };

/** Whom a job's plans are for, and when. The lists have an entry for each member. */
const batchHeader = z.object({
  serial: savedCount,
  dueTick: savedCount,
  mapVersion: savedCount,
  slots: z.array(savedCount),
  orders: z.array(savedCount),
  /** Whether the plan brings a destination as well as a route. */
  placing: z.array(z.boolean()),
  /** The members whose plan is a way back to their lane. */
  rejoining: z.array(savedCount).optional(),
  /** Set if they are a group's, round agents who block it. */
  blocked: z.literal(true).optional(),
  /** Whether these are ways round other agents. */
  detours: z.boolean(),
});

export type BatchHeader = z.output<typeof batchHeader>;

/** A job whose result is applied on its due tick, however soon or late it finishes. */
export interface Pending<Kind extends string, Header, Result> {
  readonly kind: Kind;
  readonly header: Header;
  readonly ticket: Ticket<Result>;
  /** Frees what it holds, in place of a plain cancel. */
  discard?(): void;
}

export type PendingRoutes = Pending<'routes', BatchHeader, PlanResult>;
type PendingJob = PendingRoutes | PendingCorridor | PendingField | PendingRepairs;
type JobOf<Kind> = Extract<PendingJob, { kind: Kind }>;

export const savedPlanner = z.object({
  version: z.literal(1),
  lastBatch: savedCount,
  debt: savedCount,
  queue: savedRouteQueue,
  batches: z.array(
    z.object({
      header: batchHeader,
      plans: savedArray(Float64Array),
      points: savedArray(Float64Array),
      reaches: savedArray(Float64Array),
      gatherings: savedArrivalPlans,
      lanes: savedLanes,
      failed: z.array(savedCount).optional(),
    }),
  ),
});

/** Holds a world's requests from the queue to their due tick. */
export class Planner {
  readonly queue = new RouteQueue();
  /** In flight or waiting for their tick, oldest first. */
  jobs: PendingJob[] = [];
  lastSerial = 0;
  /** What earlier ticks spent beyond their budget, which later ones repay. */
  overrunMicros = 0;
  /** For statistics only, so they are not saved. */
  plannedCount = 0;
  readonly waits = new RouteWaits();
  /** How many failed jobs have ended their orders. A replay need not meet the same failures. */
  failedJobs = 0;
  private readonly jobSystem: JobSystem;

  constructor(jobSystem: JobSystem) {
    this.jobSystem = jobSystem;
  }

  /** The leases are released once no thread is on the job. A tick will wait for it, so it goes ahead of queries. */
  submit<Job extends SimJob>(job: Job, leases: readonly Lease[]): Ticket<SimJobResults[Job['kind']]> {
    return releaseWhenSettled(leases, this.jobSystem.submit(job, PRIORITY.high, this));
  }

  jobsOf<Kind extends PendingJob['kind']>(kind: Kind): JobOf<Kind>[] {
    return this.jobs.filter((job): job is JobOf<Kind> => job.kind === kind);
  }

  takeDue<Kind extends PendingJob['kind']>(kind: Kind, tick: number): JobOf<Kind>[] {
    const due = this.jobsOf(kind).filter(({ header }) => header.dueTick <= tick);
    if (due.length > 0) this.jobs = this.jobs.filter((job) => job.kind !== kind || job.header.dueTick > tick);
    return due;
  }

  /** What to wait for before the jobs due by `tick` can be read, if anything. */
  finishBy(tick: number): Promise<unknown> | undefined {
    const due = this.jobs.filter(({ header, ticket }) => header.dueTick <= tick && !ticket.result && !ticket.hasFailed);
    return due.length === 0 ? undefined : this.jobSystem.hurry(due.map(({ ticket }) => ticket));
  }

  /** Drops the due jobs that have failed for good. Returns whom they were for, with those that a job of routes left out. */
  takeUnplanned(tick: number): { slot: number; order: number }[] {
    return this.jobs.flatMap((job) => {
      // A field whose repair has failed is planned again.
      if (job.kind === 'repairs') return [];
      const { header, ticket } = job;
      const members = ticket.hasFailed ? [...header.slots.keys()] : job.kind === 'routes' && job.ticket.result?.failed;
      if (header.dueTick > tick || !members) return [];
      this.failedJobs++;
      if (job.kind !== 'routes') this.cancel((other) => other === job);
      return members.map((member) => ({
        slot: header.slots[member],
        order: 'orders' in header ? header.orders[member] : header.order,
      }));
    });
  }

  cancel(isUnwanted: (job: PendingJob) => boolean = () => true): void {
    for (const job of this.jobs.filter(isUnwanted)) job.discard ? job.discard() : job.ticket.cancel();
    this.jobs = this.jobs.filter((job) => !isUnwanted(job));
  }

  save(): z.input<typeof savedPlanner> {
    const batches = this.jobsOf('routes').map((batch) => {
      const { plans, points, reaches, arrivalPlans, lanes, failed } = resultOf(batch);
      return {
        header: batch.header,
        plans: bytesOf(plans),
        points: bytesOf(points),
        reaches: bytesOf(reaches),
        gatherings: arrivalPlans.map(saveArrivalPlan),
        lanes: saveLanes(lanes),
        ...(failed && { failed }),
      };
    });
    return { version: 1, lastBatch: this.lastSerial, debt: this.overrunMicros, queue: this.queue.save(), batches };
  }

  restore({ lastBatch, debt, queue, batches }: z.output<typeof savedPlanner>): void {
    this.lastSerial = lastBatch;
    this.overrunMicros = debt;
    this.queue.restore(queue);
    for (const { header, gatherings: arrivalPlans, ...result } of batches)
      this.jobs.push({ kind: 'routes', header, ticket: finishedTicket({ ...result, arrivalPlans }) });
  }
}

export function requestDestinations(
  { agents, planner }: NavigationContext,
  order: number,
  priority: Priority,
  goal: Vector3,
  slots: number[],
): void {
  const areAllFar = slots.every((slot) => agents.columns.tier[slot] === TIER.far);
  planner.queue.push(areAllFar ? PRIORITY.low : priority, { order, goal: goal.toTuple(), slots });
}

export function requestField(
  { planner }: NavigationContext,
  order: number,
  priority: Priority,
  goal: Vector3,
  slots: number[],
): void {
  planner.queue.push(priority, { order, goal: goal.toTuple(), slots, byField: true });
}

/** It goes by the estimated time alone, so it is the same on any machine. */
export function dueTickFor({ tick, settings }: NavigationContext, micros: number): number {
  return tick + Math.max(1, Math.floor(micros / Math.max(settings.routeBudget, SLICE_MICROS)));
}

/** For a job that plans for a whole group. */
export function extraTicksFor({ settings }: NavigationContext, micros: number): number {
  return Number(micros > Math.max(LONG_JOB.micros, LONG_JOB.shareOfBudget * settings.routeBudget));
}

export function resultOf({ header, ticket }: PendingRoutes): PlanResult {
  return ticket.hasFailed ? noPlans(header.slots.length) : resultIn(ticket);
}

/** Agents with one key have the same class, weights and doors, so a slim one can walk where a wide one can. */
export function filterKeyOf(
  { agents: { columns }, dynamicMap }: NavigationContext,
  slot: number,
  layer = columns.layer[slot],
): number {
  return dynamicMap.filterTeamOf(columns.team[slot]) * LAYER_NUMBERS + withWeightingOf(layer, classOfLayer(layer));
}
