// A journal holds a long batch of arrivals as its MessagePack, deflated. That is made off the main thread, and is quick to write.
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { decode } from '../../protocol/codec.js';
import { encodeWholeInSteps } from '../../protocol/long-values.js';
import { runSliced } from '../dispatch/time-slicing.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { type ArrivalBatch, arrivalBatch } from './arriving-agents.js';

export const storedBatch = z.preprocess(
  (stored) => (stored instanceof Uint8Array ? decode(inflateRawSync(stored)) : stored),
  arrivalBatch,
);

/** About a megabyte. */
const MAX_PLAIN_AGENTS = 2048;

/** Calls `journal` with the batch as the journals of those worlds are to hold it. Their clocks must be held meanwhile. */
export function withStoredBatch<Result>(
  batch: ArrivalBatch,
  worlds: readonly HostedWorld[],
  journal: (party: ArrivalBatch | Uint8Array) => Result,
): Result | Promise<Result> {
  if (batch.passengers.length <= MAX_PLAIN_AGENTS || !worlds.some((hosted) => hosted.journal)) return journal(batch);
  return runSliced(encodeWholeInSteps(batch)).then(async (bytes) => {
    const party = await promisify(deflateRaw)(bytes, { level: constants.Z_BEST_SPEED });
    // A stop may have closed the journals meanwhile.
    for (const hosted of worlds) hosted.requireAlive();
    return journal(party);
  });
}
