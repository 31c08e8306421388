// Where each member of a formation stands, on open ground.

import { cross, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { FORMATIONS } from '../../../protocol/tasks.js';
import { pitchFor } from './blob.js';

export type Formation = (typeof FORMATIONS)[number];

/** The unit vector that a group faces now. */
export interface Turn {
  readonly fromX: number;
  readonly fromY: number;
}

/** A formation is looser than a blob, so that its shape shows and a latecomer can get through. */
const FORMATION_PITCH_PER_RADIUS = 3;
/** Of the mean of their pitches. Two who are less far apart from side to side stand one behind the other. */
const IN_FILE = 0.999;
/** A line of more than this gets a second rank. */
const MAX_SINGLE_RANK = 36;
/** Ranks lengthen with the head count, or a line of a thousand would be a box. */
const MIN_FILES_PER_RANK = 8;
/** Comparing every pair is quadratic, and in a larger group nobody sees one crossing. */
const MAX_UNTANGLED = 64;
/** A bound on the work. Ranks start so near the best that a few passes leave nothing to swap. */
const MAX_UNTANGLING_PASSES = 16;
/** In square pitches. A smaller gain is a rounding error, and would swap a pair back and forth. */
const MIN_GAIN = 1e-9;

export function formationPitchFor(radius: number, spacing?: number): number {
  return pitchFor(radius, spacing ?? FORMATION_PITCH_PER_RADIUS * radius);
}

/**
 * Each start's offset from the goal, with the centroid on the goal. The facing is a unit vector.
 * Offsets are at least the mean of their pitches apart, except that 'keep' keeps the present ones, turned if `turnsShape` is given.
 */
export function formationOffsets(
  shape: Formation,
  starts: readonly Vector3[],
  pitches: readonly number[],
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
  const offsets = centred(fillRanks(shape, facingAlongX, pitches));
  if (starts.length <= MAX_UNTANGLED) untangle(facingAlongX, offsets, pitches);
  return turned(offsets, facingX, facingY);
}

/** How many stand abreast in a formation of so many of one size. */
function filesOf(shape: 'line' | 'column' | 'box', count: number): number {
  const lineRanks = Math.ceil(count / Math.max(MAX_SINGLE_RANK, Math.sqrt(MIN_FILES_PER_RANK * count)));
  return { line: Math.ceil(count / lineRanks), column: lineRanks, box: Math.ceil(Math.sqrt(count)) }[shape];
}

/**
 * A destination for each start, facing along x. The foremost take the front rank, and keep their order from side to side. Each takes
 * up its own pitch of a rank, and closes up to those in front of it. Sizes are not sorted, since they would have to pass each other.
 */
function fillRanks(
  shape: Exclude<Formation, 'keep'>,
  starts: readonly Vector3[],
  pitches: readonly number[],
): Vector3[] {
  const pitch = Math.sqrt(pitches.reduce((sum, each) => sum + each * each, 0) / pitches.length);
  // Sorting is stable, so ties go by index on every machine.
  const frontFirst = [...starts.keys()].sort((first, second) => starts[second].x - starts[first].x);
  const destinations = [...starts];
  let [before, beforeThat]: number[][] = [[], []];
  for (let [filled, ranks] = [0, 1]; filled < starts.length; ranks++) {
    const wanted = pitch * (shape === 'wedge' ? ranks : filesOf(shape, starts.length));
    const rank: number[] = [];
    let width = 0;
    while (filled < starts.length && (rank.length === 0 || width + pitches[frontFirst[filled]] / 2 < wanted)) {
      width += pitches[frontFirst[filled]];
      rank.push(frontFirst[filled++]);
    }
    // Behind the foremost of the rank before, so that no rank reaches past the two before it.
    const front = Math.min(
      before.reduce(
        (most, other) => Math.max(most, destinations[other].x - pitches[other] / 2),
        before.length > 0 ? -Infinity : 0,
      ),
      beforeThat.reduce((least, other) => Math.min(least, destinations[other].x - pitches[other] / 2), 0),
    );
    let edge = -width / 2;
    for (const member of rank.sort((first, second) => starts[first].y - starts[second].y)) {
      const y = edge + pitches[member] / 2;
      edge += pitches[member];
      const clear = before.reduce((least, other) => {
        const isInFile = Math.abs(destinations[other].y - y) < (IN_FILE * (pitches[other] + pitches[member])) / 2;
        return isInFile ? Math.min(least, destinations[other].x - pitches[other] / 2) : least;
      }, front);
      destinations[member] = new Vector3(clear - pitches[member] / 2, y);
    }
    [before, beforeThat] = [rank, before];
  }
  return destinations;
}

/** Swaps destinations wherever that lowers the sum of squared walks, which does not depend on where the goal is. */
function untangle(starts: readonly Vector3[], destinations: Vector3[], pitches: readonly number[]): void {
  for (let pass = 0, swapped = true; swapped && pass < MAX_UNTANGLING_PASSES; pass++) {
    swapped = false;
    for (let first = 0; first < starts.length; first++) {
      for (let second = 0; second < first; second++) {
        if (pitches[first] !== pitches[second]) continue;
        const gain =
          (starts[first].x - starts[second].x) * (destinations[second].x - destinations[first].x) +
          (starts[first].y - starts[second].y) * (destinations[second].y - destinations[first].y);
        if (gain <= MIN_GAIN * pitches[first] * pitches[first]) continue;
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

export function turned(vectors: readonly Vector3[], cosine: number, sine: number): Vector3[] {
  return vectors.map(({ x, y }) => new Vector3(x * cosine - y * sine, x * sine + y * cosine));
}

/** A unit vector, along x if the two are at one position. */
export function directionBetween(from: Vector3, to: Vector3): [number, number] {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  return length > 0 ? [(to.x - from.x) / length, (to.y - from.y) / length] : [1, 0];
}
