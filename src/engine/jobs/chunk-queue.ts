// How the threads of a parallel section share out each kernel's rows: through a few words of shared memory, and no
// messages. Each thread has a range of chunks, which it works through from the front. Then it steals from the others' backs.
import { sharedArray } from '../../core/arrays.js';
import { NotShared } from '../../core/jobs.js';
import { MAX_THREADS } from '../../sim/world/jobs.js';

export const MAX_WORKERS = MAX_THREADS - 1;
/** It must fit in half a word. More rows than this make the chunks larger. */
const MAX_CHUNKS = 1 << 14;
/** About as long as the main thread's own steps between two kernels take at 10,000 agents. Waking a parked thread costs as much. */
const SPINS_BEFORE_PARKING = 50_000;

// Each of the contended words has a cache line to itself.
const LINE = 16;
/** The number of the open section. */
const SECTION = 0;
const VIEW = 1;
const KERNEL = 2;
const COUNT = 3;
const CHUNK_ROWS = 4;
const THREADS = 5;
/** Changes whenever there is news for the workers. */
const ROUND = LINE;
const DONE = 2 * LINE;
/** For each thread: the first unclaimed chunk of its range in the upper half, and the end of those in the lower. */
const RANGES = 3 * LINE;
/** For each chunk: 0, the id of the thread that is on it, or one of the two below. */
const OWNERS = RANGES + MAX_THREADS * LINE;
const FINISHED = -1;
const DROPPED = -2;
const LOWER_HALF = 0xffff;
const NO_CHUNK = -1;

export type RunRange = (kernel: number, begin: number, end: number) => void;

/** One `parallelFor`. */
export interface Loop {
  /** The number under which the workers have been sent its view. */
  readonly view: number;
  readonly kernel: number;
  readonly count: number;
  readonly chunkRows: number;
  readonly threads: number;
}

export class ChunkQueue {
  readonly words: Int32Array;

  constructor(words: Int32Array = sharedArray(Int32Array, OWNERS + MAX_CHUNKS)) {
    this.words = words;
  }

  /** Releases the workers of the section before, and returns the number of the next. */
  nextSection(): number {
    const section = Atomics.add(this.words, SECTION, 1) + 1;
    this.announce();
    return section | 0;
  }

  post({ view, kernel, count, chunkRows, threads }: Loop): void {
    const { words } = this;
    words[KERNEL] = kernel;
    words[COUNT] = count;
    words[CHUNK_ROWS] = Math.max(chunkRows, Math.ceil(count / MAX_CHUNKS));
    words[THREADS] = threads;
    words[DONE] = 0;
    Atomics.store(words, VIEW, view);
    const { chunkCount } = this;
    words.fill(0, OWNERS, OWNERS + chunkCount);
    // A thread gets the same share of each kernel, so that most rows stay in one core's cache.
    const startOf = (range: number): number => Math.ceil((range * chunkCount) / threads);
    for (let range = 0; range < threads; range++)
      Atomics.store(words, RANGES + range * LINE, (startOf(range) << 16) | startOf(range + 1));
    this.announce();
  }

  /**
   * For a worker: takes chunks of one kernel after another, until the section is over. `runnerOf` gives undefined for a
   * view that this worker has not been sent.
   */
  serve(section: number, range: number, threadId: number, runnerOf: (view: number) => RunRange | undefined): void {
    const { words } = this;
    const isOpen = (): boolean => Atomics.load(words, SECTION) === section;
    for (let round = Atomics.load(words, ROUND); isOpen(); round = Atomics.load(words, ROUND)) {
      // Before any claim, so that nobody waits while the view is attached.
      const hasView = runnerOf(Atomics.load(words, VIEW)) !== undefined;
      while (hasView && isOpen()) {
        const chunk = this.claim(range);
        if (chunk === NO_CHUNK) break;
        // The claim may be of a later kernel, which it now holds open.
        this.work(chunk, threadId, () => runnerOf(words[VIEW]));
      }
      if (!this.spinWhile(ROUND, round)) Atomics.wait(words, ROUND, round);
    }
  }

  /** For the main thread: takes chunks until none is unclaimed. */
  drain(runRange: RunRange): void {
    const runner = (): RunRange => runRange;
    for (let chunk = this.claim(0); chunk !== NO_CHUNK; chunk = this.claim(0)) this.work(chunk, 0, runner);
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
    const { words, chunkCount } = this;
    for (let chunk = 0; chunk < chunkCount; chunk++) if (words[OWNERS + chunk] !== FINISHED) this.run(chunk, runRange);
  }

  private get chunkCount(): number {
    return Math.ceil(this.words[COUNT] / this.words[CHUNK_ROWS]);
  }

  private announce(): void {
    Atomics.add(this.words, ROUND, 1);
    Atomics.notify(this.words, ROUND);
  }

  private claim(ownRange: number): number {
    const { words } = this;
    const threads = words[THREADS];
    for (let offset = 0; offset < threads; offset++) {
      const at = RANGES + ((ownRange + offset) % threads) * LINE;
      for (let left = Atomics.load(words, at); left >> 16 < (left & LOWER_HALF); left = Atomics.load(words, at)) {
        if (Atomics.compareExchange(words, at, left, offset === 0 ? left + (1 << 16) : left - 1) === left)
          return offset === 0 ? left >> 16 : (left & LOWER_HALF) - 1;
      }
    }
    return NO_CHUNK;
  }

  private work(chunk: number, threadId: number, runner: () => RunRange | undefined): void {
    const { words, chunkCount } = this;
    words[OWNERS + chunk] = threadId;
    try {
      const runRange = runner();
      if (runRange) this.run(chunk, runRange);
    } catch (error) {
      // `redoUnfinished` runs the main thread's again, and throws, once no worker is on a chunk.
      if (threadId !== 0 && !(error instanceof NotShared)) throw error;
    } finally {
      if (words[OWNERS + chunk] !== FINISHED) words[OWNERS + chunk] = DROPPED;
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
