import type { WorldStats } from '../protocol/worlds.js';
import { noPhaseTimes, TICK_PHASES, type TickPhase } from './tick-meter.js';

const SAMPLES = 128;

/** How long a world's latest ticks took. */
export class TickTimes {
  private readonly milliseconds = new Float64Array(SAMPLES);
  private readonly byPhase = noPhaseTimes();
  private count = 0;

  record(milliseconds: number, phases: Record<TickPhase, number>): void {
    for (const phase of TICK_PHASES) this.byPhase[phase] += phases[phase];
    this.milliseconds[this.count++ % SAMPLES] = milliseconds;
  }

  totals(): WorldStats['timed'] {
    return { ticks: this.count, phaseMs: { ...this.byPhase } };
  }

  summary(): WorldStats['tickMs'] {
    const sorted = this.milliseconds.slice(0, this.count).sort();
    const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    return { samples: sorted.length, median: at(0.5), p99: at(0.99), max: at(1) };
  }
}
