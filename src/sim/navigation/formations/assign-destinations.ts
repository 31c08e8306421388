// Gives the members of an order's path groups a destination each: in a blob round the goal, or in a formation.
import { lengthOf } from '../../../core/geometry.js';
import type { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { Member, PathGroup } from '../requests/path-groups.js';
import { APPROACH_RADII, type ArrivalPlan, claimingStretch, packSlots } from './arrival-slots.js';
import { Lattice, matchDestinations, pitchFor } from './blob.js';
import { directionBetween, type Formation, formationOffsets, formationPitchFor, turned } from './formation-shapes.js';
import { Occupancy } from './occupancy.js';

export interface Assignment {
  /** For each of the path group's members. */
  readonly destinations: readonly Vector3[];
  /** How far they reach from the anchor. */
  readonly reach: number;
  /** Given where the members should choose among the destinations again as they come near. */
  readonly arrivalPlan?: ArrivalPlan;
}

/** The mean of the directions from which the members come has this length if they are spread over half a circle. */
const MIN_ONE_SIDEDNESS = 0.63;
/** In pitches. A destination in a formation that walls hold further off than this counts as walled off. */
const MAX_MISS = 0.25;
/** Two rings of a lattice. With no limit, each of those whom one wall holds off would search past all the others. */
const POINTS_BESIDE = 19;

/** `marchPlaces` has the offsets of those who come in formation. */
export function assignDestinations(
  pathGroups: readonly PathGroup[],
  style: Style,
  marchPlaces: ReadonlyMap<Member, Vector3>,
): Assignment[] {
  const occupancy = new Occupancy(2 * pitchFor(pathGroups.reduce((widest, { radius }) => Math.max(widest, radius), 0)));
  const { formation } = style;
  if (formation === undefined) return pathGroups.map((pathGroup) => formBlob(pathGroup, style, occupancy));
  // Path groups that end at one position make one formation.
  const assignments = new Map<PathGroup, Assignment>();
  for (const pathGroup of pathGroups) {
    if (assignments.has(pathGroup)) continue;
    const joins = ({ leaderPath }: PathGroup): boolean =>
      leaderPath.anchor.distanceTo(pathGroup.leaderPath.anchor) <= pathGroup.radius + DEFAULT_SNAP;
    const together = pathGroups.filter((other) => !assignments.has(other) && joins(other));
    for (const [index, assignment] of formUp(together, formation, style, occupancy, marchPlaces).entries())
      assignments.set(together[index], assignment);
  }
  return pathGroups.map((pathGroup) => assignments.get(pathGroup) as Assignment);
}

function formBlob(pathGroup: PathGroup, { spacing, area }: Style, occupancy: Occupancy): Assignment {
  const { members, linked, radius, leaderPath } = pathGroup;
  const { anchor, leader, line } = leaderPath;
  const pitch = pitchFor(radius, spacing);
  const lattice = new Lattice(linked.terrain, anchor, radius, pitch);
  const found = lattice.findDestinations(members.length, occupancy, leaderPath.reachesGoal ? area : undefined);
  const { reach } = lattice;
  // Those who come from all sides fill the middle first, and those who come from one side fill the far side first.
  const depths = comesFromAllSides(pathGroup)
    ? found.map((destination) => -destination.distanceTo(anchor))
    : lattice.depthsFrom(lastStretchOf(line, reach + APPROACH_RADII * radius, pitch), found.length);
  const starts = members.map(({ from }) => from);
  return {
    destinations: matchDestinations(starts, found, leader, anchor),
    reach,
    arrivalPlan: arrivalPlanOf(pathGroup, found, depths, reach),
  };
}

function formUp(
  pathGroups: readonly PathGroup[],
  shape: Formation,
  { facing, spacing }: Style,
  occupancy: Occupancy,
  marchPlaces: ReadonlyMap<Member, Vector3>,
): Assignment[] {
  const { radius: widest, leaderPath } = pathGroups[0];
  const members = pathGroups.flatMap((pathGroup) => pathGroup.members);
  const pitches = members.map(({ radius }) => formationPitchFor(radius, spacing));
  const pitch = formationPitchFor(widest, spacing);
  const [comesFrom] = lastStretchOf(leaderPath.line, leaderPath.range, pitch);
  const [fromX, fromY] = directionBetween(comesFrom, leaderPath.anchor);
  const [facingX, facingY] = facing ?? [fromX, fromY];
  const wheels = shape !== 'keep' && members.every((member) => marchPlaces.has(member));
  const starts = wheels
    ? turned(
        members.map((member) => marchPlaces.get(member) as Vector3),
        fromX,
        fromY,
      )
    : members.map(({ from }) => from);
  const offsets = formationOffsets(shape, starts, pitches, facingX, facingY, facing && { fromX, fromY });
  const destinations = pathGroups
    .flatMap((pathGroup) => pathGroup.members.map(() => pathGroup))
    .map((pathGroup, index) => {
      const {
        linked,
        radius,
        leaderPath: { anchor },
      } = pathGroup;
      const destination = new Vector3().copy(anchor);
      linked.terrain.slide(destination, offsets[index].x, offsets[index].y, radius);
      return {
        destination,
        isFree:
          lengthOf(destination.x - anchor.x - offsets[index].x, destination.y - anchor.y - offsets[index].y) <
            MAX_MISS * pitches[index] && occupancy.reserve(destination, pathGroup.members[0].radius),
      };
    });
  let first = 0;
  return pathGroups.map((pathGroup) => {
    const {
      linked,
      radius,
      leaderPath: { anchor, line },
    } = pathGroup;
    const own = destinations.slice(first, first + pathGroup.members.length);
    first += own.length;
    // One whose destination is walled off or taken stands beside it or, failing that, as near to the anchor as it can.
    const latticeAt = (vector: Vector3): Lattice => new Lattice(linked.terrain, vector, radius, pitchFor(radius));
    const spare = latticeAt(anchor);
    const found = own.map(({ destination, isFree }) =>
      isFree
        ? destination
        : (latticeAt(destination).findDestination(occupancy, POINTS_BESIDE) ??
          spare.findDestination(occupancy, Infinity) ??
          destination),
    );
    const reach = found.reduce((furthest, destination) => Math.max(furthest, destination.distanceTo(anchor)), 0);
    const [member] = pathGroup.members;
    // Walls at the goal shuffle the ranks, and where those are not held, so does a bend on the way.
    const keepsRanks = marchPlaces.has(member)
      ? own.every(({ isFree }) => isFree)
      : line.count <= 2 && member.wantsRoute;
    if (shape === 'keep' || keepsRanks) return { destinations: found, reach };
    const [entry] = lastStretchOf(line, claimingStretch(reach, radius), pitch);
    const depths = found.map((destination) => destination.distanceTo(entry));
    return { destinations: found, reach, arrivalPlan: arrivalPlanOf(pathGroup, found, depths, reach) };
  });
}

function comesFromAllSides({ members, leaderPath: { anchor } }: PathGroup): boolean {
  let [sumX, sumY] = [0, 0];
  for (const { from } of members) {
    const [x, y] = directionBetween(anchor, from);
    sumX += x;
    sumY += y;
  }
  return lengthOf(sumX, sumY) < MIN_ONE_SIDEDNESS * members.length;
}

function arrivalPlanOf(
  { members, leaderPath }: PathGroup,
  destinations: readonly Vector3[],
  depths: readonly number[],
  reach: number,
): ArrivalPlan {
  return {
    anchor: leaderPath.anchor.toTuple(),
    reach,
    places: packSlots(destinations, depths),
    members: Int32Array.from(members, ({ index }) => index),
  };
}

/** Points along the last `length` of a line after its last link, in order and `spacing` apart, from the bend before. */
function lastStretchOf(line: Polyline, length: number, spacing: number): Vector3[] {
  const vectors = [line.read(line.count - 1, new Vector3())];
  const bend = new Vector3();
  const firstBend = (line.links.at(-1)?.point ?? -1) + 1;
  let index = line.count - 2;
  for (let left = length; index >= firstBend && left > 0; ) {
    const { x, y, height } = vectors[vectors.length - 1];
    const toBend = line.read(index, bend).distanceTo(vectors[vectors.length - 1]);
    const share = toBend > spacing ? spacing / toBend : 1;
    vectors.push(
      new Vector3(x + (bend.x - x) * share, y + (bend.y - y) * share, height + (bend.height - height) * share),
    );
    left -= toBend * share;
    if (share === 1) index--;
  }
  if (index >= firstBend) vectors.push(line.read(index, bend));
  return vectors.reverse();
}
