// The broad phase: lists the bodies that may matter to one, by their positions and sizes alone.
import { arena, BATCH, bodyAt, MAX_SPANS, Scratch, SPAN_BYTES } from './arena';
import { Level, levelAt } from './cells';
import { SECONDS_IN_STREAM } from './lanes';
import { bitWhere, both, choose, less, unless } from './masks';
import { lookaheadsOf } from './records';
import { add, all, divide, dot, gather, lengths, multiply, subtract } from './vector-math';

/** Those that it could touch in this tick. */
export const TOUCH = 0;
/** Those in sight, ahead of it. */
export const AHEAD = 1;
/** Those in sight, on any side. */
export const AROUND = 2;

/** In a heap of thousands at one position each body heeds only so many of a run, or a tick would take minutes. */
const MAX_RUN = 256;
/** Leaves space for one more row, which may be two runs. */
const FULL_BYTES = SPAN_BYTES * (MAX_SPANS - MAX_RUN / 2);
const TINY: f32 = 1e-30;

/** For each mask of four lanes, the numbers of those that are set, packed to the front. */
export function preparePackings(): void {
  for (let mask = 0; mask < 16; mask++) {
    let at = arena().packings + (mask << 4);
    for (let lanes = mask; lanes !== 0; lanes &= lanes - 1, at += 4) store<i32>(at, ctz(lanes));
  }
}

/**
 * Lists in the scratch the ranks of a batch whose states have the `wanted` bits of `mask`, and returns where they end. The
 * last is repeated to fill a quad, since working on a body twice does no harm.
 */
export function chooseRanks(scratch: Scratch, batch: i32, mask: i32, wanted: i32): usize {
  const states = arena().states;
  const packings = arena().packings;
  const ranksEnd = min((batch + 1) * BATCH, arena().rankCount);
  let end = scratch.chosen;
  for (let rank = batch * BATCH; rank < ranksEnd; rank += 4) {
    const isChosen = i32x4.eq(bitWhere(v128.load(states + (rank << 2)), mask), i32x4.splat(wanted));
    end = append(end, i32x4.splat(rank), isChosen, packings);
  }
  v128.store(end, v128.load32_splat(end - 4));
  return end;
}

/**
 * Adds to a list the ranks from `first` on whose lanes are in `mask`. All four are written and only those kept, which
 * costs less than a branch that cannot be predicted.
 */
function append(end: usize, first: v128, mask: v128, packings: usize): usize {
  const lanes = i32x4.bitmask(mask);
  v128.store(end, i32x4.add(first, v128.load(packings + (lanes << 4))));
  return end + (popcnt(lanes) << 2);
}

