// Sorts the bodies into cells, so that a few runs of ranks hold all of a body's neighbours.
// Bodies of very different sizes have levels of their own, so that a giant does not widen the searches of the rest.
import { HAS_CONTACTS, IGNORED_LAYERS_SHIFT, IS_BESIDE_SETTLED, IS_FLYER, IS_PASSIVE } from '../layout';
import {
  arena,
  BATCH,
  bodyAt,
  inputAt,
  LEVEL_BYTES,
  LEVELS,
  MAX_CELLS_PER_BODY,
  MIN_CELLS_PER_LEVEL,
  resultAt,
  rowAt,
  trialsOf,
} from './arena';
import { bitWhere } from './masks';
import { Body, CellBoxes, lookaheadOf } from './records';
import { add, all, larger, multiply, smaller } from './vector-math';

/** Its cells repeat, in both directions, where the bodies are spread too thinly to give each cell a counter. */
@unmanaged
export class Level {
  /** The greatest of each: -x, -y, x, y. */
  bounds: v128;
  /** The greatest of each. A reach is a radius and a step. */
  radius: f32;
  reach: f32;
  lookahead: f32;
  /** The radius and the lookahead of its commonest bodies, by which its cells are sized. */
  grain: f32;
  columnsPerUnit: f32;
  rowsPerUnit: f32;
  columnShift: i32;
  columnMask: i32;
  rowMask: i32;
  firstCell: i32;
  count: i32;

  @inline columnOf(x: f32): i32 {
    return wholeOf((x + f32x4.extract_lane(this.bounds, 0)) * this.columnsPerUnit);
  }

  @inline rowOf(y: f32): i32 {
    return wholeOf((y + f32x4.extract_lane(this.bounds, 1)) * this.rowsPerUnit);
  }

  /** For four boxes, finds the cells of the part that has bodies. Returns the lanes that have such a part. */
  @inline cellsUnder(west: v128, north: v128, east: v128, south: v128, out: CellBoxes): v128 {
    const at = changetype<usize>(this);
    const fromWest = add(west, v128.load32_splat(at));
    const fromNorth = add(north, v128.load32_splat(at, 4));
    const toEast = add(f32x4.pmin(east, v128.load32_splat(at, 8)), v128.load32_splat(at));
    const toSouth = add(f32x4.pmin(south, v128.load32_splat(at, 12)), v128.load32_splat(at, 4));
    const firstColumn = wholesOf(multiply(fromWest, all(this.columnsPerUnit)));
    const firstRow = wholesOf(multiply(fromNorth, all(this.rowsPerUnit)));
    const columns = i32x4.sub(wholesOf(multiply(toEast, all(this.columnsPerUnit))), firstColumn);
    const lastRow = wholesOf(multiply(toSouth, all(this.rowsPerUnit)));
    const columnMask = i32x4.splat(this.columnMask);
    const wrappedFirst = v128.and(firstColumn, columnMask);
    out.firstColumn = wrappedFirst;
    out.endColumn = i32x4.add(wrappedFirst, i32x4.add(i32x4.min_s(columns, columnMask), i32x4.splat(1)));
    out.firstRow = firstRow;
    out.lastRow = i32x4.min_s(lastRow, i32x4.add(firstRow, i32x4.splat(this.rowMask)));
    const isAcross = f32x4.le(f32x4.pmax(fromWest, all(0)), toEast);
    return v128.and(isAcross, f32x4.le(f32x4.pmax(fromNorth, all(0)), toSouth));
  }

  @inline firstCellsOf(rows: v128): v128 {
    return i32x4.add(i32x4.splat(this.firstCell), i32x4.shl(bitWhere(rows, this.rowMask), this.columnShift));
  }

  @inline cellAt(column: i32, row: i32): i32 {
    return this.firstCell + ((row & this.rowMask) << this.columnShift) + (column & this.columnMask);
  }
}

/** A run along a row is one range of ranks however narrow its cells are, and narrow ones fit the search better. */
const COLUMNS_PER_ROW: f32 = 2;
/** Keeps a cell's number within what `wholeOf` can tell, however small the bodies. */
const MAX_CELLS_ACROSS: f32 = 1e6;
/** Puts the default body, of radius 0.4, in the middle of its level. */
const LEVEL_SCALE: f32 = 1.2;
/** The exponent, with its bias, of the lowest level. Smaller bodies are in it too. */
const MIN_EXPONENT = 116;
/** A level is merged into one at most so many below it, since a wider search costs less than a second one. */
const MAX_MERGED = 2;
/** But not if it has fewer than one in so many of that level's bodies, which mostly need not search it at all. */
const MERGED_RARITY = 64;
const NO_CELL = -1;

