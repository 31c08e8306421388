// The job that turns requests into routes. It is a pure function, run on any thread.

import { PathFinder } from '../../nav/paths.js';
import { Polyline } from '../../nav/polyline.js';
import { Spot } from '../../nav/spot.js';
import { attachWays, type Ways, type WaysView } from '../../nav/ways.js';
import { type Member, planGroup, walkingOptions } from './plan-group.js';

/** A request's numbers. Its members follow those of the request before it. */
export const REQUEST = { goal: 0, memberCount: 3, size: 4 } as const;
/** `view` indexes the job's views. A member whose order is still queued wants a place and no route yet. */
export const MEMBER = { from: 0, radius: 3, view: 4, wantsRoute: 5, size: 6 } as const;
/** A member's answer. With no points, it is left to ask for its route alone. */
export const PLAN = { place: 0, reachesGoal: 3, pointCount: 4, nextPassage: 5, shortfall: 6, size: 7 } as const;

export interface PlanJob {
  readonly kind: 'plan';
  readonly views: readonly WaysView[];
  readonly requests: Float64Array;
  readonly members: Float64Array;
}

export interface PlanResult {
  readonly plans: Float64Array;
  readonly points: Float64Array;
}

const finder = new PathFinder();
const points = new Polyline();
const goal = new Spot();

export function planRoutes({ views, requests, members }: PlanJob): PlanResult {
  const allWays = views.map(attachWays);
  const plans = new Float64Array((members.length / MEMBER.size) * PLAN.size);
  let planned = 0;
  points.clear();
  const record = (place: Spot, reachesGoal: boolean, shortfall: number, firstPoint: number): void => {
    const at = planned++ * PLAN.size;
    place.write(plans, at + PLAN.place);
    plans[at + PLAN.shortfall] = shortfall;
    plans[at + PLAN.reachesGoal] = Number(reachesGoal);
    // A route is given as far as its first link.
    const [link] = points.links.splice(0);
    if (link) points.count = link.point + 1;
    plans[at + PLAN.nextPassage] = link ? link.passage + 1 : 0;
    plans[at + PLAN.pointCount] = points.count - firstPoint;
  };
  for (let request = 0; request < requests.length; request += REQUEST.size) {
    goal.read(requests, request + REQUEST.goal);
    const group: Member[] = [];
    while (group.length < requests[request + REQUEST.memberCount]) {
      group.push(readMember(members, (planned + group.length) * MEMBER.size, allWays));
    }
    if (group.length === 1) {
      const firstPoint = points.count;
      const reachesGoal = planAlone(group[0]);
      record(goal, reachesGoal, group[0].grounded ? finder.goal.distanceTo(goal) : 0, firstPoint);
    } else {
      planGroup(group, goal, points, record);
    }
  }
  return { plans, points: points.toArray() };
}

function readMember(members: Float64Array, at: number, allWays: readonly Ways[]): Member {
  const ways = allWays[members[at + MEMBER.view]];
  const radius = members[at + MEMBER.radius];
  const from = new Spot().read(members, at + MEMBER.from);
  // A queued order starts from the goal before it, which may lie anywhere.
  const grounded = ways.terrain.nearest(from, radius, Infinity, undefined, from);
  return { ways, radius, from, grounded, wantsRoute: members[at + MEMBER.wantsRoute] === 1 };
}

function planAlone({ ways, from, radius, grounded }: Member): boolean {
  if (!grounded) {
    points.pushSpot(from);
    return false;
  }
  return finder.find(ways, from, goal, walkingOptions(radius), points) === 'complete';
}
