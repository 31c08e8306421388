// Shares out the ground round a target: the nearest hunters get the innermost ring, and keep their order round it.
import { cosine, lengthOf } from '../../core/geometry.js';

export interface Hunter {
  readonly slot: number;
  readonly range: number;
  readonly surrounds: boolean;
  /** From the target to the hunter, and after `findPosts` to where it is to go. */
  offsetX: number;
  offsetY: number;
  distance: number;
  /** It is behind others, and as near as there is room for. */
  mayRest: boolean;
}

/** A post lies this share of the range from the target's edge, so that a push does not take its hunter out of range. */
const RANGE_SHARE = 0.6;
/** Between neighbouring posts, in radii. */
const PITCH = 2.3;
/** A hunter goes round toward its post by at most the angle of this cosine at a time, so that it does not cut through the ring. */
const WIDEST_TURN = 0.6;
/** A post within this many radii is near enough. Those who rest then stay so, though the rings shift a little. */
const RESTING_RADII = 1;

/** A pack is looser than its rings, and those behind the first would press on for ever. */
const SLACK_PITCHES = 1.5;
const SLACK_SHARE = 0.2;

export function findPosts(hunters: Hunter[], radii: Float64Array, targetRadius: number): void {
  hunters.sort((first, second) => first.distance - first.range - (second.distance - second.range));
  for (let first = 0, inner = 0; first < hunters.length; ) {
    const { slot, range } = hunters[first];
    const pitch = PITCH * radii[slot];
    const ownRing = (hunter: Hunter): number => targetRadius + radii[hunter.slot] + RANGE_SHARE * hunter.range;
    const ring = Math.max(ownRing(hunters[first]), inner + pitch);
    const room = Math.max(1, Math.floor((2 * Math.PI * ring) / (pitch || range || 1)));
    // The first ring is each hunter's own, whatever the others' ranges.
    const least = first === 0 ? 0 : ring;
    const members = hunters.slice(first, first + room);
    spreadRound(members, radii, (hunter) => Math.max(least, ownRing(hunter)));
    if (first > 0)
      for (const hunter of members)
        if (hunter.distance <= ring + Math.max(SLACK_PITCHES * pitch, SLACK_SHARE * ring)) hunter.mayRest = true;
    first += room;
    inner = ring;
  }
}

/** Spaces them evenly, turned as a whole so that they have the least way to go. */
function spreadRound(ring: Hunter[], radii: Float64Array, radiusFor: (hunter: Hunter) => number): void {
  ring.sort((first, second) => bearingOf(first) - bearingOf(second));
  const stepX = cosine(Math.min((2 * Math.PI) / ring.length, Math.PI));
  const stepY = Math.sqrt(1 - stepX * stepX);
  let [postX, postY, turnX, turnY] = [1, 0, 0, 0];
  for (const { offsetX, offsetY } of ring) {
    const length = lengthOf(offsetX, offsetY) || 1;
    turnX += (offsetX * postX + offsetY * postY) / length;
    turnY += (offsetY * postX - offsetX * postY) / length;
    [postX, postY] = [postX * stepX - postY * stepY, postY * stepX + postX * stepY];
  }
  const turn = lengthOf(turnX, turnY);
  [postX, postY] = turn > 0 ? [turnX / turn, turnY / turn] : [1, 0];
  for (const hunter of ring) {
    sendToward(hunter, postX, postY, radiusFor(hunter), radii[hunter.slot]);
    [postX, postY] = [postX * stepX - postY * stepY, postY * stepX + postX * stepY];
  }
}

function sendToward(hunter: Hunter, postX: number, postY: number, ring: number, radius: number): void {
  const length = lengthOf(hunter.offsetX, hunter.offsetY);
  const [ownX, ownY] = length > 0 ? [hunter.offsetX / length, hunter.offsetY / length] : [postX, postY];
  let [x, y, reach] = [postX, postY, ring];
  if (ring * lengthOf(postX - ownX, postY - ownY) <= RESTING_RADII * radius) {
    [x, y] = [ownX, ownY];
  } else if (ownX * postX + ownY * postY < WIDEST_TURN) {
    const sine = Math.sqrt(1 - WIDEST_TURN * WIDEST_TURN) * (ownX * postY - ownY * postX < 0 ? -1 : 1);
    [x, y, reach] = [ownX * WIDEST_TURN - ownY * sine, ownY * WIDEST_TURN + ownX * sine, ring + PITCH * radius];
  }
  hunter.offsetX = x * reach;
  hunter.offsetY = y * reach;
}

/** Grows with the angle, from 0 to 4. */
function bearingOf({ offsetX, offsetY }: Hunter): number {
  const share = offsetX / (Math.abs(offsetX) + Math.abs(offsetY) || 1);
  return offsetY >= 0 ? 1 - share : 3 + share;
}
