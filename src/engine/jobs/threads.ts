// Keeps so many workers alive: watches them, and replaces each that ends.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Workers } from './crew.js';
import type { SweepJob } from './garbage.js';
import type { ShiftJob } from './shift-job.js';
import { type Load, MILLISECONDS_BETWEEN_LOOKS, type Outcome, Thread, type ThreadSettings } from './thread.js';
import type { Task } from './work-task.js';

/** After a thread that could not start, or the tries would take a whole core. */
const MILLISECONDS_BETWEEN_STARTS = 1000;

export class Threads implements Workers {
  readonly count: number;
  replaced = 0;
  private readonly all: Thread[] = [];
  /** The seats whose latest thread could not start. */
  private readonly vacancies = new Set<number>();
  private readonly settings: ThreadSettings;
  private readonly log: Logger;
  private readonly onRoom: () => void;
  private watchdog: NodeJS.Timeout | undefined;
  private isStopped = false;

  /** `onRoom` is called whenever a job that waits might be started. */
  constructor(count: number, settings: ThreadSettings, log: Logger, onRoom: () => void) {
    this.count = count;
    this.settings = settings;
    this.log = log;
    this.onRoom = onRoom;
    for (let seat = 0; seat < count; seat++) void this.keepFilled(seat);
  }

  /** There are no threads, and none can be expected soon. */
  get areAbsent(): boolean {
    return this.vacancies.size === this.count;
  }

  /** Rejects with the cause if one of the first threads cannot start. */
  async whenStarted(): Promise<void> {
    for (const { started, ended } of [...this.all]) if (!(await started)) throw await ended;
  }

  /** The least busy first. */
  withRoomFor(load: Load): Thread[] {
    return this.all.filter((each) => each.hasRoomFor(load)).sort((first, second) => first.taskCount - second.taskCount);
  }

  run(thread: Thread, load: Load, job: Task['job'], isLastAttempt: boolean, report: (outcome: Outcome) => void): void {
    thread.run(load, job, isLastAttempt, report);
    this.watch();
  }

  available(): number {
    return this.all.reduce((sum, thread) => sum + Number(thread.hasRoomFor('shift')), 0);
  }

  /** The tick goes on without a worker that fails, so there is nothing to run again. */
  callIn(job: Omit<ShiftJob, 'seat'>, count: number): Thread[] {
    const threads = this.withRoomFor('shift').slice(0, count);
    for (const [index, thread] of threads.entries())
      this.run(thread, 'shift', { ...job, seat: index + 1 }, false, () => {});
    return threads;
  }

  /** A thread that is held up is left out, and gets the next sweep. */
  sweep(job: SweepJob): void {
    for (const thread of this.withRoomFor('sweep')) this.run(thread, 'sweep', job, false, () => {});
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearInterval(this.watchdog);
    for (const thread of this.all) thread.dismiss(new Error('the server is stopping'));
    await Promise.all(this.all.map(({ ended }) => ended));
  }

  private async keepFilled(seat: number): Promise<void> {
    while (!this.isStopped) {
      const thread = new Thread(this.settings, this.onRoom);
      this.all[seat] = thread;
      this.watch();
      if (await thread.started) this.vacancies.delete(seat);
      else this.vacancies.add(seat);
      this.onRoom();
      const cause = await thread.ended;
      if (this.isStopped) return;
      this.log.warn({ err: cause }, 'a worker failed, and is replaced');
      this.replaced++;
      if (this.vacancies.has(seat)) await sleep(MILLISECONDS_BETWEEN_STARTS, undefined, { ref: false });
    }
  }

  private watch(): void {
    this.watchdog ??= setInterval(() => {
      for (const thread of this.all) thread.look();
      this.onRoom();
      if (this.all.some(({ needsWatching }) => needsWatching)) return;
      clearInterval(this.watchdog);
      this.watchdog = undefined;
    }, MILLISECONDS_BETWEEN_LOOKS).unref();
  }
}
