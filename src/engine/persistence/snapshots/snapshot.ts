import { z } from 'zod';
import { CallError, messageOf } from '../../../core/errors.js';
import { type Deferrable, Deferred, runToEnd, type Steps } from '../../../core/saved.js';
import { describeIssue } from '../../../protocol/check.js';
import { profile } from '../../../protocol/fields.js';
import { type Parse, parseInParts } from '../../../protocol/long-lists.js';
import { concatInSteps, decodeInSteps, digestOf } from '../../../protocol/long-values.js';
import { commands, FIRST_REVISION, queries, SIMULATION_REVISION, savedWorld } from '../../../sim/world/index.js';
import { PendingResult } from '../../dispatch/call-queues.js';
import { savedCache } from '../../dispatch/idempotency.js';
import { runSliced } from '../../dispatch/time-slicing.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import { requireReadable } from '../../release.js';
import { arrival } from '../entries.js';
import { Capture, pack } from './capture.js';
import { CopyMemory } from './copy-memory.js';

const SIGNATURE = Buffer.from('MFSNAP');
const FORMAT_VERSION = 2;
const CHECKSUM_AT = SIGNATURE.length + 2;
const LABEL_LENGTH_AT = CHECKSUM_AT + 32;
const LABEL_AT = LABEL_LENGTH_AT + 4;

/** A guess at what a snapshot will copy: a little more than the last one did, or else what agents usually take. */
const SIZE_GUESS = { growth: 1.1, bytesAnAgent: 320 };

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

type Sections = z.input<typeof sections>;
export type SnapshotLabel = z.output<typeof label>;
export type Snapshot = { label: SnapshotLabel; sections: z.output<typeof sections> };

/** Over all that the world's course depends on. Its name, its clock and which events have been read are left out. */
export function* hashWorld(hosted: HostedWorld): Steps<string> {
  return yield* hashOf(yield* hashedPartOf(hosted));
}

/** The same from a copy that is made now, so the world may go on meanwhile. */
export function hashCopyOfWorld(hosted: HostedWorld): Steps<string> {
  const memory = new CopyMemory();
  return releasing(memory, hashOf(runToEnd(hashedPartOf(hosted, memory))));
}

function* releasing<Value>(memory: CopyMemory, steps: Steps<Value>): Steps<Value> {
  const value = yield* steps;
  yield* memory.release();
  return value;
}

function hashedPartOf(hosted: HostedWorld, memory?: CopyMemory): Steps<Capture> {
  const { events: _, ...simulated } = sectionsOf(hosted);
  const { fingerprint, landmarkCount } = hosted.map;
  return Capture.of([fingerprint, landmarkCount, hosted.world.events.lastSeq, simulated], memory);
}

function* hashOf(capture: Capture): Steps<string> {
  return (yield* digestOf(yield* capture.encode())).toString('hex');
}

/** Does the part of a snapshot's work that can come before its moment, and returns the memory to copy the world into. */
export function* prepareSnapshot({ world, snapshotBytes }: HostedWorld): Steps<CopyMemory> {
  yield* commands.prepareToSave(world);
  const guess = Math.max(SIZE_GUESS.growth * snapshotBytes, SIZE_GUESS.bytesAnAgent * world.agents.slotCount);
  return yield* CopyMemory.reserve(Math.ceil(guess));
}

/**
 * Copies the world, which must stand still for that. The steps that it returns give the snapshot's bytes, and need no
 * more of it. Those come in pieces, which last until the memory is released.
 */
export function* takeSnapshot(
  hosted: HostedWorld,
  memory: CopyMemory,
  isCheckpoint: boolean,
  enclosed?: number[],
): Steps<Steps<Uint8Array[]>> {
  const { name, fingerprint, landmarkCount, transform, nav } = hosted.map;
  const about: SnapshotLabel = {
    revision: SIMULATION_REVISION,
    map: name,
    fingerprint,
    landmarks: landmarkCount,
    frame: transform,
    classes: nav.classes.map((each) => each.name),
    clock: hosted.clock,
    paused: hosted.isPaused,
  };
  const capture = yield* Capture.of(
    { ...sectionsOf(hosted), enclosed, keeping: isCheckpoint ? hostStateOf(hosted) : undefined },
    memory,
  );
  hosted.snapshotBytes = memory.takenBytes;
  return encodeSnapshot(pack(about), capture);
}

/** For a world whose call queue the caller holds. Its clock is held only for the copy. */
export async function snapshotOf(
  hosted: HostedWorld,
  isCheckpoint: boolean,
  mayBeRemapped = !isCheckpoint,
): Promise<PendingResult<{ tick: number; data: Buffer }>> {
  const enclosed = mayBeRemapped ? await runSliced(queries.findEnclosed(hosted.world)) : undefined;
  const memory = await runSliced(prepareSnapshot(hosted));
  return hosted.whenSettled(async () => {
    const { tick } = hosted.world;
    const joined = runSliced(await runSliced(takeSnapshot(hosted, memory, isCheckpoint, enclosed)))
      .then(async (pieces) => ({ tick, data: await runSliced(concatInSteps(pieces)) }))
      .finally(() => runSliced(memory.release()));
    return new PendingResult(joined);
  });
}

function* encodeSnapshot(packedLabel: Uint8Array, capture: Capture): Steps<Uint8Array[]> {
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

function sectionsOf({
  world,
  profiles,
}: HostedWorld): ReturnType<typeof queries.saveWorld> & Pick<Sections, 'profiles'> {
  return { ...queries.saveWorld(world), profiles: { version: 1, entries: [...profiles] } };
}

function hostStateOf({
  name,
  id,
  transfers,
  idempotencyCache,
  arrivals,
}: HostedWorld): Deferrable<Sections['keeping']> {
  const saved = idempotencyCache.save();
  return { version: 1, name, id, transfers, receipts: Deferred.of(() => saved), arrivals: [...arrivals.values()] };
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
