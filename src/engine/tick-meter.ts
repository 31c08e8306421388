import { TICK_PHASES as SIMULATED } from '../sim/world/tick.js';

/** `waiting` is for the routes that are due. */
export const TICK_PHASES = ['waiting', ...SIMULATED, 'streams'] as const;
export type TickPhase = (typeof TICK_PHASES)[number];

function noPhaseTimes(): Record<TickPhase, number> {
  return Object.fromEntries(TICK_PHASES.map((phase) => [phase, 0])) as Record<TickPhase, number>;
}

/** Where the time of all worlds' ticks goes. Ticks never overlap, apart from their waits. */
export class TickMeter {
  readonly milliseconds = noPhaseTimes();
  /** Of the latest tick alone. */
  readonly latest = noPhaseTimes();
  /** Ticks that took longer than their world's step. */
  overruns = 0;
  /** Realtime ticks that were given up. */
  skipped = 0;
  onTick: ((milliseconds: number) => void) | undefined;
  private startedAt = 0;
  private lappedAt = 0;

  begin(startedAt: number): void {
    this.startedAt = startedAt;
    this.lappedAt = startedAt;
    this.lap('waiting');
  }

  readonly lap = (phase: TickPhase): void => {
    const now = performance.now();
    this.latest[phase] = now - this.lappedAt;
    this.milliseconds[phase] += this.latest[phase];
    this.lappedAt = now;
  };

  /** Returns how long the tick took. */
  end(tickRate: number): number {
    this.lap('streams');
    const milliseconds = this.lappedAt - this.startedAt;
    if (milliseconds * tickRate > 1000) this.overruns++;
    this.onTick?.(milliseconds);
    return milliseconds;
  }
}
