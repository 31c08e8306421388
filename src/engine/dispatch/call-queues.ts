/** The result of a call that has had its effect, so the next call in its queue need not wait for it. */
export class PendingResult<Value> {
  readonly result: Promise<Value>;

  constructor(result: Promise<Value>) {
    this.result = result;
  }
}

/** Returned by a handler that cannot make its change yet, and has changed nothing. It is called again when `ready` settles. */
export class Retry {
  readonly ready: Promise<unknown>;

  constructor(ready: Promise<unknown>) {
    this.ready = ready;
  }
}

export function queueOfWorld(name: string): string {
  return `world ${name}`;
}

export function queueOfMap(name: string): string {
  return `map ${name}`;
}

/** What a handler gives back. A promise holds up the queue until it settles. */
export type HandlerResult<Value> = Value | PendingResult<Value> | Promise<Value | PendingResult<Value>>;

/** Keeps the calls that name the same world or map in order, and lets all others overtake. */
export class CallQueues {
  /** For each queue in use, what settles when its last call has run. */
  private readonly tails = new Map<string, Promise<void>>();
  /** For each queue in use, how many calls are running or waiting in it. */
  private readonly lengths = new Map<string, number>();
  private readonly cancellers = new Map<string, AbortController>();

  isWorldBusy(name: string): boolean {
    return this.tails.has(queueOfWorld(name));
  }

  inWorld<Value>(name: string, task: () => HandlerResult<Value>): Value | Promise<Value> {
    return this.run(() => [queueOfWorld(name)], task);
  }

  inMap<Value>(name: string, task: () => HandlerResult<Value>): Value | Promise<Value> {
    return this.run(() => [queueOfMap(name)], task);
  }

  /** For the call that is running in `queue`. Until `work` settles, `cancel` aborts its signal. */
  async cancellable<Value>(queue: string, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const canceller = new AbortController();
    this.cancellers.set(queue, canceller);
    try {
      const value = await work(canceller.signal);
      canceller.signal.throwIfAborted();
      return value;
    } finally {
      this.cancellers.delete(queue);
    }
  }

  /** Not if calls wait behind it: they were made in the belief that it would have its effect. */
  canCancel(queue: string): boolean {
    return this.lengths.get(queue) === 1 && this.cancellers.get(queue)?.signal.aborted === false;
  }

  /** Returns whether it could. */
  cancel(queue: string, reason: Error): boolean {
    if (!this.canCancel(queue)) return false;
    this.cancellers.get(queue)?.abort(reason);
    return true;
  }

  /**
   * `queuesOf` is called only when some queue is busy or the task must hold its own, which is rare.
   * With `barrier`, the task also waits for every queue whose name begins with that.
   */
  run<Value>(queuesOf: () => string[], task: () => HandlerResult<Value>, barrier?: string): Value | Promise<Value> {
    const { tails } = this;
    const others = barrier === undefined ? [] : [...tails.keys()].filter((queue) => queue.startsWith(barrier));
    const earlier = tails.size === 0 ? [] : [...queuesOf(), ...others].flatMap((queue) => tails.get(queue) ?? []);
    const result = earlier.length === 0 ? task() : Promise.all(earlier).then(task);
    if (!(result instanceof Promise)) return resultOf(result);
    this.hold(queuesOf(), result);
    return result.then(resultOf);
  }

  private hold(queues: string[], result: Promise<unknown>): void {
    const { tails, lengths } = this;
    const leave = (): void => {
      for (const queue of queues) {
        const length = (lengths.get(queue) ?? 0) - 1;
        if (length > 0) lengths.set(queue, length);
        else lengths.delete(queue);
        if (tails.get(queue) === tail) tails.delete(queue);
      }
    };
    const tail = result.then(leave, leave);
    for (const queue of queues) {
      tails.set(queue, tail);
      lengths.set(queue, (lengths.get(queue) ?? 0) + 1);
    }
  }
}

function resultOf<Value>(value: Value | PendingResult<Value>): Value | Promise<Value> {
  return value instanceof PendingResult ? value.result : value;
}
