/** The result of a call that has had its effect, and need not hold up the next while it is worked out. */
export class PendingResult<Value> {
  readonly result: Promise<Value>;

  constructor(result: Promise<Value>) {
    this.result = result;
  }
}

/** The answer of a change that cannot be made yet, and has changed nothing. Its handler is called anew when `ready` settles. */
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

/** What a handler gives back. A promise holds up the lane until it settles. */
export type HandlerResult<Value> = Value | PendingResult<Value> | Promise<Value | PendingResult<Value>>;

/** Keeps the calls that name the same world or map in order, and lets all others overtake. */
export class CallQueues {
  /** For each lane in use, what settles when its last call has had its turn. */
  private readonly tails = new Map<string, Promise<void>>();
  /** For each lane in use, how many calls are running or waiting in it. */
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

  /** For the call whose turn it is in `lane`. Until `work` settles, `cancel` aborts its signal. */
  async cancellable<Value>(lane: string, work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    const canceller = new AbortController();
    this.cancellers.set(lane, canceller);
    try {
      const value = await work(canceller.signal);
      canceller.signal.throwIfAborted();
      return value;
    } finally {
      this.cancellers.delete(lane);
    }
  }

  /** Not if calls wait behind it: they were made in the belief that it would have its effect. */
  canCancel(lane: string): boolean {
    return this.lengths.get(lane) === 1 && this.cancellers.get(lane)?.signal.aborted === false;
  }

  /** Returns whether it could. */
  cancel(lane: string, reason: Error): boolean {
    if (!this.canCancel(lane)) return false;
    this.cancellers.get(lane)?.abort(reason);
    return true;
  }

  /** `lanesOf` is asked only when some lane is busy or the task must hold its own, which most calls never meet. */
  run<Value>(lanesOf: () => string[], task: () => HandlerResult<Value>, barrier?: string): Value | Promise<Value> {
    const { tails } = this;
    const others = barrier === undefined ? [] : [...tails.keys()].filter((lane) => lane.startsWith(barrier));
    const earlier = tails.size === 0 ? [] : [...lanesOf(), ...others].flatMap((lane) => tails.get(lane) ?? []);
    const turn = earlier.length === 0 ? task() : Promise.all(earlier).then(task);
    if (!(turn instanceof Promise)) return resultOf(turn);
    this.hold(lanesOf(), turn);
    return turn.then(resultOf);
  }

  private hold(lanes: string[], turn: Promise<unknown>): void {
    const { tails, lengths } = this;
    const leave = (): void => {
      for (const lane of lanes) {
        const length = (lengths.get(lane) ?? 0) - 1;
        if (length > 0) lengths.set(lane, length);
        else lengths.delete(lane);
        if (tails.get(lane) === tail) tails.delete(lane);
      }
    };
    const tail = turn.then(leave, leave);
    for (const lane of lanes) {
      tails.set(lane, tail);
      lengths.set(lane, (lengths.get(lane) ?? 0) + 1);
    }
  }
}

function resultOf<Value>(value: Value | PendingResult<Value>): Value | Promise<Value> {
  return value instanceof PendingResult ? value.result : value;
}
