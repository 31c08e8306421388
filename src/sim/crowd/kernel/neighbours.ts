// Lists the bodies that may matter to one. It goes by position alone, and the rules then look closer.
import { arena, Body, LIST_BYTES, lookOf } from './arena';
import { levelAt, startOfCell } from './cells';
import { all, both, dot, less, smaller, subtract, unless } from './lanes';

/** In a heap of thousands on one spot each body heeds only so many of a run, or a tick would take minutes. */
const LONGEST_RUN = 256;
const FULL_BYTES: usize = LIST_BYTES - 8 * LONGEST_RUN - 64;

/** One thread's lists of ranks: of those ahead and in sight, and of those that it could touch in this tick. */
export function aheadListOf(seat: i32): usize {
  return arena().lists + <usize>seat * 2 * LIST_BYTES;
}

export function closeListOf(seat: i32): usize {
  return aheadListOf(seat) + LIST_BYTES;
}

/** Where the lists end, after `listNeighbours`. Each instance has its own globals. */
export let aheadEnd: usize = 0;
export let closeEnd: usize = 0;

/** For each mask of four lanes, the numbers of those that are set, packed to the front. */
export function preparePackings(): void {
  for (let mask = 0; mask < 16; mask++) {
    let at = arena().packings + (mask << 4);
    for (let lanes = mask; lanes !== 0; lanes &= lanes - 1, at += 4) store<i32>(at, ctz(lanes));
  }
}

/** Each list is padded to a whole vector with the body's own rank. */
export function listNeighbours(body: Body, rank: i32, seat: i32): void {
  const look = lookOf(body.radius, body.step);
  aheadEnd = aheadListOf(seat);
  closeEnd = closeListOf(seat);
  for (let left = arena().levelsInUse; left !== 0; left &= left - 1) {
    const level = levelAt(ctz(left));
    const sight = body.radius + level.radius + 2 * smaller(look, level.look);
    const touch = smaller(sight, body.radius + level.radius + body.step + level.step);
    const outside = subtract(f32x4(-body.x, -body.y, body.x, body.y), level.bounds);
    if (v128.any_true(less(all(sight), outside))) continue;

    const west = level.columnOf(body.x - sight);
    const east = level.columnOf(smaller(body.x + sight, f32x4.extract_lane(level.bounds, 2)));
    const columns = min(east - west, level.columnMask) + 1;
    const beforeWrap = min(columns, level.columnMask + 1 - (west & level.columnMask));
    const north = level.rowOf(body.y - sight);
    const south = min(level.rowOf(smaller(body.y + sight, f32x4.extract_lane(level.bounds, 3))), north + level.rowMask);
    for (let row = north; row <= south; row++) {
      if (aheadEnd - aheadListOf(seat) > FULL_BYTES || closeEnd - closeListOf(seat) > FULL_BYTES) break;
      scanCells(body, rank, level.cellAt(west, row), beforeWrap, sight, touch);
      if (beforeWrap < columns) scanCells(body, rank, level.cellAt(0, row), columns - beforeWrap, sight, touch);
    }
  }
  v128.store(aheadEnd, i32x4.splat(rank));
  v128.store(closeEnd, i32x4.splat(rank));
}

function scanCells(body: Body, rank: i32, firstCell: i32, cells: i32, sight: f32, touch: f32): void {
  const plan = arena();
  let begin = startOfCell(firstCell);
  let end = startOfCell(firstCell + cells);
  if (end - begin > LONGEST_RUN) {
    begin = max(begin, min(rank - LONGEST_RUN / 2, end - LONGEST_RUN));
    end = begin + LONGEST_RUN;
  }
  const xs = plan.xs;
  const ys = plan.ys;
  const packings = plan.packings;
  const x = all(body.x);
  const y = all(body.y);
  const wantX = all(body.wantX);
  const wantY = all(body.wantY);
  let ahead = aheadEnd;
  let close = closeEnd;
  for (let first = begin; first < end; first += 4) {
    const firsts = i32x4.splat(first);
    const ranks = i32x4.add(firsts, i32x4(0, 1, 2, 3));
    const isOther = unless(i32x4.lt_s(ranks, i32x4.splat(end)), i32x4.eq(ranks, i32x4.splat(rank)));
    const apartX = subtract(v128.load(xs + (first << 2)), x);
    const apartY = subtract(v128.load(ys + (first << 2)), y);
    const squared = dot(apartX, apartY, apartX, apartY);
    const isAhead = both(less(squared, all(sight * sight)), less(all(0), dot(apartX, apartY, wantX, wantY)));
    const aheadLanes = i32x4.bitmask(both(isOther, isAhead));
    const closeLanes = i32x4.bitmask(both(isOther, less(squared, all(touch * touch))));
    // All four are written and only the chosen kept, which costs less than a branch that cannot be predicted.
    v128.store(ahead, i32x4.add(firsts, v128.load(packings + (aheadLanes << 4))));
    v128.store(close, i32x4.add(firsts, v128.load(packings + (closeLanes << 4))));
    ahead += popcnt(aheadLanes) << 2;
    close += popcnt(closeLanes) << 2;
  }
  aheadEnd = ahead;
  closeEnd = close;
}
