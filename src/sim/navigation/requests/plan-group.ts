// A group shares one search. Its members join that route near the start and leave it near the goal, so they take
// the same side of what lies between.

import type { Polyline } from '../../../nav/polyline.js';
import { PathFinder } from '../../../nav/query/paths.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { ArrivalPlan } from '../formations/arrival-slots.js';
import { placeParties } from '../formations/assign-destinations.js';
import type { LaneDraft } from './lanes.js';
import { formParties, type Member, type Party, type Trunk, walkingOptions } from './path-groups.js';

/** What a member is told, besides its route. */
export interface MemberPlan {
  readonly place: Vector3;
  readonly reachesGoal: boolean;
  readonly shortfall: number;
  readonly reach: number;
}

/** A job cannot be split, so the rest of a larger group ask for their routes one by one, under the budget. */
export const MAX_ROUTED = 1000;
/** For fewer, a route each costs no more. */
const MIN_ON_LANES = 12;

const finder = new PathFinder();

/** Appends each member's route to `out` in turn, and tells `record` of it. Given `lanes`, a large party gets those instead. */
export function planGroup(
  members: readonly Member[],
  goal: Vector3,
  style: Style,
  out: Polyline,
  record: (plan: MemberPlan, firstPoint: number) => void,
  lanes: LaneDraft | undefined,
): ArrivalPlan[] {
  const parties = formParties(members, goal, style, 'exact');
  const placings = placeParties(parties, style);
  const plans = new Map<Member, MemberPlan & { route: MemberRouter }>();
  for (const [index, party] of parties.entries()) {
    const { places, reach, gathering } = placings[index];
    const { reachesGoal, anchor } = party.trunk;
    const byLanes = lanes !== undefined && gathering !== undefined && suitsLanes(party);
    if (byLanes) lanes.add(party, reach);
    const shared = {
      reachesGoal,
      shortfall: anchor.distanceTo(goal),
      reach,
      route: byLanes ? () => {} : party.members[0].along ? graphRouterFor(party) : routerFor(party, style),
    };
    for (const [order, member] of party.members.entries()) plans.set(member, { ...shared, place: places[order] });
  }
  for (const [order, member] of members.entries()) {
    const firstPoint = out.count;
    const plan = plans.get(member);
    if (plan && member.wantsRoute && order < MAX_ROUTED) plan.route(member, plan.place, out);
    record(plan ?? { place: goal, reachesGoal: false, shortfall: 0, reach: 0 }, firstPoint);
  }
  return placings.flatMap(({ gathering }) => (gathering && gathering.members.length > 1 ? [gathering] : []));
}

function suitsLanes({ members, trunk }: Party): boolean {
  return trunk.line.links.length === 0 && members.filter(({ wantsRoute }) => wantsRoute).length >= MIN_ON_LANES;
}

/** Appends a member's route, or nothing if it is better left to search alone. */
type MemberRouter = (member: Member, place: Vector3, out: Polyline) => void;

function routerFor({ ways: { terrain }, radius: widest, trunk }: Party, { keepTogether }: Style): MemberRouter {
  const { line, leader, anchor, range } = trunk;
  // A link takes them to one position whichever way they came, so there is no side to keep to.
  if (line.links.length > 0) return () => {};
  const [join, leave] = sharedBends(trunk);
  const isStraight = join > leave;
  // A bend may lie on the ground's very edge, which a search cannot start from.
  const [joinsAt, leavesAt] = [join, leave].map((index) => {
    const bend = new Vector3().copy(anchor);
    if (!isStraight) terrain.nearest(line.read(index, bend), widest, DEFAULT_SNAP, leader, bend);
    return bend;
  });
  const routeToTrunk = terrain.routesTo(keepTogether ? joinsAt : leavesAt, widest);
  const bend = new Vector3();
  return ({ from, radius }, place, out) => {
    if (from.distanceTo(leader) > range) return;
    if (!isStraight) {
      routeToTrunk(from, out);
      for (let index = join + 1; index <= leave && keepTogether; index++) out.pushVector(line.read(index, bend));
      out.count--;
    }
    terrain.route(isStraight ? from : leavesAt, place, radius, 'walking', out);
  };
}

/** Joining a shared route over the ground could cross a blocked edge, so each takes the graph from where it stands. */
function graphRouterFor({ ways, trunk: { anchor } }: Party): MemberRouter {
  const exit = new Vector3();
  return ({ from, radius, along }, place, out) => {
    const first = out.count;
    if (finder.find(ways, from, anchor, walkingOptions(radius, along), out) !== 'complete') {
      out.count = first;
      return;
    }
    out.count -= 2;
    ways.terrain.nearest(out.read(out.count, exit), radius, DEFAULT_SNAP, from, exit);
    ways.terrain.route(exit, place, radius, 'walking', out);
  };
}

/** The first and the last of the trunk's bends that all go by. One among the members or their places would draw some backward. */
function sharedBends({ line, leader, anchor, range }: Trunk): [number, number] {
  const bend = new Vector3();
  let [join, leave] = [1, line.count - 2];
  while (join <= leave && line.read(join, bend).distanceTo(leader) < range / 2) join++;
  while (join <= leave && line.read(leave, bend).distanceTo(anchor) < range / 2) leave--;
  return [join, leave];
}
