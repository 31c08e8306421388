// A snapshot's bytes: a signature, the format's version, a checksum of the rest, and two MessagePack values.
// The first says which map the world needs, and the second holds its sections.
import { z } from 'zod';
import { CallError, messageOf } from '../../../core/errors.js';
import { runToEnd, type Steps } from '../../../core/steps.js';
import { describeIssue } from '../../../protocol/check.js';
import { profile } from '../../../protocol/fields.js';
import { type Parse, parseInParts } from '../../../protocol/long-lists.js';
import { decodeInSteps, digestOf } from '../../../protocol/long-values.js';
import { FIRST_REVISION, savedWorld } from '../../../sim/world/index.js';
import { savedCache } from '../../dispatch/idempotency.js';
import { requireReadable } from '../../release.js';
import { arrival } from '../entries.js';
import type { Capture } from './capture.js';

const SIGNATURE = Buffer.from('MFSNAP');
const FORMAT_VERSION = 2;
const CHECKSUM_AT = SIGNATURE.length + 2;
const LABEL_LENGTH_AT = CHECKSUM_AT + 32;
const LABEL_AT = LABEL_LENGTH_AT + 4;

export const label = z.object({
  revision: z.int().default(FIRST_REVISION),
  map: z.string(),
  fingerprint: z.string(),
  landmarks: z.int(),
  frame: z.object({
    origin: z.array(z.number()).readonly(),
    scale: z.number().positive(),
    up: z.enum(['y', 'z']).optional(),
  }),
  classes: z.array(z.string()),
  clock: z.enum(['manual', 'realtime']),
  paused: z.boolean(),
});

export const sections = savedWorld.extend({
  profiles: z.object({ version: z.literal(1), entries: z.array(z.tuple([z.string(), profile])) }),
  /** The agents that `remap` may leave in a pocket of the ground. The store's periodic snapshots and those of 0.1.0 do not say. */
  enclosed: z.array(z.int()).optional(),
  /** Only in the snapshots that a server writes for itself. */
  keeping: z
    .object({
      version: z.literal(1),
      name: z.string(),
      id: z.string(),
      transfers: z.int(),
      receipts: savedCache,
      arrivals: z.array(arrival),
    })
    .optional(),
});

export type Sections = z.input<typeof sections>;
export type SnapshotLabel = z.output<typeof label>;
export type Snapshot = { label: SnapshotLabel; sections: z.output<typeof sections> };

export function* encodeSnapshot(packedLabel: Uint8Array, capture: Capture): Steps<Uint8Array[]> {
  const head = Buffer.alloc(LABEL_AT);
  SIGNATURE.copy(head);
  head.writeUInt16LE(FORMAT_VERSION, SIGNATURE.length);
  head.writeUInt32LE(packedLabel.length, LABEL_LENGTH_AT);
  const rest = [packedLabel].concat(yield* capture.encode());
  (yield* digestOf([head.subarray(LABEL_LENGTH_AT) as Uint8Array].concat(rest))).copy(head, CHECKSUM_AT);
  return [head as Uint8Array].concat(rest);
}

export function readSnapshot(data: Uint8Array): Snapshot {
  return runToEnd(readSnapshotInSteps(data));
}

export function* readSnapshotInSteps(data: Uint8Array): Steps<Snapshot> {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  if (bytes.length < LABEL_AT || !bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
    throw new CallError('badSnapshot', 'the data is not a marchfield snapshot');
  }
  requireReadable('badSnapshot', 'snapshot', bytes.readUInt16LE(SIGNATURE.length), FORMAT_VERSION);
  if (!(yield* digestOf([bytes.subarray(LABEL_LENGTH_AT)])).equals(bytes.subarray(CHECKSUM_AT, LABEL_LENGTH_AT))) {
    throw new CallError('badSnapshot', 'the checksum does not match: the data is damaged or cut short');
  }
  return {
    label: yield* decode(label, labelBytes(bytes)),
    sections: yield* decode(sections, bytes.subarray(LABEL_AT + labelBytes(bytes).length)),
  };
}

/** The name of the map that a snapshot needs, without reading the rest. Undefined if that cannot be told. */
export function peekAtMapName(data: Uint8Array): string | undefined {
  try {
    return runToEnd(decode(label, labelBytes(Buffer.from(data.buffer, data.byteOffset, data.length)))).map;
  } catch {
    return undefined;
  }
}

function labelBytes(bytes: Buffer): Buffer {
  return bytes.subarray(LABEL_AT, LABEL_AT + bytes.readUInt32LE(LABEL_LENGTH_AT));
}

function* decode<Value>(schema: z.ZodType<Value>, bytes: Buffer): Steps<Value> {
  try {
    return yield* parseInParts(schema, yield* decodeInSteps(bytes), parsePart).rest;
  } catch (error) {
    throw new CallError('badSnapshot', messageOf(error));
  }
}

const parsePart: Parse = (schema, value, locate) => {
  const { data, error } = schema.safeParse(value);
  if (error) throw new Error(describeIssue({ ...error.issues[0], path: locate(error.issues[0].path) }, 'the snapshot'));
  return data;
};
