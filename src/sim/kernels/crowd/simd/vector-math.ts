// Arithmetic on four numbers at once.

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

export function dot(firstX: v128, firstY: v128, secondX: v128, secondY: v128): v128 {
  return f32x4.add(f32x4.mul(firstX, secondX), f32x4.mul(firstY, secondY));
}

/** Positive where the second lies to the left of the first, with y up. */
export function cross(firstX: v128, firstY: v128, secondX: v128, secondY: v128): v128 {
  return f32x4.sub(f32x4.mul(firstX, secondY), f32x4.mul(firstY, secondX));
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

/** Reads into each lane the 32-bit entry of an array that the same lane of `indexes` gives. */
export function gather(array: usize, indexes: v128): v128 {
  const at = i32x4.add(i32x4.splat(<i32>array), i32x4.shl(indexes, 2));
  let values = v128.load32_zero(<usize>i32x4.extract_lane(at, 0));
  values = v128.load32_lane(<usize>i32x4.extract_lane(at, 1), values, 1);
  values = v128.load32_lane(<usize>i32x4.extract_lane(at, 2), values, 2);
  return v128.load32_lane(<usize>i32x4.extract_lane(at, 3), values, 3);
}

/** Writes each lane of `values` to the 32-bit entry of an array that the same lane of `indexes` gives. */
export function scatter(array: usize, indexes: v128, values: v128): void {
  v128.store32_lane(array + (i32x4.extract_lane(indexes, 0) << 2), values, 0);
  v128.store32_lane(array + (i32x4.extract_lane(indexes, 1) << 2), values, 1);
  v128.store32_lane(array + (i32x4.extract_lane(indexes, 2) << 2), values, 2);
  v128.store32_lane(array + (i32x4.extract_lane(indexes, 3) << 2), values, 3);
}
