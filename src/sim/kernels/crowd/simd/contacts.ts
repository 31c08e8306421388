// Finds whom a body could touch in this tick, and how much of an overlap it must undo itself.
import { IS_MOVER, IS_SETTLED, SLEEP_TIMED_OUT, WAS_PUSHED } from '../layout';
import { arena, Body, blockAt, bodyAt, MAX_BLOCKS, resultAt, rowAt } from './arena';
import {
  add,
  all,
  bitWhere,
  both,
  choose,
  divide,
  dot,
  gather,
  hasBit,
  least,
  less,
  multiply,
  subtract,
  unless,
} from './vector-math';

const MAX_CONTACTS = 4 * MAX_BLOCKS;
/** An idle body gives way as one of half its mass would. */
const IDLE_YIELD: f32 = 2;
/** Two bodies at rest let an overlap of this much of the smaller radius be, or a crowd would never be still. */
const RESTING_SLACK: f32 = 0.05;
/**
 * Sunk into another by the first share of the smaller radius, a mover begins to undo more of that than its mass asks,
 * and by the second it undoes it all. Otherwise heavy ones would crush a light one between them.
 */
const CRUSH_BEGINS: f32 = 0.1;
const CRUSH_ENDS: f32 = 0.6;
/** Of two fellows, the one behind undoes up to so much more than half of an overlap, whatever their masses. */
const QUEUE_BIAS: f32 = 0.35;
const TINY: f32 = 1e-30;

/** After `listContacts`: whether any of them has settled at the body's goal. */
export let touchesSettled = false;

