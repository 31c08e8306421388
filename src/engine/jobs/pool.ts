import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Priority, SLICE_MICROS, type Ticket } from '../../core/jobs.js';
import { FLOW_TILE_BYTES, TileStore } from '../../nav/flow/tile-store.js';
import { Backlog } from './backlog.js';
import { FairQueue } from './fair-queue.js';
import { Sweeper } from './garbage.js';
import { JobEntry } from './job-entry.js';
import { type ParallelOptions, ParallelRunner } from './parallel-runner.js';
import { isLongJob, type Job, type JobResult, runJob, runLongJob } from './run-job.js';
import type { Outcome } from './thread.js';
import { mainResources } from './thread-resources.js';
import { Threads } from './threads.js';

const WORKER_FILE = new URL('../../../workers/jobs.js', import.meta.url).href;

/** A job is pure, so it can be run again. One that has failed this often is at fault itself. */
const ATTEMPTS = 3;
/** A thread that dies between jobs may have died of taking one in, so those that it holds cannot be tried for ever. */
const FAULTS_BY_BLAME = { wasRunning: 1, noneWasRunning: 0.25, otherWasRunning: 0 } as const;

const JOB_CLASSES = ['small', 'normal', 'long'] as const;
type JobClass = (typeof JOB_CLASSES)[number];
const MAX_SMALL_JOB_MICROS = SLICE_MICROS / 4;

export interface PoolOptions extends ParallelOptions {
  readonly workerHeapMegabytes?: number;
  readonly workerHangSeconds?: number;
  readonly workerFile?: string;
}

export interface PoolMeasures {
  readonly waiting: { high: number; normal: number; low: number };
  readonly running: number;
  /** Those of unanswered calls, most of which are not in a job yet. */
  readonly waitingQueries: number;
  /** These three count from the start. */
  readonly redone: number;
  readonly failed: number;
  readonly workersReplaced: number;
  /** Of flow tiles: those that no order is using, and all that has been set aside for them. */
  readonly tileCacheBytes: number;
  readonly tileMemoryBytes: number;
}

/** Runs jobs on worker threads, fairly, and again if they fail. With no workers, it runs them between turns of the event loop. */
export class Pool {
  readonly parallel: ParallelRunner;
  readonly tiles: TileStore;
  readonly backlog = new Backlog();
  readonly sweeper = new Sweeper((job) => this.threads.sweep(job));
  private readonly threads: Threads;
  private readonly log: Logger;
  private readonly queues = {
    small: new FairQueue<JobEntry>(),
    normal: new FairQueue<JobEntry>(),
    long: new FairQueue<JobEntry>(),
  };
  /** The queues that the main thread is working through. */
  private readonly drainedHere = new Set<JobClass>();
  private readonly counts = { running: 0, redone: 0, failed: 0 };
  private isStopped = false;

  private constructor(workers: number, log: Logger, tileCacheBytes: number, options: PoolOptions) {
    const { workerFile = WORKER_FILE, workerHeapMegabytes, workerHangSeconds = Infinity } = options;
    const { resources, shared } = mainResources();
    this.tiles = new TileStore(tileCacheBytes);
    this.log = log;
    this.threads = new Threads(
      workers,
      { file: workerFile, resources: shared, heapMegabytes: workerHeapMegabytes, hangSeconds: workerHangSeconds },
      log,
      () => this.startJobs(),
    );
    this.parallel = new ParallelRunner(resources, this.threads, options);
  }

  static async start(workers: number, log: Logger, tileCacheBytes = 0, options: PoolOptions = {}): Promise<Pool> {
    const pool = new Pool(workers, log, tileCacheBytes, options);
    try {
      await pool.threads.whenStarted();
    } catch (error) {
      await pool.stop();
      throw error;
    }
    return pool;
  }

  get workerCount(): number {
    return this.threads.count;
  }

  /** Within a priority, owners take turns. */
  submit<Given extends Job>(job: Given, priority: Priority, owner?: object): Ticket<JobResult<Given>> {
    const entry = new JobEntry(job, this.queues[classOf(job)], priority, owner);
    this.enqueue(entry);
    return entry as Ticket<JobResult<Given>>;
  }

  async hurry(tickets: readonly Ticket<unknown>[]): Promise<unknown> {
    // From the back, since the workers take from the front. Each turn of the event loop hands them more.
    for (const ticket of tickets.toReversed()) {
      if (!(ticket instanceof JobEntry)) continue;
      ticket.isHurried = true;
      if (this.takeOver(ticket)) await nextTurn();
    }
    return Promise.allSettled(tickets.map(({ settled }) => settled));
  }

