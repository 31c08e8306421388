// Holds the flows that are being planned. Each takes two jobs, with a due tick each: its corridor, and then its tiles.
import { z } from 'zod';
import { finishedTicket, PRIORITY, resultIn, type Ticket } from '../../../core/jobs.js';
import { savedCount, savedVector } from '../../../core/saved.js';
import { type FlowField, restoreField } from '../../../nav/flow/field.js';
import { FieldOrder } from '../../../nav/flow/field-order.js';
import { savedField } from '../../../nav/flow/field-saved.js';
import type { TileCounts } from '../../../nav/flow/tile-store.js';
import type { GridView } from '../../../nav/grid/grid-terrain.js';
import { type Lease, releaseWhenSettled } from '../../../nav/obstacles/dynamic-map.js';
import type { JobSystem } from '../job-system.js';
import { type CorridorJob, type Course, saveCourse, savedCourse } from './corridor-job.js';

const header = z.object({
  /** From the same count as the batches of routes. */
  serial: savedCount,
  dueTick: savedCount,
  mapVersion: savedCount,
  order: savedCount,
  goal: savedVector,
  slots: z.array(savedCount),
});

const corridorHeader = header.extend({
  /** For each slot, the source that stands for it. */
  sources: z.array(savedCount),
  /** For each source. */
  grounds: z.array(z.object({ layer: savedCount, team: savedCount })),
});

const fieldHeader = header.extend({ layer: savedCount, team: savedCount, reachesGoal: z.boolean() });

export type CorridorHeader = z.output<typeof corridorHeader>;
export type FieldHeader = z.output<typeof fieldHeader>;

export interface PendingCorridor {
  readonly header: CorridorHeader;
  readonly ticket: Ticket<Course[]>;
}

export interface PendingField {
  readonly header: FieldHeader;
  readonly ticket: Ticket<unknown>;
  /** Once the ticket has its result. It gives the same field each time. */
  field(): FlowField;
  discard(): void;
}

/** A job that has failed is saved with its header alone. */
export const savedFlowPlanner = z.object({
  corridors: z.array(z.object({ header: corridorHeader, courses: z.array(savedCourse).optional() })),
  fields: z.array(z.object({ header: fieldHeader, field: savedField.optional() })),
});

export class FlowPlanner {
  corridors: PendingCorridor[] = [];
  fields: PendingField[] = [];
  private readonly jobSystem: JobSystem;
  private readonly owner: object;
  private readonly counts: TileCounts;

  constructor(jobSystem: JobSystem, owner: object, counts: TileCounts) {
    this.owner = owner;
    this.jobSystem = jobSystem;
    this.counts = counts;
  }

  orderCorridor(header: CorridorHeader, job: CorridorJob, leases: readonly Lease[]): void {
    this.corridors.push({
      header,
      ticket: releaseWhenSettled(leases, this.jobSystem.submit(job, PRIORITY.high, this.owner)),
    });
  }

  orderField(header: FieldHeader, { target, sectors, offLane }: Course, lease: Lease): void {
    const order = new FieldOrder(this.jobSystem.tiles, lease.view.terrain as GridView, target, { sectors, offLane });
    const ticket = releaseWhenSettled([lease], this.jobSystem.submit(order.job, PRIORITY.high, this.owner));
    let finished: FlowField | undefined;
    const field = (): FlowField => {
      finished ??= order.finish(resultIn(ticket), this.counts);
      return finished;
    };
    const discard = (): void => {
      const free = (): void => (finished ? finished.release() : order.abandon());
      ticket.cancel();
      ticket.settled.then(free, free);
    };
    this.fields.push({ header, ticket, field, discard });
  }

  takeDue(tick: number): { corridors: PendingCorridor[]; fields: PendingField[] } {
    const isDue = ({ header }: PendingCorridor | PendingField): boolean => header.dueTick <= tick;
    const due = { corridors: this.corridors.filter(isDue), fields: this.fields.filter(isDue) };
    this.corridors = this.corridors.filter((each) => !isDue(each));
    this.fields = this.fields.filter((each) => !isDue(each));
    return due;
  }

  /** Removes the jobs that are due and have failed, and says whom they were for. */
  takeFailed(tick: number): (CorridorHeader | FieldHeader)[] {
    const isLost = ({ header, ticket }: PendingCorridor | PendingField): boolean =>
      ticket.hasFailed && header.dueTick <= tick;
    const [corridors, fields] = [this.corridors.filter(isLost), this.fields.filter(isLost)];
    if (corridors.length > 0) this.corridors = this.corridors.filter((each) => !isLost(each));
    if (fields.length > 0) this.fields = this.fields.filter((each) => !isLost(each));
    for (const { discard } of fields) discard();
    return [...corridors, ...fields].map(({ header }) => header);
  }

  cancelAll(): void {
    for (const { ticket } of this.corridors.splice(0)) ticket.cancel();
    for (const { discard } of this.fields.splice(0)) discard();
  }

  save(): z.input<typeof savedFlowPlanner> {
    return {
      corridors: this.corridors.map(({ header, ticket }) =>
        ticket.hasFailed ? { header } : { header, courses: resultIn(ticket).map(saveCourse) },
      ),
      fields: this.fields.map(({ header, ticket, field }) =>
        ticket.hasFailed ? { header } : { header, field: field().save() },
      ),
    };
  }

  restore({ corridors, fields }: z.output<typeof savedFlowPlanner>): void {
    this.corridors = corridors.map(({ header, courses }) => ({ header, ticket: finishedTicket(courses) }));
    this.fields = fields.map(({ header, field: saved }) => {
      const ticket = finishedTicket(saved && restoreField(this.jobSystem.tiles, saved, this.counts));
      return { header, ticket, field: () => resultIn(ticket), discard: () => ticket.result?.release() };
    });
  }
}
