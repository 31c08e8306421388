// A journal holds a long batch of arrivals or departures as its MessagePack, deflated. That is made off the main thread, and is quick to write.
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { decode } from '../../protocol/codec.js';
import { encodeWholeInSteps } from '../../protocol/long-values.js';
import { runSliced } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import type { ArrivalBatch } from './arriving-agents.js';

/** The schema of a value that is stored either as it is or deflated. */
export function mayBeDeflated<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  const inflate = (stored: unknown): unknown =>
    stored instanceof Uint8Array ? decode(inflateRawSync(stored)) : stored;
  return z.preprocess(inflate, schema) as z.ZodType<z.output<Schema>>;
}

/** About a megabyte. */
const MAX_PLAIN_AGENTS = 2048;

/** Calls `journal` with the batch as the journals of those worlds are to hold it. Their clocks must be held meanwhile. */
export function withStoredBatch<Result>(
  batch: ArrivalBatch,
  worlds: readonly HostedWorld[],
  journal: (party: ArrivalBatch | Uint8Array) => Result,
): Result | Promise<Result> {
  if (batch.passengers.length <= MAX_PLAIN_AGENTS || !worlds.some((hosted) => hosted.journal)) return journal(batch);
  return deflated(batch).then((party) => {
    // A stop may have closed the journals meanwhile.
    for (const hosted of worlds) hosted.requireAlive();
    return journal(party);
  });
}

/** The items of a departure as a journal is to hold them. */
export async function itemsToStore<Item>(items: Item[]): Promise<Item[] | Uint8Array> {
  return items.length <= MAX_PLAIN_AGENTS ? items : deflated(items);
}

async function deflated(value: unknown): Promise<Uint8Array> {
  return promisify(deflateRaw)(await runSliced(encodeWholeInSteps(value)), { level: constants.Z_BEST_SPEED });
}
