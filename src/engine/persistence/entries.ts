// What the records of stored files, and the messages of a cluster's journal, say.

import { z } from 'zod';
import { savedCount } from '../../core/saved.js';
import { bytes, point } from '../../protocol/fields.js';
import { FIRST_REVISION, SIMULATION_REVISION, savedResults } from '../../sim/world/index.js';
import { savedCache, savedIdempotencyKey } from '../dispatch/idempotency.js';
import { RELEASE } from '../release.js';
import { arrivalBatch } from '../transfer/arriving-agents.js';
import { mayBeDeflated } from '../transfer/stored-batch.js';
import { storedMap } from './stored-map.js';

const tick = savedCount;
// The stored names of an idempotency key and of the agents that arrive.
const voucher = savedIdempotencyKey;
const party = mayBeDeflated(arrivalBatch);

/** Of every entry that happens in a world. */
const moment = { tick, results: savedResults.optional() };

/** A world by its lasting id, and how many transfers it has had with this one. */
const side = z.object({ id: z.string(), transfers: savedCount });

/** The result of a keyed call, for the idempotency cache. */
const receipt = z.object({ voucher, result: z.unknown() }).nullish();

/** Both worlds' journals get the same entry, so that either can make up for the other's after a crash. */
const transfer = z.object({
  type: z.literal('transfer'),
  ...moment,
  from: side,
  to: side,
  party,
  receipt,
});

const departure = z.object({
  type: z.literal('departure'),
  ...moment,
  number: savedCount,
  to: z.object({ id: z.string(), name: z.string() }),
  tickets: mayBeDeflated(
    z.array(z.object({ id: savedCount, at: point, newId: savedCount.optional(), keepOrders: z.boolean().optional() })),
  ),
  voucher: voucher.nullish(),
});

/** What a world answered to another's departure of that number. */
export const arrival = z.object({
  from: z.object({ id: z.string(), name: z.string(), number: savedCount }),
  errors: z.array(z.object({ index: savedCount, error: z.string() })),
  refusal: z.object({ code: z.string(), detail: z.string() }).nullish(),
  orders: z.array(z.array(savedCount)).optional(),
});

/** A keyed call on the server that is about to be carried out, and what stood under its name before. */
const intent = z.object({
  voucher,
  kind: z.enum(['map', 'world']),
  name: z.string(),
  before: z.string().nullish(),
});

export const entry = z.discriminatedUnion('type', [
  /** `previousBytes` is where the journal before this one ends. */
  z.object({
    type: z.literal('head'),
    release: z.string(),
    revision: savedCount.default(FIRST_REVISION),
    previousBytes: savedCount,
  }),
  storedMap,
  z.object({ type: z.literal('snapshot'), data: bytes }),
  z.object({ type: z.literal('receipts'), receipts: savedCache, intents: z.array(intent).default([]) }),
  /** So much of this file had reached the disk. */
  z.object({ type: z.literal('synced'), bytes: savedCount }),
  z.object({ type: z.literal('tick'), ...moment }),
  /** MessagePack-RPC messages, one after another. One with a request key stands alone. */
  z.object({ type: z.literal('calls'), ...moment, messages: bytes, voucher: voucher.nullish() }),
  z.object({ type: z.literal('stepBegun'), ...moment, until: tick, collect: z.boolean().default(true), voucher }),
  transfer,
  departure,
  z.object({ type: z.literal('arrival'), ...moment, party, arrival }),
  z.object({ type: z.literal('departed'), ...moment, ids: z.array(savedCount), receipt }),
  z.object({ type: z.literal('hash'), ...moment, hash: z.string() }),
]);

export function headEntry(previousBytes = 0): Entry {
  return { type: 'head', release: RELEASE.version, revision: SIMULATION_REVISION, previousBytes };
}

export type Entry = z.output<typeof entry>;
export type WorldEntry = Extract<Entry, { tick: number }>;
/** As it is written. */
export type NewEntry = Written<WorldEntry>;
type Written<Each> = { [Key in keyof Each]: Key extends 'party' | 'tickets' ? Each[Key] | Uint8Array : Each[Key] };
export type Intent = z.output<typeof intent>;
export type Arrival = z.output<typeof arrival>;
export type DepartureEntry = z.output<typeof departure>;
export type TransferEntry = z.output<typeof transfer>;
