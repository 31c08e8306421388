// The same shadowcasting for a disc whose rows each fit in one word, as most do. In whole numbers, with no division, it is
// several times as fast.
import type { Footprint } from './footprint.js';

export const MAX_NARROW_RADIUS = 15;

// V8 folds a module's own constants into its code, and not exported ones.
const RADIUS = 15;
/** Columns have so many bits after the point. */
const POINT = 16;
const ONE = 1 << POINT;
/** More than a slope's rounding comes to over all the rows, and less than any line misses a corner or a centre by. */
const ROUNDING = ONE / 256;

/** At `32 * row + edge + RADIUS`: the slope, for each half row, to the corner before column `edge` and after `row`. */
const SLOPES = new Int32Array(32 * (RADIUS + 1)).map((_, at) =>
  Math.round((((at & 31) - RADIUS - 0.5) / (2 * (at >> 5) + 1)) * ONE),
);
/** At `16 * squaredRadius + rowsAway`: that row of the disc, round bit `RADIUS`. */
const DISCS = new Int32Array(16 * (RADIUS + 1) * (RADIUS + 1)).map((_, at) => {
  const half = Math.floor(Math.sqrt((at >> 4) - (at & 15) * (at & 15)));
  return half >= 0 ? ((2 << (2 * half)) - 1) << (RADIUS - half) : 0;
});

/** Beams yet to be followed, as their two slopes and the row that they enter. Each row splits off at most 15. */
const waiting = new Int32Array(3 * 16 * (RADIUS + 1));

export function castNarrow(disc: Footprint, blocked: Int32Array | undefined, out: Int32Array, at: number): void {
  const { height } = disc;
  const column = disc.column - disc.left;
  const row = disc.row - disc.top;
  const all = (-1 >>> -disc.width) | 0;
  if (blocked !== undefined) {
    for (let y = 0; y < height; y++) out[at + y] = 0;
    const walls = (blocked[row] | ~all) & ~(1 << column);
    const first = 32 - Math.clz32(walls & ((1 << column) - 1));
    const after = walls & (-1 << column);
    const end = 31 - Math.clz32(after & -after);
    out[at + row] = (-1 << first) & ~(-1 << end);
    for (let step = -1; step <= 1; step += 2) {
      waiting[0] = SLOPES[first - column + RADIUS];
      waiting[1] = SLOPES[end - column + RADIUS];
      const rows = step < 0 ? row : height - 1 - row;
      let away = 1;
      if (blocked[row] === 0)
        for (; away <= rows && blocked[row + step * away] === 0; away++) out[at + row + step * away] = all;
      waiting[2] = away;
      followBeams(blocked, out, at, column, row, step, rows, all);
    }
  }
  const discRows = 16 * disc.squaredRadius;
  const lit = blocked === undefined ? all : 0;
  for (let y = 0; y < height; y++)
    out[at + y] = (out[at + y] | lit) & all & (DISCS[discRows + Math.abs(y - row)] >> (RADIUS - column));
}

/** Follows one beam to its end at a time, which keeps it in registers. */
function followBeams(
  blocked: Int32Array,
  out: Int32Array,
  at: number,
  column: number,
  row: number,
  step: number,
  rows: number,
  all: number,
): void {
  const centre = column << POINT;
  for (let end = 3; end > 0; ) {
    end -= 3;
    let low = waiting[end];
    let high = waiting[end + 1];
    for (let away = waiting[end + 2]; away <= rows && low < high; away++) {
      const y = row + step * away;
      const lowAt = (centre + Math.imul(low, 2 * away)) | 0;
      const highAt = (centre + Math.imul(high, 2 * away)) | 0;
      const crossed =
        all &
        between(
          (lowAt - Math.abs(low) + ONE / 2 - ROUNDING) >> POINT,
          (highAt + Math.abs(high) + ONE / 2 + ROUNDING) >> POINT,
        );
      let clear = crossed & ~blocked[y];
      if (clear === crossed) {
        out[at + y] |= centresBetween(lowAt, highAt);
        continue;
      }
      const cameLow = low;
      const cameHigh = high;
      for (high = low; clear !== 0; ) {
        const lowest = clear & -clear;
        const run = clear & ~(clear + lowest);
        clear ^= run;
        const west = 32 * away + RADIUS - column + 31 - Math.clz32(lowest);
        const east = 32 * away + RADIUS - column + 32 - Math.clz32(run);
        const entersLow = Math.max(cameLow, SLOPES[west - 32]);
        const entersHigh = Math.min(cameHigh, SLOPES[east - 32]);
        if (entersLow >= entersHigh) continue;
        out[at + y] |=
          run &
          centresBetween((centre + Math.imul(entersLow, 2 * away)) | 0, (centre + Math.imul(entersHigh, 2 * away)) | 0);
        if (low < high) {
          waiting[end++] = low;
          waiting[end++] = high;
          waiting[end++] = away + 1;
        }
        low = Math.max(entersLow, SLOPES[west]);
        high = Math.min(entersHigh, SLOPES[east]);
      }
    }
  }
}

function centresBetween(low: number, high: number): number {
  return between((low + ONE - ROUNDING) >> POINT, (high + ROUNDING) >> POINT);
}

/** The bits from `first` to `last`, either of which may lie outside the word. It has no branch to mispredict. */
function between(first: number, last: number): number {
  const fromFirst = (-1 << (first & ~(first >> 31))) & ((first - 32) >> 31);
  const toLast = (~(-2 << last) | ((31 - last) >> 31)) & ~(last >> 31);
  return fromFirst & toLast;
}
