import type { WorldStats } from '../../protocol/worlds.js';

export const HISTORY_SAMPLES = 80;

/** The mean milliseconds of each phase of a tick, between one reading of the totals and the next. */
export class TickHistory {
  samples: Record<string, number>[] = [];
  #totals: WorldStats['timed'] = { ticks: 0, phaseMs: {} };

  add(totals: WorldStats['timed']): void {
    const before = this.#totals;
    const ticks = totals.ticks - before.ticks;
    this.#totals = totals;
    if (ticks <= 0) return;
    const means = Object.entries(totals.phaseMs).map(([phase, sum]) => [
      phase,
      (sum - (before.phaseMs[phase] ?? 0)) / ticks,
    ]);
    this.samples = [...this.samples.slice(1 - HISTORY_SAMPLES), Object.fromEntries(means)];
  }
}
