import { z } from 'zod';
import { finishedTicket, PRIORITY, resultIn, SLICE_MICROS, type Ticket } from '../../../core/jobs.js';
import { bytesOf, savedArray, savedCount } from '../../../core/saved.js';
import { type Lease, releaseWhenSettled } from '../../../nav/obstacles/dynamic-map.js';
import type { World } from '../../world/world.js';
import { savedGatheringPlans, saveGatheringPlan } from '../formations/arrival-slots.js';
import type { JobSystem } from '../job-system.js';
import { savedLanes, saveLanes } from './lanes.js';
import { noPlans, type PlanJob, type PlanResult } from './plan-job.js';
import { RouteQueue, savedRouteQueue } from './route-queue.js';
import { RouteWaits } from './route-waits.js';

/** Whom a job's plans are for, and when. The lists have an entry for each member. */
const batchHeader = z.object({
  serial: savedCount,
  dueTick: savedCount,
  mapVersion: savedCount,
  slots: z.array(savedCount),
  orders: z.array(savedCount),
  /** Whether the plan brings a place as well as a route. */
  placing: z.array(z.boolean()),
  /** Whether these are ways round other agents. */
  detours: z.boolean(),
});

export type BatchHeader = z.output<typeof batchHeader>;

export interface Batch {
  readonly header: BatchHeader;
  readonly ticket: Ticket<PlanResult>;
}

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
      gatherings: savedGatheringPlans,
      lanes: savedLanes,
      failed: z.array(savedCount).optional(),
    }),
  ),
});

/** Holds a world's route requests from the queue to their due tick. */
export class Planner {
  readonly queue = new RouteQueue();
  /** In flight or waiting for their tick, oldest first. */
  batches: Batch[] = [];
  lastBatch = 0;
  /** What earlier ticks spent beyond their budget, which later ones repay. */
  debt = 0;
  /** For statistics only, so it is not saved. */
  plannedCount = 0;
  readonly waits = new RouteWaits();
  private readonly jobSystem: JobSystem;
  private readonly owner: object;

  constructor(jobSystem: JobSystem, owner: object) {
    this.owner = owner;
    this.jobSystem = jobSystem;
  }

  dispatch(header: Omit<BatchHeader, 'serial'>, job: PlanJob, leases: readonly Lease[]): void {
    // A tick will wait for this job, so it goes ahead of queries.
    const ticket = releaseWhenSettled(leases, this.jobSystem.submit(job, PRIORITY.high, this.owner));
    this.batches.push({ header: { serial: ++this.lastBatch, ...header }, ticket });
  }

  takeDue(tick: number): Batch[] {
    const due = this.batches.filter(({ header }) => header.dueTick <= tick);
    this.batches = this.batches.filter(({ header }) => header.dueTick > tick);
    return due;
  }

  cancelAll(): void {
    for (const { ticket } of this.batches) ticket.cancel();
    this.batches = [];
  }

  save(): z.input<typeof savedPlanner> {
    const batches = this.batches.map((batch) => {
      const { plans, points, reaches, gatherings, lanes, failed } = resultOf(batch);
      return {
        header: batch.header,
        plans: bytesOf(plans),
        points: bytesOf(points),
        reaches: bytesOf(reaches),
        gatherings: gatherings.map(saveGatheringPlan),
        lanes: saveLanes(lanes),
        ...(failed && { failed }),
      };
    });
    return { version: 1, lastBatch: this.lastBatch, debt: this.debt, queue: this.queue.save(), batches };
  }

  restore({ lastBatch, debt, queue, batches }: z.output<typeof savedPlanner>): void {
    this.lastBatch = lastBatch;
    this.debt = debt;
    this.queue.restore(queue);
    this.batches = batches.map(({ header, ...result }) => ({
      header,
      ticket: finishedTicket(result),
    }));
  }
}

/** It goes by the estimated time alone, so it is the same on any machine. */
export function dueTickFor({ tick, settings }: World, micros: number): number {
  return tick + Math.max(1, Math.floor(micros / Math.max(settings.routeBudget, SLICE_MICROS)));
}

export function resultOf({ header, ticket }: Batch): PlanResult {
  return ticket.hasFailed ? noPlans(header.slots.length) : resultIn(ticket);
}