/** Fills the list of each of the own lanes. */
export function listNeighbours(scratch: Scratch, range: i32): void {
  // All four bodies' spans come first, so that the waits for their cells overlap.
  listSpans(scratch, range);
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

/** The largest bodies come first, so that a full list lacks only small ones. */
function listSpans(scratch: Scratch, range: i32): void {
  const own = scratch.own;
  const lookahead = arena().hasLookahead ? lookaheadsOf(own.radius, own.step) : all(0);
  // How far the half of a unit disc that lies ahead reaches back along each axis.
  const speed = add(lengths(own.preferredX, own.preferredY), all(TINY));
  const backX = divide(f32x4.abs(own.preferredY), speed);
  const backY = divide(f32x4.abs(own.preferredX), speed);
  const spans = i32x4(
    <i32>scratch.spansOf(0),
    <i32>scratch.spansOf(1),
    <i32>scratch.spansOf(2),
    <i32>scratch.spansOf(3),
  );
  scratch.ends = spans;
  for (let left = arena().levelsInUse; left !== 0; left &= ~(1 << (31 - clz(left)))) {
    const level = levelAt(31 - clz(left));
    const lesser = f32x4.pmin(lookahead, f32x4.pmax(all(level.lookahead), leastLookaheads(speed, range)));
    const distance =
      range === TOUCH
        ? add(add(own.radius, f32x4.pmin(own.step, lookahead)), all(level.reach))
        : add(add(own.radius, all(level.radius)), add(lesser, lesser));
    const west = subtract(own.x, extent(distance, less(all(0), own.preferredX), backX, range));
    const east = add(own.x, extent(distance, less(own.preferredX, all(0)), backX, range));
    const north = subtract(own.y, extent(distance, less(all(0), own.preferredY), backY, range));
    const south = add(own.y, extent(distance, less(own.preferredY, all(0)), backY, range));
    listRows(scratch, level, level.cellsUnder(west, north, east, south, scratch.boxes), spans);
  }
}

/** However small the others are, a mover sees as far ahead as it may cruise. */
function leastLookaheads(speeds: v128, range: i32): v128 {
  return range === AHEAD ? multiply(speeds, all(SECONDS_IN_STREAM / 2)) : all(0);
}

function extent(distance: v128, isBehind: v128, share: v128, range: i32): v128 {
  return range === AHEAD ? choose(isBehind, multiply(distance, share), distance) : distance;
}

/** Goes down the scratch's boxes in the lanes of `mask`, a row of cells at a time. */
function listRows(scratch: Scratch, level: Level, mask: v128, spans: v128): void {
  const boxes = scratch.boxes;
  const columns = i32x4.splat(level.columnMask + 1);
  const east = i32x4.min_s(boxes.endColumn, columns);
  const wrapped = i32x4.sub(boxes.endColumn, east);
  for (let row = boxes.firstRow; ; row = i32x4.add(row, i32x4.splat(1))) {
    const isFull = i32x4.gt_s(i32x4.sub(scratch.ends, spans), i32x4.splat(FULL_BYTES));
    const isListed = unless(mask, v128.or(isFull, i32x4.gt_s(row, boxes.lastRow)));
    if (!v128.any_true(isListed)) return;
    const rowStart = level.firstCellsOf(row);
    listRuns(
      scratch,
      both(isListed, i32x4.add(rowStart, boxes.firstColumn)),
      both(isListed, i32x4.add(rowStart, east)),
    );
    if (v128.any_true(both(isListed, wrapped)))
      listRuns(scratch, rowStart, i32x4.add(rowStart, both(isListed, wrapped)));
  }
}

/**
 * Cuts each lane's run of cells into spans: four ranks in a row, given by the first and the end of the run. One loop
 * over them all is mispredicted once, where a loop for each run would be mispredicted for each.
 */
function listRuns(scratch: Scratch, firstCells: v128, endCells: v128): void {
  let ends = gather(arena().cellStarts, endCells);
  const latest = i32x4.min_s(
    i32x4.sub(scratch.own.ranks, i32x4.splat(MAX_RUN / 2)),
    i32x4.sub(ends, i32x4.splat(MAX_RUN)),
  );
  let begins = i32x4.max_s(gather(arena().cellStarts, firstCells), latest);
  ends = i32x4.min_s(ends, i32x4.add(begins, i32x4.splat(MAX_RUN)));
  do {
    const front = v128.shuffle<i32>(begins, ends, 0, 4, 1, 5);
    const back = v128.shuffle<i32>(begins, ends, 2, 6, 3, 7);
    writeSpans(scratch.endOf(0), v128.shuffle<i64>(front, front, 0, 0));
    writeSpans(scratch.endOf(1), v128.shuffle<i64>(front, front, 1, 1));
    writeSpans(scratch.endOf(2), v128.shuffle<i64>(back, back, 0, 0));
    writeSpans(scratch.endOf(3), v128.shuffle<i64>(back, back, 1, 1));
    const ranks = i32x4.min_s(i32x4.sub(ends, begins), i32x4.splat(16));
    scratch.ends = i32x4.add(
      scratch.ends,
      i32x4.shl(i32x4.shr_u(i32x4.add(ranks, i32x4.splat(3)), 2), ctz(SPAN_BYTES)),
    );
    begins = i32x4.add(begins, ranks);
  } while (v128.any_true(i32x4.sub(ends, begins)));
}

/** Writes four, of which only those within the run are kept. `run` has its first rank and its end, twice over. */
function writeSpans(at: usize, run: v128): void {
  v128.store(at, i32x4.add(run, i32x4(0, 0, 4, 0)));
  v128.store(at, i32x4.add(run, i32x4(8, 0, 12, 0)), 16);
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
  const least = leastLookaheads(lengths(preferredX, preferredY), range);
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
      const lesser = f32x4.pmin(lookahead, f32x4.pmax(v128.load(lookaheads + first), least));
      limit = add(limit, add(lesser, lesser));
    }
    const isNear = both(
      less(dot(apartX, apartY, apartX, apartY), multiply(limit, limit)),
      i32x4.lt_s(ranks, v128.load32_splat(span, 4)),
    );
    const isListed =
      range === AHEAD
        ? both(isNear, less(all(0), dot(apartX, apartY, preferredX, preferredY)))
        : unless(isNear, i32x4.eq(ranks, own));
    end = append(end, firsts, isListed, packings);
  }
  v128.store(end, own);
  v128.store(end, own, 16);
  v128.store(end, own, 32);
  return end;
}
