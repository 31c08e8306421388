// The cost to go from every cell of a grid, at any angle: a first-order solution of the Eikonal equation.
import { grown } from '../../core/arrays.js';

/** A cell's step is the cost of crossing it, in these parts of one. */
export const STEP_PARTS = 8;

/** Cells in one bucket are settled in any order. Finer buckets than this no longer change the answers. */
const BUCKETS_PER_CELL = 8;
/** More than the dearest step spans, so that the front never laps itself. */
const RING = 4096;
const RING_MASK = RING - 1;
const PER_PART = 1 / STEP_PARTS;
const NONE = 0;

/**
 * Fast marching with buckets, which queues and solves each cell once. A cell is queued by the first neighbour to be
 * settled, at the cost of a straight step from there. On a smooth front its other upwind neighbour comes out before it.
 * The grid's outermost cells must have no step. Nothing passes a corner, since only the four sides are consulted.
 */
export class Wave {
  readonly stride: number;
  /** Infinity until the cell is settled. */
  readonly values: Float32Array;
  /** Zero where the wave may not enter, and negated once the cell is queued. */
  readonly steps: Int16Array;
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
    this.values = new Float32Array(stride * rows);
    this.steps = new Int16Array(stride * rows);
    this.links = new Int32Array(stride * rows);
  }

  get isSpent(): boolean {
    return this.queued === 0 && this.nextSource === this.sourceCount;
  }

  /** Forgets the last wave, which must be spent. The caller then writes the steps, and the values that it knows. */
  reset(cheapestCost: number): void {
    this.values.fill(Infinity);
    this.bucketsPerCost = BUCKETS_PER_CELL / cheapestCost;
    this.sourceCount = 0;
    this.nextSource = 0;
  }

  /** The wave will spread from a cell that was given a value and has no step. */
  addSource(cell: number): void {
    const { values } = this;
    if (this.sourceCount === this.sources.length) this.sources = grown(this.sources);
    this.sources[this.sourceCount++] = Math.floor(values[cell] * this.bucketsPerCost) * values.length + cell;
  }

  start(): void {
    this.sources.subarray(0, this.sourceCount).sort();
  }

  /** Settles at least `count` cells, or all that are left. Where it pauses has no effect on the values. */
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
    const { stride, values } = this;
    if (cell >= stride) this.offer(cell - stride, values[cell]);
    if (cell + stride < values.length) this.offer(cell + stride, values[cell]);
    this.offer(cell - 1, values[cell]);
    this.offer(cell + 1, values[cell]);
  }

  /** Returns how many cells it settled. */
  private emptyBucket(): number {
    const { values, steps, links, heads, stride, slot } = this;
    let settled = 0;
    for (let cell = heads[slot]; cell !== NONE; cell = heads[slot]) {
      heads[slot] = links[cell];
      const across = lesser(values[cell - 1], values[cell + 1]);
      const down = lesser(values[cell - stride], values[cell + stride]);
      const value = solve(across, down, -steps[cell] * PER_PART);
      values[cell] = value;
      settled++;
      if (steps[cell - 1] > 0) this.enqueue(cell - 1, value);
      if (steps[cell + 1] > 0) this.enqueue(cell + 1, value);
      if (steps[cell - stride] > 0) this.enqueue(cell - stride, value);
      if (steps[cell + stride] > 0) this.enqueue(cell + stride, value);
    }
    this.queued -= settled;
    this.slot = (slot + 1) & RING_MASK;
    return settled;
  }

  private offer(cell: number, from: number): void {
    if (this.steps[cell] > 0) this.enqueue(cell, from);
  }

  private enqueue(cell: number, from: number): void {
    const { steps, heads } = this;
    const ahead = ((from + steps[cell] * PER_PART) * this.bucketsPerCost - this.bucket) | 0;
    const slot = (this.slot + Math.max(ahead, 0)) & RING_MASK;
    steps[cell] = -steps[cell];
    this.links[cell] = heads[slot];
    heads[slot] = cell;
    this.queued++;
  }
}

/** `Math.min` pays for its care over NaN and -0, which never occur here. */
function lesser(first: number, second: number): number {
  return first < second ? first : second;
}

/** The value of a cell, from the least of its neighbours' along each axis. */
function solve(across: number, down: number, cost: number): number {
  const gap = across - down;
  if (Math.abs(gap) >= cost) return lesser(across, down) + cost;
  return (across + down + Math.sqrt(2 * cost * cost - gap * gap)) / 2;
}
