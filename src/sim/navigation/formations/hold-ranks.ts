// A formation on the march keeps its ranks by its members' speeds: those who are ahead of their places slow down for the one
// that is furthest behind. So the inner files mark time while the outer ones wheel, and the head waits beyond a choke.
import { clamp, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { groundSpeedOf, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import type { Style } from '../../state/order-book.js';
import { LENGTH_BEYOND, WAYPOINT_SIZE } from '../../state/routes.js';
import type { NavigationContext } from '../system.js';
import { setPace, tradeLanes } from '../transitions.js';
import { pitchFor } from './blob.js';

/** In pitches. A member may be this far ahead at full speed, which is about what its lane miscounts. */
const SLACK = 0.4;
/** It gives up a lead over about this long. */
const SECONDS_TO_CLOSE_UP = 1;
/** Of the march's speed. Nobody stops, or the head could plug a choke and be found stuck. */
const MIN_PACE = 0.35;
/** At this share of the speed that it is allowed, a member is not held up. */
const FREE_PACE = 0.8;
/** A leg that counts for less than this share of its length is in a choke. */
const CHOKE_SQUEEZE = 0.7;
/** One follows another within this many times the distance at which they touch. The next so many in the column are tried. */
const FOLLOWING_DISTANCE = 6;
const FOLLOWERS_TRIED = 16;
/** Of the column. A gap further back is behind the main body, which does not run away from itself. */
const HEAD_SHARE = 1 / 3;
/** A pace goes in steps of this share, so that it seldom changes. */
const PACE_STEP = 1 / 16;
/** In pitches behind the middle one, beyond the formation's own size. Nobody waits for such a straggler. */
const STRAGGLING = 12;
/** Without `march`, members whose speeds differ by more than this ratio each keep their own. */
const MAX_SPEED_RATIO = 1.1;

/** Two whose places are less than so many radii apart from side to side are of one file. */
const FILE_RADII = 2;
/** Two who are further apart than so many radii might not see each other's waypoints. */
const MAX_TRADE_RADII = 10;

const pose = new Pose();
const waypoint = new Vector3();

/** `slots` are the members of one move in formation. */
export function holdRanks(world: NavigationContext, slots: readonly number[], { formation, marchSpeed }: Style): void {
  const { columns, routes } = world.agents;
  const { speed, isOnLane, routeState, placeAhead, placeLeft, radius, formationRadius } = columns;
  const isInRanks = (slot: number): boolean =>
    isOnLane[slot] === 1 && routes.has(slot) && routeState[slot] !== ROUTE.interim;
  const ranked = slots.filter(isInRanks);
  const slowest = ranked.reduce((least, slot) => Math.min(least, speed[slot] || Infinity), Infinity);
  // One too large to march in formation has no places until it arrives.
  const hasPlaces = ranked.some((slot) => placeAhead[slot] !== 0 || placeLeft[slot] !== 0);
  const isHeld = hasPlaces && (marchSpeed > 0 || ranked.every((slot) => speed[slot] <= MAX_SPEED_RATIO * slowest));
  for (const slot of slots) if (!isHeld || !isInRanks(slot)) setPace(world, slot, marchSpeed);
  if (!isHeld || slowest === Infinity) return;

  if (formation !== 'keep') mendFiles(world, ranked);
  const remainings = ranked.map((slot) => remainingFromPoseOf(world, slot));
  const sorted = Float64Array.from(remainings).sort();
  const pitch = pitchFor(ranked.reduce((least, slot) => Math.min(least, radius[slot]), Infinity));
  const straggling = sorted[sorted.length >> 1] + 2 * formationRadius[ranked[0]] + STRAGGLING * pitch;
  const full = Math.min(marchSpeed || Infinity, slowest);
  // To wait for one that is held up by its own fellows would only hold it up for longer.
  const last = remainings.reduce(
    (most, remaining, index) =>
      remaining <= straggling && isFree(world, ranked[index], full) ? Math.max(most, remaining) : most,
    sorted[0],
  );
  const runaways = findRunaways(world, ranked, remainings);
  for (const [index, slot] of ranked.entries()) {
    const lead = last - remainings[index] - SLACK * pitch;
    const share = clamp(1 - PACE_STEP * Math.round(lead / (full * SECONDS_TO_CLOSE_UP * PACE_STEP)), MIN_PACE, 1);
    const mayWait = share < 1 && (!isInChoke(world, slot) || runaways.has(slot));
    setPace(world, slot, mayWait ? share * full : marchSpeed);
  }
}

/** The members at the head that have left a gap between them and the main body. To slow them holds up nobody. */
function findRunaways(world: NavigationContext, ranked: readonly number[], remainings: readonly number[]): Set<number> {
  const { placeAhead, radius } = world.agents.columns;
  const headFirst = ranked
    .map((slot, index) => ({
      slot,
      behind: remainings[index] - placeAhead[slot],
      at: currentPosition(world, slot, new Vector3()),
    }))
    .sort((first, second) => first.behind - second.behind);
  const isFollowed = (index: number): boolean => {
    const { slot, at } = headFirst[index];
    return headFirst
      .slice(index + 1, index + 1 + FOLLOWERS_TRIED)
      .some((next) => next.at.distanceTo(at) < FOLLOWING_DISTANCE * (radius[slot] + radius[next.slot]));
  };
  let count = Math.floor(HEAD_SHARE * ranked.length);
  while (count > 0 && isFollowed(count - 1)) count--;
  return new Set(headFirst.slice(0, count).map(({ slot }) => slot));
}

/** A choke shuffles a file. Its members then take the places in the order that they have, and need not pass each other. */
function mendFiles(world: NavigationContext, ranked: readonly number[]): void {
  const { placeAhead, placeLeft, radius, layer, updateMode, isOffLane, isRouteCut } = world.agents.columns;
  const members = ranked
    .filter((slot) => updateMode[slot] !== UPDATE_MODE.onRails && isOffLane[slot] + isRouteCut[slot] === 0)
    .map((slot) => ({ slot, left: placeLeft[slot], behind: remainingFromPoseOf(world, slot) - placeAhead[slot] }))
    .sort((first, second) => first.left - second.left);
  for (const [index, { slot, left, behind }] of members.entries()) {
    for (let at = index + 1; at < members.length && members[at].left - left < FILE_RADII * radius[slot]; at++) {
      const { slot: other, behind: itsBehind } = members[at];
      const gap = (behind - itsBehind) * Math.sign(placeAhead[slot] - placeAhead[other]);
      const isAlike = radius[slot] === radius[other] && layer[slot] === layer[other];
      if (isAlike && gap > radius[slot] && gap < MAX_TRADE_RADII * radius[slot]) tradeLanes(world, slot, other);
    }
  }
}

/** A lane counts a choke for less than its length. To slow down there would hold up any who are close behind. */
function isInChoke({ agents: { routes } }: NavigationContext, slot: number): boolean {
  const { points } = routes;
  const [at, after] = [routes.next[slot], routes.next[slot] + WAYPOINT_SIZE];
  if (after === routes.end[slot]) return false;
  const leg = lengthOf(points[after] - points[at], points[after + 1] - points[at + 1]);
  return points[at + LENGTH_BEYOND] - points[after + LENGTH_BEYOND] < CHOKE_SQUEEZE * leg;
}

function isFree({ agents: { columns } }: NavigationContext, slot: number, full: number): boolean {
  const { marchSpeed, isCrowded } = columns;
  const pace = groundSpeedOf(columns, slot);
  return isCrowded[slot] === 0 || pace >= FREE_PACE * (marchSpeed[slot] || full);
}

function remainingFromPoseOf(world: NavigationContext, slot: number): number {
  const { columns, routes } = world.agents;
  const { at, next } = poseOf(world, slot, pose);
  const ahead = columns.updateMode[slot] === UPDATE_MODE.onRails ? next : routes.next[slot];
  return at.distanceTo(waypoint.read(routes.points, ahead)) + routes.points[ahead + LENGTH_BEYOND];
}
