import type { Priority, Ticket } from '../../core/jobs.js';
import type { FairQueue } from './fair-queue.js';
import type { Job, JobResult } from './run-job.js';
import type { Withdraw } from './thread.js';

/** A job in the pool, with what has become of it. */
export class JobEntry implements Ticket<JobResult> {
  result: JobResult | undefined;
  hasFailed = false;
  readonly settled: Promise<JobResult | undefined>;
  /** Undefined once it has settled, since a ticket may be kept much longer than its input. */
  job: Job | undefined;
  /** How much it has been blamed for. */
  faults = 0;
  /** A tick is waiting for it. */
  isHurried = false;
  isCancelled = false;
  /** From the thread that it was last sent to. */
  withdraw: Withdraw | undefined;
  private readonly queue: FairQueue<JobEntry>;
  private readonly priority: Priority;
  private readonly owner: unknown;
  private resolve!: (result: JobResult | undefined) => void;
  private reject!: (error: unknown) => void;

  constructor(job: Job, queue: FairQueue<JobEntry>, priority: Priority, owner: unknown) {
    this.job = job;
    this.queue = queue;
    this.priority = priority;
    this.owner = owner;
    this.settled = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  joinQueue(): void {
    this.queue.add(this, this.priority, this.owner);
  }

  /** Returns whether it was still waiting. */
  leaveQueue(): boolean {
    return this.queue.delete(this, this.priority, this.owner);
  }

  finish(result: JobResult | undefined): void {
    this.job = undefined;
    this.result = result;
    this.resolve(result);
  }

  fail(cause: unknown): void {
    this.job = undefined;
    this.hasFailed = true;
    this.reject(cause);
  }

  cancel(): void {
    this.isCancelled = true;
    if (this.leaveQueue()) this.finish(undefined);
  }
}
