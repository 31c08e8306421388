// Local avoidance: what four movers make of the bodies ahead of them. "Right" is clockwise, with y up.
import {
  HAS_ONCOMING,
  HAS_RIGHT_OF_WAY,
  IS_BEHIND_SETTLED,
  IS_IN_STREAM,
  IS_MOVER,
  IS_PUSHING,
  IS_SETTING_OFF,
  IS_SETTLED,
  IS_STEADY,
  MUST_GIVE_WAY,
  SEES_OTHERS,
  STANDS_FIRM,
  TURNS_SLOWLY,
} from '../layout';
import { arena, requestWakes, Scratch } from './arena';
import {
  closesIn,
  endCruises,
  fellows,
  friendly,
  headsFor,
  loadOthers,
  meeting,
  queueing,
  SECONDS_BETWEEN_AVOIDANCES,
  SECONDS_IN_STREAM,
} from './lanes';
import { BARRING_SIZE, PASSING_DISTANCE, SECONDS_TO_BE_BARRED } from './making-way';
import { bitWhere, both, choose, hasBit, less, unless } from './masks';
import { AHEAD, listNeighbours, longestList, padLists } from './neighbours';
import { chooseSteering } from './steering';
import { add, all, cross, divide, dot, lengths, multiply, scatter, subtract } from './vector-math';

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
export const QUEUEING_DISTANCE: f32 = 1.5;
/** Of two who meet head on, the one whose direction has less of this slope gives way. No axis or diagonal ties on it. */
const PRECEDENCE_SLOPE: f32 = 0.618;
/** One is oncoming if it heads within 60 degrees of straight back along the way. */
const ONCOMING_COSINE: f32 = 0.5;
/** A fellow goes alongside if it means to advance at over this share of the body's speed. A slower one is overtaken. */
const ALONGSIDE_SHARE: f32 = 0.5;
/** In a stream, no velocity in sight differs from the body's own by more than this share of its speed. */
const STREAM_SPREAD: f32 = 0.25;
const TINY: f32 = 1e-12;

