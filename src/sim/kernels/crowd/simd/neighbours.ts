// The broad phase: lists the bodies that may matter to one, by their positions and sizes alone.
import { arena, bodyAt, MAX_SPANS, Scratch, SPAN_BYTES } from './arena';
import { Level, levelAt, startOfCell } from './cells';
import { loadOwn } from './lanes';
import { lookaheadsOf } from './records';
import { add, all, both, choose, divide, dot, lengths, less, multiply, subtract, unless } from './vector-math';

/** Those that it could touch in this tick. */
export const TOUCH = 0;
/** Those in sight, ahead of it. */
export const AHEAD = 1;
/** Those in sight, on any side. */
export const AROUND = 2;

/** In a heap of thousands at one position each body heeds only so many of a run, or a tick would take minutes. */
const MAX_RUN = 256;
/** Leaves space for one more row, which may be two runs. */
const FULL_BYTES: usize = SPAN_BYTES * (MAX_SPANS - MAX_RUN / 2);
const TINY: f32 = 1e-30;

/** For each mask of four lanes, the numbers of those that are set, packed to the front. */
export function preparePackings(): void {
  for (let mask = 0; mask < 16; mask++) {
    let at = arena().packings + (mask << 4);
    for (let lanes = mask; lanes !== 0; lanes &= lanes - 1, at += 4) store<i32>(at, ctz(lanes));
  }
}

/** Fills the first lane's list, and returns where it ends. It is padded to a whole vector with the body's own rank. */
export function listNeighbours(scratch: Scratch, rank: i32, range: i32): usize {
  loadOwn(scratch.own, rank, rank, rank, rank);
  listSpans(scratch, 1, range);
  return searchSpans(rank, scratch.spansOf(0), scratch.endOf(0), scratch.listOf(0), range);
}

/** Fills the list of each of the own lanes that is set in `mask`, and empties the others. */
export function listForLanes(scratch: Scratch, mask: i32, range: i32): void {
  // All four bodies' spans come first, so that the waits for their cells overlap.
  listSpans(scratch, mask, range);
  for (let lane = 0; lane < 4; lane++) {
    const rank = scratch.own.rankIn(lane);
    scratch.setEnd(lane, searchSpans(rank, scratch.spansOf(lane), scratch.endOf(lane), scratch.listOf(lane), range));
  }
}

/** In bytes. */
export function longestList(scratch: Scratch): usize {
  const front = max(scratch.endOf(0) - scratch.listOf(0), scratch.endOf(1) - scratch.listOf(1));
  return max(front, max(scratch.endOf(2) - scratch.listOf(2), scratch.endOf(3) - scratch.listOf(3)));
}

/** Pads each lane's list to so many bytes, with the body's own rank. */
export function padLists(scratch: Scratch, bytes: usize): void {
  if (bytes <= PADDED_BYTES) return;
  for (let lane = 0; lane < 4; lane++) {
    const own = i32x4.splat(scratch.own.rankIn(lane));
    for (let at = scratch.endOf(lane) + PADDED_BYTES; at < scratch.listOf(lane) + bytes; at += 16) v128.store(at, own);
  }
}

/** A search pads its list by this much, which is mostly enough. */
const PADDED_BYTES: usize = 48;

/** For the own lanes that are set in `mask`. The largest bodies come first, so that a full list lacks only small ones. */
function listSpans(scratch: Scratch, mask: i32, range: i32): void {
  const own = scratch.own;
  const lookahead = arena().hasLookahead ? lookaheadsOf(own.radius, own.step) : all(0);
  // How far the half of a unit disc that lies ahead reaches back along each axis.
  const speed = add(lengths(own.preferredX, own.preferredY), all(TINY));
  const backX = divide(f32x4.abs(own.preferredY), speed);
  const backY = divide(f32x4.abs(own.preferredX), speed);
  for (let lane = 0; lane < 4; lane++) scratch.setEnd(lane, scratch.spansOf(lane));
  for (let left = arena().levelsInUse; left !== 0; left &= ~(1 << (31 - clz(left)))) {
    const level = levelAt(31 - clz(left));
    const lesser = f32x4.pmin(lookahead, all(level.lookahead));
    const distance =
      range === TOUCH
        ? add(add(own.radius, f32x4.pmin(own.step, lookahead)), all(level.reach))
        : add(add(own.radius, all(level.radius)), add(lesser, lesser));
    const west = subtract(own.x, extent(distance, less(all(0), own.preferredX), backX, range));
    const east = add(own.x, extent(distance, less(own.preferredX, all(0)), backX, range));
    const north = subtract(own.y, extent(distance, less(all(0), own.preferredY), backY, range));
    const south = add(own.y, extent(distance, less(own.preferredY, all(0)), backY, range));
    const boxes = scratch.boxes;
    for (let lanes = mask & level.cellsUnder(west, north, east, south, boxes); lanes !== 0; lanes &= lanes - 1)
      listRows(scratch, ctz(lanes), level, boxes + (ctz(lanes) << 2));
  }
}

