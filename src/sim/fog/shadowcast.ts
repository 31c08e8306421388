// Shadowcasting over rows of bits, from the centre of one cell to the centres of the others. It costs time for each run of
// clear cells, not for each cell, and gives just what the test of sight would: a line may graze a corner, and cannot pass
// between two. A beam is the slopes, in columns for each row, between a least and a greatest.
import { grown } from '../../core/arrays.js';
import { findBit, hasBit, setSpan } from './bit-rows.js';
import type { Footprint } from './footprint.js';
import { castNarrow, MAX_NARROW_RADIUS } from './shadowcast-narrow.js';

/** Slopes are ratios of small whole numbers, so what is this near to a cell's centre or edge is on it. */
const ROUNDING = 1e-8;

/** The beams that enter a row, and those that leave it. */
let beams = new Float64Array(64);
let nextBeams = new Float64Array(64);

/**
 * Writes at `at` a patch of the clear cells that can be seen, given one of those that block, if any does. The viewer's
 * own never blocks.
 */
export function castShadows(disc: Footprint, blocked: Int32Array | undefined, out: Int32Array, at: number): void {
  if (disc.radius <= MAX_NARROW_RADIUS) {
    castNarrow(disc, blocked, out, at);
    return;
  }
  out.fill(0, at, at + disc.words);
  if (blocked !== undefined) castWide(disc, blocked, out, at);
  else for (let y = 0; y < disc.height; y++) disc.fillRow(disc.top + y, out, at + y * disc.rowWords, disc.left);
}

function castWide(disc: Footprint, blocked: Int32Array, out: Int32Array, at: number): void {
  const [column, row] = [disc.column - disc.left, disc.row - disc.top];
  const own = row * disc.rowWords;
  let first = column;
  while (first > 0 && !hasBit(blocked, own, first - 1)) first--;
  const last = Math.min(findBit(blocked, 0, own, column + 1, disc.width - 1), disc.width) - 1;
  setSpan(out, at + own, first, last);
  for (let step = -1; step <= 1; step += 2) {
    beams[0] = 2 * (first - column) - 1;
    beams[1] = 2 * (last - column) + 1;
    const rows = step < 0 ? row : disc.height - 1 - row;
    for (let away = 1, end = 2; away <= rows && end > 0; away++)
      end = crossRow(disc, blocked, out, at, own + step * away * disc.rowWords, away, end);
  }
}

/** Takes the beams up to `end` through a row, and returns where those that are left end. */
function crossRow(
  disc: Footprint,
  blocked: Int32Array,
  out: Int32Array,
  at: number,
  row: number,
  away: number,
  end: number,
): number {
  const column = disc.column - disc.left;
  const near = away - 0.5;
  const far = away + 0.5;
  const half = disc.halfWidthAt(away);
  let nextEnd = 0;
  for (let beam = 0; beam < end; beam += 2) {
    const low = beams[beam];
    const high = beams[beam + 1];
    const from = Math.max(column + (Math.floor(low * (low < 0 ? far : near) + 0.5 - ROUNDING) | 0), 0);
    const to = Math.min(column + (Math.floor(high * (high > 0 ? far : near) + 0.5 + ROUNDING) | 0), disc.width - 1);
    for (let first = findBit(blocked, -1, row, from, to); first <= to; ) {
      const last = Math.min(findBit(blocked, 0, row, first, to) - 1, to);
      const west = first - column - 0.5;
      const east = last - column + 0.5;
      const entersLow = Math.max(low, west / near);
      const entersHigh = Math.min(high, east / near);
      if (entersLow < entersHigh) {
        const firstSeen = Math.max(Math.ceil(entersLow * away - ROUNDING) | 0, first - column, -half);
        const lastSeen = Math.min(Math.floor(entersHigh * away + ROUNDING) | 0, last - column, half);
        setSpan(out, at + row, column + firstSeen, column + lastSeen);
        if (nextEnd === nextBeams.length) nextBeams = grown(nextBeams);
        nextBeams[nextEnd] = Math.max(entersLow, west / far);
        nextBeams[nextEnd + 1] = Math.min(entersHigh, east / far);
        if (nextBeams[nextEnd] < nextBeams[nextEnd + 1]) nextEnd += 2;
      }
      first = last < to ? findBit(blocked, -1, row, last + 1, to) : to + 1;
    }
  }
  const spent = beams;
  beams = nextBeams;
  nextBeams = spent;
  return nextEnd;
}
