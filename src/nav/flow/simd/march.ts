// Fast marching, a chunk of the front at a time. Which neighbours are waiting cannot be predicted, so they are
// gathered without a branch, and then solved four at once.
import { CHUNK_BYTES, INFINITE, RING } from '../eikonal-layout';
import { clearBuckets, isEmpty, popChunk, push, topOf } from './buckets';
import { addressOf, CELL_BYTES, COST_MASK, rowBytes } from './cells';

/** A chunk's waiting neighbours: their addresses, then their buckets' places in the ring. */
const LIST_BYTES = 4 * CHUNK_BYTES + 16;
const LIST = memory.data(2 * LIST_BYTES, 16);

let bucketsPerCost: f64 = 0;
/** The bucket that is being emptied, and its place in the ring. */
let bucket: f64 = 0;
let slot = 0;

export function beginFront(chunks: usize, perCost: f64): void {
  clearBuckets(chunks);
  bucketsPerCost = perCost;
  bucket = 0;
  slot = 0;
}

/** The front spreads from a cell that has a value. It must have marched up to that value's bucket, or be empty. */
export function addSource(cell: i32, itsBucket: f64): void {
  bucket = itsBucket;
  push(slot, addressOf(cell));
}

/** Empties the buckets before `end`, but stops once it has spread from `count` cells. Returns what is left of that. */
export function march(end: f64, count: i32): i32 {
  while (count > 0 && !isEmpty() && bucket < end) {
    const top = topOf(slot);
    if (top === 0) {
      bucket++;
      slot = (slot + 1) & (RING - 1);
      continue;
    }
    const first = popChunk(slot);
    count -= <i32>((top - first) >> 2);
    const listEnd = listWaitingNeighbours(first, top);
    solveListed(listEnd);
    for (let at = LIST; at < listEnd; at += 4) {
      push(load<i32>(at, LIST_BYTES), load<usize>(at));
    }
  }
  return count;
}

function listWaitingNeighbours(first: usize, end: usize): usize {
  const row = rowBytes;
  let listEnd = LIST;
  for (let at = first; at < end; at += 4) {
    const cell = load<usize>(at);
    listEnd = claim(cell - CELL_BYTES, listEnd);
    listEnd = claim(cell + CELL_BYTES, listEnd);
    listEnd = claim(cell - row, listEnd);
    listEnd = claim(cell + row, listEnd);
  }
  return listEnd;
}

/** A waiting cell is listed and loses its sign, so that it is listed once, and still counts as having no value. */
function claim(cell: usize, listEnd: usize): usize {
  const word = load<u32>(cell);
  store<u32>(cell, word & 0x7fff_ffff);
  store<usize>(listEnd, cell);
  return listEnd + 4 * (word >> 31);
}

function solveListed(listEnd: usize): void {
  const row = rowBytes;
  const perCost = f32x4.splat(<f32>bucketsPerCost);
  const floor = f32x4.splat(<f32>(bucket / bucketsPerCost));
  // The spare lanes repeat the last cell, and so write what it does.
  if (listEnd !== LIST) v128.store(listEnd, v128.load32_splat(listEnd - 4));
  for (let at = LIST; at < listEnd; at += 16) {
    const a = load<usize>(at);
    const b = load<usize>(at, 4);
    const c = load<usize>(at, 8);
    const d = load<usize>(at, 12);
    const across = i32x4.min_u(gather(a - 4, b - 4, c - 4, d - 4), gather(a + 4, b + 4, c + 4, d + 4));
    const down = i32x4.min_u(gather(a - row, b - row, c - row, d - row), gather(a + row, b + row, c + row, d + row));
    const values = solve(across, down, f32x4.convert_i32x4_s(v128.and(gather(a, b, c, d), i32x4.splat(COST_MASK))));
    v128.store32_lane(a, values, 0);
    v128.store32_lane(b, values, 1);
    v128.store32_lane(c, values, 2);
    v128.store32_lane(d, values, 3);
    const ahead = i32x4.trunc_sat_f32x4_s(f32x4.mul(f32x4.sub(values, floor), perCost));
    const withinRing = i32x4.min_s(i32x4.max_s(ahead, i32x4.splat(1)), i32x4.splat(RING - 1));
    v128.store(at, v128.and(i32x4.add(withinRing, i32x4.splat(slot)), i32x4.splat(RING - 1)), LIST_BYTES);
  }
}

function gather(a: usize, b: usize, c: usize, d: usize): v128 {
  return v128.load32_lane(d, v128.load32_lane(c, v128.load32_lane(b, v128.load32_zero(a), 1), 2), 3);
}

/** The values of cells, from the least of their neighbours' words along each axis. One of the two is a value. */
function solve(across: v128, down: v128, cost: v128): v128 {
  const low = i32x4.min_u(across, down);
  const high = i32x4.min_u(i32x4.max_u(across, down), i32x4.splat(INFINITE));
  // From a gap of one cost on, the higher has no say, and the sum below is that cost.
  const gap = f32x4.pmin(f32x4.sub(high, low), cost);
  const squared = f32x4.mul(cost, cost);
  const root = f32x4.sqrt(f32x4.sub(f32x4.add(squared, squared), f32x4.mul(gap, gap)));
  return f32x4.add(low, f32x4.mul(f32x4.add(gap, root), f32x4.splat(0.5)));
}
