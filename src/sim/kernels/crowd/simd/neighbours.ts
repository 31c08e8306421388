// Lists the bodies that may matter to one. It goes by position alone, as a broad phase does.
import { arena, Body, LIST_BYTES, LISTS_PER_THREAD, lookaheadOf } from './arena';
import { levelAt, startOfCell } from './cells';
import { add, all, both, dot, less, multiply, smaller, subtract, unless } from './vector-math';

/** In a heap of thousands at one position each body heeds only so many of a run, or a tick would take minutes. */
const MAX_RUN = 256;
const QUAD_BYTES = 8;
const QUADS_AT_ONCE = 32;
/** Leaves space for one more scan: so many quads, and then a row of two runs. */
const FULL_BYTES: usize = LIST_BYTES - 16 * QUADS_AT_ONCE - 8 * MAX_RUN - 64;

/** One thread's lists of ranks: of those ahead and in sight, and of those that it could touch in this tick. */
export function aheadListOf(worker: i32): usize {
  return arena().lists + <usize>worker * LISTS_PER_THREAD * LIST_BYTES;
}

export function closeListOf(worker: i32): usize {
  return aheadListOf(worker) + LIST_BYTES;
}

function quadListOf(worker: i32): usize {
  return aheadListOf(worker) + 2 * LIST_BYTES;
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
export function listNeighbours(body: Body, rank: i32, worker: i32): void {
  const lookahead = lookaheadOf(body.radius, body.step);
  aheadEnd = aheadListOf(worker);
  closeEnd = closeListOf(worker);
  for (let left = arena().levelsInUse; left !== 0; left &= left - 1) {
    const level = levelAt(ctz(left));
    const sight = body.radius + level.radius + 2 * smaller(lookahead, level.lookahead);
    const touch = smaller(sight, body.radius + level.radius + body.step + level.step);
    // The signs are those of `Level.bounds`.
    const mirrored = multiply(v128.load64_splat(changetype<usize>(body)), f32x4(-1, -1, 1, 1));
    if (v128.any_true(less(all(sight), subtract(mirrored, level.bounds)))) continue;
    const box = level.cellsUnder(add(mirrored, all(sight)));
    const west = i32x4.extract_lane(box, 0);
    const north = i32x4.extract_lane(box, 1);
    const columns = min(i32x4.extract_lane(box, 2) - west, level.columnMask) + 1;
    const south = min(i32x4.extract_lane(box, 3), north + level.rowMask);
    const beforeWrap = min(columns, level.columnMask + 1 - (west & level.columnMask));
    for (let row = north; row <= south; ) {
      if (max(aheadEnd - aheadListOf(worker), closeEnd - closeListOf(worker)) > FULL_BYTES) break;
      const quads = quadListOf(worker);
      let end = quads;
      do {
        end = listQuads(rank, level.cellAt(west, row), beforeWrap, end);
        if (beforeWrap < columns) end = listQuads(rank, level.cellAt(0, row), columns - beforeWrap, end);
      } while (++row <= south && end < quads + QUAD_BYTES * QUADS_AT_ONCE);
      scanQuads(body, rank, quads, end, sight, touch);
    }
  }
  v128.store(aheadEnd, i32x4.splat(rank));
  v128.store(closeEnd, i32x4.splat(rank));
}

/**
 * Cuts a run of cells into quads: four ranks in a row, given by the first and the end of the run. One loop over them
 * all is mispredicted once, where a loop for each run would be mispredicted for each.
 */
function listQuads(rank: i32, firstCell: i32, cells: i32, list: usize): usize {
  let begin = startOfCell(firstCell);
  let end = startOfCell(firstCell + cells);
  if (end - begin > MAX_RUN) {
    begin = max(begin, min(rank - MAX_RUN / 2, end - MAX_RUN));
    end = begin + MAX_RUN;
  }
  const run = i64x2.splat(<i64>begin | ((<i64>end) << 32));
  v128.store(list, i32x4.add(run, i32x4(0, 0, 4, 0)));
  v128.store(list, i32x4.add(run, i32x4(8, 0, 12, 0)), 16);
  for (let first = begin + 16, at = list + 4 * QUAD_BYTES; first < end; first += 4, at += QUAD_BYTES) {
    store<i32>(at, first);
    store<i32>(at, end, 4);
  }
  return list + ((end - begin + 3) >> 2) * QUAD_BYTES;
}

function scanQuads(body: Body, rank: i32, quads: usize, end: usize, sight: f32, touch: f32): void {
  const plan = arena();
  const xs = plan.xs;
  const ys = plan.ys;
  const packings = plan.packings;
  const x = v128.load32_splat(changetype<usize>(body), offsetof<Body>('x'));
  const y = v128.load32_splat(changetype<usize>(body), offsetof<Body>('y'));
  const preferredX = v128.load32_splat(changetype<usize>(body), offsetof<Body>('preferredX'));
  const preferredY = v128.load32_splat(changetype<usize>(body), offsetof<Body>('preferredY'));
  let ahead = aheadEnd;
  let close = closeEnd;
  for (let quad = quads; quad < end; quad += QUAD_BYTES) {
    const first = load<i32>(quad);
    const firsts = v128.load32_splat(quad);
    const ranks = i32x4.add(firsts, i32x4(0, 1, 2, 3));
    const isOther = unless(i32x4.lt_s(ranks, v128.load32_splat(quad, 4)), i32x4.eq(ranks, i32x4.splat(rank)));
    const apartX = subtract(v128.load(xs + (first << 2)), x);
    const apartY = subtract(v128.load(ys + (first << 2)), y);
    const squared = dot(apartX, apartY, apartX, apartY);
    const isAhead = both(less(squared, all(sight * sight)), less(all(0), dot(apartX, apartY, preferredX, preferredY)));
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
