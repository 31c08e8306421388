// The job that turns requests into routes. It is a pure function, run on any thread.

import type { GraphChoice } from '../../../nav/graph/waypoint-graph.js';
import { Polyline } from '../../../nav/polyline.js';
import { attachLinkedTerrain, type LinkedTerrain, type LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import { PathFinder } from '../../../nav/query/paths.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import { LaneDraft, type Lanes } from '../corridors/lanes.js';
import type { ArrivalPlan } from '../formations/arrival-slots.js';
import { type Member, walkingOptions } from './path-groups.js';
import { type MemberPlan, planGroup } from './plan-group.js';

/** A request's numbers. Its members follow those of the request before it. */
const REQUEST = { goal: 0, memberCount: 3, allTakeLanes: 4, size: 5 } as const;
/** `view` indexes the job's views. A member whose order is still queued, or that follows a field, wants a destination and no route. */
const MEMBER = { from: 0, radius: 3, view: 4, wantsRoute: 5, filterKey: 6, size: 7 } as const;
/** A member's answer. With no points and no lane, it is left to ask for its route alone. */
export const PLAN = { destination: 0, reachesGoal: 3, pointCount: 4, nextPassage: 5, shortfall: 6, size: 7 } as const;

export interface PlanJob {
  readonly kind: 'plan';
  readonly micros: number;
  /** A tick that waits for it does not run it on the main thread, unless there is no worker. */
  readonly prefersWorker?: boolean;
  readonly views: readonly LinkedTerrainView[];
  /** For some of the views: the same ground, on which a large group may try walls. */
  readonly spares?: readonly (LinkedTerrainView | undefined)[];
  readonly requests: Float64Array;
  /** For each request that is a group's. */
  readonly styles: readonly (Style | undefined)[];
  /** For each request that keeps to a waypoint graph. */
  readonly graphs: readonly (GraphChoice | undefined)[];
  readonly members: Float64Array;
}

export interface PlanResult {
  readonly plans: Float64Array;
  readonly points: Float64Array;
  /** For each member: how far its path group's destinations reach. */
  readonly reaches: Float64Array;
  readonly arrivalPlans: readonly ArrivalPlan[];
  readonly lanes: Lanes;
  /** The members that could not be planned for, if any, and the first error. */
  readonly failed?: number[];
  readonly cause?: unknown;
}

interface Attempt {
  readonly skipped: ReadonlyMap<number, unknown>;
  /** Where the request that is being planned starts, or was when it threw. */
  request: number;
}

const finder = new PathFinder();
const points = new Polyline();

/** The result of a job that has failed as a whole. */
export function noPlans(count: number): PlanResult {
  return {
    plans: new Float64Array(count * PLAN.size),
    points: new Float64Array(),
    reaches: new Float64Array(count),
    arrivalPlans: [],
    lanes: new LaneDraft(count).finish(),
    failed: Array.from({ length: count }, (_, member) => member),
  };
}

/** Leaves out each request that throws. It starts afresh after one, so the others get just what they would have got. */
export function planRoutesSkippingFaults(job: PlanJob): PlanResult {
  const causes = new Map<number, unknown>();
  for (;;) {
    const attempt: Attempt = { skipped: causes, request: -1 };
    try {
      const result = planRoutes(job, attempt);
      return causes.size === 0 ? result : { ...result, cause: causes.values().next().value };
    } catch (error) {
      if (attempt.request < 0 || causes.has(attempt.request)) throw error;
      causes.set(attempt.request, error);
    }
  }
}

export function planRoutes(
  { views, spares, requests, styles, graphs, members }: PlanJob,
  attempt?: Attempt,
): PlanResult {
  const goal = new Vector3();
  const terrains = views.map(attachLinkedTerrain);
  const plans = new Float64Array((members.length / MEMBER.size) * PLAN.size);
  const reaches = new Float64Array(members.length / MEMBER.size);
  const arrivalPlans: ArrivalPlan[] = [];
  const lanes = new LaneDraft(reaches.length);
  const failed: number[] = [];
  let planned = 0;
  points.clear();
  const record = ({ destination, reachesGoal, shortfall, reach }: MemberPlan, firstPoint: number): void => {
    reaches[planned] = reach;
    const at = planned++ * PLAN.size;
    destination.write(plans, at + PLAN.destination);
    plans[at + PLAN.shortfall] = shortfall;
    plans[at + PLAN.reachesGoal] = Number(reachesGoal);
    // A route is given as far as its first link.
    const [link] = points.links.splice(0);
    if (link) points.count = link.point + 1;
    plans[at + PLAN.nextPassage] = link ? link.passage + 1 : 0;
    plans[at + PLAN.pointCount] = points.count - firstPoint;
  };
  for (let request = 0; request < requests.length; request += REQUEST.size) {
    if (attempt) attempt.request = request;
    if (attempt?.skipped.has(request)) {
      for (let left = requests[request + REQUEST.memberCount]; left > 0; left--) failed.push(planned++);
      continue;
    }
    goal.read(requests, request + REQUEST.goal);
    const group: Member[] = [];
    while (group.length < requests[request + REQUEST.memberCount]) {
      group.push(readMember(members, planned + group.length, terrains, spares, graphs[request / REQUEST.size]));
    }
    const style = styles[request / REQUEST.size];
    if (style === undefined) {
      const firstPoint = points.count;
      const reachesGoal = planAlone(group[0], goal, points);
      const shortfall = group[0].grounded ? finder.goal.distanceTo(goal) : 0;
      record({ destination: goal, reachesGoal, shortfall, reach: 0 }, firstPoint);
    } else {
      arrivalPlans.push(
        ...planGroup(group, goal, style, points, record, lanes, requests[request + REQUEST.allTakeLanes] === 1),
      );
    }
  }
  return {
    plans,
    points: points.toArray(),
    reaches,
    arrivalPlans,
    lanes: lanes.finish(),
    ...(failed.length > 0 && { failed }),
  };
}

function readMember(
  members: Float64Array,
  index: number,
  terrains: readonly LinkedTerrain[],
  spares: PlanJob['spares'],
  along?: GraphChoice,
): Member {
  const at = index * MEMBER.size;
  const linked = terrains[members[at + MEMBER.view]];
  const radius = members[at + MEMBER.radius];
  const from = new Vector3().read(members, at + MEMBER.from);
  // A queued order starts from the goal before it, which may lie anywhere.
  const grounded = linked.terrain.nearest(from, radius, Infinity, undefined, from);
  return {
    index,
    linked,
    spare: spares?.[members[at + MEMBER.view]],
    filterKey: members[at + MEMBER.filterKey],
    radius,
    from,
    grounded,
    count: 1,
    along,
    wantsRoute: members[at + MEMBER.wantsRoute] === 1,
  };
}

function planAlone({ linked, from, radius, grounded, along }: Member, goal: Vector3, out: Polyline): boolean {
  if (!grounded) {
    out.pushVector(from);
    return false;
  }
  return finder.find(linked, from, goal, walkingOptions(radius, along), out) === 'complete';
}
