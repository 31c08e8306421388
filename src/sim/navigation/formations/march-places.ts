// Where each member of a formation goes on the march.
import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { LeaderPath, Member, PathGroup } from '../requests/path-groups.js';
import { directionBetween, formationOffsets, formationPitchFor, turned } from './formation-shapes.js';

/** A shape to keep that reaches more than so many times the range of its path group is a scattering, and has no ranks to hold. */
const MAX_KEPT_RANGES = 2;

/** Each member's offset from its formation's centre: x ahead and y to the left, or for 'keep' in the map's own directions. */
export function placesOnTheMarch(
  marches: readonly (readonly PathGroup[])[],
  { formation, spacing }: Style,
): Map<Member, Vector3> {
  const places = new Map<Member, Vector3>();
  if (formation === undefined) return places;
  for (const marchers of marches) {
    const members = marchers.flatMap((pathGroup) => pathGroup.members);
    if (!members.every(({ wantsRoute }) => wantsRoute)) continue;
    const [aheadX, aheadY] = formation === 'keep' ? [1, 0] : firstDirectionOf(marchers[0].leaderPath);
    const starts = turned(
      members.map(({ from }) => from),
      aheadX,
      -aheadY,
    );
    const pitches = members.map(({ radius }) => formationPitchFor(radius, spacing));
    const offsets = formationOffsets(formation, starts, pitches, 1, 0);
    const range = marchers.reduce((sum, { leaderPath }) => sum + leaderPath.range, 0);
    if (formation === 'keep' && offsets.some(({ x, y }) => lengthOf(x, y) > MAX_KEPT_RANGES * range)) continue;
    for (const [index, member] of members.entries()) places.set(member, offsets[index]);
  }
  return places;
}

/** The unit vector to the first bend that lies outside the group. */
function firstDirectionOf({ line, leader, range }: LeaderPath): [number, number] {
  const bend = new Vector3().copy(leader);
  for (let index = 1; index < line.count && bend.distanceTo(leader) < range / 2; index++) line.read(index, bend);
  return directionBetween(leader, bend);
}
