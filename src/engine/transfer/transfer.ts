// Hands agents from one world to another. One that cannot be taken there stays where it is.
import { CallError, quote } from '../../core/errors.js';
import { encode } from '../../protocol/codec.js';
import type { BatchResult } from '../../protocol/fields.js';
import type { Mind } from '../../sim/ai/mind.js';
import type { Retry } from '../dispatch/call-queues.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { inSlices } from '../dispatch/time-slicing.js';
import { unknownAgent } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { type ArrivalBatch, removeDeparted } from './arriving-agents.js';
import {
  bodiesOf,
  departingAgentOf,
  mindOf,
  originOf,
  prepareFor,
  receive,
  type TransferItem,
} from './convert-agents.js';

/** More than a passenger takes in a journal, or the refusal of one, apart from its mind. */
const PASSENGER_BYTES = 1024;

export function requireOtherWorld(world: string, toWorld: string): void {
  if (world === toWorld) throw new CallError('badParams', `toWorld: the agents are in ${quote(world)} already`);
}

export function transferAgents(
  from: HostedWorld,
  to: HostedWorld,
  tickets: readonly TransferItem[],
  voucher: IdempotencyKey | undefined,
): BatchResult | Promise<BatchResult> | Retry {
  requireOtherWorld(from.name, to.name);
  const origin = originOf(from);
  const notYet = prepareFor(to, tickets, bodiesOf(from, tickets), origin);
  if (notYet) return notYet;
  const bytes = from.journal || to.journal ? mostBytesOf(from, tickets) : 0;
  for (const { journal } of [from, to]) journal?.reserve(bytes);
  const party: ArrivalBatch = { passengers: [], minds: [] };
  const transfer = (ticket: TransferItem): string | undefined => {
    const traveller = departingAgentOf(from, ticket.id);
    const error = traveller ? receive(to, ticket, traveller, origin, party) : unknownAgent(ticket.id);
    if (error === undefined) removeDeparted(from.world, ticket.id);
    return error;
  };
  const result = inSlices(from, tickets, transfer, (errors) => writeDown(from, to, party, voucher, { errors }));
  if (result instanceof Promise) {
    to.holdClockUntil(result);
    to.map.keepLayersUntil(result);
  }
  return result;
}

function mostBytesOf(from: HostedWorld, tickets: readonly TransferItem[]): number {
  const boardBytes = new Map<Mind, number>();
  let bytes = tickets.length * PASSENGER_BYTES;
  for (const { id } of tickets) {
    const slot = from.world.agents.slotOf(id);
    const mind = slot === undefined ? undefined : mindOf(from, slot);
    if (mind === undefined) continue;
    if (!boardBytes.has(mind)) {
      // A key's description in a mind is longer than any value of it.
      boardBytes.set(mind, encode([mind.name, mind.code.keys]).length);
      bytes += encode(mind.code.definition).length;
    }
    bytes += boardBytes.get(mind) as number;
  }
  return bytes;
}

/** Each world must replay without the other, so its journal gets the outcome in place of the call. */
function writeDown(
  from: HostedWorld,
  to: HostedWorld,
  party: ArrivalBatch,
  voucher: IdempotencyKey | undefined,
  result: BatchResult,
): BatchResult {
  const [leaving, arriving] = [from, to].map((hosted) => ({ id: hosted.id, transfers: ++hosted.transfers }));
  const receipt = voucher && { voucher, result };
  // Or a crash could leave the entry in one journal, and the other without the calls before it.
  from.journal?.write();
  for (const { journal, world } of [to, from])
    journal?.add({ type: 'transfer', tick: world.tick, from: leaving, to: arriving, party, receipt });
  return result;
}
