// How a mover changes what it wants for the bodies ahead of it. "Right" is clockwise, with y up.
import { HAS_NEIGHBOURS, IS_BEHIND_SETTLED, IS_MOVER, IS_PUSHING, IS_SETTLED, MUST_GIVE_WAY } from '../layout';
import { Body, bodyAt, lookOf, looksOf, Result } from './arena';
import {
  add,
  all,
  both,
  choose,
  cross,
  divide,
  dot,
  gather,
  hasBit,
  larger,
  least,
  less,
  multiply,
  shrinking,
  smaller,
  subtract,
  sum,
  unless,
} from './lanes';

// Distances between two bodies are given as multiples of the distance at which they touch.

/** Long enough to sidestep at walking pace. Any longer, and columns swerve for crowds that they will never meet. */
const HORIZON_SECONDS: f32 = 1.5;
const WANTED_MISS: f32 = 1.31;
/** One that passes wider than this is left on the side where it is. The rest are passed on the right, so lanes form. */
const CLEAR_MISS: f32 = 0.875;
const DODGE_GAIN: f32 = 0.65;
/** Keeps the dodge finite at the last moment. */
const REACTION_SECONDS: f32 = 0.25;
const FOLLOWING_DISTANCE: f32 = 1.06;
const FOLLOWING_SECONDS: f32 = 0.17;
/** A queue keeps pressing on with this share of its speed. With none, an arch across a door would stand for ever. */
const LEAST_PACE: f32 = 0.22;
/** It eases off as it sinks into the one ahead, and stops at this share, or a deep crowd would crush its front. */
const CRUSH: f32 = 0.15;
/** The share of its speed with which a mover keeps right of oncoming ones. This alone clears a narrow corridor. */
const VEER: f32 = 0.4;
/** One that is held up steps toward the emptier side, so that a crowd takes a corner abreast and not in single file. */
const SPREAD: f32 = 0.6;
/** Each mover ahead counts by how far to the side it is, 1 at most, and all together for no more than this. */
const MOST_CROWDING: f32 = 2;
const QUEUEING_DISTANCE: f32 = 1.5;
/** Of two who meet head on, the one whose direction has less of this slope gives way. No axis or diagonal ties on it. */
const PRECEDENCE_SLOPE: f32 = 0.618;
const TINY: f32 = 1e-12;

