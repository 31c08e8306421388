// Where each member of a group comes onto its lane.
import { Vector3 } from '../../../nav/vector.js';
import { pitchFor } from '../formations/blob.js';
import type { Member, PathGroup } from '../requests/path-groups.js';
import { type Corridor, pointOn } from './corridor.js';
import type { Entry, LaneDraft } from './lanes.js';
import { isPlainWalk } from './open-ground.js';

/** Where a member stands beside a corridor. */
export interface Footing {
  readonly member: Member;
  /** The index of the nearest station. */
  readonly station: number;
  /** From the corridor's middle there. */
  readonly ahead: number;
  readonly left: number;
}

/** A member goes this far forward for each unit that it must go sideways, and at least so many pitches. */
const MERGING_LENGTH = 2;
const MIN_MERGING_PITCHES = 2;
/** Those who cannot see their lane try the ways onto a lane of the latest few others in their square, of so many pitches. */
const ENTRIES_TRIED = 3;
const SQUARE_PITCHES = 8;
/** So many points of its lane are tried, from the best one backward. */
const POINTS_TRIED = 4;

const point = new Vector3();

/** The nearest station counts only if the member sees it, or it is among the first. A later one may lie behind a wall. */
export function footingsOf(corridor: Corridor, { members, leaderPath }: PathGroup): Footing[] {
  const { terrain, radius, stations } = corridor;
  const early = stations.findLastIndex(({ along }) => along <= leaderPath.range) + 1;
  const nearestOf = (from: Vector3, count: number): number => {
    let [nearest, least] = [0, Infinity];
    for (let index = 0; index < count; index++) {
      const distance = from.distanceTo(stations[index].at);
      if (distance >= least) continue;
      nearest = index;
      least = distance;
    }
    return nearest;
  };
  return members.flatMap((member) => {
    if (!member.wantsRoute) return [];
    const { from } = member;
    let station = nearestOf(from, stations.length);
    if (station >= early && !isPlainWalk(terrain, from, stations[station].at, radius, Infinity))
      station = nearestOf(from, early);
    const { leftX, leftY } = stations[station];
    const { x, y } = pointOn(corridor, station, 0, point);
    const [ahead, left] = [(from.x - x) * leftY - (from.y - y) * leftX, (from.x - x) * leftX + (from.y - y) * leftY];
    return [{ member, station, ahead, left }];
  });
}

/** How far along the corridor a member goes while it merges into a lane that lies so far to the left of the middle. */
export function mergingLength({ member, left }: Footing, laneLeft: number): number {
  return Math.max(MERGING_LENGTH * Math.abs(left - laneLeft), MIN_MERGING_PITCHES * pitchFor(member.radius));
}

/** Puts the members of one path group on their lanes. */
export class Entrance {
  private readonly draft: LaneDraft;
  private readonly corridor: Corridor;
  private readonly joinsBySquare = new Map<number, Entry[]>();

  constructor(draft: LaneDraft, corridor: Corridor) {
    this.draft = draft;
    this.corridor = corridor;
  }

  /** The last point of a lane in sight, of those from `remaining` to go to `merging` less. Failing that, the first of them. */
  pointFor(
    member: Member,
    { lane, point: first }: Entry,
    remaining: number,
    merging: number,
  ): [Entry, isSeen: boolean] {
    const { beyond, ends } = this.draft;
    let nearest = first;
    while (nearest < ends[lane] - 1 && beyond[nearest] > remaining) nearest++;
    let best = nearest;
    while (best < ends[lane] - 1 && beyond[best] > remaining - merging) best++;
    for (let point = best; point >= Math.max(nearest, best - POINTS_TRIED + 1); point--)
      if (this.sees(member, point)) return [{ lane, point }, true];
    return [{ lane, point: Math.min(best, nearest + 1) }, false];
  }

  /** The way onto a lane of a near neighbour, if the member sees where that leads. Otherwise its own, which it then offers. */
  shareJoin(member: Member, entry: Entry): Entry {
    const side = SQUARE_PITCHES * pitchFor(member.radius);
    const square = Math.floor(member.from.y / side) * 0x1_0000 + Math.floor(member.from.x / side);
    const joins = this.joinsBySquare.get(square) ?? [];
    const shared = joins.find(({ point }) => this.sees(member, point));
    if (shared) return shared;
    const own = this.join(member, entry);
    this.joinsBySquare.set(square, [own, ...joins.slice(0, ENTRIES_TRIED - 1)]);
    return own;
  }

  /** Draws a new lane: the way from a member to a point of another, and the rest of that. */
  join({ from }: Member, entry: Entry): Entry {
    const { draft } = this;
    const { terrain, radius } = this.corridor;
    const first = draft.line.count;
    terrain.route(from, draft.line.read(entry.point, point), radius, 'walking', draft.line);
    const hasLeg = draft.line.count > first + 1;
    draft.copyAfter(entry);
    return { lane: draft.close().lane, point: first + Number(hasLeg) };
  }

  private sees({ from, radius }: Member, index: number): boolean {
    const { terrain } = this.corridor;
    this.draft.line.read(index, point);
    return isPlainWalk(terrain, from, point, radius, Math.max(terrain.costAt(from), terrain.costAt(point)));
  }
}
