// The corridor of a walk: in each row that it visits, the run of open cells that it is in.
import { grown } from '../../../core/arrays.js';
import type { Polyline } from '../../polyline.js';
import { ANY_COST, type Cells } from '../cells.js';
import * as tiles from '../tile.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { OPEN_ROWS, SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } = tiles;
const ANY = ANY_COST;

// A run's words: its row, and the barriers at its two ends.
const RUN_WORDS = 3;
const RUN_ROW = 0;
const RUN_WEST = 1;
const RUN_EAST = 2;

export class OpenRuns {
  count = 0;
  private runs = new Int32Array(256 * RUN_WORDS);
  private maxCost = ANY_COST;
  /** No taut line goes further aside than the walk, so these columns count as barriers. */
  private westLimit = 0;
  private eastLimit = 0;

  row(run: number): number {
    return this.runs[run * RUN_WORDS + RUN_ROW];
  }

  west(run: number): number {
    return this.runs[run * RUN_WORDS + RUN_WEST];
  }

  east(run: number): number {
    return this.runs[run * RUN_WORDS + RUN_EAST];
  }

  /** The walk is given by the cells at which it turns. Cells that cost more than `maxCost` are barriers. */
  list(cells: Cells, walk: Polyline, maxCost: number): void {
    let x = walk.x(0) | 0;
    let y = walk.y(0) | 0;
    let westmost = x;
    let eastmost = x;
    let rows = 1;
    for (let turn = 1; turn < walk.count; turn++) {
      westmost = Math.min(westmost, walk.x(turn) | 0);
      eastmost = Math.max(eastmost, walk.x(turn) | 0);
      rows += Math.abs(walk.y(turn) - walk.y(turn - 1)) | 0;
    }
    while (this.runs.length < rows * RUN_WORDS) this.runs = grown(this.runs);
    this.count = 0;
    this.maxCost = maxCost;
    this.westLimit = Math.max(westmost - 2, -1);
    this.eastLimit = Math.min(eastmost + 2, cells.width);
    this.enterRows(cells, x, y - 1, 0, y);
    for (let turn = 1; turn < walk.count; turn++) {
      const nextX = walk.x(turn) | 0;
      const nextY = walk.y(turn) | 0;
      if (nextY !== y) this.enterRows(cells, x, y, Math.sign(nextX - x) | 0, nextY);
      x = nextX;
      y = nextY;
    }
  }

  /** Those after `fromY`, up to `toY`. It scans the sectors itself, which is quicker than two calls of `Cells` for each row. */
  private enterRows(cells: Cells, fromX: number, fromY: number, stepX: number, toY: number): void {
    const { runs, westLimit, eastLimit, maxCost } = this;
    const stepY = toY > fromY ? 1 : -1;
    let end = this.count * RUN_WORDS;
    for (let x = fromX, y = fromY; y !== toY; ) {
      x = (x + stepX) | 0;
      y = (y + stepY) | 0;
      const sector = (Math.imul(y >> SECTOR_SHIFT, cells.sectorColumns) + (x >> SECTOR_SHIFT)) | 0;
      const here = barriersIn(cells, sector, y, maxCost);
      let barriers = here & (-1 >>> ~x);
      let right = x | SECTOR_MASK;
      for (let at = sector - 1; barriers === 0 && right - SECTOR_SIDE > westLimit; at--, right -= SECTOR_SIDE)
        barriers = barriersIn(cells, at, y, maxCost);
      const west = Math.max((right - Math.clz32(barriers)) | 0, westLimit);
      // A walk that is not the cheapest may come back to the run that it just left. A funnel cannot turn round, so that
      // visit is dropped.
      const before = end - 2 * RUN_WORDS;
      if (before >= 0 && runs[before + RUN_ROW] === y && runs[before + RUN_WEST] === west) {
        end -= RUN_WORDS;
        continue;
      }
      barriers = here & (-1 << x);
      let next = (x | SECTOR_MASK) + 1;
      for (let at = sector + 1; barriers === 0 && next < eastLimit; at++, next += SECTOR_SIDE)
        barriers = barriersIn(cells, at, y, maxCost);
      const beforeBarrier = ~barriers & (barriers - 1);
      runs[end + RUN_ROW] = y;
      runs[end + RUN_WEST] = west;
      runs[end + RUN_EAST] = Math.min((next - Math.clz32(beforeBarrier)) | 0, eastLimit);
      end += RUN_WORDS;
    }
    this.count = (end / RUN_WORDS) | 0;
  }
}

function barriersIn(cells: Cells, sector: number, y: number, maxCost: number): number {
  if (maxCost !== ANY) return ~cells.passableBits(sector, y, maxCost);
  return ~cells.words[(cells.table[sector] + OPEN_ROWS + (y & SECTOR_MASK)) | 0];
}
