// What one worker is doing, in shared memory, so that the main thread can tell while it hangs and after it has died.
import { sharedArray } from '../../core/arrays.js';

const STATE = { waiting: 0, running: 1, paused: 2, done: 3, recalled: 4 } as const;

/** Each task that the worker has been sent has a slot. */
export class WorkerStatus {
  /** A state for each slot, and then the heartbeat. */
  readonly words: Int32Array;

  constructor(words: Int32Array) {
    this.words = words;
  }

  static withSlots(count: number): WorkerStatus {
    return new WorkerStatus(sharedArray(Int32Array, count + 1));
  }

  /** Changes whenever the worker starts, pauses or ends a task. */
  get heartbeat(): number {
    return Atomics.load(this.words, this.words.length - 1);
  }

  assign(slot: number): void {
    Atomics.store(this.words, slot, STATE.waiting);
  }

  /** Returns whether the worker is sure not to touch the task again. */
  recall(slot: number): boolean {
    return this.recallIfWaiting(slot) || Atomics.load(this.words, slot) === STATE.done;
  }

  /** Returns whether the worker had yet to begin the task, and so never will. */
  recallIfWaiting(slot: number): boolean {
    return Atomics.compareExchange(this.words, slot, STATE.waiting, STATE.recalled) === STATE.waiting;
  }

  isRunning(slot: number): boolean {
    return Atomics.load(this.words, slot) === STATE.running;
  }

  /** For the worker, as are the rest. Returns false if the task has been recalled. */
  begin(slot: number): boolean {
    this.beat();
    return Atomics.compareExchange(this.words, slot, STATE.waiting, STATE.running) === STATE.waiting;
  }

  mark(slot: number, state: 'running' | 'paused' | 'done'): void {
    Atomics.store(this.words, slot, STATE[state]);
    this.beat();
  }

  private beat(): void {
    Atomics.add(this.words, this.words.length - 1, 1);
  }
}
