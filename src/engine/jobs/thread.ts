// One worker thread, from its start to its end.
import type { Worker } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { JobResult } from './run-job.js';
import type { Task, WorkerData } from './task-handler.js';
import type { SharedResources } from './thread-resources.js';
import { WorkerStatus } from './worker-status.js';

const IMPORTER = new URL('../../../workers/importer.cjs', import.meta.url).href;
/** A quarter of Node's own. A job's garbage is short-lived, so more would only stay resident. */
const YOUNG_MEGABYTES = 12;

export interface ThreadSettings {
  readonly file: string;
  readonly resources: SharedResources;
  readonly heapMegabytes: number | undefined;
  /** How long it may be on one job, or on one slice of a long one. */
  readonly hangSeconds: number;
}

/**
 * How many tasks of each kind a worker may hold. With two normal jobs it is not idle while the main thread is busy, and
 * small ones need more for that. The section of the tick before may not have been answered yet. A long job takes much memory.
 */
const CAPACITY = { small: 6, normal: 2, section: 2, long: 1, sweep: 1 } as const;
const SLOTS = Object.values(CAPACITY).reduce((sum: number, capacity) => sum + capacity, 0);
export type TaskClass = keyof typeof CAPACITY;

/** The watchdog counts polls, not wall time, so that a paused process is not mistaken for a hung worker. */
export const MILLISECONDS_BETWEEN_POLLS = 20;
/** After so many polls with no heartbeat, the jobs that wait behind a worker's present one are better done elsewhere. */
const POLLS_UNTIL_STALLED = 2;
const SECONDS_TO_START = 60;

/** The thread ended. The task was running then, or another was, or the thread was between tasks. */
export interface Crash {
  readonly blame: 'wasRunning' | 'otherWasRunning' | 'noneWasRunning';
  readonly cause: unknown;
}

/** It comes only once the thread can no longer read or write for the task. */
export type Outcome = { readonly result: JobResult } | Crash | 'recalled';

/** Takes a task back if it waits behind a long job, one step of which may outlast a tick. It then gets no outcome. */
export type Withdraw = () => boolean;

interface HeldTask {
  readonly taskClass: TaskClass;
  /** Undefined once the outcome has been reported. The slot stays taken until the thread answers. */
  report: ((outcome: Outcome) => void) | undefined;
}

/**
 * Each thread has a piscina of its own. One for all would not say which thread has a task, would send more to one that hangs,
 * and would stop replacing threads for good once one had died while it started.
 */
export class Thread {
  readonly id: number;
  /** Gives false if it ended first. */
  readonly started: Promise<boolean>;
  /** Gives the cause. */
  readonly ended: Promise<unknown>;
  private state: 'starting' | 'working' | 'ending' = 'starting';
  private cause: unknown;
  private readonly piscina: Piscina<Task | undefined, JobResult>;
  private readonly worker: Worker;
  private readonly hangSeconds: number;
  private readonly status = WorkerStatus.withSlots(SLOTS);
  private readonly bySlot = new Map<number, HeldTask>();
  private readonly counts = { small: 0, normal: 0, section: 0, long: 0, sweep: 0 };
  private readonly onCapacity: () => void;
  private latestHeartbeat = 0;
  private silentPolls = 0;

