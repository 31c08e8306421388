// The cost of the cheapest 8-way walk between cells of one sector that does not leave it. Cells are counted within the tile.
import { lowestBit } from '../../../core/bits.js';
import { BucketQueue } from '../../../core/bucket-queue.js';
import * as directions from '../directions.js';
import * as tiles from '../tile.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { directionToward, NO_DIRECTION, ONWARD_MOVES, octileUnits, STEP_UNITS, STEP_X, STEP_Y, STRAIGHT_UNITS } =
  directions;
const { CHEAPEST_COST, costOf, LEVEL, MOVES_SHIFT, movesOf, SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } = tiles;

/** More than any walk within a sector can cost. */
export const UNREACHABLE = 0x3fff_ffff;

const SECTOR_CELLS = SECTOR_SIDE * SECTOR_SIDE;
const SETTLED = 255;
/** No step is cheaper than a bucket is wide, so the cells in one bucket cannot improve each other. */
const BUCKET_UNITS = 2 * STRAIGHT_UNITS;
const STEP_OFFSETS = STEP_X.map((x, direction) => STEP_Y[direction] * SECTOR_SIDE + x);
const MOVES_WITHIN = Uint8Array.from({ length: SECTOR_CELLS }, (_, cell) =>
  STEP_X.reduce((moves, stepX, direction) => {
    const outside = (((cell & SECTOR_MASK) + stepX) | ((cell >> SECTOR_SHIFT) + STEP_Y[direction])) & ~SECTOR_MASK;
    return outside === 0 ? moves | (1 << direction) : moves;
  }, 0),
);

export function cellWithinSector(x: number, y: number): number {
  return ((y & SECTOR_MASK) << SECTOR_SHIFT) + (x & SECTOR_MASK);
}

/** Measures from one cell to others of its region. It floods the sector only where no clear line gives the answer, and only as far as it must. */
export class SectorDijkstra {
  private readonly open = new BucketQueue();
  private readonly costs = new Int32Array(SECTOR_CELLS);
  private readonly arrivals = new Uint8Array(SECTOR_CELLS);
  private words: Int32Array = this.costs;
  private tile = 0;
  private source = 0;
  private isFlooding = false;

  setSource(words: Int32Array, tile: number, source: number): void {
    this.words = words;
    this.tile = tile;
    this.source = source;
    this.isFlooding = false;
  }

  costTo(target: number): number {
    const { source, costs, arrivals } = this;
    if (this.isFlooding && arrivals[target] === SETTLED) return costs[target];
    if (this.isClearLine(source, target) || this.isClearLine(target, source))
      return this.words[this.tile + CHEAPEST_COST] * unitsBetween(source, target);
    if (!this.isFlooding) this.startFlood();
    this.flood(target);
    return costs[target];
  }

  /** Whether the walk that goes diagonally and then straight meets only the sector's cheapest ground. */
  private isClearLine(from: number, to: number): boolean {
    const { words, tile } = this;
    const cheapest = words[tile + CHEAPEST_COST];
    let cell = from;
    while (cell !== to) {
      const acrossX = (to & SECTOR_MASK) - (cell & SECTOR_MASK);
      const acrossY = (to >> SECTOR_SHIFT) - (cell >> SECTOR_SHIFT);
      const direction = directionToward(acrossX, acrossY);
      const wanted = cheapest | (1 << (MOVES_SHIFT + direction));
      const run = Math.min(Math.abs(acrossX), Math.abs(acrossY)) || Math.abs(acrossX + acrossY);
      for (let step = 0; step < run; step++, cell += STEP_OFFSETS[direction]) {
        if ((words[tile + cell] & (wanted | 255)) !== wanted) return false;
      }
    }
    return costOf(words[tile + to]) === cheapest;
  }

  private startFlood(): void {
    const { open, costs, arrivals } = this;
    this.isFlooding = true;
    costs.fill(UNREACHABLE);
    arrivals.fill(NO_DIRECTION);
    costs[this.source] = 0;
    open.clear();
    open.push(this.source, 0);
  }

  /** Goes on with Dijkstra's search until it has settled `target`. */
  private flood(target: number): void {
    const { words, tile, open, costs, arrivals } = this;
    while (arrivals[target] !== SETTLED && open.size > 0) {
      const cell = open.pop();
      const arrival = arrivals[cell];
      if (arrival === SETTLED) continue;
      arrivals[cell] = SETTLED;
      const word = words[tile + cell];
      const onward = (word & LEVEL) !== 0 ? ONWARD_MOVES[256 * arrival + movesOf(word)] : movesOf(word);
      for (let moves = onward & MOVES_WITHIN[cell]; moves !== 0; moves &= moves - 1) {
        const direction = lowestBit(moves);
        const next = cell + STEP_OFFSETS[direction];
        const cost = costs[cell] + STEP_UNITS[direction] * (costOf(word) + costOf(words[tile + next]));
        if (cost >= costs[next]) continue;
        costs[next] = cost;
        arrivals[next] = direction;
        open.push(next, (cost / BUCKET_UNITS) | 0);
      }
    }
  }
}

/** Over open ground of cost 1. */
export function unitsBetween(from: number, to: number): number {
  return octileUnits((to & SECTOR_MASK) - (from & SECTOR_MASK), (to >> SECTOR_SHIFT) - (from >> SECTOR_SHIFT));
}
