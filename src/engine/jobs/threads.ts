// Keeps so many workers alive: watches them, and replaces each that ends.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { SweepJob } from './garbage.js';
import type { SectionJob, Workers } from './parallel-runner.js';
import type { Task } from './task-handler.js';
import { MILLISECONDS_BETWEEN_POLLS, type Outcome, type TaskClass, Thread, type ThreadSettings } from './thread.js';

/** After a thread that could not start, or the tries would take a whole core. */
const MILLISECONDS_BETWEEN_STARTS = 1000;

export class Threads implements Workers {
  readonly count: number;
  replaced = 0;
  private readonly all: Thread[] = [];
  /** The indices in `all` whose latest thread could not start. */
  private readonly failedToStart = new Set<number>();
  private readonly settings: ThreadSettings;
  private readonly log: Logger;
  private readonly onCapacity: () => void;
  private watchdog: NodeJS.Timeout | undefined;
  private isStopped = false;

  /** `onCapacity` is called whenever a job that waits might be started. */
  constructor(count: number, settings: ThreadSettings, log: Logger, onCapacity: () => void) {
    this.count = count;
    this.settings = settings;
    this.log = log;
    this.onCapacity = onCapacity;
    for (let index = 0; index < count; index++) void this.keepAlive(index);
  }

  /** There are no threads, and none can be expected soon. */
  get areAbsent(): boolean {
    return this.failedToStart.size === this.count;
  }

  /** Rejects with the cause if one of the first threads cannot start. */
  async whenStarted(): Promise<void> {
    for (const { started, ended } of [...this.all]) if (!(await started)) throw await ended;
  }

  /** The least busy first. */
  withCapacityFor(taskClass: TaskClass): Thread[] {
    return this.all
      .filter((each) => each.hasCapacityFor(taskClass))
      .sort((first, second) => first.taskCount - second.taskCount);
  }

  run(
    thread: Thread,
    taskClass: TaskClass,
    job: Task['job'],
    isLastAttempt: boolean,
    report: (outcome: Outcome) => void,
  ): void {
    thread.run(taskClass, job, isLastAttempt, report);
    this.watch();
  }

  available(): number {
    return this.all.reduce((sum, thread) => sum + Number(thread.hasCapacityFor('section')), 0);
  }

  /** The section goes on without a worker that fails, so there is nothing to run again. */
  callIn(job: Omit<SectionJob, 'workerIndex'>, count: number): Thread[] {
    const threads = this.withCapacityFor('section').slice(0, count);
    for (const [index, thread] of threads.entries())
      this.run(thread, 'section', { ...job, workerIndex: index + 1 }, false, () => {});
    return threads;
  }

  /** A stalled thread is left out, and gets the next sweep. */
  sweep(job: SweepJob): void {
    for (const thread of this.withCapacityFor('sweep')) this.run(thread, 'sweep', job, false, () => {});
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.watchdog);
    for (const thread of this.all) thread.terminate(new Error('the server is stopping'));
    await Promise.all(this.all.map(({ ended }) => ended));
  }

  private async keepAlive(index: number): Promise<void> {
    while (!this.isStopped) {
      const thread = new Thread(this.settings, this.onCapacity);
      this.all[index] = thread;
      this.watch();
      if (await thread.started) this.failedToStart.delete(index);
      else this.failedToStart.add(index);
      this.onCapacity();
      const cause = await thread.ended;
      if (this.isStopped) return;
      this.log.warn({ err: cause }, 'a worker failed, and is replaced');
      this.replaced++;
      if (this.failedToStart.has(index)) await sleep(MILLISECONDS_BETWEEN_STARTS, undefined, { ref: false });
    }
  }

  private watch(): void {
    this.watchdog ??= setInterval(() => {
      for (const thread of this.all) thread.poll();
      this.onCapacity();
      if (this.all.some(({ needsWatching }) => needsWatching)) return;
      clearInterval(this.watchdog);
      this.watchdog = undefined;
    }, MILLISECONDS_BETWEEN_POLLS).unref();
  }
}
