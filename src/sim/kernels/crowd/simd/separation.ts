// Pushes bodies apart. A pass reads only what the one before wrote, so the order within it does not matter.
import { CONTACT_PASSES } from '../layout';
import { blockAt, ContactBody, contactBodyAt, resultAt, trialsOf, wallAt } from './arena';
import {
  add,
  all,
  both,
  choose,
  divide,
  dot,
  gather,
  larger,
  lengths,
  less,
  multiply,
  subtract,
  sum,
} from './vector-math';

/** Undoing a whole overlap at once makes a body between two others overshoot. */
const RELAXATION: f32 = 0.9;
/** Bodies at rest also part sideways, or a heap against a wall would become a line along it. */
const SIDEWAYS: f32 = 0.1;
/** As a share of the distance at which they touch. Nearer than this, two bodies have no direction between them. */
const COINCIDENT: f32 = 1e-4;

export function separate(pass: i32, begin: i32, end: i32): void {
  const trials = trialsOf(pass);
  for (let rank = begin; rank < end; rank++) {
    const contactBody = contactBodyAt(rank);
    if (contactBody.blockCount === 0) continue;
    const own = trials + (rank << 4);
    let pushX = all(0);
    let pushY = all(0);
    let isPushed = false;
    for (let index = 0; index < contactBody.blockCount; index++) {
      const block = blockAt(rank, index);
      const first = trials + (load<i32>(changetype<usize>(block)) << 4);
      const second = trials + (load<i32>(changetype<usize>(block), 4) << 4);
      const third = trials + (load<i32>(changetype<usize>(block), 8) << 4);
      const fourth = trials + (load<i32>(changetype<usize>(block), 12) << 4);
      let awayX = subtract(v128.load32_splat(own), gather(first, second, third, fourth, 0));
      let awayY = subtract(v128.load32_splat(own, 4), gather(first, second, third, fourth, 4));
      const squared = dot(awayX, awayY, awayX, awayY);
      if (!v128.any_true(both(less(squared, multiply(block.touching, block.touching)), less(all(0), block.share))))
        continue;
      isPushed = true;
      let distance = f32x4.sqrt(squared);
      const overlap = subtract(block.touching, distance);
      const pushes = both(less(block.slack, overlap), less(all(0), block.share));
      const isCoincident = both(pushes, less(distance, multiply(block.touching, all(COINCIDENT))));
      if (v128.any_true(isCoincident)) {
        awayX = choose(isCoincident, scatter(rank, block.ranks, 0x2c1b3c6d), awayX);
        awayY = choose(isCoincident, scatter(rank, block.ranks, 0x297a2d39), awayY);
        distance = lengths(awayX, awayY);
      }
      // Past the slack they part by more than the overlap, so that they do not creep at its edge.
      const correction = multiply(add(overlap, add(block.slack, block.slack)), block.share);
      const apart = both(pushes, divide(correction, distance));
      const aside = both(less(all(0), block.slack), multiply(apart, all(SIDEWAYS)));
      pushX = add(pushX, subtract(multiply(awayX, apart), multiply(awayY, aside)));
      pushY = add(pushY, add(multiply(awayY, apart), multiply(awayX, aside)));
    }
    const trial = isPushed
      ? tryMove(contactBody, load<f32>(own, 8) + RELAXATION * sum(pushX), load<f32>(own, 12) + RELAXATION * sum(pushY))
      : v128.load(own);
    v128.store(trialsOf(pass + 1) + (rank << 4), trial);
    if (pass === CONTACT_PASSES - 1) v128.store64_lane(changetype<usize>(resultAt(contactBody.row)), trial, 1);
  }
}

/** A trial: where a move leads once it is held to the body's step and its walls, and that move. */
export function tryMove(contactBody: ContactBody, wantedX: f32, wantedY: f32): v128 {
  let moveX = wantedX;
  let moveY = wantedY;
  if (moveX * moveX + moveY * moveY > contactBody.step * contactBody.step) {
    const scale = contactBody.step / sqrt<f32>(moveX * moveX + moveY * moveY);
    moveX *= scale;
    moveY *= scale;
  }
  for (let index = 0; index < contactBody.wallCount; index++) {
    const wall = wallAt(contactBody.row, index);
    const depth = larger(0, -wall.gap - moveX * wall.normalX - moveY * wall.normalY);
    moveX += depth * wall.normalX;
    moveY += depth * wall.normalY;
  }
  return f32x4(contactBody.x + moveX, contactBody.y + moveY, moveX, moveY);
}

/** An odd number hashed from each pair of ranks. The two of a pair get opposite signs. */
function scatter(rank: i32, others: v128, salt: i32): v128 {
  const own = i32x4.splat(rank);
  let hash = i32x4.add(i32x4.mul(i32x4.min_s(own, others), i32x4.splat(0x61c88647)), i32x4.max_s(own, others));
  hash = i32x4.mul(hash, i32x4.splat(salt));
  hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(salt));
  const value = f32x4.convert_i32x4_s(v128.or(i32x4.shr_s(hash, 16), i32x4.splat(1)));
  return choose(i32x4.lt_s(own, others), value, f32x4.neg(value));
}
