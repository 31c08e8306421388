// Where the bins of a frame's `entered`, `changed` and `left` lie: in a message, or with nothing between them.
import { columnsAt } from '../../../protocol/position-buffer.js';
import { countBytes, InPlaceWriter, sizedBytes } from './in-place-writer.js';

export interface Counts {
  readonly entered: number;
  readonly changed: number;
  readonly left: number;
}

export const NO_COUNTS: Counts = { entered: 0, changed: 0, left: 0 };

export type Offsets = Record<'id' | 'at' | 'velocity' | 'heading' | 'team' | 'tier', number>;

export interface Body {
  readonly entered: Offsets;
  readonly changed: Offsets;
  readonly left: number;
}

const COLUMN_KEYS = ['count', 'id', 'at', 'velocity', 'heading', 'team', 'tier'];
/** The keys of a message's body, each with its header, and the headers of its two maps. */
const KEY_BYTES = ['entered', ...COLUMN_KEYS, 'changed', ...COLUMN_KEYS, 'left'].reduce(
  (sum, key) => sum + 1 + key.length,
  2,
);

const writer = new InPlaceWriter();

export function bareBytes({ entered, changed, left }: Counts, axes: number): number {
  return columnsAt(entered + changed, axes).end + 4 * left;
}

export function messageBytes(counts: Counts, axes: number): number {
  const headers = headerBytes(counts.entered, axes) + headerBytes(counts.changed, axes) + sizedBytes(4 * counts.left);
  return KEY_BYTES + headers + bareBytes(counts, axes);
}

function headerBytes(count: number, axes: number): number {
  const vectors = sizedBytes(8 * axes * count) + 2 * sizedBytes(4 * axes * count);
  return countBytes(count) + 2 * sizedBytes(4 * count) + vectors + sizedBytes(count);
}

/** Each list of agents is as `columnsAt` has it. */
export function bareBody({ entered, changed }: Counts, axes: number, begin: number): Body {
  const changedAt = begin + columnsAt(entered, axes).end;
  return {
    entered: bareAgents(entered, axes, begin),
    changed: bareAgents(changed, axes, changedAt),
    left: changedAt + columnsAt(changed, axes).end,
  };
}

function bareAgents(count: number, axes: number, at: number): Offsets {
  const { velocity, heading, id, team, tier } = columnsAt(count, axes);
  return { id: at + id, at, velocity: at + velocity, heading: at + heading, team: at + team, tier: at + tier };
}

/** Writes the keys and headers around the bins. */
export function writeMessageBody(counts: Counts, axes: number, bytes: Uint8Array, begin: number): Body {
  writer.bytes = bytes;
  writer.end = begin;
  const entered = writeAgents('entered', counts.entered, axes);
  const changed = writeAgents('changed', counts.changed, axes);
  return { entered, changed, left: writeBin('left', 4 * counts.left) };
}

function writeAgents(key: string, count: number, axes: number): Offsets {
  writer.writeText(key);
  writer.beginMap(COLUMN_KEYS.length);
  writer.writePair('count', count);
  return {
    id: writeBin('id', 4 * count),
    at: writeBin('at', 8 * axes * count),
    velocity: writeBin('velocity', 4 * axes * count),
    heading: writeBin('heading', 4 * axes * count),
    team: writeBin('team', 4 * count),
    tier: writeBin('tier', count),
  };
}

function writeBin(key: string, length: number): number {
  writer.writeText(key);
  return writer.skipBin(length);
}
