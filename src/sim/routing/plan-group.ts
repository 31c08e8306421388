// A group shares one search. Its members join that route near the start and leave it near the goal, so they take
// the same side of what lies between.
import { PathFinder, type PathOptions } from '../../nav/paths.js';
import { Polyline } from '../../nav/polyline.js';
import { Spot } from '../../nav/spot.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import type { Ways } from '../../nav/ways.js';
import { findPlaces, matchPlaces, pitchFor, type TakenPlace } from './places.js';

export interface Member {
  readonly ways: Ways;
  readonly radius: number;
  readonly from: Spot;
  /** False only if its layer has no ground left at all. */
  readonly grounded: boolean;
  readonly wantsRoute: boolean;
}

/** The members that can go the same way: those of one layer and one island. */
interface Party {
  readonly radius: number;
  readonly leader: Spot;
  readonly reachesGoal: boolean;
  readonly shortfall: number;
  readonly trunk: Polyline;
  /** Members further than this from the leader are too scattered to gain from its route. */
  readonly range: number;
  /** The first and the last of the trunk's bends that all go by. There are none if `join` is past `leave`. */
  readonly join: number;
  readonly leave: number;
}

/** In pitches for each root of the head count. It takes in a party that stands twice as loosely as its places will. */
const RANGE_PER_ROOT = 1.1;
const LEAST_RANGE = 6;
/** A job cannot be split, so the rest of a larger group ask for their routes one by one, under the budget. */
export const MOST_ROUTED = 1000;

const finder = new PathFinder();
const bend = new Spot();

export function walkingOptions(radius: number): PathOptions {
  return { radius, snap: DEFAULT_SNAP, smoothing: 'walking', partial: true };
}

/** Appends each member's route to `out` in turn, and tells `record` of it. */
export function planGroup(
  members: readonly Member[],
  goal: Spot,
  out: Polyline,
  record: (place: Spot, reachesGoal: boolean, shortfall: number, firstPoint: number) => void,
): void {
  const plans = new Map<Member, { party: Party; place: Spot }>();
  const taken: TakenPlace[] = [];
  for (const fellows of splitIntoParties(members)) {
    const party = planParty(fellows, goal);
    const anchor = party.trunk.read(party.trunk.count - 1, new Spot());
    const places = findPlaces(fellows[0].ways.terrain, anchor, party.radius, fellows.length, taken);
    const starts = fellows.map(({ from }) => from);
    for (const [index, place] of matchPlaces(starts, places, party.leader, anchor).entries()) {
      plans.set(fellows[index], { party, place });
    }
  }
  for (const [index, member] of members.entries()) {
    const firstPoint = out.count;
    const plan = plans.get(member);
    if (plan && member.wantsRoute && index < MOST_ROUTED) routeMember(member, plan.party, plan.place, out);
    record(plan?.place ?? goal, plan?.party.reachesGoal ?? false, plan?.party.shortfall ?? 0, firstPoint);
  }
}

/** The biggest bodies come first, so that they get their places before the small ones fill the ground. */
function splitIntoParties(members: readonly Member[]): Member[][] {
  const byWays = new Map<Ways, Map<number, Member[]>>();
  for (const member of members) {
    if (!member.grounded) continue;
    const byIsland = byWays.get(member.ways) ?? new Map<number, Member[]>();
    const island = member.ways.terrain.islandAt(member.from);
    const fellows = byIsland.get(island) ?? [];
    fellows.push(member);
    byWays.set(member.ways, byIsland.set(island, fellows));
  }
  const parties = [...byWays.values()].flatMap((byIsland) => [...byIsland.values()]);
  return parties.sort((first, second) => second[0].radius - first[0].radius);
}

function planParty(fellows: readonly Member[], goal: Spot): Party {
  const radius = fellows.reduce((largest, member) => Math.max(largest, member.radius), 0);
  const leader = mostCentral(fellows);
  const trunk = new Polyline();
  const status = finder.find(fellows[0].ways, leader, goal, walkingOptions(radius), trunk);
  const range = LEAST_RANGE + RANGE_PER_ROOT * pitchFor(radius) * Math.sqrt(fellows.length);
  // A bend among the members or among their places would draw some of them backward.
  let [join, leave] = [1, trunk.count - 2];
  while (join <= leave && trunk.read(join, bend).distanceTo(leader) < range / 2) join++;
  while (join <= leave && trunk.read(leave, bend).distanceTo(finder.goal) < range / 2) leave--;
  return {
    radius,
    leader,
    reachesGoal: status === 'complete',
    shortfall: finder.goal.distanceTo(goal),
    trunk,
    range,
    join,
    leave,
  };
}

function mostCentral(fellows: readonly Member[]): Spot {
  const centre = new Spot();
  for (const { from } of fellows) centre.set(centre.x + from.x, centre.y + from.y, centre.height + from.height);
  centre.set(centre.x / fellows.length, centre.y / fellows.length, centre.height / fellows.length);
  return fellows.reduce(
    (best, { from }) => (from.distanceTo(centre) < best.distanceTo(centre) ? from : best),
    fellows[0].from,
  );
}

function routeMember(
  { ways: { terrain }, from, radius }: Member,
  { leader, range, trunk, join, leave }: Party,
  place: Spot,
  out: Polyline,
): void {
  // A link takes them to one spot whichever way they came, so there is no side to keep to.
  if (from.distanceTo(leader) > range || trunk.links.length > 0) return;
  if (join > leave) {
    terrain.route(from, place, radius, 'walking', out);
    return;
  }
  // A bend may lie on the ground's very edge, which a search cannot start from.
  const onGround = (index: number): Spot => {
    terrain.nearest(trunk.read(index, bend), radius, DEFAULT_SNAP, from, bend);
    return bend;
  };
  terrain.route(from, onGround(join), radius, 'walking', out);
  for (let index = join + 1; index <= leave; index++) out.pushSpot(trunk.read(index, bend));
  out.count--;
  terrain.route(onGround(leave), place, radius, 'walking', out);
}
