// A group shares one search. Its members join that route near the start and leave it near the goal, so they take
// the same side of what lies between.

import type { Polyline } from '../../../nav/polyline.js';
import { PathFinder } from '../../../nav/query/paths.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { ArrivalPlan } from '../formations/arrival-slots.js';
import { assignDestinations } from '../formations/assign-destinations.js';
import type { LaneDraft } from './lanes.js';
import { formPathGroups, type LeaderPath, type Member, type PathGroup, walkingOptions } from './path-groups.js';

/** What a member is told, besides its route. */
export interface MemberPlan {
  readonly destination: Vector3;
  readonly reachesGoal: boolean;
  readonly shortfall: number;
  readonly reach: number;
}

/** A job cannot be split, so the rest of a larger group ask for their routes one by one, under the budget. */
export const MAX_ROUTED = 1000;
/** For fewer, a route each costs no more. */
const MIN_ON_LANES = 12;

const finder = new PathFinder();

/** Appends each member's route to `out` in turn, and tells `record` of it. Given `lanes`, a large path group gets those instead. */
export function planGroup(
  members: readonly Member[],
  goal: Vector3,
  style: Style,
  out: Polyline,
  record: (plan: MemberPlan, firstPoint: number) => void,
  lanes: LaneDraft | undefined,
): ArrivalPlan[] {
  const pathGroups = formPathGroups(members, goal, style, 'exact');
  const assignments = assignDestinations(pathGroups, style);
  const plans = new Map<Member, MemberPlan & { route: MemberRouter }>();
  for (const [index, pathGroup] of pathGroups.entries()) {
    const { destinations, reach, arrivalPlan } = assignments[index];
    const { reachesGoal, anchor } = pathGroup.leaderPath;
    const byLanes = lanes !== undefined && arrivalPlan !== undefined && suitsLanes(pathGroup);
    if (byLanes) lanes.add(pathGroup, reach);
    const shared = {
      reachesGoal,
      shortfall: anchor.distanceTo(goal),
      reach,
      route: byLanes ? () => {} : pathGroup.members[0].along ? graphRouterFor(pathGroup) : routerFor(pathGroup, style),
    };
    for (const [order, member] of pathGroup.members.entries())
      plans.set(member, { ...shared, destination: destinations[order] });
  }
  for (const [order, member] of members.entries()) {
    const firstPoint = out.count;
    const plan = plans.get(member);
    if (plan && member.wantsRoute && order < MAX_ROUTED) plan.route(member, plan.destination, out);
    record(plan ?? { destination: goal, reachesGoal: false, shortfall: 0, reach: 0 }, firstPoint);
  }
  return assignments.flatMap(({ arrivalPlan }) => (arrivalPlan && arrivalPlan.members.length > 1 ? [arrivalPlan] : []));
}

function suitsLanes({ members, leaderPath }: PathGroup): boolean {
  return leaderPath.line.links.length === 0 && members.filter(({ wantsRoute }) => wantsRoute).length >= MIN_ON_LANES;
}

/** Appends a member's route, or nothing if it is better left to search alone. */
type MemberRouter = (member: Member, destination: Vector3, out: Polyline) => void;

function routerFor(
  { linked: { terrain }, radius: widest, leaderPath }: PathGroup,
  { keepTogether }: Style,
): MemberRouter {
  const { line, leader, anchor, range } = leaderPath;
  // A link takes them to one position whichever way they came, so there is no side to keep to.
  if (line.links.length > 0) return () => {};
  const [join, leave] = sharedBends(leaderPath);
  const isStraight = join > leave;
  // A bend may lie on the ground's very edge, which a search cannot start from.
  const [joinsAt, leavesAt] = [join, leave].map((index) => {
    const bend = new Vector3().copy(anchor);
    if (!isStraight) terrain.nearest(line.read(index, bend), widest, DEFAULT_SNAP, leader, bend);
    return bend;
  });
  const routeToLeaderPath = terrain.routesTo(keepTogether ? joinsAt : leavesAt, widest);
  const bend = new Vector3();
  return ({ from, radius }, destination, out) => {
    if (from.distanceTo(leader) > range) return;
    if (!isStraight) {
      routeToLeaderPath(from, out);
      for (let index = join + 1; index <= leave && keepTogether; index++) out.pushVector(line.read(index, bend));
      out.count--;
    }
    terrain.route(isStraight ? from : leavesAt, destination, radius, 'walking', out);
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

/** The first and the last of the bends of the leader's path that all go by. One among the members or their destinations would draw some backward. */
function sharedBends({ line, leader, anchor, range }: LeaderPath): [number, number] {
  const bend = new Vector3();
  let [join, leave] = [1, line.count - 2];
  while (join <= leave && line.read(join, bend).distanceTo(leader) < range / 2) join++;
  while (join <= leave && line.read(leave, bend).distanceTo(anchor) < range / 2) leave--;
  return [join, leave];
}
