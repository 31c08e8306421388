// What /metrics shows. All but the tick's histogram is read when it is asked for.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { MEBIBYTE } from '../../core/limits.js';
import type { EngineControls } from '../../engine/engine.js';
import type { Measures } from '../../engine/hosting/measures.js';
import type { WorldStats } from '../../protocol/worlds.js';
import type { Backend, NodeCounts } from '../backend.js';
import type { Probes } from '../service.js';
import type { Counters } from './counters.js';

const TICK_BUCKETS_SECONDS = [0.0001, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.035, 0.05, 0.1, 0.25, 1];
/** Each name is a series in Prometheus for days after, so a thousand dungeon instances show only in the totals. */
const NAMED_WORLDS = 20;

interface Readings extends Measures {
  readonly meter: EngineControls['meter'];
  readonly counters: Counters;
  readonly memoryMegabytes: number;
  readonly node: NodeCounts | undefined;
}

type Values = number | [label: string, value: number][];

interface MetricDefinition {
  /** One that ends in `_total` is a counter. */
  readonly name: string;
  readonly help: string;
  readonly label?: string;
  read(readings: Readings): Values;
}

function summed(count: (world: WorldStats) => number): (readings: Readings) => number {
  return ({ worlds }) => worlds.reduce((sum, world) => sum + count(world), 0);
}

function summedBy<Key extends string>(
  keys: Key[],
  counts: (world: WorldStats) => Record<Key, number>,
): MetricDefinition['read'] {
  return (readings) => keys.map((key) => [key, summed((world) => Number(counts(world)[key]))(readings)]);
}

function ofLargest(value: (world: WorldStats) => number): MetricDefinition['read'] {
  return ({ worlds }) =>
    worlds
      .toSorted((first, second) => second.agents - first.agents)
      .slice(0, NAMED_WORLDS)
      .map((world) => [world.world, value(world)]);
}

const METRICS: MetricDefinition[] = [
  {
    name: 'tick_phase_seconds_total',
    help: 'Time in ticks',
    label: 'phase',
    read: ({ meter }) => Object.entries(meter.milliseconds).map(([phase, time]) => [phase, time / 1000]),
  },
  {
    name: 'tick_part_seconds_total',
    help: 'Time in ticks, by whether only the main thread can do the work or more threads shorten it',
    label: 'part',
    read: ({ meter }) => Object.entries(meter.millisecondsByKind).map(([part, time]) => [part, time / 1000]),
  },
  { name: 'tick_overruns_total', help: 'Ticks that took longer than their step', read: ({ meter }) => meter.overruns },
  { name: 'ticks_skipped_total', help: 'Realtime ticks given up', read: ({ meter }) => meter.skipped },
  { name: 'worlds', help: 'Worlds', read: ({ worlds }) => worlds.length },
  { name: 'worlds_stopped', help: 'Worlds stopped by a fault', read: summed(({ stopped }) => Number(stopped)) },
  { name: 'set_aside', help: 'Worlds and files that a start could not read', read: ({ setAside }) => setAside },
  { name: 'agents', help: 'Agents', label: 'tier', read: summedBy(['near', 'mid', 'far'], ({ tiers }) => tiers) },
  { name: 'agents_awake', help: 'Agents that are not asleep', read: summed(({ awakeAgents }) => awakeAgents) },
  { name: 'obstacles', help: 'Obstacles', read: summed(({ obstacles }) => obstacles) },
  { name: 'subscriptions', help: 'Streams', read: summed(({ subscriptions }) => subscriptions) },
  { name: 'events_kept', help: 'Events held for readers', read: summed(({ events }) => events.kept) },
  {
    name: 'routes',
    help: 'Agents that have asked for a route',
    label: 'state',
    read: summedBy(['waiting', 'inFlight'], ({ routes }) => routes),
  },
  {
    name: 'flow_tiles',
    help: 'Flow tiles of the present worlds, since each began',
    label: 'fate',
    read: summedBy(['built', 'reused', 'evicted'], ({ flowTiles }) => flowTiles),
  },
  {
    name: 'world_agents',
    help: 'Agents of the largest worlds',
    label: 'world',
    read: ofLargest(({ agents }) => agents),
  },
  {
    name: 'world_tick_p99_seconds',
    help: 'Over the latest ticks of the largest worlds',
    label: 'world',
    read: ofLargest(({ tickMs }) => tickMs.p99 / 1000),
  },
  {
    name: 'map_bytes',
    help: 'Shared memory of search indexes',
    label: 'map',
    read: ({ maps }) => maps.map(({ name, bytes }) => [name, bytes]),
  },
  {
    name: 'jobs_waiting',
    help: 'Jobs that no thread has',
    label: 'priority',
    read: ({ pool }) => Object.entries(pool.waiting),
  },
  { name: 'jobs_running', help: 'Jobs that a thread has', read: ({ pool }) => pool.running },
  { name: 'queries_waiting', help: 'Queries of unanswered calls', read: ({ pool }) => pool.waitingQueries },
  { name: 'jobs_redone_total', help: 'Jobs run again after a fault', read: ({ pool }) => pool.redone },
  { name: 'jobs_failed_total', help: 'Jobs that failed every time', read: ({ pool }) => pool.failed },
  { name: 'workers_replaced_total', help: 'Workers that died or were ended', read: ({ pool }) => pool.workersReplaced },
  { name: 'tile_cache_bytes', help: 'Flow tiles that no order is using', read: ({ pool }) => pool.tileCacheBytes },
  { name: 'tile_memory_bytes', help: 'Set aside for flow tiles', read: ({ pool }) => pool.tileMemoryBytes },
  { name: 'memory_limit_bytes', help: 'The setting memoryMegabytes', read: (all) => all.memoryMegabytes * MEBIBYTE },
  { name: 'journal_bytes_total', help: 'Written to journals and recordings', read: ({ journal }) => journal.bytes },
  {
    name: 'disk_refusals_total',
    help: 'Changes and ticks that had no disk space',
    read: ({ journal }) => journal.refusals,
  },
  {
    name: 'snapshots_total',
    help: 'Snapshots for the data folder',
    label: 'outcome',
    read: ({ snapshots: { written, failed } }) => Object.entries({ written, failed }),
  },
  {
    name: 'snapshot_hold_seconds',
    help: 'How long the latest held its world still',
    read: ({ snapshots }) => snapshots.holdMilliseconds / 1000,
  },
  {
    name: 'connections',
    help: 'Open connections',
    label: 'transport',
    read: ({ counters }) => Object.entries(counters.connections),
  },
  {
    name: 'refusals_total',
    help: 'Callers turned away',
    label: 'reason',
    read: ({ counters }) => Object.entries(counters.refusals),
  },
  {
    name: 'notifications_dropped_total',
    help: 'Notifications that came to nothing',
    label: 'reason',
    read: ({ counters }) =>
      Object.entries({ unknown: counters.unknownNotifications, failed: counters.failedNotifications }),
  },
];

