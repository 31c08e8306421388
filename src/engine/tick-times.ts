import type { WorldStats } from '../protocol/worlds.js';

const SAMPLES = 128;

/** How long a world's latest ticks took. */
export class TickTimes {
  private readonly milliseconds = new Float64Array(SAMPLES);
  private count = 0;

  record(milliseconds: number): void {
    this.milliseconds[this.count++ % SAMPLES] = milliseconds;
  }

  summary(): WorldStats['tickMs'] {
    const sorted = this.milliseconds.slice(0, this.count).sort();
    const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    return { samples: sorted.length, median: at(0.5), p99: at(0.99), max: at(1) };
  }
}
