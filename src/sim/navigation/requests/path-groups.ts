// Splits the agents of one order into those that can go the same way, and finds each such party its one route.

import { addToList } from '../../../core/lists.js';
import type { GraphChoice } from '../../../nav/graph/waypoint-graph.js';
import { Polyline } from '../../../nav/polyline.js';
import type { LinkedTerrain } from '../../../nav/query/linked-terrain.js';
import { PathFinder, type PathOptions } from '../../../nav/query/paths.js';
import { type Algorithm, DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import { pitchFor } from '../formations/blob.js';
import { cutAtArea, entryOf } from '../formations/goal-areas.js';

export interface Member {
  /** Its place among the job's members. */
  readonly index: number;
  readonly ways: LinkedTerrain;
  readonly filterKey: number;
  readonly radius: number;
  readonly from: Vector3;
  /** False only if its layer has no ground left at all. */
  readonly grounded: boolean;
  readonly wantsRoute: boolean;
  /** How many agents it stands for. */
  readonly count: number;
  /** The same for all the members of one order. */
  readonly along?: GraphChoice;
}

/** The way of one party, or of several that keep together. */
export interface Trunk {
  readonly line: Polyline;
  readonly leader: Vector3;
  readonly anchor: Vector3;
  readonly reachesGoal: boolean;
  /** Members further than this from the leader are too scattered to gain from its route. */
  readonly range: number;
}

/** The members of one layer and one island. */
export interface Party {
  readonly members: readonly Member[];
  readonly ways: LinkedTerrain;
  readonly radius: number;
  readonly trunk: Trunk;
}

/** In pitches for each root of the head count. It takes in a party that stands twice as loosely as its places will. */
const RANGE_PER_ROOT = 1.1;
const MIN_RANGE = 6;

const finder = new PathFinder();

export function walkingOptions(radius: number, along?: GraphChoice): PathOptions {
  return { radius, snap: DEFAULT_SNAP, smoothing: 'walking', partial: true, along };
}

function rangeOf(count: number, radius: number): number {
  return MIN_RANGE + RANGE_PER_ROOT * pitchFor(radius) * Math.sqrt(count);
}

/** The widest come first: they choose the way, and get their places before the small ones fill the ground. */
export function formParties(members: readonly Member[], goal: Vector3, style: Style, algorithm: Algorithm): Party[] {
  const parties: Party[] = [];
  for (const fellows of splitByGround(members)) {
    const { ways, filterKey, along } = fellows[0];
    const radius = fellows.reduce((largest, member) => Math.max(largest, member.radius), 0);
    const leader = mostCentral(fellows);
    const range = rangeOf(
      fellows.reduce((sum, { count }) => sum + count, 0),
      radius,
    );
    const wider = parties.find(
      (party) => party.members[0].filterKey === filterKey && canShare(party.trunk, ways, leader, range),
    );
    const trunk =
      wider && style.keepTogether
        ? { ...wider.trunk, leader, range }
        : { ...findWay(ways, leader, goal, { ...walkingOptions(radius, along), algorithm }, style), leader, range };
    parties.push({ members: fellows, ways, radius, trunk });
  }
  return parties;
}

function canShare(
  { line, leader, reachesGoal, range }: Trunk,
  { terrain }: LinkedTerrain,
  from: Vector3,
  ownRange: number,
): boolean {
  if (!reachesGoal || line.links.length > 0 || leader.distanceTo(from) > range + ownRange) return false;
  return terrain.islandAt(leader) === terrain.islandAt(from);
}

function findWay(
  ways: LinkedTerrain,
  leader: Vector3,
  goal: Vector3,
  options: PathOptions,
  { area }: Style,
): Omit<Trunk, 'leader' | 'range'> {
  const { radius } = options;
  const line = new Polyline();
  const target = area ? entryOf(ways.terrain, area, goal.height, leader, radius) : goal;
  const reachesGoal = finder.find(ways, leader, target, options, line) === 'complete';
  if (area && reachesGoal) cutAtArea(line, area);
  const anchor = line.read(line.count - 1, new Vector3());
  // A bend may lie on the ground's very edge.
  ways.terrain.nearest(anchor, radius, DEFAULT_SNAP, undefined, anchor);
  return { line, anchor, reachesGoal };
}

function splitByGround(members: readonly Member[]): Member[][] {
  const byWays = new Map<LinkedTerrain, Map<number, Member[]>>();
  for (const member of members) {
    if (!member.grounded) continue;
    const byIsland = byWays.get(member.ways) ?? new Map<number, Member[]>();
    addToList(byIsland, member.ways.terrain.islandAt(member.from), member);
    byWays.set(member.ways, byIsland);
  }
  const parties = [...byWays.values()].flatMap((byIsland) => [...byIsland.values()]);
  return parties.sort((first, second) => second[0].radius - first[0].radius);
}

function mostCentral(members: readonly Member[]): Vector3 {
  const centre = new Vector3();
  let total = 0;
  for (const { from, count } of members) {
    centre.set(centre.x + from.x * count, centre.y + from.y * count, centre.height + from.height * count);
    total += count;
  }
  centre.set(centre.x / total, centre.y / total, centre.height / total);
  return members.reduce(
    (best, { from }) => (from.distanceTo(centre) < best.distanceTo(centre) ? from : best),
    members[0].from,
  );
}
