import type { TimedTick, WorldStats } from '../../protocol/worlds.js';
import { TICK_PHASES as SIMULATED } from '../../sim/world/index.js';
import { wideInteger } from '../dispatch/wire.js';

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

const SAMPLES = 128;

/** How long a world's latest ticks took. */
export class TickTimes {
  private readonly milliseconds = new Float64Array(SAMPLES);
  private readonly phases = new Float64Array(SAMPLES * TICK_PHASES.length);
  private count = 0;

  record(milliseconds: number, phases: Record<TickPhase, number>): void {
    const sample = this.count++ % SAMPLES;
    this.milliseconds[sample] = milliseconds;
    for (const [index, phase] of TICK_PHASES.entries())
      this.phases[sample * TICK_PHASES.length + index] = phases[phase];
  }

  /** Those that it still has, oldest first. `lastTick` is the number of the one recorded last. */
  after(tick: number, lastTick: number): TimedTick[] {
    const length = Math.max(0, Math.min(lastTick - tick, this.count, SAMPLES));
    return Array.from({ length }, (_, index) => {
      const age = length - 1 - index;
      const sample = (this.count - 1 - age) % SAMPLES;
      const phases = TICK_PHASES.map((phase, each) => [phase, this.phases[sample * TICK_PHASES.length + each]]);
      return { tick: wideInteger(lastTick - age), ms: this.milliseconds[sample], phaseMs: Object.fromEntries(phases) };
    });
  }

  summary(): WorldStats['tickMs'] {
    const sorted = this.milliseconds.slice(0, this.count).sort();
    const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    return { samples: sorted.length, median: at(0.5), p99: at(0.99), max: at(1) };
  }
}
