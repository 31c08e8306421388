// Sorts the bodies into cells, so that a few runs of ranks hold all of a body's neighbours.
// Each size of body has a level of its own, so that a giant does not widen the cells of the rest.
import {
  arena,
  Body,
  bodyAt,
  inputAt,
  LEVEL_BYTES,
  LEVELS,
  lookaheadOf,
  MAX_CELLS_PER_BODY,
  MIN_CELLS_PER_LEVEL,
  resultAt,
  rowAt,
} from './arena';
import { add, all, larger, multiply } from './vector-math';

/** Its cells repeat, in both directions, where the bodies are spread too thinly to give each cell a counter. */
@unmanaged
export class Level {
  /** The greatest of each: -x, -y, x, y. */
  bounds: v128;
  /** The greatest radius, step and lookahead. */
  radius: f32;
  step: f32;
  lookahead: f32;
  count: i32;
  columnsPerUnit: f32;
  rowsPerUnit: f32;
  columnShift: i32;
  columnMask: i32;
  rowMask: i32;
  firstCell: i32;

  @inline columnOf(x: f32): i32 {
    return wholeOf((x + f32x4.extract_lane(this.bounds, 0)) * this.columnsPerUnit);
  }

  @inline rowOf(y: f32): i32 {
    return wholeOf((y + f32x4.extract_lane(this.bounds, 1)) * this.rowsPerUnit);
  }

  /** The west, north, east and south cell of the part of a box that has bodies. It is given as `bounds` is. */
  @inline cellsUnder(box: v128): v128 {
    const corners = multiply(f32x4.pmin(box, this.bounds), f32x4(-1, -1, 1, 1));
    const fromCorner = add(corners, v128.load64_splat(changetype<usize>(this)));
    const cells = multiply(fromCorner, v128.load64_splat(changetype<usize>(this), offsetof<Level>('columnsPerUnit')));
    return v128.and(add(f32x4.pmax(cells, all(0)), all(<f32>(1 << 23))), i32x4.splat((1 << 23) - 1));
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
const NO_CELL = -1;

/** Rounds a number from 0 to 2^22. Adding 2^23 leaves the whole part in the low bits, and is faster than a conversion. */
function wholeOf(value: f32): i32 {
  return reinterpret<i32>(larger(value, 0) + <f32>(1 << 23)) & ((1 << 23) - 1);
}

export function levelAt(index: i32): Level {
  return changetype<Level>(arena().levels + <usize>index * LEVEL_BYTES);
}

export function startOfCell(cell: i32): i32 {
  return load<i32>(arena().cellStarts + ((<usize>cell) << 2));
}

/** A counting sort, which keeps the order of the rows within a cell. Returns how many bodies there are.
 * Without lookahead, only bodies that overlap are neighbours. */
export function sortIntoCells(rows: i32, stepSeconds: f32, hasLookahead: bool): i32 {
  const plan = arena();
  const cellsByRow = plan.cellsByRow;
  const starts = plan.cellStarts;
  plan.stepSeconds = stepSeconds;
  memory.fill(plan.wakeRequests, 0, rows);
  measureLevels(rows, hasLookahead);
  let cells = 0;
  for (let left = plan.levelsInUse; left !== 0; left &= left - 1) cells = divideLevel(levelAt(ctz(left)), cells);

  memory.fill(starts, 0, (cells + 1) << 2);
  for (let row = 0; row < rows; row++) {
    const index = load<i32>(cellsByRow + (row << 2));
    if (index === NO_CELL) continue;
    const level = levelAt(index);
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
  return count;
}

function measureLevels(rows: i32, hasLookahead: bool): void {
  let inUse: u32 = 0;
  for (let row = 0; row < rows; row++) {
    const body = inputAt(row);
    const at = arena().cellsByRow + (row << 2);
    if (body.radius === 0) {
      store<i32>(at, NO_CELL);
      resultAt(row).flags = 0;
      continue;
    }
    const lookahead = hasLookahead ? lookaheadOf(body.radius, body.step) : 0;
    const index = (reinterpret<i32>((body.radius + lookahead) * LEVEL_SCALE) >> 23) & (LEVELS - 1);
    const level = levelAt(index);
    const bounds = f32x4(-body.x, -body.y, body.x, body.y);
    if ((inUse & (1 << index)) === 0) {
      inUse |= 1 << index;
      memory.fill(changetype<usize>(level), 0, LEVEL_BYTES);
      level.bounds = bounds;
    }
    level.bounds = f32x4.pmax(level.bounds, bounds);
    if (body.radius > level.radius) level.radius = body.radius;
    if (body.step > level.step) level.step = body.step;
    if (lookahead > level.lookahead) level.lookahead = lookahead;
    level.count++;
    store<i32>(at, index);
  }
  arena().levelsInUse = inUse;
}

/** Returns the first cell after the level's own. */
function divideLevel(level: Level, firstCell: i32): i32 {
  const width = f32x4.extract_lane(level.bounds, 0) + f32x4.extract_lane(level.bounds, 2);
  const height = f32x4.extract_lane(level.bounds, 1) + f32x4.extract_lane(level.bounds, 3);
  level.rowsPerUnit = 1 / larger(2 * (level.radius + level.lookahead), larger(width, height) / MAX_CELLS_ACROSS);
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
  for (let rank = begin; rank < end; rank++) {
    const from = inputAt(rowAt(rank));
    const body = bodyAt(rank);
    for (let at: usize = 0; at < offsetof<Body>(); at += 16)
      v128.store(changetype<usize>(body) + at, v128.load(changetype<usize>(from) + at));
    store<f32>(plan.xs + (rank << 2), from.x);
    store<f32>(plan.ys + (rank << 2), from.y);
  }
}