  constructor(
    { file, resources, heapMegabytes, hangSeconds }: ThreadSettings,
    workerIndex: number,
    channel: string,
    onCapacity: () => void,
  ) {
    this.hangSeconds = hangSeconds;
    this.onCapacity = onCapacity;
    this.piscina = new Piscina({
      filename: IMPORTER,
      workerData: { file, resources, workerIndex, channel, status: this.status.words } satisfies WorkerData,
      resourceLimits: { maxOldGenerationSizeMb: heapMegabytes, maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      // So that it starts no second thread when this one ends.
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: Infinity,
      concurrentTasksPerWorker: SLOTS,
      recordTiming: false,
    });
    const terminate = (error: unknown): void => this.terminate(error);
    const probe = this.piscina.on('error', terminate).run(undefined);
    [this.worker] = this.piscina.threads;
    this.id = this.worker.threadId;
    this.ended = new Promise((resolve) => this.worker.once('exit', (code) => resolve(this.onExit(code))));
    this.worker.on('error', terminate);
    this.started = probe.then(() => this.beginWork(), terminate).then(() => this.state === 'working');
  }

  get taskCount(): number {
    return this.bySlot.size;
  }

  get needsWatching(): boolean {
    return this.state === 'starting' || this.bySlot.size > 0;
  }

  /**
   * Unlike `ended`, it needs no turn of the event loop, which a tick cannot give. Node gives a thread that has stopped
   * a negative idle time. It does not promise to, so no caller waits for this without a limit.
   */
  get hasStopped(): boolean {
    return this.worker.threadId < 0 || this.worker.performance.eventLoopUtilization().idle < 0;
  }

  hasCapacityFor(taskClass: TaskClass): boolean {
    const isStalled = this.silentPolls >= POLLS_UNTIL_STALLED && this.status.heartbeat === this.latestHeartbeat;
    return this.state === 'working' && this.counts[taskClass] < CAPACITY[taskClass] && !isStalled;
  }

  run(taskClass: TaskClass, job: Task['job'], isLastAttempt: boolean, report: (outcome: Outcome) => void): Withdraw {
    let slot = 0;
    while (this.bySlot.has(slot)) slot++;
    const held: HeldTask = { taskClass, report };
    this.bySlot.set(slot, held);
    this.counts[taskClass]++;
    this.status.assign(slot);
    this.piscina.run({ slot, job, isLastAttempt }).then(
      (result) => {
        this.bySlot.delete(slot);
        this.counts[taskClass]--;
        this.silentPolls = 0;
        reportOnce(held, { result });
        this.onCapacity();
      },
      (error) => this.terminate(error),
    );
    return () => {
      if (held.report === undefined || this.counts.long === 0 || !this.status.recallIfWaiting(slot)) return false;
      held.report = undefined;
      return true;
    };
  }

  poll(): void {
    const { heartbeat } = this.status;
    this.silentPolls = this.needsWatching && heartbeat === this.latestHeartbeat ? this.silentPolls + 1 : 0;
    this.latestHeartbeat = heartbeat;
    if (this.silentPolls < POLLS_UNTIL_STALLED) return;
    for (const [slot, held] of this.bySlot) if (held.report && this.status.recall(slot)) reportOnce(held, 'recalled');
    const seconds = this.state === 'starting' ? SECONDS_TO_START : this.hangSeconds;
    if (this.silentPolls * MILLISECONDS_BETWEEN_POLLS >= seconds * 1000)
      this.terminate(new Error(`the worker hung for ${seconds} s`));
  }

  terminate(cause: unknown): void {
    if (this.state === 'ending') return;
    this.state = 'ending';
    this.cause = cause;
    void this.worker.terminate();
  }

  private beginWork(): void {
    if (this.state !== 'starting') return;
    this.state = 'working';
    this.silentPolls = 0;
    // Node must have seen its event loop run, or `hasStopped` would never be true.
    this.worker.performance.eventLoopUtilization();
  }

  private onExit(exitCode: number): unknown {
    this.terminate(new Error(`the worker exited with code ${exitCode}`));
    void this.piscina.destroy();
    const { bySlot, status, cause } = this;
    const others = [...bySlot.keys()].some((slot) => status.isRunning(slot)) ? 'otherWasRunning' : 'noneWasRunning';
    for (const [slot, held] of bySlot)
      reportOnce(held, { blame: status.isRunning(slot) ? 'wasRunning' : others, cause });
    bySlot.clear();
    return cause;
  }
}

function reportOnce(held: HeldTask, outcome: Outcome): void {
  const { report } = held;
  held.report = undefined;
  report?.(outcome);
}
