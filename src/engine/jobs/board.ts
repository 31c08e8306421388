// How the threads of one tick share out its phases: through a few words of shared memory, and no messages.
import { sharedArray } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';

/** Few enough that the threads end a phase together, and enough that claiming them costs nothing. */
const CHUNK_ROWS = 128;
const MAX_CHUNKS = Math.ceil(LIMITS.agents / CHUNK_ROWS);
/** About as long as the main thread's own steps between two phases take at 10,000 agents. Waking a parked thread costs as much. */
const SPINS_BEFORE_PARKING = 10_000;

// Each of the words that are fought over has a cache line to itself.
/** The number of the tick that is in hand. */
const SHIFT = 0;
const PHASE = 1;
const COUNT = 2;
/** A number for the phase in its upper half, and in its lower half how many chunks are unclaimed. */
const CLAIMS = 16;
const DONE = 32;
/** How many chunks the workers have taken. */
const TAKEN = 33;
/** For each chunk: 0, the id of the thread that is on it, or one of the two below. */
const OWNERS = 48;
const FINISHED = -1;
const DROPPED = -2;
const LOWER_HALF = 0xffff;

export type Work = (phase: number, begin: number, end: number) => void;

export class Board {
  readonly words: Int32Array;
  private takenByMain = 0;

  constructor(words: Int32Array = sharedArray(Int32Array, OWNERS + MAX_CHUNKS)) {
    this.words = words;
  }

  /** Sends home the workers of the shift before, and returns the number of the next. */
  turnShift(): number {
    const shift = Atomics.add(this.words, SHIFT, 1) + 1;
    this.announce(0);
    return shift | 0;
  }

  post(phase: number, count: number): void {
    const { words } = this;
    words[PHASE] = phase;
    words[COUNT] = count;
    words[DONE] = 0;
    words[TAKEN] = 0;
    this.takenByMain = 0;
    words.fill(0, OWNERS, OWNERS + this.chunkCount);
    this.announce(this.chunkCount);
  }

  /** For a worker: takes chunks of one phase after another, until the shift is over. */
  serve(shift: number, threadId: number, work: Work): void {
    const { words } = this;
    for (
      let claims = Atomics.load(words, CLAIMS);
      Atomics.load(words, SHIFT) === shift;
      claims = Atomics.load(words, CLAIMS)
    ) {
      if ((claims & LOWER_HALF) > 0) this.tryChunk(claims, threadId, work);
      else if (!this.spinWhile(CLAIMS, claims)) Atomics.wait(words, CLAIMS, claims);
    }
  }

  /** For the main thread: takes chunks until none is unclaimed. */
  drain(work: Work): void {
    for (
      let claims = Atomics.load(this.words, CLAIMS);
      (claims & LOWER_HALF) > 0;
      claims = Atomics.load(this.words, CLAIMS)
    )
      this.tryChunk(claims, 0, work);
  }

  /** Waits for the chunks that others are on, until none of them ends for so long. Returns whether all have. */
  awaitChunks(milliseconds: number): boolean {
    const { words, chunkCount } = this;
    for (let done = Atomics.load(words, DONE); done < chunkCount; done = Atomics.load(words, DONE)) {
      if (!this.spinWhile(DONE, done) && Atomics.wait(words, DONE, done, milliseconds) === 'timed-out') return false;
    }
    return true;
  }

  /** The ids of the threads that are still on a chunk. It has a 0 for one that has claimed a chunk and not signed for it. */
  laggards(): number[] {
    return [...this.words.subarray(OWNERS, OWNERS + this.chunkCount)].filter((owner) => owner >= 0);
  }

  /** Runs the chunks that a worker dropped or died on. No other thread may still be on them. */
  redoUnfinished(work: Work): void {
    for (let chunk = 0; chunk < this.chunkCount; chunk++)
      if (this.words[OWNERS + chunk] !== FINISHED) this.run(chunk, work);
  }

  private get chunkCount(): number {
    return Math.ceil(this.words[COUNT] / CHUNK_ROWS);
  }

  private announce(chunks: number): void {
    Atomics.store(this.words, CLAIMS, ((Atomics.load(this.words, CLAIMS) | LOWER_HALF) + 1) | chunks);
    Atomics.notify(this.words, CLAIMS);
  }

  /** A claim holds only if the word is as it was read, so one that was meant for an earlier phase fails. */
  private tryChunk(claims: number, threadId: number, work: Work): void {
    const { words } = this;
    if (Atomics.compareExchange(words, CLAIMS, claims, claims - 1) !== claims) return;
    const { chunkCount } = this;
    // They work from opposite ends, so that most rows stay in one core's cache from phase to phase.
    const chunk = threadId === 0 ? this.takenByMain++ : chunkCount - 1 - Atomics.add(words, TAKEN, 1);
    words[OWNERS + chunk] = threadId;
    try {
      this.run(chunk, work);
    } catch (error) {
      words[OWNERS + chunk] = DROPPED;
      if (threadId === 0) return; // `redoUnfinished` runs it again, and throws, once no worker is on a chunk.
      throw error;
    } finally {
      if (Atomics.add(words, DONE, 1) + 1 === chunkCount) Atomics.notify(words, DONE);
    }
  }

  private run(chunk: number, work: Work): void {
    const { words } = this;
    work(words[PHASE], chunk * CHUNK_ROWS, Math.min((chunk + 1) * CHUNK_ROWS, words[COUNT]));
    words[OWNERS + chunk] = FINISHED;
  }

  /** Returns whether the word changed. */
  private spinWhile(at: number, value: number): boolean {
    for (let spin = 0; spin < SPINS_BEFORE_PARKING; spin++) if (Atomics.load(this.words, at) !== value) return true;
    return false;
  }
}
