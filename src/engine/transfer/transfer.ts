// Moves agents from one world to another. One that cannot be taken there stays where it is.

import { CallError, quote } from '../../core/errors.js';
import { eachInSteps, mapInSteps, type Steps } from '../../core/steps.js';
import type { TransferResult } from '../../protocol/actions.js';
import { encode } from '../../protocol/codec.js';
import { type MindView, queries } from '../../sim/world/index.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { batchInSteps, betweenTicks } from '../dispatch/time-slicing.js';
import { unknownAgent } from '../dispatch/wire.js';
import type { Prepared } from '../handlers/handler.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { type ArrivalBatch, removeDeparted } from './arriving-agents.js';
import {
  bodiesOf,
  departingAgentOf,
  departingSeatOf,
  mindOf,
  type Origin,
  originOf,
  prepareFor,
  receive,
  type TransferItem,
} from './convert-agents.js';
import { keepOrders } from './kept-orders.js';
import { withStoredBatch } from './stored-batch.js';

/** More than an agent takes in a journal, or the refusal of one, apart from its mind. */
const AGENT_BYTES = 1024;

export function requireOtherWorld(world: string, toWorld: string): void {
  if (world === toWorld) throw new CallError('badParams', `toWorld: the agents are in ${quote(world)} already`);
}

export function* transferAgents(
  from: HostedWorld,
  to: HostedWorld,
  items: readonly TransferItem[],
  idempotencyKey: IdempotencyKey | undefined,
): Prepared<TransferResult> {
  requireOtherWorld(from.name, to.name);
  const bytes = from.journal || to.journal ? yield* maxBytesOf(from, items) : 0;
  for (const { journal } of [from, to]) if (journal) yield* journal.reserveInSteps(bytes);
  // After the last yield, since nothing has held the other world or its map's layers so far.
  to.requireRunning();
  const origin = originOf(from);
  const retry = prepareFor(to, items, bodiesOf(from, items), origin);
  if (retry) return retry;
  const result = betweenTicks(from, moveAgents(from, to, items, origin, idempotencyKey));
  if (result instanceof Promise) {
    for (const hosted of [from, to]) hosted.holdClockUntil(result);
    to.map.keepLayersUntil(result);
  }
  return result;
}

function* moveAgents(
  from: HostedWorld,
  to: HostedWorld,
  items: readonly TransferItem[],
  origin: Origin,
  idempotencyKey: IdempotencyKey | undefined,
): Steps<TransferResult | Promise<TransferResult>> {
  const batch: ArrivalBatch = { passengers: [], minds: [] };
  const newIds = new Map<number, number>();
  // A carrier's riders lose their seats as it leaves.
  const seats =
    from.world.agents.carriers.size > 0 ? yield* mapInSteps(items, ({ id }) => departingSeatOf(from, id)) : [];
  const transfer = (item: TransferItem, index: number): string | undefined => {
    const departing = departingAgentOf(from, item);
    const error = departing
      ? receive(to, item, { ...departing, seat: seats[index] }, origin, batch, newIds)
      : unknownAgent(item.id);
    if (error === undefined) removeDeparted(from.world, item.id);
    return error;
  };
  const errors = yield* batchInSteps(items, transfer, (refused) => refused);
  const result = { errors, ...(yield* keepOrders(to, items, batch, newIds)) };
  return withStoredBatch(batch, [from, to], (party) => journalOutcome(from, to, party, idempotencyKey, result));
}

function* maxBytesOf(from: HostedWorld, items: readonly TransferItem[]): Steps<number> {
  const blackboardBytes = new Map<MindView, number>();
  let bytes = items.length * AGENT_BYTES;
  yield* eachInSteps(items, ({ id, keepOrders: hasOrders }) => {
    const slot = from.world.agents.slotOf(id);
    if (hasOrders && slot !== undefined) bytes += encode(queries.remainingOrdersOf(from.world, slot)).length;
    const mind = slot === undefined ? undefined : mindOf(from, slot);
    if (mind === undefined) return;
    if (!blackboardBytes.has(mind)) {
      // A key's description in a mind is longer than any value of it but a list.
      blackboardBytes.set(mind, encode([mind.name, mind.code.keys]).length);
      bytes += encode(mind.code.definition).length;
    }
    bytes += blackboardBytes.get(mind) as number;
    if (mind.pointLists.size > 0) bytes += encode(queries.agentValues(from.world, slot as number)).length;
  });
  return bytes;
}

/** Each world must replay without the other, so its journal gets the outcome in place of the call. */
function journalOutcome(
  from: HostedWorld,
  to: HostedWorld,
  party: ArrivalBatch | Uint8Array,
  idempotencyKey: IdempotencyKey | undefined,
  result: TransferResult,
): TransferResult {
  const [leaving, arriving] = [from, to].map((hosted) => ({ id: hosted.id, transfers: ++hosted.transfers }));
  const receipt = idempotencyKey && { voucher: idempotencyKey, result };
  // Or a crash could leave the entry in one journal, and the other without the calls before it.
  from.journal?.write();
  for (const { journal, world } of [to, from])
    journal?.add({ type: 'transfer', tick: world.tick, from: leaving, to: arriving, party, receipt });
  return result;
}
