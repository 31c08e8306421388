// A transfer between worlds whose journals fail apart, in three entries: departure, arrival, and departed.
// The world that is left stands still from the first to the last. The other answers a repeat as it did the first time.
import { CallError, type ErrorCode } from '../../core/errors.js';
import { mapInSteps, runToEnd, type Steps } from '../../core/steps.js';
import type { TransferResult } from '../../protocol/actions.js';
import type { Context } from '../context.js';
import { batchInSteps, betweenTicks, inSlices } from '../dispatch/time-slicing.js';
import { unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { Arrival, DepartureEntry } from '../persistence/entries.js';
import { type ArrivalBatch, removeDeparted } from './arriving-agents.js';
import {
  bodiesOf,
  type DepartingAgent,
  departingAgentOf,
  type Origin,
  originOf,
  prepareFor,
  receive,
  type TransferItem,
} from './convert-agents.js';
import { keepOrders } from './kept-orders.js';
import { withStoredBatch } from './stored-batch.js';

/** A message between nodes, so its keys are fixed. */
export interface RemoteTransfer {
  readonly from: Arrival['from'];
  readonly origin: Origin;
  /** The items of the call. */
  readonly tickets: readonly TransferItem[];
  readonly bodies: ReturnType<typeof bodiesOf>;
  /** The departing agent of each item, unless there is no such agent. */
  readonly travellers: readonly (DepartingAgent | null | undefined)[];
}

/** The agents that did not arrive: some, or with a refusal all. */
export type TransferOutcome = Pick<Arrival, 'errors' | 'refusal' | 'orders'>;

/** A server that stops takes its last snapshots outside the call queues, and then closes its journals. */
function requireOpen({ isOpen }: Context): void {
  if (!isOpen) throw new CallError('unavailable', 'the node is stopping');
}

export function beginDeparture(
  context: Context,
  from: HostedWorld,
  plan: Pick<DepartureEntry, 'to' | 'tickets' | 'voucher'>,
  storedItems: DepartureEntry['tickets'] | Uint8Array,
): DepartureEntry {
  requireOpen(context);
  from.journal?.reserve(0);
  const departure = { type: 'departure', tick: from.world.tick, number: ++from.transfers, ...plan } as const;
  from.journal?.add({ ...departure, tickets: storedItems });
  return departure;
}

export function* remoteTransferOf(from: HostedWorld, { number, tickets }: DepartureEntry): Steps<RemoteTransfer> {
  const travellers = yield* mapInSteps(tickets, (item) => departingAgentOf(from, item));
  const origin = originOf(from);
  const minds = new Set(travellers.map((departing) => departing?.mind?.name));
  return {
    from: { id: from.id, name: from.name, number },
    origin: { ...origin, minds: origin.minds.filter(([name]) => minds.has(name)) },
    tickets,
    bodies: bodiesOf(from, tickets),
    travellers,
  };
}

/** For a world that no call is changing. A refusal is journalled too, if the world can, or a repeat that was held up could still get in. */
export async function arrive(context: Context, to: HostedWorld, transfer: RemoteTransfer): Promise<Arrival> {
  const { from, origin, tickets, bodies, travellers } = transfer;
  const known = to.arrivals.get(from.id);
  if (known && known.from.number >= from.number) return known;
  requireOpen(context);
  // One that is stopped can journal nothing.
  to.requireRunning();
  const batch: ArrivalBatch = { passengers: [], minds: [] };
  const newIds = new Map<number, number>();
  const journal = (arrival: Arrival, party: ArrivalBatch | Uint8Array): Arrival => {
    to.arrivals.set(from.id, arrival);
    to.journal?.add({ type: 'arrival', tick: to.world.tick, party, arrival });
    return arrival;
  };
  try {
    context.memory?.check();
    await prepareFor(to, tickets, bodies, origin)?.ready;
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const refusal = { code: error.code, detail: error.detail };
    return journal({ from, errors: [], refusal, ...runToEnd(keepOrders(to, tickets, batch, newIds)) }, batch);
  }
  to.requireRunning();
  const takeIn = (item: TransferItem, index: number): string | undefined => {
    const departing = travellers[index];
    return departing && !newIds.has(item.id)
      ? receive(to, item, departing, origin, batch, newIds)
      : unknownAgent(item.id);
  };
  function* takeAll(): Steps<Arrival | Promise<Arrival>> {
    const errors = yield* batchInSteps(tickets, takeIn, (refused) => refused);
    const arrival = { from, errors, ...(yield* keepOrders(to, tickets, batch, newIds)) };
    return withStoredBatch(batch, [to], (party) => journal(arrival, party));
  }
  const arrived = betweenTicks(to, takeAll());
  if (arrived instanceof Promise) to.holdClockUntil(arrived);
  return arrived;
}

/** Removes those who have arrived, and returns the call's result or throws its refusal. */
export async function endDeparture(
  from: HostedWorld,
  { tickets, voucher }: DepartureEntry,
  { errors, refusal, orders }: TransferOutcome,
): Promise<TransferResult> {
  const stayed = new Set(errors.map(({ index }) => index));
  const ids = refusal ? [] : tickets.filter((_, index) => !stayed.has(index)).map(({ id }) => id);
  const result = { errors, ...(orders && { orders }) };
  const receipt = voucher && !refusal ? { voucher, result } : undefined;
  await inSlices(
    from,
    ids,
    (id) => void removeDeparted(from.world, id),
    () => from.journal?.add({ type: 'departed', tick: from.world.tick, ids, receipt }),
  );
  if (refusal) throw new CallError(refusal.code as ErrorCode, refusal.detail);
  if (receipt) from.idempotencyCache.add(receipt.voucher, result);
  return result;
}
