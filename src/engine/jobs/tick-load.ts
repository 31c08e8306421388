// What one world's kernels have been measured to cost, and so how to share them out. No result depends on it.

/** Short enough that the threads end a kernel together, and long enough that claiming a chunk costs nothing. */
const CHUNK_MILLISECONDS = 0.06;
/** A kernel that is called often is compiled sooner than one that stays in a long loop. */
const MAX_CHUNK_ROWS = 512;
/** For less, a parked worker wakes too late to help. */
const MIN_SHARED_MILLISECONDS = 0.1;
/** Until they are measured: an agent's row, and what a worker costs the main thread in a tick. */
const DEFAULT_ROW_MILLISECONDS = 0.0005;
const DEFAULT_WORKER_MILLISECONDS = 0.15;
/** A worker costs as much again outside the tick, where its answer is taken in. */
const COST_PER_MEASURED = 2;
/** The weight of the latest measurement. */
const SMOOTHING = 0.125;

export class TickLoad {
  /** Of the latest tick: the time in kernels that were long enough to share, and how many threads were called in for them. */
  parallelMilliseconds = 0;
  threads = 1;
  private readonly rowMilliseconds = new Map<object, number>();
  /** How long one thread would take over those kernels: in this tick so far, and in the recent ones. */
  private work = 0;
  private recentWork = 0;
  private overhead = 0;
  private workerMilliseconds = DEFAULT_WORKER_MILLISECONDS;

  /** The threads are doubled for as long as that saves more than the new ones cost. */
  usefulWorkers(workers: number): number {
    let threads = 1;
    for (let more = 2; threads <= workers; more *= 2) {
      const next = Math.min(more, workers + 1);
      const gain = this.recentWork / threads - this.recentWork / next;
      if (gain <= (next - threads) * COST_PER_MEASURED * this.workerMilliseconds) break;
      threads = next;
    }
    return threads - 1;
  }

  chunkRows(kernel: object): number {
    return Math.min(MAX_CHUNK_ROWS, Math.ceil(CHUNK_MILLISECONDS / this.timeOfRow(kernel)));
  }

  isWorthSharing(kernel: object, count: number): boolean {
    return count > 1 && count * this.timeOfRow(kernel) >= MIN_SHARED_MILLISECONDS;
  }

  beginTick(threads: number): void {
    this.threads = threads;
    this.parallelMilliseconds = this.work = this.overhead = 0;
  }

  /** The main thread ran `ownRows` of `count` in `ownMilliseconds`, and then waited for the others. */
  noteKernel(kernel: object, count: number, ownRows: number, ownMilliseconds: number, waited: number): void {
    if (ownRows > 0) {
      const measured = ownMilliseconds / ownRows;
      this.rowMilliseconds.set(kernel, smoothed(this.rowMilliseconds.get(kernel) ?? measured, measured));
    }
    if (ownRows === count && !this.isWorthSharing(kernel, count)) return;
    this.work += count * this.timeOfRow(kernel);
    this.parallelMilliseconds += ownMilliseconds + waited;
    this.overhead += waited;
  }

  /** Time that the main thread would not have spent with no workers. */
  noteOverhead(milliseconds: number): void {
    this.overhead += milliseconds;
  }

  endTick(): void {
    // It rises at once, since a tick that is too long matters more than a worker that was called in for nothing.
    this.recentWork = Math.max(this.work, smoothed(this.recentWork, this.work));
    // With no workers it returns to the default, or one bad moment would keep them out for good.
    const measured = this.threads > 1 ? this.overhead / (this.threads - 1) : DEFAULT_WORKER_MILLISECONDS;
    this.workerMilliseconds = smoothed(this.workerMilliseconds, measured);
  }

  private timeOfRow(kernel: object): number {
    return this.rowMilliseconds.get(kernel) ?? DEFAULT_ROW_MILLISECONDS;
  }
}

function smoothed(estimate: number, measured: number): number {
  return estimate + SMOOTHING * (measured - estimate);
}
