// Arithmetic on four numbers at once. A comparison gives a mask: all bits set in the lanes where it holds.

export function all(value: f32): v128 {
  return f32x4.splat(value);
}

export function add(first: v128, second: v128): v128 {
  return f32x4.add(first, second);
}

export function subtract(first: v128, second: v128): v128 {
  return f32x4.sub(first, second);
}

export function multiply(first: v128, second: v128): v128 {
  return f32x4.mul(first, second);
}

export function divide(first: v128, second: v128): v128 {
  return f32x4.div(first, second);
}

export function less(first: v128, second: v128): v128 {
  return f32x4.lt(first, second);
}

export function both(first: v128, second: v128): v128 {
  return v128.and(first, second);
}

export function unless(value: v128, mask: v128): v128 {
  return v128.andnot(value, mask);
}

export function choose(mask: v128, where: v128, otherwise: v128): v128 {
  return v128.bitselect(where, otherwise, mask);
}

export function hasBit(words: v128, bit: i32): v128 {
  return i32x4.eq(v128.and(words, i32x4.splat(bit)), i32x4.splat(bit));
}

export function bitWhere(mask: v128, bit: i32): v128 {
  return v128.and(mask, i32x4.splat(bit));
}

/** The bits that are set in any lane. */
export function anyBits(lanes: v128): i32 {
  const pairs = v128.or(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) | i32x4.extract_lane(pairs, 1);
}

export function dot(firstX: v128, firstY: v128, secondX: v128, secondY: v128): v128 {
  return f32x4.add(f32x4.mul(firstX, secondX), f32x4.mul(firstY, secondY));
}

/** Positive where the second lies to the left of the first, with y up. */
export function cross(firstX: v128, firstY: v128, secondX: v128, secondY: v128): v128 {
  return f32x4.sub(f32x4.mul(firstX, secondY), f32x4.mul(firstY, secondX));
}

export function sum(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function least(lanes: v128): f32 {
  const pairs = f32x4.pmin(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)), 0);
}

/** The built-in `min` and `max` spend several instructions on NaN and -0, which never occur here. */
export function smaller(first: f32, second: f32): f32 {
  return f32x4.extract_lane(f32x4.pmin(f32x4.splat(first), f32x4.splat(second)), 0);
}

export function larger(first: f32, second: f32): f32 {
  return f32x4.extract_lane(f32x4.pmax(f32x4.splat(first), f32x4.splat(second)), 0);
}

export function lengths(x: v128, y: v128): v128 {
  return f32x4.sqrt(dot(x, y, x, y));
}

/** What vectors of these lengths must be multiplied by to be no longer than their limits. */
export function shrinkings(length: v128, limit: v128): v128 {
  return f32x4.pmin(all(1), divide(limit, add(length, all(1e-20))));
}

/** The 32-bit field at `offset` in each of four rows. Fields of one vector share their loads and shuffles once inlined. */
export function gather(first: usize, second: usize, third: usize, fourth: usize, offset: usize): v128 {
  const at = offset & ~15;
  const front = interleave(v128.load(first + at), v128.load(second + at), offset);
  const back = interleave(v128.load(third + at), v128.load(fourth + at), offset);
  return offset & 4 ? v128.shuffle<f64>(front, back, 1, 3) : v128.shuffle<f64>(front, back, 0, 2);
}

function interleave(first: v128, second: v128, offset: usize): v128 {
  return offset & 8 ? v128.shuffle<f32>(first, second, 2, 6, 3, 7) : v128.shuffle<f32>(first, second, 0, 4, 1, 5);
}
