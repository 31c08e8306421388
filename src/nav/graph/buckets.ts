// Positions sorted into squares, to find those near a point. It is plain data in shared memory.

import { type Box, clamp } from '../../core/geometry.js';
import { type Groups, groupBy } from '../../core/groups.js';
import { VECTOR_SIZE } from '../vector.js';

export interface Buckets {
  readonly minX: number;
  readonly minY: number;
  readonly side: number;
  /** The squares along each axis. */
  readonly across: number;
  readonly groups: Groups;
}

const POSITIONS_PER_BUCKET = 2;

export function bucketPositions(positions: Float64Array): Buckets {
  const count = positions.length / VECTOR_SIZE;
  let [minX, minY, span] = [positions[0] ?? 0, positions[1] ?? 0, 1];
  for (let at = 0; at < positions.length; at += VECTOR_SIZE) {
    minX = Math.min(minX, positions[at]);
    minY = Math.min(minY, positions[at + 1]);
  }
  for (let at = 0; at < positions.length; at += VECTOR_SIZE)
    span = Math.max(span, positions[at] - minX, positions[at + 1] - minY);
  const across = Math.max(1, Math.ceil(Math.sqrt(count / POSITIONS_PER_BUCKET)));
  const lines = { side: span / across, across };
  const bucketOf = (position: number): number =>
    lineOf(lines, positions[position * VECTOR_SIZE + 1] - minY) * across +
    lineOf(lines, positions[position * VECTOR_SIZE] - minX);
  return { minX, minY, ...lines, groups: groupBy(count, across * across, bucketOf) };
}

/** Visits every position in a box, and some near it. Returns whether that was all that there are. */
export function visitWithin(buckets: Buckets, box: Box, visit: (position: number) => void): boolean {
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
