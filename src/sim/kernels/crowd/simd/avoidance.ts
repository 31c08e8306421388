// Local avoidance: what a mover makes of the bodies ahead of it. "Right" is clockwise, with y up.
import {
  HAS_NEIGHBOURS,
  HAS_ONCOMING,
  HAS_RIGHT_OF_WAY,
  IS_BEHIND_SETTLED,
  IS_MOVER,
  IS_PUSHING,
  IS_SETTLED,
  MUST_GIVE_WAY,
} from '../layout';
import { Avoidance, Body, bodyAt, lookaheadOf, lookaheadsOf } from './arena';
import {
  add,
  all,
  anyBits,
  bitWhere,
  both,
  choose,
  cross,
  divide,
  dot,
  gather,
  hasBit,
  least,
  less,
  multiply,
  subtract,
  sum,
  unless,
} from './vector-math';

// Distances between two bodies are given as multiples of the distance at which they touch.

/** Long enough to sidestep at walking pace. Any longer, and columns swerve for crowds that they will never meet. */
const HORIZON_SECONDS: f32 = 1.5;
const WANTED_MISS: f32 = 1.31;
/** One that passes wider than this is left on the side where it is. The rest are passed on the right, so lanes form. */
const CLEAR_MISS: f32 = 0.875;
/** An idle one forms no lane, and a swerve to the right of one in a row would lead into the next. */
const CLEAR_MISS_OF_IDLER: f32 = 0.5;
/** Keeps the dodge finite at the last moment. */
const REACTION_SECONDS: f32 = 0.25;
const FOLLOWING_DISTANCE: f32 = 1.06;
const FOLLOWING_SECONDS: f32 = 0.17;
const QUEUEING_DISTANCE: f32 = 1.5;
/** Of two who meet head on, the one whose direction has less of this slope gives way. No axis or diagonal ties on it. */
const PRECEDENCE_SLOPE: f32 = 0.618;
/** One that has settled ends a mover's way only if it has this share of the mover's radius. Smaller ones are pushed. */
const BARRING_SIZE: f32 = 0.75;
/** Where pushing has done no good for this long, the smallest bar the way too. */
const SECONDS_TO_BE_BARRED: f32 = 2;
/** One is oncoming if it heads within 60 degrees of straight back along the way. */
const ONCOMING_COSINE: f32 = 0.5;
/** One faces a body if it heads for it within the angle of this cosine. */
const FACING_COSINE: f32 = 0.4;
const TINY: f32 = 1e-12;

