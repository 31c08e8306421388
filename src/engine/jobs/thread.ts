// One worker thread, from its start to its end.
import type { Worker } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { Desk } from './desk.js';
import type { KernelSource } from './kernel-source.js';
import type { JobResult } from './run-job.js';
import type { Task, WorkerData } from './work-task.js';

const IMPORTER = new URL('../../../workers/importer.cjs', import.meta.url).href;
/** A quarter of Node's own. A job's garbage is short-lived, so more would only stay resident. */
const YOUNG_MEGABYTES = 12;

export interface ThreadSettings {
  readonly file: string;
  readonly kernel: KernelSource;
  readonly heapMegabytes: number | undefined;
  /** How long it may be on one job, or on one slice of a long one. */
  readonly hangSeconds: number;
}

/**
 * How many of each it may have in hand. With two jobs it does not stand idle while the main thread is busy, and slight
 * ones need more for that. A tick has one shift for its near agents and one for its mid ones. A long job takes much memory.
 */
const ROOM = { slight: 6, short: 2, shift: 2, long: 1, sweep: 1 } as const;
const SLOTS = Object.values(ROOM).reduce((sum: number, room) => sum + room, 0);
export type Load = keyof typeof ROOM;

/** A watchdog counts looks, and not the time, so that a pause of the whole process is held against nobody. */
export const MILLISECONDS_BETWEEN_LOOKS = 20;
/** After so many with no pulse, what waits behind its present job is better done elsewhere. */
const LOOKS_UNTIL_HELD_UP = 2;
const SECONDS_TO_START = 60;

/** The thread ended. The task is `guilty` if it was running then, and `suspect` if none was. */
export interface Loss {
  readonly blame: 'guilty' | 'suspect' | 'innocent';
  readonly cause: unknown;
}

/** It comes only once the thread can no longer read or write for the task. */
export type Outcome = { readonly result: JobResult } | Loss | 'recalled';

interface Held {
  readonly load: Load;
  /** Undefined once it has been told. The slot stays taken until the thread answers. */
  report: ((outcome: Outcome) => void) | undefined;
}

/**
 * Each has a piscina of its own. One for all would not say which thread has a task, would send more to one that hangs,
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
  private readonly desk = Desk.withSlots(SLOTS);
  private readonly bySlot = new Map<number, Held>();
  private readonly counts = { slight: 0, short: 0, shift: 0, long: 0, sweep: 0 };
  private readonly onRoom: () => void;
  private latestPulse = 0;
  private stillLooks = 0;

  constructor({ file, kernel, heapMegabytes, hangSeconds }: ThreadSettings, onRoom: () => void) {
    this.hangSeconds = hangSeconds;
    this.onRoom = onRoom;
    this.piscina = new Piscina({
      filename: IMPORTER,
      workerData: { file, kernel, desk: this.desk.words } satisfies WorkerData,
      resourceLimits: { maxOldGenerationSizeMb: heapMegabytes, maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      // So that it starts no second thread when this one ends.
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: Infinity,
      concurrentTasksPerWorker: SLOTS,
      recordTiming: false,
    });
    const dismiss = (error: unknown): void => this.dismiss(error);
    const probe = this.piscina.on('error', dismiss).run(undefined);
    [this.worker] = this.piscina.threads;
    this.id = this.worker.threadId;
    this.ended = new Promise((resolve) => this.worker.once('exit', (code) => resolve(this.bury(code))));
    this.worker.on('error', dismiss);
    this.started = probe.then(() => this.beginWork(), dismiss).then(() => this.state === 'working');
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

  hasRoomFor(load: Load): boolean {
    const isHeldUp = this.stillLooks >= LOOKS_UNTIL_HELD_UP && this.desk.pulse === this.latestPulse;
    return this.state === 'working' && this.counts[load] < ROOM[load] && !isHeldUp;
  }

  run(load: Load, job: Task['job'], isLastAttempt: boolean, report: (outcome: Outcome) => void): void {
    let slot = 0;
    while (this.bySlot.has(slot)) slot++;
    const held: Held = { load, report };
    this.bySlot.set(slot, held);
    this.counts[load]++;
    this.desk.place(slot);
    this.piscina.run({ slot, job, isLastAttempt }).then(
      (result) => {
        this.bySlot.delete(slot);
        this.counts[load]--;
        this.stillLooks = 0;
        tell(held, { result });
        this.onRoom();
      },
      (error) => this.dismiss(error),
    );
  }

  look(): void {
    const { pulse } = this.desk;
    this.stillLooks = this.needsWatching && pulse === this.latestPulse ? this.stillLooks + 1 : 0;
    this.latestPulse = pulse;
    if (this.stillLooks < LOOKS_UNTIL_HELD_UP) return;
    for (const [slot, held] of this.bySlot) if (held.report && this.desk.recall(slot)) tell(held, 'recalled');
    const seconds = this.state === 'starting' ? SECONDS_TO_START : this.hangSeconds;
    if (this.stillLooks * MILLISECONDS_BETWEEN_LOOKS >= seconds * 1000)
      this.dismiss(new Error(`the worker hung for ${seconds} s`));
  }

  dismiss(cause: unknown): void {
    if (this.state === 'ending') return;
    this.state = 'ending';
    this.cause = cause;
    void this.worker.terminate();
  }

  private beginWork(): void {
    if (this.state !== 'starting') return;
    this.state = 'working';
    this.stillLooks = 0;
    // Node must have seen its event loop run, or `hasStopped` would never be true.
    this.worker.performance.eventLoopUtilization();
  }

  private bury(exitCode: number): unknown {
    this.dismiss(new Error(`the worker exited with code ${exitCode}`));
    void this.piscina.destroy();
    const { bySlot, desk, cause } = this;
    const others = [...bySlot.keys()].some((slot) => desk.isRunning(slot)) ? 'innocent' : 'suspect';
    for (const [slot, held] of bySlot) tell(held, { blame: desk.isRunning(slot) ? 'guilty' : others, cause });
    bySlot.clear();
    return cause;
  }
}

function tell(held: Held, outcome: Outcome): void {
  const { report } = held;
  held.report = undefined;
  report?.(outcome);
}
