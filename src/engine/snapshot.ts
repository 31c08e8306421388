// A snapshot's bytes: a signature, the format's version, a checksum of the rest, and two MessagePack values.
// The first says which map the world needs, and the second holds its sections.
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Packr } from 'msgpackr';
import { z } from 'zod';
import { CallError, messageOf } from '../core/errors.js';
import { describeIssue } from '../protocol/check.js';
import { profile } from '../protocol/fields.js';
import { savedWorld, saveWorld } from '../sim/world/saved-world.js';
import { canonical } from './canonical.js';
import type { HostedWorld } from './hosted-world.js';
import { savedReceipts } from './receipts.js';

const SIGNATURE = Buffer.from('MFSNAP');
const FORMAT_VERSION = 1;
const CHECKSUM_AT = SIGNATURE.length + 2;
const LABEL_LENGTH_AT = CHECKSUM_AT + 32;
const LABEL_AT = LABEL_LENGTH_AT + 4;

/** About a millisecond of hashing. */
const BYTES_A_TURN = 512 * 1024;

const packer = new Packr({ useRecords: false, variableMapSize: true, int64AsType: 'number' });

const label = z.object({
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

const sections = savedWorld.extend({
  profiles: z.object({ version: z.literal(1), entries: z.array(z.tuple([z.string(), profile])) }),
  /** Only in the snapshots that a server writes for itself. */
  keeping: z
    .object({ version: z.literal(1), name: z.string(), id: z.string(), transfers: z.int(), receipts: savedReceipts })
    .optional(),
});

export type SnapshotLabel = z.output<typeof label>;
export type Snapshot = { label: SnapshotLabel; sections: z.output<typeof sections> };

/** Over all that the world's course depends on. Its name, its clock and which events have been read are left out. */
export function hashWorld(hosted: HostedWorld): string {
  const { events, ...simulated } = sectionsOf(hosted);
  const { fingerprint, landmarkCount } = hosted.map;
  return createHash('sha256')
    .update(packer.pack([fingerprint, landmarkCount, events.lastSeq, simulated]))
    .digest('hex');
}

/** This much must happen between two changes. The bytes are a snapshot once they are sealed. */
export function packSnapshot(hosted: HostedWorld, isForKeeping: boolean): Buffer {
  const { name, fingerprint, landmarkCount, frame, nav } = hosted.map;
  const classes = nav.classes.map((each) => each.name);
  const about: SnapshotLabel = {
    map: name,
    fingerprint,
    landmarks: landmarkCount,
    frame,
    classes,
    clock: hosted.clock,
    paused: hosted.isPaused,
  };
  const packedLabel = Buffer.from(packer.pack(about));
  const bytes = Buffer.concat([
    SIGNATURE,
    Buffer.alloc(LABEL_AT - SIGNATURE.length),
    packedLabel,
    packer.pack({ ...sectionsOf(hosted), ...(isForKeeping && { keeping: keepingOf(hosted) }) }),
  ]);
  bytes.writeUInt16LE(FORMAT_VERSION, SIGNATURE.length);
  bytes.writeUInt32LE(packedLabel.length, LABEL_LENGTH_AT);
  return bytes;
}

/** Adds the checksum, and lets the worlds tick meanwhile. */
export async function sealSnapshot(bytes: Buffer): Promise<Buffer> {
  const hash = createHash('sha256');
  for (let at = LABEL_LENGTH_AT; at < bytes.length; at += BYTES_A_TURN) {
    if (bytes.length > BYTES_A_TURN) await nextTurn();
    hash.update(bytes.subarray(at, at + BYTES_A_TURN));
  }
  hash.digest().copy(bytes, CHECKSUM_AT);
  return bytes;
}

export function readSnapshot(data: Uint8Array): Snapshot {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  if (bytes.length < LABEL_AT || !bytes.subarray(0, SIGNATURE.length).equals(SIGNATURE)) {
    throw new CallError('badSnapshot', 'the data is not a marchfield snapshot');
  }
  const version = bytes.readUInt16LE(SIGNATURE.length);
  if (version !== FORMAT_VERSION) {
    throw new CallError(
      'badSnapshot',
      `the snapshot has format version ${version}, and this release reads ${FORMAT_VERSION}`,
    );
  }
  if (!checksumOf(bytes).equals(bytes.subarray(CHECKSUM_AT, LABEL_LENGTH_AT))) {
    throw new CallError('badSnapshot', 'the checksum does not match: the data is damaged or cut short');
  }
  return {
    label: decode(label, labelBytes(bytes)),
    sections: decode(sections, bytes.subarray(LABEL_AT + labelBytes(bytes).length)),
  };
}

/** The name of the map that a snapshot needs, without reading the rest. Undefined if that cannot be told. */
export function peekAtMapName(data: Uint8Array): string | undefined {
  try {
    return decode(label, labelBytes(Buffer.from(data.buffer, data.byteOffset, data.length))).map;
  } catch {
    return undefined;
  }
}

function sectionsOf({ world, profiles }: HostedWorld): z.input<typeof sections> {
  return canonical({ ...saveWorld(world), profiles: { version: 1, entries: [...profiles] } });
}

function keepingOf({ name, id, transfers, receipts }: HostedWorld): z.input<typeof sections>['keeping'] {
  return { version: 1, name, id, transfers, receipts: receipts.save() };
}

function labelBytes(bytes: Buffer): Buffer {
  return bytes.subarray(LABEL_AT, LABEL_AT + bytes.readUInt32LE(LABEL_LENGTH_AT));
}

function checksumOf(bytes: Buffer): Buffer {
  return createHash('sha256').update(bytes.subarray(LABEL_LENGTH_AT)).digest();
}

function decode<Schema extends z.ZodType>(schema: Schema, bytes: Buffer): z.output<Schema> {
  try {
    return schema.parse(packer.unpack(bytes));
  } catch (error) {
    throw new CallError(
      'badSnapshot',
      error instanceof z.ZodError ? describeIssue(error.issues[0], 'the snapshot') : messageOf(error),
    );
  }
}
