// The first of a flow's two jobs: the way that a group takes, and the sectors along it. It is pure, and runs on any thread.
import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../../core/saved.js';
import type { FlowTarget } from '../../../nav/flow/corridor.js';
import { savedTarget } from '../../../nav/flow/field-saved.js';
import { planCorridor } from '../../../nav/flow/plan-corridor.js';
import type { GridTerrain } from '../../../nav/grid/grid-terrain.js';
import { attachLinkedTerrain, type LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import { openRadiusOf, pitchFor } from '../formations/blob.js';
import { distanceToShape } from '../formations/goal-areas.js';
import { formPathGroups, type LeaderPath, type Member, type PathGroup } from '../requests/path-groups.js';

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
  readonly views: readonly LinkedTerrainView[];
  readonly sources: readonly Source[];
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
  offLane: savedArray(Int32Array),
});

/** The way of one path group. */
export type Course = Omit<z.output<typeof savedCourse>, 'sectors' | 'offLane'> & {
  sectors: Int32Array;
  offLane: Int32Array;
};

export function saveCourse(course: Course): z.input<typeof savedCourse> {
  return { ...course, sectors: bytesOf(course.sectors), offLane: bytesOf(course.offLane) };
}

/** A lane is this much wider than the group when it stands packed. Its width goes in steps, so that like groups share tiles. */
const LANE_MARGIN = 2;
const LANE_STEP = 4;
/** Takes in the cells all along a building's edge, when the anchor is in one of them. */
const EDGE_TOLERANCE = 0.5;

export function planCourses({ views, sources, goal, style }: CorridorJob): Course[] {
  const terrains = views.map(attachLinkedTerrain);
  const members = sources.map(({ x, y, view, filterKey, radius, count }, index): Member => {
    const [linked, from] = [terrains[view], new Vector3(x, y)];
    const grounded = linked.terrain.nearest(from, radius, Infinity, undefined, from);
    return { index, linked, filterKey, radius, from, grounded, wantsRoute: false, count };
  });
  const pathGroups = formPathGroups(members, new Vector3(...goal), style, 'hierarchical');
  return pathGroups.map((pathGroup) => {
    const isEscort = pathGroups.find(({ leaderPath }) => leaderPath.line === pathGroup.leaderPath.line) !== pathGroup;
    return courseOf(pathGroup, style, isEscort);
  });
}

/** An escort takes the way of a wider path group. */
function targetOf({ line, anchor, reachesGoal }: LeaderPath, { area }: Style, isEscort: boolean): FlowTarget {
  const point = { x: anchor.x + 0, y: anchor.y + 0 };
  if (area && reachesGoal)
    return { ...point, area: { shape: area, reach: distanceToShape(area, anchor) + EDGE_TOLERANCE } };
  // It might see the goal through a gap that the others must go round, and a field to an area has no lines of sight.
  if (isEscort && line.count > 2)
    return { ...point, area: { shape: { kind: 'circle', ...point, radius: 0 }, reach: 0 } };
  return point;
}

function courseOf({ members, linked, radius, leaderPath }: PathGroup, style: Style, isEscort: boolean): Course {
  const { keepTogether, spacing } = style;
  const { line, leader, reachesGoal } = leaderPath;
  const target = targetOf(leaderPath, style, isEscort);
  const about = { sources: members.map(({ index }) => index), reachesGoal, target };
  if (line.links.length > 0) return { ...about, sectors: new Int32Array(), offLane: new Int32Array() };

  const count = members.reduce((sum, member) => sum + member.count, 0);
  const halfWidth = openRadiusOf(count, pitchFor(radius, spacing)) + LANE_MARGIN;
  const bandHalfWidth = count > 1 || isEscort ? LANE_STEP * Math.ceil(halfWidth / LANE_STEP) : 0;
  const nearestFirst = members
    .map(({ from }) => from)
    .sort((first, second) => first.distanceTo(leader) - second.distanceTo(leader));
  const starts = Float64Array.from(nearestFirst.flatMap(({ x, y }) => [x, y]));
  return { ...about, ...planCorridor(linked.terrain as GridTerrain, line, starts, { keepTogether, bandHalfWidth }) };
}
