// Spots sorted into squares, to find those near a place. It is plain data in shared memory.
import { sharedArray } from '../../core/arrays.js';
import { type Box, clamp } from '../../core/geometry.js';
import { SPOT_SIZE } from '../vector.js';

export interface Buckets {
  readonly minX: number;
  readonly minY: number;
  readonly side: number;
  /** The squares along each axis. */
  readonly across: number;
  readonly groups: Groups;
}

/** Numbers by key. Those of key `k` are `members` from `starts[k]` to before `starts[k + 1]`, in the order given. */
export interface Groups {
  readonly starts: Int32Array;
  readonly members: Int32Array;
}

const SPOTS_PER_BUCKET = 2;

/** Groups the numbers below `count`. One whose key is negative is left out. */
export function groupBy(count: number, keyCount: number, keyOf: (member: number) => number): Groups {
  const starts = sharedArray(Int32Array, keyCount + 1);
  for (let member = 0; member < count; member++) if (keyOf(member) >= 0) starts[keyOf(member)]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const members = sharedArray(Int32Array, starts[keyCount]);
  for (let member = count - 1; member >= 0; member--) if (keyOf(member) >= 0) members[--starts[keyOf(member)]] = member;
  return { starts, members };
}

export function bucketSpots(spots: Float64Array): Buckets {
  const count = spots.length / SPOT_SIZE;
  let [minX, minY, span] = [spots[0] ?? 0, spots[1] ?? 0, 1];
  for (let at = 0; at < spots.length; at += SPOT_SIZE) {
    minX = Math.min(minX, spots[at]);
    minY = Math.min(minY, spots[at + 1]);
  }
  for (let at = 0; at < spots.length; at += SPOT_SIZE) span = Math.max(span, spots[at] - minX, spots[at + 1] - minY);
  const across = Math.max(1, Math.ceil(Math.sqrt(count / SPOTS_PER_BUCKET)));
  const lines = { side: span / across, across };
  const bucketOf = (spot: number): number =>
    lineOf(lines, spots[spot * SPOT_SIZE + 1] - minY) * across + lineOf(lines, spots[spot * SPOT_SIZE] - minX);
  return { minX, minY, ...lines, groups: groupBy(count, across * across, bucketOf) };
}

/** Visits every spot in a box, and some near it. Returns whether that was all that there are. */
export function visitWithin(buckets: Buckets, box: Box, visit: (spot: number) => void): boolean {
  const { minX, minY, across } = buckets;
  const { starts, members } = buckets.groups;
  const [west, east] = [lineOf(buckets, box.minX - minX), lineOf(buckets, box.maxX - minX)];
  const [north, south] = [lineOf(buckets, box.minY - minY), lineOf(buckets, box.maxY - minY)];
  for (let row = north; row <= south; row++)
    for (let at = starts[row * across + west]; at < starts[row * across + east + 1]; at++) visit(members[at]);
  return east - west + 1 === across && south - north + 1 === across;
}

function lineOf({ side, across }: Pick<Buckets, 'side' | 'across'>, offset: number): number {
  return clamp(Math.floor(offset / side), 0, across - 1);
}
