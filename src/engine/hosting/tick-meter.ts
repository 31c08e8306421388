import type { TimedTick, WorldStats } from '../../protocol/worlds.js';
import { TICK_PHASES as SIMULATED } from '../../sim/world/index.js';
import { wideInteger } from '../dispatch/wire.js';
import type { TickLoad } from '../jobs/tick-load.js';

/** `waiting` is for the routes that are due. */
export const TICK_PHASES = ['waiting', ...SIMULATED, 'streams'] as const;
export type TickPhase = (typeof TICK_PHASES)[number];

function noPhaseTimes(): Record<TickPhase, number> {
  return Object.fromEntries(TICK_PHASES.map((phase) => [phase, 0])) as Record<TickPhase, number>;
}

type MeasuredTick = Omit<TimedTick, 'tick'>;

/** Where the time of all worlds' ticks goes. Ticks never overlap, apart from their waits. */
export class TickMeter {
  readonly milliseconds = noPhaseTimes();
  /** The same time, by whether more threads would shorten it. */
  readonly millisecondsByKind = { serial: 0, parallel: 0 };
  /** Ticks that took longer than their world's step. */
  overruns = 0;
  /** Realtime ticks that were given up. */
  skipped = 0;
  onTick: ((milliseconds: number) => void) | undefined;
  private latest = noPhaseTimes();
  private startedAt = 0;
  private lappedAt = 0;
  private deferredMilliseconds = 0;

  /** Frames that had waited for their readers were made since the world's tick before, and count in this one. */
  begin(startedAt: number, deferredMilliseconds: number): void {
    this.deferredMilliseconds = deferredMilliseconds;
    this.latest = { ...this.latest };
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

  end(tickRate: number, { parallelMilliseconds, threads }: TickLoad): MeasuredTick {
    this.lap('streams');
    this.latest.streams += this.deferredMilliseconds;
    this.milliseconds.streams += this.deferredMilliseconds;
    const ms = this.lappedAt - this.startedAt + this.deferredMilliseconds;
    if (ms * tickRate > 1000) this.overruns++;
    this.onTick?.(ms);
    // The jobs that a tick waits for are the pool's work too.
    const parallelMs = parallelMilliseconds + this.latest.waiting;
    this.millisecondsByKind.parallel += parallelMs;
    this.millisecondsByKind.serial += ms - parallelMs;
    return { ms, phaseMs: this.latest, serialMs: ms - parallelMs, parallelMs, threads };
  }
}

const SAMPLES = 128;

/** How long a world's latest ticks took. */
export class TickTimes {
  private readonly ticks: MeasuredTick[] = [];
  private count = 0;

  record(tick: MeasuredTick): void {
    this.ticks[this.count++ % SAMPLES] = tick;
  }

  /** Those that it still has, oldest first. `lastTick` is the number of the one recorded last. */
  after(tick: number, lastTick: number): TimedTick[] {
    const length = Math.max(0, Math.min(lastTick - tick, this.ticks.length));
    return Array.from({ length }, (_, index) => {
      const age = length - 1 - index;
      return { tick: wideInteger(lastTick - age), ...this.ticks[(this.count - 1 - age) % SAMPLES] };
    });
  }

  summary(): WorldStats['tickMs'] {
    const { ticks } = this;
    const sorted = Float64Array.from(ticks, ({ ms }) => ms).sort();
    const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
    const meanOf = (part: 'serialMs' | 'parallelMs'): number =>
      ticks.reduce((sum, tick) => sum + tick[part] / ticks.length, 0);
    const [serial, parallel] = [meanOf('serialMs'), meanOf('parallelMs')];
    return { samples: sorted.length, median: at(0.5), p99: at(0.99), max: at(1), serial, parallel };
  }
}