/** Writes the body's contact blocks, and asks to wake the idle ones that it may push. Returns how many blocks there are. */
export function listContacts(body: Body, rank: i32, list: usize, end: usize, spare: usize): i32 {
  const last = end - list > 4 * MAX_CONTACTS ? keepDeepest(body, list, end, spare) : end;
  const moves = hasBit(i32x4.splat(body.state), IS_MOVER);
  const ownPriority = pushPriorityOf(i32x4.splat(body.state));
  const isStill = (body.state & (IS_MOVER | WAS_PUSHED)) === 0;
  const ownInverseMass = all(body.state & IS_MOVER ? body.inverseMass : IDLE_YIELD * body.inverseMass);
  let waited = all(body.waited);
  let anySettled = all(0);
  let count = 0;
  for (let at = list; at < last; at += 16) {
    const first = changetype<usize>(bodyAt(load<i32>(at)));
    const second = changetype<usize>(bodyAt(load<i32>(at, 4)));
    const third = changetype<usize>(bodyAt(load<i32>(at, 8)));
    const fourth = changetype<usize>(bodyAt(load<i32>(at, 12)));
    const apartX = subtract(gather(first, second, third, fourth, offsetof<Body>('x')), all(body.x));
    const apartY = subtract(gather(first, second, third, fourth, offsetof<Body>('y')), all(body.y));
    const radius = gather(first, second, third, fourth, offsetof<Body>('radius'));
    const touching = add(radius, all(body.radius));
    const gap = subtract(f32x4.sqrt(dot(apartX, apartY, apartX, apartY)), touching);
    const isOnStorey = both(
      less(gather(first, second, third, fourth, offsetof<Body>('floor')), all(body.top)),
      less(all(body.floor), gather(first, second, third, fourth, offsetof<Body>('top'))),
    );
    const steps = add(gather(first, second, third, fourth, offsetof<Body>('step')), all(body.step));
    const isContact = unless(both(isOnStorey, less(gap, steps)), i32x4.eq(v128.load(at), i32x4.splat(rank)));

    // An idle body is solid to the movers of other teams and, while it is still, to those that they push along.
    const state = gather(first, second, third, fourth, offsetof<Body>('state'));
    const itMoves = hasBit(state, IS_MOVER);
    const itsPriority = pushPriorityOf(state);
    const isStranger = i32x4.ne(gather(first, second, third, fourth, offsetof<Body>('team')), i32x4.splat(body.team));
    const inverseMass = gather(first, second, third, fourth, offsetof<Body>('inverseMass'));
    const itsInverseMass = choose(itMoves, inverseMass, multiply(inverseMass, all(IDLE_YIELD)));
    const itsYield = unless(itsInverseMass, both(isStranger, i32x4.lt_s(itsPriority, ownPriority)));
    const ownYield = unless(ownInverseMass, both(isStranger, i32x4.lt_s(ownPriority, itsPriority)));
    const lesserRadius = f32x4.pmin(radius, all(body.radius));
    const slack = unless(multiply(lesserRadius, all(RESTING_SLACK)), v128.or(moves, itMoves));
    let share = divide(ownYield, add(add(ownYield, itsYield), all(TINY)));
    const sharesGoal = i32x4.eq(
      gather(first, second, third, fourth, offsetof<Body>('goalKey')),
      i32x4.splat(body.goalKey),
    );
    const itsPlace = gather(first, second, third, fourth, offsetof<Body>('queuePlace'));
    const queues = less(all(0), f32x4.pmin(f32x4.pmin(itsPlace, all(body.queuePlace)), f32x4.pmin(ownYield, itsYield)));
    const lag = divide(subtract(all(body.queuePlace), itsPlace), touching);
    const bias = f32x4.pmax(all(-QUEUE_BIAS), f32x4.pmin(lag, all(QUEUE_BIAS)));
    share = choose(both(unless(sharesGoal, isStranger), queues), add(all(0.5), bias), share);
    const crush = subtract(multiply(lesserRadius, all(-CRUSH_BEGINS)), gap);
    const isCrushing = both(both(isContact, moves), both(less(all(0), crush), less(all(0), ownYield)));
    if (v128.any_true(isCrushing)) {
      const relief = f32x4.pmin(all(1), divide(crush, multiply(lesserRadius, all(CRUSH_ENDS - CRUSH_BEGINS))));
      share = f32x4.pmax(share, both(isCrushing, relief));
    }

    const block = blockAt(rank, count);
    block.ranks = v128.load(at);
    block.touching = touching;
    block.share = both(isContact, share);
    block.slack = slack;
    count += <i32>v128.any_true(isContact);

    anySettled = v128.or(anySettled, both(both(isContact, sharesGoal), hasBit(state, IS_SETTLED)));
    const itsWait = unless(gather(first, second, third, fourth, offsetof<Body>('waited')), itMoves);
    waited = f32x4.pmin(waited, choose(isContact, itsWait, waited));
    if (body.state & SLEEP_TIMED_OUT) continue;
    const mayPush = both(less(all(0), itsYield), less(gap, isStill ? f32x4.neg(slack) : all(body.step)));
    for (let lanes = i32x4.bitmask(unless(both(isContact, mayPush), itMoves)); lanes !== 0; lanes &= lanes - 1)
      store<u8>(arena().wakeRequests + rowAt(load<i32>(at + (ctz(lanes) << 2))), 1);
  }
  if ((body.state & IS_MOVER) === 0) resultAt(rowAt(rank)).waited = least(waited);
  touchesSettled = v128.any_true(anySettled);
  return count;
}

/** Least for a still body, more for one that was pushed, and most for a mover. */
function pushPriorityOf(states: v128): v128 {
  return v128.or(bitWhere(hasBit(states, IS_MOVER), 2 * WAS_PUSHED), bitWhere(states, WAS_PUSHED));
}

function gapTo(body: Body, rank: i32): f32 {
  const other = bodyAt(rank);
  const apartX = other.x - body.x;
  const apartY = other.y - body.y;
  if (other.floor >= body.top || body.floor >= other.top) return f32.MAX_VALUE;
  return sqrt<f32>(apartX * apartX + apartY * apartY) - other.radius;
}

/** Moves the nearest to the front of the list, by insertion. The earlier wins a tie. Returns where they end. */
function keepDeepest(body: Body, list: usize, end: usize, gaps: usize): usize {
  const kept = list + 4 * MAX_CONTACTS;
  const toGap = gaps - list;
  for (let at = list; at < end; at += 4) {
    const rank = load<i32>(at);
    const gap = gapTo(body, rank);
    if (at >= kept && gap >= load<f32>(kept - 4 + toGap)) continue;
    let hole = min(at, kept - 4);
    for (; hole > list && load<f32>(hole - 4 + toGap) > gap; hole -= 4) {
      store<i32>(hole, load<i32>(hole - 4));
      store<f32>(hole + toGap, load<f32>(hole - 4 + toGap));
    }
    store<i32>(hole, rank);
    store<f32>(hole + toGap, gap);
  }
  return kept;
}
