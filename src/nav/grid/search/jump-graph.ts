import kernelBytes from '#kernels/jump-search';
import { LIMITS } from '../../../core/limits.js';
import { compiledKernel, fixedMemory, MAX_PAGES, PAGE_BYTES } from '../../../core/webassembly/kernels.js';
import type { Polyline } from '../../polyline.js';
import type { SearchBudget } from '../../search-budget.js';
import type { Cells } from '../cells.js';
import { cellX, cellY, DIAGONAL_UNITS, NO_DIRECTION, STRAIGHT_UNITS } from '../directions.js';
import { landmarkRowOf } from '../landmark-rows.js';
import type { Landmarks } from '../landmarks.js';
import type { GridLayer } from '../layer.js';
import * as layout from './jump-layout.js';
import { JumpScanner, jumpsTo, mayBeJumpPoint } from './jump-scanner.js';
import { extendByLink, noWayFound } from './search-tree.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { LIST_END, LIST_JUMPS, LIST_MOVES, LIST_REACH, NO_PARENT, NODE_PARENT, NODE_VERTEX, SETTING_OUT } = layout;
const { VERTEX_CELL, VERTEX_DISTANCES, VERTEX_LISTS } = layout;

const VECTOR_BYTES = 16;
/** Half a cache line, so that a vertex with 16 landmarks lies in two. */
const ALIGNMENT = 32;
/** Vertices are looked up in blocks of 16 by 16 cells. The targets of a list lie close together, and so do their words. */
const BLOCK_SHIFT = 4;
const BLOCK_MASK = (1 << BLOCK_SHIFT) - 1;
const BLOCK_BYTES = 4 << (2 * BLOCK_SHIFT);
const MAX_VERTEX_BYTES = VERTEX_DISTANCES + 4 * LIMITS.landmarks;
/** The four diagonals through a cell cross the map twice, and each of their cells may have two jumps. */
const MAX_LIST_BYTES = LIST_JUMPS + 4 * (4 * LIMITS.gridSide + 4);

// The kernel's memory. What belongs to one search comes first: ends that are no jump points, and the start's list.
const OWN_START = 1024;
const OWN_GOAL = OWN_START + MAX_VERTEX_BYTES;
const START_LIST = OWN_GOAL + MAX_VERTEX_BYTES;
const ARENA = START_LIST + MAX_LIST_BYTES;
const INITIAL_PAGES = 2 * Math.ceil(ARENA / PAGE_BYTES);

/** The exports of simd/index.ts. */
interface Kernel {
  setGround(distanceBytes: number, straightCost: number, diagonalCost: number): void;
  forgetMemory(): void;
  search(start: number, goal: number, maxExpanded: number): number;
  firstNode(): number;
  expandedCount(): number;
}

/** Ends a search that needs more memory than the graph has. */
class OutOfMemory {
  readonly bytes: number;

  constructor(bytes: number) {
    this.bytes = bytes;
  }
}

const scanner = new JumpScanner();

/**
 * The jumps between the corners of one version of a layer and its landmarks, scanned for when a search first needs them and then
 * remembered. They depend on the cells alone, so remembering saves time and changes nothing else.
 * They lie in a WebAssembly memory of the graph's own, where its kernel searches them.
 */
export class JumpGraph {
  private words: Int32Array = new Int32Array(0);
  private used = ARENA;
  private kernel: Kernel;
  /** For each block of cells, 0 or the address of a word for each of its cells, which is 0 or the address of a vertex. */
  private blocks = new Uint32Array(0);
  private blockColumns = 0;
  private landmarks: Landmarks;
  private distanceBytes = 0;
  // Of the search in hand.
  private cells: Cells;
  private goal = 0;

  constructor(layer: GridLayer, cells: Cells) {
    this.kernel = this.moveToMemoryOf(INITIAL_PAGES);
    this.landmarks = layer.landmarks;
    this.cells = cells;
    this.clear(cells);
  }

  /** What it has in use. */
  get bytes(): number {
    return this.used + this.blocks.byteLength;
  }

  get capacityBytes(): number {
    return this.words.byteLength;
  }

  /** Forgets all, so that it can serve another version. */
  clear({ width, height }: Cells): void {
    this.used = ARENA;
    this.blockColumns = (width >> BLOCK_SHIFT) + 1;
    const count = this.blockColumns * ((height >> BLOCK_SHIFT) + 1);
    this.blocks = this.blocks.length === count ? this.blocks.fill(0) : new Uint32Array(count);
    this.kernel.forgetMemory();
  }

  /** Writes the cells at which the walk turns. Every open cell is taken to have the layer's cheapest cost. */
  search(layer: GridLayer, cells: Cells, start: number, goal: number, budget: SearchBudget, out: Polyline): void {
    const { landmarks, cheapestCost } = layer;
    this.landmarks = landmarks;
    this.distanceBytes = (4 * landmarks.count + VECTOR_BYTES - 1) & -VECTOR_BYTES;
    this.cells = cells;
    this.goal = goal;
    const end = this.findEnd(start, cheapestCost, budget.left);
    budget.spendMany(this.kernel.expandedCount());
    if (end === NO_PARENT) throw noWayFound();
    this.traceTo(end, out);
  }

