import type { TimedTick } from '../../protocol/worlds.js';

export const HISTORY_SAMPLES = 80;

/** The mean milliseconds of each phase of a tick, between one reading and the next. */
export class TickHistory {
  samples: Record<string, number>[] = [];

  add(ticks: readonly TimedTick[]): void {
    if (ticks.length === 0) return;
    const meanOf = (phase: string): number =>
      ticks.reduce((sum, { phaseMs }) => sum + phaseMs[phase], 0) / ticks.length;
    const means = Object.keys(ticks[0].phaseMs).map((phase) => [phase, meanOf(phase)]);
    this.samples = [...this.samples.slice(1 - HISTORY_SAMPLES), Object.fromEntries(means)];
  }
}