/** Writes the result's swerve, findings and wait. */
export function avoid(body: Body, list: usize, end: usize, result: Result): void {
  const speed = sqrt<f32>(body.wantX * body.wantX + body.wantY * body.wantY) + TINY;
  const forwardX = all(body.wantX / speed);
  const forwardY = all(body.wantY / speed);
  const look = all(lookOf(body.radius, body.step));
  const pushes = hasBit(i32x4.splat(body.state), IS_PUSHING);
  let dodgeX = all(0);
  let dodgeY = all(0);
  let crowdedLeft = all(0);
  let tightest = all(1);
  let pace = all(speed);
  let waited = all(body.waited);
  let anySeen = all(0);
  let anyOncoming = all(0);
  let anySettled = all(0);
  let anyStronger = all(0);

  for (let at = list; at < end; at += 16) {
    const first = changetype<usize>(bodyAt(load<i32>(at)));
    const second = changetype<usize>(bodyAt(load<i32>(at, 4)));
    const third = changetype<usize>(bodyAt(load<i32>(at, 8)));
    const fourth = changetype<usize>(bodyAt(load<i32>(at, 12)));
    const apartX = subtract(gather(first, second, third, fourth, offsetof<Body>('x')), all(body.x));
    const apartY = subtract(gather(first, second, third, fourth, offsetof<Body>('y')), all(body.y));
    const radius = gather(first, second, third, fourth, offsetof<Body>('radius'));
    const lesserLook = f32x4.pmin(look, looksOf(radius, gather(first, second, third, fourth, offsetof<Body>('step'))));
    const touching = add(radius, all(body.radius));
    const distance = f32x4.sqrt(dot(apartX, apartY, apartX, apartY));
    const ahead = dot(apartX, apartY, forwardX, forwardY);
    const isOnStorey = both(
      less(gather(first, second, third, fourth, offsetof<Body>('floor')), all(body.top)),
      less(all(body.floor), gather(first, second, third, fourth, offsetof<Body>('top'))),
    );
    const isSeen = both(
      isOnStorey,
      both(less(all(0), ahead), less(distance, add(touching, add(lesserLook, lesserLook)))),
    );

    const state = gather(first, second, third, fourth, offsetof<Body>('state'));
    const isMover = hasBit(state, IS_MOVER);
    const isFriend = i32x4.eq(gather(first, second, third, fourth, offsetof<Body>('team')), i32x4.splat(body.team));
    const goalKey = gather(first, second, third, fourth, offsetof<Body>('goalKey'));
    const isSettledHere = both(hasBit(state, IS_SETTLED), i32x4.eq(goalKey, i32x4.splat(body.goalKey)));
    const yields = both(isFriend, less(all(0), gather(first, second, third, fourth, offsetof<Body>('lightness'))));
    const isPushed = unless(both(pushes, yields), v128.or(isMover, isSettledHere));
    const isHeeded = both(unless(isSeen, isPushed), less(ahead, add(touching, all(body.remaining))));
    const isRightAhead = both(isSeen, less(distance, multiply(touching, all(QUEUEING_DISTANCE))));
    const itsWait = gather(first, second, third, fourth, offsetof<Body>('waited'));
    waited = f32x4.pmin(waited, choose(both(isRightAhead, isMover), itsWait, waited));
    anySeen = v128.or(anySeen, isSeen);
    anySettled = v128.or(anySettled, both(isRightAhead, isSettledHere));

    // By what the two want rather than by how they move, which in a jam is hardly at all.
    const wantX = gather(first, second, third, fourth, offsetof<Body>('wantX'));
    const wantY = gather(first, second, third, fourth, offsetof<Body>('wantY'));
    const closingX = subtract(all(body.wantX), wantX);
    const closingY = subtract(all(body.wantY), wantY);
    const perClosing = divide(all(1), f32x4.sqrt(add(dot(closingX, closingY, closingX, closingY), all(TINY))));
    const alongX = multiply(closingX, perClosing);
    const alongY = multiply(closingY, perClosing);
    const seconds = multiply(dot(apartX, apartY, alongX, alongY), perClosing);
    const missOnLeft = cross(alongX, alongY, apartX, apartY);
    const wantedMiss = multiply(touching, all(WANTED_MISS));
    const clearMiss = multiply(touching, all(CLEAR_MISS));
    const isSoon = both(less(all(0), seconds), less(seconds, all(HORIZON_SECONDS)));
    const willMeet = both(both(isHeeded, isSoon), less(f32x4.abs(missOnLeft), wantedMiss));
    const goesLeft = less(missOnLeft, f32x4.neg(clearMiss));
    const lacking = subtract(wantedMiss, f32x4.abs(missOnLeft));
    const toRight = both(
      willMeet,
      divide(choose(goesLeft, f32x4.neg(lacking), lacking), add(seconds, all(REACTION_SECONDS))),
    );
    dodgeX = add(dodgeX, multiply(toRight, alongY));
    dodgeY = subtract(dodgeY, multiply(toRight, alongX));

    const velocityX = gather(first, second, third, fourth, offsetof<Body>('velocityX'));
    const velocityY = gather(first, second, third, fourth, offsetof<Body>('velocityY'));
    const toLeft = cross(forwardX, forwardY, apartX, apartY);
    const isInLine = both(isHeeded, less(f32x4.abs(toLeft), clearMiss));
    crowdedLeft = add(crowdedLeft, both(both(isHeeded, isMover), divide(toLeft, distance)));
    const spare = subtract(distance, multiply(touching, all(FOLLOWING_DISTANCE)));
    const following = add(dot(velocityX, velocityY, forwardX, forwardY), multiply(spare, all(1 / FOLLOWING_SECONDS)));
    pace = f32x4.pmin(pace, choose(isInLine, following, pace));

    tightest = f32x4.pmin(tightest, choose(isInLine, divide(distance, touching), tightest));

    const itsSpeed = f32x4.sqrt(dot(wantX, wantY, wantX, wantY));
    const isOncoming = both(isHeeded, less(dot(wantX, wantY, forwardX, forwardY), multiply(itsSpeed, all(-0.5))));
    const ownPrecedence = add(forwardX, multiply(forwardY, all(PRECEDENCE_SLOPE)));
    const goesFirst = less(multiply(ownPrecedence, itsSpeed), add(wantX, multiply(wantY, all(PRECEDENCE_SLOPE))));
    anyOncoming = v128.or(anyOncoming, isOncoming);
    anyStronger = v128.or(anyStronger, both(both(isOncoming, isRightAhead), goesFirst));
  }

  const onward = larger(least(pace) / speed, LEAST_PACE * larger(0, 1 - (1 - least(tightest)) / CRUSH));
  const spread = SPREAD * (1 - onward) * larger(-MOST_CROWDING, smaller(sum(crowdedLeft), MOST_CROWDING));
  const veer = select<f32>(VEER, spread, v128.any_true(anyOncoming));
  const targetX = body.wantX * onward + body.wantY * veer + DODGE_GAIN * sum(dodgeX);
  const targetY = body.wantY * onward - body.wantX * veer + DODGE_GAIN * sum(dodgeY);
  const scale = shrinking(targetX, targetY, speed);
  result.swerveX = targetX * scale - body.wantX;
  result.swerveY = targetY * scale - body.wantY;
  result.waited = least(waited);
  result.findings =
    select<i32>(HAS_NEIGHBOURS, 0, v128.any_true(anySeen)) |
    select<i32>(IS_BEHIND_SETTLED, 0, v128.any_true(anySettled)) |
    select<i32>(MUST_GIVE_WAY, 0, v128.any_true(anyStronger));
}