/** Writes the steering and the wait of each of the scratch's own bodies. */
export function avoid(scratch: Scratch): void {
  const own = scratch.own;
  const other = scratch.other;
  listNeighbours(scratch, AHEAD);
  const bytes = longestList(scratch);
  padLists(scratch, bytes);
  const speed = add(lengths(own.preferredX, own.preferredY), all(TINY));
  const forwardX = divide(own.preferredX, speed);
  const forwardY = divide(own.preferredY, speed);
  let dodgeX = all(0);
  let dodgeY = all(0);
  let crowdedLeft = all(0);
  let tightest = all(1);
  let pace = speed;
  let waited = own.waited;
  let flags = i32x4.splat(IS_STEADY);
  let followsOutsider = all(0);
  let hasEscort = all(0);
  let converges = all(0);
  let squaredSpread = all(0);

  for (let at = scratch.listOf(0); at < scratch.listOf(0) + bytes; at += 4) {
    loadOthers(own, other, at);
    const apartX = other.apartX;
    const apartY = other.apartY;
    const touching = other.touching;
    const distance = other.distance;
    const ahead = dot(apartX, apartY, forwardX, forwardY);
    const toLeft = cross(forwardX, forwardY, apartX, apartY);
    const isSeen = meeting(less(all(0), ahead), own, other);
    const isRightAhead = both(isSeen, less(distance, multiply(touching, all(QUEUEING_DISTANCE))));
    const isMover = hasBit(other.state, IS_MOVER);
    const isFellow = fellows(own, other);
    const isQueueing = queueing(isFellow, own, other);
    const itLeads = both(isQueueing, less(other.queuePlace, own.queuePlace));
    const isInItsWay = both(itLeads, headsFor(other, f32x4.neg(apartX), f32x4.neg(apartY), distance));
    const itTrails = both(isFellow, less(own.queuePlace, other.queuePlace));
    const clearMiss = multiply(touching, all(CLEAR_MISS));
    const isOnWay = both(isSeen, less(ahead, add(touching, own.remaining)));
    let isFollowed = unless(isOnWay, itTrails);
    let isDodged = unless(isOnWay, both(isQueueing, itTrails));
    let keptSide = clearMiss;
    waited = f32x4.pmin(waited, choose(both(isRightAhead, isMover), other.waited, waited));
    flags = v128.or(flags, bitWhere(isSeen, SEES_OTHERS));
    const meetsSoon = closesIn(other, own.velocityX, own.velocityY, SECONDS_BETWEEN_AVOIDANCES);
    flags = unless(flags, bitWhere(both(isSeen, meetsSoon), IS_STEADY));
    converges = v128.or(converges, both(isSeen, closesIn(other, own.velocityX, own.velocityY, SECONDS_IN_STREAM)));
    const fasterX = subtract(other.velocityX, own.velocityX);
    const fasterY = subtract(other.velocityY, own.velocityY);
    squaredSpread = f32x4.pmax(squaredSpread, both(isSeen, dot(fasterX, fasterY, fasterX, fasterY)));
    hasEscort = v128.or(hasEscort, both(isSeen, less(f32x4.abs(toLeft), touching)));

    const isIdle = unless(isSeen, isMover);
    if (v128.any_true(isIdle)) {
      const barringRadius = both(less(own.waited, all(SECONDS_TO_BE_BARRED)), multiply(own.radius, all(BARRING_SIZE)));
      const isSettled = both(hasBit(other.state, IS_SETTLED), i32x4.eq(other.goalKey, own.goalKey));
      const bars = both(isSettled, less(barringRadius, other.radius));
      const stays = v128.or(bars, hasBit(other.state, STANDS_FIRM));
      const makesWay = both(both(unless(isIdle, stays), less(all(0), other.inverseMass)), friendly(own, other, isIdle));
      const isInPath = both(isOnWay, less(f32x4.abs(toLeft), multiply(touching, all(PASSING_DISTANCE))));
      requestWakes(other, both(makesWay, isInPath));
      flags = v128.or(flags, bitWhere(both(isRightAhead, bars), IS_BEHIND_SETTLED));
      isFollowed = unless(isFollowed, makesWay);
      isDodged = unless(isDodged, both(makesWay, hasBit(own.state, IS_PUSHING)));
      keptSide = choose(isMover, clearMiss, unless(multiply(touching, all(CLEAR_MISS_OF_IDLER)), makesWay));
    }

    const itsAdvance = dot(other.preferredX, other.preferredY, forwardX, forwardY);
    const isTrusted = i32x4.eq(bitWhere(other.state, IS_SETTING_OFF | TURNS_SLOWLY), i32x4.splat(IS_SETTING_OFF));
    const itsPace = choose(isTrusted, itsAdvance, dot(other.velocityX, other.velocityY, forwardX, forwardY));
    const isInLine = both(isFollowed, less(f32x4.abs(toLeft), clearMiss));
    const spare = subtract(distance, multiply(touching, all(FOLLOWING_DISTANCE)));
    followsOutsider = v128.or(followsOutsider, unless(isInLine, isFellow));
    crowdedLeft = add(crowdedLeft, both(both(isDodged, isMover), divide(toLeft, distance)));
    pace = f32x4.pmin(pace, choose(isInLine, add(itsPace, multiply(spare, all(1 / FOLLOWING_SECONDS))), pace));
    tightest = f32x4.pmin(tightest, choose(isInLine, unless(divide(distance, touching), isInItsWay), tightest));

    // Fellows who swerved for each other as their lanes close in would brake the whole group, so they rub shoulders.
    isDodged = unless(isDodged, both(isFellow, less(multiply(speed, all(ALONGSIDE_SHARE)), itsAdvance)));

    // By preferred velocities, since the real ones in a jam are almost zero.
    const closingX = subtract(own.preferredX, other.preferredX);
    const closingY = subtract(own.preferredY, other.preferredY);
    const squaredClosing = dot(closingX, closingY, closingX, closingY);
    const approach = dot(apartX, apartY, closingX, closingY);
    const isSoon = both(less(all(0), approach), less(approach, multiply(squaredClosing, all(HORIZON_SECONDS))));
    // Those who go one way together need none of the rest.
    if (!v128.any_true(both(isDodged, v128.or(isSoon, less(itsAdvance, all(0)))))) continue;

    const perClosing = divide(all(1), f32x4.sqrt(add(squaredClosing, all(TINY))));
    const missOnLeft = multiply(cross(closingX, closingY, apartX, apartY), perClosing);
    const lacking = subtract(multiply(touching, all(WANTED_MISS)), f32x4.abs(missOnLeft));
    const willMeet = both(both(isDodged, isSoon), less(all(0), lacking));
    const goesLeft = less(missOnLeft, f32x4.neg(keptSide));
    // One over the seconds to the meeting and those of the reaction, worked out beside the root and not after it.
    const urgency = divide(squaredClosing, add(approach, multiply(squaredClosing, all(REACTION_SECONDS))));
    const toRight = both(
      willMeet,
      multiply(choose(goesLeft, f32x4.neg(lacking), lacking), multiply(urgency, perClosing)),
    );
    dodgeX = add(dodgeX, multiply(toRight, closingY));
    dodgeY = subtract(dodgeY, multiply(toRight, closingX));

    const itsSpeed = lengths(other.preferredX, other.preferredY);
    const isOncoming = both(isDodged, less(itsAdvance, multiply(itsSpeed, all(-ONCOMING_COSINE))));
    const ownPrecedence = add(forwardX, multiply(forwardY, all(PRECEDENCE_SLOPE)));
    const itsPrecedence = add(other.preferredX, multiply(other.preferredY, all(PRECEDENCE_SLOPE)));
    const goesFirst = v128.or(itLeads, less(multiply(ownPrecedence, itsSpeed), itsPrecedence));
    flags = v128.or(flags, bitWhere(isOncoming, HAS_ONCOMING));
    // In a stream it might not look ahead in time.
    endCruises(other, isOncoming);
    // In a passage that zigzags, two may bar each other's way at a right angle.
    const facesIt = headsFor(other, f32x4.neg(apartX), f32x4.neg(apartY), distance);
    const isInWay = both(isRightAhead, v128.or(isOncoming, both(both(isDodged, isSoon), facesIt)));
    flags = v128.or(flags, both(isInWay, choose(goesFirst, i32x4.splat(MUST_GIVE_WAY), i32x4.splat(HAS_RIGHT_OF_WAY))));
  }

  const isEven = less(squaredSpread, multiply(multiply(speed, speed), all(STREAM_SPREAD * STREAM_SPREAD)));
  flags = v128.or(flags, bitWhere(unless(both(hasEscort, isEven), converges), IS_IN_STREAM));
  const dodgeAhead = divide(dot(dodgeX, dodgeY, forwardX, forwardY), speed);
  const dodgeRight = divide(cross(dodgeX, dodgeY, forwardX, forwardY), speed);
  const radiiPerStep = divide(multiply(speed, all(arena().stepSeconds)), own.radius);
  const steering = chooseSteering(
    divide(pace, speed),
    tightest,
    waited,
    crowdedLeft,
    dodgeAhead,
    dodgeRight,
    flags,
    radiiPerStep,
    unless(less(all(0), own.queuePlace), followsOutsider),
    divide(dot(own.velocityX, own.velocityY, forwardX, forwardY), speed),
  );
  scatter(arena().steerings, own.ranks, steering);
  scatter(arena().waits, own.ranks, waited);
}
