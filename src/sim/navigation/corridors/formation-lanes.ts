// The lanes of a formation. Each member has its own, which counts what the formation's centre has left to go when that
// member is in its place. So the ranks are true exactly when all have the same distance left.
import { clamp, lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import type { Member, PathGroup } from '../requests/path-groups.js';
import { type Corridor, corridorAlong, corridorOn, lengthsBeyond, pointOn } from './corridor.js';
import { drawLane, type Mark } from './draw-lane.js';
import { Entrance, footingsOf, mergingLength } from './entries.js';
import type { LaneDraft } from './lanes.js';
import type { Station } from './stations.js';

/** A member's place on the march, and its destination. */
export interface FormationPlace {
  /** From the centre. In a formation that wheels, x is ahead and y to the left. In one that does not, they are the map's. */
  readonly offset: Vector3;
  readonly destination: Vector3;
}

/** In pitches. A member steers for the end of its leg, so short ones soon bring it back into its file. */
const MAX_LEG_PITCHES = 8;
/** In a choke the ranks open by as much as the files close, up to the inverse of this. */
const MIN_SQUEEZE = 0.25;
/** On the inside of a bend the ranks close to this share of their distance. Beyond that they open on the outside, to twice it. */
const CLOSEST_RANKS = 0.7;
const MIN_WHEELING_SQUEEZE = 0.5;
/** A member leaves the corridor this many times as far from its end as its destination is from its place on the march. */
const APPROACH_PER_MISS = 1.5;

const hit = new RayHit();

/** The path groups share one leader's path, and the widest is first. */
export function drawFormationLanes(
  draft: LaneDraft,
  pathGroups: readonly PathGroup[],
  formationPlaceOf: (member: Member) => FormationPlace,
  wheels: boolean,
): void {
  const [widest] = pathGroups;
  const offsets = pathGroups.flatMap(({ members }) => members.map((member) => formationPlaceOf(member).offset));
  const halfWidth = offsets.reduce((most, { x, y }) => Math.max(most, wheels ? Math.abs(y) : lengthOf(x, y)), 0);
  const first = corridorAlong(widest.linked.terrain, widest.radius, widest.leaderPath.line, halfWidth);
  const { stations } = first;
  // Who is ahead of whom matters most here.
  const narrowest = stations[first.halfWidths.indexOf(Math.min(...first.halfWidths))];
  const rim = pitchFor(widest.radius) / 2;
  const beyond = lengthsBeyond(first, (index) => squeezeOf(first, index, halfWidth, rim));
  const aheadAt = ({ leftX, leftY }: Station, { x, y }: Vector3): number => (wheels ? x : x * leftY - y * leftX);
  const leftAt = ({ leftX, leftY }: Station, { x, y }: Vector3): number => (wheels ? y : x * leftX + y * leftY);

  for (const [index, pathGroup] of pathGroups.entries()) {
    const { linked, radius } = pathGroup;
    const corridor = index === 0 ? first : corridorOn(linked.terrain, radius, stations, halfWidth);
    const entrance = new Entrance(draft, corridor);
    for (const footing of footingsOf(first, pathGroup)) {
      const { member, station: nearest } = footing;
      const { offset, destination } = formationPlaceOf(member);
      const markAt = (at: number): Mark => ({
        station: stations[at],
        at: pointOn(corridor, at, leftAt(stations[at], offset) / (halfWidth || 1), new Vector3()),
        beyond: beyond[at] + aheadAt(stations[at], offset),
      });
      const { at: abreast, station: last, beyond: ahead } = markAt(stations.length - 1);
      const miss = lengthOf(
        abreast.x + ahead * last.leftY - destination.x,
        abreast.y - ahead * last.leftX - destination.y,
      );
      const marks: Mark[] = [];
      for (let at = nearest; at < stations.length; at++) marks.push(markAt(at));
      const remaining = marks[0].beyond - footing.ahead;
      const merging = mergingLength(footing, leftAt(stations[nearest], offset));
      const toCome = marks.filter((mark) => mark.beyond < remaining && mark.beyond > rim);
      const count = countToExit(corridor, toCome, member.from, destination, APPROACH_PER_MISS * miss + rim);
      const lane = drawLane(draft, corridor, toCome.slice(0, count), destination, MAX_LEG_PITCHES);
      const [entry, isSeen] = entrance.pointFor(member, lane, remaining, merging);
      draft.enter(member.index, isSeen ? entry : entrance.join(member, entry), [
        aheadAt(narrowest, offset),
        leftAt(narrowest, offset),
      ]);
    }
  }
}

/**
 * How many of the marks a member follows. It stays in the corridor beyond the start of its `approach` until it sees its
 * destination, or it would find a way of its own there, through gaps that the rest do not fit.
 */
function countToExit(
  { terrain, radius }: Corridor,
  marks: readonly Mark[],
  from: Vector3,
  destination: Vector3,
  approach: number,
): number {
  let count = marks.findLastIndex(({ beyond }) => beyond > approach) + 1;
  while (count < marks.length && !terrain.raycast(marks[count - 1]?.at ?? from, destination, radius, hit)) count++;
  return count;
}

/** The share of its length that the leg from a station counts for. Ranks open by as much as it is narrow, or short on its inside. */
function squeezeOf(corridor: Corridor, index: number, halfWidth: number, rim: number): number {
  const [right, middle, left] = [-1, 0, 1].map((share) =>
    pointOn(corridor, index, share, new Vector3()).distanceTo(pointOn(corridor, index + 1, share, new Vector3())),
  );
  const breadth = (Math.min(corridor.halfWidths[index], corridor.halfWidths[index + 1]) + rim) / (halfWidth + rim);
  const inside = Math.max(Math.min(left, right) / (middle || 1) / CLOSEST_RANKS, MIN_WHEELING_SQUEEZE);
  return clamp(Math.min(breadth, inside), MIN_SQUEEZE, 1);
}
