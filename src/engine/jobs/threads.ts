// Keeps so many workers alive: watches them, and replaces each that ends.

import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { SweepJob } from './garbage.js';
import type { SectionJob } from './join-section.js';
import type { Workers } from './parallel-runner.js';
import type { Task } from './task-handler.js';
import {
  MILLISECONDS_BETWEEN_POLLS,
  type Outcome,
  type TaskClass,
  Thread,
  type ThreadSettings,
  type Withdraw,
} from './thread.js';
import { channelName, ViewSender } from './view-channel.js';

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
  /** Channels are the whole process's, which may have other pools. */
  private readonly name = randomUUID();
  private readonly views: ViewSender;
  private calledIn: Thread[] = [];
  private watchdog: NodeJS.Timeout | undefined;
  private isStopped = false;

  /** `onCapacity` is called whenever a job that waits might be started. */
  constructor(count: number, settings: ThreadSettings, log: Logger, onCapacity: () => void) {
    this.count = count;
    this.settings = settings;
    this.log = log;
    this.onCapacity = onCapacity;
    this.views = new ViewSender(this.name, count);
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

  /** The least busy first, and of those the last, since a section calls in the first. */
  withCapacityFor(taskClass: TaskClass): Thread[] {
    return this.all
      .filter((each) => each.hasCapacityFor(taskClass) && !this.calledIn.includes(each))
      .reverse()
      .sort((first, second) => first.taskCount - second.taskCount);
  }

  run(
    thread: Thread,
    taskClass: TaskClass,
    job: Task['job'],
    isLastAttempt: boolean,
    report: (outcome: Outcome) => void,
  ): Withdraw {
    const withdraw = thread.run(taskClass, job, isLastAttempt, report);
    this.watch();
    return withdraw;
  }

  /** The section goes on without a worker that fails, so there is nothing to run again. */
  callIn(job: Omit<SectionJob, 'range'>, count: number): Thread[] {
    this.calledIn = this.all.slice(0, count).filter((thread) => thread.hasCapacityFor('section'));
    for (const [index, thread] of this.calledIn.entries())
      this.run(thread, 'section', { ...job, range: index + 1 }, false, () => {});
    return this.calledIn;
  }

  sendView(setName: string, shared: object, count: number): number {
    return this.views.send(setName, shared, count);
  }

  release(): void {
    this.calledIn = [];
    this.views.forget();
    this.onCapacity();
  }

  /** A stalled thread is left out, and gets the next sweep. */
  sweep(job: SweepJob): void {
    for (const thread of this.withCapacityFor('sweep')) this.run(thread, 'sweep', job, false, () => {});
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.watchdog);
    this.views.close();
    for (const thread of this.all) thread.terminate(new Error('the server is stopping'));
    await Promise.all(this.all.map(({ ended }) => ended));
  }

  private async keepAlive(index: number): Promise<void> {
    while (!this.isStopped) {
      const thread = new Thread(this.settings, index + 1, channelName(this.name, index + 1), this.onCapacity);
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
