// The broad phase: lists the bodies that may matter to one, by their positions and sizes alone.
import { arena, bodyAt, MAX_SPANS, Scratch, SPAN_BYTES } from './arena';
import { Level, levelAt, startOfCell } from './cells';
import { add, all, both, choose, divide, dot, less, multiply, smaller, subtract, unless } from './vector-math';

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
  return searchSpans(rank, scratch.spansOf(0), listSpans(rank, scratch.spansOf(0), range), scratch.listOf(0), range);
}

/** Fills the list of each of the own lanes that is set in `mask`, and empties the others. */
export function listForLanes(scratch: Scratch, mask: i32, range: i32): void {
  // All four bodies' spans come first, so that the waits for their cells overlap.
  for (let lane = 0; lane < 4; lane++) {
    const spans = scratch.spansOf(lane);
    scratch.setEnd(lane, mask & (1 << lane) ? listSpans(scratch.own.rankIn(lane), spans, range) : spans);
  }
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

/** Returns where the spans end. The largest bodies come first, so that a full list lacks only small ones. */
function listSpans(rank: i32, spans: usize, range: i32): usize {
  const plan = arena();
  const body = bodyAt(rank);
  // The signs are those of `Level.bounds`.
  const mirrored = multiply(v128.load64_splat(changetype<usize>(body)), f32x4(-1, -1, 1, 1));
  const extents = range === AHEAD ? halfDisc(v128.load64_splat(changetype<usize>(body), 16)) : all(1);
  let end = spans;
  for (let left = plan.levelsInUse; left !== 0; left &= ~(1 << (31 - clz(left)))) {
    const level = levelAt(31 - clz(left));
    const distance =
      range === TOUCH
        ? load<f32>(plan.reaches + (rank << 2)) + level.reach
        : body.radius + level.radius + 2 * smaller(load<f32>(plan.lookaheads + (rank << 2)), level.lookahead);
    if (v128.any_true(less(all(distance), subtract(mirrored, level.bounds)))) continue;
    const box = add(mirrored, range === AHEAD ? multiply(extents, all(distance)) : all(distance));
    end = listRows(rank, level, level.cellsUnder(box), end, spans + FULL_BYTES);
  }
  return end;
}

/** How far the half of a unit disc that lies ahead reaches to the west, north, east and south. */
function halfDisc(preferred: v128): v128 {
  const across = v128.shuffle<f32>(preferred, preferred, 1, 0, 3, 2);
  const speed = f32x4.sqrt(add(dot(preferred, across, preferred, across), all(TINY)));
  return choose(less(multiply(preferred, f32x4(-1, -1, 1, 1)), all(0)), divide(f32x4.abs(across), speed), all(1));
}

function listRows(rank: i32, level: Level, cells: v128, spans: usize, full: usize): usize {
  const west = i32x4.extract_lane(cells, 0);
  const north = i32x4.extract_lane(cells, 1);
  const columns = min(i32x4.extract_lane(cells, 2) - west, level.columnMask) + 1;
  const south = min(i32x4.extract_lane(cells, 3), north + level.rowMask);
  const beforeWrap = min(columns, level.columnMask + 1 - (west & level.columnMask));
  let end = spans;
  for (let row = north; row <= south && end <= full; row++) {
    end = listRun(rank, level.cellAt(west, row), beforeWrap, end);
    if (beforeWrap < columns) end = listRun(rank, level.cellAt(0, row), columns - beforeWrap, end);
  }
  return end;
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