  private findEnd(start: number, cost: number, maxExpanded: number): number {
    for (;;) {
      const { kernel, goal } = this;
      try {
        kernel.setGround(this.distanceBytes, 2 * cost * STRAIGHT_UNITS, 2 * cost * DIAGONAL_UNITS);
        const goalVertex = this.endAt(goal, OWN_GOAL);
        return kernel.search(start === goal ? goalVertex : this.endAt(start, OWN_START), goalVertex, maxExpanded);
      } catch (error) {
        if (!(error instanceof OutOfMemory)) throw error;
        const doubled = Math.min((2 * this.capacityBytes) / PAGE_BYTES, MAX_PAGES);
        this.kernel = this.moveToMemoryOf(Math.max(Math.ceil(error.bytes / PAGE_BYTES), doubled));
      }
    }
  }

  /** Returns the kernel that searches there. */
  private moveToMemoryOf(pages: number): Kernel {
    const memory = fixedMemory(pages);
    const words = new Int32Array(memory.buffer);
    words.set(this.words.subarray(0, this.used >>> 2));
    this.words = words;
    const host = {
      allocate: (bytes: number): number => this.allocate(bytes >>> 0, ALIGNMENT),
      scanList: (vertex: number, arrival: number): number => this.scanList(vertex >>> 0, arrival),
      jumpsToGoal: (cell: number, moves: number): boolean => jumpsTo(this.cells, cell, this.goal, moves),
    };
    return new WebAssembly.Instance(compiledKernel(kernelBytes), { env: { memory }, host }).exports as Kernel;
  }

  private endAt(cell: number, ownVertex: number): number {
    return mayBeJumpPoint(this.cells, cell) ? this.vertexAt(cell) : this.writeVertex(ownVertex, cell);
  }

  private vertexAt(cell: number): number {
    const x = cellX(cell);
    const y = cellY(cell);
    const block = (y >> BLOCK_SHIFT) * this.blockColumns + (x >> BLOCK_SHIFT);
    if (this.blocks[block] === 0) this.blocks[block] = this.emptyBlock();
    const at = (this.blocks[block] >>> 2) + ((y & BLOCK_MASK) << BLOCK_SHIFT) + (x & BLOCK_MASK);
    if (this.words[at] === 0)
      this.words[at] = this.writeVertex(this.allocate(VERTEX_DISTANCES + this.distanceBytes, ALIGNMENT), cell);
    return this.words[at];
  }

  private emptyBlock(): number {
    const address = this.allocate(BLOCK_BYTES, ALIGNMENT);
    this.words.fill(0, address >>> 2, (address + BLOCK_BYTES) >>> 2);
    return address;
  }

  private writeVertex(vertex: number, cell: number): number {
    const { words } = this;
    const { count, distances, rowIndex } = this.landmarks;
    const first = (vertex + VERTEX_DISTANCES) >>> 2;
    for (let at = vertex >>> 2; at < first; at++) words[at] = 0;
    words[(vertex + VERTEX_CELL) >>> 2] = cell;
    const row = count * landmarkRowOf(rowIndex, this.cells.sectorColumns, cellX(cell), cellY(cell));
    for (let landmark = 0; landmark < count; landmark++) words[first + landmark] = distances[row + landmark];
    for (let spare = count; spare < this.distanceBytes >> 2; spare++) words[first + spare] = 0;
    return vertex;
  }

  private scanList(vertex: number, arrival: number): number {
    const isStart = arrival === SETTING_OUT;
    scanner.scan(this.cells, this.words[(vertex + VERTEX_CELL) >>> 2], isStart ? NO_DIRECTION : arrival);
    const { jumps, count } = scanner;
    const { words } = this;
    const bytes = LIST_JUMPS + 4 * count;
    const list = isStart ? START_LIST : this.allocate(bytes, 4);
    for (let jump = 0; jump < count; jump++)
      words[((list + LIST_JUMPS) >>> 2) + jump] = this.vertexAt(jumps[jump] >> 2) | (jumps[jump] & 3);
    words[(list + LIST_END) >>> 2] = list + bytes;
    words[(list + LIST_REACH) >>> 2] = scanner.reach;
    words[(list + LIST_MOVES) >>> 2] = scanner.moves;
    if (!isStart) words[((vertex + VERTEX_LISTS) >>> 2) + arrival] = list;
    return list;
  }

  private allocate(bytes: number, alignment: number): number {
    const address = ((this.used + alignment - 1) & -alignment) >>> 0;
    if (address + bytes > this.capacityBytes) throw new OutOfMemory(address + bytes);
    this.used = address + bytes;
    return address;
  }

  private traceTo(end: number, out: Polyline): void {
    const { words } = this;
    const nodes = this.kernel.firstNode() >>> 0;
    // The search is over, so the links can be turned round in place.
    let first = NO_PARENT;
    for (let node = end; node !== NO_PARENT; ) {
      const parent = words[(nodes + node + NODE_PARENT) >>> 2];
      words[(nodes + node + NODE_PARENT) >>> 2] = first;
      first = node;
      node = parent;
    }
    out.count = 0;
    for (let node = first; node !== NO_PARENT; node = words[(nodes + node + NODE_PARENT) >>> 2])
      extendByLink(out, words[(words[(nodes + node + NODE_VERTEX) >>> 2] + VERTEX_CELL) >>> 2]);
  }
}
