// All that the crowd does in a reduced update: each is pushed once out of those that it overlaps.
import { HAS_NEIGHBOURS, IS_ASLEEP, IS_MOVER, SLEEP_TIMED_OUT } from '../layout';
import { arena, Body, bodyAt, resultAt, rowAt } from './arena';
import { closeEnd, closeListOf, listNeighbours } from './neighbours';
import {
  add,
  all,
  both,
  divide,
  gather,
  hasBit,
  lengths,
  less,
  multiply,
  smaller,
  subtract,
  sum,
  unless,
} from './vector-math';

/** Of the smaller radius. A lesser overlap is let be, or a crowd would never be still. */
const SLACK: f32 = 0.1;
/** A mover is pushed by at most this share of its travel, so that it always gets on. */
const MAX_FOR_MOVERS: f32 = 0.5;
/** In radii. Many pushes add up, and would throw a body past those on its other side. */
const MAX_FOR_IDLERS: f32 = 1.5;
/** An idler with more pushes than this takes a share of each, or it would swing between its neighbours for ever. */
const WHOLE_PUSHES: f32 = 1.5;
/** In steps. It comes to 1.5 times the speed, which is what the spatial hash allows for. */
const MAX_TRAVEL: f32 = 1.07;
/** Within so many steps of its end a mover is not pushed, so that it lands. */
const LANDING_STEPS: f32 = 1.5;
/** In radii: how far a body is taken to stand from its true position, so that two coincident bodies can separate. */
const JITTER: f32 = 1e-2;
const TINY: f32 = 1e-20;

/** Writes each body's push as its result's move. */
export function pushApart(worker: i32, begin: i32, end: i32): void {
  for (let rank = begin; rank < end; rank++) {
    const body = bodyAt(rank);
    if (body.state & IS_ASLEEP) continue;
    resultAt(rowAt(rank)).flags = 0;
    if (body.state & IS_MOVER && body.remaining < LANDING_STEPS * body.step) continue;
    listNeighbours(body, rank, worker);
    if (closeEnd > closeListOf(worker)) push(body, rank, closeListOf(worker), closeEnd);
  }
}

function push(body: Body, rank: i32, list: usize, end: usize): void {
  const hash = (rank + 1) * 0x61c88647;
  const jitter = (JITTER * body.radius) / <f32>(1 << 15);
  const jitterX = all(<f32>((hash >> 16) | 1) * jitter);
  const jitterY = all(<f32>((hash * hash) >> 16) * jitter);
  const wakes = (body.state & (IS_MOVER | SLEEP_TIMED_OUT)) === 0;
  let pushX = all(0);
  let pushY = all(0);
  let count = 0;
  for (let at = list; at < end; at += 16) {
    const first = changetype<usize>(bodyAt(load<i32>(at)));
    const second = changetype<usize>(bodyAt(load<i32>(at, 4)));
    const third = changetype<usize>(bodyAt(load<i32>(at, 8)));
    const fourth = changetype<usize>(bodyAt(load<i32>(at, 12)));
    const awayX = add(subtract(all(body.x), gather(first, second, third, fourth, offsetof<Body>('x'))), jitterX);
    const awayY = add(subtract(all(body.y), gather(first, second, third, fourth, offsetof<Body>('y'))), jitterY);
    const radius = gather(first, second, third, fourth, offsetof<Body>('radius'));
    const distance = lengths(awayX, awayY);
    const overlap = subtract(add(radius, all(body.radius)), distance);
    const slack = multiply(f32x4.pmin(radius, all(body.radius)), all(SLACK));
    const isOnStorey = both(
      less(gather(first, second, third, fourth, offsetof<Body>('floor')), all(body.top)),
      less(all(body.floor), gather(first, second, third, fourth, offsetof<Body>('top'))),
    );
    const pushes = unless(both(isOnStorey, less(slack, overlap)), i32x4.eq(v128.load(at), i32x4.splat(rank)));
    const inverseMass = gather(first, second, third, fourth, offsetof<Body>('inverseMass'));
    const correction = multiply(add(overlap, slack), all(body.inverseMass));
    const apart = both(
      pushes,
      divide(correction, add(multiply(add(inverseMass, all(body.inverseMass)), distance), all(TINY))),
    );
    pushX = add(pushX, multiply(awayX, apart));
    pushY = add(pushY, multiply(awayY, apart));
    count += popcnt(i32x4.bitmask(pushes));
    if (!wakes) continue;
    const isAsleep = hasBit(gather(first, second, third, fourth, offsetof<Body>('state')), IS_ASLEEP);
    for (
      let lanes = i32x4.bitmask(both(both(pushes, isAsleep), less(all(0), inverseMass)));
      lanes !== 0;
      lanes &= lanes - 1
    )
      store<u8>(arena().wakeRequests + rowAt(load<i32>(at + (ctz(lanes) << 2))), 1);
  }
  const totalX = sum(pushX);
  const totalY = sum(pushY);
  const travel = arena().stepSeconds * sqrt<f32>(body.driveX * body.driveX + body.driveY * body.driveY);
  const cap = body.state & IS_MOVER ? MAX_FOR_MOVERS * travel : MAX_FOR_IDLERS * body.radius;
  const most = smaller(cap, spareOf(body));
  const share = body.state & IS_MOVER ? <f32>1 : smaller(1, WHOLE_PUSHES / <f32>max(count, 1));
  const scale = smaller(share, most / (sqrt<f32>(totalX * totalX + totalY * totalY) + TINY));
  const result = resultAt(rowAt(rank));
  v128.store(changetype<usize>(result), f32x4(totalX * scale, totalY * scale, 0, 0));
  result.waited = body.waited;
  result.flags = select<i32>(HAS_NEIGHBOURS, 0, totalX !== 0 || totalY !== 0);
}

/** What is left of its longest travel. A body keeps some of its last push, and the next must not build on that. */
function spareOf(body: Body): f32 {
  const changeX = body.driveX - body.velocityX;
  const changeY = body.driveY - body.velocityY;
  const made = smaller(1, body.maxVelocityChange / (sqrt<f32>(changeX * changeX + changeY * changeY) + TINY));
  const velocityX = body.velocityX + made * changeX;
  const velocityY = body.velocityY + made * changeY;
  const longest = MAX_TRAVEL * body.step;
  return longest - smaller(longest, arena().stepSeconds * sqrt<f32>(velocityX * velocityX + velocityY * velocityY));
}