function extent(distance: v128, isBehind: v128, share: v128, range: i32): v128 {
  return range === AHEAD ? choose(isBehind, multiply(distance, share), distance) : distance;
}

/** `box` is the lane's entry in the first of the vectors that `cellsUnder` writes. */
function listRows(scratch: Scratch, lane: i32, level: Level, box: usize): void {
  const rank = scratch.own.rankIn(lane);
  const west = load<i32>(box);
  const south = load<i32>(box, 48);
  const columns = load<i32>(box, 32);
  const rowMask = level.rowMask;
  const columnShift = level.columnShift;
  const firstCell = level.firstCell;
  const wrapped = west + columns - level.columnMask - 1;
  const full = scratch.spansOf(lane) + FULL_BYTES;
  let end = scratch.endOf(lane);
  for (let row = load<i32>(box, 16); row <= south && end <= full; row++) {
    const rowStart = firstCell + ((row & rowMask) << columnShift);
    end = listRun(rank, rowStart + west, columns - max(wrapped, 0), end);
    if (wrapped > 0) end = listRun(rank, rowStart, wrapped, end);
  }
  scratch.setEnd(lane, end);
}

/**
 * Cuts a run of cells into spans: four ranks in a row, given by the first and the end of the run. One loop over them
 * all is mispredicted once, where a loop for each run would be mispredicted for each.
 */
function listRun(rank: i32, firstCell: i32, cells: i32, list: usize): usize {
  let begin = startOfCell(firstCell);
  let end = startOfCell(firstCell + cells);
  if (end - begin > 16) {
    begin = max(begin, min(rank - MAX_RUN / 2, end - MAX_RUN));
    end = min(end, begin + MAX_RUN);
    for (let first = begin + 16, at = list + 4 * SPAN_BYTES; first < end; first += 4, at += SPAN_BYTES) {
      store<i32>(at, first);
      store<i32>(at, end, 4);
    }
  }
  const run = i64x2.splat(<i64>begin | ((<i64>end) << 32));
  v128.store(list, i32x4.add(run, i32x4(0, 0, 4, 0)));
  v128.store(list, i32x4.add(run, i32x4(8, 0, 12, 0)), 16);
  return list + ((end - begin + 3) >> 2) * SPAN_BYTES;
}

/** Returns where the list ends. */
function searchSpans(rank: i32, spans: usize, spansEnd: usize, list: usize, range: i32): usize {
  const plan = arena();
  const xs = plan.xs;
  const ys = plan.ys;
  const sizes = range === TOUCH ? plan.reaches : plan.radii;
  const lookaheads = plan.lookaheads;
  const packings = plan.packings;
  const body = changetype<usize>(bodyAt(rank));
  const x = v128.load32_splat(body);
  const y = v128.load32_splat(body, 4);
  const preferredX = v128.load32_splat(body, 16);
  const preferredY = v128.load32_splat(body, 20);
  const size = v128.load32_splat(sizes + (rank << 2));
  const lookahead = v128.load32_splat(lookaheads + (rank << 2));
  const own = i32x4.splat(rank);
  let end = list;
  for (let span = spans; span < spansEnd; span += SPAN_BYTES) {
    const first = load<i32>(span) << 2;
    const firsts = v128.load32_splat(span);
    const ranks = i32x4.add(firsts, i32x4(0, 1, 2, 3));
    const apartX = subtract(v128.load(xs + first), x);
    const apartY = subtract(v128.load(ys + first), y);
    let limit = add(size, v128.load(sizes + first));
    if (range !== TOUCH) {
      const lesser = f32x4.pmin(lookahead, v128.load(lookaheads + first));
      limit = add(limit, add(lesser, lesser));
    }
    const isNear = both(
      less(dot(apartX, apartY, apartX, apartY), multiply(limit, limit)),
      i32x4.lt_s(ranks, v128.load32_splat(span, 4)),
    );
    const lanes = i32x4.bitmask(
      range === AHEAD
        ? both(isNear, less(all(0), dot(apartX, apartY, preferredX, preferredY)))
        : unless(isNear, i32x4.eq(ranks, own)),
    );
    // All four are written and only the chosen kept, which costs less than a branch that cannot be predicted.
    v128.store(end, i32x4.add(firsts, v128.load(packings + (lanes << 4))));
    end += popcnt(lanes) << 2;
  }
  v128.store(end, own);
  v128.store(end, own, 16);
  v128.store(end, own, 32);
  return end;
}