/** Rounds a number from 0 to 2^22. Adding 2^23 leaves the whole part in the low bits, and is faster than a conversion. */
function wholeOf(value: f32): i32 {
  return reinterpret<i32>(larger(value, 0) + <f32>(1 << 23)) & ((1 << 23) - 1);
}

function wholesOf(values: v128): v128 {
  return v128.and(add(f32x4.pmax(values, all(0)), all(<f32>(1 << 23))), i32x4.splat((1 << 23) - 1));
}

export function levelAt(index: i32): Level {
  return changetype<Level>(arena().levels + <usize>index * LEVEL_BYTES);
}

/**
 * A counting sort, which keeps the order of the rows within a cell. Returns how many batches the ranks make.
 * Without lookahead, only bodies that overlap are neighbours.
 */
export function sortIntoCells(rows: i32, stepSeconds: f32, hasLookahead: bool): i32 {
  const plan = arena();
  const cellsByRow = plan.cellsByRow;
  const starts = plan.cellStarts;
  plan.stepSeconds = stepSeconds;
  memory.fill(plan.wakeRequests, 0, rows);
  plan.hasLookahead = hasLookahead;
  measureLevels(rows, hasLookahead);
  mergeLevels();
  let cells = 0;
  for (let left = plan.levelsInUse; left !== 0; left &= left - 1) cells = divideLevel(levelAt(ctz(left)), cells);

  memory.fill(starts, 0, (cells + 1) << 2);
  for (let row = 0; row < rows; row++) {
    const index = load<i32>(cellsByRow + (row << 2));
    if (index === NO_CELL) continue;
    const level = levelAt(load<u8>(plan.mergers + index));
    const cell = level.cellAt(level.columnOf(inputAt(row).x), level.rowOf(inputAt(row).y));
    store<i32>(cellsByRow + (row << 2), cell);
    store<i32>(starts + (cell << 2), load<i32>(starts + (cell << 2)) + 1);
  }
  const count = accumulate(starts, cells + 1);
  for (let row = rows - 1; row >= 0; row--) {
    const cell = load<i32>(cellsByRow + (row << 2));
    if (cell === NO_CELL) continue;
    const rank = load<i32>(starts + (cell << 2)) - 1;
    store<i32>(starts + (cell << 2), rank);
    store<i32>(plan.rowsByRank + (rank << 2), row);
  }
  plan.rankCount = count;
  v128.store(plan.states + (count << 2), i32x4.splat(IS_PASSIVE));
  return (count + BATCH - 1) / BATCH;
}

/** A very fast body would pass through others anyway, so its step counts only as far as it looks ahead. */
function reachOf(body: Body, lookahead: f32): f32 {
  return body.radius + smaller(body.step, lookahead);
}

function measureLevels(rows: i32, hasLookahead: bool): void {
  let inUse: u32 = 0;
  let anyState = 0;
  // The highest floor, and less the lowest top.
  let storeys = all(-Infinity);
  for (let row = 0; row < rows; row++) {
    const body = inputAt(row);
    const at = arena().cellsByRow + (row << 2);
    if (body.radius === 0) {
      store<i32>(at, NO_CELL);
      resultAt(row).flags = 0;
      continue;
    }
    const lookahead = hasLookahead ? lookaheadOf(body.radius, body.step) : 0;
    const grain = body.radius + lookahead;
    const index = max(0, min((reinterpret<i32>(grain * LEVEL_SCALE) >> 23) - MIN_EXPONENT, LEVELS - 1));
    const level = levelAt(index);
    const bounds = multiply(v128.load64_splat(changetype<usize>(body)), f32x4(-1, -1, 1, 1));
    if ((inUse & (1 << index)) === 0) {
      inUse |= 1 << index;
      memory.fill(changetype<usize>(level), 0, LEVEL_BYTES);
      level.bounds = bounds;
    }
    widen(level, bounds, f32x4(body.radius, reachOf(body, lookahead), lookahead, grain));
    level.count++;
    anyState |= body.state;
    const heights = v128.load64_splat(changetype<usize>(body), offsetof<Body>('floor'));
    storeys = f32x4.pmax(storeys, multiply(heights, f32x4(1, -1, 1, -1)));
    store<i32>(at, index);
  }
  arena().levelsInUse = inUse;
  const hasStoreys = f32x4.extract_lane(storeys, 0) >= -f32x4.extract_lane(storeys, 1);
  arena().hasFilters = hasStoreys || (anyState & IS_FLYER) !== 0 || anyState >>> IGNORED_LAYERS_SHIFT !== 0;
}

function sizesOf(level: Level): v128 {
  return v128.load(changetype<usize>(level), offsetof<Level>('radius'));
}

