// The repairs of fields, from the tick that sees an edit to the next, which takes them in.
import { z } from 'zod';
import { finishedTicket, SLICE_MICROS } from '../../../core/jobs.js';
import { savedCount } from '../../../core/saved.js';
import { restorePlacements } from '../../../nav/flow/field.js';
import { savedField, saveField } from '../../../nav/flow/field-saved.js';
import type { Repair } from '../../../nav/flow/repair-job.js';
import { dropRepair, RepairOrder, type WantedRepair } from '../../../nav/flow/repair-order.js';
import type { Pending } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import type { Flow } from './flows.js';

const MICROS_PER_TOUCHED_TILE = 50;
/** Of casting the target's lines of sight again, for each tile that may change by it. */
const MICROS_PER_SHADED_TILE = 30;

const header = z.object({
  dueTick: savedCount,
  mapVersion: savedCount,
  /** The followers who have strayed off the fields meanwhile. Tiles are brought to them once the repairs are in. */
  slots: z.array(savedCount),
});

export const savedRepairs = z.array(
  z.object({
    header,
    repairs: z.array(
      z.object({
        flow: savedCount,
        isBroken: z.boolean(),
        rebuilt: savedField,
        levelled: z.array(z.tuple([savedCount, savedCount]).readonly()).readonly(),
      }),
    ),
  }),
);

export interface FlowRepair {
  readonly id: number;
  readonly wanted: WantedRepair;
}

export interface PendingRepairs extends Pending<'repairs', z.output<typeof header>, unknown> {
  /** A flow may end meanwhile, and another take its id. */
  readonly flows: readonly { readonly id: number; readonly flow: Flow }[];
  /** For each of the flows, once the ticket has settled. It gives the same each time. */
  repairs(): readonly Repair[];
}

export function estimateRepairMicros({ touched, isShaded, maxTiles }: WantedRepair): number {
  return MICROS_PER_TOUCHED_TILE * touched.length + (isShaded ? MICROS_PER_SHADED_TILE * maxTiles : 0);
}

/** In jobs of about one slice each. */
export function submitRepairs(world: NavigationContext, all: readonly FlowRepair[]): void {
  for (let [first, end, micros] = [0, 0, 0]; end < all.length; ) {
    micros += estimateRepairMicros(all[end++].wanted);
    if (micros < SLICE_MICROS && end < all.length) continue;
    submit(world, all.slice(first, end));
    [first, micros] = [end, 0];
  }
}

function submit({ planner, flows, dynamicMap, tick }: NavigationContext, batch: readonly FlowRepair[]): void {
  const { store, counts } = flows;
  const damaged = batch.map(({ id }) => ({ id, flow: flows.get(id) }));
  const order = new RepairOrder(
    store,
    batch.map(({ wanted }) => wanted),
  );
  const ticket = planner.submit(
    order.job,
    damaged.map(({ flow }) => dynamicMap.lease(flow.layer, flow.team)),
  );
  let finished: Repair[] | undefined;
  const repairs = (): Repair[] => {
    finished ??= order.finish(ticket.result, counts);
    return finished;
  };
  const discard = (): void => {
    const free = (): void => {
      for (const repair of repairs()) dropRepair(store, repair);
    };
    ticket.cancel();
    ticket.settled.then(free, free);
  };
  const header = { dueTick: tick + 1, mapVersion: dynamicMap.version, slots: [] };
  planner.jobs.push({ kind: 'repairs', header, ticket, flows: damaged, repairs, discard });
}

export function saveRepairs({ planner, flows }: NavigationContext): z.input<typeof savedRepairs> {
  return planner.jobsOf('repairs').map((pending) => ({
    header: pending.header,
    repairs: pending.flows.flatMap(({ id, flow }, index) => {
      if (flows.get(id) !== flow) return [];
      const { isBroken, rebuilt, levelled } = pending.repairs()[index];
      return { flow: id, isBroken, rebuilt: saveField(flows.store.view, flow.field.spec, rebuilt), levelled };
    }),
  }));
}

export function restoreRepairs({ planner, flows }: NavigationContext, saved: z.output<typeof savedRepairs>): void {
  const { store, counts } = flows;
  for (const { header, repairs: given } of saved) {
    const known = given.filter(({ flow }) => flows.get(flow) !== undefined);
    const repairs = known.map(({ isBroken, rebuilt, levelled }) => ({
      isBroken,
      rebuilt: restorePlacements(store, rebuilt, counts),
      levelled,
    }));
    planner.jobs.push({
      kind: 'repairs',
      header,
      ticket: finishedTicket(repairs),
      flows: known.map(({ flow: id }) => ({ id, flow: flows.get(id) })),
      repairs: () => repairs,
      discard: () => {
        for (const repair of repairs) dropRepair(store, repair);
      },
    });
  }
}
