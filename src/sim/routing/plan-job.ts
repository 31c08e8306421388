// The job that turns requests into routes. It is a pure function, run on any thread.
import { attachTerrain, type TerrainView } from '../../nav/nav-map.js';
import { DEFAULT_SNAP, PathFinder } from '../../nav/paths.js';
import { Polyline } from '../../nav/polyline.js';
import { Spot } from '../../nav/spot.js';
import type { Terrain } from '../../nav/terrain.js';
import { type Member, planGroup } from './plan-group.js';

/** A request's numbers. Its members follow those of the request before it. */
export const REQUEST = { goal: 0, memberCount: 3, size: 4 } as const;
/** `view` indexes the job's views. A member whose order is still queued wants a place and no route yet. */
export const MEMBER = { from: 0, radius: 3, view: 4, wantsRoute: 5, size: 6 } as const;
/** A member's answer. With no points, it is left to ask for its route alone. */
export const PLAN = { place: 0, reachesGoal: 3, pointCount: 4, size: 5 } as const;

export interface PlanJob {
  readonly kind: 'plan';
  readonly views: readonly TerrainView[];
  readonly requests: Float64Array;
  readonly members: Float64Array;
}

export interface PlanResult {
  readonly plans: Float64Array;
  readonly points: Float64Array;
}

/** A bend exactly on a corner cannot be rounded: a point that stops a hair short of it faces the wall. */
const LEAST_RADIUS = 0.005;

const finder = new PathFinder();
const points = new Polyline();
const goal = new Spot();

export function planRoutes({ views, requests, members }: PlanJob): PlanResult {
  const terrains = views.map(attachTerrain);
  const plans = new Float64Array((members.length / MEMBER.size) * PLAN.size);
  let planned = 0;
  points.count = 0;
  const record = (place: Spot, reachesGoal: boolean, firstPoint: number): void => {
    const at = planned++ * PLAN.size;
    place.write(plans, at + PLAN.place);
    plans[at + PLAN.reachesGoal] = Number(reachesGoal);
    plans[at + PLAN.pointCount] = points.count - firstPoint;
  };
  for (let request = 0; request < requests.length; request += REQUEST.size) {
    goal.read(requests, request + REQUEST.goal);
    const group: Member[] = [];
    while (group.length < requests[request + REQUEST.memberCount]) {
      group.push(readMember(members, (planned + group.length) * MEMBER.size, terrains));
    }
    if (group.length === 1) {
      const firstPoint = points.count;
      record(goal, planAlone(group[0]), firstPoint);
    } else {
      planGroup(group, goal, points, record);
    }
  }
  return { plans, points: points.toArray() };
}

function readMember(members: Float64Array, at: number, terrains: readonly Terrain[]): Member {
  const terrain = terrains[members[at + MEMBER.view]];
  const radius = Math.max(members[at + MEMBER.radius], LEAST_RADIUS);
  const from = new Spot().read(members, at + MEMBER.from);
  // A queued order starts from the goal before it, which may lie anywhere.
  const grounded = terrain.nearest(from, radius, Infinity, undefined, from);
  return { terrain, radius, from, grounded, wantsRoute: members[at + MEMBER.wantsRoute] === 1 };
}

function planAlone({ terrain, from, radius, grounded }: Member): boolean {
  if (!grounded) {
    points.pushSpot(from);
    return false;
  }
  return (
    finder.find(terrain, from, goal, { radius, snap: DEFAULT_SNAP, smoothing: 'funnel', partial: true }, points) ===
    'complete'
  );
}