function widen(level: Level, bounds: v128, sizes: v128): void {
  level.bounds = f32x4.pmax(level.bounds, bounds);
  v128.store(changetype<usize>(level), f32x4.pmax(sizesOf(level), sizes), offsetof<Level>('radius'));
}

function mergeLevels(): void {
  const plan = arena();
  let base = -LEVELS;
  for (let left = plan.levelsInUse; left !== 0; left &= left - 1) {
    const index = <i32>ctz(left);
    const level = levelAt(index);
    if (index - base <= MAX_MERGED && level.count >= levelAt(base).count / MERGED_RARITY) {
      const lower = levelAt(base);
      const grain = level.count > lower.count ? level.grain : lower.grain;
      widen(lower, level.bounds, f32x4.replace_lane(sizesOf(level), 3, grain));
      lower.count += level.count;
      plan.levelsInUse &= ~(1 << index);
    } else {
      base = index;
    }
    store<u8>(plan.mergers + index, base);
  }
}

/** Returns the first cell after the level's own. */
function divideLevel(level: Level, firstCell: i32): i32 {
  const width = f32x4.extract_lane(level.bounds, 0) + f32x4.extract_lane(level.bounds, 2);
  const height = f32x4.extract_lane(level.bounds, 1) + f32x4.extract_lane(level.bounds, 3);
  level.rowsPerUnit = 1 / larger(2 * level.grain, larger(width, height) / MAX_CELLS_ACROSS);
  level.columnsPerUnit = COLUMNS_PER_ROW * level.rowsPerUnit;
  let columnShift = 32 - clz(wholeOf(width * level.columnsPerUnit));
  let rowShift = 32 - clz(wholeOf(height * level.rowsPerUnit));
  const maxShift = 31 - clz(max(level.count * MAX_CELLS_PER_BODY, MIN_CELLS_PER_LEVEL));
  while (columnShift + rowShift > maxShift) {
    if (columnShift > rowShift) columnShift--;
    else rowShift--;
  }
  level.columnShift = columnShift;
  level.columnMask = (1 << columnShift) - 1;
  level.rowMask = (1 << rowShift) - 1;
  level.firstCell = firstCell;
  return firstCell + (min(wholeOf(height * level.rowsPerUnit), level.rowMask) + 1) * (1 << columnShift);
}

/** Turns counts into running totals, four at a time, and returns that of the last. */
function accumulate(counts: usize, length: i32): i32 {
  const zero = i32x4.splat(0);
  let before = zero;
  for (let at = counts; at < counts + (length << 2); at += 16) {
    let totals = v128.load(at);
    totals = i32x4.add(totals, v128.shuffle<i32>(zero, totals, 3, 4, 5, 6));
    totals = i32x4.add(totals, v128.shuffle<i32>(zero, totals, 2, 3, 4, 5));
    v128.store(at, i32x4.add(totals, before));
    before = i32x4.add(before, v128.shuffle<i32>(totals, totals, 3, 3, 3, 3));
  }
  return load<i32>(counts + ((length - 1) << 2));
}

/** Copies bodies into the order of the cells, so that neighbours lie together in memory. */
export function arrange(begin: i32, end: i32): void {
  const plan = arena();
  const ranksEnd = min(end * BATCH, plan.rankCount);
  for (let rank = begin * BATCH; rank < ranksEnd; rank++) {
    const from = inputAt(rowAt(rank));
    const body = bodyAt(rank);
    for (let at: usize = 0; at < offsetof<Body>(); at += 16)
      v128.store(changetype<usize>(body) + at, v128.load(changetype<usize>(from) + at));
    store<f32>(plan.xs + (rank << 2), from.x);
    store<f32>(plan.ys + (rank << 2), from.y);
    const lookahead = plan.hasLookahead ? lookaheadOf(from.radius, from.step) : 0;
    store<f32>(plan.radii + (rank << 2), from.radius);
    store<f32>(plan.lookaheads + (rank << 2), lookahead);
    store<f32>(plan.reaches + (rank << 2), reachOf(from, lookahead));
    store<i32>(plan.states + (rank << 2), from.state);
    store<i32>(plan.steerings + (rank << 2), from.steering & ~(HAS_CONTACTS | IS_BESIDE_SETTLED));
    store<f32>(plan.waits + (rank << 2), from.waited);
    // Only those of passive bodies stay as they are.
    const velocity = v128.load64_zero(changetype<usize>(from), offsetof<Body>('velocityX'));
    const trial = add(v128.load64_zero(changetype<usize>(from)), multiply(velocity, all(plan.stepSeconds)));
    v128.store64_lane(trialsOf(0) + (rank << 3), trial, 0);
    v128.store64_lane(trialsOf(1) + (rank << 3), trial, 0);
  }
}
