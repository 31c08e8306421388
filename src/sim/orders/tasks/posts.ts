// Shares out the ground round a target: the nearest hunters get the innermost ring, and keep their order round it.
import { clamp, cosine, lengthOf } from '../../../core/geometry.js';

export interface Post {
  /** Of the hunter's body. */
  readonly radius: number;
  /** How far from the target's centre it would stand if it were alone. */
  readonly ownRing: number;
  readonly distance: number;
  /** From the target to the hunter, and after `findPosts` to where it is to go. */
  offsetX: number;
  offsetY: number;
  /** It has a place on its own ring. */
  isInFront: boolean;
  /** In front, it need go no further round. Behind, it is as near as there is room for. */
  isPlaced: boolean;
}

const FULL_TURN = 2 * Math.PI;
/** The least between neighbouring posts, in radii. */
const PITCH = 2.3;
/** Where there is room, neighbours stand this many pitches apart: four who strike close the ring, and archers form an arc. */
const WIDEST_PITCHES = 2;
/** A hunter goes round toward its post by at most this angle at a time, so that it does not cut through the ring. */
const WIDEST_TURN = 0.9;
/** A post within this many radii is near enough. Those who rest then stay so, though the rings shift a little. */
const RESTING_RADII = 1;
/** A pack is looser than its rings, and those behind the first would press on for ever. */
const SLACK_PITCHES = 1.5;
const SLACK_SHARE = 0.2;
/** Further out it is too far round, and hunters stay on the side that they came from. */
const CLOSED_RINGS = 4;
/** A point has no width, and would share its post with all others. */
const MIN_RADIUS = 0.1;
/** Fits a parabola to the arctangent between -1 and 1. */
const ARC_BULGE = 0.273;

export function findPosts(posts: Post[]): void {
  let inner = 0;
  let rings = 0;
  for (const band of bandsOf(posts)) {
    for (let first = 0; first < band.length; ) {
      const least = inner === 0 ? 0 : inner + pitchOf(band[first]);
      const ringOf = (post: Post): number => Math.max(least, post.ownRing, MIN_RADIUS);
      const ring = band.slice(first, endOfRing(band, first, ringOf));
      spreadRound(ring, ringOf);
      for (const post of ring) {
        const reach = ringOf(post);
        post.isInFront = least <= post.ownRing;
        if (!post.isInFront) {
          const slack = Math.max(SLACK_PITCHES * pitchOf(post), SLACK_SHARE * reach);
          post.isPlaced = (post.isPlaced || rings >= CLOSED_RINGS) && post.distance <= reach + slack;
        }
        inner = Math.max(inner, reach);
      }
      first += ring.length;
      rings++;
    }
  }
}

function pitchOf({ radius }: Post): number {
  return PITCH * Math.max(radius, MIN_RADIUS);
}

/** Those whose own rings are too close to pass each other compete for one. The innermost come first, and in each the nearest. */
function bandsOf(posts: Post[]): Post[][] {
  const bands: Post[][] = [];
  let outer = -1;
  for (const post of posts.sort((first, second) => first.ownRing - second.ownRing)) {
    if (post.ownRing > outer) {
      outer = post.ownRing + pitchOf(post);
      bands.push([]);
    }
    bands[bands.length - 1].push(post);
  }
  const behind = (post: Post): number => post.distance - post.ownRing;
  return bands.map((band) => band.sort((first, second) => behind(first) - behind(second)));
}

/** A ring takes one at least. */
function endOfRing(band: readonly Post[], first: number, ringOf: (post: Post) => number): number {
  let end = first;
  for (let angle = 0; end < band.length; end++) {
    angle += pitchOf(band[end]) / ringOf(band[end]);
    if (angle > FULL_TURN) break;
  }
  return Math.max(end, first + 1);
}

/** Parts those who stand too close, so that they have the least way to go in all. */
function spreadRound(ring: readonly Post[], ringOf: (post: Post) => number): void {
  const seats = fromWidestGap(ring);
  const widths = seats.map(({ post }) => pitchOf(post) / ringOf(post));
  const total = widths.reduce((sum, width) => sum + width, 0);
  const stretch = Math.min(FULL_TURN / total, WIDEST_PITCHES);
  // With the widths before each taken out, neighbours are far enough apart exactly when these do not fall.
  let before = 0;
  const starts = seats.map(({ bearing }, index) => {
    before += stretch * widths[index];
    return bearing - before + (stretch * widths[index]) / 2;
  });
  const fitted = risingFit(starts);
  const middle = fitted.reduce((sum, start) => sum + start, 0) / fitted.length;
  // Spread any wider, the last would come round to the first.
  const spare = (FULL_TURN - stretch * total) / 2;
  seats.forEach(({ post }, index) => {
    sendRound(post, clamp(fitted[index], middle - spare, middle + spare) - starts[index], ringOf(post));
  });
}

/** In order round the ring, with bearings that rise. */
function fromWidestGap(ring: readonly Post[]): { post: Post; bearing: number }[] {
  const seats = ring.map((post) => ({ post, bearing: bearingOf(post) }));
  seats.sort((first, second) => first.bearing - second.bearing);
  let first = 0;
  let widest = seats[0].bearing + FULL_TURN - seats[seats.length - 1].bearing;
  for (let index = 1; index < seats.length; index++) {
    const gap = seats[index].bearing - seats[index - 1].bearing;
    if (gap > widest) [first, widest] = [index, gap];
  }
  for (let index = 0; index < first; index++) seats[index].bearing += FULL_TURN;
  return [...seats.slice(first), ...seats.slice(0, first)];
}

/** The nearest values that never fall: each run that does is replaced by its mean. */
function risingFit(values: readonly number[]): number[] {
  const fitted = [...values];
  const runStarts: number[] = [];
  for (let end = 1; end <= values.length; end++) {
    let [start, mean] = [end - 1, values[end - 1]];
    while (start > 0 && fitted[start - 1] > mean) {
      const earlier = runStarts.pop() as number;
      mean = (fitted[start - 1] * (start - earlier) + mean * (end - start)) / (end - earlier);
      start = earlier;
    }
    runStarts.push(start);
    fitted.fill(mean, start, end);
  }
  return fitted;
}

function sendRound(post: Post, wanted: number, ring: number): void {
  const length = lengthOf(post.offsetX, post.offsetY);
  const [ownX, ownY] = length > 0 ? [post.offsetX / length, post.offsetY / length] : [1, 0];
  post.isPlaced = ring * Math.abs(wanted) <= RESTING_RADII * Math.max(post.radius, MIN_RADIUS);
  const along = post.isPlaced ? 1 : cosine(Math.min(Math.abs(wanted), WIDEST_TURN));
  const across = Math.sign(wanted) * Math.sqrt(Math.max(0, 1 - along * along));
  const reach = Math.abs(wanted) > WIDEST_TURN ? ring + pitchOf(post) : ring;
  post.offsetX = (ownX * along - ownY * across) * reach;
  post.offsetY = (ownY * along + ownX * across) * reach;
}

/** The angle from east, to within a hundredth of a radian, by arithmetic that is the same on every machine. */
function bearingOf({ offsetX, offsetY }: Post): number {
  const [east, north] = [Math.abs(offsetX), Math.abs(offsetY)];
  const slope = (north - east) / (north + east || 1);
  const acute = Math.PI / 4 + slope * (Math.PI / 4 + ARC_BULGE * (1 - Math.abs(slope)));
  const upper = offsetX >= 0 ? acute : Math.PI - acute;
  return offsetY >= 0 ? upper : FULL_TURN - upper;
}
