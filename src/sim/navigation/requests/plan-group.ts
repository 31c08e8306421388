// A group shares one search. Its members follow that path side by side, in the lanes of a corridor.

import type { Polyline } from '../../../nav/polyline.js';
import { PathFinder } from '../../../nav/query/paths.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { VolumeTerrain } from '../../../nav/volume/volume-terrain.js';
import type { Style } from '../../state/order-book.js';
import { drawCrowdLanes } from '../corridors/crowd-lanes.js';
import { drawFormationLanes, type FormationPlace } from '../corridors/formation-lanes.js';
import type { LaneDraft } from '../corridors/lanes.js';
import type { ArrivalPlan } from '../formations/arrival-slots.js';
import { assignDestinations } from '../formations/assign-destinations.js';
import { placesOnTheMarch } from '../formations/march-places.js';
import {
  foremostOf,
  formPathGroups,
  type Member,
  marchingTogether,
  type PathGroup,
  walkingOptions,
} from './path-groups.js';

/** What a member is told, besides its route. */
export interface MemberPlan {
  readonly destination: Vector3;
  readonly reachesGoal: boolean;
  readonly shortfall: number;
  readonly reach: number;
}

/** A job cannot be split, so the rest of a larger group ask for their routes one by one, under the budget. */
export const MAX_ROUTED = 1000;

const finder = new PathFinder();

/** Draws the group's lanes. It appends to `out` the route of each member that gets none, in turn, and tells `record` of all. */
export function planGroup(
  members: readonly Member[],
  goal: Vector3,
  style: Style,
  out: Polyline,
  record: (plan: MemberPlan, firstPoint: number) => void,
  lanes: LaneDraft,
  allTakeLanes: boolean,
): ArrivalPlan[] {
  // A group that wants only destinations has its way already, which need not be the shortest. Its front shows where that comes in.
  const hasWay = style.formation === undefined && members.every(({ wantsRoute }) => !wantsRoute);
  const pathGroups = formPathGroups(
    members,
    goal,
    style,
    'exact',
    hasWay ? (peers) => foremostOf(peers, goal) : undefined,
  );
  const onGround = pathGroups.filter(({ linked }) => !(linked.terrain instanceof VolumeTerrain));
  const marches = style.keepTogether || style.formation || allTakeLanes ? marchingTogether(onGround) : [];
  const offsets = members.length <= MAX_ROUTED ? placesOnTheMarch(marches, style) : new Map<Member, Vector3>();
  const assignments = assignDestinations(pathGroups, style, offsets);
  const plans = new Map<Member, MemberPlan & { route: MemberRouter; claims: boolean }>();
  for (const [index, pathGroup] of pathGroups.entries()) {
    const { destinations, reach, arrivalPlan } = assignments[index];
    const { reachesGoal, anchor } = pathGroup.leaderPath;
    const shared = {
      reachesGoal,
      shortfall: anchor.distanceTo(goal),
      reach,
      claims: arrivalPlan !== undefined && destinations.length > 1,
      route: pathGroup.members[0].along ? graphRouterFor(pathGroup) : routerFor(pathGroup),
    };
    for (const [order, member] of pathGroup.members.entries())
      plans.set(member, { ...shared, destination: destinations[order] });
  }
  const destinationOf = (member: Member): Vector3 => (plans.get(member) as MemberPlan).destination;
  const formationPlaceOf = (member: Member): FormationPlace => ({
    offset: offsets.get(member) as Vector3,
    destination: destinationOf(member),
  });
  const endOf = (member: Member): Vector3 | undefined =>
    plans.get(member)?.claims ? undefined : destinationOf(member);
  for (const marchers of marches) {
    if (offsets.has(marchers[0].members[0]))
      drawFormationLanes(lanes, marchers, formationPlaceOf, style.formation !== 'keep');
    else if (style.formation !== 'keep')
      drawCrowdLanes(lanes, marchers, { hasField: false, takesAll: allTakeLanes, endOf });
  }
  for (const [order, member] of members.entries()) {
    const firstPoint = out.count;
    const plan = plans.get(member);
    if (plan && member.wantsRoute && !lanes.has(member.index) && order < MAX_ROUTED)
      plan.route(member, plan.destination, out);
    record(plan ?? { destination: goal, reachesGoal: false, shortfall: 0, reach: 0 }, firstPoint);
  }
  return assignments.flatMap(({ arrivalPlan }) => (arrivalPlan && arrivalPlan.members.length > 1 ? [arrivalPlan] : []));
}

/** Appends a member's route, or nothing if it is better left to search alone. */
type MemberRouter = (member: Member, destination: Vector3, out: Polyline) => void;

/** For a short move, and a group that does not keep together. On a navmesh they share one search, to the last bend that all go by. */
function routerFor({ linked: { terrain }, radius: widest, leaderPath }: PathGroup): MemberRouter {
  const { line, leader, anchor, range } = leaderPath;
  if (terrain instanceof VolumeTerrain)
    return ({ from, radius }, destination, out) => void terrain.routeAlong(line, from, destination, radius, out);
  // A link takes them to one position whichever way they came, so there is no side to keep to.
  if (line.links.length > 0) return () => {};
  const bend = new Vector3();
  // One among the members or their destinations would draw some backward.
  let last = line.count - 2;
  while (last > 0 && line.read(last, bend).distanceTo(anchor) < range / 2) last--;
  const isShared = last > 0 && bend.distanceTo(leader) >= range / 2;
  // A bend may lie on the ground's very edge, which a search cannot start from.
  if (isShared) terrain.nearest(bend, widest, DEFAULT_SNAP, leader, bend);
  const routeToBend = isShared ? terrain.routesTo(bend, widest) : undefined;
  return ({ from, radius }, destination, out) => {
    if (from.distanceTo(leader) > range) return;
    if (routeToBend) {
      routeToBend(from, out);
      out.count--;
    }
    terrain.route(routeToBend ? bend : from, destination, radius, 'walking', out);
  };
}

/** Joining a shared route over the ground could cross a blocked edge, so each takes the graph from where it stands. */
function graphRouterFor({ linked, leaderPath: { anchor } }: PathGroup): MemberRouter {
  const exit = new Vector3();
  return ({ from, radius, along }, destination, out) => {
    const first = out.count;
    if (finder.find(linked, from, anchor, walkingOptions(radius, along), out) !== 'complete') {
      out.count = first;
      return;
    }
    out.count -= 2;
    linked.terrain.nearest(out.read(out.count, exit), radius, DEFAULT_SNAP, from, exit);
    linked.terrain.route(exit, destination, radius, 'walking', out);
  };
}
