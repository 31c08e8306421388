export interface ClockHooks {
  /** What must settle before it is asked again, if the next tick cannot run yet. */
  prepare(): Promise<unknown> | undefined;
  tick(startedAt: number): void;
  fellBehind(skippedTicks: number): void;
  failed(error: unknown): void;
}

/** Runs ticks at a fixed step. When it is late it catches up a bounded amount, and gives up the rest. */
export class RealtimeClock {
  lateTicks = 0;
  skippedTicks = 0;
  private readonly stepMilliseconds: number;
  private readonly catchUpTicks: number;
  private readonly hooks: ClockHooks;
  private dueAt = 0;
  /** Stands for the present run, so that a wake-up left over from before a pause does nothing. */
  private run: object | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(tickRate: number, catchUpTicks: number, hooks: ClockHooks) {
    this.stepMilliseconds = 1000 / tickRate;
    this.catchUpTicks = catchUpTicks;
    this.hooks = hooks;
  }

  start(): void {
    if (this.run !== undefined) return;
    this.run = {};
    this.dueAt = performance.now() + this.stepMilliseconds;
    this.schedule(this.run);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.run = undefined;
  }

  /** One tick a turn of the event loop, so that calls are still answered while it catches up. */
  private schedule(run: object): void {
    const wait = this.dueAt - performance.now();
    if (wait > 0) this.timer = setTimeout(() => void this.wake(run), Math.ceil(wait));
    else setImmediate(() => void this.wake(run));
  }

  private async wake(run: object): Promise<void> {
    if (this.run !== run) return;
    const startedAt = performance.now();
    this.accountForLateness(startedAt);
    try {
      for (let pending = this.hooks.prepare(); pending; pending = this.hooks.prepare()) {
        await pending;
        if (this.run !== run) return;
      }
      this.hooks.tick(startedAt);
      this.dueAt += this.stepMilliseconds;
      this.schedule(run);
    } catch (error) {
      if (this.run !== run) return;
      this.stop();
      this.hooks.failed(error);
    }
  }

  private accountForLateness(now: number): void {
    const behind = Math.floor((now - this.dueAt) / this.stepMilliseconds);
    if (behind > 0) this.lateTicks++;
    const skipped = behind - this.catchUpTicks;
    if (skipped <= 0) return;
    this.skippedTicks += skipped;
    this.dueAt += skipped * this.stepMilliseconds;
    this.hooks.fellBehind(skipped);
  }
}
