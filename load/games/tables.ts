// A game's score as rows of text, for the terminal and for the page.
import { availableParallelism } from 'node:os';
import type { Tier, WorldStats } from '../../src/client/index.js';
import { median, percentiles } from '../drive/sample.js';
import { TICK_RATE } from './game.js';
import type { Score } from './score.js';

const TIERS: Tier[] = ['near', 'mid', 'far'];
const SHARES = [0.5, 0.9, 0.99, 1];
/** Memory is flat if its last fifth is no more than this over its middle fifth. The first is spent filling caches. */
const FLAT_GROWTH = 0.1;
/** Until then much of the code has yet to be compiled. The targets count these seconds too. */
const WARM_UP_SECONDS = 10;
/** Of the 99th percentile to the median. */
const MAX_SLOW_TICK_RATIO = 2;
/** A game whose orders are mostly replaced says little of how many would get stuck. */
const MAX_REPLACED_SHARE = 0.5;

const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
const tenths = (value: number): string => value.toFixed(1);
const percent = (share: number, digits: number): string => `${(100 * share).toFixed(digits)}%`;
const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

export function headlineOf({ game, server, ticks, samples }: Score): string {
  const { agents } = samples[0];
  const machine = `Node ${process.versions.node}, cores: ${availableParallelism()}, workers: ${server.workers}`;
  return `${game.title}: ${whole(agents)} agents for ${ticks.length / TICK_RATE} s. marchfield ${server.version}, ${machine}`;
}

export function tablesOf(score: Score): string[][][] {
  const last = score.samples[score.samples.length - 1];
  return [targetRows(score, last), phaseRows(score), waitRows(score, last), outcomeRows(score), loadRows(score, last)];
}

export function phasesOf({ ticks }: Score): string[] {
  return Object.keys(ticks[0].phaseMs);
}

function targetRows({ game: { targets }, counts, ticks, outcomes, megabytes }: Score, last: WorldStats): string[][] {
  const [medianMs, slowMs] = percentiles(
    ticks.map(({ ms }) => ms),
    [0.5, 0.99],
  );
  const routeTicks = waitAt(last.routeWaits.near, 0.99);
  // An order that was replaced might have got stuck later, so it does not count as one that did not.
  const stuck = outcomes.get('stuck') ?? 0;
  const stuckShare = stuck / Math.max(1, stuck + (outcomes.get('arrived') ?? 0));
  const replaced = counts.get('unit orders replaced') ?? 0;
  const replacedShare = replaced / Math.max(1, sum(outcomes.values()));
  const fifth = (index: number): number[] =>
    megabytes.slice(Math.floor((index * megabytes.length) / 5), Math.ceil(((index + 1) * megabytes.length) / 5));
  const growth = median(fifth(4)) / median(fifth(2)) - 1;
  const peak = Math.max(...megabytes);
  const row = (name: string, value: number, target: number, show: (value: number) => string): string[] => [
    name,
    show(value),
    show(target),
    value <= target ? 'yes' : 'NO',
  ];
  return [
    ['Target', 'measured', 'at most', 'met'],
    row('Median tick, ms', medianMs, targets.medianMs, tenths),
    row('99th percentile, ms', slowMs, MAX_SLOW_TICK_RATIO * medianMs, tenths),
    row('Ticks from order to route when near, 99th percentile', routeTicks, targets.routeTicks, whole),
    row('Stuck, of those that arrived or stuck', stuckShare, targets.stuckShare, (share) => percent(share, 3)),
    row('Replaced, of the orders that ended', replacedShare, MAX_REPLACED_SHARE, (share) => percent(share, 1)),
    row('Most resident memory, MB', peak, targets.megabytes, whole),
    row('Its growth from the middle fifth to the last', growth, FLAT_GROWTH, (share) => percent(share, 1)),
  ];
}

function phaseRows(score: Score): string[][] {
  const row = (name: string, times: number[]): string[] => [name, ...percentiles(times, SHARES).map(tenths)];
  const warm = score.ticks.slice(WARM_UP_SECONDS * TICK_RATE).map(({ ms }) => ms);
  return [
    ['Tick, ms', 'p50', 'p90', 'p99', 'max'],
    ...phasesOf(score).map((phase) =>
      row(
        phase,
        score.ticks.map(({ phaseMs }) => phaseMs[phase]),
      ),
    ),
    row(
      'serial part',
      score.ticks.map(({ serialMs }) => serialMs),
    ),
    row(
      'parallel part',
      score.ticks.map(({ parallelMs }) => parallelMs),
    ),
    row(
      'whole',
      score.ticks.map(({ ms }) => ms),
    ),
    ...(warm.length > 0 ? [row(`whole, after ${WARM_UP_SECONDS} s`, warm)] : []),
  ];
}

function waitRows({ samples }: Score, { routeWaits }: WorldStats): string[][] {
  const rows = TIERS.map((tier) => [
    tier,
    whole(median(samples.map(({ tiers }) => tiers[tier]))),
    whole(sum(routeWaits[tier])),
    whole(sum(routeWaits[tier].slice(1))),
    ...SHARES.map((share) => whole(waitAt(routeWaits[tier], share))),
  ]);
  return [['Tier', 'agents', 'moves', 'that waited', 'their ticks: p50', 'p90', 'p99', 'max'], ...rows];
}

/** Of the moves that needed a route. Those that went straight at once would only flatter it. */
function waitAt(counts: number[], share: number): number {
  const wanted = share * sum(counts.slice(1));
  return counts.findIndex((_, ticks) => sum(counts.slice(1, ticks + 1)) >= wanted);
}

function outcomeRows({ outcomes }: Score): string[][] {
  const total = sum(outcomes.values());
  const rows = [...outcomes].sort().map(([outcome, count]) => [outcome, whole(count), percent(count / total, 3)]);
  return [['Outcome', 'agents', 'share'], ...rows];
}

function loadRows({ counts, bytesSent, frames, frameBytes, ticks, allTicksMs }: Score, last: WorldStats): string[][] {
  const seconds = ticks.length / TICK_RATE;
  const ownMs = sum(ticks.map(({ ms }) => ms));
  const totals: [string, number][] = [
    ...[...counts].sort(),
    ['frames', frames],
    ['kilobytes of frames', frameBytes / 1e3],
    ['megabytes sent', bytesSent / 1e6],
    ["ms in this world's ticks", ownMs],
    ["ms in other worlds' ticks", Math.max(0, allTicksMs[allTicksMs.length - 1] - ownMs)],
    ['late ticks', last.lateTicks],
    ['skipped ticks', last.skippedTicks],
  ];
  return [
    ['Load', 'in all', 'a second'],
    ...totals.map(([name, total]) => [name, whole(total), tenths(total / seconds)]),
  ];
}
