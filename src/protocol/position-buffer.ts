/// <reference lib="es2024.sharedmemory" />
// A world's agents in shared memory, as a triple buffer of three pages. The writer owns one and the reader another, and each trades its
// own for the spare in one atomic step. So neither waits, and no page is ever written while it is read.
import type { StreamEnd } from './frames.js';

export type PositionsEnd = StreamEnd | 'disconnected';

const PAGES = 3;
/** The control words. The first holds the spare page's number, plus `FRESH` if the reader has not had it. */
const SPARE = 0;
const ENDED = 1;
const FRESH = 4;
const ENDS = [
  null,
  'unsubscribed',
  'worldDestroyed',
  'worldStopped',
  'observerRemoved',
  'fogRemoved',
  'disconnected',
] as const;
/** The tick and the count, as float64. */
const HEAD_BYTES = 16;

/** Where each column of `count` agents begins, in bytes. The widest come first, so that all are aligned. */
export function columnsAt(
  count: number,
  axes: number,
): Record<'velocity' | 'heading' | 'id' | 'team' | 'tier' | 'end', number> {
  const velocity = 8 * axes * count;
  const heading = velocity + 4 * axes * count;
  const id = heading + 4 * axes * count;
  const team = id + 4 * count;
  const tier = team + 4 * count;
  return { velocity, heading, id, team, tier, end: tier + count };
}

/** Every agent of a world at the end of one tick, in order of id. The arrays are views of shared memory. */
export interface PositionColumns {
  readonly tick: number;
  readonly count: number;
  /** How many numbers an agent has in `at`, `velocity` and `heading`: 2 on a flat map and 3 on a 3D one. */
  readonly axes: number;
  readonly id: Uint32Array;
  readonly at: Float64Array;
  readonly velocity: Float32Array;
  readonly heading: Float32Array;
  readonly team: Uint32Array;
  /** 0 near, 1 mid, 2 far. */
  readonly tier: Uint8Array;
}

export interface PositionMemory {
  readonly axes: number;
  readonly control: Int32Array;
  readonly pages: readonly SharedArrayBuffer[];
}

export class TripleBufferWriter {
  readonly memory: PositionMemory;
  private page = 1;

  /** The pages grow in place, up to `maxAgents`. Until they do, that takes only addresses. */
  constructor(axes: number, maxAgents: number) {
    const maxByteLength = HEAD_BYTES + columnsAt(maxAgents, axes).end;
    const pages = Array.from({ length: PAGES }, () => new SharedArrayBuffer(HEAD_BYTES, { maxByteLength }));
    this.memory = { axes, pages, control: new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT)) };
    this.memory.control[SPARE] = 2;
  }

  write(tick: number, count: number, fill: (columns: Uint8Array) => void): void {
    const { axes, control, pages } = this.memory;
    const page = pages[this.page];
    const { end } = columnsAt(count, axes);
    if (page.byteLength < HEAD_BYTES + end) page.grow(HEAD_BYTES + end);
    new Float64Array(page, 0, 2).set([tick, count]);
    fill(new Uint8Array(page, HEAD_BYTES, end));
    this.page = Atomics.exchange(control, SPARE, this.page + FRESH) % FRESH;
  }
}

export class TripleBufferReader {
  private readonly memory: PositionMemory;
  private page = 0;
  private columns: PositionColumns | undefined;

  constructor(memory: PositionMemory) {
    this.memory = memory;
  }

  read(): PositionColumns {
    const { axes, control, pages } = this.memory;
    if (this.columns && Atomics.load(control, SPARE) < FRESH) return this.columns;
    this.page = Atomics.exchange(control, SPARE, this.page) % FRESH;
    this.columns = columnsIn(pages[this.page], axes);
    return this.columns;
  }
}

/** From either side. The first reason stands. */
export function endPositions(control: Int32Array, reason: PositionsEnd): void {
  Atomics.compareExchange(control, ENDED, 0, ENDS.indexOf(reason));
}

export function endOfPositions(control: Int32Array): PositionsEnd | null {
  return ENDS[Atomics.load(control, ENDED)];
}

function columnsIn(page: SharedArrayBuffer, axes: number): PositionColumns {
  const [tick, count] = new Float64Array(page, 0, 2);
  const offsets = columnsAt(count, axes);
  return {
    tick,
    count,
    axes,
    id: new Uint32Array(page, HEAD_BYTES + offsets.id, count),
    at: new Float64Array(page, HEAD_BYTES, axes * count),
    velocity: new Float32Array(page, HEAD_BYTES + offsets.velocity, axes * count),
    heading: new Float32Array(page, HEAD_BYTES + offsets.heading, axes * count),
    team: new Uint32Array(page, HEAD_BYTES + offsets.team, count),
    tier: new Uint8Array(page, HEAD_BYTES + offsets.tier, count),
  };
}
