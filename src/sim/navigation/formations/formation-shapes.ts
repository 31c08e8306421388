// Where each member of a formation stands, on open ground.

import { cross } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { FORMATIONS } from '../../../protocol/tasks.js';

export type Formation = (typeof FORMATIONS)[number];

/** The unit vector that a group faces now. */
export interface Turn {
  readonly fromX: number;
  readonly fromY: number;
}

/** A line of more than this gets a second rank. */
const LONGEST_SINGLE_RANK = 36;
/** Ranks lengthen with the head count, or a line of a thousand would be a box. */
const MIN_FILES_PER_RANK = 8;
/** Comparing every pair is quadratic, and in a larger group nobody sees one crossing. */
const MAX_UNTANGLED = 64;
/** A bound on the work. Ranks start so near the best that a few passes leave nothing to swap. */
const MAX_UNTANGLING_PASSES = 16;
/** In square pitches. A smaller gain is a rounding error, and would swap a pair back and forth. */
const MIN_GAIN = 1e-9;

/**
 * Each start's offset from the goal, with the centroid on the goal. The facing is a unit vector.
 * Offsets are at least `pitch` apart, except that 'keep' keeps the present ones, turned if `turnsShape` is given.
 */
export function formationOffsets(
  shape: Formation,
  starts: readonly Vector3[],
  pitch: number,
  facingX: number,
  facingY: number,
  turnsShape?: Turn,
): Vector3[] {
  if (shape === 'keep') {
    if (turnsShape === undefined) return centred(starts);
    const { fromX, fromY } = turnsShape;
    return turned(centred(starts), fromX * facingX + fromY * facingY, cross(fromX, fromY, facingX, facingY));
  }
  const facingAlongX = turned(centred(starts), facingX, -facingY);
  const offsets = centred(fillRanks(facingAlongX, rankLengths(shape, starts.length), pitch));
  if (starts.length <= MAX_UNTANGLED) untangle(facingAlongX, offsets, MIN_GAIN * pitch * pitch);
  return turned(offsets, facingX, facingY);
}

/** From the front. Only the last may be short. */
function rankLengths(shape: Exclude<Formation, 'keep'>, count: number): number[] {
  const lineRanks = Math.ceil(count / Math.max(LONGEST_SINGLE_RANK, Math.sqrt(MIN_FILES_PER_RANK * count)));
  const files = { line: Math.ceil(count / lineRanks), column: lineRanks, box: Math.ceil(Math.sqrt(count)) };
  const lengths: number[] = [];
  for (let left = count; left > 0; left -= lengths[lengths.length - 1]) {
    lengths.push(Math.min(left, shape === 'wedge' ? lengths.length + 1 : files[shape]));
  }
  return lengths;
}

/** A destination for each start, facing along x. The foremost take the front rank, and keep their order from side to side. */
function fillRanks(starts: readonly Vector3[], lengths: readonly number[], pitch: number): Vector3[] {
  // Sorting is stable, so ties go by index on every machine.
  const frontFirst = [...starts.keys()].sort((first, second) => starts[second].x - starts[first].x);
  const destinations = [...starts];
  let filled = 0;
  for (const [rank, length] of lengths.entries()) {
    const members = frontFirst
      .slice(filled, filled + length)
      .sort((first, second) => starts[first].y - starts[second].y);
    for (const [file, member] of members.entries()) {
      destinations[member] = new Vector3(-rank * pitch, (file - (length - 1) / 2) * pitch);
    }
    filled += length;
  }
  return destinations;
}

/** Swaps destinations wherever that lowers the sum of squared walks, which does not depend on where the goal is. */
function untangle(starts: readonly Vector3[], destinations: Vector3[], minGain: number): void {
  for (let pass = 0, swapped = true; swapped && pass < MAX_UNTANGLING_PASSES; pass++) {
    swapped = false;
    for (let first = 0; first < starts.length; first++) {
      for (let second = 0; second < first; second++) {
        const gain =
          (starts[first].x - starts[second].x) * (destinations[second].x - destinations[first].x) +
          (starts[first].y - starts[second].y) * (destinations[second].y - destinations[first].y);
        if (gain <= minGain) continue;
        [destinations[first], destinations[second]] = [destinations[second], destinations[first]];
        swapped = true;
      }
    }
  }
}

function centred(vectors: readonly Vector3[]): Vector3[] {
  const middleX = vectors.reduce((sum, { x }) => sum + x, 0) / vectors.length;
  const middleY = vectors.reduce((sum, { y }) => sum + y, 0) / vectors.length;
  return vectors.map(({ x, y }) => new Vector3(x - middleX, y - middleY));
}

function turned(vectors: readonly Vector3[], cosine: number, sine: number): Vector3[] {
  return vectors.map(({ x, y }) => new Vector3(x * cosine - y * sine, x * sine + y * cosine));
}
