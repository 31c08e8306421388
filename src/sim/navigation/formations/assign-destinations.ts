// Gives the members of an order's parties a place each: in a huddle round the goal, or in a formation.
import { lengthOf } from '../../../core/geometry.js';
import type { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { Party } from '../requests/path-groups.js';
import { APPROACH_RADII, type ArrivalPlan, claimingStretch, packPlaces } from './arrival-slots.js';
import { Lattice, matchPlaces, pitchFor } from './blob.js';
import { type Formation, formationOffsets } from './formation-shapes.js';
import { Occupancy } from './occupancy.js';

export interface Placing {
  /** For each of the party's members. */
  readonly places: readonly Vector3[];
  /** How far they reach from the anchor. */
  readonly reach: number;
  /** Given where the members should choose among the places again as they come near. */
  readonly gathering?: ArrivalPlan;
}

/** A formation is looser than a huddle, so that its shape shows and a latecomer can get through. */
const FORMATION_PITCH_PER_RADIUS = 3;

/** The mean of the directions from which the members come has this length if they are spread over half a circle. */
const MIN_ONE_SIDEDNESS = 0.63;
/** In pitches. A place in a formation that walls hold further off than this counts as walled off. */
const GREATEST_MISS = 0.25;
/** Two rings of a lattice. With no limit, each of those whom one wall holds off would search past all the others. */
const POINTS_BESIDE = 19;

export function placeParties(parties: readonly Party[], style: Style): Placing[] {
  const occupancy = new Occupancy(2 * pitchFor(parties.reduce((widest, { radius }) => Math.max(widest, radius), 0)));
  const { formation } = style;
  if (formation === undefined) return parties.map((party) => huddle(party, style, occupancy));
  // Parties that end at one position make one formation.
  const placings = new Map<Party, Placing>();
  for (const party of parties) {
    if (placings.has(party)) continue;
    const joins = ({ trunk }: Party): boolean =>
      trunk.anchor.distanceTo(party.trunk.anchor) <= party.radius + DEFAULT_SNAP;
    const together = parties.filter((other) => !placings.has(other) && joins(other));
    for (const [index, placing] of formUp(together, formation, style, occupancy).entries())
      placings.set(together[index], placing);
  }
  return parties.map((party) => placings.get(party) as Placing);
}

function huddle(party: Party, { spacing, area }: Style, occupancy: Occupancy): Placing {
  const { members, ways, radius, trunk } = party;
  const { anchor, leader, line } = trunk;
  const pitch = pitchFor(radius, spacing);
  const lattice = new Lattice(ways.terrain, anchor, radius, pitch);
  const found = lattice.findPlaces(members.length, occupancy, trunk.reachesGoal ? area : undefined);
  const { reach } = lattice;
  // Those who come from all sides fill the middle first, and those who come from one side fill the far side first.
  const depths = comesFromAllSides(party)
    ? found.map((place) => -place.distanceTo(anchor))
    : lattice.depthsFrom(lastStretchOf(line, reach + APPROACH_RADII * radius, pitch), found.length);
  const starts = members.map(({ from }) => from);
  return {
    places: matchPlaces(starts, found, leader, anchor),
    reach,
    gathering: gatheringOf(party, found, depths, reach),
  };
}

function formUp(
  parties: readonly Party[],
  shape: Formation,
  { facing, spacing }: Style,
  occupancy: Occupancy,
): Placing[] {
  const { radius: widest, trunk } = parties[0];
  const starts = parties.flatMap(({ members }) => members.map(({ from }) => from));
  const pitch = pitchFor(widest, spacing ?? FORMATION_PITCH_PER_RADIUS * widest);
  const [comesFrom] = lastStretchOf(trunk.line, trunk.range, pitch);
  const [fromX, fromY] = directionBetween(comesFrom, trunk.anchor);
  const [facingX, facingY] = facing ?? [fromX, fromY];
  const offsets = formationOffsets(shape, starts, pitch, facingX, facingY, facing && { fromX, fromY });
  const places = parties
    .flatMap((party) => party.members.map(() => party))
    .map((party, index) => {
      const {
        ways,
        radius,
        trunk: { anchor },
      } = party;
      const place = new Vector3().copy(anchor);
      ways.terrain.slide(place, offsets[index].x, offsets[index].y, radius);
      return {
        place,
        isFree:
          lengthOf(place.x - anchor.x - offsets[index].x, place.y - anchor.y - offsets[index].y) <
            GREATEST_MISS * pitch && occupancy.claim(place, party.members[0].radius),
      };
    });
  let first = 0;
  return parties.map((party) => {
    const {
      ways,
      radius,
      trunk: { anchor, line },
    } = party;
    const own = places.slice(first, first + party.members.length);
    first += own.length;
    // One whose place is walled off or taken stands beside it or, failing that, as near to the anchor as it can.
    const latticeAt = (vector: Vector3): Lattice => new Lattice(ways.terrain, vector, radius, pitchFor(radius));
    const spare = latticeAt(anchor);
    const found = own.map(({ place, isFree }) =>
      isFree
        ? place
        : (latticeAt(place).findPlace(occupancy, POINTS_BESIDE) ?? spare.findPlace(occupancy, Infinity) ?? place),
    );
    const reach = found.reduce((furthest, place) => Math.max(furthest, place.distanceTo(anchor)), 0);
    // A bend on the way shuffles the ranks.
    if (shape === 'keep' || (line.count <= 2 && party.members[0].wantsRoute)) return { places: found, reach };
    const [entry] = lastStretchOf(line, claimingStretch(reach, radius), pitch);
    const depths = found.map((place) => place.distanceTo(entry));
    return { places: found, reach, gathering: gatheringOf(party, found, depths, reach) };
  });
}

function comesFromAllSides({ members, trunk: { anchor } }: Party): boolean {
  let [sumX, sumY] = [0, 0];
  for (const { from } of members) {
    const [x, y] = directionBetween(anchor, from);
    sumX += x;
    sumY += y;
  }
  return lengthOf(sumX, sumY) < MIN_ONE_SIDEDNESS * members.length;
}

function gatheringOf(
  { members, trunk }: Party,
  places: readonly Vector3[],
  depths: readonly number[],
  reach: number,
): ArrivalPlan {
  return {
    anchor: trunk.anchor.toTuple(),
    reach,
    places: packPlaces(places, depths),
    members: Int32Array.from(members, ({ index }) => index),
  };
}

function directionBetween(from: Vector3, to: Vector3): [number, number] {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  return length > 0 ? [(to.x - from.x) / length, (to.y - from.y) / length] : [1, 0];
}

/** Spots along the last `length` of a line after its last link, in order and `spacing` apart, from the bend before. */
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
