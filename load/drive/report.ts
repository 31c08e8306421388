import type { WorldStats } from '../../src/client/index.js';
import { table } from '../table.js';
import { median, percentiles, repliesPerSecond } from './sample.js';
import type { Measurement, Measurements } from './scenarios.js';

const TARGET_RATIO = 0.5;
/** A driver busier than this seldom waits, so the server may have had more to give. */
const SATURATED_SHARE = 0.9;
const LATENCY_SHARES = [0.5, 0.9, 0.99, 1];

const CALL_HEADINGS = [
  'Calls',
  'in flight',
  'calls/s',
  'items/s',
  'p50 ms',
  'p90 ms',
  'p99 ms',
  'max ms',
  'driver busy',
];
const TICK_HEADINGS = ['World', 'ticks', 'p50 ms', 'p99 ms', 'max ms', 'late', 'skipped', 'routes planned', 'waiting'];

export function report(measurements: Measurements): string {
  const all: Measurement[] = Object.values(measurements);
  return [
    table([CALL_HEADINGS, ...all.map(callRow)]),
    table([TICK_HEADINGS, ...all.flatMap(({ name, world }) => (world ? [tickRow(name, world)] : []))]),
    'Items are orders or paths. An order is answered when it is accepted; its route is planned later, within a budget.\n' +
      "Tick times cover each world's latest 128 ticks.",
    comparison(measurements),
  ].join('\n\n');
}

function callRow(measurement: Measurement): string[] {
  const { name, inFlight, items, rounds } = measurement;
  const rate = medianRate(measurement);
  const latenciesMs = rounds.flatMap((round) => round.latenciesMs);
  return [
    name,
    ...[inFlight, rate, rate * items].map(whole),
    ...percentiles(latenciesMs, LATENCY_SHARES).map(milliseconds),
    `${whole(100 * driverBusy(measurement))}%`,
  ];
}

function tickRow(name: string, { tick, tickMs, lateTicks, skippedTicks, routes }: WorldStats): string[] {
  return [
    name,
    whole(tick),
    ...[tickMs.median, tickMs.p99, tickMs.max].map(milliseconds),
    ...[lateTicks, skippedTicks, routes.planned, routes.waiting].map(whole),
  ];
}

function comparison({ pipelined, pipelinedWhilePaused, echo }: Measurements): string {
  const overEcho = (ours: Measurement): string => (medianRate(ours) / medianRate(echo)).toFixed(2);
  const lines = [
    `Pipelined orders over bare echo: ${overEcho(pipelinedWhilePaused)} with the world paused, ` +
      `${overEcho(pipelined)} while it plans and moves`,
    `These are medians of ${echo.rounds.length} alternating rounds. The target is ${TARGET_RATIO} or better.`,
  ];
  if (driverBusy(echo) > SATURATED_SHARE) lines.push('The driver held the echo back, so the true ratio may be lower.');
  return lines.join('\n');
}

function medianRate({ rounds }: Measurement): number {
  return median(rounds.map(repliesPerSecond));
}

function driverBusy({ rounds }: Measurement): number {
  return median(rounds.map((round) => round.driverBusy));
}

function whole(value: number): string {
  return Math.round(value).toLocaleString('en-US');
}

function milliseconds(value: number): string {
  return value.toFixed(value < 1 ? 3 : 1);
}
