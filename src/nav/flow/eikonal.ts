// The cost to go from every cell of a grid, at any angle: a first-order solution of the Eikonal equation.
import { grown } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';

/** A cell's step is the cost of crossing it, in these parts of one. */
export const STEP_PARTS = 8;

/** Cells in one bucket come out newest first, which adds under 1% to a cost. */
const BUCKETS_PER_CELL = 8;
/** More than the costliest step spans, so that the front never laps itself. */
const RING = 4096;
const RING_MASK = RING - 1;
const PER_PART = 1 / STEP_PARTS;
const NONE = 0;

/**
 * Fast marching with buckets, which solves and queues each cell once: when its lowest neighbour comes out of the queue.
 * Over ground of one cost its other upwind neighbour has a value by then, since that one's lowest came out earlier.
 * The grid's outermost cells must have no step. Nothing passes a corner, since only the four sides are consulted.
 */
export class FastMarcher {
  readonly stride: number;
  /** Infinity until the cell is settled. */
  readonly values: Float32Array;
  /** Zero where the front may not enter, and negated once the cell is settled. */
  readonly steps: Int16Array;
  /** From a cell to its neighbour in each straight direction. */
  private readonly sides: Int32Array;
  /** The cell after each in its bucket. */
  private readonly links: Int32Array;
  private readonly heads = new Int32Array(RING);
  /** Each is a bucket times the number of cells, plus a cell, so that they sort by both. */
  private sources = new Float64Array(256);
  private sourceCount = 0;
  private nextSource = 0;
  // Fractions, so that V8 stores these fields as doubles from the start.
  private bucketsPerCost = 0.5;
  private bucket = 0.5;
  /** The present bucket's place in the ring. */
  private slot = 0;
  private queued = 0;

  constructor(stride: number, rows: number) {
    this.stride = stride;
    this.sides = Int32Array.of(1, stride, -1, -stride);
    this.values = new Float32Array(stride * rows);
    this.steps = new Int16Array(stride * rows);
    this.links = new Int32Array(stride * rows);
  }

  get isSpent(): boolean {
    return this.queued === 0 && this.nextSource === this.sourceCount;
  }

  /** Forgets the last front, which must be spent. The caller then writes the steps, and the values that it knows. */
  reset(cheapestCost: number): void {
    this.values.fill(Infinity);
    this.bucketsPerCost = BUCKETS_PER_CELL / cheapestCost;
    this.sourceCount = 0;
    this.nextSource = 0;
  }

  /** The front will spread from a cell that was given a value and has no step. */
  addSource(cell: number): void {
    const { values } = this;
    if (this.sourceCount === this.sources.length) this.sources = grown(this.sources);
    this.sources[this.sourceCount++] = Math.floor(values[cell] * this.bucketsPerCost) * values.length + cell;
  }

  start(): void {
    this.sources.subarray(0, this.sourceCount).sort();
  }

  /** Spreads from at least `count` cells, or all that are left. Where it pauses has no effect on the values. */
  advance(count: number): void {
    const { sources, values } = this;
    for (let left = count; left > 0 && !this.isSpent; ) {
      const source = this.nextSource < this.sourceCount ? sources[this.nextSource] : Infinity;
      const due = Math.floor(source / values.length);
      if (this.queued === 0) this.bucket = due;
      for (; this.bucket < due && this.queued > 0 && left > 0; this.bucket++) left -= this.emptyBucket();
      if (this.bucket < due) continue;
      this.nextSource++;
      this.spreadFromSource((source - due * values.length) | 0);
    }
  }

  /** A source may be one of the outermost cells. */
  private spreadFromSource(cell: number): void {
    const { stride, steps } = this;
    if (cell >= stride && steps[cell - stride] > 0) this.settle(cell - stride);
    if (cell + stride < steps.length && steps[cell + stride] > 0) this.settle(cell + stride);
    if (steps[cell - 1] > 0) this.settle(cell - 1);
    if (steps[cell + 1] > 0) this.settle(cell + 1);
  }

  /** Returns how many cells it held. */
  private emptyBucket(): number {
    const { steps, links, heads, stride, slot } = this;
    let count = 0;
    for (let cell = heads[slot]; cell !== NONE; cell = heads[slot]) {
      heads[slot] = links[cell];
      count++;
      // Which sides are waiting cannot be predicted, so they are gathered without a branch.
      let waiting = isPositive(steps[cell + 1]) | (isPositive(steps[cell + stride]) << 1);
      waiting |= (isPositive(steps[cell - 1]) << 2) | (isPositive(steps[cell - stride]) << 3);
      for (; waiting !== 0; waiting &= waiting - 1) this.settle(cell + this.sides[lowestBit(waiting)]);
    }
    this.queued -= count;
    this.slot = (slot + 1) & RING_MASK;
    return count;
  }

  private settle(cell: number): void {
    const { values, steps, heads, stride } = this;
    const across = Math.min(values[cell - 1], values[cell + 1]);
    const down = Math.min(values[cell - stride], values[cell + stride]);
    const value = solve(across, down, steps[cell] * PER_PART);
    const slot = (this.slot + Math.max((value * this.bucketsPerCost - this.bucket) | 0, 0)) & RING_MASK;
    values[cell] = value;
    steps[cell] = -steps[cell];
    this.links[cell] = heads[slot];
    heads[slot] = cell;
    this.queued++;
  }
}

/** As 1 or 0. */
function isPositive(step: number): number {
  return (0 - step) >>> 31;
}

/** The value of a cell, from the least of its neighbours' along each axis. */
function solve(across: number, down: number, cost: number): number {
  const gap = across - down;
  if (Math.abs(gap) >= cost) return Math.min(across, down) + cost;
  return (across + down + Math.sqrt(2 * cost * cost - gap * gap)) / 2;
}
