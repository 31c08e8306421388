import { getHeapStatistics } from 'node:v8';
import { CallError } from '../../core/errors.js';
import { MEBIBYTE } from '../../core/limits.js';
import type { Method } from '../../protocol/calls.js';
import { collectGarbage } from '../jobs/garbage.js';

/** The changes that take no more memory or give some back, so that a full server can still be run and emptied. */
const NON_GROWING = /\.(remove|destroy|unload|step|pause|resume|answer|input|force)$/;
/** Node ends the process at its heap's limit, and the largest message needs memory to be decoded. */
const HEAP_SHARE = 0.8;
/** Asking the system costs more than a small call does. */
const POLL_MILLISECONDS = 100;
/** A collection stops the thread. With this much rest after each, a server that is truly full loses a tenth of its time at most. */
const REST_PER_COLLECTION_TIME = 9;

export function mayGrow(method: Method): boolean {
  return !NON_GROWING.test(method);
}

/** Refuses changes while the process is over its memory, which is better than being killed with every world. */
export class MemoryGuard {
  private readonly megabytes: number;
  private readonly timer: NodeJS.Timeout;
  private excess: string | undefined;
  private nextCollectionAt = 0;

  constructor(megabytes: number) {
    this.megabytes = megabytes;
    this.timer = setInterval(() => this.poll(), POLL_MILLISECONDS).unref();
    this.poll();
  }

  get isFull(): boolean {
    this.discountGarbage();
    return this.excess !== undefined;
  }

  check(): void {
    this.discountGarbage();
    if (this.excess !== undefined) throw new CallError('busy', this.excess);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** An idle process collects nothing for many seconds, so what it holds may all be garbage. */
  private discountGarbage(): void {
    if (this.excess === undefined) return;
    const began = performance.now();
    if (began < this.nextCollectionAt) return;
    // A collection frees buffers in the background, and the next one begins by waiting for that.
    collectGarbage();
    collectGarbage();
    const ended = performance.now();
    this.nextCollectionAt = ended + REST_PER_COLLECTION_TIME * (ended - began);
    this.poll();
  }

  private poll(): void {
    const { used_heap_size: heap, heap_size_limit: heapLimit } = getHeapStatistics();
    const resident = Math.ceil(process.memoryUsage.rss() / MEBIBYTE);
    if (resident > this.megabytes)
      this.excess = `the server holds ${resident} MB, over the limit memoryMegabytes of ${this.megabytes}`;
    else if (heap > HEAP_SHARE * heapLimit)
      this.excess = `the heap is near Node's limit max-old-space-size of ${Math.round(heapLimit / MEBIBYTE)} MB`;
    else this.excess = undefined;
  }
}
