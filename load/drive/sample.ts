/** What a driver measured. */
export interface Sample {
  seconds: number;
  /** One for each reply. */
  latenciesMs: number[];
  /** The share of the time that the driver was at work. Near 1, it has measured itself and not the server. */
  driverBusy: number;
}

export class Stopwatch {
  readonly #latenciesMs: number[] = [];
  readonly #startMs = performance.now();
  readonly #loopAtStart = performance.eventLoopUtilization();
  readonly #endMs: number;

  constructor(seconds: number) {
    this.#endMs = this.#startMs + seconds * 1000;
  }

  /** Never before the first reply, so that no sample is empty, however slow the machine. */
  get timeIsUp(): boolean {
    return this.#latenciesMs.length > 0 && performance.now() >= this.#endMs;
  }

  record(latencyMs: number): void {
    this.#latenciesMs.push(latencyMs);
  }

  finish(): Sample {
    return {
      seconds: (performance.now() - this.#startMs) / 1000,
      latenciesMs: this.#latenciesMs,
      driverBusy: performance.eventLoopUtilization(this.#loopAtStart).utilization,
    };
  }
}

export function repliesPerSecond({ latenciesMs, seconds }: Sample): number {
  return latenciesMs.length / seconds;
}

/** For each share, the least value that so many of the values do not exceed. */
export function percentiles(values: number[], shares: number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  return shares.map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
}

export function median(values: number[]): number {
  return percentiles(values, [0.5])[0];
}