export function avoid(body: Body, list: usize, end: usize, found: Avoidance): void {
  const speed = sqrt<f32>(body.preferredX * body.preferredX + body.preferredY * body.preferredY) + TINY;
  const forwardX = all(body.preferredX / speed);
  const forwardY = all(body.preferredY / speed);
  const lookahead = all(lookaheadOf(body.radius, body.step));
  const pushes = hasBit(i32x4.splat(body.state), IS_PUSHING);
  const barringRadius = all(body.waited < SECONDS_TO_BE_BARRED ? BARRING_SIZE * body.radius : 0);
  let dodgeX = all(0);
  let dodgeY = all(0);
  let crowdedLeft = all(0);
  let tightest = all(1);
  let pace = all(speed);
  let waited = all(body.waited);
  let flags = all(0);

  for (let at = list; at < end; at += 16) {
    const first = changetype<usize>(bodyAt(load<i32>(at)));
    const second = changetype<usize>(bodyAt(load<i32>(at, 4)));
    const third = changetype<usize>(bodyAt(load<i32>(at, 8)));
    const fourth = changetype<usize>(bodyAt(load<i32>(at, 12)));
    const apartX = subtract(gather(first, second, third, fourth, offsetof<Body>('x')), all(body.x));
    const apartY = subtract(gather(first, second, third, fourth, offsetof<Body>('y')), all(body.y));
    const radius = gather(first, second, third, fourth, offsetof<Body>('radius'));
    const lesserLookahead = f32x4.pmin(
      lookahead,
      lookaheadsOf(radius, gather(first, second, third, fourth, offsetof<Body>('step'))),
    );
    const touching = add(radius, all(body.radius));
    const distance = f32x4.sqrt(dot(apartX, apartY, apartX, apartY));
    const ahead = dot(apartX, apartY, forwardX, forwardY);
    const isOnStorey = both(
      less(gather(first, second, third, fourth, offsetof<Body>('floor')), all(body.top)),
      less(all(body.floor), gather(first, second, third, fourth, offsetof<Body>('top'))),
    );
    const isSeen = both(
      isOnStorey,
      both(less(all(0), ahead), less(distance, add(touching, add(lesserLookahead, lesserLookahead)))),
    );

    const state = gather(first, second, third, fourth, offsetof<Body>('state'));
    const isMover = hasBit(state, IS_MOVER);
    const isFriend = i32x4.eq(gather(first, second, third, fourth, offsetof<Body>('team')), i32x4.splat(body.team));
    const goalKey = gather(first, second, third, fourth, offsetof<Body>('goalKey'));
    const sharesGoal = i32x4.eq(goalKey, i32x4.splat(body.goalKey));
    const isSettledHere = both(both(hasBit(state, IS_SETTLED), sharesGoal), less(barringRadius, radius));
    const yields = both(isFriend, less(all(0), gather(first, second, third, fourth, offsetof<Body>('inverseMass'))));
    const isPushed = unless(both(pushes, yields), v128.or(isMover, isSettledHere));
    const itsPlace = gather(first, second, third, fourth, offsetof<Body>('queuePlace'));
    const isFellow = both(both(isFriend, sharesGoal), less(all(0), f32x4.pmin(itsPlace, all(body.queuePlace))));
    const itLeads = both(isFellow, less(itsPlace, all(body.queuePlace)));
    const itTrails = both(isFellow, less(all(body.queuePlace), itsPlace));
    const isHeeded = both(unless(isSeen, v128.or(isPushed, itTrails)), less(ahead, add(touching, all(body.remaining))));
    const isRightAhead = both(isSeen, less(distance, multiply(touching, all(QUEUEING_DISTANCE))));
    const itsWait = gather(first, second, third, fourth, offsetof<Body>('waited'));
    waited = f32x4.pmin(waited, choose(both(isRightAhead, isMover), itsWait, waited));
    flags = v128.or(flags, bitWhere(isSeen, HAS_NEIGHBOURS));
    flags = v128.or(flags, bitWhere(both(isRightAhead, isSettledHere), IS_BEHIND_SETTLED));

    const velocityX = gather(first, second, third, fourth, offsetof<Body>('velocityX'));
    const velocityY = gather(first, second, third, fourth, offsetof<Body>('velocityY'));
    const toLeft = cross(forwardX, forwardY, apartX, apartY);
    const clearMiss = multiply(touching, all(CLEAR_MISS));
    const isInLine = both(isHeeded, less(f32x4.abs(toLeft), clearMiss));
    const spare = subtract(distance, multiply(touching, all(FOLLOWING_DISTANCE)));
    const following = add(dot(velocityX, velocityY, forwardX, forwardY), multiply(spare, all(1 / FOLLOWING_SECONDS)));
    crowdedLeft = add(crowdedLeft, both(both(isHeeded, isMover), divide(toLeft, distance)));
    pace = f32x4.pmin(pace, choose(isInLine, following, pace));
    tightest = f32x4.pmin(tightest, choose(isInLine, unless(divide(distance, touching), itLeads), tightest));

    // By preferred velocities, since the real ones in a jam are almost zero.
    const preferredX = gather(first, second, third, fourth, offsetof<Body>('preferredX'));
    const preferredY = gather(first, second, third, fourth, offsetof<Body>('preferredY'));
    const closingX = subtract(all(body.preferredX), preferredX);
    const closingY = subtract(all(body.preferredY), preferredY);
    const squaredClosing = dot(closingX, closingY, closingX, closingY);
    const approach = dot(apartX, apartY, closingX, closingY);
    const isSoon = both(less(all(0), approach), less(approach, multiply(squaredClosing, all(HORIZON_SECONDS))));
    const itsAdvance = dot(preferredX, preferredY, forwardX, forwardY);
    // Those who go one way together need none of the rest.
    if (!v128.any_true(both(isHeeded, v128.or(isSoon, less(itsAdvance, all(0)))))) continue;

    const perClosing = divide(all(1), f32x4.sqrt(add(squaredClosing, all(TINY))));
    const missOnLeft = multiply(cross(closingX, closingY, apartX, apartY), perClosing);
    const lacking = subtract(multiply(touching, all(WANTED_MISS)), f32x4.abs(missOnLeft));
    const willMeet = both(both(isHeeded, isSoon), less(all(0), lacking));
    const goesLeft = less(
      missOnLeft,
      f32x4.neg(choose(isMover, clearMiss, multiply(touching, all(CLEAR_MISS_OF_IDLER)))),
    );
    // One over the seconds to the meeting and those of the reaction, worked out beside the root and not after it.
    const urgency = divide(squaredClosing, add(approach, multiply(squaredClosing, all(REACTION_SECONDS))));
    const toRight = both(
      willMeet,
      multiply(choose(goesLeft, f32x4.neg(lacking), lacking), multiply(urgency, perClosing)),
    );
    dodgeX = add(dodgeX, multiply(toRight, closingY));
    dodgeY = subtract(dodgeY, multiply(toRight, closingX));

    const itsSpeed = f32x4.sqrt(dot(preferredX, preferredY, preferredX, preferredY));
    const isOncoming = both(isHeeded, less(itsAdvance, multiply(itsSpeed, all(-ONCOMING_COSINE))));
    const ownPrecedence = add(forwardX, multiply(forwardY, all(PRECEDENCE_SLOPE)));
    const goesFirst = less(
      multiply(ownPrecedence, itsSpeed),
      add(preferredX, multiply(preferredY, all(PRECEDENCE_SLOPE))),
    );
    flags = v128.or(flags, bitWhere(isOncoming, HAS_ONCOMING));
    // In a passage that zigzags, two may bar each other's way at a right angle.
    const facesIt = less(
      dot(preferredX, preferredY, apartX, apartY),
      multiply(multiply(itsSpeed, distance), all(-FACING_COSINE)),
    );
    const isInWay = both(isRightAhead, v128.or(isOncoming, both(both(isHeeded, isSoon), facesIt)));
    flags = v128.or(
      flags,
      both(isInWay, choose(v128.or(goesFirst, itLeads), i32x4.splat(MUST_GIVE_WAY), i32x4.splat(HAS_RIGHT_OF_WAY))),
    );
  }

  found.dodgeX = sum(dodgeX);
  found.dodgeY = sum(dodgeY);
  found.crowdedLeft = sum(crowdedLeft);
  found.pace = least(pace);
  found.tightest = least(tightest);
  found.waited = least(waited);
  found.flags = anyBits(flags);
}
