// The lanes of one job. A lane is a route that several members may share. What it counts as left to go is measured along
// its corridor, so that members of different lanes can tell who is ahead.
import { z } from 'zod';
import { bytesOf, savedArray } from '../../../core/saved.js';
import { Polyline } from '../../../nav/polyline.js';
import { Vector3 } from '../../../nav/vector.js';

export const savedLanes = z.object({
  /** Packed positions, lane after lane. */
  points: savedArray(Float64Array),
  /** For each point, what is left to go beyond it. Where it is absent, that is the lane's own length. */
  beyond: savedArray(Float64Array).optional(),
  /** For each lane, the count of points up to its end. */
  ends: savedArray(Int32Array),
  /** Two for each member: how far its place lies ahead of its formation's centre, and to the left. Absent if none has one. */
  places: savedArray(Float64Array).optional(),
  /** Two for each of the job's members: one more than its lane, or 0, and the point that it makes for first. */
  entries: savedArray(Int32Array),
});

export interface Lanes {
  readonly points: Float64Array;
  readonly beyond?: Float64Array;
  readonly ends: Int32Array;
  readonly places?: Float64Array;
  readonly entries: Int32Array;
}

/** A point of a lane. */
export interface Entry {
  readonly lane: number;
  readonly point: number;
}

export function hasLane({ entries }: Lanes, member: number): boolean {
  return entries[2 * member] > 0;
}

/** The same lanes, with the entries of just these members. */
export function lanesOfMembers(lanes: Lanes, members: readonly number[]): Lanes {
  return {
    ...lanes,
    entries: Int32Array.from(members.flatMap((member) => [...lanes.entries.subarray(2 * member, 2 * member + 2)])),
  };
}

export function saveLanes({ points, beyond, ends, places, entries }: Lanes): z.input<typeof savedLanes> {
  return {
    points: bytesOf(points),
    ...(beyond && { beyond: bytesOf(beyond) }),
    ends: bytesOf(ends),
    ...(places && { places: bytesOf(places) }),
    entries: bytesOf(entries),
  };
}

const point = new Vector3();
const next = new Vector3();

export class LaneDraft {
  readonly line = new Polyline();
  readonly beyond: number[] = [];
  readonly ends: number[] = [];
  private readonly entries: Int32Array;
  private places: Float64Array | undefined;

  constructor(memberCount: number) {
    this.entries = new Int32Array(2 * memberCount);
  }

  /** Says what is left beyond the latest point. Those before it that have not been told count their own lengths from there. */
  measure(length: number): void {
    const { line, beyond } = this;
    const first = beyond.length;
    while (beyond.length < line.count) beyond.push(length + 0);
    for (let index = line.count - 2; index >= first; index--)
      beyond[index] = beyond[index + 1] + line.read(index, point).distanceTo(line.read(index + 1, next));
  }

  /** Ends the lane that is being drawn, and returns its first point. */
  close(): Entry {
    const first = this.ends.at(-1) ?? 0;
    return { lane: this.ends.push(this.line.count) - 1, point: first };
  }

  /** Appends the points of an earlier lane that follow one of them, at which the latest point must be. */
  copyAfter({ lane, point: first }: Entry): void {
    const { line, beyond, ends } = this;
    this.measure(beyond[first]);
    for (let index = first + 1; index < ends[lane]; index++) {
      line.pushVector(line.read(index, point));
      beyond.push(beyond[index]);
    }
  }

  enter(member: number, { lane, point }: Entry, place?: readonly [ahead: number, left: number]): void {
    if (place) {
      this.places ??= new Float64Array(this.entries.length);
      this.places.set(place, 2 * member);
    }
    this.entries[2 * member] = lane + 1;
    this.entries[2 * member + 1] = point;
  }

  has(member: number): boolean {
    return this.entries[2 * member] > 0;
  }

  finish(): Lanes {
    const { line, beyond, ends, places, entries } = this;
    return {
      points: line.toArray(),
      beyond: Float64Array.from(beyond),
      ends: Int32Array.from(ends),
      ...(places && { places }),
      entries: ends.length > 0 ? entries : new Int32Array(),
    };
  }
}
