// Reads cells out as costs and headings, four at once.
import { HEADING_LENGTH, INFINITE } from '../eikonal-layout';
import { addressOf, CELL_BYTES, rowBytes } from './cells';

/** Added to a small float, it leaves the nearest integer in the low bits. */
const ROUNDER: f32 = 12_582_912;

/** Writes a float and a heading for each of `count` cells of a row, and for up to three more. */
export function readRun(cell: i32, count: i32, scale: f32, costs: usize, headings: usize): void {
  const row = rowBytes;
  const first = addressOf(cell);
  for (let at = first; at < first + <usize>count * CELL_BYTES; at += 16, costs += 16, headings += 8) {
    const values = valuesAt(at);
    const hasValue = i32x4.lt_s(values, i32x4.splat(INFINITE));
    v128.store(costs, f32x4.mul(values, f32x4.splat(scale)));
    if (v128.any_true(hasValue)) {
      const downhill = v128.and(headingsDownhill(at, row, values), hasValue);
      v128.store64_lane(headings, i16x8.narrow_i32x4_u(downhill, downhill), 0);
    } else {
      store<u64>(headings, 0);
    }
  }
}

/**
 * Every cell that a heading leans toward is lower, so it never leads into a wall or round in a loop. On a ridge it
 * takes east before west, south before north, and x before y. Floats that are not negative compare as integers do.
 */
function headingsDownhill(at: usize, row: usize, values: v128): v128 {
  const west = valuesAt(at - 4);
  const east = valuesAt(at + 4);
  const north = valuesAt(at - row);
  const south = valuesAt(at + row);
  const isWest = i32x4.lt_s(west, east);
  const isNorth = i32x4.lt_s(north, south);
  const dropX = f32x4.sub(values, i32x4.min_s(i32x4.min_s(west, east), values));
  const dropY = f32x4.sub(values, i32x4.min_s(i32x4.min_s(north, south), values));
  const corner = v128.bitselect(
    v128.bitselect(valuesAt(at - row - 4), valuesAt(at - row + 4), isWest),
    v128.bitselect(valuesAt(at + row - 4), valuesAt(at + row + 4), isWest),
    isNorth,
  );
  const isCornerLower = i32x4.lt_s(corner, values);
  const prefersY = i32x4.lt_s(dropX, dropY);
  const x = v128.andnot(dropX, v128.andnot(prefersY, isCornerLower));
  const y = v128.and(dropY, v128.or(prefersY, isCornerLower));
  const squared = f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y));
  const length = f32x4.sqrt(f32x4.pmax(squared, f32x4.splat(f32.MIN_NORMAL_VALUE)));
  const scale = f32x4.div(f32x4.splat(<f32>HEADING_LENGTH), length);
  return v128.or(byteOf(f32x4.mul(x, scale), isWest), i32x4.shl(byteOf(f32x4.mul(y, scale), isNorth), 8));
}

function valuesAt(at: usize): v128 {
  return i32x4.min_u(v128.load(at), i32x4.splat(INFINITE));
}

function byteOf(magnitude: v128, isNegative: v128): v128 {
  const rounded = f32x4.add(magnitude, f32x4.splat(ROUNDER));
  return v128.and(i32x4.sub(v128.xor(rounded, isNegative), isNegative), i32x4.splat(0xff));
}
