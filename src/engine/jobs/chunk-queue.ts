// How the threads of a parallel section share out each kernel's rows: through a few words of shared memory, and no messages.
import { sharedArray } from '../../core/arrays.js';

/** It must fit in half a word. More rows than this make the chunks larger. */
const MAX_CHUNKS = 1 << 14;
/** About as long as the main thread's own steps between two kernels take at 10,000 agents. Waking a parked thread costs as much. */
const SPINS_BEFORE_PARKING = 10_000;

// Each of the contended words has a cache line to itself.
/** The number of the open section. */
const SECTION = 0;
const KERNEL = 1;
const COUNT = 2;
const CHUNK_ROWS = 3;
/** A generation number in its upper half, and in its lower half how many chunks are unclaimed. */
const CLAIMS = 16;
const DONE = 32;
/** How many chunks the workers have taken. */
const TAKEN = 33;
/** For each chunk: 0, the id of the thread that is on it, or one of the two below. */
const OWNERS = 48;
const FINISHED = -1;
const DROPPED = -2;
const LOWER_HALF = 0xffff;

export type RunRange = (kernel: number, begin: number, end: number) => void;

export class ChunkQueue {
  readonly words: Int32Array;
  private takenByMain = 0;

  constructor(words: Int32Array = sharedArray(Int32Array, OWNERS + MAX_CHUNKS)) {
    this.words = words;
  }

  /** Releases the workers of the section before, and returns the number of the next. */
  nextSection(): number {
    const section = Atomics.add(this.words, SECTION, 1) + 1;
    this.announce(0);
    return section | 0;
  }

  post(kernel: number, count: number, chunkRows: number): void {
    const { words } = this;
    words[KERNEL] = kernel;
    words[COUNT] = count;
    words[CHUNK_ROWS] = Math.max(chunkRows, Math.ceil(count / MAX_CHUNKS));
    words[DONE] = 0;
    words[TAKEN] = 0;
    this.takenByMain = 0;
    words.fill(0, OWNERS, OWNERS + this.chunkCount);
    this.announce(this.chunkCount);
  }

  /** For a worker: takes chunks of one kernel after another, until the section is over. */
  serve(section: number, threadId: number, runRange: RunRange): void {
    const { words } = this;
    for (
      let claims = Atomics.load(words, CLAIMS);
      Atomics.load(words, SECTION) === section;
      claims = Atomics.load(words, CLAIMS)
    ) {
      if ((claims & LOWER_HALF) > 0) this.tryChunk(claims, threadId, runRange);
      else if (!this.spinWhile(CLAIMS, claims)) Atomics.wait(words, CLAIMS, claims);
    }
  }

  /** For the main thread: takes chunks until none is unclaimed. */
  drain(runRange: RunRange): void {
    for (
      let claims = Atomics.load(this.words, CLAIMS);
      (claims & LOWER_HALF) > 0;
      claims = Atomics.load(this.words, CLAIMS)
    )
      this.tryChunk(claims, 0, runRange);
  }

  /** Waits for the chunks that others are on, until none of them ends for so long. Returns whether all have. */
  awaitChunks(milliseconds: number): boolean {
    const { words, chunkCount } = this;
    for (let done = Atomics.load(words, DONE); done < chunkCount; done = Atomics.load(words, DONE)) {
      if (!this.spinWhile(DONE, done) && Atomics.wait(words, DONE, done, milliseconds) === 'timed-out') return false;
    }
    return true;
  }

  /** The ids of the threads that are still on a chunk. It has a 0 for one that has claimed a chunk and not yet written its id. */
  stragglers(): number[] {
    return [...this.words.subarray(OWNERS, OWNERS + this.chunkCount)].filter((owner) => owner >= 0);
  }

  /** Runs the chunks that a worker dropped or died on. No other thread may still be on them. */
  redoUnfinished(runRange: RunRange): void {
    for (let chunk = 0; chunk < this.chunkCount; chunk++)
      if (this.words[OWNERS + chunk] !== FINISHED) this.run(chunk, runRange);
  }

  private get chunkCount(): number {
    return Math.ceil(this.words[COUNT] / this.words[CHUNK_ROWS]);
  }

  private announce(chunks: number): void {
    Atomics.store(this.words, CLAIMS, ((Atomics.load(this.words, CLAIMS) | LOWER_HALF) + 1) | chunks);
    Atomics.notify(this.words, CLAIMS);
  }

  /** A claim holds only if the word is as it was read, so one that was meant for an earlier kernel fails. */
  private tryChunk(claims: number, threadId: number, runRange: RunRange): void {
    const { words } = this;
    if (Atomics.compareExchange(words, CLAIMS, claims, claims - 1) !== claims) return;
    const { chunkCount } = this;
    // They work from opposite ends, so that most rows stay in one core's cache from kernel to kernel.
    const chunk = threadId === 0 ? this.takenByMain++ : chunkCount - 1 - Atomics.add(words, TAKEN, 1);
    words[OWNERS + chunk] = threadId;
    try {
      this.run(chunk, runRange);
    } catch (error) {
      words[OWNERS + chunk] = DROPPED;
      if (threadId === 0) return; // `redoUnfinished` runs it again, and throws, once no worker is on a chunk.
      throw error;
    } finally {
      if (Atomics.add(words, DONE, 1) + 1 === chunkCount) Atomics.notify(words, DONE);
    }
  }

  private run(chunk: number, runRange: RunRange): void {
    const { words } = this;
    const begin = chunk * words[CHUNK_ROWS];
    runRange(words[KERNEL], begin, Math.min(begin + words[CHUNK_ROWS], words[COUNT]));
    words[OWNERS + chunk] = FINISHED;
  }

  /** Returns whether the word changed. */
  private spinWhile(at: number, value: number): boolean {
    for (let spin = 0; spin < SPINS_BEFORE_PARKING; spin++) if (Atomics.load(this.words, at) !== value) return true;
    return false;
  }
}
