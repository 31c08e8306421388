import { PAGE_BYTES } from '../../../core/webassembly/kernels.js';
import { BODY_WORDS, NOTE_DOUBLES, RESULT_WORDS, WALLS_WORDS } from './layout.js';

/** The functions of simd/index.ts. */
export interface KernelExports {
  reserve(capacity: number): number;
  inputsAt(): number;
  wallsAt(): number;
  resultsAt(): number;
  notesAt(): number;
  wakeRequestsAt(): number;
  alertsAt(): number;
  slotsAt(): number;
  /** Returns how many batches the ranks make. The functions below take ranges of those. */
  sortIntoCells(rows: number, stepSeconds: number, hasLookahead: boolean): number;
  arrange(begin: number, end: number): void;
  steer(worker: number, begin: number, end: number): void;
  pushApart(worker: number, begin: number, end: number): void;
  separate(pass: number, begin: number, end: number): void;
}

export interface KernelMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: number): number;
}

const MIN_CAPACITY = 1024;

/** The arrays of the kernel's memory that the tick reads and writes. Each has a row for every agent in the tick. */
function viewRows(code: KernelExports, buffer: ArrayBufferLike, capacity: number) {
  return {
    capacity,
    bodies: new Float32Array(buffer, code.inputsAt(), capacity * BODY_WORDS),
    bodyWords: new Int32Array(buffer, code.inputsAt(), capacity * BODY_WORDS),
    walls: new Float32Array(buffer, code.wallsAt(), capacity * WALLS_WORDS),
    results: new Float32Array(buffer, code.resultsAt(), capacity * RESULT_WORDS),
    resultWords: new Int32Array(buffer, code.resultsAt(), capacity * RESULT_WORDS),
    notes: new Float64Array(buffer, code.notesAt(), capacity * NOTE_DOUBLES),
    wakeRequests: new Uint8Array(buffer, code.wakeRequestsAt(), capacity),
    slots: new Int32Array(buffer, code.slotsAt(), capacity),
    alerts: new Uint8Array(buffer, code.alertsAt(), capacity),
  };
}

export type Rows = Readonly<ReturnType<typeof viewRows>>;

/** One thread's handle on the kernel. Its memory is scratch for the whole process, and one tick at a time owns it. */
export class CrowdKernel {
  readonly code: KernelExports;
  rows: Rows;
  private readonly memory: KernelMemory;
  private stances: Uint32Array | undefined;

  constructor(code: KernelExports, memory: KernelMemory) {
    this.code = code;
    this.memory = memory;
    this.rows = viewRows(code, memory.buffer, 0);
  }

  /** For the main thread, before a tick. `stances` is a table from stances.ts. */
  reserve(count: number, stances: Uint32Array): void {
    if (count <= this.rows.capacity && stances === this.stances) return;
    const capacity = count <= this.rows.capacity ? this.rows.capacity : Math.max(MIN_CAPACITY, Math.ceil(1.25 * count));
    const stancesAt = this.code.reserve(capacity);
    const lacking = stancesAt + stances.byteLength - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / PAGE_BYTES));
    new Uint32Array(this.memory.buffer, stancesAt).set(stances);
    this.stances = stances;
    if (capacity !== this.rows.capacity) this.rows = viewRows(this.code, this.memory.buffer, capacity);
  }

  /** For a worker: takes up the layout that the main thread has made. */
  follow(capacity: number): void {
    if (capacity === this.rows.capacity) return;
    // Without this, `buffer` may still have the length from before another thread grew it.
    this.memory.grow(0);
    this.rows = viewRows(this.code, this.memory.buffer, capacity);
  }
}
