// The coarse routes of a path group with far members: a few lanes side by side along its leader's path, each shared by a file of
// them. That costs a search for the path group and a raycast for each member, and keeps them from being a heap on the way.
import { z } from 'zod';
import { clamp, cross, lengthOf } from '../../../core/geometry.js';
import { bytesOf, savedArray } from '../../../core/saved.js';
import { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP, RayHit, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import type { Member, PathGroup } from './path-groups.js';

export const savedLanes = z.object({
  /** Packed positions, lane after lane. */
  points: savedArray(Float64Array),
  /** For each lane, the count of points up to its end. */
  ends: savedArray(Int32Array),
  /** Two for each of the job's members: one more than its lane, or 0, and the point that it makes for first. */
  entries: savedArray(Int32Array),
});

export interface Lanes {
  readonly points: Float64Array;
  readonly ends: Int32Array;
  readonly entries: Int32Array;
}

export function hasLane({ entries }: Lanes, member: number): boolean {
  return entries[2 * member] > 0;
}

export function saveLanes({ points, ends, entries }: Lanes): z.input<typeof savedLanes> {
  return { points: bytesOf(points), ends: bytesOf(ends), entries: bytesOf(entries) };
}

/** The fewest lanes for each root of the head count. A shallow path group needs more, and a wide front is slow to turn. */
const LANES_PER_ROOT = 0.7;
const MAX_LANES = 48;
/** The leader's path is cut into legs no longer than this, so that the lanes spread again soon after a gap. */
const LONGEST_LEG = 48;
/** A straight leg is taken unless it costs this many times as much for its length as the leader's path. */
const MAX_LEG_COST_RATIO = 1.25;
/** A lane stops this share of the way to a wall. */
const SHORT_OF_WALL = 0.9;
/** Those who cannot see their lane try the ways onto it of the latest few others. */
const ENTRIES_TRIED = 3;
/**
 * In a path group that reaches further than this, in pitches for each root of the head count, few of one lane are near each
 * other. They try the ways of those in their square, onto any lane. That would make a heap of a close path group.
 */
const LOOSE_SPREAD = 2;
const SQUARE_SIDE = 16;

/** A point on the leader's path, and the ground to each side of it. */
interface Station {
  readonly at: Vector3;
  /** A unit vector to the left. */
  readonly leftX: number;
  readonly leftY: number;
  /** The offsets to the left between which the lanes pass. */
  readonly least: number;
  readonly most: number;
  /** For each unit of length of the leg that ends here. */
  readonly cost: number;
}

interface Entry {
  readonly lane: number;
  readonly point: number;
}

const hit = new RayHit();

/** Draws the lanes of one job. */
export class LaneDraft {
  private readonly line = new Polyline();
  private readonly ends: number[] = [];
  private readonly entries: Int32Array;

  constructor(memberCount: number) {
    this.entries = new Int32Array(2 * memberCount);
  }

  finish(): Lanes {
    const { line, ends, entries } = this;
    return {
      points: line.toArray(),
      ends: Int32Array.from(ends),
      entries: ends.length > 0 ? entries : new Int32Array(),
    };
  }

  /** The lanes end within `reach` of the anchor, where the members claim their destinations. */
  add(pathGroup: PathGroup, reach: number): void {
    const { terrain } = pathGroup.linked;
    const members = pathGroup.members.filter(({ wantsRoute }) => wantsRoute);
    const { leader, line } = pathGroup.leaderPath;
    const vectors = cutIntoLegs(terrain, pathGroup.radius, line, leader);
    const spread = members.reduce((most, { from }) => Math.max(most, from.distanceTo(leader)), 0);
    // A station among the members would draw some backward.
    const beyond = vectors.findIndex((at) => at.distanceTo(leader) > spread);
    const first = beyond < 0 ? vectors.length - 1 : beyond;
    const ranks = ranksOf(members, pathGroup, vectors[first]);
    const laneCount = ranks[0].length;
    const ahead = stationsOf(pathGroup, vectors, (laneCount - 1) * pitchFor(pathGroup.radius), reach).slice(first);

    const lanes = Array.from({ length: laneCount }, (_, index) =>
      this.draw(terrain, pathGroup.radius, ahead, laneCount > 1 ? index / (laneCount - 1) : 0.5),
    );
    const isLoose = spread > LOOSE_SPREAD * pitchFor(pathGroup.radius) * Math.sqrt(members.length);
    const entriesByKey = new Map<number, Entry[]>();
    for (const [index, member] of ranks.flat().entries()) {
      const square = Math.floor(member.from.y / SQUARE_SIDE) * 0x1_0000 + Math.floor(member.from.x / SQUARE_SIDE);
      const key = isLoose ? square : index % laneCount;
      const entries = entriesByKey.get(key) ?? [];
      const own = lanes[index % laneCount];
      let entry = [own, ...entries].find(({ point }) => this.sees(terrain, member, point));
      if (entry === undefined) {
        entry = this.join(terrain, pathGroup.radius, member, own);
        entriesByKey.set(key, [entry, ...entries.slice(0, ENTRIES_TRIED - 1)]);
      }
      this.entries.set([entry.lane + 1, entry.point], 2 * member.index);
    }
  }

  /** `share` is how far to the left the lane lies, from 0 to 1. */
  private draw(terrain: Terrain, radius: number, stations: readonly Station[], share: number): Entry {
    const { line } = this;
    const point = line.count;
    let before: Vector3 | undefined;
    for (const { at, leftX, leftY, least, most, cost } of stations) {
      const offset = least + share * (most - least);
      terrain.raycast(at, new Vector3(at.x + leftX * offset, at.y + leftY * offset, at.height), radius, hit);
      const vector = new Vector3().copy(hit.at);
      if (before === undefined || isPlainWalk(terrain, before, vector, radius, cost)) {
        line.pushVector(vector);
      } else {
        line.count--;
        terrain.route(before, vector, radius, 'walking', line);
      }
      before = vector;
    }
    return { lane: this.ends.push(line.count) - 1, point };
  }

  /** Draws a new lane: the way from a member to another lane, and the rest of that. */
  private join(terrain: Terrain, radius: number, { from }: Member, { lane, point }: Entry): Entry {
    const { line, ends } = this;
    const vector = new Vector3();
    const first = line.count;
    terrain.route(from, line.read(point, vector), radius, 'walking', line);
    const hasBend = line.count > first + 1;
    for (let index = point + 1; index < ends[lane]; index++) line.pushVector(line.read(index, vector));
    return { lane: ends.push(line.count) - 1, point: first + Number(hasBend) };
  }

  private sees(terrain: Terrain, { from, radius }: Member, point: number): boolean {
    return isPlainWalk(terrain, from, this.line.read(point, new Vector3()), radius, terrain.costAt(from));
  }
}

/** Whether a straight walk is clear, and not much costlier for its length than `baseCost`. */
export function isPlainWalk(terrain: Terrain, from: Vector3, to: Vector3, radius: number, baseCost: number): boolean {
  return (
    terrain.raycast(from, to, radius, hit) &&
    terrain.costAlong(from, to) <= MAX_LEG_COST_RATIO * baseCost * from.distanceTo(to)
  );
}

/**
 * Front to back, each with a member for every lane. Those on one lane keep their gaps all the way, so they must be
 * those who are unequally far from where it starts.
 */
function ranksOf(
  members: readonly Member[],
  { radius, leaderPath: { leader } }: PathGroup,
  start: Vector3,
): Member[][] {
  const [towardX, towardY] = [start.x - leader.x, start.y - leader.y];
  const queue = members
    .map((member) => ({
      member,
      behind: member.from.distanceTo(start),
      leftward: cross(towardX, towardY, member.from.x, member.from.y),
    }))
    .sort((first, second) => first.behind - second.behind);
  const depth = queue[queue.length - 1].behind - queue[0].behind;
  const maxRanks = 1 + depth / pitchFor(radius);
  const width = Math.min(
    Math.ceil(Math.max(LANES_PER_ROOT * Math.sqrt(queue.length), queue.length / maxRanks)),
    MAX_LANES,
  );
  return Array.from({ length: Math.ceil(queue.length / width) }, (_, rank) =>
    queue
      .slice(rank * width, (rank + 1) * width)
      .sort((first, second) => first.leftward - second.leftward)
      .map(({ member }) => member),
  );
}

function stationsOf(
  { linked: { terrain }, radius }: PathGroup,
  vectors: readonly Vector3[],
  width: number,
  reach: number,
): Station[] {
  return vectors.map((at, index) => {
    const [before, after] = [vectors[index - 1] ?? at, vectors[index + 1] ?? at];
    const [inLength, outLength] = [before, after].map(({ x, y }) => lengthOf(x - at.x, y - at.y) || 1);
    const forwardX = (at.x - before.x) / inLength + (after.x - at.x) / outLength;
    const forwardY = (at.y - before.y) / inLength + (after.y - at.y) / outLength;
    const length = lengthOf(forwardX, forwardY) || 1;
    const [leftX, leftY] = [-forwardY / length, forwardX / length];
    const widest = after === at ? Math.min(width, reach) : width;
    const [left, right] = [widest, -widest].map((offset) => {
      terrain.raycast(at, new Vector3(at.x + leftX * offset, at.y + leftY * offset, at.height), radius, hit);
      return hit.fraction === 1 ? widest : SHORT_OF_WALL * hit.fraction * widest;
    });
    const breadth = Math.min(widest, left + right);
    const least = clamp(-breadth / 2, -right, left - breadth);
    const cost = Math.max(terrain.costAlong(before, at) / (before.distanceTo(at) || 1), terrain.cheapestCost);
    return { at, leftX, leftY, least, most: least + breadth, cost };
  });
}

/** Its bends, and points between them, all well on the ground. */
function cutIntoLegs(terrain: Terrain, radius: number, line: Polyline, leader: Vector3): Vector3[] {
  const vectors: Vector3[] = [];
  const bend = new Vector3();
  for (let index = 0; index < line.count; index++) {
    line.read(index, bend);
    const legs = index === 0 ? 1 : Math.ceil(bend.distanceTo(vectors[vectors.length - 1]) / LONGEST_LEG);
    for (let left = legs; left > 0; left--) {
      const vector = new Vector3().copy(left === 1 ? bend : vectors[vectors.length - 1]);
      if (left > 1) terrain.slide(vector, (bend.x - vector.x) / left, (bend.y - vector.y) / left, radius);
      terrain.nearest(vector, radius, DEFAULT_SNAP, leader, vector);
      vectors.push(vector);
    }
  }
  return vectors;
}
