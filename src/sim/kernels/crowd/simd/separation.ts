// Pushes bodies apart. A pass reads only what the one before wrote, so the order within it does not matter.
import { CONTACT_PASSES, WALL_COUNT_MASK, WALL_COUNT_SHIFT } from '../layout';
import { arena, firstQuadOf, resultAt, rowAt, Scratch, trialsOf, wallAt } from './arena';
import { transpose } from './lanes';
import { bitWhere, both, choose, less } from './masks';
import { Contact, Quad, Wall } from './records';
import { add, all, divide, dot, lengths, multiply, shrinkings, subtract } from './vector-math';

/** Undoing a whole overlap at once makes a body between two others overshoot. */
const RELAXATION: f32 = 0.9;
/** Bodies at rest also part sideways, or a heap against a wall would become a line along it. */
const SIDEWAYS: f32 = 0.1;
/** As a share of the distance at which they touch. Nearer than this, two bodies have no direction between them. */
const COINCIDENT: f32 = 1e-4;

export function separate(pass: i32, begin: i32, end: i32): void {
  for (let batch = begin; batch < end; batch++)
    separateQuads(pass, firstQuadOf(batch), load<usize>(arena().quadEnds + (batch << 2)));
}

function separateQuads(pass: i32, begin: usize, end: usize): void {
  const trials = trialsOf(pass);
  const nextTrials = trialsOf(pass + 1);
  for (let quadAt = begin; quadAt < end; quadAt += offsetof<Quad>()) {
    const quad = changetype<Quad>(quadAt);
    const contactsEnd = quad.walls;
    if (quad.contacts === contactsEnd) continue;
    let moveX = v128.load(movesOf(quad, pass));
    let moveY = v128.load(movesOf(quad, pass), 16);
    const x = add(quad.x, moveX);
    const y = add(quad.y, moveY);
    let pushX = all(0);
    let pushY = all(0);
    let isPushed = all(0);
    for (let at = quad.contacts; at < contactsEnd; at += offsetof<Contact>()) {
      const contact = changetype<Contact>(at);
      const front = pairAt(trials + (load<i32>(at) << 3), trials + (load<i32>(at, 4) << 3));
      const back = pairAt(trials + (load<i32>(at, 8) << 3), trials + (load<i32>(at, 12) << 3));
      let awayX = subtract(x, v128.shuffle<f64>(front, back, 0, 2));
      let awayY = subtract(y, v128.shuffle<f64>(front, back, 1, 3));
      let distance = lengths(awayX, awayY);
      const touching = contact.touching;
      const share = contact.share;
      const slack = contact.slack;
      const overlap = subtract(touching, distance);
      const pushes = both(less(slack, overlap), less(all(0), share));
      const isCoincident = both(pushes, less(distance, multiply(touching, all(COINCIDENT))));
      if (v128.any_true(isCoincident)) {
        awayX = choose(isCoincident, hashPairs(quad.ranks, contact.ranks, 0x2c1b3c6d), awayX);
        awayY = choose(isCoincident, hashPairs(quad.ranks, contact.ranks, 0x297a2d39), awayY);
        distance = lengths(awayX, awayY);
      }
      // Past the slack they part by more than the overlap, so that they do not creep at its edge.
      const apart = both(pushes, divide(multiply(add(overlap, add(slack, slack)), share), distance));
      const aside = both(less(all(0), slack), multiply(apart, all(SIDEWAYS)));
      pushX = add(pushX, subtract(multiply(awayX, apart), multiply(awayY, aside)));
      pushY = add(pushY, add(multiply(awayY, apart), multiply(awayX, aside)));
      isPushed = v128.or(isPushed, pushes);
    }
    const next = movesOf(quad, pass + 1);
    if (v128.any_true(isPushed)) {
      constrain(quad, add(moveX, multiply(all(RELAXATION), pushX)), add(moveY, multiply(all(RELAXATION), pushY)), next);
      moveX = choose(isPushed, v128.load(next), moveX);
      moveY = choose(isPushed, v128.load(next, 16), moveY);
    }
    if (pass === CONTACT_PASSES - 1) {
      writeMoves(quad, moveX, moveY);
    } else {
      v128.store(next, moveX);
      v128.store(next, moveY, 16);
      writeTrials(nextTrials, quad, add(quad.x, moveX), add(quad.y, moveY));
    }
  }
}

