// A flow that is being planned takes two jobs, with a due tick each: its corridor, and then its tiles.
import { z } from 'zod';
import { finishedTicket, resultIn } from '../../../core/jobs.js';
import { savedCount, savedVector } from '../../../core/saved.js';
import { type FlowField, restoreField } from '../../../nav/flow/field.js';
import { FieldOrder } from '../../../nav/flow/field-order.js';
import { savedField } from '../../../nav/flow/field-saved.js';
import type { GridView } from '../../../nav/grid/grid-terrain.js';
import type { Lease } from '../../../nav/obstacles/lease.js';
import { type Lanes, savedLanes, saveLanes } from '../corridors/lanes.js';
import type { Pending } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import { type Course, saveCourse, savedCourse } from './corridor-job.js';
import { restoreRepairs, savedRepairs, saveRepairs } from './repair-jobs.js';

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

export type PendingCorridor = Pending<'corridor', z.output<typeof corridorHeader>, Course[]>;

export interface PendingField extends Pending<'field', z.output<typeof fieldHeader>, unknown> {
  /** Once the ticket has its result. It gives the same field each time. */
  field(): FlowField;
  /** With entries for the slots of its header. */
  readonly lanes?: Lanes;
}

/** A job that has failed is saved with its header alone. */
export const savedFlowJobs = z.object({
  corridors: z.array(z.object({ header: corridorHeader, courses: z.array(savedCourse).optional() })),
  fields: z.array(z.object({ header: fieldHeader, field: savedField.optional(), lanes: savedLanes.optional() })),
  repairs: savedRepairs.optional(),
});

export function submitField(
  { planner, flows }: NavigationContext,
  header: PendingField['header'],
  course: Course,
  lease: Lease,
): void {
  const { target, sectors } = course;
  const order = new FieldOrder(flows.store, lease.view.terrain as GridView, target, sectors);
  const ticket = planner.submit(order.job, [lease]);
  let finished: FlowField | undefined;
  const field = (): FlowField => {
    finished ??= order.finish(resultIn(ticket), flows.counts);
    return finished;
  };
  const discard = (): void => {
    const free = (): void => (finished ? finished.release() : order.abandon());
    ticket.cancel();
    ticket.settled.then(free, free);
  };
  planner.jobs.push({ kind: 'field', header, ticket, field, discard, lanes: course.lanes });
}

export function saveFlowJobs(world: NavigationContext): z.input<typeof savedFlowJobs> {
  const { planner } = world;
  const repairs = saveRepairs(world);
  return {
    ...(repairs.length > 0 && { repairs }),
    corridors: planner
      .jobsOf('corridor')
      .map(({ header, ticket }) =>
        ticket.hasFailed ? { header } : { header, courses: resultIn(ticket).map(saveCourse) },
      ),
    fields: planner
      .jobsOf('field')
      .map(({ header, ticket, field, lanes }) =>
        ticket.hasFailed ? { header } : { header, field: field().save(), lanes: lanes && saveLanes(lanes) },
      ),
  };
}

export function restoreFlowJobs(world: NavigationContext, saved: z.output<typeof savedFlowJobs>): void {
  const { planner, flows } = world;
  restoreRepairs(world, saved.repairs ?? []);
  for (const { header, courses } of saved.corridors)
    planner.jobs.push({ kind: 'corridor', header, ticket: finishedTicket(courses) });
  for (const { header, field, lanes } of saved.fields) {
    const ticket = finishedTicket(field && restoreField(flows.store, field, flows.counts));
    planner.jobs.push({
      kind: 'field',
      header,
      ticket,
      lanes,
      field: () => resultIn(ticket),
      discard: () => ticket.result?.release(),
    });
  }
}
