// The first of a flow's two jobs: the way that a group takes, its lanes, and the sectors along it. It is pure, and runs on any thread.
import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../../core/saved.js';
import { savedTarget } from '../../../nav/flow/field-saved.js';
import type { FlowTarget } from '../../../nav/flow/flow-target.js';
import { sectorsAlong } from '../../../nav/flow/plan-sectors.js';
import type { GridTerrain } from '../../../nav/grid/grid-terrain.js';
import { distanceToShape } from '../../../nav/obstacles/shape-distance.js';
import { attachLinkedTerrain, type LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import { drawCrowdLanes } from '../corridors/crowd-lanes.js';
import { LaneDraft, type Lanes, savedLanes, saveLanes } from '../corridors/lanes.js';
import {
  formPathGroups,
  type LeaderPath,
  type Member,
  marchingTogether,
  type PathGroup,
} from '../requests/path-groups.js';

/** One stands for all the members of one layer on one patch of ground. */
export interface Source {
  readonly x: number;
  readonly y: number;
  readonly view: number;
  readonly filterKey: number;
  readonly radius: number;
  readonly count: number;
}

export interface CorridorJob {
  readonly kind: 'corridor';
  /** As for a `PlanJob`. */
  readonly prefersWorker?: boolean;
  readonly views: readonly LinkedTerrainView[];
  /** For some of the views: the same ground, on which a large group may try walls. */
  readonly spares?: readonly (LinkedTerrainView | undefined)[];
  readonly sources: readonly Source[];
  /** For each member: its x, its y, its radius and its source. */
  readonly members: Float64Array;
  readonly goal: readonly [number, number, number];
  readonly style: Style;
}

export const savedCourse = z.object({
  /** By their index in the job. */
  sources: z.array(savedCount),
  reachesGoal: z.boolean(),
  target: savedTarget,
  /** Empty if the way takes a link, which a field cannot. */
  sectors: savedArray(Int32Array),
  lanes: savedLanes.optional(),
});

/** The way of one path group. */
export type Course = Omit<z.output<typeof savedCourse>, 'sectors' | 'lanes'> & {
  sectors: Int32Array;
  /** The same for all the courses of one job. */
  lanes?: Lanes;
};

export function saveCourse(course: Course): z.input<typeof savedCourse> {
  return { ...course, sectors: bytesOf(course.sectors), lanes: course.lanes && saveLanes(course.lanes) };
}

const MEMBER_SIZE = 4;
/** Takes in the cells all along a building's edge, when the anchor is in one of them. */
const EDGE_TOLERANCE = 0.5;

export function planCourses(job: CorridorJob): Course[] {
  const { views, spares, sources, goal, style } = job;
  const terrains = views.map(attachLinkedTerrain);
  const members = sources.map(({ x, y, view, filterKey, radius, count }, index): Member => {
    const [linked, from] = [terrains[view], new Vector3(x, y)];
    const grounded = linked.terrain.nearest(from, radius, Infinity, undefined, from);
    return { index, linked, spare: spares?.[view], filterKey, radius, from, grounded, wantsRoute: false, count };
  });
  const pathGroups = formPathGroups(members, new Vector3(...goal), style, 'hierarchical');
  const lanes = style.keepTogether ? drawLanes(job, pathGroups) : undefined;
  return pathGroups.map((pathGroup) => {
    const isEscort = pathGroups.find(({ leaderPath }) => leaderPath.line === pathGroup.leaderPath.line) !== pathGroup;
    return { ...courseOf(pathGroup, style, isEscort), lanes };
  });
}

/** The members of the path groups are sources, each of which stands for several of the job's own. */
function drawLanes({ members }: CorridorJob, pathGroups: readonly PathGroup[]): Lanes {
  const draft = new LaneDraft(members.length / MEMBER_SIZE);
  const whole = pathGroups.map((pathGroup) => {
    const sources = new Map(pathGroup.members.map((source) => [source.index, source]));
    const own: Member[] = [];
    for (let at = 0; at < members.length; at += MEMBER_SIZE) {
      const source = sources.get(members[at + 3]);
      const from = source && new Vector3(members[at], members[at + 1]);
      if (source && from)
        own.push({ ...source, index: at / MEMBER_SIZE, from, radius: members[at + 2], count: 1, wantsRoute: true });
    }
    return { ...pathGroup, members: own };
  });
  for (const marchers of marchingTogether(whole))
    drawCrowdLanes(draft, marchers, { hasField: true, takesAll: false, endOf: () => undefined });
  return draft.finish();
}

/** An escort takes the way of a wider path group. */
function targetOf({ line, anchor, reachesGoal }: LeaderPath, { area }: Style, isEscort: boolean): FlowTarget {
  const point = { x: anchor.x + 0, y: anchor.y + 0 };
  if (area && reachesGoal)
    return { ...point, area: { shape: area, reach: distanceToShape(area, anchor.x, anchor.y) + EDGE_TOLERANCE } };
  // It might see the goal through a gap that the others must go round, and a field to an area has no lines of sight.
  if (isEscort && line.count > 2)
    return { ...point, area: { shape: { kind: 'circle', ...point, radius: 0 }, reach: 0 } };
  return point;
}

function courseOf({ members, linked, leaderPath }: PathGroup, style: Style, isEscort: boolean): Course {
  const { line, leader, reachesGoal } = leaderPath;
  const target = targetOf(leaderPath, style, isEscort);
  const about = { sources: members.map(({ index }) => index), reachesGoal, target };
  if (line.links.length > 0) return { ...about, sectors: new Int32Array() };

  const nearestFirst = members
    .map(({ from }) => from)
    .sort((first, second) => first.distanceTo(leader) - second.distanceTo(leader));
  const starts = Float64Array.from(nearestFirst.flatMap(({ x, y }) => [x, y]));
  return { ...about, sectors: sectorsAlong(linked.terrain as GridTerrain, line, starts, style.keepTogether) };
}