/** Takes in the walls of the quad's bodies, holds their even moves to those, and writes the trials of the first pass. */
export function beginSeparation(scratch: Scratch, quad: Quad): void {
  const lanes = changetype<usize>(scratch.other);
  const counts = bitWhere(i32x4.shr_u(scratch.own.state, WALL_COUNT_SHIFT), WALL_COUNT_MASK);
  let end = quad.walls;
  for (let index = 0; v128.any_true(i32x4.gt_s(counts, i32x4.splat(index))); index++, end += offsetof<Wall>()) {
    const first = wallAt(rowAt(quad.rankIn(0)), index);
    const second = wallAt(rowAt(quad.rankIn(1)), index);
    transpose(lanes, first, second, wallAt(rowAt(quad.rankIn(2)), index), wallAt(rowAt(quad.rankIn(3)), index), 0);
    const isWall = i32x4.gt_s(counts, i32x4.splat(index));
    for (let at: usize = 0; at < offsetof<Wall>(); at += 16) v128.store(end + at, both(isWall, v128.load(lanes + at)));
  }
  quad.end = end;
  constrain(quad, quad.evenMoveX, quad.evenMoveY, movesOf(quad, 0));
  const x = add(quad.x, quad.evenMoveX);
  const y = add(quad.y, quad.evenMoveY);
  writeTrials(trialsOf(0), quad, x, y);
  writeTrials(trialsOf(1), quad, x, y);
}

function movesOf(quad: Quad, pass: i32): usize {
  return changetype<usize>(quad) + offsetof<Quad>('evenMoveX') + ((pass & 1) << 5);
}

/** The two xs, and then the two ys. */
function pairAt(first: usize, second: usize): v128 {
  return v128.shuffle<f32>(v128.load64_zero(first), v128.load64_zero(second), 0, 4, 1, 5);
}

/** Holds moves to the bodies' steps and their walls, and writes them at `to`. */
function constrain(quad: Quad, wantedX: v128, wantedY: v128, to: usize): void {
  const scale = shrinkings(lengths(wantedX, wantedY), quad.step);
  let moveX = multiply(wantedX, scale);
  let moveY = multiply(wantedY, scale);
  for (let at = quad.walls; at < quad.end; at += offsetof<Wall>()) {
    const wall = changetype<Wall>(at);
    const depth = f32x4.pmin(all(0), add(wall.gap, dot(moveX, moveY, wall.normalX, wall.normalY)));
    moveX = subtract(moveX, multiply(depth, wall.normalX));
    moveY = subtract(moveY, multiply(depth, wall.normalY));
  }
  v128.store(to, moveX);
  v128.store(to, moveY, 16);
}

function writeTrials(trials: usize, quad: Quad, x: v128, y: v128): void {
  const front = v128.shuffle<f32>(x, y, 0, 4, 1, 5);
  const back = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
  v128.store64_lane(trials + (quad.rankIn(0) << 3), front, 0);
  v128.store64_lane(trials + (quad.rankIn(1) << 3), front, 1);
  v128.store64_lane(trials + (quad.rankIn(2) << 3), back, 0);
  v128.store64_lane(trials + (quad.rankIn(3) << 3), back, 1);
}

function writeMoves(quad: Quad, moveX: v128, moveY: v128): void {
  const front = v128.shuffle<f32>(moveX, moveY, 0, 4, 1, 5);
  const back = v128.shuffle<f32>(moveX, moveY, 2, 6, 3, 7);
  v128.store64_lane(changetype<usize>(resultAt(rowAt(quad.rankIn(0)))), front, 0);
  v128.store64_lane(changetype<usize>(resultAt(rowAt(quad.rankIn(1)))), front, 1);
  v128.store64_lane(changetype<usize>(resultAt(rowAt(quad.rankIn(2)))), back, 0);
  v128.store64_lane(changetype<usize>(resultAt(rowAt(quad.rankIn(3)))), back, 1);
}

/** An odd number hashed from each pair of ranks. The two of a pair get opposite signs. */
function hashPairs(own: v128, others: v128, salt: i32): v128 {
  let hash = i32x4.add(i32x4.mul(i32x4.min_s(own, others), i32x4.splat(0x61c88647)), i32x4.max_s(own, others));
  hash = i32x4.mul(hash, i32x4.splat(salt));
  hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(salt));
  const value = f32x4.convert_i32x4_s(v128.or(i32x4.shr_s(hash, 16), i32x4.splat(1)));
  return choose(i32x4.lt_s(own, others), value, f32x4.neg(value));
}
