import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Piscina } from 'piscina';
import type { Priority, Ticket } from '../../core/jobs.js';
import { TileStore } from '../../nav/flow/tile-store.js';
import { PoolCrew } from './crew.js';
import { mainKernel } from './kernel-source.js';
import { type Job, type JobResult, runJob } from './run-job.js';
import type { ShiftJob } from './shift-job.js';

type Threads = Piscina<Job | ShiftJob | undefined, JobResult>;

const WORKER_FILE = new URL('../../../workers/jobs.js', import.meta.url).href;

/** A worker has its next job at hand, so it does not stand idle while the main thread is busy. */
const JOBS_PER_WORKER = 2;
/** One for a tick's near agents and one for its mid ones. They have room of their own, or route jobs would keep them out. */
const SHIFTS_PER_WORKER = 2;
/** A job is pure, so it can be run again after its worker dies. One that fails twice is at fault itself. */
const ATTEMPTS = 2;

class Entry implements Ticket<JobResult> {
  result: JobResult | undefined;
  readonly settled: Promise<JobResult | undefined>;
  /** Undefined once a thread has taken it. */
  job: Job | undefined;
  failures = 0;
  resolve!: (result: JobResult | undefined) => void;
  reject!: (error: unknown) => void;

  constructor(job: Job) {
    this.job = job;
    this.settled = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  take(): Job | undefined {
    const { job } = this;
    this.job = undefined;
    return job;
  }

  succeed(result: JobResult): void {
    this.result = result;
    this.resolve(result);
  }

  cancel(): void {
    if (this.take() !== undefined) this.resolve(undefined);
  }
}

/** Runs jobs on worker threads, by priority. With no workers, it runs them between turns of the event loop. */
export class Pool {
  readonly crew: PoolCrew;
  readonly tiles: TileStore;
  private readonly threads: Threads | undefined;
  private readonly capacity: number;
  private readonly log: Logger;
  /** By priority. A set keeps the order of arrival, and lets a hurried job leave from the middle. */
  private readonly waiting: Set<Entry>[] = [new Set(), new Set(), new Set()];
  private running = 0;
  private shifts = 0;
  private isStopped = false;

  private constructor(workers: number, log: Logger, tileCacheBytes: number) {
    this.tiles = new TileStore(tileCacheBytes);
    this.log = log;
    this.capacity = Math.max(1, workers * JOBS_PER_WORKER);
    const { kernel, source } = mainKernel();
    this.crew = new PoolCrew(kernel, {
      count: workers,
      available: () => Math.min(workers, workers * SHIFTS_PER_WORKER - this.shifts),
      start: (job) => void this.joinShift(job),
      dismiss: (id) => void this.threads?.threads.find(({ threadId }) => threadId === id)?.terminate(),
    });
    if (workers === 0) return;
    this.threads = new Piscina({
      filename: WORKER_FILE,
      workerData: source,
      minThreads: workers,
      maxThreads: workers,
      concurrentTasksPerWorker: JOBS_PER_WORKER + SHIFTS_PER_WORKER,
      stricterFIFO: true,
      recordTiming: false,
    });
    this.threads.on('error', (error) => {
      // A result that was on its way when the pool stopped is reported as one.
      if (!this.isStopped) log.error({ err: error }, 'a worker failed');
    });
  }

  static async start(workers: number, log: Logger, tileCacheBytes = 0): Promise<Pool> {
    const pool = new Pool(workers, log, tileCacheBytes);
    const { threads } = pool;
    // Where the worker's file cannot be loaded, a task would wait for ever.
    if (threads) await new Promise((ready, fail) => threads.once('error', fail).run(undefined).then(ready, fail));
    return pool;
  }

  submit<Given extends Job>(job: Given, priority: Priority): Ticket<JobResult<Given>> {
    const entry = new Entry(job);
    this.waiting[priority].add(entry);
    this.startJobs();
    return entry as Ticket<JobResult<Given>>;
  }

  async hurry(tickets: readonly Ticket<unknown>[]): Promise<unknown> {
    // From the back, since the workers take from the front. Each turn of the event loop hands them more.
    for (const ticket of tickets.toReversed()) {
      if (ticket instanceof Entry && this.runHere(ticket)) await nextTurn();
    }
    return Promise.all(tickets.map(({ settled }) => settled));
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const line of this.waiting) for (const entry of line) entry.cancel();
    await this.threads?.destroy();
  }

  private startJobs(): void {
    for (const line of this.waiting) {
      for (const entry of line) {
        if (this.running === this.capacity) return;
        line.delete(entry);
        if (entry.job !== undefined) void this.run(entry);
      }
    }
  }

  private async run(entry: Entry): Promise<void> {
    this.running++;
    if (this.threads) {
      await this.runOnWorker(entry, this.threads);
    } else {
      await nextTurn();
      this.runHere(entry);
    }
    this.running--;
    this.startJobs();
  }

  /** The tick goes on without a worker that fails, so there is nothing to run again. */
  private async joinShift(job: ShiftJob): Promise<void> {
    this.shifts++;
    await this.threads?.run(job).catch((error) => {
      if (!this.isStopped) this.log.warn({ err: error }, 'a worker failed during a tick');
    });
    this.shifts--;
  }

  private async runOnWorker(entry: Entry, threads: Threads): Promise<void> {
    const job = entry.take();
    try {
      entry.succeed(await threads.run(job));
    } catch (error) {
      if (++entry.failures === ATTEMPTS || threads.threads.length === 0) return entry.reject(error);
      this.log.warn({ err: error }, 'a job failed on its worker, and is run again');
      entry.job = job;
      this.waiting[0].add(entry);
    }
  }

  /** Returns whether the job was still there to run. */
  private runHere(entry: Entry): boolean {
    const job = entry.take();
    if (job === undefined) return false;
    try {
      entry.succeed(runJob(job));
    } catch (error) {
      entry.reject(error);
    }
    return true;
  }
}
