// A journal holds a long batch of arrivals as its MessagePack, deflated. That is made off the main thread, and is quick to write.
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import { decode } from '../../protocol/codec.js';
import { encodeWholeInSteps } from '../../protocol/long-values.js';
import { runSliced } from '../dispatch/time-slicing.js';
import { type ArrivalBatch, arrivalBatch } from './arriving-agents.js';

export const storedBatch = z.preprocess(
  (stored) => (stored instanceof Uint8Array ? decode(inflateRawSync(stored)) : stored),
  arrivalBatch,
);

/** About a megabyte. */
const MAX_PLAIN_AGENTS = 2048;

export function batchToStore(batch: ArrivalBatch): ArrivalBatch | Promise<Uint8Array> {
  if (batch.passengers.length <= MAX_PLAIN_AGENTS) return batch;
  return runSliced(encodeWholeInSteps(batch)).then((bytes) =>
    promisify(deflateRaw)(bytes, { level: constants.Z_BEST_SPEED }),
  );
}
