// The lanes of a group in no formation. Its members are ranked from left to right, and each keeps its share of the width.
import { clamp } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { packedWidthOf, pitchFor } from '../formations/blob.js';
import type { Member, PathGroup } from '../requests/path-groups.js';
import { type Corridor, corridorAlong, corridorOn, lengthsBeyond, pointOn } from './corridor.js';
import { drawLane, type Mark } from './draw-lane.js';
import { Entrance, type Footing, footingsOf, mergingLength } from './entries.js';
import type { Entry, LaneDraft } from './lanes.js';

export interface LaneOptions {
  /** Those who cannot see their lane have a field that leads them to it. */
  readonly hasField: boolean;
  /** Even a member that stands far from the corridor joins it. */
  readonly takesAll: boolean;
  /** Where a member's lane must end, if it has no arrival slot to claim near the anchor. */
  endOf(member: Member): Vector3 | undefined;
}

/** For each lane, with its share of the corridor and of the weighing of other ways. */
const MICROS_PER_PITCH = 1.5;
/** A longer corridor has no more stations. */
const MAX_ESTIMATED_PITCHES = 2500;
/** Beyond this many, lanes lie more than a pitch apart. */
const MAX_LANES = 48;
/** In pitches. */
const MAX_LEG_PITCHES = 24;
/** A member joins the corridor from beyond its path group's range by up to this share of what is left of it. */
const MAX_WAY_TO_JOIN = 0.25;
/** A corridor is little more than a file if its mean half-width is under so many pitches, and this share of what the group wants. */
const FILE = { pitches: 2, share: 0.4 };

/** A guess at the work of a group's corridor and its lanes, for a goal so far off. The lanes grow as the root of the count. */
export function estimateLaneMicros(count: number, radius: number, distance: number): number {
  const pitches = Math.min(distance / pitchFor(radius), MAX_ESTIMATED_PITCHES);
  return Math.ceil(MICROS_PER_PITCH * pitches * Math.min(Math.sqrt(count), MAX_LANES));
}

/** The path groups share one leader's path, and the widest is first. */
export function drawCrowdLanes(draft: LaneDraft, pathGroups: readonly PathGroup[], options: LaneOptions): void {
  const [widest] = pathGroups;
  const halfWidth = halfWidthOf(pathGroups);
  const first = corridorAlong(widest.linked.terrain, widest.radius, widest.leaderPath.line, halfWidth);
  // Mixed sizes need the right of way that comes with lanes.
  if (!options.takesAll && pathGroups.length === 1 && isMostlyFile(first, halfWidth)) return;
  const beyond = lengthsBeyond(first);
  const footings = pathGroups.map((pathGroup) =>
    footingsOf(first, pathGroup).filter((footing) => options.takesAll || isWithGroup(footing, pathGroup, beyond)),
  );
  const shares = sharesOf(footings.flat());
  for (const [index, { linked, radius, leaderPath }] of pathGroups.entries()) {
    const corridor = index === 0 ? first : corridorOn(linked.terrain, radius, first.stations, halfWidth);
    const gaps = clamp(Math.round((2 * halfWidth) / pitchFor(radius)), 1, MAX_LANES - 1);
    const entrance = new Entrance(draft, corridor);
    const lanes = new Map<number, Entry>();
    for (const footing of footings[index]) {
      const { member, station, ahead } = footing;
      const file = Math.min(Math.floor((shares.get(footing) as number) * (gaps + 1)), gaps);
      const share = (2 * file) / gaps - 1;
      const end = options.endOf(member);
      const lane =
        (!end && lanes.get(file)) || drawAt(draft, corridor, beyond, share, end ?? leaderPath.anchor, halfWidth);
      if (!end) lanes.set(file, lane);
      const merging = mergingLength(footing, share * corridor.halfWidths[station]);
      const [entry, isSeen] = entrance.pointFor(member, lane, beyond[station] - ahead, merging);
      if (isSeen || options.hasField) draft.enter(member.index, entry);
      else draft.enter(member.index, end ? entrance.join(member, entry) : entrance.shareJoin(member, entry));
    }
  }
}

/** Among scattered obstacles, lanes would send all through the same gaps. Each member does better by the gap that is nearest. */
function isMostlyFile({ stations, halfWidths, radius }: Corridor, wanted: number): boolean {
  const limit = Math.min(FILE.pitches * pitchFor(radius), FILE.share * wanted);
  let excess = 0;
  for (let index = 1; index < stations.length; index++)
    excess += (halfWidths[index] - limit) * (stations[index].along - stations[index - 1].along);
  return excess < 0;
}

/** Between the centres of the outer files. */
function halfWidthOf(pathGroups: readonly PathGroup[]): number {
  const members = pathGroups.flatMap((pathGroup) => pathGroup.members);
  return (packedWidthOf(members) - pitchFor(pathGroups[pathGroups.length - 1].radius) / 2) / 2;
}

/** One that stands well to the side of the corridor, or beyond its end, does better by a way of its own. */
function isWithGroup({ station, ahead, left }: Footing, { leaderPath }: PathGroup, beyond: readonly number[]): boolean {
  const range = leaderPath.range + MAX_WAY_TO_JOIN * beyond[station];
  return ahead <= range && Math.abs(left) <= range + Math.max(0, -ahead);
}

/** From 0 on the right to 1 on the left, by the ground that those to its right take up. */
function sharesOf(footings: readonly Footing[]): Map<Footing, number> {
  const areaOf = ({ member: { radius } }: Footing): number => pitchFor(radius) * pitchFor(radius);
  const total = footings.reduce((sum, footing) => sum + areaOf(footing), 0);
  let toRight = 0;
  return new Map(
    footings
      .toSorted((first, second) => first.left - second.left)
      .map((footing) => {
        toRight += areaOf(footing);
        return [footing, (toRight - areaOf(footing) / 2) / total];
      }),
  );
}

/** The lanes stay apart until they are `halfWidth` from their end, by when their members have claimed arrival slots. */
function drawAt(
  draft: LaneDraft,
  corridor: Corridor,
  beyond: readonly number[],
  share: number,
  end: Vector3,
  halfWidth: number,
): Entry {
  const short = halfWidth + end.distanceTo(corridor.stations[beyond.length - 1].at);
  const marks: Mark[] = [];
  for (let index = 0; beyond[index] > short; index++)
    marks.push({
      station: corridor.stations[index],
      at: pointOn(corridor, index, share, new Vector3()),
      beyond: beyond[index],
    });
  return drawLane(draft, corridor, marks, end, MAX_LEG_PITCHES);
}
