// A comparison of four numbers at once gives a mask: all bits set in the lanes where it holds.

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
