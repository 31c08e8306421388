// The cost to go from every cell of a grid, at any angle: a first-order solution of the Eikonal equation.
import kernelBytes from '#kernels/marching';
import { grown } from '../../core/arrays.js';
import { compiledKernel, fixedMemory, PAGE_BYTES } from '../../core/webassembly/kernels.js';
import { CHUNK_BYTES, RING, WAITING } from './eikonal-layout.js';

/** The cells of one bucket are solved together, which adds under 1% to a cost. */
const BUCKETS_PER_CELL = 8;
/** The most cells that one `read` takes. They stay in the processor's cache until they are copied. */
export const MAX_READ_CELLS = 16_384;
/** The kernel reads and writes whole vectors, and so up to this many cells past a run. */
const SPARE_CELLS = 4;
const WORD_BYTES = Int32Array.BYTES_PER_ELEMENT;

// The kernel's memory. Its own data is in the first page. The cells follow these, and then the buckets' chunks.
const COSTS = PAGE_BYTES;
const HEADINGS = COSTS + WORD_BYTES * (MAX_READ_CELLS + SPARE_CELLS);
const MARGIN = HEADINGS + Uint16Array.BYTES_PER_ELEMENT * (MAX_READ_CELLS + SPARE_CELLS);

/** The exports of simd/index.ts. */
interface Kernel {
  placeCells(address: number, stride: number): void;
  layRun(cell: number, open: number, cost: number): void;
  beginFront(chunks: number, bucketsPerCost: number): void;
  addSource(cell: number, bucket: number): void;
  march(endBucket: number, count: number): number;
  isEmpty(): number;
  readRun(cell: number, count: number, scale: number, costs: number, headings: number): void;
}

/**
 * Fast marching with buckets, which solves and queues each cell once: when its lowest neighbour comes out of the queue.
 * Over ground of one cost its other upwind neighbour has a value by then, since that one's lowest came out earlier.
 * The grid's outermost cells must not be open. Nothing passes a corner, since only the four sides are consulted.
 *
 * Each marcher has a WebAssembly memory of its own, which is freed with it.
 */
export class FastMarcher {
  readonly stride: number;
  readonly rows: number;
  /** Infinity for a wall, and NaN for open ground that the front has yet to reach. */
  readonly values: Float32Array;
  /** What `read` gave, row by row. A cell with no value has Infinity and no heading. */
  readonly costs: Float32Array;
  readonly headings: Uint16Array;
  private readonly words: Int32Array;
  private readonly kernel: Kernel;
  private readonly chunks: number;
  /** Each is a bucket times the number of cells, plus a cell, so that they sort by both. */
  private sources = new Float64Array(256);
  private sourceCount = 0;
  private nextSource = 0;
  // A fraction, so that V8 stores this field as a double from the start.
  private bucketsPerCost = 0.5;

  constructor(stride: number, rows: number) {
    const cellCount = stride * rows;
    // A source may be one of the outermost cells, so there is a row of nothing before them and after them.
    const marginBytes = WORD_BYTES * (stride + SPARE_CELLS);
    const firstCell = MARGIN + marginBytes;
    this.chunks = CHUNK_BYTES * Math.ceil((firstCell + WORD_BYTES * cellCount + marginBytes) / CHUNK_BYTES);
    // Enough for every cell to be in the front. Only the chunks that are used take memory.
    const chunkCount = RING + Math.ceil(cellCount / (CHUNK_BYTES / WORD_BYTES - 1));
    const pages = Math.ceil((this.chunks + CHUNK_BYTES * chunkCount) / PAGE_BYTES);
    const memory = fixedMemory(pages);
    this.kernel = new WebAssembly.Instance(compiledKernel(kernelBytes), { env: { memory } }).exports as Kernel;
    this.kernel.placeCells(firstCell, stride);
    this.stride = stride;
    this.rows = rows;
    this.values = new Float32Array(memory.buffer, firstCell, cellCount);
    this.words = new Int32Array(memory.buffer, firstCell, cellCount);
    this.costs = new Float32Array(memory.buffer, COSTS, MAX_READ_CELLS);
    this.headings = new Uint16Array(memory.buffer, HEADINGS, MAX_READ_CELLS);
  }

  get isSpent(): boolean {
    return this.kernel.isEmpty() !== 0 && this.nextSource === this.sourceCount;
  }

  /** Forgets the last front. The caller then writes every cell: the ground, and the values that it knows. */
  reset(cheapestCost: number): void {
    this.bucketsPerCost = BUCKETS_PER_CELL / cheapestCost;
    this.kernel.beginFront(this.chunks, this.bucketsPerCost);
    this.sourceCount = 0;
    this.nextSource = 0;
  }

  /** Of 32 cells from `cell` on, those whose bit is set in `open` have this cost, and the rest are walls. */
  layRun(cell: number, open: number, cost: number): void {
    this.kernel.layRun(cell, open, cost);
  }

  layCell(cell: number, cost: number): void {
    this.words[cell] = WAITING | cost;
  }

  /** Whether it is open, and has no value yet. */
  isWaiting(cell: number): boolean {
    return this.words[cell] < 0;
  }

  /** The front will spread from a cell that was given a value. */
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
    const { kernel, sources, values } = this;
    let left = count;
    for (; this.nextSource < this.sourceCount; this.nextSource++) {
      const due = Math.floor(sources[this.nextSource] / values.length);
      left = kernel.march(due, left);
      if (left <= 0) return;
      kernel.addSource(sources[this.nextSource] - due * values.length, due);
    }
    kernel.march(Infinity, left);
  }

  /** Puts a box of cells, with its least corner at `cell`, in `costs` and `headings`. Values are multiplied by `scale`. */
  read(cell: number, width: number, height: number, scale: number): void {
    for (let y = 0, at = 0; y < height; y++, at += width) {
      const headings = HEADINGS + Uint16Array.BYTES_PER_ELEMENT * at;
      this.kernel.readRun(cell + y * this.stride, width, scale, COSTS + WORD_BYTES * at, headings);
    }
  }
}