const CLUSTER_METRICS: MetricDefinition[] = [
  { name: 'lease_held', help: 'Whether this node may serve its worlds', read: ({ node }) => node?.leaseHeld ?? 0 },
  { name: 'worlds_adopted_total', help: 'Worlds taken over from other nodes', read: ({ node }) => node?.adopted ?? 0 },
  { name: 'worlds_lost_total', help: 'Worlds taken from this node unasked', read: ({ node }) => node?.lost ?? 0 },
];

export function metricsOf(backend: Backend, counters: Counters, memoryMegabytes: number): Probes['metrics'] {
  const { controls: engine } = backend;
  const definitions = backend.counts ? [...METRICS, ...CLUSTER_METRICS] : METRICS;
  const registry = new Registry();
  const registers = [registry];
  const ticks = new Histogram({
    name: 'marchfield_tick_seconds',
    help: 'Ticks',
    buckets: TICK_BUCKETS_SECONDS,
    registers,
  });
  engine.meter.onTick = (milliseconds) => ticks.observe(milliseconds / 1000);
  const metrics = definitions.map(({ name, help, label }) => {
    const Kind = name.endsWith('_total') ? Counter : Gauge;
    return new Kind({ name: `marchfield_${name}`, help, labelNames: label ? [label] : [], registers });
  });
  let hasDefaults = false;
  return async () => {
    // They sample the event loop a hundred times a second, which a server that nobody scrapes can do without.
    if (!hasDefaults) collectDefaultMetrics({ register: registry });
    hasDefaults = true;
    const readings = { ...engine.measures(), meter: engine.meter, counters, memoryMegabytes, node: backend.counts };
    for (const [index, { label = '', read }] of definitions.entries()) {
      const [metric, values] = [metrics[index], read(readings)];
      metric.reset();
      if (typeof values === 'number') metric.inc(values);
      else for (const [text, value] of values) metric.inc({ [label]: text }, value);
    }
    return { contentType: registry.contentType, text: await registry.metrics() };
  };
}
