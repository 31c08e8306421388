// Splits the agents of one order into those that can go the same way, and finds each such path group its one route.

import { addToList } from '../../../core/lists.js';
import type { GraphChoice } from '../../../nav/graph/waypoint-graph.js';
import { Polyline } from '../../../nav/polyline.js';
import type { LinkedTerrain, LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import { PathFinder, type PathOptions } from '../../../nav/query/paths.js';
import { type Algorithm, DEFAULT_SNAP, RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { VolumeTerrain } from '../../../nav/volume/volume-terrain.js';
import type { Style } from '../../state/order-book.js';
import { MIN_WEIGHING_GROUP, quickestWay } from '../corridors/wider-way.js';
import { packedWidthOf, pitchFor } from '../formations/blob.js';
import { cutAtArea, entryOf } from '../formations/goal-areas.js';

export interface Member {
  /** Its index among the job's members. */
  readonly index: number;
  readonly linked: LinkedTerrain;
  /** The same ground, if walls may be tried on it. */
  readonly spare?: LinkedTerrainView;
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

/** The way of one path group, or of several that keep together. */
export interface LeaderPath {
  readonly line: Polyline;
  readonly leader: Vector3;
  readonly anchor: Vector3;
  readonly reachesGoal: boolean;
  /** Members further than this from the leader are too scattered to gain from its route. */
  readonly range: number;
}

/** The members of one layer and one island. */
export interface PathGroup {
  readonly members: readonly Member[];
  readonly linked: LinkedTerrain;
  readonly radius: number;
  readonly leaderPath: LeaderPath;
}

/** In pitches for each root of the head count. It takes in a path group that stands twice as loosely as its destinations will. */
const RANGE_PER_ROOT = 1.1;
const MIN_RANGE = 6;
/** Of a group, by distance from its goal. */
const FRONT_SHARE = 0.08;

/** Each costs a search that fails. */
const MAX_SEALED_PARTS = 4;

const finder = new PathFinder();
const hit = new RayHit();

export function walkingOptions(radius: number, along?: GraphChoice): PathOptions {
  return { radius, snap: DEFAULT_SNAP, smoothing: 'walking', partial: true, along };
}

function rangeOf(count: number, radius: number): number {
  return MIN_RANGE + RANGE_PER_ROOT * pitchFor(radius) * Math.sqrt(count);
}

/** The widest come first: they choose the way, and get their destinations before the small ones fill the ground. */
export function formPathGroups(
  members: readonly Member[],
  goal: Vector3,
  style: Style,
  algorithm: Algorithm,
  leaderOf = mostCentral,
): PathGroup[] {
  const pathGroups: PathGroup[] = [];
  const parts = splitByGround(members);
  const maxParts = parts.length + MAX_SEALED_PARTS;
  for (const peers of parts) {
    const { linked, spare, filterKey, along } = peers[0];
    const radius = peers.reduce((largest, member) => Math.max(largest, member.radius), 0);
    const leader = leaderOf(peers);
    const range = rangeOf(
      peers.reduce((sum, { count }) => sum + count, 0),
      radius,
    );
    const wider = pathGroups.find(
      (pathGroup) =>
        pathGroup.members[0].filterKey === filterKey && canShare(pathGroup.leaderPath, linked, leader, range),
    );
    const findOwn = (): Omit<LeaderPath, 'leader' | 'range'> => {
      const found = findLeaderPath(linked, leader, goal, { ...walkingOptions(radius, along), algorithm }, style);
      const { line } = found;
      if (
        !spare ||
        along ||
        linked.terrain instanceof VolumeTerrain ||
        !style.keepTogether ||
        line.links.length > 0 ||
        line.lengthFrom(0) <= range
      )
        return found;
      const fitting = members.filter((member) => member.filterKey === filterKey && member.radius <= radius);
      if (fitting.reduce((sum, { count }) => sum + count, 0) < MIN_WEIGHING_GROUP) return found;
      return {
        ...found,
        line: quickestWay(linked.terrain, spare, line, { radius, width: packedWidthOf(fitting), algorithm }),
      };
    };
    const leaderPath = { ...(wider && style.keepTogether ? wider.leaderPath : findOwn()), leader, range };
    const strays = parts.length < maxParts ? outOfReach(peers, leaderPath) : new Set<Member>();
    if (strays.size > 0) parts.push([...strays]);
    pathGroups.push({
      members: strays.size > 0 ? peers.filter((peer) => !strays.has(peer)) : peers,
      linked,
      radius,
      leaderPath,
    });
  }
  return pathGroups;
}

/** A volume has no islands. A leader that cannot get to the goal may be shut in, so those who see nothing of its way go apart. */
function outOfReach(peers: readonly Member[], { line, reachesGoal }: LeaderPath): Set<Member> {
  const { terrain } = peers[0].linked;
  if (reachesGoal || !(terrain instanceof VolumeTerrain)) return new Set();
  const bends = Array.from({ length: line.count }, (_, index) => line.read(index, new Vector3()));
  const strays = peers.filter(({ from, radius }) => !bends.some((bend) => terrain.raycast(from, bend, radius, hit)));
  return new Set(strays.length < peers.length ? strays : []);
}

/** The path groups that share each leader's path, and so one corridor. A path that is short, or has a link on it, gets none. */
export function marchingTogether(pathGroups: readonly PathGroup[]): PathGroup[][] {
  const byLine = new Map<Polyline, PathGroup[]>();
  for (const pathGroup of pathGroups) addToList(byLine, pathGroup.leaderPath.line, pathGroup);
  return [...byLine.values()].filter((marchers) => {
    const { line, range } = marchers[0].leaderPath;
    const walkers = marchers.flatMap(({ members }) => members.filter(({ wantsRoute }) => wantsRoute));
    return walkers.length > 1 && line.links.length === 0 && line.lengthFrom(0) > range;
  });
}

function canShare(
  { line, leader, reachesGoal, range }: LeaderPath,
  { terrain }: LinkedTerrain,
  from: Vector3,
  ownRange: number,
): boolean {
  if (!reachesGoal || line.links.length > 0 || leader.distanceTo(from) > range + ownRange) return false;
  return terrain.islandAt(leader) === terrain.islandAt(from);
}

function findLeaderPath(
  linked: LinkedTerrain,
  leader: Vector3,
  goal: Vector3,
  options: PathOptions,
  { area }: Style,
): Omit<LeaderPath, 'leader' | 'range'> {
  const { radius } = options;
  const line = new Polyline();
  const target = area ? entryOf(linked.terrain, area, goal.height, leader, radius) : goal;
  const reachesGoal = finder.find(linked, leader, target, options, line) === 'complete';
  if (area && reachesGoal) cutAtArea(line, area);
  const anchor = line.read(line.count - 1, new Vector3());
  // A bend may lie on the ground's very edge.
  linked.terrain.nearest(anchor, radius, DEFAULT_SNAP, undefined, anchor);
  return { line, anchor, reachesGoal };
}

function splitByGround(members: readonly Member[]): Member[][] {
  const byTerrain = new Map<LinkedTerrain, Map<number, Member[]>>();
  for (const member of members) {
    if (!member.grounded) continue;
    const byIsland = byTerrain.get(member.linked) ?? new Map<number, Member[]>();
    addToList(byIsland, member.linked.terrain.islandAt(member.from), member);
    byTerrain.set(member.linked, byIsland);
  }
  const pathGroups = [...byTerrain.values()].flatMap((byIsland) => [...byIsland.values()]);
  return pathGroups.sort((first, second) => second[0].radius - first[0].radius);
}

/** The middle of the front. The very first may have stood at the goal from the start, and any other may be on a flank. */
export function foremostOf(members: readonly Member[], goal: Vector3): Vector3 {
  const nearestFirst = members.toSorted((first, second) => first.from.distanceTo(goal) - second.from.distanceTo(goal));
  return mostCentral(nearestFirst.slice(0, Math.ceil(FRONT_SHARE * members.length)));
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
