// The first of a flow's two jobs: the way that a group takes, and the sectors along it. It is pure, and runs on any thread.
import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { savedTarget } from '../../nav/flow/field-saved.js';
import { planCorridor } from '../../nav/flow/plan-corridor.js';
import type { GridTerrain } from '../../nav/grid/grid-terrain.js';
import { Spot } from '../../nav/spot.js';
import { attachWays, type WaysView } from '../../nav/ways.js';
import type { Style } from '../orders/styles.js';
import { distanceToShape } from '../routing/goal-areas.js';
import { formParties, type Member, type Party } from '../routing/parties.js';
import { openRadiusOf, pitchFor } from '../routing/places.js';

/** One stands for all the members of one layer on one patch of ground. */
export interface Source {
  readonly x: number;
  readonly y: number;
  readonly view: number;
  readonly kin: number;
  readonly radius: number;
  readonly count: number;
}

export interface CorridorJob {
  readonly kind: 'corridor';
  readonly views: readonly WaysView[];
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

/** The way of one party. */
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
  const allWays = views.map(attachWays);
  const members = sources.map(({ x, y, view, kin, radius, count }, index): Member => {
    const [ways, from] = [allWays[view], new Spot(x, y)];
    const grounded = ways.terrain.nearest(from, radius, Infinity, undefined, from);
    return { index, ways, kin, radius, from, grounded, wantsRoute: false, count };
  });
  return formParties(members, new Spot(...goal), style, 'hierarchical').map((party) => courseOf(party, style));
}

function courseOf({ members, ways, radius, trunk }: Party, { keepTogether, area, spacing }: Style): Course {
  const { line, leader, anchor, reachesGoal } = trunk;
  const point = { x: anchor.x + 0, y: anchor.y + 0 };
  const target =
    area && reachesGoal
      ? { ...point, area: { shape: area, reach: distanceToShape(area, anchor) + EDGE_TOLERANCE } }
      : point;
  const about = { sources: members.map(({ index }) => index), reachesGoal, target };
  if (line.links.length > 0) return { ...about, sectors: new Int32Array(), offLane: new Int32Array() };

  const count = members.reduce((sum, member) => sum + member.count, 0);
  const halfWidth = openRadiusOf(count, pitchFor(radius, spacing)) + LANE_MARGIN;
  const laneHalfWidth = count > 1 ? LANE_STEP * Math.ceil(halfWidth / LANE_STEP) : 0;
  const nearestFirst = members
    .map(({ from }) => from)
    .sort((first, second) => first.distanceTo(leader) - second.distanceTo(leader));
  const starts = Float64Array.from(nearestFirst.flatMap(({ x, y }) => [x, y]));
  return { ...about, ...planCorridor(ways.terrain as GridTerrain, line, starts, { keepTogether, laneHalfWidth }) };
}