  measures(): PoolMeasures {
    const queues = Object.values(this.queues);
    const [high, normal, low] = [0, 1, 2].map((priority) =>
      queues.reduce((sum, { sizes }) => sum + sizes[priority], 0),
    );
    const { cached, bytes } = this.tiles.usage;
    return {
      waiting: { high, normal, low },
      ...this.counts,
      waitingQueries: this.backlog.total,
      workersReplaced: this.threads.replaced,
      tileCacheBytes: cached * FLOW_TILE_BYTES,
      tileMemoryBytes: bytes,
    };
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    this.sweeper.stop();
    for (const queue of Object.values(this.queues)) while (!queue.isEmpty) queue.shift()?.finish(undefined);
    await this.threads.stop();
  }

  private enqueue(entry: JobEntry): void {
    if (this.isStopped || entry.isCancelled) {
      entry.finish(undefined);
      return;
    }
    entry.joinQueue();
    this.startJobs();
    if (entry.isHurried) setImmediate(() => this.takeOver(entry));
  }

  private startJobs(): void {
    const { threads } = this;
    for (const jobClass of JOB_CLASSES) {
      const queue = this.queues[jobClass];
      if (threads.areAbsent && !queue.isEmpty) void this.drainHere(jobClass);
      while (!queue.isEmpty) {
        const [thread] = threads.withCapacityFor(jobClass);
        if (thread === undefined) break;
        const entry = queue.shift() as JobEntry;
        this.counts.running++;
        entry.withdraw = threads.run(thread, jobClass, entry.job as Job, isAtLastAttempt(entry), (outcome) =>
          this.conclude(entry, outcome),
        );
      }
    }
  }

  private async drainHere(jobClass: JobClass): Promise<void> {
    if (this.drainedHere.has(jobClass)) return;
    this.drainedHere.add(jobClass);
    for (await nextTurn(); this.threads.areAbsent && !this.queues[jobClass].isEmpty; await nextTurn()) {
      const entry = this.queues[jobClass].shift() as JobEntry;
      if (this.isSafeHere(entry)) await this.runHere(entry);
      else this.giveUp(entry, new Error('it ended a worker, and no other could be started'));
    }
    this.drainedHere.delete(jobClass);
  }

  /** Runs a job here, unless a thread is about to run it, or must. Returns whether it did. */
  private takeOver(entry: JobEntry): boolean {
    if (entry.job && 'prefersWorker' in entry.job && entry.job.prefersWorker && !this.threads.areAbsent) return false;
    const isTaken = this.isSafeHere(entry) && (entry.leaveQueue() || this.withdraw(entry));
    if (isTaken) void this.runHere(entry);
    return isTaken;
  }

  private withdraw(entry: JobEntry): boolean {
    if (entry.job === undefined || isLongJob(entry.job) || !entry.withdraw?.()) return false;
    this.counts.running--;
    return true;
  }

  /** What has ended a worker could end the server. */
  private isSafeHere({ faults }: JobEntry): boolean {
    return faults === 0 || this.threads.count === 0;
  }

  private async runHere(entry: JobEntry): Promise<void> {
    const job = entry.job as Job;
    const pause = (): Promise<boolean> => nextTurn().then(() => !this.isStopped);
    this.counts.running++;
    try {
      const result = isLongJob(job) ? await runLongJob(job, pause) : runJob(job, isAtLastAttempt(entry));
      this.conclude(entry, result === undefined ? 'recalled' : { result });
    } catch (cause) {
      this.conclude(entry, { blame: 'wasRunning', cause });
    }
  }

  private conclude(entry: JobEntry, outcome: Outcome): void {
    this.counts.running--;
    if (outcome === 'recalled' || this.isStopped) {
      this.enqueue(entry);
    } else if ('result' in outcome) {
      if ('cause' in outcome.result) this.noteFailure(entry, outcome.result.cause);
      entry.finish(outcome.result);
    } else {
      entry.faults += FAULTS_BY_BLAME[outcome.blame];
      if (entry.faults < ATTEMPTS) this.redo(entry);
      else this.giveUp(entry, outcome.cause);
    }
  }

  private redo(entry: JobEntry): void {
    this.counts.redone++;
    this.enqueue(entry);
  }

  private giveUp(entry: JobEntry, cause: unknown): void {
    this.noteFailure(entry, cause);
    entry.fail(cause);
  }

  private noteFailure({ job }: JobEntry, cause: unknown): void {
    this.counts.failed++;
    this.log.error({ err: cause, job: job?.kind }, 'a job failed every time, and its call or its orders end');
  }
}

function classOf(job: Job): JobClass {
  if (isLongJob(job)) return 'long';
  return job.kind === 'plan' && job.micros <= MAX_SMALL_JOB_MICROS ? 'small' : 'normal';
}

function isAtLastAttempt({ faults }: JobEntry): boolean {
  return faults >= ATTEMPTS - 1;
}
